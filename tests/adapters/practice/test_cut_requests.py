"""A client that is killed in the middle of a call changes nothing, as on a real API server."""

import socket
from urllib.parse import urlsplit

import yaml


def test_an_eviction_whose_body_never_arrives_evicts_nothing(practice_sandbox):
    sandbox = practice_sandbox
    sandbox.deploy("web", replicas=1)
    (pod,) = sandbox.pods("web")
    access = yaml.safe_load(sandbox.kubeconfig.read_text())
    address = urlsplit(access["clusters"][0]["cluster"]["server"])
    head = (
        f"POST /api/v1/namespaces/{sandbox.namespace}/pods/{pod['metadata']['name']}/eviction HTTP/1.1",
        f"Authorization: Bearer {access['users'][0]['user']['token']}",
        "Content-Length: 200",
    )

    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall("\r\n".join((*head, "", "")).encode())
        connection.shutdown(socket.SHUT_WR)
        status = connection.makefile().readline()

    assert " 400 " in status
    assert sandbox.pods("web") == [pod]
