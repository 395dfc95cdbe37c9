"""Every fault once, in a seeded order, and then kills until there have been `MUSTER_TEST_KILLS`."""

import json
import os
import random
import time
from collections import Counter, defaultdict
from statistics import median

import pytest

from bot.store import audit
from tests.campaign.estate import PEOPLE, open_estate
from tests.campaign.faults import NAMES, Faults
from tests.campaign.traffic import FINAL, PATIENCE_S, Engineer, Rivals
from tests.support.process import eventually

SEED = int(os.environ.get("MUSTER_TEST_SEED", "1"))
KILLS = int(os.environ.get("MUSTER_TEST_KILLS", "0"))
ENGINEERS = 6

pytestmark = pytest.mark.campaign


def cards_by_thread(estate):
    cards = defaultdict(list)
    for card in estate.slack.shown():
        cards[card.thread] += [] if card.private_to else [card]
    return cards


def untrue_cards(estate, threads):
    """Of each request, a card has to show the final state of its one task, and none another ending."""
    cards, untrue = cards_by_thread(estate), []
    with estate.store.read() as tx:
        tasks = tx.tasks.latest(10**6)
    for thread in threads:
        states = [(task.id, task.state) for task in tasks if task.conversation.thread == thread]
        own = [card for card in cards[thread] if card.task and "Asked by" in card.text]
        if len(states) != 1 or set(states) != {(card.task, card.state) for card in own if card.state in FINAL}:
            untrue.append((states, [(card.task, card.state) for card in own]))
    return untrue


def audit_record(estate):
    entries = []
    with estate.store.read() as tx:
        while page := tx.audit.page(entries[-1].number if entries else 0):
            entries += page
    return entries


def confirmed_over_another(estate, entries):
    """The tasks that were confirmed between the confirmation and the beginning of another on their workload."""
    with estate.store.read() as tx:
        workloads = {task.id: task.plan.workload.uid for task in tx.tasks.latest(10**6) if task.plan}
    confirmed, breaches = {}, set()
    for entry in entries:
        details = json.loads(entry.details)
        which = entry.task, details.get("revision")
        if (entry.kind, details.get("action"), details.get("state")) == ("tap", "confirm", "running"):
            confirmed.setdefault(which, entry.number)
        elif entry.kind == "write":
            since = [task for (task, _), number in confirmed.items() if number > confirmed[which]]
            breaches |= {(task, entry.task) for task in since if workloads.get(task) == workloads[entry.task]}
    return breaches


def _gist(task):
    why = (task.progress and task.progress.failure) or task.outcome
    return f"{task.intent.slots().get('fault', task.intent.action)}: {why.key}"


def test_nothing_is_lost_written_twice_or_left_behind(tmp_path):
    dice = random.Random(SEED)
    with open_estate(tmp_path) as estate:
        engineers = [Engineer(estate, user, f"app{index}", SEED) for index, user in enumerate(PEOPLE[:ENGINEERS])]
        engineers.append(Rivals(estate, PEOPLE[ENGINEERS : ENGINEERS + 3], "contested", SEED))
        for engineer in engineers:
            estate.sandbox.deploy(engineer.workload, replicas=4 if isinstance(engineer, Rivals) else 3)
            engineer.start()
        faults = Faults(estate, dice, outage_s=60 if KILLS else 8, burst=1000 if KILLS else 100)
        jobs = dice.sample(NAMES, len(NAMES))
        while (jobs or faults.kills.total() < KILLS) and not any(each.breaches for each in engineers):
            time.sleep(dice.uniform(0, 2))
            getattr(faults, jobs.pop() if jobs else dice.choice([name for name in NAMES if "kill" in name]))()
        for engineer in engineers:
            engineer.stopping.set()
        for engineer in engineers:
            engineer.join(2 * PATIENCE_S)

        assert [breach for each in engineers for breach in each.breaches] == []
        threads = [thread for each in engineers for thread in each.threads]
        eventually(lambda: not untrue_cards(estate, threads) or print(untrue_cards(estate, threads)), 30)
        endings = sum((each.endings for each in engineers), Counter())
        assert endings["done"] >= ENGINEERS
        doubled = sum(sum("Asked by" in card.text for card in cards) > 1 for cards in cards_by_thread(estate).values())
        lines = [line for file in tmp_path.glob("output-*") for line in file.read_text().splitlines()]
        assert [line for line in lines if "Traceback" in line and f'"task": "{faults.poisoned_task}"' not in line] == []
        entries = audit_record(estate)
        assert audit.verify(iter(entries)).number == len(entries)
        assert confirmed_over_another(estate, entries) == set()
        turned_away = sum(
            entry.kind == "tap" and "contested" in json.loads(entry.details).get("refused", "") for entry in entries
        )
        assert turned_away
        assert "deadlock detected" not in estate.postgres.log
        with estate.store.read() as tx:
            failures = Counter(_gist(task) for task in tx.tasks.in_states(["failed"]))
    print(f"\n{faults.kills.total()} kills, {len(threads)} requests {dict(endings)}, {doubled} with a second card")
    print(f"{turned_away} confirmations met another change on their workload; the chain has {len(entries)} entries")
    print(f"Failed: {dict(failures)}")
    for what, times in (("The processes were up", faults.started_after), ("Work had resumed", faults.resumed_after)):
        late = f"over 15 s at {sum(seconds > 15 for seconds in times)} of {len(times)} restarts"
        print(f"{what} after {median(times):.1f} s at the median, {max(times):.1f} s at most, and {late}")
    print(f"A burst of {faults.burst_size} was answered in {faults.burst_took:.0f} s")
