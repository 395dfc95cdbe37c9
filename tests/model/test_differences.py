"""What differs between two versions of an object, in the words that people use, and without its secrets."""

import pytest

from adapters.practice.admission import merge
from bot.model.differences import object_differences, template_differences
from bot.model.kube import KubeObject, cut_value
from bot.model.redaction import MASK
from tests.support.sandbox import deployment

CART = deployment("cart")
APP = CART["spec"]["template"]["spec"]["containers"][0]


def differences(kind, old, new):
    return [each for _, each in object_differences(KubeObject("east", kind, old), KubeObject("east", kind, new))]


def told(found):
    return {each.field: (each.before, each.after) for each in found}


def template(*others, **changes):
    return {"spec": {"containers": [merge(APP, changes), *others]}}


def of_data(old, new, key="app.yaml"):
    (found,) = differences("ConfigMap", {"data": {key: cut_value(old)}}, {"data": {key: cut_value(new)}})
    return found


@pytest.mark.parametrize(
    ("changes", "field", "before", "after"),
    [
        ({"image": f"cart@sha256:{'a1' * 32}"}, "image", APP["image"], f"cart@sha256:{'a1' * 32}"),
        ({"env": [{"name": "POOL", "value": "2"}, *APP["env"]]}, "env.POOL", None, "2"),
        ({"env": None}, "env.PRINTS", "cart is listening", None),
        ({"env": [{"name": "PRINTS"}]}, "env.PRINTS", "cart is listening", ""),
        (
            {"env": [{"name": "PRINTS", "valueFrom": {"configMapKeyRef": {"name": "cart", "key": "hello"}}}]},
            *("env.PRINTS", "cart is listening", "(configMapKeyRef cart hello)"),
        ),
        ({"resources": {"limits": {"memory": "64Mi"}}}, "resources.limits.memory", None, "64Mi"),
        ({"readinessProbe": {"tcpSocket": {"port": 80}}}, "readinessProbe.tcpSocket.port", "8080", "80"),
        ({"readinessProbe": None}, "readinessProbe", '{"periodSeconds":1,"tcpSocket":{"port":8080}}', None),
        ({"args": ["--workers", "4"]}, "args", None, "--workers 4"),
    ],
)
def test_a_containers_field_is_named_as_people_write_it(changes, field, before, after):
    assert told(template_differences(template(), template(**changes))) == {f"containers[app].{field}": (before, after)}


def test_a_new_container_is_one_difference_and_another_order_is_none():
    proxy = {"name": "proxy", "image": "envoy:1", "env": [{"name": "PASSWORD", "value": "hunter2"}]}
    assert told(template_differences(template(), template(proxy))) == {"containers[proxy]": (None, "envoy:1")}
    assert template_differences(template(proxy), {"spec": {"containers": [proxy, APP]}}) == []


def test_status_and_bookkeeping_are_no_change():
    annotations = {"deployment.kubernetes.io/revision": "7", "muster/last-change": "e1"}
    noise = {"status": {"replicas": 1}, "metadata": {"annotations": annotations}}
    noise["spec"] = {"paused": False, "template": {"metadata": {"annotations": {"muster/drill": "e1"}}}}
    assert told(differences("Deployment", CART, merge(CART, noise))) == {"paused": (None, "false")}


def test_a_services_selector_and_ports_are_whole_and_can_be_put_back():
    old = {"selector": {"app": "cart"}, "ports": [{"name": "http", "port": 80, "targetPort": 8080, "protocol": "TCP"}]}
    new = {"selector": {"app": "cart", "track": "blue"}, "ports": [{"name": "http", "port": 80, "protocol": "UDP"}]}
    found = differences("Service", {"spec": old}, {"spec": new})
    assert told(found) == {
        "selector": ("app=cart", "app=cart,track=blue"),
        "ports": ("http 80:8080", "http 80:80 protocol=UDP"),
    }
    assert [each.exact for each in found] == [(old[field], new[field]) for field in old]


def test_of_several_lines_only_those_that_differ_are_shown():
    old, new = "host: db\npool: 20\nretries: 3\n", "host: db\npool: 2\nretries: 3\ndebug: true\n"
    found = of_data(old, new)
    assert (found.field, found.before, found.after) == ("data.app.yaml", "pool: 20", "pool: 2\ndebug: true")
    assert found.exact == (old, new)


def test_a_long_line_is_shown_from_where_it_differs_and_a_change_past_the_cut_is_still_one():
    padding = '"flag": true, ' * 200
    assert '"pool": 2,' in of_data(f'{padding}"pool": 20,', f'{padding}"pool": 2,').after
    found = of_data("rule\n" * 5000, "rule\n" * 5000 + "more")
    assert (found.before == found.after, found.exact, "sha256" in found.after) == (True, None, False)


SECRETS = [
    ("DB_PASSWORD", "{}"),
    ("SECRET_FOR_SESSIONS", "{}"),
    ("APIKEY", "{}"),
    ("tls.key", "{}"),
    ("DATABASE_URL", "postgres://cart:{}@db:5432/cart"),
    ("JAVA_OPTS", "-Xmx1g -Ddb.password={}"),
    ("PARTNER", "Zk3v9QpLm2Xc8RtYb4Nw{}"),
    ("app.yaml", "pool: 5\nsigning_secret_of_orders: {}\n"),
    ("app.json", '{{"pool": 5, "tokenForOrders": "{}"}}'),
]


@pytest.mark.parametrize(("name", "value"), SECRETS)
def test_a_secret_is_seen_to_change_and_is_in_no_difference(name, value):
    old, new = value.format("hunter2"), value.format("swordfish")
    twice = [{"name": "A", "value": "1"}] * 2
    found = [of_data(old, new, name)]
    for others in ([], twice):
        templates = (template(env=[*others, {"name": name, "value": each}]) for each in (old, new))
        found += template_differences(*templates)
    assert len(found) == 3
    for each in found:
        assert MASK in each.after
        assert not any(secret in each.model_dump_json() for secret in ("hunter2", "swordfish"))


@pytest.mark.parametrize(
    ("name", "value"),
    [("TOKEN_URL", "http://auth/token"), ("SECRET_NAME", "cart-db"), ("PLUGIN", "ConnectionPoolFactoryBuilder")],
)
def test_what_is_only_about_a_secret_is_shown(name, value):
    assert of_data("", value, name).after == value


def test_a_change_beside_a_secret_is_shown_and_cannot_be_put_back():
    found = of_data("password: hunter2\npool: 20", "password: hunter2\npool: 2")
    assert (found.before, found.after, found.exact) == ("pool: 20", "pool: 2", None)
