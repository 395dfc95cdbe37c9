"""Ranks services by how badly they would take a fault, or shows one's risks with the drills that prove them."""

from collections.abc import Iterator

from bot.cards.locale import Styled, title_of, unknown_lines
from bot.diagnosis.health import unchecked_in
from bot.model.action import WORKLOAD
from bot.model.base import Place
from bot.model.card import Button, Card
from bot.model.drill_result import Trial
from bot.model.intent import Intent
from bot.model.phrase import Phrase, say
from bot.operations.game_day import GameDay
from bot.questions.offers import offer
from bot.questions.question import Asked, Question
from bot.resilience.proposal import Proposal, propose_drills
from bot.resilience.ranking import Ranked, assess_one, rank
from bot.resilience.results import FADES_IN_S, SHORTEST_PASS_S, Evidence, title_of_trial
from bot.resilience.score import BEST, FOR_A_FAILURE, FOR_A_PASS, UNTESTED, Assessment

MOST_RANKED = 6
MOST_OPENED = 3
MOST_RESULTS = 4
MOST_DRILLS = 5
"""With the game day, as many buttons as every platform can show."""


class WeakSpots(Question):
    name = "weak-spots"
    rank = 9
    takes = WORKLOAD
    examples = ("example.weakest", "example.weak_spots")
    refines = "status"
    words = (
        r"\bweak(?:est(?: (?:spot|point|link)s?)?| ?(?:spot|point|link)s?|ness(?:es)?)\b|\bsingle points? of failure\b",
        r"\b(?:fragile|brittle|resilien(?:t|ce|cy)|robust(?:ness)?|fault[ -]toleran(?:t|ce)|spofs?)\b",
        r"\b(?:drill|test) (?:next|first)\b|\b(?:survive|withstand) (?:an? )?(?:failure|fault|outage)s?\b",
        r"\b(?:how|least) reliable\b|\bhighly available\b|\blikel(?:y|iest) to (?:break|fail)\b",
        r"\b(?:never|not) (?:been )?drilled\b|(?:没有?|未)演练过|(?:靠谱|高可用|够稳)(?=吗)|够不够稳|经得起",
        # 还抗得住吗 asks how it is now.
        r"(?<![还前在不能])(?:[抗扛顶撑]不[抗扛顶撑]得住|能不能[抗扛顶撑]得?住|能?[抗扛顶撑]得?住(?=(?:故障)?[吗么?]))",
        r"薄弱|脆弱|最弱|弱点|短板|韧性|健壮性?|容错能力",
        r"单点(?=风险|故障|吗)|(?<=没有|哪些)单点|隐患|风险点|该演练(?:什么|啥|哪[些个])",
    )

    def answer(self, asked: Asked) -> Card:
        return _service_card(asked) if asked.intent.service else _ranking_card(asked)


def _ranking_card(asked: Asked) -> Card:
    locale, places = asked.locale, asked.places()
    ranking = rank(asked.examiner(), places, asked.intent.kind)
    rows, is_one_place = ranking.rows, len(places) == 1
    lead = say("weak.ranked", count=len(rows), passed=sum(row.has_passed for row in rows)) if rows else say("weak.none")
    shown = {_named(row, places): row for row in rows[:MOST_RANKED]}
    notes: list[Styled] = [
        (unchecked_in(ranking.unchecked), "warning"),
        (say("weak.idle", count=ranking.idle) if ranking.idle else None, "muted"),
        (say("answer.withheld") if ranking.withheld else None, "muted"),
        (_rule(), "muted"),
    ]
    title = locale(say("weak.title"))
    return Card(
        title=title_of(places[0], title) if is_one_place else title,
        tone="warning" if ranking.unknown or any(row.score < UNTESTED for row in rows) else "neutral",
        lines=(
            *locale.lines([(lead if rows or not ranking.unknown else None, "lead")]),
            *(locale.line(_ranked_row(asked, name, row)) for name, row in shown.items()),
            *locale.and_more(len(rows), MOST_RANKED),
            *unknown_lines(ranking.unknown, locale),
            *locale.lines(notes),
        ),
        buttons=tuple(_opener(asked, name, row) for name, row in list(shown.items())[:MOST_OPENED]),
    )


def _named(row: Ranked, places: list[Place]) -> str:
    """With as much of its place as tells it from the others."""
    namespaces = {place.namespace for place in places if place.cluster == row.place.cluster}
    cluster = row.place.cluster if any(place.cluster != row.place.cluster for place in places) else ""
    return "/".join(filter(None, (cluster, row.place.namespace if len(namespaces) > 1 else "", row.name)))


def _ranked_row(asked: Asked, name: str, row: Ranked) -> Phrase:
    worst, *others = row.reasons or (say("weak.no_risk") if row.has_passed else say("weak.untested"),)
    if isinstance(worst, Trial):
        worst = say("weak.failed", fault=title_of_trial(worst, asked.skills))
    reasons = say("weak.and_more", worst=worst, count=len(others)) if others else worst
    return say("weak.row", score=row.score, name=name, reasons=reasons)


def _opener(asked: Asked, name: str, row: Ranked) -> Button:
    intent = Intent(action=WeakSpots.name).but(service=row.name, kind=row.kind, **row.place.model_dump())
    return offer(asked, say("weak.open", name=name), intent)


def _service_card(asked: Asked) -> Card:
    target, locale = asked.target(WeakSpots.right), asked.locale
    title = title_of(target.place, target.workload.name)
    if not target.workload.desired:
        return Card(title=title, lines=(locale.line(say("weak.scaled_to_zero"), "lead"),))
    assessment = assess_one(asked.examiner(), target)
    proposal = propose_drills(target, assessment, asked.skills, asked.why_not)
    notes: list[Styled] = [
        (say("weak.refused", why=proposal.refusals[0]) if proposal.refusals else None, "muted"),
        (_rule(), "muted"),
    ]
    return Card(
        title=title,
        tone="bad" if assessment.failures else "warning" if assessment.findings or assessment.unread else "neutral",
        lines=locale.lines([*_assessed(asked, assessment), *notes]),
        buttons=tuple(_drill_buttons(asked, target.pin(Intent(action=GameDay.name)), proposal)),
    )


def _assessed(asked: Asked, assessment: Assessment) -> Iterator[Styled]:
    def result(evidence: Evidence) -> Phrase:
        last = evidence.result
        about = {"drill": title_of_trial(last.trial, asked.skills), "task": f"E{last.task}", "at": last.at}
        points = round(evidence.weight * (FOR_A_PASS if evidence.is_a_pass else FOR_A_FAILURE))
        return Phrase(key="weak.pass" if evidence.is_a_pass else "weak.failure", values={**about, "points": points})

    yield say("weak.score", score=assessment.score, best=BEST), "lead"
    yield from ((result(each), "warning") for each in assessment.failures[:MOST_RESULTS])
    for risk, finding in assessment.findings.items():
        yield say("weak.finding", points=risk.points, what=finding.what, fix=finding.fix), "plain"
    for risk in assessment.unread:
        yield say("weak.unread_risk", points=risk.points, risk=say(risk.wording)), "warning"
    yield unchecked_in(assessment.unchecked), "warning"
    yield from ((result(each), "plain") for each in assessment.passes[:MOST_RESULTS])
    if left_out := sum(len(results[MOST_RESULTS:]) for results in (assessment.failures, assessment.passes)):
        yield say("more", count=left_out), "muted"
    if (last := assessment.uncounted) and last.held == "yes" and (hold_s := last.trial.duration_s):
        yield say("weak.too_short", task=f"E{last.task}", hold=hold_s, least=SHORTEST_PASS_S), "plain"
    elif last:
        yield say("weak.no_verdict", task=f"E{last.task}"), "plain"
    elif not assessment.evidence:
        yield say("weak.never_drilled", days=FADES_IN_S // 86400), "plain"


def _drill_buttons(asked: Asked, game_day: Intent, proposal: Proposal) -> Iterator[Button]:
    for drill in proposal.proofs[:MOST_DRILLS]:
        yield offer(asked, drill.label, drill.intent)
    if proposal.game_day(asked.guard.limits):
        yield offer(asked, say("weak.game_day"), game_day).but(style="primary")


def _rule() -> Phrase:
    days = FADES_IN_S // 86400
    return say("weak.rule", untested=UNTESTED, gain=FOR_A_PASS, least=SHORTEST_PASS_S, loss=FOR_A_FAILURE, days=days)
