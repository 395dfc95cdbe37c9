"""Look-ups come from the watches, and never from a watch that is in doubt."""

import asyncio
import resource
import threading
import time
from contextlib import contextmanager

import psutil
import pytest

from adapters.kubernetes.streams import HttpStreams
from adapters.practice.namespace import ApiError
from bot.model.errors import ClusterError
from bot.model.kinds import CACHED_KINDS
from bot.questions.overview import MOST_WITH_LOGS
from bot.runtime.metrics import MetricsCollector
from tests.support.gateway import behind_gateway, gateway_to, kubeconfig_of, reply, status
from tests.support.process import eventually
from tests.support.sandbox import MISSING_IMAGE
from tests.support.service_account import confine, restart_as
from tests.support.watching import asked_of, has_everything, watching


@pytest.fixture(autouse=True)
def _quickly(monkeypatch):
    monkeypatch.setattr("adapters.kubernetes.watching.CATCH_UP_S", 0.1)
    monkeypatch.setattr("adapters.practice.server.WATCH_POLL_S", 0.05)


@pytest.fixture
def shop(practice_bot):
    practice_bot.sandbox.deploy("cart")
    return practice_bot


def cached(bot, kind="Deployment", **narrowed):
    return bot.app.fleet.clusters["prod-east"].cache.find(kind, bot.sandbox.namespace, **narrowed)


def cached_names(bot):
    return [each.name for each in cached(bot) or ()]


@contextmanager
def watches_doing(bot, fault):
    """The practice cluster calls `fault` where it would look for a watch's events."""

    def instead(_call, version, _now, _wait_s):
        fault()
        return [], version

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bot.sandbox._server.api, "watch", instead)
        time.sleep(0.3)  # until each watch has come to it
        yield


def stall():
    time.sleep(0.05)


def drop():
    raise ConnectionResetError


def expire():
    raise ApiError(410, "Expired", "too old resource version")


@pytest.mark.parametrize("text", ["what is unhealthy", "thanks!", "scale crat to 3", "events"])
def test_what_concerns_the_whole_fleet_costs_no_call(shop, text):
    for number in range(MOST_WITH_LOGS):
        shop.sandbox.deploy(f"idle-{number}", replicas=0, wait=False)
    shop.sandbox.deploy("ledger", image=MISSING_IMAGE, wait=False)
    shop.sandbox.sleep(30)
    expected = shop.say(text).text.replace("E1.1", "E2.1")
    with behind_gateway(shop) as gateway, watching(shop):
        before = len(gateway.requests)
        assert shop.say(text).text == expected
        assert asked_of(gateway, before) == []


def test_a_card_costs_one_read_and_one_dry_run_however_many_namespaces_there_are(shop):
    clusters = shop.config["clusters"]
    clusters["staging"]["namespaces"] += [shop.sandbox.another_namespace() for _ in range(3)]
    with behind_gateway(shop) as gateway, watching(shop):
        shop.app.reader.follow()
        before = len(gateway.requests)
        assert "2 → 3" in shop.say("scale cart to 3").text
        cart = f"/apis/apps/v1/namespaces/{shop.sandbox.namespace}/deployments/cart"
        assert asked_of(gateway, before) == [f"GET {cart}", f"PATCH {cart}"]


def test_the_cache_follows_what_is_made_changed_and_deleted(bot):
    with watching(bot):
        bot.sandbox.deploy("ledger", replicas=1)
        eventually(lambda: [pod["status", "phase"] for pod in cached(bot, "Pod", owner="ledger") or ()] == ["Running"])
        assert "1/1" in bot.say("status ledger").text
        bot.sandbox.delete("Deployment", "ledger")
        eventually(lambda: cached(bot) == [])


def test_a_copy_has_no_variables_of_a_pod_and_no_reader_can_change_it(shop):
    with watching(shop):
        assert "env" not in cached(shop, "Pod")[0]["spec", "containers", 0]
        cached(shop)[0].body["spec"]["replicas"] = 9
        assert cached(shop)[0]["spec", "replicas"] == 2
        assert cached(shop, "Secret") is None


def test_a_config_maps_copy_is_small_yet_shows_any_change_and_who_wrote_each_key(shop):
    wrote = {"manager": "helm", "time": "2027-01-01T00:00:00Z", "fieldsV1": {"f:data": {"f:rules": {}}}}
    metadata = {"name": "cart", "managedFields": [wrote | {"operation": "Update"}]}
    rules = "allow everything\n" * 20_000
    sections = {"data": {"rules": rules, "POOL": "5"}, "binaryData": {"logo": "AAAA"}}
    shop.sandbox.create({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, **sections})
    with watching(shop):
        (copy,) = cached(shop, "ConfigMap")
        assert (copy["data", "POOL"], copy["binaryData",], copy["metadata", "managedFields"]) == ("5", None, [wrote])
        assert len(copy["data", "rules"]) < 10_000
        shop.sandbox.patch("ConfigMap", "cart", {"data": {"rules": rules + "deny this"}})
        eventually(lambda: cached(shop, "ConfigMap")[0]["data", "rules"] != copy["data", "rules"])


def test_the_names_are_one_object_until_a_name_or_its_label_changes(shop):
    reader = shop.app.reader
    with watching(shop):
        reader.follow()
        names, parser = reader.known, reader.parser
        shop.sandbox.patch("Deployment", "cart", {"spec": {"replicas": 3}})
        eventually(lambda: cached(shop)[0]["spec", "replicas"] == 3)
        shop.say("thanks!")
        assert (reader.known is names, reader.parser is parser) == (True, True)
        shop.sandbox.patch("Deployment", "cart", {"metadata": {"labels": {"app.kubernetes.io/component": "api"}}})
        eventually(lambda: reader.follow() or reader.known is not names)
    labels = reader.known.workloads[shop.app.site.places[0]]["cart"]
    assert dict(labels) == {"app": "cart", "app.kubernetes.io/component": "api"}


@pytest.mark.parametrize("fault", [drop, expire])
def test_a_lost_watch_gives_no_answer_from_the_past_and_catches_up(shop, fault):
    with watching(shop):
        with watches_doing(shop, fault):
            shop.sandbox.deploy("ledger", image=MISSING_IMAGE, wait=False)
            assert "ledger" in shop.say("what is unhealthy").text
        eventually(lambda: cached_names(shop) == ["cart", "ledger"])


def test_what_was_deleted_while_the_version_expired_is_gone_after_the_new_list(shop):
    with watching(shop):
        with watches_doing(shop, expire):
            shop.sandbox.delete("Deployment", "cart")
        eventually(lambda: cached(shop) == [])


def test_a_cluster_that_is_down_is_unknown(shop):
    with watching(shop), shop.sandbox.outage():
        eventually(lambda: cached(shop) is None)
        assert "prod-east is unknown" in shop.say("what is unhealthy").text


def test_a_cluster_that_fails_behind_quiet_watches_is_unknown(shop, monkeypatch):
    monkeypatch.setattr("adapters.kubernetes.watching.PROBE_EVERY_S", 0.2)
    with behind_gateway(shop) as gateway, watching(shop):
        gateway.answer = lambda request: reply(500, status(500, "InternalError", "etcdserver: no leader"))
        eventually(lambda: cached(shop) is None, 5)
        assert "prod-east is unknown" in shop.say("what is unhealthy").text


def test_a_cluster_that_freezes_behind_quiet_watches_is_not_vouched_for(shop, monkeypatch):
    monkeypatch.setattr("adapters.kubernetes.watching.PROBE_EVERY_S", 0.2)
    monkeypatch.setattr("adapters.kubernetes.watching.GRACE_S", 1)
    monkeypatch.setattr("adapters.kubernetes.connection.READ_TIMEOUT_S", 60)  # so the probe never comes back
    thawed = threading.Event()
    with behind_gateway(shop) as gateway, watching(shop):
        gateway.answer = lambda request: thawed.wait() and None
        try:
            eventually(lambda: cached(shop) is None, 10)
        finally:
            thawed.set()
        eventually(lambda: cached_names(shop) == ["cart"])


def test_a_watch_that_does_not_end_on_time_is_not_trusted(shop, monkeypatch):
    monkeypatch.setattr("adapters.kubernetes.watching.SHORTEST_WATCH_S", 1)
    monkeypatch.setattr("adapters.kubernetes.watching.RENEWALS_PER_S", 100)
    monkeypatch.setattr("adapters.kubernetes.watching.GRACE_S", 0.5)
    thawed = threading.Event()
    with watching(shop):
        with watches_doing(shop, thawed.wait):
            eventually(lambda: cached(shop) is None, 5)
        thawed.set()
        eventually(lambda: cached_names(shop) == ["cart"])


def test_musters_own_change_shows_at_once_though_the_watch_has_not_brought_it(shop):
    with watching(shop), watches_doing(shop, stall):
        shop.run("scale cart to 3")
        assert "3/3" in shop.say("status cart").text
        assert "3 → 4" in shop.say("scale cart to 4").text
        assert [each.workload.desired for each in shop.app.fleet.survey(shop.app.site.places).found] == [3]


def test_one_workload_is_read_afresh_and_only_the_server_says_that_it_has_gone(shop):
    with watching(shop), watches_doing(shop, stall):
        shop.app.reader.follow()
        shop.sandbox.delete("Deployment", "cart")
        shop.sandbox.deploy("payment-gateway", replicas=1)
        assert shop.say("scale cart to 3").state == "refused"
        assert "1/1" in shop.say("status payment-gateway").text


def test_a_read_that_the_watch_never_confirms_ends_the_trust_in_it(shop, monkeypatch):
    monkeypatch.setattr("adapters.kubernetes.cache.LONGEST_LAG_S", 0.2)
    with watching(shop), watches_doing(shop, stall):
        shop.sandbox.patch("Deployment", "cart", {"spec": {"replicas": 3}})
        assert "/3" in shop.say("status cart").text
        eventually(lambda: not has_everything(shop, ["Deployment"]), 5)


def test_a_watch_waits_out_its_retry_after(shop):
    tried_at = []

    def throttle(request):
        if "watch=" in request.target and f"{shop.sandbox.namespace}/deployments" in request.target:
            tried_at.append(time.monotonic())
            return reply(429, status(429, "TooManyRequests"), Retry_After=1) if len(tried_at) == 1 else None
        return None

    with behind_gateway(shop) as gateway:
        gateway.answer = throttle
        with watching(shop):
            assert tried_at[1] - tried_at[0] >= 1


def test_a_list_of_several_pages_is_cached_whole(shop, monkeypatch):
    monkeypatch.setattr("adapters.kubernetes.watching.PAGE_SIZE", 2)
    shop.sandbox.deploy("ledger", replicas=3)
    with watching(shop):
        assert len(cached(shop, "Pod")) == 5


def test_without_the_right_to_watch_everything_is_read_afresh_and_the_log_says_why(shop, caplog):
    shop.sandbox._server.withheld = {(shop.sandbox.namespace, "watch", kind) for kind in ("deployments", "pods")}
    with watching(shop, ["Service"]):
        eventually(lambda: "no watch on Deployment" in caplog.text)
        metrics = MetricsCollector(shop.app).text().decode()
        assert 'unwatched_namespaces{cluster="prod-east"} 1.0' in metrics
        shop.sandbox.deploy("ledger", image=MISSING_IMAGE, wait=False)
        assert "ledger" in shop.say("what is unhealthy").text
        assert shop.say("scale ledger to 3").state == "planned"
        shop.run("scale cart to 3")


def test_an_add_ons_workloads_that_may_not_be_listed_are_unknown(shop, monkeypatch):
    monkeypatch.setitem(CACHED_KINDS, "StatefulSet", CACHED_KINDS["StatefulSet"]._replace(optional=True))
    monkeypatch.setattr("adapters.kubernetes.cluster.KubernetesCluster.serves", lambda *_: True)
    with behind_gateway(shop) as gateway:
        forbidden = reply(403, status(403, "Forbidden"))
        gateway.answer = lambda request: forbidden if "/statefulsets" in request.target else None
        with watching(shop, CACHED_KINDS.keys() - {"StatefulSet"}):
            assert "prod-east is unknown" in shop.say("what is unhealthy").text


def test_the_soft_limit_on_open_files_is_raised(shop):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, hard))
    try:
        with watching(shop):
            assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] >= min(10_240, hard)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def test_under_a_low_hard_limit_the_watches_leave_half_of_the_files_to_the_rest(shop, monkeypatch, caplog):
    monkeypatch.setattr(resource, "getrlimit", lambda _: (12, 12))
    with behind_gateway(shop) as gateway, watching(shop, []):
        eventually(lambda: caplog.text.count("the limit on open files is too low") > 10)
        assert len({each.target.partition("?")[0] for each in gateway.requests if "watch=" in each.target}) <= 6
        shop.run("scale cart to 3")


def test_the_shipped_role_is_enough_for_every_watch(real_bot, caplog):
    real_bot.sandbox.deploy("cart", replicas=1)
    confine(real_bot)
    with watching(real_bot):
        assert cached_names(real_bot) == ["cart"]
    assert "no watch" not in caplog.text


def test_with_rights_across_the_cluster_one_watch_serves_the_listed_namespaces_and_no_other(real_bot):
    sandbox, clusters = real_bot.sandbox, real_bot.config["clusters"]
    clusters["prod-east"]["namespaces"] += [sandbox.another_namespace() for _ in range(3)]
    real_bot.start()
    with watching(real_bot):
        sandbox.deploy("ledger", replicas=0, namespace=real_bot.staging)
        sandbox.deploy("cart", replicas=0)
        eventually(lambda: cached_names(real_bot) == ["cart"])
        cache = real_bot.app.fleet.clusters["prod-east"].cache
        assert cache.find("Deployment", real_bot.staging) is None
        assert len({id(mirror) for (kind, _), mirror in cache._mirrors.items() if kind == "Deployment"}) == 1


def test_watches_go_through_the_kubeconfigs_proxy(real_bot):
    real_bot.sandbox.deploy("cart", replicas=0)
    with gateway_to(real_bot.sandbox) as proxy:
        file = kubeconfig_of(real_bot.sandbox, real_bot.folder / "proxied", **{"proxy-url": f"http://{proxy.address}"})
        real_bot.start(clusters={"prod-east": real_bot.config["clusters"]["prod-east"] | {"kubeconfig": str(file)}})
        with watching(real_bot):
            assert cached_names(real_bot) == ["cart"]
            assert sum(request.method == "CONNECT" for request in proxy.requests) > 10


def test_a_refused_watch_leaves_no_connection_open(real_bot):
    restart_as(real_bot, real_bot.sandbox.namespace, "default")
    cluster = real_bot.app.fleet.clusters["prod-east"].cluster

    async def refused():
        streams = HttpStreams(cluster._transport)
        before = len(psutil.Process().net_connections())
        for kind in ("Pod", "Deployment", "Pod"):
            with pytest.raises(ClusterError, match="forbidden"):
                await anext(streams.lines(cluster.path(kind, real_bot.sandbox.namespace), {"watch": "true"}, 5))
        await asyncio.sleep(0.2)
        return len(psutil.Process().net_connections()) - before

    assert asyncio.run(refused()) <= 0
