"""Answers what is wrong with a service, what changed, and what helped before."""

from bot.cards.diagnosis import advice_for, findings, suggestions
from bot.cards.locale import Locale, title_of
from bot.diagnosis.health import Health
from bot.diagnosis.summary import diagnose
from bot.memory.recall import open_on, quotable, recall, trouble_in, trouble_of
from bot.model.action import WORKLOAD, Frame
from bot.model.card import Card, CardWithAside
from bot.model.errors import ClusterError, unreachable
from bot.model.incident import Advice, Diagnosis, Incident
from bot.model.phrase import say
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
    )

    def answer(self, asked: Asked) -> Card:
        if not asked.intent.service:
            return Status().answer(asked)
        person, conversation, locale = asked.person, asked.conversation, asked.locale
        channel = asked.guard.site.channel(conversation)
        target = asked.target(self.right)
        place, name = target.place, target.workload.name
        try:
            health = asked.health().of(target)
            diagnosis = diagnose(asked.store, target, health, with_log=asked.may("logs", target))
        except ClusterError as error:
            raise unreachable(place.cluster, str(error)) from error
        with asked.store.read() as tx:
            incident = min(open_on(tx, place, name), key=lambda candidate: candidate.is_of_a_drill, default=None)
            if incident and incident.alerting:
                incident.alerting.diagnosis = diagnosis
                advice = recall(tx, name, trouble_in(incident), without=incident.number)
                advice = incident.alerting.advice = quotable(asked.guard, tx, person, advice)
            else:
                advice = quotable(asked.guard, tx, person, recall(tx, name, trouble_of(diagnosis.symptoms, "", name)))
        if channel.logs or conversation.direct or diagnosis.log_source is None:
            return _card(health, diagnosis, advice, incident, locale)
        card = _card(health, diagnosis.without_log(), advice, incident, locale)
        source = locale.line(diagnosis.log_source, "muted")
        aside = Card(title=title_of(place, name), lines=(source,), excerpt=diagnosis.log)
        return CardWithAside(**dict(card), aside=aside, reader=asked.user_id) if asked.user_id else card

    def answer_on_node(self, asked: Asked) -> Card:
        return Status().answer_on_node(asked)


def _card(health: Health, diagnosis: Diagnosis, advice: Advice, incident: Incident | None, locale: Locale) -> Card:
    lines = list(findings(diagnosis))
    lines[0] = (lines[0][0], "lead")
    lines += advice_for(advice, diagnosis) if advice.counts or incident else ()
    lines += [(say("health.not_checked"), "muted"), (diagnosis.log_source, "muted")]
    return Card(
        title=title_of(health.place, health.workload.name),
        tone=health.verdict,
        lines=locale.lines(lines),
        excerpt=diagnosis.log,
        buttons=tuple(suggestions(incident, locale)) if incident else (),
    )
