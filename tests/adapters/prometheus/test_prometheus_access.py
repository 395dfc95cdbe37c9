"""Prometheus as companies run it: behind a gateway, shared between tenants, or spread over several stores."""

import json
import ssl
import subprocess

import pytest
import yaml

from bot.config.errors import SetupError
from bot.config.file import load_config
from bot.model.errors import MetricsError
from bot.runtime.wiring import open_metrics
from tests.support.prometheus import answering

TOKEN = "made-up-Tok3n"


def answer(**others):
    data = {"resultType": "vector", "result": [{"metric": {}, "value": [0, "0.5"]}]}
    return 200, json.dumps({"status": "success", "data": data, **others})


@pytest.fixture
def configured(tmp_path):
    def configured(url, **keys):
        cluster = {"env": "prod", "namespaces": ["shop"], "prometheus_url": url}
        cluster |= {f"prometheus_{key}": value for key, value in keys.items()}
        file = tmp_path / "muster.yaml"
        file.write_text(yaml.safe_dump({"clusters": {"east": cluster}, "staff": [], "chat": {"console": {}}}))
        return open_metrics(load_config(file), file)["east"]

    return configured


@pytest.fixture
def server():
    requests = []
    with answering(lambda request: requests.append(request) or answer()) as address:
        yield f"http://{address}", requests


def test_the_token_and_the_tenant_are_sent(configured, server):
    url, requests = server
    assert configured(url, token=TOKEN, headers={"X-Scope-OrgID": "shop"}).query("up") == [0.5]
    assert (requests[0].headers["Authorization"], requests[0].headers["X-Scope-OrgID"]) == (f"Bearer {TOKEN}", "shop")


def test_a_token_file_is_read_for_each_query_and_its_loss_is_missing_data(configured, server, tmp_path):
    (url, requests), file = server, tmp_path / "token"
    file.write_text("old\n")
    metrics = configured(url, token_file="token")
    metrics.query("up")
    file.write_text("new\n")
    metrics.query("up")
    assert [request.headers["Authorization"] for request in requests] == ["Bearer old", "Bearer new"]
    file.unlink()
    with pytest.raises(MetricsError, match="prometheus_token_file: No such file"):
        metrics.query("up")


@pytest.mark.parametrize("path", ["/select/0/prometheus", "/select/0/prometheus/", "/select/0/prometheus/api/v1/query"])
def test_a_query_in_the_url_goes_with_each_request(configured, server, path):
    url, requests = server
    configured(f"{url}{path}?extra_label=a%3D1&extra_label=b%3D2").query("up")
    assert requests[0].path == "/select/0/prometheus/api/v1/query?extra_label=a%3D1&extra_label=b%3D2"


def test_a_private_ca_is_trusted_only_when_it_is_given(configured, tmp_path):
    make = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -keyout key.pem -out ca.pem"
    names = "-subj /CN=prometheus -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"{make} {names}".split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "ca.pem", tmp_path / "key.pem")
    with answering(lambda _: answer(), tls) as address:
        assert configured(f"https://{address}", ca_file="ca.pem").query("up") == [0.5]
        with pytest.raises(MetricsError, match=r"certificate.*prometheus_ca_file"):
            configured(f"https://{address}").query("up")


@pytest.mark.parametrize(
    "half",
    [
        {"warnings": ["receive series from a store: unavailable"]},
        {"warnings": ["PromQL info: metric might not be a counter", "PromQL warning: a mix of histograms and floats"]},
        {"isPartial": True},
    ],
)
def test_half_an_answer_is_missing_data(configured, half):
    with answering(lambda _: answer(**half)) as address, pytest.raises(MetricsError, match="only part of the data"):
        configured(f"http://{address}").query("up")


@pytest.mark.parametrize(
    "whole", [{"warnings": ["PromQL info: metric might not be a counter"]}, {"warnings": None}, {"isPartial": False}]
)
def test_a_remark_on_a_whole_answer_does_not_halt_a_drill(configured, whole):
    with answering(lambda _: answer(**whole)) as address:
        assert configured(f"http://{address}").query("up") == [0.5]


def test_a_gateway_that_quotes_the_token_does_not_get_it_onto_a_card(configured):
    refusal = 401, json.dumps({"status": "error", "error": f"who is {TOKEN}?"})
    with answering(lambda _: refusal) as address, pytest.raises(MetricsError, match=r"who is \[redacted\]\?"):
        configured(f"http://{address}", token=TOKEN).query("up")


@pytest.mark.parametrize(
    ("url", "keys", "complaint"),
    [
        ("http://127.0.0.1", {"ca_file": "muster.yaml"}, "clusters.east.prometheus_ca_file: it holds no certificate"),
        ("http://127.0.0.1", {"ca_file": "absent"}, "clusters.east.prometheus_ca_file: No such file"),
        ("http://127.0.0.1", {"token_file": "absent"}, "clusters.east.prometheus_token_file: No such file"),
        ("http://127.0.0.1", {"token": f"{TOKEN}，"}, "clusters.east.prometheus_token: it holds a character"),
        ("http://127.0.0.1", {"headers": {"X Tenant": TOKEN}}, "clusters.east.prometheus_headers"),
        ("http://u:p@127.0.0.1", {"token": TOKEN}, "clusters.east.prometheus_url: give only one of"),
        (None, {"token": TOKEN}, "prometheus_token needs prometheus_url"),
    ],
)
def test_a_bad_setting_stops_the_start_and_is_named(configured, url, keys, complaint):
    with pytest.raises(SetupError, match=complaint) as refused:
        configured(url, **keys)
    assert TOKEN not in str(refused.value)
