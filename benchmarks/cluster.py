"""The benchmarks' own calls to a cluster, with nothing of Muster's in between."""

import json
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import urllib3
from kubernetes import config

from benchmarks.served import PATIENCE_S
from bot.model.base import Json
from tests.support.sandbox import Sandbox

T = TypeVar("T")


def four_at_a_time(call: Callable[[T], object], items: Iterable[T]) -> None:
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(call, items))


def deployments(namespace: str) -> str:
    return f"/apis/apps/v1/namespaces/{namespace}/deployments"


class Direct:
    """Plain JSON over connections that stay open, which is as quick as a Python client gets."""

    def __init__(self, sandbox: Sandbox) -> None:
        client = config.new_client_from_config(str(sandbox.kubeconfig), persist_config=False)
        self._host, self._pool = client.configuration.host, client.rest_client.pool_manager
        self._headers = {each["key"]: each["value"] for each in client.configuration.auth_settings().values()}

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        return json.loads(self._open(method, path, body).read())

    def watch(self, path: str) -> Iterator[Json]:
        """Each object that changes from this call on. `path` has a query."""
        version = self.call("GET", f"{path}&limit=1")["metadata"]["resourceVersion"]
        lines = self._open("GET", f"{path}&watch=true&resourceVersion={version}&timeoutSeconds={PATIENCE_S}")
        return (json.loads(line)["object"] for line in lines)

    def _open(self, method: str, path: str, body: Json | None = None) -> urllib3.BaseHTTPResponse:
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers, content = self._headers | {"content-type": kind}, body and json.dumps(body)
        response = self._pool.request(method, self._host + path, body=content, headers=headers, preload_content=False)
        assert response.status < 300, response.read()
        return response
