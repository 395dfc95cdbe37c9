"""Whole drills through each engine's real CRD, with a stand-in for its controller."""

import re

import pytest

from bot.execution.leftovers import find_leftovers
from tests.support.drills import confirmed, deploy_to_burn, objects, shell
from tests.support.operators import CANNOT_INJECT, CANNOT_RECOVER, OPERATORS, install_crds
from tests.support.rig import ADMINS_CHANNEL
from tests.support.sandbox import IMAGE

ONE_POD = "inject 50% cpu into accounting for 5m"
TWO_PODS = "inject 50% cpu into 2 accounting pods for 5m"


@pytest.fixture(params=OPERATORS)
def engine(request):
    return request.param


@pytest.fixture
def stopped_operator(real_bot, engine):
    install_crds(real_bot.sandbox)
    real_bot.start(faults={"image": IMAGE, "engine": engine})
    deploy_to_burn(real_bot.sandbox, "accounting", namespace=real_bot.staging)
    return OPERATORS[engine](real_bot.sandbox, real_bot.staging)


@pytest.fixture
def operator(stopped_operator):
    with stopped_operator.running() as running:
        yield running


def pod_names(bot):
    return sorted(pod["metadata"]["name"] for pod in bot.sandbox.pods("accounting", bot.staging))


def burning(bot):
    def has_worker(pod):
        processes = shell(bot, pod, "cat /proc/[0-9]*/stat")
        assert "(httpd)" in processes
        return re.search(r"\(stress-ng.*\) [^Z]", processes)

    return [pod for pod in pod_names(bot) if has_worker(pod)]


def test_a_cpu_drill_goes_through_the_engine_and_is_proved_by_measurement(real_bot, operator):
    bot, before = real_bot, objects(real_bot)
    card = bot.say(ONE_POD)
    victim = re.search(r"ready pods: (\S+)", card.text)[1]
    assert f"Engine: {operator.title}" in card.text
    assert operator.objects() == []

    holding = bot.reaches(bot.tap(card, "confirm"), "holding")
    (live,) = operator.objects()
    assert (operator.pods_of(live), operator.seconds_of(live)) == ([victim], 300)
    assert operator.logs_at_first_sight[victim].count("muster before") == 3
    assert burning(bot) == [victim]

    done = bot.reaches(bot.tap(holding, "recover"), "done")
    figures = re.search(r"(\d+)m before → (\d+)m during → (\d+)m after", done.text)
    baseline, during, after = map(int, figures.groups())
    assert max(baseline, after) < during
    assert "Recovery: recovered" in done.text
    assert (operator.objects(), burning(bot), objects(bot)) == ([], [], before)


@pytest.mark.every_skill
def test_an_experiment_is_a_leftover_only_of_the_namespace_that_it_hits(real_bot, operator):
    bot, sandbox = real_bot, real_bot.sandbox
    bot.run(ONE_POD, until="holding")
    (experiment,) = operator.objects()
    here, elsewhere = (
        [leftover.on.uid for leftover in find_leftovers(sandbox.cluster, namespace, sandbox.now())]
        for namespace in (bot.staging, sandbox.namespace)
    )
    assert (experiment.uid in here, experiment.uid in elsewhere) == (True, False)


def test_an_engine_that_says_it_runs_and_has_no_effect_fails(real_bot, operator):
    operator.has_effect = False
    assert "had no effect" in real_bot.run(ONE_POD, until="failed").text
    assert operator.logs_at_first_sight
    assert operator.objects() == []


@pytest.mark.every_skill
def test_an_error_on_one_of_two_pods_still_recovers_the_other(real_bot, operator):
    bot = real_bot
    healthy, broken = pod_names(bot)
    operator.broken_pods = {broken}
    card = confirmed(bot, TWO_PODS)
    bot.sandbox.until(lambda: bot.drain() or operator.objects())
    bot.sandbox.until(lambda: burning(bot) == [healthy])
    failed = bot.reaches(card, "failed")
    assert "Took effect: not shown" in failed.text
    assert CANNOT_INJECT in failed.text
    assert (operator.objects(), burning(bot)) == ([], [])


@pytest.mark.every_skill
def test_with_no_operator_the_drill_fails_and_leaves_no_object(real_bot, stopped_operator):
    failed = real_bot.run(ONE_POD, until="failed")
    assert "Took effect: not shown" in failed.text
    assert stopped_operator.objects() == []
    assert f"{stopped_operator.title} has not injected it" in failed.text


@pytest.mark.every_skill
def test_a_destroy_that_fails_calls_for_help_and_leaves_the_finalizer(real_bot, operator):
    bot = real_bot
    operator.can_recover = False
    card = bot.tap(bot.run(ONE_POD, until="holding"), "recover")
    (call,) = bot.sandbox.until(lambda: bot.drain() or bot.slack.shown(ADMINS_CHANNEL), 180)
    assert CANNOT_RECOVER in call.text
    assert bot.now_showing(card).state == "undoing"
    assert "the fault is still there" in bot.now_showing(card).text
    (live,) = operator.objects()
    assert live.terminating
    assert live["metadata", "finalizers"] == [operator.finalizer]
    assert burning(bot) == operator.pods_of(live)


@pytest.mark.every_skill
def test_an_operator_that_goes_down_before_the_delete_calls_for_help(real_bot, operator):
    bot = real_bot
    holding = bot.run(ONE_POD, until="holding")
    operator.is_up = False
    card = bot.tap(holding, "recover")
    (call,) = bot.sandbox.until(lambda: bot.drain() or bot.slack.shown(ADMINS_CHANNEL), 100)
    assert f"{operator.title} could not recover" in call.text
    assert bot.now_showing(card).state == "undoing"


@pytest.mark.every_skill
def test_the_engine_that_injected_recovers_after_the_configuration_has_changed(real_bot, operator):
    bot = real_bot
    holding = bot.run(ONE_POD, until="holding")
    bot.start(faults={"image": IMAGE, "engine": "native"})
    assert burning(bot)
    assert "Recovery: recovered" in bot.reaches(bot.tap(holding, "recover"), "done").text
    assert (operator.objects(), burning(bot)) == ([], [])


@pytest.mark.every_skill
def test_a_skill_with_no_section_for_the_engine_runs_natively(real_bot, stopped_operator):
    bot, old = real_bot, pod_names(real_bot)
    card = bot.say("kill one accounting pod")
    assert "Engine: native" in card.text
    bot.reaches(bot.tap(card, "confirm"), "done")
    assert len(set(pod_names(bot)) - set(old)) == 1
    assert stopped_operator.objects() == []


def test_a_cluster_without_the_engines_crd_refuses_before_the_card(practice_bot, engine):
    practice_bot.start(faults={"image": IMAGE, "engine": engine})
    practice_bot.sandbox.deploy("accounting", namespace=practice_bot.staging)
    card = practice_bot.say(ONE_POD)
    assert card.state == "refused"
    assert "PREREQUISITE_FAILED" in card.text
