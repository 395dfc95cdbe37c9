import pytest

from bot.model.workload import DEFAULT_CONTAINER, Pod, Workload, main_container
from tests.support.sandbox import IMAGE, NEXT_IMAGE, deployment


def template(*containers, **metadata):
    """Each container is `name` or `name=image`."""
    specs = [{"name": each.partition("=")[0], "image": each.partition("=")[2] or "corp/base:1"} for each in containers]
    return {"metadata": metadata, "spec": {"containers": specs}}


def behind(first, own, name="orders"):
    """A Deployment whose own container is listed second."""
    manifest, other = deployment(name, replicas=2, prints=f"from {own}"), deployment(name, prints=f"from {first}")
    containers = manifest["spec"]["template"]["spec"]["containers"]
    sidecar = other["spec"]["template"]["spec"]["containers"][0] | {"name": first, "image": NEXT_IMAGE}
    containers[:] = [sidecar, containers[0] | {"name": own}]
    return manifest


@pytest.mark.parametrize(
    ("workload", "containers", "expected"),
    [
        ("orders", ["tunnel", "orders"], "orders"),
        ("shop-orders", ["shop", "orders"], "orders"),
        ("orders-primary", ["tunnel", "orders"], "orders"),
        ("orders", ["tunnel", "orders-api"], "orders-api"),
        ("orders", ["tunnel", "java=registry.example:5000/shop/orders:2.1"], "java"),
        ("orders", ["tunnel", "app"], "app"),
        ("orders", ["cloud-sql-proxy", "istio-proxy", "java"], "java"),
        ("orders", ["db=gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.8", "java"], "java"),
        ("orders", ["orders-exporter", "java"], "java"),
        ("cache-master", ["metrics=bitnami/redis-exporter:1", "redis"], "redis"),
        ("mon-node-exporter", ["kube-rbac-proxy", "node-exporter"], "node-exporter"),
        ("edge", ["shutdown-manager", "envoy"], "envoy"),
        ("logs", ["fluent-bit"], "fluent-bit"),
    ],
)
def test_the_service_is_known_among_its_sidecars(workload, containers, expected):
    for order in (containers, containers[::-1]):
        main = main_container(workload, template(*order))
        assert (main.name, main.doubt) == (expected, None)


def test_the_annotation_outranks_the_name_and_a_label_outranks_the_order():
    assert main_container("orders", template("orders", "php", annotations={DEFAULT_CONTAINER: "php"})).name == "php"
    assert main_container("orders", template("php", "orders", annotations={DEFAULT_CONTAINER: "gone"})).name == "orders"
    assert main_container("r1", template("tunnel", "cart", labels={"app.kubernetes.io/name": "cart"})).name == "cart"


def test_a_container_that_is_often_a_sidecar_is_passed_over_but_named():
    main = main_container("blog", template("nginx", "php"))
    assert (main.name, main.alternatives) == ("php", ("nginx",))


def test_the_annotation_that_a_mesh_puts_on_a_pod_does_not_count():
    workload = Workload("east", "Deployment", behind("cloud-sql-proxy", "java"))
    pod = template("cloud-sql-proxy", "java", "istio-proxy", annotations={DEFAULT_CONTAINER: "cloud-sql-proxy"})
    assert workload.main_container_of(Pod("east", "Pod", pod)).name == "java"


def test_logs_drills_and_cards_pass_over_a_proxy_that_is_listed_first(practice_bot):
    bot = practice_bot
    bot.sandbox.create(behind("cloud-sql-proxy", "java"), bot.staging)
    bot.sandbox.settle("orders", bot.staging)
    assert "from java" in bot.say("logs orders").text
    assert "--target=java" in bot.say("plan inject 80% cpu into orders for 30s").text
    assert "Rolls the container java out" in bot.say("plan inject a bad image into orders for 1m").text
    for question in ("plan restart orders", "what is wrong with orders"):
        shown = bot.say(question).text
        assert (IMAGE.rpartition("/")[2] in shown, NEXT_IMAGE.rpartition("/")[2] in shown) == (True, False)


def test_an_unsure_choice_is_said_wherever_the_container_matters(practice_bot):
    bot = practice_bot
    bot.sandbox.create(behind("nginx", "php"), bot.staging)
    bot.sandbox.settle("orders", bot.staging)
    doubt = "I took the container php for the service, and not nginx"
    for request in ("logs orders", "inject 80% cpu into orders for 30s", "inject a bad image into orders for 1m"):
        assert doubt in bot.say(request).text
    assert doubt not in bot.say("kill one orders pod").text
