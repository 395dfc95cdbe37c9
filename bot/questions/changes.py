"""Lists what has changed lately: about a service, or in whole places."""

from collections.abc import Iterator, Mapping, Sequence

from pydantic import Field

from bot.cards.changes import by_write, of_release, of_write
from bot.cards.locale import Styled, title_of, unknown_lines
from bot.diagnosis.changes import MOST_FIELDS, Dated, history, is_routine, objects_of
from bot.fleet.lookup import Survey
from bot.model.action import WORKLOAD, Duration
from bot.model.base import Place
from bot.model.card import Card
from bot.model.errors import ClusterError, unreachable
from bot.model.phrase import Phrase, say
from bot.questions.question import MOST_LISTED, Asked, Question
from bot.store.journal import Objects

USUAL_S = 3600


class Changes(Question):
    name = "changes"
    rank = 12
    takes = WORKLOAD
    examples = ("example.changes",)
    refines = "events"
    words = (
        r"\bchanges\b|\bchange (?:history|log)\b|\b(?:recent|latest) (?:deploy|deployment|release|rollout)s\b",
        r"\b(?:what|what's|who|anything|anyone|someone|something)\b[^,]{0,12}"
        r"\b(?:changed?|touch(?:ed)?|modified|edited|went out|(?<=was )deployed|(?<=got )deployed)\b(?! between)",
        r"(?:改|动|变|发布?|上线)[了过]些?(?:什么|啥|哪些)|(?:谁|有人|没有人)[改动][了过]|被[改动]过",
        r"变更(?:记录|历史|列表|吗|$)|(?:什么|啥|哪些|最近的?|没有|的)(?:变更|改动|变动)",
    )

    since_s: Duration | None = Field(None, description="Only the last so many seconds.")

    def answer(self, asked: Asked) -> Card:
        return self._of_service(asked) if asked.intent.service else self._of_places(asked)

    @property
    def _within_s(self) -> int:
        return self.since_s or USUAL_S

    def _of_service(self, asked: Asked) -> Card:
        target, since = asked.target(self.right), asked.now - self._within_s
        try:
            found = [each for each in history(asked.store, target, since) if each.at >= since]
        except ClusterError as error:
            raise unreachable(target.place.cluster, str(error)) from error
        return self._card(asked, title_of(target.place, target.workload.name), found, [target.place])

    def _of_places(self, asked: Asked) -> Card:
        places, locale = asked.places(), asked.locale
        partly_seen = [place for place in places if not asked.guard.sees_everything(asked.person, place)]
        survey = asked.fleet.survey(partly_seen)
        visible: dict[Place, Objects | None] = dict.fromkeys(places)
        visible |= _visible_objects(asked, partly_seen, survey)
        found = sorted(self._in_journal(asked, visible), key=lambda each: -each.at)
        title = title_of(places[0], locale(say("changes.title"))) if len(places) == 1 else locale(say("changes.title"))
        card = self._card(asked, title, found, places).with_lines(*unknown_lines(survey.unknown, locale))
        return card.with_lines(locale.line(say("answer.withheld"), "muted")) if partly_seen else card

    def _in_journal(self, asked: Asked, visible: Mapping[Place, Objects | None]) -> Iterator[Dated]:
        since = asked.now - self._within_s
        for place, objects in visible.items():
            with asked.store.read() as tx:
                changes, releases = tx.journal.about(place, objects, since), tx.releases.about(place, objects, since)
            found = [Dated(each.at, say("change.of", name=each.name, what=of_release(each))) for each in releases]
            for write in by_write(changes):
                found.append(Dated(write[0].at, of_write(write, MOST_FIELDS), is_routine=is_routine(write)))
            yield from (each._replace(what=_in(place, each.what)) if len(visible) > 1 else each for each in found)

    def _card(self, asked: Asked, title: str, found: Sequence[Dated], places: Sequence[Place]) -> Card:
        locale, within = asked.locale, self._within_s
        lead = say("changes.total", count=len(found), within=within) if found else say("change.none", within=within)
        # A busy autoscaler must not push out the change that is looked for.
        shown = sorted(sorted(found, key=lambda each: each.is_routine)[:MOST_LISTED], key=lambda each: -each.at)
        rows: list[Styled] = [(lead, "lead"), *((each.row, "plain") for each in shown)]
        unwatched = ", ".join(_name(place) for place in places if not asked.fleet.is_watched(place))
        notes: list[Styled] = [
            (say("changes.unwatched", places=unwatched) if unwatched else None, "warning"),
            (None if found else say("changes.blind_spots"), "muted"),
        ]
        lines = (*locale.lines(rows), *locale.and_more(len(found), MOST_LISTED), *locale.lines(notes))
        return Card(title=title, lines=lines)


def _visible_objects(asked: Asked, places: Sequence[Place], survey: Survey) -> dict[Place, set[tuple[str, str]]]:
    """What belongs to the workloads that the person may see. A ConfigMap's name does not tell whose it is."""
    services = asked.fleet.objects(places, "Service", survey.unknown)
    autoscalers = asked.fleet.objects(places, "HorizontalPodAutoscaler", survey.unknown)
    visible = {place: set[tuple[str, str]]() for place in places}
    for target in survey.found:
        if (place := target.place) not in survey.unknown and asked.may("status", target):
            visible[place] |= objects_of(target.workload, services[place], autoscalers[place])
    return visible


def _in(place: Place, what: Phrase) -> Phrase:
    return say("changes.in", place=_name(place), what=what)


def _name(place: Place) -> str:
    return f"{place.cluster}/{place.namespace}"
