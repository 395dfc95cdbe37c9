"""Serves the simulation on a loopback port, to whoever holds its token."""

import json
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qs, urlsplit

import yaml
from websockets import Headers, Request, ServerProtocol, State, Subprotocol

from adapters.practice.api import REVIEW_PATH, Api, Call, Right, discovery, review_access
from adapters.practice.namespace import ApiError, bad_request, plural
from adapters.practice.seed import Seed
from bot.model.base import Json
from bot.model.ports import Clock

CONTEXT = "practice"
EXEC_PROTOCOL = Subprotocol("v4.channel.k8s.io")
EXEC_STATUS_CHANNEL = b"\x03"
SHUTDOWN_POLL_S = 0.02
WATCH_POLL_S = 1


@contextmanager
def practice_cluster(folder: Path, clock: Clock) -> Iterator[Json]:
    """Run the clusters of `seed.yaml`, and yield the `clusters`, `services` and `faults` of a configuration."""
    seed = Seed.load()
    with ExitStack() as servers:
        clusters = {}
        for name, cluster in seed.clusters.items():
            api = Api(seed.images)
            cluster.populate(api, clock())
            kubeconfig = folder / f"{name}.kubeconfig"
            servers.enter_context(serve(api, clock, kubeconfig))
            clusters[name] = cluster.settings(kubeconfig)
        yield {"clusters": clusters, "services": seed.services, "faults": {"image": seed.fault_image}}


@contextmanager
def serve(api: Api, clock: Clock, kubeconfig: Path) -> Iterator["Server"]:
    """Serve in a background thread, and write the address and the token to `kubeconfig`."""
    with Server(api, clock) as server:
        server.write_kubeconfig(kubeconfig)
        threading.Thread(target=server.serve_forever, args=[SHUTDOWN_POLL_S], name="practice", daemon=True).start()
        try:
            yield server
        finally:
            server.available = False  # which ends its watches
            server.shutdown()


class Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, api: Api, clock: Clock) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.api = api
        self.clock = clock
        self.token = secrets.token_urlsafe()
        self.available = True
        self.withheld: set[Right] = set()

    def write_kubeconfig(self, path: Path) -> None:
        kubeconfig = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": CONTEXT,
            "contexts": [{"name": CONTEXT, "context": {"cluster": CONTEXT, "user": CONTEXT}}],
            "clusters": [{"name": CONTEXT, "cluster": {"server": f"http://127.0.0.1:{self.server_address[1]}"}}],
            "users": [{"name": CONTEXT, "user": {"token": self.token}}],
        }
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.touch(mode=0o600)
        path.write_text(yaml.safe_dump(kubeconfig), encoding="utf-8")


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 5
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        try:
            body, url = self._read_body(), urlsplit(self.path)
            has_nodes = bool(self.server.api.nodes.zones)
            if url.path == REVIEW_PATH:
                self._send(201, review_access(body, self.server.withheld, has_nodes))
                return
            if listed := discovery(url.path, has_nodes):
                self._send(200, listed)
                return
            call = Call.at(self.command, url.path, parse_qs(url.query), body)
            if call.option("watch"):
                self._watch(call)
                return
            answer = self.server.api.answer(call, self.server.clock())
        except ApiError as error:
            self._send(error.code, error.status)
            return
        if call.subresource == "exec":
            self._send_over_websocket(answer)
        else:
            self._send(201 if call.method == "POST" else 200, answer)

    do_POST = do_PATCH = do_DELETE = do_GET  # noqa: N815

    def log_message(self, format: str, *args: object) -> None:
        """Keep the terminal for the bot's own log."""

    def _read_body(self) -> Json:
        offered = self.headers.get("Authorization", "").encode()
        if not secrets.compare_digest(offered, f"Bearer {self.server.token}".encode()):
            raise ApiError(401, "Unauthorized", "Unauthorized")
        try:
            # A client that dies after its headers has sent no empty object: a dry run's flag is in the body.
            length = int(self.headers.get("Content-Length", 0))
            body = json.loads(self.rfile.read(length)) if length else {}
        except ValueError as error:
            raise bad_request("the body is not JSON") from error
        if not isinstance(body, dict):
            raise bad_request("the body is not an object")
        if not self.server.available:
            raise ApiError(503, "ServiceUnavailable", "the server is currently unable to handle the request")
        if self.command == "PATCH" and self.headers.get_content_type() != "application/merge-patch+json":
            raise ApiError(415, "UnsupportedMediaType", "the practice cluster takes only merge patches")
        return body

    def _watch(self, call: Call) -> None:
        """Send events until the watch's time is up, and then a bookmark."""
        server, options = self.server, (call.option("resourceVersion"), call.option("timeoutSeconds"))
        if not all(map(str.isdecimal, options)):
            raise bad_request("the practice cluster watches only with a resourceVersion and timeoutSeconds")
        if (call.namespace, "watch", plural(call.kind)) in server.withheld:
            raise ApiError(403, "Forbidden", f"{plural(call.kind)} is forbidden: cannot watch them")
        version, ends_at = int(options[0]), time.monotonic() + int(options[1])
        self.send_response(200)
        self.end_headers()
        with suppress(OSError):  # the client has gone
            try:
                while server.available and time.monotonic() < ends_at:
                    events, version = server.api.watch(call, version, server.clock(), WATCH_POLL_S)
                    self._send_events(*events)
                self._send_events({"type": "BOOKMARK", "object": {"metadata": {"resourceVersion": str(version)}}})
            except ApiError as error:
                self._send_events({"type": "ERROR", "object": error.status})

    def _send_events(self, *events: Json) -> None:
        for event in events:
            self.wfile.write(f"{json.dumps(event)}\n".encode())

    def _send(self, code: int, answer: Json | str) -> None:
        content_type, text = (
            ("text/plain", answer) if isinstance(answer, str) else ("application/json", json.dumps(answer))
        )
        data = text.encode()
        self.send_response(code)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def _send_over_websocket(self, status: Json | str) -> None:
        protocol = ServerProtocol(subprotocols=[EXEC_PROTOCOL])
        request = Request(self.path, Headers(self.headers.items()))
        protocol.send_response(protocol.accept(request))
        if protocol.state is State.OPEN:
            protocol.send_binary(EXEC_STATUS_CHANNEL + json.dumps(status).encode())
            protocol.send_close()
        self.wfile.write(b"".join(protocol.data_to_send()))
        # Hanging up before the client's own close frame would reset the connection under it.
        self.rfile.read(1)
