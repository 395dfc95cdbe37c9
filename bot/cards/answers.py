"""The cards that answer a question."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime

from bot.cards.task_card import title_of
from bot.cards.voice import Voice
from bot.model.card import Button, Card, Line
from bot.model.intent import Intent
from bot.model.kube import WORKLOAD_KINDS, KubeObject, last_seen
from bot.model.phrase import Phrase, say
from bot.model.site import Place
from bot.model.staff import Person
from bot.model.task import Task
from bot.model.trace import Event

MOST_ROWS = 10


def events_card(
    title: str, events: Sequence[KubeObject], asked: Intent, unknown: Mapping[Place, str], voice: Voice
) -> Card:
    filters = [
        *([say("filter.since", within=asked.since_s)] if asked.since_s else []),
        *([say("filter.words", words=asked.grep)] if asked.grep else []),
    ]
    lines = [
        *_event_lines(events, voice, MOST_ROWS),
        *voice.and_more(len(events), MOST_ROWS),
        *unknown_lines(unknown, voice),
    ] or [Line(text=voice(say("events.none")))]
    return Card(title=title, lines=(*lines, *(Line(text=voice(note), style="muted") for note in filters)))


def _event_lines(events: Iterable[KubeObject], voice: Voice, most: int) -> Iterator[Line]:
    # Each new pod makes four routine events, which must not push out a warning or the change behind them.
    telling = sorted(events, key=lambda event: (_is_telling(event), last_seen(event)), reverse=True)[:most]
    for event in sorted(telling, key=last_seen, reverse=True):
        count = event["series", "count"] or event.body.get("count") or 1
        phrase = say(
            "events.row",
            at=last_seen(event),
            reason=f"{event.body.get('reason', '')}{f' ×{count}' if count > 1 else ''}",
            about=event["involvedObject", "name"] or "",
            message=event.body.get("message", ""),
        )
        yield Line(text=voice(phrase), style="warning" if event.body.get("type") == "Warning" else "plain")


def _is_telling(event: KubeObject) -> bool:
    return event.body.get("type") == "Warning" or event["involvedObject", "kind"] in WORKLOAD_KINDS


def logs_card(title: str, notes: Sequence[Phrase], logged: Sequence[str], voice: Voice) -> Card:
    lines = [Line(text=voice(note), style="muted") for note in notes]
    lines += [] if logged else [Line(text=voice(say("logs.empty")))]
    return Card(title=title, lines=tuple(lines), excerpt="\n".join(logged))


def tasks_card(tasks: Sequence[Task], voice: Voice, lead: Phrase | None = None, *, endable: bool = False) -> Card:
    lines = [Line(text=voice(lead), style="lead")] if lead else []
    for task in tasks[:MOST_ROWS]:
        plan = task.last_plan
        what = plan and say("tasks.plan", where=title_of(plan.place, plan.workload.name), what=plan.headline)
        row = say(
            "tasks.row",
            task=task.reference,
            state=say(f"state.{task.state}"),
            what=what or task.intent.service or task.intent.action,
            who=task.authors[0].label,
        )
        lines.append(Line(text=voice(row), style="muted" if task.outcome else "plain"))
    buttons = [
        Button(
            action="recover", label=voice(say("button.end", task=task.id)), value=str(task.pointer()), style="danger"
        )
        for task in (tasks[:MOST_ROWS] if endable else ())
    ]
    lines += voice.and_more(len(tasks), MOST_ROWS) if tasks else [Line(text=voice(say("tasks.none")))]
    return Card(title=voice(say("tasks.title")), lines=tuple(lines), buttons=tuple(buttons))


def whoami_card(person: Person, account: str, channel: str, rights: Mapping[str, Sequence[str]], voice: Voice) -> Card:
    teams = ", ".join(person.teams) or "–"
    rows = [
        say("whoami.account", account=account, staff=person.id, channel=channel),
        say("whoami.roles", roles=", ".join(person.roles) or "–", teams=teams),
        *(say("whoami.rights", where=where, rights=", ".join(held) or "–") for where, held in rights.items()),
    ]
    return Card(title=person.label, lines=tuple(Line(text=voice(row)) for row in rows))


def help_card(service: str, skills: int, voice: Voice) -> Card:
    rows = [
        say("help.ask", service=service),
        say("help.change", service=service),
        say("help.drill", service=service, count=skills),
        say("help.decide"),
        say("help.more", service=service),
    ]
    lines = (Line(text=voice(say("help.lead")), style="lead"), *(Line(text=voice(row)) for row in rows))
    return Card(title="Muster", lines=lines)


def unknown_lines(unknown: Mapping[Place, str], voice: Voice) -> list[Line]:
    causes = {(place.cluster, why) for place, why in unknown.items()}
    return [
        Line(text=voice(say("unknown.cluster", cluster=name, why=why)), style="warning") for name, why in sorted(causes)
    ]


def with_timeline(card: Card, events: Sequence[Event], voice: Voice) -> Card:
    """The card has the latest figures already, so this is only what was heard, decided and done."""
    told = [event for event in events if event.kind in ("heard", "decided", "did")]
    rows = [
        say("trace.row", at=f"{datetime.fromtimestamp(event.at, voice.zone):%H:%M:%S}", what=event.said.phrase)
        for event in told
    ]
    if len(rows) > MOST_ROWS:
        rows[2 : 3 - MOST_ROWS] = [say("more", count=len(rows) - MOST_ROWS + 1)]
    return card.model_copy(update={"lines": (*card.lines, *(Line(text=voice(row), style="muted") for row in rows))})
