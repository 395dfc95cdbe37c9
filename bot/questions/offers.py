"""Offers a request as a button. For a diagnosis's fix, it also keeps the diagnosis for the repair that follows it."""

from bot.diagnosis.health import Health
from bot.model.card import Button
from bot.model.cause import FixPointer, FollowUp, OfferedFix, Suspect, diagnosis_key
from bot.model.incident import Diagnosis, Incident
from bot.model.intent import Intent
from bot.model.phrase import Phrase, say
from bot.model.task import task_number
from bot.operations import command_of
from bot.questions.question import Asked

OFFER_STANDS_FOR_S = 86400
FOLLOWED_UP_FOR_S = 1800


def offer_fix(asked: Asked, health: Health, diagnosis: Diagnosis, incident: Incident | None = None) -> list[Button]:
    """The button that ends the drill at fault, or asks for the fix."""
    if not diagnosis.causes:
        return []
    cause = diagnosis.causes[0]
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
    return [offer(asked, fix.label, intent, follow_up).but(style="primary")]


def offer(asked: Asked, label: Phrase, intent: Intent, follow_up: FollowUp | None = None) -> Button:
    """A button that makes this request in the name of whoever taps it. The request is stored for the tap to find."""
    offered, locale = OfferedFix(intent=intent, follow_up=follow_up), asked.locale
    pointer = FixPointer.to(offered, locale.language)
    _keep(asked, pointer.key, offered, OFFER_STANDS_FOR_S)
    return Button(action="try", label=locale(label), value=str(pointer), typed=locale(command_of(intent)))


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
