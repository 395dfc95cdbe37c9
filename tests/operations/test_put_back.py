import json
from functools import partial

import pytest

from tests.execution.test_releases import NAME, SERVICE, Release, cart
from tests.support import orders
from tests.support.crashes import confirm_and_crash
from tests.support.jobs import add_cron_job, job_spec
from tests.support.journal import install, journal_of, manifest
from tests.support.manifests import revision_of
from tests.support.process import eventually
from tests.support.rig import LEAD
from tests.support.sandbox import deployment
from tests.support.service_account import confine
from tests.support.watching import watching

READS_SETTINGS = {"envFrom": [{"configMapRef": {"name": "settings"}}]}
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
order = partial(orders.order, action="put-back", service="cart")
carry_out = partial(orders.carry_out, action="put-back", service="cart")


def settings(**data):
    return "ConfigMap", "settings", {"data": data}


def selector(**labels):
    return "Service", "front", {"spec": {"selector": labels}}


def watch_edits(bot, *edits):
    with watching(bot, ["Deployment", "Service", "ConfigMap"]):
        for edit in edits:
            known = len(journal_of(bot))
            bot.sandbox.sleep(1)
            bot.sandbox.patch(*edit)
            journal_of(bot, known + 1)


def data_of(bot):
    return bot.sandbox.get("ConfigMap", "settings")["data"]


def add_reader(sandbox, name):
    reader = deployment(name, replicas=1)
    reader["spec"]["template"]["spec"]["containers"][0] |= READS_SETTINGS
    sandbox.create(reader)
    sandbox.settle(name)


@pytest.fixture
def shop(practice_bot):
    install(practice_bot.sandbox)
    return practice_bot


def test_each_part_of_a_release_is_put_back_and_verified_and_the_next_release_goes_through(real_bot):
    bot, release = real_bot, Release(real_bot)
    confine(bot)
    put_back = partial(order, bot, service=NAME)
    listens = cart(command=["sh", "-c", 'exec httpd -f -p "$PORT"'], **READS_SETTINGS)
    config_map = manifest("ConfigMap", "settings", data={"PORT": "8080"})
    release.install(listens, SERVICE, config_map)

    def entries():
        with bot.app.store.read() as tx:
            return tx.journal.about(bot.app.site.places[1], [("Service", NAME), ("ConfigMap", "settings")], 0)

    broken = SERVICE | {"spec": {"selector": {"app": "crat"}, "ports": [{"port": 80, "targetPort": "web"}]}}
    with watching(bot, ["Deployment", "Service", "ConfigMap"]):
        release.upgrade(listens, broken, config_map | {"data": {"PORT": "9090"}})
        eventually(lambda: len(entries()) == 3)
    release.run("kubectl", "delete", "pods", "--all")

    done = confirm_and_crash(bot, put_back(part="config"))
    assert (done.state, "PORT: 9090 → 8080" in done.text, "1/1 ready" in done.text) == ("done", True, True)
    # The pods are selected again, and the port still leads nowhere.
    assert "does not reach every ready pod" in bot.reaches(bot.tap(put_back(part="selector"), "confirm"), "failed").text
    assert "1 ready endpoint" in bot.reaches(bot.tap(put_back(part="ports"), "confirm"), "done").text

    later = SERVICE | {"spec": {"selector": {"tier": "web"}, "ports": [{"port": 80, "targetPort": 7070}]}}
    release.upgrade(listens, later, config_map | {"data": {"PORT": "7070"}})
    spec = release.live("Service")["spec"]
    assert (spec["selector"], spec["ports"][0]["targetPort"]) == ({"tier": "web"}, 7070)


def test_what_muster_did_not_see_goes_back_to_what_kubectl_applied(real_bot):
    bot, sandbox, file = real_bot, real_bot.sandbox, real_bot.folder / "service.json"
    sandbox.deploy("cart", replicas=1, namespace=bot.staging)
    spec = {"type": "NodePort", "selector": {"app": "cart"}, "ports": [{"port": 8080}]}
    file.write_text(json.dumps(manifest("Service", "front", spec=spec)))
    Release(bot).run("kubectl", "apply", "-f", file)
    assert "knows no earlier value" in order(bot).text
    sandbox.patch(*selector(app="crat", tier="web"), bot.staging)
    card = order(bot)
    assert ("Muster did not see this change" in card.text, "app=crat,tier=web → app=cart" in card.text) == (True, True)
    assert "1 ready endpoint" in bot.reaches(bot.tap(card, "confirm"), "done").text
    assert sandbox.get("Service", "front", bot.staging)["spec"]["selector"] == {"app": "cart"}


def test_a_whole_edit_is_put_back_with_one_restart_and_can_be_undone(shop):
    watch_edits(shop, settings(POOL_SIZE="2", DEBUG="on"))
    with watching(shop):
        done = carry_out(shop)
        journal_of(shop, 5)
    assert ("POOL_SIZE: 2 → 20" in done.text, "DEBUG: on → (not set)" in done.text) == (True, True)
    assert (data_of(shop), revision_of(shop.sandbox, "cart")) == ({"POOL_SIZE": "20", "DB_PASSWORD": "hunter2"}, 2)
    shop.run("undo E1")
    assert (data_of(shop)["POOL_SIZE"], data_of(shop)["DEBUG"]) == ("2", "on")


@pytest.mark.parametrize("written", [False, True])
@pytest.mark.parametrize("at", range(4))
def test_there_is_one_restart_whichever_write_a_crash_strikes(shop, at, written):
    watch_edits(shop, settings(POOL_SIZE="2"))
    done = confirm_and_crash(shop, order(shop), at=at, written=written)
    assert (done.state, data_of(shop)["POOL_SIZE"], revision_of(shop.sandbox, "cart")) == ("done", "20", 2)


def test_a_value_that_has_changed_again_is_left_and_not_repeated(shop):
    watch_edits(shop, settings(POOL_SIZE="2"))
    card = order(shop)
    shop.sandbox.patch(*settings(POOL_SIZE="zebra"))
    refused = shop.reaches(shop.tap(card, "confirm"), "refused")
    assert ("has changed again" in refused.text, data_of(shop)["POOL_SIZE"]) == (True, "zebra")
    assert "zebra" not in refused.text + str(shop.audit())


def test_a_secret_is_not_put_back_but_another_key_of_that_edit_is(shop):
    watch_edits(shop, settings(POOL_SIZE="2", DB_PASSWORD="hunter3"))
    refused = order(shop)
    assert (refused.state, "did not keep DB_PASSWORD" in refused.text) == ("refused", True)
    assert "hunter" not in refused.text + carry_out(shop, item="POOL_SIZE").text + str(shop.audit())
    assert data_of(shop) == {"POOL_SIZE": "20", "DB_PASSWORD": "hunter3"}


@pytest.mark.parametrize("applied", ["{", "[]", '{"data": [1]}', '{"data": {"DB_PASSWORD": "hunter1"}}'])
def test_a_note_of_kubectl_that_is_broken_or_secret_gives_nothing(shop, applied):
    shop.sandbox.patch("ConfigMap", "settings", {"metadata": {"annotations": {LAST_APPLIED: applied}}})
    card = order(shop)
    assert (card.state, "hunter" in card.text) == ("refused", False)


def test_with_several_changes_it_asks_and_the_newest_is_first(shop):
    watch_edits(shop, settings(POOL_SIZE="2"), selector(app="crat"))
    asking = order(shop)
    labels = [button["text"]["text"] for button in asking.buttons[:2]]
    assert labels == ["the selector of Service front", "ConfigMap settings"]
    assert "app=crat → app=cart" in shop.tap(asking, "choose").text


@pytest.mark.parametrize(("second", "said"), [("carrt", "app=carrt → app=cart"), ("cart", "would cut its callers off")])
def test_a_selector_goes_back_past_a_second_slip_and_never_to_one_that_selects_nothing(shop, second, said):
    watch_edits(shop, selector(app="crat"), selector(app=second))
    assert said in order(shop).text


def test_a_selector_that_another_workload_has_now_names_that_one(shop):
    shop.sandbox.deploy("cart-green")
    watch_edits(shop, selector(app="cart-green"))
    assert "also changes the traffic of cart-green" in order(shop).text


def test_a_shared_config_map_needs_the_right_on_each_reader_and_restarts_only_one(shop):
    add_reader(shop.sandbox, "payment-gateway")
    watch_edits(shop, settings(POOL_SIZE="2"))
    card = order(shop, LEAD, service="payment-gateway")
    assert ("Also read by cart" in card.text, shop.tap(card, "confirm", LEAD).state) == (True, "planned")
    shop.reaches(shop.tap(card, "confirm"), "done")
    assert [revision_of(shop.sandbox, name) for name in ("payment-gateway", "cart")] == [2, 1]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("rules.csv", "p, *, *, *, *, *, *, allow\np, *, *, *, *, storefront, rollback, deny"),
        ("freezes.yaml", "- {name: sale, from: 2000-01-01 00:00, until: 2100-01-01 00:00, services: cart}"),
    ],
)
def test_a_deny_or_a_freeze_on_another_reader_stops_it(shop, file, text):
    add_reader(shop.sandbox, "payment-gateway")
    watch_edits(shop, settings(POOL_SIZE="2"))
    shop.set_policy(file, text)
    assert order(shop, LEAD, service="payment-gateway").state == "refused"


@pytest.mark.parametrize("denied", ["*", "status|logs"])
def test_a_reader_that_the_person_may_not_see_is_not_named(shop, denied):
    add_reader(shop.sandbox, "payment-gateway")
    watch_edits(shop, settings(POOL_SIZE="2"))
    shop.set_policy("rules.csv", f"p, *, *, *, *, *, *, allow\np, role:tech-lead, *, *, *, payments, {denied}, deny")
    card = order(shop, LEAD)
    assert (card.state, "payment-gateway" in card.text) == ("refused", False)


def test_a_diagnosis_does_not_offer_to_undo_what_was_put_back(shop):
    def ports(target):
        return "Service", "front", {"spec": {"ports": [{"port": 8080, "targetPort": target}]}}

    shop.sandbox.patch(*ports("web"))
    watch_edits(shop, ports("http"))
    assert shop.say("diagnose cart").actions == ["try"]
    with watching(shop, ["Deployment", "Service", "ConfigMap"]):
        known = len(journal_of(shop))
        shop.tap(order(shop, part="ports"), "confirm")
        journal_of(shop, known + 1)
    diagnosis = shop.say("diagnose cart")
    assert ("Cause" in diagnosis.text, "try" in diagnosis.actions) == (True, False), diagnosis.text


def test_a_cron_job_counts_as_a_reader_and_needs_no_restart(shop):
    add_cron_job(shop.sandbox, "settlement")
    spec = job_spec("true")
    spec["template"]["spec"]["containers"][0] |= READS_SETTINGS
    shop.sandbox.patch("CronJob", "settlement", {"spec": {"jobTemplate": {"spec": spec}}})
    watch_edits(shop, settings(POOL_SIZE="2"))
    assert "Also read by settlement" in order(shop).text
    assert "Whether it works is unverified" in carry_out(shop, service="settlement").text
    assert (data_of(shop)["POOL_SIZE"], revision_of(shop.sandbox, "cart")) == ("20", 1)


def test_a_service_that_was_scaled_to_zero_gets_its_value_back_unverified(shop):
    watch_edits(shop, settings(POOL_SIZE="2"), ("Deployment", "cart", {"spec": {"replicas": 0}}))
    assert ("unverified" in carry_out(shop).text, data_of(shop)["POOL_SIZE"]) == (True, "20")


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"part": "ports"}, "knows no earlier value"),
        ({"item": "POOL"}, "knows no earlier value"),
        ({"config_map": "setings"}, "It reads: settings"),
        ({"part": "selector", "item": "POOL_SIZE"}, "goes with the part"),
    ],
)
def test_what_has_not_changed_or_does_not_exist_is_refused(shop, fields, said):
    watch_edits(shop, settings(POOL_SIZE="2"))
    card = order(shop, **fields)
    assert (card.state, said in card.text) == ("refused", True), card.text
