"""Another tag or digest: which is meant, when it is a rollback, and who may ask for it."""

from importlib.resources import files

import pytest
from pydantic import ValidationError

from bot.requests.order import NewRequest
from tests.support import api_calls
from tests.support.alerts import Monitor, alert
from tests.support.api_calls import ADMIN, DEVELOPER, container_of, decide, release, text_of, undo
from tests.support.fake_slack import CHANNEL
from tests.support.manifests import image_of
from tests.support.sandbox import IMAGE, MISSING_IMAGE, NEXT_IMAGE, deployment

REPOSITORY, _, NEXT_TAG = NEXT_IMAGE.rpartition(":")
DIGEST = f"sha256:{'ab' * 32}"
RULES = files("policies").joinpath("rules.csv").read_text()
RELEASED_RULES = "\n".join(line for line in RULES.splitlines() if "set-image" not in line)


def ask(bot, who=ADMIN, **fields):
    return api_calls.ask(bot, "set-image", who, **fields)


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
    assert (decide(bot, undo(bot, done), "confirm").state, image_of(sandbox, "cart")) == ("done", IMAGE)


@pytest.fixture
def released(practice_bot):
    """In staging, v2 has followed v1, and brought a new variable."""
    bot = practice_bot
    bot.sandbox.namespace = bot.staging
    bot.sandbox.deploy("cart")
    release(bot, [container_of(bot) | {"image": NEXT_IMAGE, "env": [{"name": "NEW", "value": "1"}]}])
    return bot


def test_a_tag_that_a_revision_had_is_a_rollback_to_it(released):
    planned = ask(released, image="v1")
    assert "Roll back from revision 2 to 1" in text_of(planned)
    done = decide(released, planned, "confirm")
    assert (done.state, "NEW" in str(container_of(released))) == ("done", False)
    decide(released, undo(released, done), "confirm")
    assert image_of(released.sandbox, "cart") == NEXT_IMAGE


def test_such_a_tag_needs_the_right_to_roll_back(released):
    released.set_policy("rules.csv", f"{RULES}\np, role:developer, *, *, *, *, rollback, deny")
    assert [ask(released, DEVELOPER, image=tag).state for tag in ("v1", "v3")] == ["refused", "planned"]


def test_a_tag_without_its_usual_v_is_asked_about(released):
    asking = ask(released, image="1")
    assert list(asking.choices) == ["v1", "1"]
    assert "No revision has run this image" in text_of(decide(released, asking, "choose", 1))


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


@pytest.mark.parametrize(
    "fields",
    [
        {"action": "set-resources", "resource": "cpu", "bound": "limit", "factor": 2},
        {"action": "set-variable", "variable": "PRINTS", "value": "hello"},
    ],
    ids=lambda fields: fields["action"],
)
def test_the_other_repairs_of_a_template_widen_no_allow_and_pass_no_deny_or_freeze(practice_bot, fields):
    bot, outcomes = practice_bot, []
    bot.sandbox.deploy("cart", namespace=bot.staging)
    for rules in (RULES, RELEASED_RULES, f"{RULES}\np, role:developer, *, *, *, *, restart, deny"):
        bot.set_policy("rules.csv", rules)
        outcomes.append(((task := api_calls.ask(bot, who=DEVELOPER, **fields)).state, task.may_confirm))
    assert outcomes == [("planned", True), ("planned", False), ("refused", False)]
    bot.set_policy("rules.csv", RULES)
    bot.set_policy("freezes.yaml", "- {name: always, from: 2000-01-01 00:00, until: 2100-01-01 00:00, envs: staging}")
    assert "The freeze" in text_of(api_calls.ask(bot, who=DEVELOPER, **fields))


@pytest.mark.parametrize("text", ["roll back cart to v7.0", "回滚 cart 到 v7.0"])
def test_a_rollback_to_a_tag_that_never_ran_offers_those_that_did(released, text):
    asking = released.say(text)
    assert (asking.state, "v7.0" in asking.text) == ("asking", True)
    assert IMAGE in released.tap(asking, "choose").text
