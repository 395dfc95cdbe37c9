"""Replaces every pod of a workload with one of the same version."""

from datetime import UTC, datetime

from bot.fleet.lookup import Target
from bot.model.action import Frame
from bot.model.checks import Fact
from bot.model.errors import Refusal
from bot.model.kube import RESTARTED_AT, TEMPLATE, FieldPath, KubeObject
from bot.model.phrase import say
from bot.model.plan import FieldChange, Plan
from bot.operations.operation import Operation, Planning, Remedy
from bot.operations.rollout import image_facts, plan_rollout, require_rolling

STAMP: FieldPath = (*TEMPLATE, "metadata", "annotations", RESTARTED_AT)


def restamp(workload: KubeObject, now: float) -> FieldChange:
    stamp = datetime.fromtimestamp(now, UTC).isoformat(timespec="milliseconds")
    return FieldChange(path=STAMP, before=workload[STAMP], after=stamp)


class Restart(Operation):
    name = "restart"
    rank = 2
    examples = ("example.restart",)
    frames = (Frame("restart|roll", "restart cart"),)
    replaces_pods = True
    remedies = {"restart": Remedy("restart(?:ed)?|重启")}

    def plan(self, target: Target, planning: Planning) -> Plan:
        workload = require_rolling(target)
        if not workload.desired:
            raise Refusal(say("refuse.nothing_to_restart", service=workload.name))
        change = restamp(workload, planning.now)
        return plan_rollout(
            self.name,
            target,
            change,
            facts=[
                Fact(target=workload.ref, path=STAMP, value=change.after),
                *image_facts(workload, workload.template),
            ],
            headline=say("restart", pods=workload.desired, images=workload.main_container.spec["image"]),
            undo=say("undo.restart"),
            kubectl=f"rollout restart {workload.kubectl_name}",
        )
