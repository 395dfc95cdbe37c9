"""The probe of a drill, on the practice cluster: what it calls, what it makes of the answers, and that it goes."""

import re

import pytest

from adapters.practice.traffic import Prober
from bot.execution.leftovers import find_leftovers
from bot.ingress.api import views
from bot.model.plan import Reach
from bot.operations.inject.probes import with_probes
from tests.execution.test_service_held import end, held, is_green
from tests.support.alerts import Monitor, alert
from tests.support.manifests import add_service
from tests.support.rig import ADMINS_CHANNEL, OTHER_ADMIN
from tests.support.sandbox import deployment

BURN = "inject 50% cpu into cart for 30s"
PARTITION = "isolate cart from the network for 30s"
KILL = "kill one cart pod"


def serve(bot, name, *, probe=None, calls=None, namespace=None, service=True):
    manifest, namespace = deployment(name, replicas=3), namespace or bot.staging
    manifest["metadata"]["annotations"] = {"muster/probe": probe} if probe else {}
    (container,) = manifest["spec"]["template"]["spec"]["containers"]
    container["ports"] = [{"name": "web", "containerPort": 8080}]
    container["readinessProbe"] = {"httpGet": {"path": "/healthz", "port": "web"}}
    container["env"] += [{"name": "NEXT_URL", "value": f"http://{calls}:8080"}] if calls else []
    bot.sandbox.create(manifest, namespace)
    if service:
        add_service(bot.sandbox, name, namespace)
    bot.sandbox.settle(name, namespace)


def probes(bot, namespace=None):
    return bot.sandbox.cluster.find("Pod", namespace or bot.staging, labels="muster/probe")


def arguments(bot):
    """The address, port, host and path of the one probe."""
    (pod,) = probes(bot)
    return pod["spec", "containers", 0, "command"][4:8]


@pytest.fixture
def bot(practice_bot):
    return practice_bot


@pytest.fixture
def shop(bot):
    serve(bot, "cart", probe="/items")
    return bot


@pytest.mark.parametrize("text", [BURN, KILL, "bad image on cart for 30s"])
def test_requests_within_bounds_are_a_yes_and_leave_no_pod(shop, text):
    card = shop.say(text)
    assert "Probes cart /items from a pod of its own: 99% have to succeed" in card.text
    assert not probes(shop)
    done = shop.reaches(shop.tap(card, "confirm"), "done")
    assert ("Service held: yes, by cart /items" in done.text, held(done), is_green(done)) == (True, "yes", True)
    assert not probes(shop)


def test_the_card_and_its_chart_show_the_requests_beside_the_fault(shop):
    done = shop.run("给 cart 注入 CPU 压力 50%，持续 30 秒")
    assert re.search(r"cart /items：(1[23]\d) 个请求成功 \1 个，p95 \d+ → \d+ ms", done.text), done.text
    charts = views.find(shop.app, shop.app.guard.staff["E1001"], 1).card.charts
    assert [chart.label for chart in charts[1:]] == ["cart /items 成功率", "cart /items 最大延迟"]
    assert all({sample.phase for sample in chart.samples} == {"before", "during", "after"} for chart in charts)


@pytest.mark.parametrize(("text", "words"), [(PARTITION, "failed"), ("add 1500ms latency to cart for 30s", "p95 of")])
def test_requests_out_of_bounds_are_a_no_and_staging_runs_to_its_end(shop, text, words):
    done = shop.run(text)
    assert (held(done), words in done.text, "Halted" in done.text) == ("no", True, False)


def test_the_configuration_comes_before_the_annotation_and_sets_the_bounds(shop):
    shop.start(services={"cart": {"probe": {"path": "/other", "min_success": "40%"}}})
    assert "Service held: yes, by cart /other" in shop.run(PARTITION).text


@pytest.mark.parametrize(("text", "verdict"), [(BURN, "unknown"), (PARTITION, "no")])
def test_the_health_path_can_only_show_harm(bot, text, verdict):
    serve(bot, "cart")
    done = bot.run(text)
    assert (held(done), "cart /healthz: " in done.text) == (verdict, True)
    assert ("while probing cart /some/path" in done.text) == (verdict == "unknown")


@pytest.mark.parametrize("said", [" while probing frontend /checkout", "，同时探测 frontend 的 /checkout"])
def test_a_caller_that_is_said_is_probed(bot, said):
    serve(bot, "cart")
    serve(bot, "frontend", calls="cart")
    assert held(bot.run(BURN + said)) == "yes"
    done = bot.run(PARTITION + said)
    assert (held(done), "frontend /checkout" in done.text) == ("no", True)


@pytest.mark.parametrize(
    ("said", "why"),
    [("nobody /x", "nobody"), ("lonely /x", "no Service sends to it"), ('cart /a"b', "not a path")],
)
def test_a_probe_that_is_said_and_cannot_be_is_refused(shop, said, why):
    serve(shop, "lonely", service=False)
    card = shop.say(f"{BURN} while probing {said}")
    assert (card.state, why in card.text) == ("refused", True)


def test_a_baseline_that_fails_is_no_verdict(bot):
    serve(bot, "cart", probe="/items", calls="missing")
    done = bot.run(BURN)
    assert (held(done), "Even before the fault" in done.text, "502" in done.text) == ("unknown", True, True)


@pytest.mark.parametrize(("text", "verdict"), [(BURN, "unknown"), (PARTITION, "no")])
def test_a_service_that_was_slow_already_cannot_pass_but_can_fail(shop, text, verdict):
    shop.start(services={"cart": {"probe": {"path": "/items", "max_latency": "1ms"}}})
    done = shop.run(text)
    assert (held(done), "Even before the fault" in done.text) == (verdict, verdict == "unknown")


@pytest.mark.parametrize(("calls", "verdict"), [(None, "no"), ("missing", "unknown")])
def test_in_prod_a_probe_out_of_bounds_halts_the_drill_or_keeps_it_from_beginning(bot, calls, verdict):
    serve(bot, "cart", probe="/items", calls=calls, namespace=bot.sandbox.namespace)
    began = bot.sandbox.now()
    failed = bot.run("isolate cart from the network for 5m", until="failed", confirmer=OTHER_ADMIN)
    assert (held(failed), "Halted" in failed.text, bot.sandbox.now() - began < 40) == (verdict, True, True)
    assert "/items failed." in failed.text
    assert any("ephemeralContainers" in pod["spec"] for pod in bot.sandbox.pods("cart")) == (calls is None)
    assert not probes(bot, bot.sandbox.namespace)


def test_a_probe_that_dies_is_no_verdict(shop):
    holding = shop.run(BURN, until="holding")
    shop.sandbox.delete("Pod", probes(shop)[0].name, shop.staging)
    done = shop.reaches(holding, "done")
    assert (held(done), "stopped before the drill had ended" in done.text) == ("unknown", True)
    assert "Recovery: unverified" in done.text


def test_requests_that_are_missing_from_its_log_are_no_verdict(shop, monkeypatch):
    whole = Prober.output
    monkeypatch.setattr(Prober, "output", lambda *given: [e for n, e in enumerate(whole(*given)) if n != 50])
    done = shop.run(BURN)
    assert (held(done), "has a gap of" in done.text) == ("unknown", True)


def test_a_short_outage_is_not_hidden_by_a_long_drill(bot):
    serve(bot, "stock")
    serve(bot, "cart", probe="/items", calls="stock")
    holding = bot.run("inject 50% cpu into cart for 10m", until="holding")
    bot.sandbox.delete("Service", "stock", bot.staging)
    bot.sandbox.sleep(2)
    add_service(bot.sandbox, "stock", bot.staging)
    bot.sandbox.sleep(400)
    done = end(bot, holding)
    assert held(done) == "no"
    assert all(len(chart.samples) <= 60 for chart in views.find(bot.app, bot.app.guard.staff["E1001"], 1).card.charts)


def test_with_muster_down_it_ends_by_itself_and_is_found_without_the_database(shop):
    holding = shop.run(BURN, until="holding")
    shop.sandbox.sleep(140)
    assert probes(shop)[0]["status", "phase"] == "Succeeded"
    (leftover,) = find_leftovers(shop.sandbox.cluster, shop.staging, shop.sandbox.now())
    leftover.undo()
    assert not probes(shop)
    assert held(shop.reaches(holding, "done")) == "unknown"


def test_a_drill_that_is_stopped_during_the_baseline_injects_nothing(shop):
    card = shop.tap(shop.say(KILL), "confirm")
    before = {pod["metadata"]["name"] for pod in shop.sandbox.pods("cart", shop.staging)}
    assert probes(shop)
    shop.say("stop")
    shop.reaches(card, "failed")
    assert ({pod["metadata"]["name"] for pod in shop.sandbox.pods("cart", shop.staging)}, probes(shop)) == (before, [])


@pytest.mark.parametrize(
    ("image", "room", "why"),
    [
        ("", 9, "faults.image is not set"),
        ("localhost/workload:missing", 9, "ImagePullBackOff"),
        ("localhost/workload:v1", 3, "exceeded quota"),
        ("localhost/workload:v1", 4, "room for one more pod"),
    ],
)
def test_a_drill_whose_probe_cannot_run_goes_on_and_says_why(shop, image, room, why):
    quota = {"kind": "ResourceQuota", "metadata": {"name": "room"}, "spec": {"hard": {"pods": room}}}
    shop.sandbox.create(quota, shop.staging)
    shop.start(faults={"image": image})
    done = shop.run(KILL)
    assert (held(done), why in done.text, probes(shop)) == ("unknown", True, [])


@pytest.mark.parametrize(
    ("spec", "probe", "called"),
    [
        ({"clusterIP": "10.0.0.7"}, None, ["10.0.0.7", "80", "/healthz"]),
        ({"clusterIP": "10.0.0.7"}, "{path: /a, port: '8080'}", ["10.0.0.7", "80", "/a"]),
        ({"clusterIP": "10.0.0.7"}, "{path: /a, port: metrics}", ["10.0.0.7", "9090", "/a"]),
        ({"clusterIP": "None"}, "/a?b=$(id)", ["cart.{namespace}.svc", "8080", "/a?b=$$(id)"]),
    ],
)
def test_it_calls_the_port_that_a_caller_would(bot, spec, probe, called):
    serve(bot, "cart", probe=probe, service=False)
    ports = [{"name": "metrics", "port": 9090}, {"name": "http", "port": 80, "targetPort": "web"}]
    spec = spec | {"selector": {"app": "cart"}, "ports": ports}
    bot.sandbox.create({"kind": "Service", "metadata": {"name": "cart"}, "spec": spec}, bot.staging)
    bot.run(BURN, until="holding")
    address, port, _, path = arguments(bot)
    assert [address, port, path] == [each.format(namespace=bot.staging) for each in called]


@pytest.mark.parametrize("annotation", ["items", "/a b", "{path: /a, method: POST}", "{", "/a\r\nHost: elsewhere"])
def test_an_annotation_that_is_no_probe_is_reported_and_never_sent(bot, annotation):
    serve(bot, "cart", probe=annotation)
    assert "cart is not probed: its annotation muster/probe" in bot.say(BURN).text


@pytest.mark.parametrize(("caller", "verdict"), [("frontend", "no"), ("reports", "yes")])
def test_an_alert_on_a_caller_in_another_namespace_is_a_no(shop, caller, verdict):
    web = shop.sandbox.another_namespace()
    serve(shop, "frontend", calls=f"cart.{shop.staging}", namespace=web)
    serve(shop, "reports", namespace=web)
    shop.config["clusters"]["staging"]["namespaces"].append(web)
    monitor = Monitor(shop, f"slack:{ADMINS_CHANNEL}")
    holding = shop.run(BURN, until="holding")
    monitor.send(alert(shop.sandbox.now(), namespace=web, deployment=caller))
    assert held(shop.reaches(holding, "done")) == verdict


def test_a_drill_that_is_ended_during_the_baseline_has_no_recovery_to_doubt(shop):
    card = shop.tap(shop.say(BURN), "confirm")
    done = shop.reaches(shop.tap(card, "recover"), "done", 5)
    assert (held(done), "Recovery" in done.text, "not measured in" in done.text) == ("unknown", False, False)
    assert not any("ephemeralContainers" in pod["spec"] for pod in shop.sandbox.pods("cart", shop.staging))
    assert not probes(shop)


@pytest.mark.parametrize("text", [KILL, BURN])
def test_a_cluster_that_changes_during_the_baseline_is_not_drilled(shop, text):
    card = shop.tap(shop.say(text), "confirm")
    shop.sandbox.patch("Deployment", "cart", {"spec": {"replicas": 1}}, shop.staging)
    assert "changed while the probe took its baseline" in shop.reaches(card, "failed").text


@pytest.mark.parametrize("probe", ["/items", None])
def test_in_prod_a_probe_that_dies_halts_the_drill(bot, probe):
    serve(bot, "cart", probe=probe, namespace=bot.sandbox.namespace)
    holding = bot.run("inject 50% cpu into cart for 5m", until="holding", confirmer=OTHER_ADMIN)
    bot.sandbox.delete("Pod", probes(bot, bot.sandbox.namespace)[0].name)
    failed = bot.reaches(holding, "failed", 30)
    assert (held(failed), "Halted" in failed.text) == ("unknown", True)


def test_a_service_that_still_fails_after_the_fault_has_not_recovered(bot):
    serve(bot, "stock")
    serve(bot, "cart", probe="/items", calls="stock")
    holding = bot.run(BURN, until="holding")
    bot.sandbox.delete("Service", "stock", bot.staging)
    failed = bot.reaches(holding, "failed", 200)
    assert (held(failed), "Recovery: partial" in failed.text, probes(bot)) == ("no", True, [])


def test_a_drill_on_nodes_probes_a_few_of_their_workloads_from_elsewhere(shop):
    names = [*(f"plain-{letter}" for letter in "abcde"), "cart"]
    for name in names[:-1]:
        serve(shop, name)
    shop.say(BURN)
    with shop.app.store.read() as tx:
        task = tx.tasks.get(1)
    refs = [shop.app.fleet.locate(task.intent.but(service=name), None).workload.ref for name in names]
    reach = tuple(Reach(workload=ref, place=task.plan.place, radius=task.plan.radius) for ref in refs)
    on_nodes = task.plan.but(workload=refs[0].but(kind="Node"), nodes=("n1", "n2"), reach=reach)

    watch = with_probes(on_nodes, None, shop.app.planning(task.intent)).watch

    assert [probe.workload for probe in watch.probes] == ["cart", *names[:4]]
    assert [(each.workload, each.why.key) for each in watch.unprobed] == [("plain-e", "unprobed.too_many")]
    required = watch.probes[0].placement["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
    rules = required["nodeSelectorTerms"][0]["matchFields"]
    assert [(rule["operator"], rule["values"]) for rule in rules] == [("NotIn", ["n1"]), ("NotIn", ["n2"])]


def test_a_probe_that_stood_still_does_not_blame_the_service(shop, monkeypatch):
    whole, stalled = Prober.output, re.compile(r"(muster request 5[0-3] \d+) .*")
    monkeypatch.setattr(
        Prober, "output", lambda *given: [(at, stalled.sub(r"\1 0 9000", line)) for at, line in whole(*given)]
    )
    done = shop.run(BURN)
    assert (held(done), "has a gap of 9 s" in done.text) == ("unknown", True)


def starve(monkeypatch, status, took_ms):
    """From its 30th request on, the probe gets to send one every 1.5 s."""
    send_until = Prober.send_until

    def send_slowly(prober, moment, traffic):
        send_until(prober, min(moment, prober.started + 30 * prober.pause_s), traffic)
        while prober.sent >= 30 and (sent_s := 1.5 * prober.sent - 37.5) < moment - prober.started:
            line = f"muster request {prober.sent} {1000 * sent_s:.0f} {status} {took_ms}"
            prober.lines.append((prober.started + sent_s + took_ms / 1000, line))
            prober.sent += 1

    monkeypatch.setattr(Prober, "send_until", send_slowly)


@pytest.mark.parametrize(
    ("status", "took_ms", "verdict"),
    [(200, 20, "unknown"), (200, 1800, "unknown"), (0, 2500, "unknown"), (0, 20, "no"), (502, 1800, "no")],
)
def test_a_starved_probe_proves_nothing_but_an_error(shop, monkeypatch, status, took_ms, verdict):
    starve(monkeypatch, status, took_ms)
    done = shop.reaches(shop.run(BURN, until="holding"), "done" if verdict == "unknown" else "failed", 300)
    assert (held(done), "fell behind" in done.text) == (verdict, verdict == "unknown")


@pytest.mark.parametrize(("status", "took_ms", "recovery"), [(200, 20, "recovered"), (0, 2500, "unverified")])
def test_a_starved_probe_shows_a_recovery_only_by_requests_that_were_served(
    shop, monkeypatch, status, took_ms, recovery
):
    starve(monkeypatch, status, took_ms)
    assert f"Recovery: {recovery}" in shop.run(BURN).text


@pytest.mark.parametrize("probe", ["/items", None])
def test_in_prod_a_starved_probe_halts_the_drill(bot, monkeypatch, probe):
    serve(bot, "cart", probe=probe, namespace=bot.sandbox.namespace)
    starve(monkeypatch, 200, 20)
    failed = bot.run("inject 50% cpu into cart for 5m", until="failed", confirmer=OTHER_ADMIN)
    assert held(failed) == "unknown"
    assert f"Halted. The probe of cart {probe or '/healthz'} fell behind" in failed.text


def test_in_prod_a_health_path_that_never_answered_does_not_hold_up_the_drill(bot):
    serve(bot, "cart", namespace=bot.sandbox.namespace)
    bot.start(faults={"image": "localhost/workload:missing"})
    assert "Recovery: recovered" in bot.run(KILL, confirmer=OTHER_ADMIN).text


def test_in_prod_a_drill_does_not_begin_without_the_probe_on_its_card(bot):
    serve(bot, "cart", probe="/items", namespace=bot.sandbox.namespace)
    bot.start(faults={"image": "localhost/workload:missing"})
    before = {pod["metadata"]["name"] for pod in bot.sandbox.pods("cart")}
    assert "did not run" in bot.run(KILL, until="failed", confirmer=OTHER_ADMIN).text
    assert {pod["metadata"]["name"] for pod in bot.sandbox.pods("cart")} == before


@pytest.mark.parametrize(
    "patch",
    [
        {"spec": {"sessionAffinity": "ClientIP"}},
        {"spec": {"internalTrafficPolicy": "Local"}},
        {"spec": {"trafficDistribution": "PreferClose"}},
        {"metadata": {"annotations": {"service.kubernetes.io/topology-mode": "Auto"}}},
    ],
)
def test_a_service_that_may_keep_the_probe_from_the_pod_that_is_hit_gives_no_yes(shop, patch):
    shop.sandbox.patch("Service", "cart", patch, shop.staging)
    card = shop.say(BURN)
    done = shop.reaches(shop.tap(card, "confirm"), "done")
    assert (held(done), ["may never reach" in each.text for each in (card, done)]) == ("unknown", [True, True])
    assert held(shop.run("inject 50% cpu into 3 cart pods for 30s", confirmer=OTHER_ADMIN)) == "yes"


def test_saying_another_path_does_not_silence_the_services_own_probe(bot):
    serve(bot, "stock")
    serve(bot, "cart", probe="/items", calls="stock")
    assert bot.say(f"{BURN} while probing cart /items").text.count("Probes cart") == 1
    assert held(bot.run("cut cart off from stock for 30s while probing cart /healthz")) == "no"


@pytest.mark.parametrize("said", ["frontend", "frontend /checkout"])
def test_nobody_probes_a_service_that_they_may_not_see(shop, said):
    serve(shop, "frontend")
    shop.start(services={"frontend": {"team": "web"}})
    shop.set_policy("rules.csv", "p, *, *, *, *, *, *, allow\np, *, *, *, *, web, status, deny")
    assert shop.say(f"{BURN} while probing {said}").state == "refused"


def test_a_probe_of_a_service_that_is_not_known_to_call_the_target_is_no_verdict(bot):
    serve(bot, "stock")
    serve(bot, "cart", calls="stock")
    card = bot.say(f"{BURN} while probing stock /count")
    done = bot.reaches(bot.tap(card, "confirm"), "done")
    assert (held(done), ["knows of no call" in each.text for each in (card, done)]) == ("unknown", [True, True])
    assert held(bot.run(f"{PARTITION} while probing stock /count")) == "no"  # by cart's health path


def test_nor_is_it_named_as_the_ground_of_one(shop):
    serve(shop, "reports")
    assert "Service held: yes, by cart /items\n" in shop.run(f"{BURN} while probing reports /sales").text


def test_a_caller_counts_through_others_across_namespaces_and_by_a_declared_call(bot):
    web = bot.sandbox.another_namespace()
    serve(bot, "cart", calls="checkout")  # a circle
    serve(bot, "checkout", calls="cart")
    serve(bot, "frontend", namespace=web)
    declared = {"metadata": {"annotations": {"muster/depends-on": f"checkout.{bot.staging}"}}}
    bot.sandbox.patch("Deployment", "frontend", declared, web)
    serve(bot, "reports", calls="frontend", namespace=web)
    serve(bot, "mailer", calls="checkout", namespace=web)  # which is not the one in cart's namespace
    bot.config["clusters"]["staging"]["namespaces"].append(web)
    bot.start()
    cards = [bot.say(f"{BURN} while probing {name} /").text for name in ("frontend", "reports", "mailer")]
    assert [("Probes" in text, "knows of no call" in text) for text in cards] == [(True, False)] * 2 + [(True, True)]


def test_a_yes_says_when_its_requests_are_too_few_to_show_the_bound(shop):
    assert re.search(r"yes, by cart /items \(only \d\d? requests .* too few to show 99%\)", shop.run(KILL).text)
    assert "too few" not in shop.run(BURN).text


def test_a_replacement_that_fails_some_seconds_after_it_is_ready_is_a_no(shop, monkeypatch):
    whole, late = Prober.output, re.compile(r"(muster request 4[89] \d+) 200")
    monkeypatch.setattr(
        Prober, "output", lambda *given: [(at, late.sub(r"\1 502", each)) for at, each in whole(*given)]
    )
    assert held(shop.run(KILL)) == "no"
