"""Set image has no sentence, so it is asked for as the API and `muster run --action` ask."""

import uuid
from importlib.resources import files

import pytest
from pydantic import ValidationError

from bot.ingress.api import calls, views
from bot.model.task import Pointer
from bot.requests.order import NewRequest
from tests.support.alerts import Monitor, alert
from tests.support.fake_slack import CHANNEL
from tests.support.manifests import image_of
from tests.support.sandbox import IMAGE, MISSING_IMAGE, NEXT_IMAGE, deployment

ADMIN, DEVELOPER = "E1001", "E1003"
REPOSITORY, _, NEXT_TAG = NEXT_IMAGE.rpartition(":")
DIGEST = f"sha256:{'ab' * 32}"
RULES = files("policies").joinpath("rules.csv").read_text()
RELEASED_RULES = "\n".join(line for line in RULES.splitlines() if "set-image" not in line)


def ask(bot, who=ADMIN, **fields):
    person, key = bot.app.guard.staff[who], uuid.uuid4().hex
    calls.submit(bot.app, person, key, NewRequest(intent={"action": "set-image", "service": "cart", **fields}))
    bot.drain()
    return calls.result_of(bot.app, person, key).task


def text_of(task):
    return "\n".join(line.text for line in task.card.lines)


def decide(bot, task, action, choice=0, text=""):
    person, number = bot.app.guard.staff[ADMIN], int(task.id.removeprefix("E"))
    calls.decide(bot.app, person, action, Pointer(number=number, revision=task.revision, choice=choice), text)

    def waits_or_has_ended():
        bot.drain()
        return (now := views.find(bot.app, person, number)) and (now.final or now.waits) and now

    return bot.sandbox.until(waits_or_has_ended, 90)


def with_sidecar(bot, image="envoyproxy/envoy:v1.31", name="envoy"):
    manifest = deployment("cart")
    manifest["spec"]["template"]["spec"]["containers"].insert(0, {"name": name, "image": image})
    bot.sandbox.create(manifest)


def test_a_tag_is_rolled_out_verified_and_can_be_rolled_back(bot, sandbox):
    sandbox.deploy("cart")
    planned = ask(bot, image=NEXT_TAG)
    assert (f"{IMAGE} → {NEXT_IMAGE}" in text_of(planned), image_of(sandbox, "cart")) == (True, IMAGE)
    done = decide(bot, planned, "confirm")
    assert (done.state, done.verified) == ("done", True)
    assert {pod["spec"]["containers"][0]["image"] for pod in sandbox.pods("cart")} == {NEXT_IMAGE}
    bot.run("roll back cart")
    assert image_of(sandbox, "cart") == IMAGE


def test_a_tag_that_cannot_be_pulled_fails(practice_bot):
    practice_bot.sandbox.deploy("cart")
    failed = decide(practice_bot, ask(practice_bot, image=MISSING_IMAGE), "confirm")
    assert (failed.state, failed.verified) == ("failed", False)


@pytest.mark.parametrize(
    ("running", "given", "meant"),
    [
        ("registry.test:5000/shop/cart:1.0", "1.1", "registry.test:5000/shop/cart:1.1"),
        ("registry.test:5000/shop/cart", "registry.test:5000/shop/cart:2", "registry.test:5000/shop/cart:2"),
        (f"cart:1.0@{DIGEST}", "1.1", "cart:1.1"),
        ("cart:1.0", DIGEST, f"cart@{DIGEST}"),
        ("cart:1.0", f"1.1@{DIGEST}", f"cart:1.1@{DIGEST}"),
        ("cart:1.0", f"cart@{DIGEST}", f"cart@{DIGEST}"),
    ],
)
def test_a_version_replaces_the_whole_of_the_old_one(practice_bot, running, given, meant):
    practice_bot.sandbox.create(deployment("cart", image=running))
    assert f"→ {meant}\n" in text_of(ask(practice_bot, image=given))


@pytest.mark.parametrize(
    ("given", "why"),
    [
        ("evil.test/workload:v2", "is not a tag or digest of"),
        (f"{REPOSITORY}-debug:v2", "is not a tag or digest of"),
        (f"{REPOSITORY}:5000/other:v2", "is not a tag or digest of"),
        (f"{REPOSITORY}@sha256:abc", "is not a tag or digest of"),
        (REPOSITORY, "is not a tag or digest of"),
        (IMAGE, "already"),
        (None, "Give the image"),
    ],
)
def test_anything_but_another_version_is_refused(practice_bot, given, why):
    practice_bot.sandbox.deploy("cart")
    task = ask(practice_bot, image=given)
    assert (task.state, why in text_of(task)) == ("refused", True)


@pytest.mark.parametrize("fields", [{"image": "v2 --x"}, {"image": "v2", "replicas": 3}, {"duration_s": 60}])
def test_fields_that_do_not_fit_are_no_request(fields):
    with pytest.raises(ValidationError):
        NewRequest(intent={"action": "set-image", "service": "cart", **fields})


def test_a_tag_is_for_the_service_and_a_whole_image_for_the_container_that_runs_it(practice_bot):
    with_sidecar(practice_bot)
    assert f"{IMAGE} → {NEXT_IMAGE}" in text_of(ask(practice_bot, image=NEXT_TAG))
    for fields in ({"image": "envoyproxy/envoy:v1.32"}, {"image": "v1.32", "container": "envoy"}):
        assert "of envoy: envoyproxy/envoy:v1.31 → envoyproxy/envoy:v1.32" in text_of(ask(practice_bot, **fields))


@pytest.mark.parametrize("typed", [False, True])
def test_an_unknown_container_is_asked_about(practice_bot, typed):
    with_sidecar(practice_bot)
    asking = ask(practice_bot, image="v1.32", container="envy")
    answer = {"text": "envoy"} if typed else {"choice": asking.choices.index("envoy")}
    planned = decide(practice_bot, asking, "answer" if typed else "choose", **answer)
    assert "→ envoyproxy/envoy:v1.32" in text_of(planned)


def test_it_counts_as_an_attempt_in_an_incident(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart")
    Monitor(bot, f"slack:{CHANNEL}").send(alert(bot.sandbox.now(), namespace=bot.sandbox.namespace, deployment="cart"))
    bot.run("restart cart")
    decide(bot, ask(bot, image=NEXT_TAG), "confirm")
    assert "Noted" not in bot.say("worked INC-1").text
    assert "another image worked" in bot.say("worked INC-1 E2").text


@pytest.mark.parametrize(
    ("rules", "state", "alone"),
    [
        (RULES, "planned", True),
        (RELEASED_RULES, "planned", False),
        (f"{RULES}\np, role:developer, *, *, *, *, restart, deny", "refused", False),
        (f"{RULES}\np, role:developer, *, *, *, *, set-image, deny", "refused", False),
    ],
    ids=["shipped", "no allow widens", "no deny is passed", "its own deny"],
)
def test_it_needs_its_own_right_and_that_of_a_restart(practice_bot, rules, state, alone):
    practice_bot.sandbox.deploy("cart", namespace=practice_bot.staging)
    practice_bot.set_policy("rules.csv", rules)
    task = ask(practice_bot, DEVELOPER, image=NEXT_TAG)
    assert (task.state, task.may_confirm) == (state, alone)


def test_in_prod_a_developer_may_only_propose_it(practice_bot):
    practice_bot.sandbox.deploy("cart")
    task = ask(practice_bot, DEVELOPER, image=NEXT_TAG)
    assert (task.state, task.may_confirm, bool(task.approvers)) == ("planned", False, True)
