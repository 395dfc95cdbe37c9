import base64
import json
import logging
import socket
import traceback

import pytest

from adapters.prometheus.metrics import Prometheus
from bot.config.errors import SetupError
from bot.model.errors import MetricsError
from tests.support.prometheus import answering

PASSWORD = "hunter2"


def vector(*values):
    result = [{"metric": {}, "value": [0, value]} for value in values]
    return json.dumps({"status": "success", "data": {"resultType": "vector", "result": result}})


def require_no_password(caught):
    assert PASSWORD not in "".join(traceback.format_exception(caught.value))


def test_the_password_and_the_path_are_sent_and_the_password_is_not_logged(caplog):
    caplog.set_level(logging.DEBUG)
    requests = []
    with answering(lambda request: requests.append(request) or (200, vector("0.5"))) as address:
        assert Prometheus(f"http://muster:{PASSWORD}%2F@{address}/prom").query("a + b") == [0.5]
    (request,) = requests
    assert (request.path, request.body) == ("/prom/api/v1/query", "query=a+%2B+b")
    assert base64.b64decode(request.headers["Authorization"].removeprefix("Basic ")).decode() == f"muster:{PASSWORD}/"
    assert address in caplog.text
    assert PASSWORD not in caplog.text


@pytest.mark.parametrize(
    ("status", "text", "cause"),
    [
        (401, "Unauthorized", "HTTP 401"),
        (302, "", "HTTP 302"),
        (502, "<html>Bad gateway</html>", "HTTP 502"),
        (503, '{"status": "error", "errorType": "timeout", "error": "query timed out"}', "query timed out"),
        (200, "<html>Sign in</html>", "not an instant vector"),
        (200, "[]", "not an instant vector"),
        (200, vector(), "no number"),
        (200, vector("1", "NaN"), "no number"),
    ],
)
def test_a_bad_answer_is_explained_without_the_password(status, text, cause):
    with answering(lambda _: (status, text)) as address, pytest.raises(MetricsError, match=cause) as caught:
        Prometheus(f"http://muster:{PASSWORD}@{address}").query("up")
    require_no_password(caught)


@pytest.mark.parametrize(("listens", "cause"), [(False, "ConnectError"), (True, "ReadTimeout")])
def test_a_server_that_is_down_or_silent_is_explained_without_the_password(monkeypatch, listens, cause):
    monkeypatch.setattr("adapters.prometheus.metrics.TIMEOUT_S", 0.2)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        with pytest.raises(MetricsError, match=cause) as caught:
            Prometheus(f"http://muster:{PASSWORD}@127.0.0.1:{port.getsockname()[1]}").query("up")
    require_no_password(caught)


@pytest.mark.parametrize("url", [f"muster:{PASSWORD}@127.0.0.1", f"http://muster:{PASSWORD}/@127.0.0.1", "http://"])
def test_a_bad_url_is_refused_without_the_password(url):
    with pytest.raises(SetupError) as caught:
        Prometheus(url)
    require_no_password(caught)
