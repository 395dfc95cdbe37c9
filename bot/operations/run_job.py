"""Runs a CronJob now, or a Job again, and follows the run to its result."""

from bot.model.phrase import Phrase, say
from bot.operations.operation import Operation, Remedy


class RunJob(Operation):
    name = "run-job"
    also_needs = ("restart",)
    remedies = {"run-job": Remedy("re-?r[au]n|run[ -]job|重跑")}

    def command(self, target: str | Phrase) -> Phrase:
        return say("command.run-job", target=target)
