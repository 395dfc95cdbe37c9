"""The parts of a request that is made of several: what each takes from the whole, and how far one may have moved."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.model.action import PLACE
from bot.model.base import Json
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.model.task import Task, Unclear
from bot.nlu.reading import Reading


def completed(part: Intent, whole: Intent, earlier: list[Task]) -> Intent:
    """The part with the service and the place that it left out: those of the whole, or else of the parts before it."""
    plans = [each.plan for each in earlier if each.plan and not each.plan.on_node]
    is_misnamed = part.doubt is not None and part.doubt.kind == "unknown_name"

    def complete(said: Reading) -> Reading:
        if not (said.target or is_misnamed):
            said = said.but(
                service=whole.service or (plans[-1].workload.name if plans else None), kind=said.kind or whole.kind
            )
        return said.but(
            **_place_for(said, whole, plans), cron=whole.cron, notice_s=whole.notice_s, dry_run=whole.dry_run
        )

    return Reading.of(part).each(complete)


def _place_for(part: Intent, whole: Intent, earlier: list[Plan]) -> Json:
    if part.env or part.cluster:
        return {}
    place = whole.model_dump(include=set(PLACE), exclude_none=True)
    if same := next((plan for plan in earlier if plan.workload.name == part.service), None):
        place = same.place.model_dump()
    elif earlier:
        place |= {"cluster": earlier[0].place.cluster}
    return place | {"namespace": None if part.node or part.zone else part.namespace or place.get("namespace")}


def with_part(whole: Intent, index: int, part: Intent) -> Intent:
    """Whether it is a what-if is for the whole to say, so that it can be asked for in earnest."""
    return whole.but(parts=(*whole.parts[:index], part.but(dry_run=False), *whole.parts[index + 1 :]))


@contextmanager
def about_part(whole: Intent, index: int) -> Iterator[None]:
    """Turn a question or a refusal about one part into one about the whole, which says which part is meant."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(say("step.refused", number=index + 1, why=refusal.why), refusal.reason) from refusal
    except Unclear as unclear:
        ask, doubt = unclear.ask, whole.parts[index].doubt
        prompt = say("step.about", number=index + 1, what=ask.prompt)
        if doubt and doubt.kind in ("guess", "unread") and doubt.words:
            prompt = say("step.about_words", number=index + 1, words=doubt.words, what=ask.prompt)
        choices = tuple(choice.but(intent=with_part(whole, index, choice.intent)) for choice in ask.choices)
        unclear.ask = ask.but(prompt=prompt, choices=choices, part=index)
        raise


def pinned(task: Task) -> Intent:
    """The task's request, to be made again later with the place and the duration that its card showed."""
    intent = task.intent.but(cron=None, notice_s=None)
    if (plan := task.plan) is None:
        return intent.but(parts=tuple(map(pinned, task.parts)))
    where = {"env": None, "cluster": plan.place.cluster} if plan.on_node else plan.place.model_dump()
    return intent.but(**where, kind=None if plan.on_node else plan.workload.kind, duration_s=plan.hold_s)


def widening(shown: Task, fresh: Task) -> Phrase | None:
    """How a part that has been planned afresh goes beyond what its card showed. Its pods may be others."""
    was, now = shown.plan, fresh.plan
    assert was is not None
    assert now is not None
    if (now.place, now.workload.uid) != (was.place, was.workload.uid):
        return say("wider.target", name=was.workload.name)
    if now.headline != was.headline or now.hold_s != was.hold_s:
        return say("wider.plan", plan=now.headline)
    if not set(now.subjects) <= set(was.subjects) or not now.radii.keys() <= was.radii.keys():
        return say("wider.workloads")
    for uid, radius in now.radii.items():
        allowed = was.radii[uid]
        if radius.hit > allowed.hit or (radius.hit >= radius.ready and allowed.hit < allowed.ready):
            return say("wider.radius", hit=radius.hit, ready=radius.ready, shown=allowed.hit, of=allowed.ready)
    if (
        now.resize
        and was.resize
        and abs(now.resize.after - now.resize.before) > abs(was.resize.after - was.resize.before)
    ):
        return say("wider.plan", plan=now.resize.headline(now.hold_s))
    if unshown := _probed(now) - _probed(was):
        return say("wider.probe", probe=min(unshown))
    if unseen := [number for number in now.overlapping if number not in was.overlapping]:
        return say("moved.overlap", task=f"E{unseen[0]}")
    if opened := [incident for incident in now.incidents if incident not in was.incidents]:
        return say("moved.incident", incident=opened[0])
    return fresh.verdict.second_person if fresh.verdict.rule != shown.verdict.rule else None


def _probed(plan: Plan) -> set[str]:
    return {probe.label for probe in plan.watch.probes if probe.is_real} if plan.watch else set()
