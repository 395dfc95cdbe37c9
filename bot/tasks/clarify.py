"""Works out what to ask about a request that was only partly understood."""

from collections.abc import Sequence

from bot.cards.locale import Locale
from bot.guard.visibility import workloads_seen
from bot.model.base import Place
from bot.model.card import Card, Line
from bot.model.cron import readings
from bot.model.errors import Refusal
from bot.model.intent import Doubt, Intent
from bot.model.phrase import Phrase, say, verbatim
from bot.model.schedule import LONGEST_NOTICE_S
from bot.model.staff import Person
from bot.model.states import Reason
from bot.model.task import MOST_CHOICES, Choice, Task, Unclear
from bot.nlu.nearest import nearest
from bot.nlu.sentence import Sentence
from bot.operations import command_of
from bot.tasks.context import TaskContext

HOURS_TO_OFFER = (10, 14, 15, 16)
SHORTEST_NOTICE_S = 60


def resolve_doubt(ctx: TaskContext, task: Task, person: Person) -> None:
    """Go on with what was understood, and ask for the one thing that it lacked."""
    doubt = task.intent.doubt or Doubt(kind="no_target")
    intent = task.intent = doubt.partial or task.intent
    places = ctx.fleet.places(intent)  # a namespace that is not listed is refused, whatever else is unclear
    if doubt.kind == "guess":
        prompt = say("ask.guess", model=intent.read_by, command=command_of(intent))
        raise Unclear(prompt, Choice(label=say("choice.yes"), intent=intent))
    if intent.cron and not task.schedule:
        _require_times(intent, intent.cron)
    if intent.service or intent.node:
        return
    if doubt.kind == "unknown_name" and not doubt.candidates and ctx.reader.unknown:
        raise Refusal(_unreadable_names(ctx), Reason.CLUSTER_UNREACHABLE)
    found = workloads_seen(ctx.guard, person, ctx.reader.names, places)
    if doubt.kind == "unknown_name":
        names = [name for name in doubt.candidates if name in found]
        shortened = names and all(doubt.words.lower() in name for name in names)
        prompt = say("ask.matches" if shortened else "ask.name", words=doubt.words)
    elif len(found) <= MOST_CHOICES:
        prompt, names = say("ask.target"), list(found)
    else:
        found = {name: [at for at in places if (at, name) in ctx.reader.troubled] for name, places in found.items()}
        names = [name for name, places in found.items() if places]
        prompt = say("ask.troubled" if names else "ask.target")
    raise Unclear(prompt, *_choices(intent, {name: found[name] for name in names[:MOST_CHOICES]}))


def _require_times(intent: Intent, cron: str) -> None:
    if intent.notice_s is not None and not SHORTEST_NOTICE_S <= intent.notice_s <= LONGEST_NOTICE_S:
        raise Refusal(say("refuse.notice", least=SHORTEST_NOTICE_S, most=LONGEST_NOTICE_S))
    if meanings := readings(cron, HOURS_TO_OFFER):
        choices = (Choice(label=verbatim(time), intent=intent.but(cron=meant)) for time, meant in meanings.items())
        raise Unclear(say("ask.time"), *choices)


def _choices(intent: Intent, found: dict[str, list[Place]]) -> list[Choice]:
    """Offer a button for each workload if they fit, and otherwise for each name. Prod comes last."""
    workloads = [(name, place) for name, places in found.items() for place in places]
    workloads.sort(key=lambda workload: workload[1].env == "prod")
    if len(workloads) > MOST_CHOICES:
        return [
            Choice(label=say("choice.at", service=name, where=_envs(places)), intent=intent.but(service=name))
            for name, places in found.items()
        ]
    return [
        Choice(
            label=say("choice.at", service=name, where=_telling_apart(place, found[name])),
            intent=intent.but(service=name, **place.model_dump()),
        )
        for name, place in workloads
    ]


def _envs(places: Sequence[Place]) -> str:
    return ", ".join(sorted({place.env.upper() for place in places}))


def _telling_apart(place: Place, others: Sequence[Place]) -> str:
    alone = sum(other.env == place.env for other in others) == 1
    return place.env.upper() if alone else f"{place.env.upper()} {place.cluster}/{place.namespace}"


def why_unclear(ctx: TaskContext, intent: Intent) -> Phrase:
    """What to say to a sentence that no single answer would complete."""
    doubt = intent.doubt or Doubt(kind="unread")
    if intent.action == "none":
        return say("not_a_request")
    if doubt.kind in ("several", "unschedulable"):
        return say(f"doubt.{doubt.kind}")
    if doubt.kind == "unknown_name":
        return _unreadable_names(ctx) if ctx.reader.unknown else say("ask.name", words=doubt.words)
    if doubt.kind in ("conflict", "unsupported", "unread", "no_time") and doubt.words:
        return say(f"doubt.{doubt.kind}", words=doubt.words)
    return say("doubt.other")


def with_nearest(why: Phrase, intent: Intent, sentence: Sentence, locale: Locale, *, model_away: bool) -> Card:
    """The reply to an unclear sentence, with the nearest commands, unless it was a negation or is not supported."""
    wanted = sentence.may_ask_in_other_words or (intent.action == "clarify" and not sentence.is_negated)
    wanted &= not (intent.doubt and intent.doubt.kind in ("no_time", "unschedulable"))
    forms = nearest(sentence) if wanted and "unsupported" not in sentence.ordered else []
    commands = " · ".join(locale(command_of(form)) for form in forms)
    lines = [Line(text=locale(why))]
    lines += [Line(text=locale(say("nearest", commands=commands)))] if forms else []
    lines += [Line(text=locale(say("model.away")), style="muted")] if model_away else []
    return locale.notice(why).model_copy(update={"lines": tuple(lines)})


def _unreadable_names(ctx: TaskContext) -> Phrase:
    place, why = next(iter(ctx.reader.unknown.items()))
    return say("unknown.names", cluster=say("unknown.cluster", cluster=place.cluster, why=why))
