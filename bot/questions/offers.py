"""Offers a diagnosis's fix as a button, and keeps the diagnosis for the repair that follows it."""

from bot.diagnosis.health import Health
from bot.model.card import Button
from bot.model.cause import FixPointer, FollowUp, OfferedFix, Suspect, diagnosis_key
from bot.model.incident import Diagnosis, Incident
from bot.model.phrase import say
from bot.model.task import task_number
from bot.operations import command_of
from bot.questions.question import Asked

OFFER_STANDS_FOR_S = 86400
FOLLOWED_UP_FOR_S = 1800


def offer_fix(asked: Asked, health: Health, diagnosis: Diagnosis, incident: Incident | None = None) -> list[Button]:
    """The button that ends the drill at fault, or asks for the fix. The fix is stored for its tap to find."""
    if not diagnosis.causes:
        return []
    cause, locale = diagnosis.causes[0], asked.locale
    if cause.drill:
        return _end_drill(asked, cause.drill)
    follow_up = FollowUp(
        subject=suspect_of(health), code=cause.code, callee=cause.root_callee, trouble=diagnosis.trouble
    )
    for workload in filter(None, (follow_up.subject, follow_up.callee)):
        _keep(asked, diagnosis_key(workload.place, workload.name), follow_up, FOLLOWED_UP_FOR_S)
    if (fix := diagnosis.fix) is None:
        return []
    intent = fix.intent.but(reason=incident.id) if incident else fix.intent
    offered = OfferedFix(intent=intent, follow_up=follow_up)
    pointer = FixPointer.to(offered, locale.language)
    _keep(asked, pointer.key, offered, OFFER_STANDS_FOR_S)
    typed = locale(command_of(intent))
    return [Button(action="try", label=locale(fix.label), value=str(pointer), style="primary", typed=typed)]


def suspect_of(health: Health) -> Suspect:
    return Suspect(place=health.place, name=health.workload.name, kind=health.workload.kind)


def _end_drill(asked: Asked, drill: str) -> list[Button]:
    with asked.store.read() as tx:
        task = tx.tasks.get(task_number(drill))
    if task is None:
        return []
    label = asked.locale(say("button.end", task=drill))
    return [Button(action="recover", label=label, value=str(task.pointer()), style="danger", typed=f"recover {drill}")]


def _keep(asked: Asked, key: str, value: FollowUp | OfferedFix, for_s: float) -> None:
    with asked.store.write("memo", key) as tx:
        tx.memos.put(key, value.model_dump_json(), for_s)
