"""A game day's report: one page of HTML for a manager, and JUnit for a pipeline."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest

from bot.cards import pages, parent_card
from bot.cards.drill_result import drill_answers, held_answer
from bot.cards.locale import Locale
from bot.cards.pages import JUnitCase
from bot.cards.task_card import task_card
from bot.cards.task_lines import people
from bot.model.api import ReportFormat
from bot.model.card import Chart, Tone
from bot.model.held import final_held, service_verdict
from bot.model.phrase import Phrase, say
from bot.model.states import UNRECOVERED
from bot.model.task import Task
from bot.operations.game_day import GameDay
from bot.operations.inject import Inject
from bot.skills.skill import SkillFile


@dataclass(frozen=True)
class _Step:
    name: str
    icon: str
    answer: str
    tone: Tone = "neutral"
    task: str = ""
    """Its task's id, once it has begun."""
    details: tuple[str, ...] = ()
    """What was done."""
    findings: tuple[str, ...] = ()
    charts: tuple[Chart, ...] = ()


@dataclass(frozen=True)
class Report:
    """The report of a game day that has begun, as it now stands."""

    day: Task
    locale: Locale
    skills: Mapping[str, SkillFile]
    simulated: bool = False

    def written_as(self, form: ReportFormat) -> str:
        return self._as_html() if form == "html" else self._as_junit()

    def _as_html(self) -> str:
        day, locale = self.day, self.locale
        assert day.progress is not None
        footnotes = [people(day), *([say("simulated")] if self.simulated else [])]
        return pages.render(
            "bot.gamedays",
            "report.html",
            language=locale.language,
            words={name: locale(phrase) for name, phrase in _HEADINGS.items()},
            card=task_card(day, locale),
            when=locale(say("report.when", at=day.progress.started_at, took=_seconds(day, locale.now))),
            verdict=locale(_VERDICTS[final_held(day) or "unknown"] if day.outcome else say("report.unfinished")),
            outcome=locale(day.outcome) if day.outcome else "",
            hypothesis=locale(self._hypothesis),
            steps=[self._step(index, child) for index, child in self._children],
            fixes=list(dict.fromkeys(map(locale, self._fixes()))),
            footnotes=list(map(locale, footnotes)),
        )

    def _as_junit(self) -> str:
        """One test for each step. Pipelines let a skipped test pass, so one is skipped only after one that did not."""
        day, cases = self.day, list[JUnitCase]()
        for index, child in self._children:
            step = self._step(index, child)
            case = JUnitCase(step.name, "error", step.answer, "\n".join((*step.details, *step.findings)))
            if child is None and any(earlier.result != "passed" for earlier in cases):
                case = case._replace(result="skipped")
            elif child and child.outcome:
                case = case._replace(seconds=_seconds(child, self.locale.now))
                if final_held(child) == "no":
                    case = case._replace(result="failure")
                elif step.tone == "good":
                    case = case._replace(result="passed")
                elif not child.is_verified:
                    case = case._replace(message=self.locale(child.outcome))
            cases.append(case)
        suite = f"{day.id} {self.locale(self._hypothesis)}"
        return pages.junit(suite, GameDay.of(day.intent).file or GameDay.name, cases, _seconds(day, self.locale.now))

    @property
    def _children(self) -> list[tuple[int, Task | None]]:
        return list(zip_longest(range(len(self.day.parts)), self.day.children))

    @property
    def _hypothesis(self) -> Phrase:
        stated = GameDay.of(self.day.intent).hypothesis
        return say("verbatim", text=stated) if stated else say("report.usual_hypothesis")

    def _step(self, index: int, child: Task | None) -> _Step:
        day, locale = self.day, self.locale
        name = locale(say("step.row", number=index + 1, what=parent_card.step_name(day, day.plans[index])))
        icon = parent_card.icon_of(day, child)
        if not (child and child.plan and (progress := child.progress)):
            return _Step(name, icon, locale((child and child.outcome) or say("report.not_run")))
        measured = (*progress.readings, *progress.vitals, *drill_answers(child, progress), *progress.remarks)
        findings = (*measured, *([child.outcome] if child.outcome else []))
        charts, tone = task_card(child, locale).charts, parent_card.tone_of(child)
        answer = locale(held_answer(child) or say(f"state.{child.state}"))
        details = tuple(map(locale, child.plan.details))
        return _Step(name, icon, answer, tone, child.id, details, tuple(map(locale, findings)), charts)

    def _fixes(self) -> Iterator[Phrase]:
        for number, (plan, child) in enumerate(zip(self.day.plans, self.day.children, strict=False), start=1):
            step = parent_card.step_name(self.day, plan)
            yield from (say("fix.in_step", number=number, step=step, what=fix) for fix in self._weaknesses(child))
        for child in self.day.children:
            if child.outcome and (verdict := service_verdict(child)) and verdict.why_unknown:
                yield verdict.why_unknown
        if self.day.outcome and (
            untried := len(self.day.parts) - sum(bool(each.progress) for each in self.day.children)
        ):
            yield say("fix.untried", count=untried)

    def _weaknesses(self, child: Task) -> Iterator[Phrase]:
        """What a step has shown to be wrong, each with the usual cure."""
        plan, progress = child.plan, child.progress
        if not (plan and progress and child.outcome):
            return
        if progress.went_down:
            yield say("fix.went_down", service=plan.workload.name)
        if child.state == "failed":
            yield say("fix.recovery" if child.reason in UNRECOVERED else "fix.failed", why=child.outcome)
        if final_held(child) == "no" and (answer := held_answer(child)):
            skill = self.skills.get(Inject.of(child.intent).fault or "")
            advice = skill and skill.advice(self.locale.language)
            yield say("fix.from_the_skill", answer=answer, advice=advice.replace("`", "")) if advice else answer


def _seconds(task: Task, now: float) -> float:
    return round((task.progress.finished_at or now) - task.progress.started_at, 1) if task.progress else 0


_VERDICTS = {"yes": say("report.held"), "no": say("report.not_held"), "unknown": say("report.unknown")}
_HEADINGS = {
    "title": say("report.title"),
    "hypothesis": say("report.hypothesis"),
    "steps": say("report.steps"),
    "fixes": say("report.fixes"),
    "no_fixes": say("report.no_fixes"),
    "before": say("report.before"),
    "during": say("report.during"),
    "after": say("report.after"),
}
