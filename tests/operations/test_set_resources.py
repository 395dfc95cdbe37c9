"""Requests and limits: what is asked or refused before a card, the rollout, its end, and the way back."""

import pytest

from adapters.practice.nodes import UNLISTED_NODE as NODE
from tests.support.api_calls import ask, container_of, decide, finish, release, text_of, undo
from tests.support.gateway import behind_gateway, reply, status
from tests.support.manifests import add_quota, notes_on
from tests.support.questions import node
from tests.support.sandbox import deployment

RESOURCES = {"requests": {"cpu": "10m", "memory": "32Mi"}, "limits": {"cpu": "200m", "memory": "64Mi"}}
MEMORY_LIMIT = {"resource": "memory", "bound": "limit"}
SIDECAR = {"name": "envoy", "image": "localhost/workload:v1", "command": ["sleep", "9999"]}


def create(sandbox, kind="Deployment", replicas=2, wait=True, **container):
    manifest = deployment("cart", replicas) | {"kind": kind}
    manifest["spec"]["template"]["spec"]["containers"][0] |= {"resources": RESOURCES} | container
    sandbox.create(manifest)
    sandbox.until(lambda: not wait or sandbox.get(kind, "cart")["status"].get("readyReplicas") == replicas)


def resize(bot, **fields):
    return ask(bot, "set-resources", **MEMORY_LIMIT | fields)


def memory_limit(bot, kind="Deployment"):
    return container_of(bot, kind=kind)["resources"]["limits"].get("memory")


def add_range(sandbox, **rule):
    spec = {"limits": [{"type": "Container"} | rule]}
    sandbox.create({"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "bounds"}, "spec": spec})


@pytest.fixture
def cart(practice_bot):
    create(practice_bot.sandbox)
    return practice_bot


def test_a_limit_is_raised_verified_and_undone(bot):
    create(bot.sandbox, replicas=1)
    planned = resize(bot, amount="0.125Gi")
    assert ("the memory limit of app: 64Mi → 128Mi" in text_of(planned), memory_limit(bot)) == (True, "64Mi")
    done = decide(bot, planned, "confirm")
    assert (done.state, done.verified) == ("done", True)
    assert [pod["spec"]["containers"][0]["resources"]["limits"]["memory"] for pod in bot.sandbox.pods("cart")] == [
        "128Mi"
    ]
    assert (decide(bot, undo(bot, done), "confirm").state, memory_limit(bot)) == ("done", "64Mi")


@pytest.mark.parametrize(
    ("fields", "after"),
    [
        ({"amount": "1024Mi"}, "1Gi"),
        ({"amount": "1.5 GiB"}, "1536Mi"),
        ({"amount": "１ｇｉ", "resource": None}, "1Gi"),
        ({"amount": "256000000"}, "256M"),
        ({"factor": 1.1}, "71Mi"),
        ({"resource": "cpu", "amount": "0.5"}, "500m"),
        ({"resource": "cpu", "amount": "2000m"}, "2"),
        ({"resource": None, "amount": "2核"}, "2"),
        ({"resource": "cpu", "factor": 2}, "400m"),
    ],
)
def test_an_amount_is_written_as_the_api_server_stores_it(cart, fields, after):
    assert text_of(resize(cart, **fields)).splitlines()[0].endswith(f"→ {after}")


@pytest.mark.parametrize(
    ("fields", "choices", "after"),
    [
        ({"amount": "256M"}, ["256Mi", "256M (≈ 244Mi)"], "256M"),
        ({"amount": "256m"}, ["256Mi", "256M (≈ 244Mi)"], "256M"),
        ({"amount": "2"}, ["2Mi", "2Gi"], "2Gi"),
        ({"resource": "cpu", "amount": "500"}, ["500m"], "500m"),
        ({"amount": "48Mi", "bound": None}, ["memory limit", "memory request"], "48Mi"),
        ({"factor": 2, "resource": None}, ["cpu limit", "memory limit"], "128Mi"),
        ({}, ["64Mi → 96Mi", "64Mi → 128Mi", "64Mi → 256Mi"], "256Mi"),
        ({"amount": "1Gi", "container": "ap"}, ["app"], "1Gi"),
    ],
)
def test_what_could_mean_two_things_is_asked(cart, fields, choices, after):
    asking = resize(cart, **fields)
    assert list(asking.choices) == choices
    assert text_of(decide(cart, asking, "choose", len(choices) - 1)).splitlines()[0].endswith(f"→ {after}")


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"amount": "16Mi"}, "limit 16Mi would be under the request 32Mi"),
        ({"amount": "1Gi", "bound": "request"}, "limit 64Mi would be under the request 1Gi"),
        ({"amount": "1Mi"}, "No container starts"),
        ({"amount": "65536Ki"}, "is 64Mi already"),
        ({"amount": "17Gi"}, "over the limit of 16Gi for one container (max_memory)"),
        ({"resource": "cpu", "factor": 100}, "over the limit of 8 for one container (max_cpu)"),
        *(({"amount": typed}, "is no amount") for typed in ("lots", "0Mi", "-1Gi", "1e9", "2 cores")),
        ({"resource": "cpu", "amount": "1Gi"}, "is no amount"),
    ],
)
def test_what_cannot_work_is_refused(cart, fields, why):
    refused = resize(cart, **fields)
    assert (refused.state, why in text_of(refused)) == ("refused", True), text_of(refused)


def test_a_container_that_is_over_the_policy_may_come_down(cart):
    cart.set_policy("limits.yaml", "max_memory: 40Mi")
    assert [resize(cart, amount=each).state for each in ("48Mi", "65Mi")] == ["planned", "refused"]


@pytest.mark.parametrize(
    ("rule", "fields", "why"),
    [
        ({"max": {"memory": "100Mi"}}, {"amount": "128Mi"}, "max memory 100Mi for a Container, and this makes 128Mi"),
        ({"min": {"memory": "20Mi"}}, {"amount": "16Mi", "bound": "request"}, "min memory 20Mi"),
        ({"maxLimitRequestRatio": {"memory": "3"}}, {"amount": "128Mi"}, "this makes 128Mi/32Mi"),
        ({"type": "Pod", "max": {"memory": "100Mi"}}, {"amount": "128Mi"}, "for a Pod"),
    ],
)
def test_a_limit_range_speaks_before_the_card(cart, rule, fields, why):
    add_range(cart.sandbox, **rule)
    assert (why in text_of(resize(cart, **fields)), resize(cart, amount="96Mi").state) == (True, "planned")


def test_a_request_has_to_fit_under_the_default_limit(practice_bot):
    create(practice_bot.sandbox, resources={})
    add_range(practice_bot.sandbox, default={"memory": "64Mi"})
    assert "limit 64Mi would be under" in text_of(resize(practice_bot, bound="request", amount="1Gi"))


def test_a_quota_has_to_hold_the_new_pods_and_the_last_old_one(real_bot):
    create(real_bot.sandbox)
    add_quota(real_bot.sandbox, {"limits.memory": "256Mi"})
    assert "needs 192Mi more of quota room (limits.memory), which has 128Mi left" in text_of(resize(real_bot, factor=2))
    assert [resize(real_bot, amount=each).state for each in ("97Mi", "96Mi")] == ["refused", "planned"]


def test_a_request_has_to_fit_on_a_node(real_bot):
    create(real_bot.sandbox, replicas=1, resources={})
    real_bot.set_policy("limits.yaml", "max_memory: 100Ti")
    refused = resize(real_bot, amount="10Ti")
    assert (refused.state, "Each pod will request 10Ti of memory" in text_of(refused)) == ("refused", True)


@pytest.mark.parametrize(
    ("strategy", "amount", "said"),
    [
        ("RollingUpdate", "1500Mi", "has room for 2Gi. Pods of other namespaces are not counted"),
        ("RollingUpdate", "3Gi", "has room for 2Gi. Ask for less"),
        ("Recreate", "3Gi", "Only 1 of 2 would find a node"),
    ],
    ids=["fits", "not beside them", "only one fits"],
)
def test_the_old_pods_take_room_for_as_long_as_they_run(practice_bot, strategy, amount, said):
    create(practice_bot.sandbox, resources={"requests": {"memory": "1Gi"}})
    practice_bot.sandbox.patch("Deployment", "cart", {"spec": {"strategy": {"type": strategy}}})
    answers = {
        "/api/v1/nodes": reply(200, {"kind": "List", "metadata": {}, "items": [node(NODE)]}),
        "/api/v1/pods": reply(403, status(403, "Forbidden")),
    }
    with behind_gateway(practice_bot) as gateway:
        gateway.answer = lambda request: answers.get(request.target.partition("?")[0])
        assert said in text_of(resize(practice_bot, bound="request", amount=amount))


def test_a_temporary_change_is_extended_and_ends_by_itself(cart):
    holding = decide(cart, resize(cart, factor=2, duration_s=600), "confirm")
    assert "64Mi → 128Mi for 20 min" in text_of(decide(cart, holding, "extend"))
    cart.sandbox.sleep(1200)
    assert (finish(cart, holding).state, memory_limit(cart)) == ("done", "64Mi")
    assert notes_on(cart.sandbox, "Deployment", "cart") == []


def test_a_limit_that_was_added_for_a_time_is_taken_away(practice_bot):
    create(practice_bot.sandbox, resources={})
    holding = decide(practice_bot, resize(practice_bot, amount="1Gi", duration_s=600), "confirm")
    decide(practice_bot, holding, "recover")
    assert not container_of(practice_bot).get("resources")


def test_the_way_back_from_a_limit_that_was_added_is_the_revision_without_it(practice_bot):
    create(practice_bot.sandbox, resources={})
    done = decide(practice_bot, resize(practice_bot, amount="1Gi"), "confirm")
    decide(practice_bot, undo(practice_bot, done), "confirm")
    assert not container_of(practice_bot).get("resources")


@pytest.mark.parametrize(("duration_s", "in_the_end"), [(1200, "64Mi"), (None, "256Mi")])
def test_a_second_change_takes_over_from_a_temporary_one(cart, duration_s, in_the_end):
    first = decide(cart, resize(cart, factor=2, duration_s=600), "confirm")
    second = decide(cart, resize(cart, factor=2, duration_s=duration_s), "confirm")
    assert second.id in text_of(finish(cart, first))
    cart.sandbox.sleep(1200)
    assert (finish(cart, second).state, memory_limit(cart)) == ("done", in_the_end)


def test_changes_of_other_fields_leave_it_to_end_on_time(cart):
    first = decide(cart, resize(cart, factor=2, duration_s=600), "confirm")
    decide(cart, resize(cart, resource="cpu", factor=2), "confirm")
    cart.run("scale cart to 3")
    cart.sandbox.sleep(600)
    assert finish(cart, first).state == "done"
    assert container_of(cart)["resources"]["limits"] == {"cpu": "400m", "memory": "64Mi"}


@pytest.mark.parametrize(
    ("edit", "limits"),
    [
        (lambda app: [SIDECAR | {"resources": app["resources"]}, app], ["128Mi", "64Mi"]),
        (lambda app: [app | {"resources": {"limits": {"memory": "1Gi"}}}], ["1Gi"]),
        (lambda app: [app | {"name": "web"}], ["128Mi"]),
        (lambda app: [app | {"resources": app["resources"] | {"requests": {"memory": "100Mi"}}}], ["128Mi"]),
    ],
    ids=["moved", "set anew", "renamed", "the old limit no longer fits"],
)
def test_it_ends_cleanly_after_a_release(cart, edit, limits):
    holding = decide(cart, resize(cart, factor=2, duration_s=600), "confirm")
    release(cart, edit(container_of(cart)))
    cart.sandbox.sleep(600)
    assert finish(cart, holding).state == "done"
    workload = cart.sandbox.get("Deployment", "cart")
    assert [
        each["resources"]["limits"]["memory"] for each in workload["spec"]["template"]["spec"]["containers"]
    ] == limits
    assert notes_on(cart.sandbox, "Deployment", "cart") == []


def test_a_rollback_passes_over_a_temporary_change_that_has_ended(bot):
    create(bot.sandbox, replicas=1)
    release(bot, [container_of(bot) | {"image": "localhost/workload:v2"}])
    decide(bot, decide(bot, resize(bot, factor=2, duration_s=600), "confirm"), "recover")
    assert "workload:v2 → localhost/workload:v1" in bot.say("roll back cart").text


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet"])
def test_it_mends_a_workload_that_cannot_be_scheduled(real_bot, kind):
    create(real_bot.sandbox, kind, replicas=1, wait=False, resources={"requests": {"cpu": "900"}})
    real_bot.sandbox.until(lambda: "Insufficient cpu" in str(real_bot.sandbox.pods("cart")))
    done = decide(real_bot, resize(real_bot, resource="cpu", bound="request", amount="10m"), "confirm")
    assert (done.state, done.verified) == ("done", True), text_of(done)


def test_it_mends_a_workload_that_is_out_of_memory_and_says_so_when_its_end_brings_that_back(real_bot):
    hungry = ["sh", "-c", "httpd -p 8080; sleep 3; dd if=/dev/zero of=/dev/null bs=90M count=1 && exec sleep 9999"]
    create(real_bot.sandbox, replicas=1, wait=False, command=hungry)
    real_bot.sandbox.until(lambda: "CrashLoopBackOff" in str(real_bot.sandbox.pods("cart")))

    holding = decide(real_bot, resize(real_bot, factor=2, duration_s=3600), "confirm")
    assert (holding.state, holding.verified) == ("holding", True), text_of(holding)

    ended = decide(real_bot, holding, "recover")
    assert (ended.state, "exit code 137" in text_of(ended), memory_limit(real_bot)) == ("failed", True, "64Mi")
