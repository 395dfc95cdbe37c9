"""Suspends a CronJob's schedule, for good or for a time, and resumes it."""

from bot.model.phrase import Phrase, say
from bot.operations.operation import CHANGE, Operation, Remedy


class SuspendJob(Operation):
    name = "suspend-job"
    takes = CHANGE | {"duration_s"}
    also_needs = ("scale",)
    remedies = {"suspend-job": Remedy("suspend(?:ed)?(?:[ -]job)?|暂停定时任务")}

    def command(self, target: str | Phrase) -> Phrase:
        return say("command.suspend-job", target=target)


class ResumeJob(Operation):
    name = "resume-job"
    also_needs = ("scale",)
    remedies = {"resume-job": Remedy("resumed?(?:[ -]job)?|恢复定时任务")}

    def command(self, target: str | Phrase) -> Phrase:
        return say("command.resume-job", target=target)
