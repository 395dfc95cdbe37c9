"""Answers what is wrong with a service, why, what changed, and what is likely to mend it."""

from bot.cards.diagnosis import advice_for, findings, suggestions
from bot.cards.locale import Locale, title_of
from bot.diagnosis.health import Health
from bot.diagnosis.summary import diagnose
from bot.memory.clues import advice_on, release_clue
from bot.memory.recall import open_on, quotable, recall, trouble_of
from bot.model.action import WORKLOAD, Frame
from bot.model.card import Button, Card, CardWithAside
from bot.model.cause import FixPointer, FollowUp, OfferedFix, Suspect
from bot.model.errors import ClusterError, unreachable
from bot.model.incident import Advice, Diagnosis, Incident
from bot.model.phrase import say
from bot.model.task import task_number
from bot.operations import command_of
from bot.questions.question import Asked, Question
from bot.questions.status import Status

OFFER_STANDS_FOR_S = 86400


class Diagnose(Question):
    name = "diagnose"
    rank = 4
    takes = WORKLOAD | {"node"}
    examples = ("example.unhealthy",)
    frames = (
        Frame("diagnose", "why is cart crashing"),
        Frame("look|which|help|mark symptom", "购物车 502 了，看看"),
        Frame("fixing", "fix cart"),
    )

    def answer(self, asked: Asked) -> Card:
        if not asked.intent.service:
            return Status().answer(asked)
        conversation, locale, examiner = asked.conversation, asked.locale, asked.examiner()
        target = asked.target_or_job(self.right)
        try:
            health = examiner.of(target)
            diagnosis = diagnose(examiner, health, with_log=asked.may("logs", target))
        except ClusterError as error:
            raise unreachable(target.place.cluster, str(error)) from error
        incident, advice = _remembered(asked, health, diagnosis)
        buttons = (
            *_buttons(asked, health, diagnosis, incident),
            *(suggestions(incident, locale, with_fix=False) if incident else ()),
        )
        if asked.guard.site.channel(conversation).logs or conversation.direct or diagnosis.log_source is None:
            return _card(health, diagnosis, advice, locale).but(buttons=buttons)
        card = _card(health, diagnosis.without_log(), advice, locale).but(buttons=buttons)
        aside = Card(title=card.title, lines=(locale.line(diagnosis.log_source, "muted"),), excerpt=diagnosis.log)
        return CardWithAside(**dict(card), aside=aside, reader=asked.user_id) if asked.user_id else card

    def answer_on_node(self, asked: Asked) -> Card:
        return Status().answer_on_node(asked)


def _remembered(asked: Asked, health: Health, diagnosis: Diagnosis) -> tuple[Incident | None, Advice | None]:
    """The workload's open incident, with this diagnosis in it, and what has helped before, if that is worth a line."""
    name = health.workload.name
    with asked.store.read() as tx:
        incident = min(open_on(tx, health.place, name), key=lambda candidate: candidate.is_of_a_drill, default=None)
        if incident and incident.alerting:
            incident.alerting.diagnosis = diagnosis
            incident.alerting.advice = quotable(asked.guard, tx, asked.person, advice_on(tx, incident))
            return incident, incident.alerting.advice
        trouble = trouble_of(diagnosis.trouble, "", name)
        clue = release_clue(tx, _suspect(health), trouble, asked.now)
        advice = quotable(asked.guard, tx, asked.person, recall(tx, name, trouble)).but(clue=clue)
    return None, advice if advice.counts or clue else None


def _buttons(asked: Asked, health: Health, diagnosis: Diagnosis, incident: Incident | None) -> list[Button]:
    """The button that ends the drill at fault, or asks for the fix. The fix is stored for its tap to find."""
    locale = asked.locale
    if diagnosis.causes and (drill := diagnosis.causes[0].drill):
        with asked.store.read() as tx:
            task = tx.tasks.get(task_number(drill))
        return (
            [
                Button(
                    action="recover",
                    label=locale(say("button.end", task=drill)),
                    value=str(task.pointer()),
                    style="danger",
                    typed=f"recover {drill}",
                )
            ]
            if task
            else []
        )
    if (fix := diagnosis.fix) is None:
        return []
    intent = fix.intent.but(reason=incident.id) if incident else fix.intent
    offered = OfferedFix(
        intent=intent, follow_up=FollowUp(subject=_suspect(health), code=diagnosis.code, trouble=diagnosis.trouble)
    )
    pointer = FixPointer.to(offered, locale.language)
    with asked.store.write("memo", pointer.key) as tx:
        tx.memos.put(pointer.key, offered.model_dump_json(), OFFER_STANDS_FOR_S)
    return [
        Button(
            action="try", label=locale(fix.label), value=str(pointer), style="primary", typed=locale(command_of(intent))
        )
    ]


def _suspect(health: Health) -> Suspect:
    return Suspect(place=health.place, name=health.workload.name, kind=health.workload.kind)


def _card(health: Health, diagnosis: Diagnosis, advice: Advice | None, locale: Locale) -> Card:
    lines = [*findings(diagnosis, leads=True), *(advice_for(advice, diagnosis) if advice else ())]
    lines += [(None if diagnosis.causes else say("health.not_checked"), "muted"), (diagnosis.log_source, "muted")]
    return Card(
        title=title_of(health.place, health.workload.name),
        tone=health.verdict,
        cause=health.code,
        lines=locale.lines(lines),
        excerpt=diagnosis.log,
    )
