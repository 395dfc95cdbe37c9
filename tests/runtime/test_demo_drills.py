"""Every shipped fault on the demo's clusters, on a virtual clock."""

import pytest

from adapters.practice.containers import Fault
from adapters.practice.server import practice_cluster
from bot.runtime.demo import DemoAlert, unsimulated_skills
from bot.skills.library import load_skills
from tests.support.drills import confirmed
from tests.support.rig import ADMINS_CHANNEL

SKILLS = load_skills()
NEED_A_REAL_CLUSTER = {
    "daemonset-short",
    "pvc-pending",
    "service-no-endpoints",
    *(name for name, skill in SKILLS.items() if skill.on_nodes and skill.does("run_fault")),
}
UNPROBED = {"hpa-at-max", "node-cordon"}
HARM_CALLERS = {"node-down", "zone-down", "pod-network-partition", "process-freeze"}


@pytest.fixture
def demo(practice_bot, tmp_path):
    bot = practice_bot
    with practice_cluster(tmp_path / "demo", bot.sandbox.now) as settings:
        bot.start(**settings, alerts={"token": "made-up-alert-token", "announce": f"slack:{ADMINS_CHANNEL}"})
        bot.app.unsimulated = unsimulated_skills(bot.app)
        yield bot


def request_for(name):
    skill = SKILLS[name]
    units = {"percent": "%", "latency_ms": "ms", "bandwidth_kbps": "kbps"}
    strength = "".join(f"{parameter.suggest[0]}{units[key]} " for key, parameter in skill.parameters.items())
    target = "node node2" if skill.on_nodes else "thumbnails" if name == "hpa-at-max" else "accounting"
    target += " → 192.0.2.1:80" if skill.needs_dependency else ""
    return f"inject {strength}{name} into {target}" + (
        "" if skill.once else " for 90s" if skill.does("cut_off") else " for 1m"
    )


@pytest.mark.parametrize("name", sorted(SKILLS.keys() - NEED_A_REAL_CLUSTER))
def test_a_fault_takes_effect_and_recovers(demo, name):
    done = demo.reaches(confirmed(demo, request_for(name)), "done", 200)
    verdict = "no, " if name in HARM_CALLERS else "not measured" if name in UNPROBED else "yes, by accounting /api"
    for answer in (SKILLS[name].title.en, "Took effect: yes", f"Service held: {verdict}", "Recovery: recovered"):
        assert answer in done.text


def test_a_service_has_its_ready_pods_as_endpoints(demo):
    done = demo.reaches(confirmed(demo, "inject 30% pod-network-loss into accounting for 1m"), "done", 200)
    assert "Endpoints: 3 before → 3 during → 3 after" in done.text


def test_the_second_in_which_a_fault_starts_does_not_lower_its_figure(demo, monkeypatch):
    sample = Fault._sample
    monkeypatch.setattr(Fault, "_sample", lambda fault, phase, second: sample(fault, phase, second) * (second != 3))
    done = demo.reaches(confirmed(demo, "cut cart off from redis in staging for 20s"), "done", 200)
    assert "0% before → 100% during → 0% after" in done.text


@pytest.mark.parametrize(("dependency", "held"), [("redis", "no"), ("accounting", "yes")])
def test_callers_notice_only_the_loss_of_what_the_service_calls(demo, dependency, held):
    done = demo.reaches(confirmed(demo, f"cut cart off from {dependency} in staging for 1m"), "done", 200)
    assert f"Service held: {held}" in done.text


def test_any_other_fault_is_refused_before_the_card_and_listed_as_such(demo):
    for name in NEED_A_REAL_CLUSTER:
        card = demo.say(request_for(name))
        assert (card.state, f"does not simulate {name}" in card.text) == ("refused", True), card.text
        assert f"does not simulate {name}" in demo.say(f"skills show {name}").text
    assert f"Not simulated in the demo: {', '.join(sorted(NEED_A_REAL_CLUSTER))}\n" in demo.say("skills").text


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("inject 50% cpu into node practice-node", "node-cpu"),
        ("给节点 node1 注入 10% 内存压力", "node-memory"),
        ("inject pvc-pending", "pvc-pending"),
        ("inject service-no-endpoints into cart every Monday at 10:00", "service-no-endpoints"),
    ],
)
def test_that_is_said_before_any_question(demo, text, name):
    card = demo.say(text)
    assert (card.state, f" {name}" in card.text) == ("refused", True), card.text


def test_nor_does_feedback_lead_to_such_a_fault(demo):
    card = demo.tap(demo.say("inject pod-dns into accounting"), "reject", feedback="service-no-endpoints instead")
    assert (card.state, "does not simulate service-no-endpoints" in card.text) == ("refused", True), card.text


def test_only_a_rollback_resolves_the_incident_and_no_drill_does(demo):
    monitoring = DemoAlert(demo.app)
    demo.drain()

    def is_open():
        monitoring.evaluate()
        with demo.app.store.read() as tx:
            return [incident.id for incident in tx.incidents.open()] == ["INC-21"]

    holding = demo.reaches(confirmed(demo, "inject bad image into payment-gateway for 2m"), "holding")
    assert is_open()
    demo.reaches(demo.tap(holding, "recover"), "done")
    assert is_open()
    demo.run("roll back payment-gateway")
    assert not is_open()


def test_a_count_is_back_once_two_readings_agree(demo):
    # It has no probe, which would be waited for too.
    demo.reaches(confirmed(demo, "inject pod-pending into thumbnails for 1m"), "done", 200)
    with demo.app.store.read() as tx:
        (task,) = tx.tasks.latest(1)
    assert task.progress.series["failing_pods"].values("after").count(0) == 2


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("cut cart in staging off from redis for 30s while probing frontend /checkout", "no, "),
        ("add 200ms latency from cart to redis in staging for 30s", "yes, by cart /api/v1/items"),
        ("inject 50% packet loss into accounting for 30s", "no, "),
    ],
)
def test_callers_feel_a_fault_further_down(demo, text, verdict):
    assert f"Service held: {verdict}" in demo.reaches(confirmed(demo, text), "done", 200).text
