"""Hands a game day's report to the API and the console, which have checked that the person may see the task."""

from bot.gamedays.report import Report
from bot.model.api import ReportFormat
from bot.model.task import Task
from bot.requests.request import RequestContext


def report_of(ctx: RequestContext, task: Task, form: ReportFormat) -> str | None:
    """None unless the task is a game day that has begun."""
    if not (task.parts and task.progress):
        return None
    return Report(task, ctx.locale(task.language), ctx.skill_set.library.documents, ctx.simulated).written_as(form)
