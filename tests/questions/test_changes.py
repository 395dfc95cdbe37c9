"""`changes` and `revisions`, and the same lines in a diagnosis."""

from functools import partial

import pytest

from tests.ingress.test_calls import Caller
from tests.support.journal import edit_container, install, journal_of, manifest
from tests.support.sandbox import NEXT_IMAGE
from tests.support.served import ADMIN, VIEWER
from tests.support.watching import watching


@pytest.fixture
def shop(practice_bot, monkeypatch):
    monkeypatch.setattr("adapters.kubernetes.watching.CATCH_UP_S", 0.1)
    monkeypatch.setattr("adapters.practice.server.WATCH_POLL_S", 0.05)
    monkeypatch.setattr("bot.runtime.watches.WRITE_JOURNAL_EVERY_S", 0.05)
    install(practice_bot.sandbox)
    practice_bot.sandbox.sleep(2 * 86400)
    return practice_bot


def lines(bot, action, who=ADMIN, **fields):
    result = Caller(bot, who).ask({"action": action, **fields})
    return [line["text"].partition(" ago · ")[2] or line["text"] for line in result["card"]["lines"]]


def one_by_one(bot, *edits):
    for count, edit in enumerate(edits, start=len(journal_of(bot)) + 1):
        edit()
        journal_of(bot, count)
        bot.sandbox.sleep(60)


def test_a_rollout_that_nobody_watched_says_which_settings_differ(shop):
    variables = [{"name": "PRINTS", "value": "hi"}, {"name": "API_TOKEN", "value": "hunter2"}]
    edit_container(shop.sandbox, resources={"limits": {"cpu": "50m"}, "requests": {"cpu": "10m"}}, env=variables)
    told = "env.PRINTS cart is listening → hi; env.API_TOKEN added: [redacted]; and 1 more"
    assert f"Revision 2 rolled out: {told}" in shop.say("diagnose cart").text
    assert "is not watching prod-east" in lines(shop, "changes", service="cart")[-1]


def test_a_services_changes_include_its_config_map_and_the_service_that_has_turned_away(shop):
    sandbox = shop.sandbox
    with watching(shop):
        one_by_one(
            shop,
            lambda: edit_container(sandbox, image=NEXT_IMAGE),
            lambda: sandbox.patch("ConfigMap", "settings", {"data": {"POOL_SIZE": "2"}}),
            lambda: sandbox.patch("Service", "front", {"spec": {"selector": {"app": "crat"}}}),
            lambda: sandbox.create(manifest("Service", "other", spec={"selector": {"app": "other"}})),
            lambda: sandbox.patch("Deployment", "cart", {"spec": {"replicas": 2}}),
            lambda: sandbox.patch("Deployment", "cart", {"spec": {"replicas": 3}}),
        )
        own = [
            "Scaled 2 → 3",
            "Scaled 1 → 2",
            "Service front: selector app=cart → app=crat",
            "ConfigMap settings: POOL_SIZE 20 → 2",
            "Revision 2 rolled out: workload:v1 → workload:v2",
        ]
        assert lines(shop, "changes", service="cart") == ["5 changes in the last 1 h", *own]
        assert lines(shop, "changes", service="cart", since_s=90) == ["1 change in the last 1 min 30 s", own[0]]
        diagnosis = shop.say("diagnose cart").text
        assert [f"ago · {line}" in diagnosis for line in own] == [True, False, True, True, False]
        assert "前 · ConfigMap settings：POOL_SIZE 20 → 2" in shop.say("cart 咋回事").text
        assert lines(shop, "changes", env="prod")[:4] == [
            "6 changes in the last 1 h",
            "cart: replicas 2 → 3",
            "cart: replicas 1 → 2",
            "Service other: created",
        ]
        assert lines(shop, "changes", env="staging")[0] == "No change seen in the last 1 h."


def test_an_autoscalers_steps_do_not_push_out_an_earlier_change(shop):
    resizes = (partial(shop.sandbox.patch, "Deployment", "cart", {"spec": {"replicas": size}}) for size in range(2, 11))
    with watching(shop):
        one_by_one(shop, lambda: shop.sandbox.patch("ConfigMap", "settings", {"data": {"POOL_SIZE": "2"}}), *resizes)
        for about in ({"service": "cart"}, {"env": "prod"}):
            assert lines(shop, "changes", **about)[-2:] == ["ConfigMap settings: POOL_SIZE 20 → 2", "and 2 more"]


def test_a_config_map_is_shown_only_to_those_who_may_see_a_workload_that_uses_it(shop):
    shop.sandbox.deploy("stock", replicas=1)
    rules = ["p, *, *, *, *, *, *, allow", "p, role:viewer, *, *, *, storefront, status, deny"]
    shop.set_policy("rules.csv", "\n".join(rules))
    with watching(shop):
        one_by_one(
            shop,
            lambda: shop.sandbox.patch("ConfigMap", "settings", {"data": {"POOL_SIZE": "2"}}),
            lambda: shop.sandbox.patch("Deployment", "cart", {"spec": {"replicas": 2}}),
            lambda: shop.sandbox.patch("Deployment", "stock", {"spec": {"replicas": 2}}),
        )
        assert lines(shop, "changes", VIEWER)[1:] == [
            f"prod-east/{shop.sandbox.namespace} · stock: replicas 1 → 2",
            "Services that you may not see are left out.",
        ]
        assert len(lines(shop, "changes")) == 4
    for action in ("changes", "revisions"):
        assert Caller(shop, VIEWER).ask({"action": action, "service": "cart"})["outcome"] == "refused"


def test_revisions_are_listed_with_their_differences_and_one_is_compared_with_the_current(shop):
    edit_container(shop.sandbox, image=NEXT_IMAGE)
    edit_container(shop.sandbox, args=["--fast"])
    shop.run("restart cart")
    total, *rows = lines(shop, "revisions", service="cart")
    assert total.startswith("4 revisions")
    assert [row.partition(" ago: ")[2] for row in rows] == [
        "restarted (current)",
        "args added: --fast",
        "workload:v1 → workload:v2",
        "workload:v1",
    ]
    assert lines(shop, "revisions", service="cart", revision=1) == [
        "From revision 1 to the current one, 4",
        "workload:v1 → workload:v2",
        "args added: --fast",
        "restarted",
    ]
    assert lines(shop, "revisions", service="cart", revision=2, other_revision=3) == [
        "From revision 2 to 3",
        "args added: --fast",
    ]
    assert lines(shop, "revisions", service="cart", revision=9) == ["cart has no revision 9. It has: 4, 3, 2, 1."]
    shop.run("roll back cart to revision 1")
    assert lines(shop, "revisions", service="cart")[1].endswith("(brought back since) (current)")
