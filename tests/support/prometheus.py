"""A real Prometheus on loopback, which scrapes numbers that a test sets."""

import re
import shutil
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
import yaml

PATIENCE_S = 60


@contextmanager
def answering(answer, tls=None):
    """The address of a server for which `answer(request)` gives the status and the text."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            status, text = answer(self)
            self.send_response(status)
            self.send_header("Content-Type", "text/plain; version=0.0.4")
            self.end_headers()
            self.wfile.write(text.encode())

        def do_POST(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def _until(probe):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := probe()):
        assert time.monotonic() < deadline, "Prometheus took too long"
        time.sleep(0.1)
    return found


class RealPrometheus:
    def __init__(self):
        self.url, self._page, self._edition = "", "", 0

    def export(self, **error_ratio_by_pod):
        """Replace all the series of `error_ratio`, and wait until queries see that."""
        self.publish(*(f'error_ratio{{pod="{pod}"}} {value}' for pod, value in error_ratio_by_pod.items()))

    def publish(self, *samples):
        """Replace every series, and wait until queries see that."""
        self._edition += 1
        self._page = "\n".join([*samples, f"edition {self._edition}\n"])
        _until(self._has_scraped)

    def scrape(self, _request):
        return 200, self._page

    def _has_scraped(self):
        response = httpx.get(f"{self.url}/api/v1/query", params={"query": f"edition == {self._edition}"}, timeout=30)
        return response.is_success and response.json()["data"]["result"]


@contextmanager
def real_prometheus(folder):
    if not shutil.which("prometheus"):
        pytest.fail("These tests need prometheus on PATH", pytrace=False)
    server, settings, log = RealPrometheus(), folder / "prometheus.yaml", folder / "prometheus.log"
    command = ["prometheus", f"--config.file={settings}", f"--storage.tsdb.path={folder / 'data'}"]
    with answering(server.scrape) as exporter, log.open("w") as output:
        job = {"job_name": "shop", "scrape_interval": "1s", "static_configs": [{"targets": [exporter]}]}
        settings.write_text(yaml.safe_dump({"scrape_configs": [job]}))
        with subprocess.Popen([*command, "--web.listen-address=127.0.0.1:0"], stderr=output) as process:
            try:
                listening = _until(lambda: re.search(r'"Listening on".* address=(\S+)', log.read_text()))
                server.url = f"http://{listening[1]}"
                yield server
            finally:
                process.kill()
