"""Lists what a service calls, and what calls it."""

from collections.abc import Iterator

from bot.cards.locale import Styled, title_of
from bot.diagnosis.causes.calls import is_hidden
from bot.diagnosis.dependencies import Dependency
from bot.diagnosis.examiner import Examiner
from bot.diagnosis.health import unchecked_in
from bot.fleet.lookup import Target
from bot.model.action import WORKLOAD
from bot.model.card import Card
from bot.model.errors import ClusterError, Refusal, unreachable
from bot.model.phrase import Phrase, say
from bot.questions.question import MOST_LISTED, Asked, Question


class Dependencies(Question):
    name = "dependencies"
    rank = 10
    takes = WORKLOAD
    examples = ("example.dependencies",)
    refines = "status"
    words = (
        r"\b(?:depends? on|dependenc(?:y|ies)|dependents|deps|rel(?:y|ies) on|callers|(?:up|down)streams?)\b",
        r"\b(?:who|what|which services?)(?:'s| is| are)? (?:calls?|calling|uses?|talks? to) (?:§|it\b)",
        r"\b(?:does|is) (?:§|it) (?:call|calling|talk to|talking to|connect to)\W*$",
        r"依赖|上下游|上游|下游|调用(?:方|关系|链)|(?:谁|哪些服务)在?调用?|调用?了?(?:谁|哪些|什么|啥)",
    )
    needs_service = True

    def answer(self, asked: Asked) -> Card:
        if not asked.intent.service:
            raise Refusal(say("ask.target"))
        target, examiner, locale = asked.target(self.right), asked.examiner(), asked.locale
        try:
            snapshot = examiner.of(target).snapshot
        except ClusterError as error:
            raise unreachable(target.place.cluster, str(error)) from error
        calls = [call for call in snapshot.dependencies if not is_hidden(snapshot, call)]
        callers = list(_callers(asked, examiner, target))
        shown = [name for name, is_seen in callers if is_seen]
        is_whole = len(calls) == len(snapshot.dependencies) and len(shown) == len(callers)
        rows: list[Styled] = [(say("dependencies.total", calls=len(calls), callers=len(shown)), "lead")]
        rows += [_row(call) for call in calls[:MOST_LISTED]]
        more = ["…"] if len(shown) > MOST_LISTED else []
        notes: list[Styled] = [
            (say("dependencies.callers", callers=", ".join([*shown[:MOST_LISTED], *more])) if shown else None, "plain"),
            (unchecked_in(snapshot.unchecked), "warning"),
            (None if is_whole else say("answer.withheld"), "muted"),
            (say("dependencies.how"), "muted"),
        ]
        return Card(
            title=title_of(target.place, target.workload.name),
            lines=(*locale.lines(rows), *locale.and_more(len(calls), MOST_LISTED), *locale.lines(notes)),
        )


def _callers(asked: Asked, examiner: Examiner, target: Target) -> Iterator[tuple[str, bool]]:
    """Each caller in the cluster's listed namespaces, and whether the asker may see it."""
    for place in asked.guard.site.places:
        if place.cluster == target.place.cluster:
            for caller, _ in examiner.resolver(place).callers(target.workload):
                yield (
                    caller.name if place == target.place else f"{place.namespace}/{caller.name}",
                    examiner.may_see(place, caller.name),
                )


def _row(call: Dependency) -> Styled:
    row = say("dependencies.row", address=str(call.address), state=_state(call), origin=call.origin)
    row = say("calls.failed", named=row, count=call.failed_calls) if call.failures else row
    return row, "warning" if call.is_dead or call.failures else "plain"


def _state(call: Dependency) -> Phrase:
    if call.backends:
        return say("reading.ready", readiness=" + ".join(backend.readiness for backend in call.backends))
    if call.is_missing:
        return say("dependencies.absent")
    return say("dependencies.no_workload" if call.service else "dependencies.outside")
