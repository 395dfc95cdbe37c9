"""Stands between a process and a real API server, to count its writes and to kill it at one."""

import json
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import yaml
from kubernetes import client, config


class Relay(ThreadingHTTPServer):
    request_queue_size = 128  # the watches all connect at once

    def __init__(self, upstream, kubeconfig):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream, self.kubeconfig = upstream, kubeconfig
        self.writes = []
        """The path of each object that was changed, created or evicted, once for each time."""
        self.after_write = lambda _path: None
        """Called once the cluster has taken a write, and before the writer hears of it."""
        cluster = {"name": "relay", "cluster": {"server": f"http://127.0.0.1:{self.server_port}"}}
        context = {"name": "relay", "context": {"cluster": "relay", "user": "relay"}}
        users = [{"name": "relay", "user": {"token": "made-up"}}]
        tree = {"clusters": [cluster], "contexts": [context], "users": users, "current-context": "relay"}
        kubeconfig.write_text(yaml.safe_dump(tree))


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def handle(self):
        with suppress(OSError, httpx.TransportError):  # either end may go away
            super().handle()

    def relay(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        headers = {key: self.headers[key] for key in ("Accept", "Content-Type") if key in self.headers}
        with self.server.upstream.stream(self.command, self.path, content=body, headers=headers) as answer:
            if answer.is_success and (written := _written(self.command, self.path, body)):
                self.server.writes.append(written)
                self.server.after_write(written)
            self.send_response(answer.status_code)
            self.send_header("Content-Type", answer.headers.get("Content-Type", "text/plain"))
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            for chunk in answer.iter_bytes():
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
            self.wfile.write(b"0\r\n\r\n")

    do_GET = do_POST = do_PATCH = do_DELETE = relay  # noqa: N815

    def log_message(self, *_):
        pass


def _written(method, url, body):
    """What a call changes. A dry run, an Event, a review of rights and a patch of metadata alone do not count."""
    path, sent = url.partition("?")[0], json.loads(body or "{}")
    is_dry = "dryRun" in url or sent.get("deleteOptions", sent).get("dryRun")
    if method == "GET" or is_dry or path.endswith(("/events", "reviews")):
        return None
    if method == "POST" and not path.endswith("/eviction"):
        return f"{path}/{sent['metadata']['name']}"
    return None if set(sent) == {"metadata"} else path


@contextmanager
def relaying(kubeconfig, folder):
    real = client.Configuration()
    config.load_kube_config(str(kubeconfig), client_configuration=real, persist_config=False)
    tls = ssl.create_default_context(cafile=real.ssl_ca_cert)
    if real.cert_file:
        tls.load_cert_chain(real.cert_file, real.key_file)
    headers = {each["key"]: each["value"] for each in real.auth_settings().values()}
    unlimited = {"timeout": None, "limits": httpx.Limits()}  # each watch keeps a connection
    with (
        httpx.Client(base_url=real.host, verify=tls, headers=headers, trust_env=False, **unlimited) as upstream,
        Relay(upstream, folder / "relay.kubeconfig") as relay,
    ):
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield relay
        relay.shutdown()
