import time

import pytest

from tests.support.prometheus import real_prometheus
from tests.support.questions import VIEWER, also_listing, ask, hide_payments_from_viewers, texts
from tests.support.sandbox import CONTAINER, deployment


def pod_names(bot, service):
    return [pod["metadata"]["name"] for pod in bot.sandbox.pods(service)]


def pod_metrics(pod, **usage_by_container):
    containers = [
        {"name": name, "usage": {"cpu": cpu, "memory": memory}} for name, (cpu, memory) in usage_by_container.items()
    ]
    return {"metadata": {"name": pod}, "window": "15s", "containers": containers}


def metrics_api(bot, *items):
    return also_listing(bot, {f"/apis/metrics.k8s.io/v1beta1/namespaces/{bot.sandbox.namespace}/pods": items})


def test_use_is_set_against_the_limit_with_the_fullest_first(practice_bot):
    practice_bot.sandbox.deploy("cart", replicas=3)
    idle, busy, _ = pod_names(practice_bot, "cart")
    figures = pod_metrics(idle, app=("20000000n", "51200Ki")), pod_metrics(busy, app=("190000000n", "2Gi"))
    with metrics_api(practice_bot, *figures):
        card = ask(practice_bot, "usage", service="cart")
    assert card.tone == "warning"
    assert texts(card)[:4] == [
        "Highest: CPU 95% (190m/200m), memory 2Gi (no limit)",
        f"{busy}: CPU 95% (190m/200m), memory 2Gi (no limit)",
        f"{idle}: CPU 10% (20m/200m), memory 50Mi (no limit)",
        "There are no figures yet for 1 pod.",
    ]


def test_a_sidecar_at_its_limit_is_not_hidden_in_the_sum(practice_bot):
    manifest = deployment("cart", replicas=1, cpu_limit="2")
    containers = manifest["spec"]["template"]["spec"]["containers"]
    containers.append(containers[0] | {"name": "envoy", "resources": {"limits": {"memory": "64Mi"}}})
    practice_bot.sandbox.create(manifest)
    practice_bot.sandbox.settle("cart")
    (pod,) = pod_names(practice_bot, "cart")
    with metrics_api(practice_bot, pod_metrics(pod, app=("100m", "10Mi"), envoy=("0", "63Mi"))):
        card = ask(practice_bot, "usage", service="cart")
    assert texts(card, "warning") == [f"{pod}/envoy: CPU 0m (no limit), memory 98% (63Mi/64Mi)"]


def test_with_no_service_it_shows_all_that_the_asker_may_see(practice_bot):
    for service in ("cart", "payment-gateway"):
        practice_bot.sandbox.deploy(service, replicas=1)
    hide_payments_from_viewers(practice_bot)
    pods = [*pod_names(practice_bot, "cart"), *pod_names(practice_bot, "payment-gateway")]
    with metrics_api(practice_bot, *(pod_metrics(pod, app=("1m", "1Mi")) for pod in pods)):
        everything, theirs = ask(practice_bot, "usage"), ask(practice_bot, "usage", VIEWER)
    assert [[row.partition(":")[0] for row in texts(card, "plain")] for card in (everything, theirs)] == [
        pods,
        pods[:1],
    ]
    assert "left out" in texts(theirs)[-1]


def test_with_neither_source_it_says_so(bot, sandbox):
    sandbox.deploy("cart", replicas=1)
    (why,) = texts(ask(bot, "usage", service="cart"))
    assert ("no resource pods in metrics.k8s.io" in why, "prometheus_url is not set" in why) == (True, True)


@pytest.mark.cluster
def test_prometheus_stands_in_for_the_metrics_api(practice_bot, tmp_path):
    practice_bot.sandbox.deploy("cart", replicas=1)
    (pod,), clusters = pod_names(practice_bot, "cart"), practice_bot.config["clusters"]
    own = f'namespace="{practice_bot.sandbox.namespace}",pod="{pod}",container="{CONTAINER}"'
    with real_prometheus(tmp_path) as prometheus:
        clusters["prod-east"]["prometheus_url"] = prometheus.url
        practice_bot.start(clusters=clusters)
        prometheus.publish()
        assert "Prometheus: it has no figures" in texts(ask(practice_bot, "usage", service="cart"))[0]
        for _ in range(2):
            prometheus.publish(
                f"container_cpu_usage_seconds_total{{{own}}} {time.monotonic()}",
                f"container_memory_working_set_bytes{{{own}}} {50 * 2**20}",
                f"container_memory_working_set_bytes{{{own.replace('sandbox', 'other')}}} {2**30}",
            )
        _, row, source = texts(ask(practice_bot, "usage", service="cart"))
    assert (row.endswith("/200m), memory 50Mi (no limit)"), "(0m/" in row, "Prometheus" in source) == (
        True,
        False,
        True,
    )
