"""Answers a question at once, from the live clusters and under the asker's rights."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from bot.app import diagnose, health, unreadable, visibility
from bot.app.context import App
from bot.cards import answers
from bot.cards.task_card import kubectl_of, task_card, title_of
from bot.cards.voice import Voice
from bot.model.base import Language
from bot.model.card import Card, Line
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kube import KubeObject, last_seen
from bot.model.log_text import matching
from bot.model.message import Conversation
from bot.model.phrase import say
from bot.model.redaction import redact
from bot.model.staff import Person
from bot.model.task import ACTIVE, WAITING, task_number
from bot.planning.logs import read_log

RECENT_TASKS = 5


@dataclass(frozen=True)
class Private:
    """A card for the asker alone."""

    card: Card


def answer(
    app: App, intent: Intent, person: Person, user_id: str, conversation: Conversation, language: Language
) -> Card | Private:
    voice = app.voice(language)
    if intent.action == "logs" and not intent.node:
        card = _logs(app, intent, person, conversation, voice)
    else:
        card = _with_unread(_card(app, intent, person, user_id, conversation, voice), intent.unread, voice)
    if intent.read_by:
        card = _with_footnote(card, voice(say("model.was_used", model=intent.read_by)))
    return Private(card) if intent.action == "logs" and not app.site.channel(conversation).logs else card


def _with_unread(card: Card, words: str, voice: Voice) -> Card:
    return _with_footnote(card, voice(say("answer.unread", words=words)), "warning") if words else card


def _with_footnote(card: Card, text: str, style: Literal["muted", "warning"] = "muted") -> Card:
    return card.model_copy(update={"lines": (*card.lines, Line(text=text, style=style))})


def _card(app: App, intent: Intent, person: Person, user_id: str, conversation: Conversation, voice: Voice) -> Card:
    if intent.node:
        return health.of_node(app, intent, person, voice)
    match intent.action:
        case "help":
            example = next(iter(app.services_for(person)), "checkout")
            return answers.help_card(example, len(app.skills), voice)
        case "whoami":
            return _whoami(app, person, user_id, conversation, voice)
        case "tasks":
            return _tasks(app, intent, person, voice)
        case "diagnose" if intent.service:
            return diagnose.on_request(app, intent, person, user_id, conversation, voice)
        case "events":
            return _events(app, intent, person, voice)
    return (health.of_service if intent.service else health.of_everything)(app, intent, person, voice)


def _events(app: App, intent: Intent, person: Person, voice: Voice) -> Card:
    if not intent.service:
        return _warnings(app, intent, person, voice)
    survey = visibility.look_up(app, intent, person)
    events = [event for found in survey.each(lambda target: target.events(target.pods())) for event in found]
    name = intent.pod or intent.service
    title = title_of(survey.found[0].place, name) if len(survey.found) == 1 else name
    return answers.events_card(title, _asked_for(intent, events, app.now()), intent, survey.unknown, voice)


def _warnings(app: App, intent: Intent, person: Person, voice: Voice) -> Card:
    places = visibility.readable_places(app, intent, person)
    partly_seen = [place for place in places if not visibility.sees_everything(app, person, place)]
    survey = app.fleet.survey(partly_seen)
    events = [
        event
        for place, found in app.fleet.objects(places, "Event", survey.unknown, "type=Warning").items()
        for event in found
        if visibility.sees_object(app, person, place, event["involvedObject", "name"] or "", survey)
    ]
    card = answers.events_card(
        voice(say("events.title")), _asked_for(intent, events, app.now()), intent, survey.unknown, voice
    )
    return _with_footnote(card, voice(say("answer.withheld"))) if partly_seen else card


def _asked_for(intent: Intent, events: list[KubeObject], now: float) -> list[KubeObject]:
    def text(event: KubeObject) -> str:
        return redact(" ".join(str(event.body.get(key, "")) for key in ("type", "reason", "message")))

    return [
        event
        for event in events
        if intent.pod in (None, event["involvedObject", "name"])
        and (intent.service or intent.kind in (None, event["involvedObject", "kind"]))
        and (intent.since_s is None or last_seen(event) >= now - intent.since_s)
        and (intent.grep is None or matching(intent.grep, text(event)))
    ]


def _logs(app: App, intent: Intent, person: Person, conversation: Conversation, voice: Voice) -> Card:
    if not intent.service:
        raise Refusal(say("ask.target"))
    target = app.fleet.locate(intent, app.site.channel(conversation).cluster)
    app.guard.require(person, "logs", target.place, target.workload.name)
    log = read_log(target, intent)
    card = answers.logs_card(title_of(target.place, target.workload.name), log.notes, log.lines, voice)
    return _with_unread(card, log.unread, voice)


def _tasks(app: App, intent: Intent, person: Person, voice: Voice) -> Card:
    visible = partial(app.may_see, person)
    with app.store.read() as tx:
        if intent.task is None:
            live = tx.tasks.in_states((*ACTIVE, *WAITING))
            ended = [task for task in tx.tasks.latest(RECENT_TASKS + len(live)) if task.outcome]
            return answers.tasks_card(list(filter(visible, live + ended[:RECENT_TASKS])), voice)
        task = tx.tasks.get(task_number(intent.task))
    unreadable.require_readable(app, task_number(intent.task))
    if task is None or not visible(task):
        raise Refusal(say("refuse.no_task"))
    # A copy that is never updated must not offer buttons.
    still = {"buttons": (), "feedback_hint": "", "excerpt": kubectl_of(task)}
    card = task_card(task, voice).model_copy(update=still)
    with app.store.read() as tx:
        card = answers.with_timeline(card, tx.traces.of(task.number), voice)
    if usage := task.model_usage:
        return _with_footnote(card, voice(say("model.usage", calls=usage.calls, tokens=usage.tokens, cost=usage.cost)))
    return card


def _whoami(app: App, person: Person, user_id: str, conversation: Conversation, voice: Voice) -> Card:
    rights = {}
    for place in app.site.places:
        where = f"{place.env.upper()} · {place.cluster}/{place.namespace}"
        rights[where] = general = app.guard.rights_of(person, place, "")
        for team in person.teams:
            if (held := app.guard.rights_of(person, place, team)) != general:
                rights[f"{where} · {team}"] = held
    account, channel = (f"{conversation.platform}:{name}" for name in (user_id, conversation.channel))
    return answers.whoami_card(person, account, channel, rights, voice)
