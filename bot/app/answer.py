"""Answers a question at once, from the live clusters and under the asker's rights."""

from dataclasses import dataclass
from functools import partial

from bot.app import diagnose, health, unreadable, visibility
from bot.app.context import App
from bot.cards import answers
from bot.cards.task_card import kubectl_of, task_card, title_of
from bot.cards.voice import Voice
from bot.model.base import Language
from bot.model.card import Card, Line
from bot.model.errors import ClusterError, Refusal
from bot.model.intent import Intent
from bot.model.kube import dig
from bot.model.message import Conversation
from bot.model.phrase import say
from bot.model.staff import Person
from bot.model.task import ACTIVE, WAITING, task_number
from bot.model.workload import Pod

DEFAULT_LOG_LINES = 30
MOST_LOG_LINES = 200
RECENT_TASKS = 5


@dataclass(frozen=True)
class Private:
    """A card for the asker alone."""

    card: Card


def answer(
    app: App, intent: Intent, person: Person, user_id: str, conversation: Conversation, language: Language
) -> Card | Private:
    voice = app.voice(language)
    card = _card(app, intent, person, user_id, conversation, voice)
    if intent.read_by:
        card = _with_footnote(card, voice(say("model.was_used", model=intent.read_by)))
    return Private(card) if intent.action == "logs" and not app.site.channel(conversation).logs else card


def _with_footnote(card: Card, text: str) -> Card:
    return card.model_copy(update={"lines": (*card.lines, Line(text=text, style="muted"))})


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
        case "logs":
            return _logs(app, intent, person, conversation, voice)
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
    title = title_of(survey.found[0].place, intent.service) if len(survey.found) == 1 else intent.service
    return answers.events_card(title, events, survey.unknown, voice)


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
    card = answers.events_card(voice(say("events.title")), events, survey.unknown, voice)
    return _with_footnote(card, voice(say("answer.withheld"))) if partly_seen else card


def _logs(app: App, intent: Intent, person: Person, conversation: Conversation, voice: Voice) -> Card:
    if not intent.service:
        raise Refusal(say("ask.target"))
    target = app.fleet.locate(intent, app.site.channel(conversation).cluster)
    app.guard.require(person, "logs", target.place, target.workload.name)
    name = intent.pod or target.workload.name
    try:
        pods = [pod for pod in target.pods() if intent.pod in (None, pod.name)]
        if not pods:
            raise Refusal(say("logs.no_pods", service=name))
        # The pod most worth reading: one that has crashed, if any has.
        pod = max(
            pods, key=lambda pod: (not pod.terminating, bool(pod.problem and pod.last_exit), pod.ready, pod.restarts)
        )
        container, crashed = _container_to_read(pod, target.workload.main_container_of(pod).name)
        lines = min(intent.log_lines or DEFAULT_LOG_LINES, MOST_LOG_LINES)
        # More than is shown, so that the start of a private key is seen and the whole of it redacted.
        text = target.cluster.logs(pod, container, lines=lines + 100, previous=crashed)
    except ClusterError as error:
        raise Refusal(say("logs.unreadable", pod=name, why=str(error))) from error
    source = say("logs.crashed" if crashed else "logs.current", pod=pod.name, container=container)
    return answers.logs_card(target.place, target.workload.name, source, text, lines, voice)


def _container_to_read(pod: Pod, main: str) -> tuple[str, bool]:
    """Its name, and whether the log to read is that of its previous run."""
    for status in pod.statuses:
        if dig(status, "state", "waiting") is not None and dig(status, "lastState", "terminated"):
            return status["name"], True
    return main, False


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
