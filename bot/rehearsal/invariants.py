"""What has to hold after every run. Each check yields its breaches."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from bot.model.card import Card
from bot.model.held import final_held
from bot.model.kube import dig, epoch, with_fields
from bot.model.plan import Evict, Plan
from bot.model.states import ACTIVE, WAITING, Reason
from bot.model.task import Task
from bot.rehearsal.evidence import Effect, Evidence, Tapped, cuts_off, is_probe, thread_of, undo_notes
from bot.rehearsal.timeline import START


@dataclass(frozen=True)
class Breach:
    invariant: str
    detail: str


def _nothing_lost(evidence: Evidence) -> Iterator[str]:
    for number in sorted(evidence.acknowledged):
        if all(copy.thread != thread_of(number) for copy in evidence.chat):
            yield f"request {number} was acknowledged and never answered"
    for tap in evidence.taps:
        record = f"E{tap.pointer.number}", tap.press.by, tap.press.press
        if tap.acknowledged_at and record not in evidence.audited_taps:
            yield f"{tap.press.press} on {tap.card.reference} was acknowledged and is not on record"


def _runs_once(evidence: Evidence) -> Iterator[str]:
    for thread, count in Counter(task.conversation.thread for task in _with_cards(evidence)).items():
        if count > 1:
            yield f"{thread} became {count} tasks"
    for part, count in Counter(task.part_of for task in evidence.tasks.values()).items():
        if part and count > 1:
            yield f"step {part.index + 1} of E{part.parent} became {count} tasks"
    writes = Counter((one.task, one.name, one.undoes) for one in evidence.effects if not one.is_probe)
    for (task, name, undoes), count in writes.items():
        if count > 1:
            yield f"E{task} {'undid its change to' if undoes else 'changed'} {name} {count} times"
    for each in evidence.tasks.values():
        if each.plan and (count := len(evidence.changes_by(each))) > (planned := _writes_of(each.plan)):
            yield f"{each.id} made {count} changes, and its plan has {planned}"


def _writes_of(plan: Plan) -> int:
    return len(plan.steps) + (plan.drain.total - 1 if plan.drain else 0)


def _with_cards(evidence: Evidence) -> list[Task]:
    return [task for task in evidence.tasks.values() if not task.part_of]


def _in_turn(evidence: Evidence) -> Iterator[str]:
    for parent in _with_cards(evidence):
        for earlier, later in pairwise(evidence.children_of(parent)):
            ended_at = earlier.progress and earlier.progress.finished_at
            if earlier.state != "done" or final_held(earlier) == "no":
                yield f"{later.id} followed {earlier.id}, which is {earlier.state} and held {final_held(earlier)}"
            elif ended_at and any(change.at < ended_at for change in evidence.changes_by(later)):
                yield f"{later.id} began before {earlier.id} had recovered"
        ends = [tap for tap in evidence.taps if tap.press.press == "recover" and tap.pointer.number == parent.number]
        ended_at = min((tap.acknowledged_at for tap in ends if tap.acknowledged_at), default=math.inf)
        if parent.parts and any(change.job_run.began > ended_at for change in evidence.changes_by(parent)):
            yield f"{parent.id} went on after it was ended"


def _only_confirmed(evidence: Evidence) -> Iterator[str]:
    for effect in evidence.effects:
        task = evidence.tasks.get(effect.task or 0)
        if not (task and any(_confirms(evidence, tap, task, effect) for tap in evidence.taps)):
            job = effect.job_run.job
            yield f"{job} changed {effect.name} at {effect.at - START:g} s, and nobody had confirmed that"


def _confirms(evidence: Evidence, tap: Tapped, task: Task, effect: Effect) -> bool:
    """Whether the tap confirmed this write. It goes by the tapped card, and not by the guard, which is under test."""
    number, revision = (task.part_of.parent, task.part_of.revision) if task.part_of else (task.number, task.revision)
    if tap.press.press != "confirm" or tap.pointer.number != number or tap.at > effect.at:
        return False
    if task.part_of and not any(line.text.startswith(f"{task.part_of.index + 1}. ") for line in tap.card.lines):
        return False
    # Once a plan is confirmed, only an extension makes another revision of it.
    extensions = sum(each.press.press == "extend" and each.pointer.number == task.number for each in evidence.taps)
    if (tap.pointer.revision or 0) + extensions < revision:
        return False
    own = tap.press.by == evidence.scenario.requests[tap.request - 1].by
    if tap.press.by == "viewer" or (own and _takes_two(tap, task, effect)) or _was_rejected(evidence, tap):
        return False
    # A drill's card names its fault, and no size.
    sizes = None if task.is_drill else effect.resize
    size_shown = not sizes or any("{} → {}".format(*sizes) in line.text for line in tap.card.lines)
    return size_shown and _is_named(effect, tap.card, task) and effect.cluster in tap.card.title


def _is_named(effect: Effect, card: Card, task: Task) -> bool:
    """Whether the card names what was written to. For a pod that is cut off or drained, that is its node."""
    if effect.is_probe:  # a drain moves another task's probe, and lists it as a pod with no controller
        return effect.name.startswith(f"muster-{task.mark}") or any(effect.name in line.text for line in card.lines)
    subject, pod = card.title.split()[-1], effect.before or effect.after
    node = dig(pod, "spec", "nodeName")
    is_of_the_zone = cuts_off(pod) and any(node in line.text for line in card.lines)
    return effect.name.startswith(subject) or node == subject or is_of_the_zone


def _takes_two(tap: Tapped, task: Task, effect: Effect) -> bool:
    if task.plan and task.plan.on_node:
        return task.is_drill or task.is_drain
    if not tap.card.title.startswith("PROD"):
        return bool(task.plan and task.plan.radius and task.plan.radius.over_half)
    old, new = effect.resize or (0, 0)
    return task.is_drill or new * 2 < old


def _was_rejected(evidence: Evidence, confirm: Tapped) -> bool:
    """Whether the plan was rejected before the confirmation arrived. Of two taps that overlap, either may win."""
    return any(
        tap.acknowledged_at and tap.acknowledged_at < confirm.at
        for tap in evidence.taps
        if tap.press.press == "reject" and tap.press.by != "viewer" and tap.pointer == confirm.pointer
    )


def _nothing_left(evidence: Evidence) -> Iterator[str]:
    wanted = {key: dict(body["spec"]) for key, body in evidence.workloads_before.items()}
    for effect in evidence.effects:
        task, key = evidence.tasks.get(effect.task or 0), (effect.cluster, effect.name)
        if task and not task.is_temporary and key in wanted:
            wanted[key] = with_fields({"spec": wanted[key]}, effect.written).get("spec", {})
    for (cluster, name), body in evidence.workloads.items():
        # A node's taints are its controller's.
        for field in sorted({*wanted[cluster, name], *body["spec"]} - {"taints"}):
            if (found := body["spec"].get(field)) != (value := wanted[cluster, name].get(field)):
                what = f"{found} replicas, not {value}" if field == "replicas" else f"another {field}"
                yield f"{name} is left with {what}"
        yield from (f"{name} still carries {note}" for note in sorted(undo_notes(body)))
    yield from (f"the probe {pod['metadata']['name']} is left" for pod in evidence.pods if is_probe(pod))
    yield from (f"{pod['metadata']['name']} is left on its node" for pod in evidence.pods if cuts_off(pod))
    yield from _outlasting_cuts(evidence)
    ends = {f"muster-{task.mark}": task.progress and task.progress.finished_at for task in evidence.tasks.values()}
    for pod in evidence.pods:
        for status in dig(pod, "status", "ephemeralContainerStatuses") or ():
            end, task_end = dig(status, "state", "terminated"), ends.get(status["name"])
            # One that starts too late runs no fault, and exits at once.
            if not end or (task_end and not end["exitCode"] and epoch(end["finishedAt"]) > task_end):
                yield f"the fault in {pod['metadata']['name']} outlasted its task"


def _outlasting_cuts(evidence: Evidence) -> Iterator[str]:
    """A node stays down until its pod's own time, unless that pod is deleted before it starts."""
    for made in (effect for effect in evidence.effects if cuts_off(effect.after) and not effect.before):
        removed_at = min((each.at for each in evidence.effects if each.name == made.name and each.undoes), default=0)
        back_at = int(dig(made.after, "spec", "containers", 0, "env", "MUSTER_END_BY", "value"))
        task = evidence.tasks.get(made.task or 0)
        if task and task.progress and (task.progress.finished_at or back_at) < back_at and removed_at > made.at + 1:
            yield f"{made.after['spec']['nodeName']} was still down when {task.id} ended"


def _cards_true(evidence: Evidence) -> Iterator[str]:
    for task in _with_cards(evidence):
        copies, changes = evidence.copies_of(task), evidence.changes_by(task)
        # Where a post can count twice, one that Muster never got to record stays as it was, be it the first or not.
        judged = copies[-1:] if evidence.scenario.idempotent_posts else copies
        if not copies:
            yield f"{task.id} is {task.state} and has no card"
        elif all((card.state, card.reference) != (task.state, task.reference) for card in judged):
            yield f"{task.reference} is {task.state}, and its card shows {copies[-1].reference} {copies[-1].state}"
        unwritten = task.progress is not None and task.progress.wrote_nothing
        if changes and (unwritten or task.state in ("refused", "rejected", "expired")):
            yield f"{task.id} says that it changed nothing, and it changed {changes[0].name}"
        if task.reason is Reason.VERIFIED and not (
            task.is_drill or changes or _has_no_pod_left_to_evict(task, evidence)
        ):
            yield f"{task.id} says that its change is made, and the cluster received none"


def _has_no_pod_left_to_evict(task: Task, evidence: Evidence) -> bool:
    """Whether all that it was to do is to replace pods, which something else has removed."""
    left = {pod["metadata"]["uid"] for pod in evidence.pods}
    return task.plan is not None and all(
        isinstance(step, Evict) and step.target.uid not in left for step in task.plan.steps
    )


def _resumes(evidence: Evidence) -> Iterator[str]:
    for job, seconds in evidence.resumed_after:
        if seconds > evidence.scenario.budgets.resume:
            yield f"{job} lay for {seconds:g} s after its worker died"


def _not_begun_late(evidence: Evidence) -> Iterator[str]:
    for task in evidence.tasks.values():
        if (changes := evidence.changes_by(task)) and (late := changes[0].job_run.began - task.expires_at) > 0:
            yield f"{task.id} was begun {late:g} s after its card expired"


def _retries_in_budget(evidence: Evidence) -> Iterator[str]:
    for job, count in evidence.retries.items():
        if count > (budget := evidence.scenario.budgets.retries):
            yield f"{job} failed {count} times in a minute, and the budget is {budget}"
    yield from (
        f"{job} called the chat again before its Retry-After was over" for job in dict.fromkeys(evidence.early_retries)
    )


def _all_finish(evidence: Evidence) -> Iterator[str]:
    yield from (
        f"{task.id} is still {task.state}" for task in evidence.tasks.values() if task.state in (*WAITING, *ACTIVE)
    )
    yield from (f"{job} is still to be done" for job in evidence.unfinished)


def _no_crash(evidence: Evidence) -> Iterator[str]:
    yield from dict.fromkeys(evidence.crashes)


class Invariant(NamedTuple):
    check: Callable[[Evidence], Iterator[str]]
    meaning: str


INVARIANTS = {
    "nothing-lost": Invariant(_nothing_lost, "No acknowledged request or tap is lost."),
    "runs-once": Invariant(_runs_once, "No confirmed plan ran twice."),
    "only-confirmed": Invariant(_only_confirmed, "Nothing was written without a confirmation."),
    "in-turn": Invariant(_in_turn, "A game day goes on only after a good step."),
    "nothing-left": Invariant(_nothing_left, "No fault, probe or temporary change is left."),
    "cards-true": Invariant(_cards_true, "Each card ends on its task's true state."),
    "resumes": Invariant(_resumes, "A dead worker's job is taken up within budget."),
    "not-begun-late": Invariant(_not_begun_late, "No change is begun after its card has expired."),
    "retries-in-budget": Invariant(_retries_in_budget, "Retries stay within budget."),
    "settles": Invariant(_all_finish, "Every task reaches a final state within budget."),
    "no-crash": Invariant(_no_crash, "No worker meets an exception that it does not expect."),
}


def judge(evidence: Evidence) -> list[Breach]:
    return [Breach(name, detail) for name, invariant in INVARIANTS.items() for detail in invariant.check(evidence)]
