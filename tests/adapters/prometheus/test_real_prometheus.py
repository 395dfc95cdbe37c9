"""The adapter, and the halt bounds of drills on the practice cluster, against a real Prometheus."""

import re
from pathlib import Path

import pytest

from adapters.prometheus.metrics import Prometheus
from bot.model.errors import MetricsError
from tests.support.prometheus import real_prometheus

pytestmark = pytest.mark.cluster

DRILL = "inject 50% cpu into accounting for 5m"


@pytest.fixture(scope="module")
def prometheus(tmp_path_factory):
    with real_prometheus(tmp_path_factory.mktemp("prometheus")) as server:
        yield server


@pytest.fixture
def watched_bot(practice_bot, prometheus):
    prometheus.export(a=0.01, b=0.002)
    clusters = practice_bot.config["clusters"]
    clusters["staging"]["prometheus_url"] = prometheus.url
    bound = {"name": "Error ratio", "query": "error_ratio", "max": 0.05}
    practice_bot.start(clusters=clusters, services={"accounting": {"halt": [bound]}})
    practice_bot.sandbox.deploy("accounting", namespace=practice_bot.staging)
    return practice_bot


def fault_states(bot):
    pods = bot.sandbox.pods("accounting", bot.staging)
    return [next(iter(each["state"])) for pod in pods for each in pod["status"].get("ephemeralContainerStatuses", ())]


def test_a_query_gives_every_series_or_its_scalar(prometheus):
    prometheus.export(a=0.25, b=0.5)
    metrics = Prometheus(prometheus.url)
    assert sorted(metrics.query("error_ratio")) == [0.25, 0.5]
    assert metrics.query('scalar(error_ratio{pod=~"a|c"}) + 1') == [1.25]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("no_such_metric", "no number"),
        ("vector(0) / 0", "no number"),
        ("vector(1) / 0", "no number"),
        ("vector(1)[1m:10s]", "not an instant vector"),
        ('"text"', "not an instant vector"),
        ("sum(", "parse error"),
    ],
)
def test_a_query_without_numbers_is_an_error(prometheus, query, cause):
    prometheus.export()
    with pytest.raises(MetricsError, match=cause):
        Prometheus(prometheus.url).query(query)


def test_the_manuals_bound_is_zero_before_the_first_error_and_missing_without_requests(prometheus):
    manual = (Path(__file__).parents[3] / "docs/drills.md").read_text(encoding="utf-8")
    query, metrics = re.search(r'query: "(.+)"', manual)[1], Prometheus(prometheus.url)
    with pytest.raises(MetricsError, match="no number"):
        metrics.query(query)
    for count in (1, 2):
        prometheus.publish(f'requests{{app="cart"}} {count}')
    assert metrics.query(query) == [0]
    for count in (3, 4):
        prometheus.publish(f'requests{{app="cart"}} {count}', f'errors{{app="cart"}} {count}')
    assert metrics.query(query)[0] > 0.05


def test_a_drill_shows_its_bound_before_during_and_after(watched_bot, prometheus):
    bot = watched_bot
    card = bot.run(DRILL, until="holding")
    prometheus.export(a=0.04, b=0.002)
    bot.wait(30)
    prometheus.export(a=0.02, b=0.002)
    done = bot.reaches(bot.tap(card, "recover"), "done")
    assert "Error ratio: 0.01 before → 0.04 during → 0.02 after" in done.text
    assert "Service held: yes" in done.text


def test_one_series_out_of_bounds_halts_the_drill(watched_bot, prometheus):
    card = watched_bot.run(DRILL, until="holding")
    prometheus.export(a=0.01, b=0.3)
    watched_bot.shows(card, "Recovery: partial")
    prometheus.export(a=0.01, b=0.002)
    failed = watched_bot.reaches(card, "failed")
    assert "Recovery: recovered" in failed.text
    assert "Halted. Error ratio is 0.3, and has to be ≤ 0.05" in failed.text
    assert fault_states(watched_bot) == ["terminated"]


def test_missing_data_halts_the_drill(watched_bot, prometheus):
    card = watched_bot.run(DRILL, until="holding")
    prometheus.export()
    failed = watched_bot.reaches(card, "failed")
    assert "Halted. There is no data for Error ratio" in failed.text
    assert "Recovery: unverified" in failed.text
    assert fault_states(watched_bot) == ["terminated"]


def test_a_drill_does_not_begin_on_a_service_that_is_out_of_bounds(watched_bot, prometheus):
    prometheus.export(a=0.3)
    assert "Error ratio is 0.3" in watched_bot.run(DRILL, until="failed").text
    assert fault_states(watched_bot) == []
