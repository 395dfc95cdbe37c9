"""Answers what is wrong with a service, why, what changed, and what is likely to mend it."""

from bot.cards.diagnosis import advice_for, findings, suggestions
from bot.cards.locale import Locale, title_of
from bot.diagnosis.health import Health
from bot.diagnosis.summary import diagnose
from bot.memory.clues import advice_on, release_clue
from bot.memory.recall import open_on, quotable, recall, trouble_of
from bot.model.action import WORKLOAD, Frame
from bot.model.card import Card, CardWithAside
from bot.model.errors import ClusterError, unreachable
from bot.model.incident import Advice, Diagnosis, Incident
from bot.model.phrase import say
from bot.questions.offers import offer_fix, suspect_of
from bot.questions.question import Asked, Question
from bot.questions.status import Status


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
            return _of_everything(asked)
        conversation, locale, examiner = asked.conversation, asked.locale, asked.examiner()
        target = asked.target_or_job(self.right)
        try:
            health = examiner.of(target)
            diagnosis = diagnose(examiner, health, with_log=asked.may("logs", target))
        except ClusterError as error:
            raise unreachable(target.place.cluster, str(error)) from error
        incident, advice = _remembered(asked, health, diagnosis)
        buttons = (
            *offer_fix(asked, health, diagnosis, incident),
            *(suggestions(incident, locale, with_fix=False) if incident else ()),
        )
        if asked.guard.site.channel(conversation).logs or conversation.direct or diagnosis.log_source is None:
            return _card(health, diagnosis, advice, locale).but(buttons=buttons)
        card = _card(health, diagnosis.without_log(), advice, locale).but(buttons=buttons)
        aside = Card(title=card.title, lines=(locale.line(diagnosis.log_source, "muted"),), excerpt=diagnosis.log)
        return CardWithAside(**dict(card), aside=aside, reader=asked.user_id) if asked.user_id else card

    def answer_on_node(self, asked: Asked) -> Card:
        return Status().answer_on_node(asked)


def _of_everything(asked: Asked) -> Card:
    """The overview. It is not green while words that may be a name were not understood."""
    card = Status().answer(asked)
    return card.but(tone="warning") if asked.intent.unread and card.tone == "good" else card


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
        clue = release_clue(tx, suspect_of(health), trouble, asked.now)
        advice = quotable(asked.guard, tx, asked.person, recall(tx, name, trouble)).but(clue=clue)
    return None, advice if advice.counts or clue else None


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
