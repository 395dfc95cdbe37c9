"""Suspends a CronJob's schedule, for good or for a time, and resumes it."""

import json

from bot.fleet.jobs import Batch, times_of
from bot.fleet.lookup import Fleet, Survey, Target
from bot.fleet.runs import active_runs, search_jobs
from bot.model.checks import Fact, ReadsBack
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.operations.operation import CHANGE, Operation, Planning, Remedy
from bot.operations.takeover import Held, require_lifetime, temporary_in_force

SUSPEND = ("spec", "suspend")


class SuspendJob(Operation):
    name = "suspend-job"
    takes = CHANGE | {"duration_s"}
    also_needs = ("scale",)
    remedies = {"suspend-job": Remedy("suspend(?:ed)?(?:[ -]job)?|暂停定时任务")}

    def command(self, target: str | Phrase) -> Phrase:
        return say("command.suspend-job", target=target)

    def search(self, fleet: Fleet, intent: Intent) -> Survey:
        return search_jobs(fleet, intent)

    def plan(self, target: Target, planning: Planning) -> Plan:
        plan, hold_s = _plan(target, planning, suspend=True), planning.intent.duration_s
        require_lifetime(planning.intent, say("ask.suspend_for", name=target.workload.name))
        active = active_runs(Batch.of(target.workload), target.nearby("Job"))
        plan = plan.but(context=(*plan.context, *(say("detail.run_goes_on", job=job.name) for job in active[:1])))
        if hold_s is None:
            return plan
        resumed = ReadsBack(fact=Fact(target=plan.workload, path=SUSPEND, value=False))
        warnings = (*plan.warnings, say("warn.missed_run"))
        plan = plan.but(hold_s=hold_s, recovery_checks=(resumed,), undo=say("undo.suspend_for"), warnings=warnings)
        return plan.lasting(hold_s)

    def way_back(self, plan: Plan) -> Intent:
        return Intent(action=ResumeJob.name)


class ResumeJob(Operation):
    name = "resume-job"
    also_needs = ("scale",)
    remedies = {"resume-job": Remedy("resumed?(?:[ -]job)?|恢复定时任务")}

    def command(self, target: str | Phrase) -> Phrase:
        return say("command.resume-job", target=target)

    def search(self, fleet: Fleet, intent: Intent) -> Survey:
        return search_jobs(fleet, intent)

    def plan(self, target: Target, planning: Planning) -> Plan:
        plan = _plan(target, planning, suspend=False)
        return plan.but(warnings=(*plan.warnings, say("warn.missed_run")))

    def way_back(self, plan: Plan) -> Intent:
        return Intent(action=SuspendJob.name)


def _plan(target: Target, planning: Planning, *, suspend: bool) -> Plan:
    """Plan the change for good. It takes over from a suspension that is for a time."""
    cron_job, name = target.workload, target.workload.name
    if cron_job.kind != "CronJob":
        raise Refusal(say("refuse.not_a_cron_job", name=name))
    earlier = temporary_in_force(target, planning, SuspendJob.name)
    held = Held.under(earlier, cron_job)
    if not (steps := held.set({SUSPEND: suspend})):
        raise Refusal(say("refuse.suspended", name=name) if suspend else say("refuse.not_suspended", name=name))
    schedule = times_of(cron_job)
    patch = json.dumps({"spec": {"suspend": suspend}})
    return Plan(
        action=SuspendJob.name if suspend else ResumeJob.name,
        place=target.place,
        workload=cron_job.ref,
        steps=tuple(steps),
        checks=(ReadsBack(fact=Fact(target=cron_job.ref, path=SUSPEND, value=suspend)),),
        premises=tuple(held.premises(SUSPEND)),
        takes_over=earlier.number if earlier and held.held else None,
        headline=say("suspend_job", schedule=schedule) if suspend else say("resume_job", schedule=schedule),
        undo=say("undo.suspend") if suspend else say("undo.resume"),
        details=(say("detail.takes_over", task=earlier.id),) if earlier and held.held else (),
        kubectl=(f"kubectl -n {cron_job.namespace} patch {cron_job.kubectl_name} -p '{patch}'",),
    )
