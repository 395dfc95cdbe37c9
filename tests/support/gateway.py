"""A gateway, or a forward proxy, on loopback in front of a sandbox's API server."""

import json
import selectors
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from http.client import parse_headers
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

import yaml


@dataclass
class Request:
    method: str
    target: str
    headers: Message


def reply(code, body=b"", content_type="application/json", **headers):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    fields = {"Content-Type": content_type, "Content-Length": len(data), "Connection": "close", **headers}
    head = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items())
    return f"HTTP/1.1 {code} X\r\n{head}\r\n".encode() + data


def status(code, reason, message="no", **details):
    return {"kind": "Status", "status": "Failure", "code": code, "reason": reason, "message": message} | {
        "details": details
    }


def kubeconfig_of(sandbox, file, user=None, **cluster):
    """Write the sandbox's kubeconfig with another user, or other settings for its cluster."""
    document = yaml.safe_load(sandbox.kubeconfig.read_bytes())
    document["clusters"][0]["cluster"] |= cluster
    if user is not None:
        document["users"][0]["user"] = user
    file.write_text(yaml.safe_dump(document))
    return file


class Gateway(ThreadingTCPServer):
    """Passes each request on, unless `answer` gives a `reply` for it."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, sandbox):
        super().__init__(("127.0.0.1", 0), _Handler)
        upstream = urlsplit(yaml.safe_load(sandbox.kubeconfig.read_bytes())["clusters"][0]["cluster"]["server"])
        self.upstream = (upstream.hostname, upstream.port)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.requests = []
        self.answer = lambda request: None


class _Handler(StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        line = self.rfile.readline().decode()
        request = Request(*line.split()[:2], parse_headers(self.rfile))
        self.server.requests.append(request)
        if answer := self.server.answer(request):
            self.request.recv(int(request.headers.get("Content-Length", 0)), socket.MSG_WAITALL)
            self.request.sendall(answer)
            return
        with socket.create_connection(self.server.upstream) as upstream, suppress(OSError):
            if request.method == "CONNECT":
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
                upstream.sendall(f"{line}{head}\r\n".encode("latin-1"))
            other = {self.request: upstream, upstream: self.request}
            readable = selectors.PollSelector()
            for end in other:
                readable.register(end, selectors.EVENT_READ)
            while data := (source := readable.select()[0][0].fileobj).recv(65536):
                other[source].sendall(data)


@contextmanager
def gateway_to(sandbox):
    with Gateway(sandbox) as gateway:
        threading.Thread(target=gateway.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield gateway
        finally:
            gateway.shutdown()


@contextmanager
def behind_gateway(bot):
    """Restart the bot so that it reaches the practice cluster through a gateway."""
    with gateway_to(bot.sandbox) as gateway:
        file = kubeconfig_of(bot.sandbox, bot.folder / "gateway.kubeconfig", server=f"http://{gateway.address}")
        bot.start(clusters={name: each | {"kubeconfig": str(file)} for name, each in bot.config["clusters"].items()})
        yield gateway
