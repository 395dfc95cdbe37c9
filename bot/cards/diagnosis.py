"""The parts that an incident's card and the answer to "what is wrong?" share."""

from collections.abc import Iterator, Sequence
from functools import reduce

from bot.cards.locale import Locale, Styled
from bot.model.card import Button, LineStyle, head
from bot.model.cause import Cause
from bot.model.incident import Advice, Diagnosis, Incident, RemedyCount, Source
from bot.model.kinds import JOB_KINDS
from bot.model.message import CardAction
from bot.model.phrase import Phrase, say, verbatim
from bot.operations import REMEDIES

MOST_CAUSES = 3
CHANGES_BESIDE_A_CAUSE = 2
MOST_EXCEPTIONS = 2
LONGEST_CAUSE = 60


def advice_for(advice: Advice, diagnosis: Diagnosis) -> Iterator[Styled]:
    yield advice.clue, "plain"
    yield from advice_lines(advice) if advice.counts or not diagnosis.causes else ()
    if diagnosis.rollback_to is None and any(count.helps and count.action == "rollback" for count in advice.counts):
        yield say("incident.no_way_back"), "warning"


def findings(diagnosis: Diagnosis, *, leads: bool = False) -> Iterator[Styled]:
    """The cause first, then what changed, then the symptoms. With `leads`, the first line is the card's lead."""
    style: LineStyle = "lead" if leads else "warning"
    yield from cause_lines(diagnosis.causes, style)
    yield _without_a_cause(diagnosis), style if leads else "plain"
    changes = diagnosis.changes[:CHANGES_BESIDE_A_CAUSE] if diagnosis.causes else diagnosis.changes
    yield from ((finding, "plain") for finding in (*changes, diagnosis.readiness))
    yield from ((problem, "warning") for problem in (*diagnosis.problems, diagnosis.unchecked))
    yield from ((remark, "muted") for remark in diagnosis.remarks)
    is_all_ruled_out = diagnosis.code == "unknown" and not diagnosis.unchecked
    yield say("cause.ruled_out") if is_all_ruled_out else None, "muted"


def cause_lines(causes: Sequence[Cause], style: LineStyle) -> Iterator[Styled]:
    """The first cause, followed to its root and with its evidence, and then a line for each of the others."""
    for first in causes[:1]:
        yield say("cause.lead", what=_dated(first)), style
        for link in first.chain:
            if link.callee and link.because:
                yield say("cause.behind", callee=link.callee.name, what=_dated(link.because)), "warning"
        if callee := first.root_callee:
            yield from (
                (say("cause.behind", callee=callee.name, what=line), "plain") for line in first.root.evidence[:1]
            )
        yield from ((line, "plain") for line in first.evidence)
    yield from ((say("cause.also", what=_dated(cause)), "warning") for cause in causes[1:MOST_CAUSES])


def _dated(cause: Cause) -> Phrase:
    return say("cause.dated", what=cause.what, at=cause.since) if cause.since else cause.what


def _without_a_cause(diagnosis: Diagnosis) -> Phrase | None:
    if diagnosis.code == "healthy":
        return say("cause.healthy" if diagnosis.is_whole else "cause.idle")
    return say("cause.unsure" if diagnosis.unchecked else "cause.unknown") if diagnosis.code == "unknown" else None


def suggestions(incident: Incident, locale: Locale, *, with_fix: bool = True) -> Iterator[Button]:
    """A button for the diagnosis's fix, and for each other remedy that has helped before. None is offered twice."""
    alerting = incident.alerting
    if alerting is None or alerting.target is None or alerting.drill or incident.state != "open":
        return
    fix = alerting.diagnosis.fix if alerting.diagnosis else None
    if fix and with_fix and fix.remedy not in incident.results:
        yield incident_button("try", locale(fix.label), incident, fix.remedy).but(style="primary")
    ruled_out = {*incident.results, *(() if alerting.diagnosis and alerting.diagnosis.rollback_to else ["rollback"])}
    offered = {name for name, operation in REMEDIES.items() if operation.remedies[name].has_button}
    for count in alerting.advice.counts if alerting.target.kind not in JOB_KINDS else ():
        if count.helps and count.action in offered - ruled_out and not (fix and fix.remedy == count.action):
            label = locale(say("button.try", action=action_name(count.action)))
            yield incident_button("try", label, incident, count.action).but(style="default" if fix else "primary")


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
