import pytest

from tests.resilience.shop import READY, sidecar


def test_a_sound_workload_that_was_never_drilled_has_no_more_than_60(shop):
    assert (shop.risks(), shop.assessed().score) == ({}, 60)


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet"])
def test_one_replica_is_one_risk_and_not_also_those_of_its_node_zone_and_budget(shop, kind):
    shop.checkout["kind"] = kind
    shop.run_on("a1")
    shop.objects.remove(shop.budget)
    assert (shop.risks(), shop.assessed().score) == ({"One replica": ["pod-kill"]}, 30)


@pytest.mark.parametrize(
    ("least", "nodes", "risks"),
    [
        (1, ("a1", "b1"), {"Its autoscaler may leave one replica": []}),
        (1, ("a1",), {"Its autoscaler may leave one replica": ["pod-kill"]}),
        (2, ("a1",), {}),
    ],
)
def test_an_autoscalers_minimum_counts_and_not_the_size_of_the_moment(shop, least, nodes, risks):
    shop.autoscale(least)
    shop.run_on(*nodes)
    assert shop.risks() == risks


@pytest.mark.parametrize("nodes", [("a1",), ("a1", "a2")])
def test_a_daemon_set_needs_no_spread_and_no_budget(shop, nodes):
    shop.checkout["kind"] = "DaemonSet"
    shop.run_on(*nodes)
    shop.objects.remove(shop.budget)
    assert shop.risks() == {}


def test_pods_that_share_a_node_or_a_zone(shop):
    shop.run_on("a1", "a2")
    assert shop.risks() == {"All pods in zone-a": ["zone-down"]}
    shop.run_on("a1", "a1", None)
    assert shop.risks() == {"All pods on a1": ["node-down"], "All pods in zone-a": ["zone-down"]}


@pytest.mark.parametrize("labels", [{}, {"topology.kubernetes.io/zone": "zone-a"}])
def test_a_cluster_with_one_zone_is_not_held_against_its_workloads(shop, labels):
    for node in shop.all("Node"):
        node["metadata"]["labels"] = labels
    assert shop.risks() == {}


@pytest.mark.parametrize(
    ("setting", "covered", "protects"),
    [
        ({"minAvailable": 1}, 2, True),
        ({"minAvailable": "1%"}, 2, True),
        ({"maxUnavailable": "50%"}, 2, True),
        ({"maxUnavailable": 0}, 2, True),
        ({"minAvailable": 0}, 2, False),
        ({"maxUnavailable": 2}, 2, False),
        ({"maxUnavailable": "51%"}, 2, False),
        ({"minAvailable": 1}, 6, False),
    ],
)
def test_a_budget_has_to_keep_one_of_its_pods(shop, setting, covered, protects):
    shop.budget |= {"spec": {"selector": {}, **setting}, "status": {"expectedPods": covered}}
    assert shop.risks() == ({} if protects else {"Budget shop-checkout lets all its pods go at once": []})


def test_a_budget_that_selects_nothing_is_named_and_a_drain_proves_it_only_on_one_node(shop):
    shop.budget["spec"]["selector"] = {"matchLabels": {"app": "checkout"}}
    assert shop.risks() == {"Budget shop-checkout selects none of its pods": []}
    shop.objects.remove(shop.budget)
    shop.run_on("a1", "a1")
    assert shop.risks()["No disruption budget"] == ["node-drain"]


def test_a_sidecars_probe_is_not_the_services_and_without_a_service_none_is_needed(shop):
    shop.spec["containers"][0]["readinessProbe"] = shop.main.pop("readinessProbe")
    assert shop.risks() == {"No readiness probe": ["pod-rolling-restart"]}
    shop.objects.remove(shop.one("Service", "shop-checkout"))
    assert shop.risks() == {}


@pytest.mark.parametrize(
    ("liveness", "risks"),
    [
        (READY, {"Identical probes": ["pod-cpu"]}),
        (READY | {"initialDelaySeconds": 60}, {"Identical probes": ["pod-cpu"]}),
        (READY | {"failureThreshold": 9}, {}),
        (None, {"No liveness probe": ["process-freeze"]}),
    ],
)
def test_liveness_may_share_the_check_of_readiness_if_it_waits_longer(shop, liveness, risks):
    shop.main["livenessProbe"] = liveness
    assert shop.risks() == risks


def test_limits_are_those_of_the_running_containers_that_the_template_has(shop):
    shop.spec["initContainers"] = [
        sidecar("migrate", resources={}),
        sidecar("logs", resources={}, restartPolicy="Always"),
    ]
    shop.run_on("a1", "b1")
    for pod in shop.all("Pod"):
        pod["spec"]["containers"].append(sidecar("istio-proxy", resources={}))
    assert shop.risks() == {"No memory limit on logs": []}


@pytest.mark.parametrize(
    ("resources", "risks"),
    [
        ({}, {"No memory limit on checkout": ["pod-memory"]}),
        ({"limits": {"memory": "1Gi"}}, {"No CPU request or limit on checkout": ["pod-cpu"]}),
    ],
)
def test_a_limit_that_only_the_template_lacks_came_from_a_limit_range(shop, resources, risks):
    shop.main["resources"] = resources
    assert shop.risks() == {}
    shop.run_on("a1", "b1")
    assert shop.risks() == risks


@pytest.mark.parametrize(
    ("image", "moves"),
    [
        ("checkout:latest", True),
        ("registry.example:5000/shop/checkout", True),
        ("registry.example:5000/checkout:latest-2", False),
        (f"checkout:latest@sha256:{'0' * 64}", False),
        (f"checkout@sha256:{'0' * 64}", False),
    ],
)
def test_latest_is_also_no_tag_and_never_a_digest(shop, image, moves):
    shop.main["image"] = image
    assert shop.risks() == ({"checkout runs the tag latest": []} if moves else {})


def test_each_dependency_that_exists_wants_its_own_drill(shop):
    shop.calls("redis")
    shop.calls("stock")
    shop.main["env"].append({"name": "OLD_URL", "value": "http://retired:8080"})
    assert shop.risks() == {"Never drilled losing shop-redis, shop-stock": ["dependency-cut"] * 2}


@pytest.mark.parametrize(
    ("resource", "kind", "score"),
    [
        ("nodes", "Node", 55),
        ("poddisruptionbudgets", "PodDisruptionBudget", 55),
        ("horizontalpodautoscalers", "HorizontalPodAutoscaler", 30),
        ("configmaps", "ConfigMap", 55),
    ],
)
def test_what_cannot_be_read_is_said_and_costs_its_points(shop, resource, kind, score):
    shop.main["envFrom"] = [{"configMapRef": {"name": "settings"}}]
    shop.forbidden.add(resource)
    ranking = shop.ranked()
    assert ([row.score for row in ranking.rows], list(ranking.unchecked)) == ([score], [kind])


def test_a_ranking_makes_no_more_calls_for_more_workloads_and_leaves_out_those_at_zero(shop):
    def calls():
        shop.requests.clear()
        return shop.ranked(), len(shop.requests)

    _, for_one = calls()
    for number in range(30):
        shop.run_on(*["a1"] * (number % 3), workload=shop.deploy(f"app{number}"))
    ranking, for_many = calls()
    assert (for_many, ranking.idle, shop.requests.count("/api/v1/nodes")) == (for_one, 10, 1)
    assert [row.score for row in ranking.rows] == [30] * 10 + [40] * 10 + [60]
