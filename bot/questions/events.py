"""Lists the events of a service, or the warnings of every place."""

from collections.abc import Iterable, Iterator, Mapping

from pydantic import Field

from bot.cards.locale import MOST_ROWS, Locale, title_of, unknown_lines
from bot.model.action import WORKLOAD, Duration, Frame, Grep
from bot.model.base import Place
from bot.model.card import Card, Line
from bot.model.kinds import WORKLOAD_KINDS
from bot.model.kube import KubeObject, last_seen
from bot.model.phrase import say
from bot.model.redaction import redact
from bot.questions.question import Asked, Question, matching


class Events(Question):
    name = "events"
    rank = 3
    takes = WORKLOAD | {"pod"}
    examples = ("example.events",)
    frames = (Frame("events", "events for cart"),)

    grep: Grep = None
    since_s: Duration | None = Field(None, description="Only the last so many seconds.")

    def answer(self, asked: Asked) -> Card:
        intent = asked.intent
        if not intent.service:
            return self._warnings(asked)
        survey = asked.survey()
        events = [event for found in survey.each(lambda target: target.events(target.pods())) for event in found]
        name = intent.pod or intent.service
        title = title_of(survey.found[0].place, name) if len(survey.found) == 1 else name
        return self._card(asked, title, events, survey.unknown)

    def _warnings(self, asked: Asked) -> Card:
        places, guard, person = asked.places(), asked.guard, asked.person
        partly_seen = [place for place in places if not guard.sees_everything(person, place)]
        survey = asked.fleet.survey(partly_seen)
        events = [
            event
            for place, found in asked.fleet.objects(places, "Event", survey.unknown, "type=Warning").items()
            for event in found
            if guard.sees_object(person, place, event["involvedObject", "name"] or "", survey)
            and asked.intent.kind in (None, event["involvedObject", "kind"])
        ]
        card = self._card(asked, asked.locale(say("events.title")), events, survey.unknown)
        return card.with_lines(asked.locale.line(say("answer.withheld"), "muted")) if partly_seen else card

    def _card(self, asked: Asked, title: str, found: list[KubeObject], unknown: Mapping[Place, str]) -> Card:
        events, locale = [event for event in found if self._is_asked_for(asked, event)], asked.locale
        filters = [
            *([say("filter.since", within=self.since_s)] if self.since_s else []),
            *([say("filter.words", words=self.grep)] if self.grep else []),
        ]
        lines = [
            *_event_lines(events, locale),
            *locale.and_more(len(events), MOST_ROWS),
            *unknown_lines(unknown, locale),
        ] or [locale.line(say("events.none"))]
        return Card(title=title, lines=(*lines, *(locale.line(note, "muted") for note in filters)))

    def _is_asked_for(self, asked: Asked, event: KubeObject) -> bool:
        text = " ".join(str(event.body.get(key, "")) for key in ("type", "reason", "message"))
        return (
            asked.intent.pod in (None, event["involvedObject", "name"])
            and (self.since_s is None or last_seen(event) >= asked.now - self.since_s)
            and (self.grep is None or matching(self.grep, redact(text)))
        )


def _event_lines(events: Iterable[KubeObject], locale: Locale) -> Iterator[Line]:
    # Each new pod makes four routine events, which must not push out a warning or the change behind them.
    notable = sorted(events, key=lambda event: (_is_notable(event), last_seen(event)), reverse=True)[:MOST_ROWS]
    for event in sorted(notable, key=last_seen, reverse=True):
        count = event["series", "count"] or event.body.get("count") or 1
        phrase = say(
            "events.row",
            at=last_seen(event),
            reason=f"{event.body.get('reason', '')}{f' ×{count}' if count > 1 else ''}",
            about=event["involvedObject", "name"] or "",
            message=event.body.get("message", ""),
        )
        yield locale.line(phrase, "warning" if event.body.get("type") == "Warning" else "plain")


def _is_notable(event: KubeObject) -> bool:
    return event.body.get("type") == "Warning" or event["involvedObject", "kind"] in WORKLOAD_KINDS
