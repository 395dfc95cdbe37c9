"""What a parent's card says of its parts: one row for each, and under it what matters of that part now."""

from collections.abc import Iterator

from bot.cards.drill_result import held_answer, probe_figures, probe_plans
from bot.cards.locale import Styled, title_of
from bot.model.card import STAGE_ICONS, Tone
from bot.model.held import final_held, service_verdict
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.model.task import Task
from bot.operations.game_day import GameDay

ICONS = {"good": STAGE_ICONS["done"], "bad": STAGE_ICONS["failed"], "neutral": "?"}
NOT_RUN = "–"
SHORT_HEADLINES = {"drill.once": "step.fault", "drill.held": "step.fault_for"}
"""On a game day's card, no row has to say that it is a drill."""


def about(parent: Task) -> Iterator[Styled]:
    day = GameDay.of(parent.intent)
    yield say("game_day.hypothesis", hypothesis=day.hypothesis) if day.hypothesis else None, "plain"
    yield say("game_day.from_file", name=day.file) if day.file and not parent.progress else None, "muted"


def proposal(parent: Task) -> Iterator[Styled]:
    """Each part with its blast radius and its warnings. What several share is said once, after them all."""
    warnings = [warning for plan in parent.plans for warning in plan.warnings]
    shared = [each for index, each in enumerate(warnings) if warnings[:index].count(each) == 1]
    for number, plan in enumerate(parent.plans, start=1):
        yield say("step.row", number=number, what=_with_radius(step_name(parent, plan), plan)), "plain"
        yield from ((detail, "muted") for detail in (plan.details if plan.on_node else ()))
        yield plan.undo if plan.runs_its_course else None, "warning"
        yield from ((warning, "warning") for warning in plan.warnings if warning not in shared)
    yield from ((warning, "warning") for warning in shared)
    probing = [line for plan in parent.plans for line in probe_plans(plan)]
    yield from (line for index, line in enumerate(probing) if line not in probing[:index])
    yield say("parent.terms"), "muted"


def progress(parent: Task) -> Iterator[Styled]:
    for index, plan in enumerate(parent.plans):
        child = parent.children[index] if index < len(parent.children) else None
        row = say("step.row", number=index + 1, what=step_name(parent, plan))
        icon = icon_of(parent, child)
        yield say("step.marked", icon=icon, row=row), "plain" if child and child.progress else "muted"
        yield from _result(child) if child and child.progress else ()
    if parent.outcome and (verdict := service_verdict(parent)):
        yield verdict.why_unknown, "plain"


def icon_of(parent: Task, child: Task | None) -> str:
    if child and not child.outcome:
        return STAGE_ICONS["active"]
    if child and child.progress:
        return ICONS[tone_of(child)]
    return NOT_RUN if parent.outcome else STAGE_ICONS["todo"]


def tone_of(child: Task) -> Tone:
    """Green means that callers were served."""
    held = final_held(child)
    if held == "no" or child.state == "failed":
        return "bad"
    return "good" if held == "yes" and child.is_verified else "neutral"


def _result(child: Task) -> Iterator[Styled]:
    assert child.progress is not None
    figures = list(probe_figures(child))
    # Beside the figures, a row's icon says enough of a step that holds.
    holds = (verdict := service_verdict(child)) is not None and verdict.held == "yes"
    answer = None if figures and holds else held_answer(child)
    yield from ((say("step.result", what=what), "muted") for what in (*figures, answer) if what)
    if child.state == "holding" and child.progress.deadline:
        yield say("step.until", task=child.id, at=child.progress.deadline), "muted"
    elif not child.outcome:
        yield say("step.state", task=child.id, state=say(f"state.{child.state}")), "muted"
    if child.plan and child.is_past_ending:
        yield say("step.result", what=child.plan.undo), "warning"
    yield child.progress.trouble, "warning"
    yield from ((remark, "warning") for remark in child.progress.remarks)


def step_name(parent: Task, plan: Plan) -> Phrase:
    """What a part does, and where, if the card's title does not say that."""
    main = parent.main_plan
    assert main is not None
    what = plan.headline.but(key=SHORT_HEADLINES.get(plan.headline.key, plan.headline.key))
    if plan.place != main.place:
        return say("step.on", what=what, target=title_of(plan.place, plan.subject_name))
    has_one_target = len({(each.workload.uid, each.zone) for each in parent.plans}) == 1
    return what if has_one_target else say("step.on", what=what, target=plan.subject_name)


def _with_radius(what: Phrase, plan: Plan) -> Phrase:
    radius = None if plan.on_node else plan.radius
    if not (radius and radius.hit):
        return what
    if not plan.overlapping:
        return say("step.radius", what=what, hit=radius.hit, ready=radius.ready)
    # The plan's radius is the sum that the guard judges.
    others = ", ".join(f"E{number}" for number in plan.overlapping)
    if own := min(plan.pods_aimed_at, radius.hit):
        what = say("step.radius", what=what, hit=own, ready=radius.ready)
    return say("step.with_others", what=what, hit=radius.hit, ready=radius.ready, others=others)


def edition(parent: Task) -> str:
    """What has to be shown at once when it changes: how far each part has come, and any trouble."""
    stages = [(child.state == "holding", child.outcome is not None, final_held(child)) for child in parent.children]
    warnings = [phrase.key for phrase, style in progress(parent) if phrase and style == "warning"]
    return f"{parent.state} {parent.reference} {stages} {warnings}"
