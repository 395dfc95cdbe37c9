"""Runs several drills in turn, on one card. `bot/tasks/parents.py` carries it out."""

from pydantic import Field

from bot.model.action import Name, Words
from bot.model.api import Text
from bot.model.phrase import Phrase, say
from bot.operations.operation import CHANGE, Operation


class GameDay(Operation):
    """Its drills are the intent's `parts`. Planning reads them from `steps` or `file`, or else proposes some."""

    name = "game-day"
    rank = 5
    takes = CHANGE - {"glass"}
    examples = ("example.game_day",)
    made_of = ("inject",)
    exclusive = (("file", "steps"), ("file", "hypothesis"))

    file: Name | None = Field(None, description="The name of a file in the folder `game_days`, without `.yaml`.")
    steps: Text | None = Field(None, description="Its drills, as in: kill one pod, then 80% cpu for 2m")
    hypothesis: Words | None = Field(None, description="What it is meant to show, for its card and its report.")

    def command(self, target: str | Phrase) -> Phrase:
        if self.file:
            return say("command.game_day_file", name=self.file)
        if self.steps:
            return say("command.game_day_steps", target=target, steps=self.steps)
        return say("command.game-day", target=target)
