"""What the watches see goes into the journal, once, and without its secrets."""

import subprocess

import pytest

from bot.model.errors import StoreUnavailable
from bot.store.journal import Journal
from tests.fleet.test_cache import cached, expire, watches_doing
from tests.support.journal import edit_container, install, journal_of, manifest
from tests.support.process import eventually
from tests.support.sandbox import IMAGE, NEXT_IMAGE
from tests.support.watching import watching


@pytest.fixture(autouse=True)
def _quickly(monkeypatch):
    monkeypatch.setattr("adapters.kubernetes.watching.CATCH_UP_S", 0.1)
    monkeypatch.setattr("adapters.practice.server.WATCH_POLL_S", 0.05)
    monkeypatch.setattr("bot.runtime.watches.WRITE_JOURNAL_EVERY_S", 0.05)


@pytest.fixture
def shop(practice_bot):
    install(practice_bot.sandbox)
    return practice_bot


def told(changes):
    return {(each.name, each.field): (each.before, each.after) for each in changes}


def change_everything(sandbox):
    sandbox.create(manifest("ConfigMap", "leader", data={"holder": "a"}))
    sandbox.patch("ConfigMap", "leader", {"data": {"holder": "b"}})
    sandbox.patch("ConfigMap", "settings", {"data": {"POOL_SIZE": "2", "DB_PASSWORD": "swordfish"}})
    edit_container(sandbox, image=NEXT_IMAGE)
    sandbox.delete("Service", "front")
    bounds = {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "cart"}, "maxReplicas": 3}
    sandbox.create(manifest("HorizontalPodAutoscaler", "cart", spec=bounds))


EVERYTHING = {
    ("settings", "data.POOL_SIZE"): ("20", "2"),
    ("settings", "data.DB_PASSWORD"): ("[redacted]", "[redacted]"),
    ("cart", "containers[app].image"): (IMAGE, NEXT_IMAGE),
    ("front", ""): ("", None),
    ("cart", ""): (None, ""),
}


def test_each_change_is_recorded_once_by_two_watchers_and_no_noise_or_secret(bot):
    install(bot.sandbox)
    with watching(bot):
        bot.start()  # another process on the same database, while the first one's watches go on
        with watching(bot):
            change_everything(bot.sandbox)
            journal_of(bot, len(EVERYTHING))
    assert (told(journal_of(bot)), len(journal_of(bot))) == (EVERYTHING, len(EVERYTHING))
    stored = b"".join(file.read_bytes() for file in (bot.folder / "data").iterdir())
    assert (b"hunter2" in stored, b"swordfish" in stored) == (False, False)


def test_what_changed_while_the_watches_were_lost_is_found_by_the_new_list(shop):
    with watching(shop), watches_doing(shop, expire):
        change_everything(shop.sandbox)
        assert told(journal_of(shop, len(EVERYTHING))) == EVERYTHING


def test_while_the_store_is_away_the_cache_goes_on_and_the_changes_wait(shop, monkeypatch):
    def refuse(*_):
        refusals.append(1)
        raise StoreUnavailable("away")

    refusals = []
    with watching(shop):
        with monkeypatch.context() as patch:
            patch.setattr(Journal, "add", refuse)
            for size in (2, 3):
                shop.sandbox.patch("Deployment", "cart", {"spec": {"replicas": size}})
                eventually(lambda: refusals)
            eventually(lambda: cached(shop)[0]["spec", "replicas"] == 3)
        assert [each.after for each in journal_of(shop, 2)] == ["2", "3"]


def test_each_change_has_the_manager_that_wrote_it_or_none(real_bot):
    def kubectl(*arguments):
        subprocess.run(["kubectl", "-n", real_bot.sandbox.namespace, *arguments], check=True, capture_output=True)
        real_bot.sandbox.sleep(1.1)

    install(real_bot.sandbox)
    with watching(real_bot):
        kubectl("set", "env", "deployment/cart", "POOL=2")
        kubectl("scale", "deployment/cart", "--replicas=2")
        kubectl("patch", "service/front", "-p", '{"spec": {"selector": {"app": "crat"}}}', "--field-manager=night")
        kubectl("patch", "configmap/settings", "-p", '{"data": {"POOL_SIZE": null}}')
        real_bot.run("scale cart to 3")
        assert [(each.field, each.manager) for each in journal_of(real_bot, 5)] == [
            ("containers[app].env.POOL", "kubectl-set"),
            ("replicas", "kubectl"),
            ("selector", "night"),
            ("data.POOL_SIZE", ""),
            ("replicas", "muster"),
        ]
