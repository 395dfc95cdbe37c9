"""A confirmed game day: its steps in turn, what ends it, and what a crash does to it."""

import itertools

import pytest

from bot.model.card import TONE_ICONS
from bot.runtime.metrics import MetricsCollector
from bot.store.jobs import THIS_PROCESS
from tests.gamedays.days import until_between_steps
from tests.support.alerts import Monitor, alert
from tests.support.crashes import Killed
from tests.support.fake_slack import CHANNEL
from tests.support.rig import ADMINS_CHANNEL, DEVELOPER, OTHER_ADMIN, STAFF, VIEWER

DAY = "game day on cart: kill one pod, then 80% cpu for 20s, then kill one pod"
BURNS = "game day on cart: 50% cpu for 20s, then 80% cpu for 20s"


def held(card):
    return card.body["metadata"]["event_payload"].get("held")


def faults(bot):
    return [(task, step) for task, step in bot.writes() if step in ("evict", "run_fault")]


def test_the_steps_run_in_turn_on_one_card_which_is_green_if_each_held(bot, errors):
    done = bot.reaches(bot.begin(DAY), "done", 200)
    assert (held(done), TONE_ICONS["good"] in done.text) == ("yes", True), done.text
    assert faults(bot) == [("E2", "evict"), ("E3", "run_fault"), ("E4", "evict")]
    children = [bot.task(number).progress for number in (2, 3, 4)]
    assert all(earlier.finished_at <= later.started_at for earlier, later in itertools.pairwise(children))
    assert len(bot.slack.shown(CHANNEL)) == 1


def test_a_day_that_measured_no_callers_is_not_green(bot):
    done = bot.reaches(bot.begin(BURNS), "done", 200)
    assert (held(done), TONE_ICONS["good"] in done.text) == ("unknown", False)


def test_it_is_on_record(bot, errors):
    metrics = MetricsCollector(bot.app)
    bot.reaches(bot.begin(BURNS), "done", 200)
    assert {(entry["staff"], entry["parent"]) for entry in bot.audit(kind="write")} == {("E1001", "E1.1")}
    (outcome,) = bot.audit(kind="outcome", task="E1")
    assert (outcome["held"], outcome["steps"]) == ("yes", ["E2", "E3"])
    assert "Step 2 is E3" in bot.say("show E1").text
    assert "Step 2 of E1" in bot.say("show E3").text
    assert "E1.1 done" in (listed := bot.say("tasks").text)
    assert "E2" not in listed
    assert b'muster_tasks_finished_total{outcome="done"} 3.0' in metrics.text()


def test_a_step_that_fails_ends_the_day(bot, errors):
    card = bot.shows(bot.begin(BURNS), "E2 is in force")
    errors[0] = 0.5
    bot.sandbox.until(lambda: bot.drain() or bot.task(2).state == "undoing")
    errors[0] = 0.01
    failed = bot.reaches(card, "failed", 200)
    assert (held(failed), "– 2." in failed.text, bot.task(3)) == ("no", True, None)


def test_a_no_ends_the_day_and_says_so_aloud(bot):
    bot.sandbox.deploy("lonely", replicas=1, namespace=bot.staging)
    done = bot.reaches(bot.begin("game day on lonely: kill one pod, then 80% cpu for 20s"), "done", 200)
    assert (held(done), TONE_ICONS["bad"] in done.text, bot.task(3)) == ("no", True, None)
    assert "did not hold in step 1" in bot.slack.shown(CHANNEL)[-1].text
    assert len(bot.slack.shown(CHANNEL)) == 2


def test_an_alert_that_arrives_after_the_day_takes_its_green_away(bot, errors):
    monitor, began = Monitor(bot, f"slack:{ADMINS_CHANNEL}"), bot.sandbox.now()
    done = bot.reaches(bot.begin(BURNS), "done", 200)
    assert held(done) == "yes"
    monitor.send(alert(began + 10, namespace=bot.staging, deployment="cart"))
    bot.wait(2)
    assert (held(card := bot.now_showing(done)), TONE_ICONS["bad"] in card.text) == ("no", True)
    assert bot.audit(kind="outcome", task="E1")[-1]["held"] == "no"


def test_if_the_first_step_may_no_longer_run_the_day_is_refused(bot):
    card = bot.say(BURNS)
    remake(bot)
    assert held(bot.reaches(bot.tap(card, "confirm"), "refused")) is None
    assert bot.writes() == []


def end(bot, card, how):
    if how == "End now":
        bot.deliver(bot.slack.tap(card, "recover", VIEWER))
    else:
        bot.deliver(bot.slack.mention(how, VIEWER))
        bot.drain("message")


@pytest.mark.parametrize("how", ["stop", "stop the drill", "recover E2", "End now"])
def test_anyone_ends_it_at_once_during_a_step(bot, errors, how):
    card = bot.shows(bot.begin(BURNS), "E2 is in force")
    end(bot, card, how)
    assert (bot.task(1).state, bot.task(2).state) == ("undoing", "undoing")
    done = bot.reaches(card, "done")
    assert (held(done), "ended by Viewer" in done.text, bot.task(3)) == ("unknown", True, None)


@pytest.mark.parametrize(("how", "jobs"), [*itertools.product(("stop", "End now"), range(4)), ("stop the drill", 0)])
def test_anyone_ends_it_between_steps_however_near_the_next_is(bot, how, jobs):
    card = bot.begin("game day on cart: 50% cpu for 10s, then kill one pod")
    until_between_steps(bot)
    pods = {pod["metadata"]["uid"] for pod in bot.sandbox.pods("cart", bot.staging)}
    bot.sandbox.sleep(1)
    for _ in range(jobs):
        bot.step("task")
    end(bot, card, how)
    bot.say("resume")
    assert "Ended early" in bot.reaches(card, "done").text
    assert {pod["metadata"]["uid"] for pod in bot.sandbox.pods("cart", bot.staging)} == pods


def freeze(bot):
    bot.set_policy("freezes.yaml", "- {name: Sale, from: 2027-01-15 15:00, until: 2027-01-15 18:00}")


def demote(bot):
    bot.start(staff=[*STAFF[:2], STAFF[2] | {"roles": ["viewer"]}, *STAFF[3:]])


def grow(bot):
    bot.sandbox.patch("Deployment", "cart", {"spec": {"replicas": 8}}, bot.staging)
    bot.sandbox.settle("cart", bot.staging)


def shrink(bot):
    bot.sandbox.patch("Deployment", "cart", {"spec": {"replicas": 1}}, bot.staging)
    bot.sandbox.settle("cart", bot.staging)


def remake(bot):
    bot.sandbox.delete("Deployment", "cart", bot.staging)
    bot.sandbox.deploy("cart", replicas=4, namespace=bot.staging)


@pytest.mark.parametrize(
    ("meanwhile", "why"),
    [
        (freeze, "Sale"),
        (demote, "Step 2 was not begun"),
        (grow, "would hit 4 of 8 pods, and the card showed 2 of 4"),
        (shrink, "would hit 1 of 1 pod,"),
        (remake, "deleted and made anew"),
        (lambda bot: bot.sandbox.sleep(3600), "too long after the confirmation"),
    ],
)
def test_a_step_is_judged_again_and_is_never_wider_than_its_card(bot, meanwhile, why):
    card = bot.tap(bot.say("game day on cart: 50% cpu for 10s, then kill half the pods"), "confirm", DEVELOPER)
    until_between_steps(bot)
    meanwhile(bot)
    assert why in bot.reaches(card, "failed").text
    assert faults(bot) == [("E2", "run_fault")]


def test_a_step_whose_pods_were_replaced_hits_the_new_ones(bot):
    card = bot.begin(BURNS)
    until_between_steps(bot)
    for pod in bot.sandbox.pods("cart", bot.staging):
        bot.sandbox.delete("Pod", pod["metadata"]["name"], bot.staging)
    bot.sandbox.settle("cart", bot.staging)
    assert "Every step ran" in bot.reaches(card, "done", 200).text


@pytest.mark.parametrize("order", ["confirm E3.1", "reject E3 make it 100%", "extend E3 10m", "keep E3", "skip E3"])
def test_a_step_takes_no_decision_of_its_own(bot, order):
    bot.begin(BURNS)
    until_between_steps(bot)
    bot.sandbox.sleep(1)
    bot.step("task")
    before = bot.task(3)
    bot.deliver(bot.slack.mention(order))
    bot.drain("message", "card")
    assert bot.task(3) == before


def test_no_step_runs_twice_though_muster_dies_in_each_job_and_before_each_commit(bot, monkeypatch):
    card = bot.say(DAY)
    pods = {pod["metadata"]["uid"] for pod in bot.sandbox.pods("cart", bot.staging)}
    bot.deliver(bot.slack.tap(card, "confirm"))
    seen, stored = set(), set()

    def die_once_in_each_state(_app, tx, lease):
        task = tx.tasks.get(lease.subject) if lease.kind == "task" else None
        point = task and (task.number, task.state, len(task.children), task.progress and task.progress.applied)
        if point and point not in stored:
            stored.add(point)
            raise Killed
        tx.jobs.release(lease)

    def has_ended():
        try:
            bot.drain()
        except Killed:
            bot.start()
            with bot.app.store.write() as tx:  # as a start does for the leases of a dead process
                tx.jobs.free_leases_of(THIS_PROCESS)
        seen.update(pod["metadata"]["uid"] for pod in bot.sandbox.pods("cart", bot.staging))
        return bot.task(1).outcome

    monkeypatch.setattr("bot.runtime.worker._release", die_once_in_each_state)
    bot.sandbox.until(has_ended, 600)
    assert "Every step ran" in bot.reaches(card, "done").text
    with bot.app.store.read() as tx:
        assert (len(stored) > 15, len(seen - pods), len(tx.tasks.latest(10))) == (True, 2, 4)
    assert [step for _, step in faults(bot)] == ["evict", "run_fault", "evict"]


def test_a_step_that_cannot_be_cut_short_says_so_and_the_day_waits_for_it(bot):
    card = bot.say("game day on cart: restart it as a drill, then kill one pod")
    assert card.text.count("cannot be ended early") == 1, card.text
    running = bot.tap(card, "confirm", OTHER_ADMIN)
    bot.sandbox.until(lambda: bot.drain() or bot.task(2).steps_in_force)
    assert bot.tap(running, "recover").state == "undoing"
    bot.reaches(card, "done", 300)
    assert (bot.task(2).state, bot.task(3)) == ("done", None)


def test_a_node_and_a_zone_can_be_steps_and_end_now_says_that_they_stay_down(bot):
    bot.sandbox.add_nodes({"node-a": "zone-a", "node-b": "zone-b", "node-c": "zone-c"})
    card = bot.say("game day on cart: take node-a down for 2m, then take zone zone-b down for 2m, then kill one pod")
    assert card.text.count("cannot be ended early") == 2, card.text
    bot.shows(bot.tap(card, "confirm", OTHER_ADMIN), "E3 is in force", 600)
    assert "cannot be ended early" in bot.say("recover E1").text
    assert (bot.reaches(card, "done", 600).state, bot.task(4)) == ("done", None)


@pytest.mark.parametrize("jobs", [1, 2, 3])
def test_a_late_no_keeps_the_next_step_from_striking_however_near_that_is(bot, jobs):
    monitor, began = Monitor(bot, f"slack:{ADMINS_CHANNEL}"), bot.sandbox.now()
    card = bot.begin("game day on cart: 50% cpu for 10s, then kill one pod")
    until_between_steps(bot)
    pods = {pod["metadata"]["uid"] for pod in bot.sandbox.pods("cart", bot.staging)}
    bot.sandbox.sleep(1)
    for _ in range(jobs):
        bot.step("task")
    monitor.send(alert(began + 5, namespace=bot.staging, deployment="stock"))
    assert "did not hold in step 1, so the day ended" in bot.reaches(card, "done").text
    assert {pod["metadata"]["uid"] for pod in bot.sandbox.pods("cart", bot.staging)} == pods


def test_a_late_no_ends_the_step_that_is_in_force(bot, errors):
    monitor, began = Monitor(bot, f"slack:{ADMINS_CHANNEL}"), bot.sandbox.now()
    card = bot.shows(bot.begin("game day on cart: 50% cpu for 10s, then 80% cpu for 5m"), "E3 is in force", 200)
    monitor.send(alert(began + 5, namespace=bot.staging, deployment="cart"))
    bot.wait(2)
    assert bot.task(3).state in ("undoing", "done")
    done = bot.reaches(card, "done", 60)
    assert (held(done), "did not hold in step 1, so the day ended" in done.text) == ("no", True)
