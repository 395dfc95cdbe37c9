"""Variables: which may be set, the rollout on a workload that is broken, and the way back."""

import itertools
from functools import partial

import pytest

from tests.execution.test_releases import recover_by_force
from tests.support.api_calls import ask, container_of, decide, finish, release, tap, text_of, undo
from tests.support.manifests import notes_on, revision_of
from tests.support.sandbox import IMAGE, NEXT_IMAGE, deployment

ENV = [
    {"name": "POOL_SIZE", "value": "10"},
    {"name": "DB_PASSWORD", "value": "tulip"},
    {"name": "DATABASE", "value": "postgres://shop:tulip@db/shop"},
    {"name": "EMPTY"},
    {"name": "MODE", "valueFrom": {"configMapKeyRef": {"name": "settings", "key": "mode", "optional": True}}},
    {"name": "SIGNER", "valueFrom": {"secretKeyRef": {"name": "signing", "key": "id", "optional": True}}},
    {"name": "POD", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
]
# With a pool of 0 it is ready for three seconds, and then crashes.
NEEDS_A_POOL = ["sh", "-c", 'httpd -p 8080; sleep 3; [ "$POOL_SIZE" != 0 ] && exec sleep 9999']


def create(sandbox, kind="Deployment", replicas=1, **container):
    manifest = deployment("cart", replicas) | {"kind": kind}
    (app,) = manifest["spec"]["template"]["spec"]["containers"]
    app |= {"env": [*ENV, *app["env"]]} | container
    sandbox.create(manifest)
    sandbox.until(lambda: sandbox.get(kind, "cart")["status"].get("readyReplicas") == replicas)


def set_variable(bot, variable="POOL_SIZE", value="20", **fields):
    return ask(bot, "set-variable", variable=variable, value=value, **fields)


def value_of(bot, name="POOL_SIZE", kind="Deployment"):
    return next(each.get("value") for each in container_of(bot, kind=kind)["env"] if each["name"] == name)


@pytest.fixture
def cart(practice_bot):
    sandbox = practice_bot.sandbox
    sandbox.create({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "flags"}, "data": {"BETA": "off"}})
    create(sandbox, envFrom=[{"prefix": "FLAG_", "configMapRef": {"name": "flags"}}])
    return practice_bot


@pytest.mark.parametrize(("name", "before"), [("POOL_SIZE", "10"), ("EMPTY", None)])
def test_a_value_is_set_verified_and_undone(cart, name, before):
    planned = set_variable(cart, name)
    assert f"Set {name} of app: {before or 'not set'} → 20" in text_of(planned)
    done = decide(cart, planned, "confirm")
    assert (done.state, done.verified, value_of(cart, name)) == ("done", True, "20")
    assert (decide(cart, undo(cart, done), "confirm").state, value_of(cart, name)) == ("done", before)


@pytest.mark.parametrize(
    ("name", "value", "why"),
    [
        ("DB_PASSWORD", "daisy", "looks secret"),
        ("DATABASE", "postgres://db/other", "looks secret"),
        ("POOL_SIZE", "redis://shop:daisy@cache", "looks secret"),
        ("POOL_SIZE", "$(SIGNER)", "no $("),
        ("POOL_SIZE", "2\n0", "one line"),
        ("POOL_SIZE", "10", "is 10 already"),
        ("POOL_SIZE", None, "Give the variable and its value"),
        ("MODE", "fast", "from the ConfigMap settings, where it is called mode"),
        ("FLAG_BETA", "on", "from the ConfigMap flags, where it is called BETA"),
        ("SIGNER", "other", "comes from a Secret"),
        ("POD", "other", "from the pod itself"),
        ("XYZZY", "1", "app has no variable XYZZY. Adding one takes a release"),
    ],
)
def test_only_a_literal_that_is_no_secret_is_set(cart, name, value, why):
    refused = set_variable(cart, name, value)
    assert (refused.state, why in text_of(refused)) == ("refused", True), text_of(refused)
    stored = b"".join(file.read_bytes() for file in (cart.folder / "data").glob("muster.db*"))
    assert (b"daisy" in stored, b"tulip" in stored) == (False, False)


def test_a_name_that_is_nearly_right_is_asked_about(cart):
    asking = set_variable(cart, "poolsize")
    assert "POOL_SIZE of app: 10 → 20" in text_of(decide(cart, asking, "choose", asking.choices.index("POOL_SIZE")))


def test_it_is_set_in_the_container_that_has_it(cart):
    sidecar = {"name": "envoy", "image": "localhost/workload:v1", "env": [{"name": "LEVEL", "value": "info"}]}
    release(cart, [sidecar, container_of(cart)])
    assert "LEVEL of envoy: info → debug" in text_of(set_variable(cart, "LEVEL", "debug"))


@pytest.mark.parametrize("edit", [reversed, lambda env: env[1:]], ids=["moved", "removed"])
def test_a_temporary_value_ends_cleanly_after_a_release(cart, edit):
    before = container_of(cart)["env"]
    holding = decide(cart, set_variable(cart, duration_s=600), "confirm")
    release(cart, [container_of(cart) | {"env": list(edit(container_of(cart)["env"]))}])
    cart.sandbox.sleep(600)
    assert (finish(cart, holding).state, container_of(cart)["env"]) == ("done", list(edit(before)))
    assert notes_on(cart.sandbox, "Deployment", "cart") == []


def test_it_is_undone_without_the_database(cart):
    decide(cart, set_variable(cart, duration_s=600), "confirm")
    assert ("POOL_SIZE 20 → 10" in recover_by_force(cart), value_of(cart)) == (True, "10")


class Killed(BaseException):
    pass


def test_each_write_happens_once_though_muster_dies_after_each_and_starts_again_at_each_step(bot):
    create(bot.sandbox)
    planned, writes = set_variable(bot, duration_s=35), itertools.count(1)

    def write_and_die(write, *arguments, **options):
        written = write(*arguments, **options)
        # The change and its undo are each followed by a write that gives the field back.
        if options.get("dry_run") or next(writes) > 4:
            return written
        raise Killed

    def has_ended():
        bot.start()
        for cluster in bot.app.fleet.clusters.values():
            cluster.write = partial(write_and_die, cluster.write)
        try:
            bot.step()
        except Killed:
            return False
        with bot.app.store.read() as tx:
            return tx.tasks.get(1).outcome

    bot.sandbox.poll_s = 0.5
    tap(bot, planned, "confirm")
    bot.sandbox.until(has_ended, 120)
    assert (finish(bot, planned).state, value_of(bot), revision_of(bot.sandbox, "cart")) == ("done", "10", 3)
    assert (next(writes) > 2, notes_on(bot.sandbox, "Deployment", "cart")) == (True, [])


def test_a_statefulset_that_crashes_in_a_loop_is_mended_and_only_a_real_cure_counts(real_bot):
    bot, env = real_bot, [{"name": "POOL_SIZE", "value": "0"}, {"name": "LEVEL", "value": "info"}]
    create(bot.sandbox, "StatefulSet", command=NEEDS_A_POOL, env=env)
    bot.sandbox.until(lambda: "CrashLoopBackOff" in str(bot.sandbox.pods("cart")))

    no_cure = decide(bot, set_variable(bot, "LEVEL", "debug"), "confirm")
    assert (no_cure.state, no_cure.verified) == ("failed", False), text_of(no_cure)

    bot.sandbox.until(lambda: "CrashLoopBackOff" in str(bot.sandbox.pods("cart")))
    cure = decide(bot, set_variable(bot), "confirm")
    assert (cure.state, cure.verified) == ("done", True), text_of(cure)


def test_a_temporary_value_that_breaks_a_statefulset_is_undone_at_once_with_its_pod(real_bot):
    bot = real_bot
    create(bot.sandbox, "StatefulSet", command=["sh", "-c", '[ "$POOL_SIZE" != 0 ] && exec httpd -f -p 8080'])
    failed = decide(bot, set_variable(bot, value="0", duration_s=3600), "confirm")
    assert (failed.state, value_of(bot, kind="StatefulSet")) == ("failed", "10"), text_of(failed)
    assert bot.sandbox.get("StatefulSet", "cart")["status"]["readyReplicas"] == 1


@pytest.mark.parametrize("way_back", ["roll back cart", "deploy v1 of cart", "undo E2"])
def test_a_rollback_does_not_bring_back_a_value_that_ended_after_a_release(cart, way_back):
    holding = decide(cart, set_variable(cart, duration_s=600), "confirm")
    decide(cart, ask(cart, "set-image", image=NEXT_IMAGE), "confirm")
    cart.sandbox.sleep(600)
    finish(cart, holding)
    cart.run(way_back)
    assert (container_of(cart)["image"], value_of(cart)) == (IMAGE, "10")
    assert "brings it back for good" in cart.say("roll back cart to revision 2").text
