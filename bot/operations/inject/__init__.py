"""Injects a fault, for a drill. What each fault does is in its SKILL.md."""

from pydantic import Field

from bot.fleet.lookup import Target
from bot.model.action import Count, Frame, Name
from bot.model.base import Place
from bot.model.errors import Refusal
from bot.model.peer import PeerText
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.model.task import MOST_CHOICES, Choice, Unclear
from bot.model.workload import Node
from bot.operations.inject.dependency import aimed_at
from bot.operations.inject.outage import outage_subject
from bot.operations.inject.plan import UNITS, Strengths, not_simulated, plan_drill
from bot.operations.inject.probes import SaidProbe, with_probes
from bot.operations.inject.subject import Share, Subject, node_subject, workload_subject
from bot.operations.operation import CHANGE, Operation, Planning
from bot.operations.rollout import require_rolling
from bot.skills.skill import Skill


class Inject(Operation):
    name = "inject"
    rank = 4
    takes = CHANGE | {"node", "zone", "pod", "duration_s"}
    exclusive = (("node", "zone", "pod", "pods", "pods_percent"), ("node", "container"), ("node", "dependency"))
    examples = ("example.burn", "example.kill")
    frames = (
        Frame("inject fault", "inject 80% cpu into cart"),
        Frame("harm pods|count|number|article|percent|half|pod|node", "kill 2 cart pods"),
        Frame("step|set|urge|request|run fault", "给购物车加 200ms 延迟"),
        Frame("fault drill|whatif|probing", "预发 cart 做个丢包演练"),
        Frame("full ^ fault", "max out cpu on cart"),
        Frame("fault duration|by", "cart 丢包 30%，持续 2 分钟", alone=True),
        Frame("harm", "isolate cart from the network", alone=True),
        Frame("inject|drill", "给购物车注入故障"),
    )
    quantities = {"percent": "level", "latency_ms": "delay", "pods": "count", "pods_percent": "share"}

    fault: Name | None = Field(None, description="A name from `muster skills list`.")
    percent: Count | None = Field(None, description="The strength of a fault that has one, such as 80 for CPU.")
    latency_ms: Count | None = Field(None, description="The delay of a network fault.")
    bandwidth_kbps: Count | None = Field(None, description="The cap on bandwidth, in kbit/s.")
    container: Name | None = Field(None, description="One of the pod's containers. By default, the service's own.")
    pods: Count | None = Field(None, description="How many pods to hit.")
    pods_percent: Count | None = Field(None, le=100, description="What share of the pods to hit.")
    dependency: PeerText | None = Field(
        None, description="What a dependency fault is aimed at: a Service, a host or an address, or :PORT, or both."
    )
    probe: SaidProbe | None = Field(
        None, description="What to call during a drill: a workload, a path, or both, as in `frontend /checkout`."
    )

    def command(self, target: str | Phrase) -> Phrase:
        command = self._fault_command(target)
        return say("command.probing", command=command, probe=self.probe) if self.probe else command

    def _fault_command(self, target: str | Phrase) -> Phrase:
        strength = [f"{value}{UNITS[name].strip()}" for name, value in self._strengths.items() if value]
        fault = " ".join(filter(None, (self.fault, *strength)))
        if self.dependency and fault == "dependency-cut":
            command = say("command.cut_off", target=target, dependency=self.dependency)
        else:
            aim = say("command.towards", target=target, dependency=self.dependency) if self.dependency else target
            command = say("command.inject", target=aim, fault=fault)
        if self.container:
            command = say("command.container", command=command, container=self.container)
        if self.pods == 1:
            return say("command.one_pod", command=command)
        if self.pods or self.pods_percent:
            return say("command.pods", command=command, count=self.pods or f"{self.pods_percent}%")
        return command

    def plan(self, target: Target, planning: Planning) -> Plan:
        if (skill := planning.drills.skills.get(self.fault or "")) and skill.does("restart"):
            require_rolling(target)
        watches = [task.plan.watch for task in planning.active_on(target.workload) if task.plan]
        taken = {uid for watch in watches if watch for uid in watch.hit}
        share = Share(planning.intent.pod, self.pods, self.pods_percent, self.container)
        return self.plan_for(workload_subject(share, target, taken), planning)

    def plan_on_node(self, node: Node, places: list[Place], planning: Planning) -> Plan:
        if (skill := self._skill(planning)).does("cut_off", "drain"):
            return self.plan_for(outage_subject(skill, node, places, planning), planning)
        return self.plan_for(node_subject(planning.fleet, [node], places), planning)

    def plan_for(self, subject: Subject, planning: Planning) -> Plan:
        skill = self._skill(planning)
        if skill.needs_dependency:
            subject = aimed_at(self.dependency, subject, planning)
        elif self.dependency:
            raise Refusal(say("refuse.no_dependency", fault=skill.title.phrase))
        return with_probes(plan_drill(skill, self._strengths, subject, planning), self.probe, planning)

    @property
    def _strengths(self) -> Strengths:
        return {name: getattr(self, name) for name in UNITS}

    def _skill(self, planning: Planning) -> Skill:
        """The skill that the request names. Ask for one if it names none that fits its target."""
        intent, drills = planning.intent, planning.drills
        # A node may stand for its zone.
        targets = ("zone",) if intent.zone is not None else ("node", "zone") if intent.node else ("pod", "workload")
        fitting = {name: skill for name, skill in drills.skills.items() if skill.target in targets}
        if self.fault in fitting.keys() & drills.unsimulated:
            raise not_simulated(self.fault)
        if self.fault in fitting:
            return fitting[self.fault]
        # There are too many for buttons, so offer those that do least harm. The others can be typed.
        offered = [skill for skill in fitting.values() if skill.name not in drills.unsimulated]
        offered = [skill for skill in offered if skill.needs_dependency or not self.dependency]
        offered.sort(key=lambda skill: (("low", "medium", "high").index(skill.risk), skill.target != "pod"))
        offered.sort(key=lambda skill: bool(skill.own_right))
        choices = [Choice(label=skill.title.phrase, intent=intent.but(fault=skill.name)) for skill in offered]
        raise Unclear(say("ask.fault"), *choices[:MOST_CHOICES])
