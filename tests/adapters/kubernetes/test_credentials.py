"""A kubeconfig's credentials work as they do in kubectl, or the start refuses them."""

import json
import os
import ssl
import subprocess
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml
from kubernetes import client

from adapters.kubernetes.cluster import KubernetesCluster
from bot.config.errors import SetupError
from bot.model.errors import ClusterError
from tests.support.gateway import gateway_to, kubeconfig_of, reply
from tests.support.sandbox import CONTAINER
from tests.support.service_account import admin_api

API = "client.authentication.k8s.io/v1"
SUCCEED = ["sh", "-c", "exit 0"]


def plugin(script, **more):
    return {"exec": {"apiVersion": API, "command": "sh", "args": ["-c", script], "env": None, **more}}


def printing(token_file, **status):
    credential = json.dumps({"apiVersion": API, "kind": "ExecCredential", "status": {"token": "%s", **status}})
    return plugin(f"echo >> {token_file}.runs; printf '{credential}' $(cat {token_file})")


def user_of(sandbox):
    return yaml.safe_load(sandbox.kubeconfig.read_bytes())["users"][0]["user"]


@pytest.fixture
def pod(practice_sandbox):
    practice_sandbox.deploy("web", replicas=1)
    return practice_sandbox.cluster.find("Pod", practice_sandbox.namespace)[0]


@pytest.fixture
def token(practice_sandbox, tmp_path):
    file = tmp_path / "token"
    file.write_text(user_of(practice_sandbox)["token"] + "\n")
    return file


SOURCES = {
    "token-file": lambda token: {"tokenFile": token.name},
    "token-file-before-token": lambda token: {"tokenFile": str(token), "token": "made-up"},
    "rewritten-kubeconfig": lambda token: {"token": token.read_text().strip()},
    "plug-in": printing,
    "plug-in-with-expiry": lambda token: printing(token, expirationTimestamp="2999-01-01T00:00:00Z"),
}


@pytest.mark.parametrize("over_websocket", [False, True], ids=["request", "exec"])
@pytest.mark.parametrize("source", SOURCES)
def test_the_first_call_after_a_rotation_succeeds(practice_sandbox, pod, token, tmp_path, source, over_websocket):
    file = kubeconfig_of(practice_sandbox, tmp_path / "kubeconfig", SOURCES[source](token))
    cluster = KubernetesCluster("rotating", file, None)
    assert cluster.get("Pod", pod.namespace, pod.name)

    practice_sandbox._server.token = "made-up-new-token"
    token.write_text("made-up-new-token")
    if source == "rewritten-kubeconfig":
        kubeconfig_of(practice_sandbox, file, SOURCES[source](token))

    if over_websocket:
        cluster.run(pod, CONTAINER, SUCCEED)
    assert cluster.get("Pod", pod.namespace, pod.name).uid == pod.uid


@pytest.mark.parametrize(("expiry", "runs"), [("2999-01-01T00:00:00Z", 1), ("2001-01-01T00:00:00Z", 3)])
def test_a_plug_in_runs_again_only_once_its_token_has_expired(practice_sandbox, token, tmp_path, expiry, runs):
    file = kubeconfig_of(practice_sandbox, tmp_path / "kubeconfig", printing(token, expirationTimestamp=expiry))
    cluster = KubernetesCluster("cached", file, None)
    for _ in range(3):
        cluster.find("Pod", practice_sandbox.namespace)

    assert Path(f"{token}.runs").read_text() == "\n" * runs


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo 'the login has lapsed' >&2; exit 1", "failed: the login has lapsed"),
        ("echo made-up-secret", "no valid ExecCredential"),
        ("""echo '{"status": {}}'""", "no valid ExecCredential"),
    ],
)
def test_nothing_is_sent_when_the_plug_in_fails(practice_sandbox, tmp_path, script, cause):
    with gateway_to(practice_sandbox) as gateway:
        file = kubeconfig_of(practice_sandbox, tmp_path / "config", plugin(script), server=f"http://{gateway.address}")

        with pytest.raises(ClusterError, match=cause) as failed:
            KubernetesCluster("locked-out", file, None).find("Pod", practice_sandbox.namespace)

    assert (gateway.requests, failed.value.permanent, "made-up" in str(failed.value)) == ([], False, False)


@pytest.mark.parametrize(
    ("user", "cluster", "cause"),
    [
        (
            plugin("", command="no-such-login", installHint="Get it\nthere"),
            {},
            "no-such-login is not installed. Get it",
        ),
        (plugin("", interactiveMode="Always"), {}, "needs a terminal"),
        ({"tokenFile": "absent"}, {}, "absent cannot be read"),
        ({"tokenFile": "/dev/null"}, {}, "the token is empty"),
        ({"auth-provider": {"name": "oidc", "config": {"id-token": "made-up"}}}, {}, "auth-provider is not supported"),
        ({"token": "made-up", "as-groups": ["readers"]}, {}, "need `as`"),
        ({"token": ["made-up"]}, {}, "user practice: token"),
        (None, {"proxy-url": "socks5://me:made-up@127.0.0.1:1"}, "proxy-url is a SOCKS5 proxy"),
    ],
)
def test_what_cannot_be_honoured_stops_the_start(practice_sandbox, tmp_path, user, cluster, cause):
    file = kubeconfig_of(practice_sandbox, tmp_path / "kubeconfig", user, **cluster)

    with pytest.raises(SetupError, match=cause) as refused:
        KubernetesCluster("refused", file, None)
    assert "made-up" not in str(refused.value)


def test_impersonation_goes_with_every_request_and_with_exec(practice_sandbox, pod, tmp_path):
    user = user_of(practice_sandbox) | {"as": "reader", "as-uid": 42, "as-groups": ["a", "b"]}
    user["as-user-extra"] = {"example.com/team": ["x", "y"]}
    with gateway_to(practice_sandbox) as gateway:
        file = kubeconfig_of(practice_sandbox, tmp_path / "kubeconfig", user, server=f"http://{gateway.address}")
        cluster = KubernetesCluster("impersonating", file, None)
        cluster.find("Pod", pod.namespace)
        cluster.run(pod, CONTAINER, SUCCEED)

    names = ("User", "Uid", "Group", "Extra-example.com%2Fteam")
    sent = [[request.headers.get_all(f"Impersonate-{name}") for name in names] for request in gateway.requests]
    assert sent == [[["reader"], ["42"], ["a", "b"], ["x", "y"]]] * 2


def test_a_proxy_gets_its_password_for_requests_and_for_exec(sandbox, tmp_path, monkeypatch):
    sandbox.deploy("web", replicas=1)
    monkeypatch.setenv("no_proxy", "127.0.0.1")  # which does not apply to proxy-url
    login = f"Basic {b64encode(b'me:p@ss').decode()}"
    with gateway_to(sandbox) as proxy:
        proxy.answer = lambda request: request.headers["Proxy-Authorization"] != login and reply(407)
        file = kubeconfig_of(sandbox, tmp_path / "kubeconfig", **{"proxy-url": f"http://me:p%40ss@{proxy.address}"})
        cluster = KubernetesCluster("proxied", file, None)

        [pod] = cluster.find("Pod", sandbox.namespace)
        cluster.run(pod, CONTAINER, SUCCEED)

    assert len(proxy.requests) == 2


def test_several_files_are_merged_and_the_first_wins(practice_sandbox, pod, token, tmp_path):
    whole = yaml.safe_load(practice_sandbox.kubeconfig.read_bytes())
    (tmp_path / "places").mkdir()
    files = {
        tmp_path / "empty": None,
        tmp_path / "users": {"users": [{"name": "practice", "user": {"tokenFile": token.name}}]},
        tmp_path / "places" / "config": whole | {"users": [{"name": "practice", "user": {"token": "made-up"}}]},
    }
    for file, document in files.items():
        file.write_text(yaml.safe_dump(document))
    listed = Path(os.pathsep.join(map(str, (tmp_path / "absent", *files))))

    assert KubernetesCluster("merged", listed, None).get("Pod", pod.namespace, pod.name).uid == pod.uid
    whole["users"] = []
    (tmp_path / "alone").write_text(yaml.safe_dump(whole))
    with pytest.raises(SetupError, match="no user practice"):
        KubernetesCluster("anonymous", tmp_path / "alone", None)


def test_a_rewritten_kubeconfig_never_moves_muster_to_another_server(practice_sandbox, pod, tmp_path):
    file = kubeconfig_of(practice_sandbox, tmp_path / "kubeconfig")
    cluster = KubernetesCluster("staging", file, None)
    with gateway_to(practice_sandbox) as elsewhere:
        kubeconfig_of(practice_sandbox, file, server=f"http://{elsewhere.address}")

        assert cluster.get("Pod", pod.namespace, pod.name)
    assert elsewhere.requests == []


class WhoAmI(BaseHTTPRequestHandler):
    """Answers a SelfSubjectReview with the name in the client's certificate, and keeps the socket open."""

    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        [[(_, name)]] = self.request.getpeercert()["subject"]
        body = json.dumps({"kind": "SelfSubjectReview", "status": {"userInfo": {"username": name}}})
        self.wfile.write(f"HTTP/1.1 201 Created\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())


@pytest.fixture
def tls_server(tmp_path):
    """Its address. It trusts the certificates `old.pem` and `new.pem`, and its own is `server.pem`."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.verify_mode = ssl.CERT_REQUIRED
    for name in ("server", "old", "new"):
        command = f"openssl req -x509 -newkey ed25519 -nodes -keyout {name}.key -out {name}.pem -subj /CN={name}"
        names = ["-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run([*command.split(), *names], cwd=tmp_path, capture_output=True, check=True)
        tls.load_verify_locations(tmp_path / f"{name}.pem")
    tls.load_cert_chain(tmp_path / "server.pem", tmp_path / "server.key")
    with ThreadingHTTPServer(("127.0.0.1", 0), WhoAmI) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield {"server": f"https://127.0.0.1:{server.server_port}", "certificate-authority": "server.pem"}
        server.shutdown()


@pytest.mark.parametrize("source", ["files", "plug-in"])
def test_a_rotated_client_certificate_is_presented_at_once(practice_sandbox, tls_server, tmp_path, source):
    def issue(name):
        pem, key = ((tmp_path / f"{name}.{suffix}").read_text() for suffix in ("pem", "key"))
        status = {"clientCertificateData": pem, "clientKeyData": key, "expirationTimestamp": "2001-01-01T00:00:00Z"}
        for file, text in {"pem": pem, "key": key, "credential": json.dumps({"status": status})}.items():
            (tmp_path / file).write_text(text)

    issue("old")
    user = {"client-certificate": "pem", "client-key": "key"}
    user = user if source == "files" else plugin(f"cat {tmp_path}/credential")
    cluster = KubernetesCluster("tls", kubeconfig_of(practice_sandbox, tmp_path / "config", user, **tls_server), None)
    assert cluster.user() == "old"

    issue("new")

    assert cluster.user() == "new"


def test_a_pod_reads_its_service_accounts_token_again(real_sandbox, tmp_path, monkeypatch):
    core, namespace = client.CoreV1Api(admin_api(real_sandbox)), real_sandbox.namespace
    core.create_namespaced_service_account(namespace, {"metadata": {"name": "next"}})
    settings = core.api_client.configuration
    (tmp_path / "ca.crt").write_bytes(Path(settings.ssl_ca_cert).read_bytes())
    monkeypatch.setattr("adapters.kubernetes.kubeconfig.SERVICE_ACCOUNT", tmp_path)
    for part, value in zip(("HOST", "PORT"), settings.host.removeprefix("https://").split(":"), strict=True):
        monkeypatch.setenv(f"KUBERNETES_SERVICE_{part}", value)

    def mount(account):
        granted = core.create_namespaced_service_account_token(account, namespace, {"spec": {"audiences": []}})
        (tmp_path / "token").write_text(granted.status.token)

    mount("default")
    cluster = KubernetesCluster("here", None, None)
    assert cluster.user() == f"system:serviceaccount:{namespace}:default"
    mount("next")
    assert cluster.user() == f"system:serviceaccount:{namespace}:next"
