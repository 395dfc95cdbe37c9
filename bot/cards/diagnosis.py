"""The parts that an incident's card and the answer to "what is wrong?" share."""

from collections.abc import Iterator, Sequence
from functools import reduce

from bot.cards.locale import Locale, Styled
from bot.model.card import Button, head
from bot.model.incident import Advice, Diagnosis, Incident, RemedyCount, Source
from bot.model.message import CardAction
from bot.model.phrase import Phrase, say, verbatim
from bot.operations import REMEDIES

MOST_EXCEPTIONS = 2
LONGEST_CAUSE = 60


def advice_for(advice: Advice, diagnosis: Diagnosis) -> Iterator[Styled]:
    yield from advice_lines(advice)
    if diagnosis.rollback_to is None and any(count.helps and count.action == "rollback" for count in advice.counts):
        yield say("incident.no_way_back"), "warning"


def findings(diagnosis: Diagnosis) -> Iterator[Styled]:
    yield from ((finding, "plain") for finding in (*diagnosis.changes, diagnosis.readiness) if finding)
    yield from ((problem, "warning") for problem in diagnosis.problems)


def suggestions(incident: Incident, locale: Locale) -> Iterator[Button]:
    """A button for each remedy that has helped before, can be planned, and has not been tried in this incident."""
    alerting = incident.alerting
    if alerting is None or alerting.target is None or alerting.drill or incident.state != "open":
        return
    ruled_out = {*incident.results, *(() if alerting.diagnosis and alerting.diagnosis.rollback_to else ["rollback"])}
    offered = {name for name, operation in REMEDIES.items() if operation.remedies[name].has_button}
    for count in alerting.advice.counts:
        if count.helps and count.action in offered and count.action not in ruled_out:
            label = locale(say("button.try", action=action_name(count.action)))
            yield incident_button("try", label, incident, count.action).but(style="primary")


def incident_button(action: CardAction, label: str, incident: Incident, which: str) -> Button:
    typed = f"{action} {incident.id} {which}"
    return Button(action=action, label=label, value=str(incident.pointer(which)), typed=typed)


def advice_lines(advice: Advice) -> Iterator[Styled]:
    if not advice.counts:
        yield say("memory.nothing"), "muted"
        return
    yield say("memory.scoped", scope=_scope(advice), what=""), "muted"
    for count in advice.counts:
        verdict = "count.try" if count.helps else "count.avoid" if count.failed > count.worked else "count.mixed"
        yield say(verdict, count=_counted(count)), "plain"


def warning(advice: Advice, count: RemedyCount, *, similar: bool) -> Phrase:
    """Word, for a plan's card, how its remedy has fared before."""
    return say("memory.scoped", scope=_scope(advice, similar), what=_counted(count))


def action_name(action: str) -> Phrase:
    return say(f"remedy.{action}") if action in REMEDIES else verbatim(action)


def _scope(advice: Advice, similar: bool = True) -> Phrase:
    scope = say("memory.elsewhere" if advice.elsewhere else "memory.here" if similar else "memory.any")
    return say("memory.synthetic", lead=scope) if advice.synthetic else scope


def _counted(count: RemedyCount) -> Phrase:
    """Word a count as "Rollback worked 3/4", with its exceptions and the incidents behind it."""
    sides = [("count.worked", count.worked, count.worked_in), ("count.failed", count.failed, count.failed_in)]
    (key, usual, sources), (_, unusual, exceptions) = sorted(sides, key=lambda side: -side[1])
    said = say(key, action=action_name(count.action), count=usual, of=usual + unusual)
    if usual + unusual == 1:
        said = say("count.one_sample", count=said)
    if exceptions:
        said = say("count.other" if unusual == 1 else "count.others", count=said, sources=_causes(exceptions, unusual))
    ids = verbatim(", ".join(source.id for source in sources))
    said = say("count.from", count=said, sources=_and_more(ids, usual - len(sources)))
    return say("count.unjudged", count=said, unjudged=count.unjudged) if count.unjudged else said


def _causes(exceptions: Sequence[Source], total: int) -> Phrase:
    named = [
        say("count.cause", cause=head(source.cause, LONGEST_CAUSE), incident=source.id)
        if source.cause
        else verbatim(source.id)
        for source in exceptions[:MOST_EXCEPTIONS]
    ]
    joined = reduce(lambda first, second: say("count.two", first=first, second=second), named)
    return _and_more(joined, total - len(named))


def _and_more(sources: Phrase, more: int) -> Phrase:
    return say("count.more", sources=sources, count=more) if more > 0 else sources
