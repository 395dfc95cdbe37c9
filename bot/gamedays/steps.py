"""Gives a game day its parts, from its sentence, its file or its service's weak spots, before it is planned."""

from dataclasses import dataclass

from bot.config.errors import SetupError
from bot.gamedays import files
from bot.model.errors import Refusal, unmet
from bot.model.intent import Intent
from bot.model.phrase import say, verbatim
from bot.model.task import MOST_CHOICES, Choice, Unclear
from bot.nlu.game_days import read_steps, split_steps
from bot.operations.game_day import GameDay
from bot.resilience.proposal import propose_drills
from bot.resilience.ranking import assess_one
from bot.tasks import propose
from bot.tasks.context import Extension, Speaker, TaskContext


@dataclass
class GameDaySteps(Extension):
    ctx: TaskContext

    def complete(self, intent: Intent, speaker: Speaker) -> Intent:
        if intent.action != GameDay.name or intent.parts:
            return intent
        day = GameDay.of(intent)
        steps = list(split_steps(day.steps or ""))
        if intent.service and not (steps or day.file):
            return self._proposed(intent, speaker)
        if not steps:
            intent, steps = self._from_file(intent, day.file)
        self.ctx.guard.require_few_enough(len(steps))
        parts = read_steps(steps, intent.service, self.ctx.reader.read)
        return intent.but(parts=parts, steps=None)

    def _proposed(self, intent: Intent, speaker: Speaker) -> Intent:
        """The game day that would prove the service's weak spots."""
        asked = propose.asked(self.ctx, intent, speaker, "")
        target = asked.target("status")
        proposal = propose_drills(target, assess_one(asked.examiner(), target), asked.skills, asked.why_not)
        if not (steps := proposal.game_day(self.ctx.guard.limits)):
            raise unmet(say("weak.nothing_to_run", service=target.workload.name, why=next(iter(proposal.refusals), "")))
        hypothesis = GameDay.of(intent).hypothesis or asked.locale(say("weak.hypothesis", service=target.workload.name))
        return target.pin(intent).but(parts=steps, hypothesis=hypothesis)

    def _from_file(self, intent: Intent, name: str | None) -> tuple[Intent, list[str]]:
        """The request with what its file says, and the file's steps. The request may add a target, but change none."""
        folder = self.ctx.site.game_days
        known = files.files_in(folder)
        if name is None or name not in known:
            raise _which_file(intent, name, list(known))
        try:
            written = files.load(known[name])
        except SetupError as error:
            raise unmet(say("game_day.bad_file", why=str(error).replace(f"{folder}/", ""))) from None
        stated = written.model_dump(exclude={"steps"}, exclude_none=True)
        for key, value in stated.items():
            if intent.stated().get(key, value) != value:
                raise Refusal(say("game_day.file_says", name=name, key=key, value=value))
        return intent.but(**stated), written.steps


def _which_file(intent: Intent, name: str | None, known: list[str]) -> Exception:
    how = say("game_day.how", service=intent.service or say("command.service"))
    prompt = say("game_day.no_such_file", name=name, how=how) if name else how
    if not known:
        return unmet(prompt)
    choices = [Choice(label=verbatim(each), intent=intent.but(file=each)) for each in known[:MOST_CHOICES]]
    return Unclear(say("game_day.which_file", prompt=prompt, names=", ".join(known)), *choices)
