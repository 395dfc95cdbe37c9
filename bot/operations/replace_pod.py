"""Evicts one pod of a workload, so that its controller starts another."""

from contextlib import suppress

from bot.fleet.lookup import Target
from bot.fleet.surroundings import tightest_budget
from bot.model.checks import Converged, Fact, Renewed
from bot.model.errors import Conflict, OverBudget, Refusal
from bot.model.kube import REVISION_LABEL, TEMPLATE, dig
from bot.model.phrase import Phrase, say
from bot.model.plan import Evict, Plan
from bot.model.task import MOST_CHOICES, Choice, Unclear
from bot.model.workload import Pod, Workload
from bot.operations.operation import CHANGE, Operation, Planning, Remedy
from bot.operations.rollout import steady_time


class ReplacePod(Operation):
    name = "replace-pod"
    takes = CHANGE | {"pod"}
    also_needs = ("restart",)
    replaces_pods = True
    remedies = {name: Remedy(r"replac(?:e|ed|ing)[ -](?:the |one |a )?pod|(?:替换|重建) ?pod")}

    def plan(self, target: Target, planning: Planning) -> Plan:
        workload, pods = target.workload, target.pods()
        pod = _chosen(target, pods, planning)
        others_ready = sum(other.ready for other in pods if other.uid != pod.uid)
        is_the_last = pod.ready and not others_ready
        if is_the_last and target.place.env == "prod":
            raise Refusal(say("refuse.only_ready_pod", pod=pod.name, service=workload.name))
        past_budget = _is_held_by_budget(target, pod)
        holds_up = _holds_up_a_rollout(workload, pod)
        premises = [Fact.of(pod, ("metadata", "deletionTimestamp")), Fact.of(workload, TEMPLATE)]
        if pod.ready or not others_ready:  # otherwise no count of ready pods would change the decision
            premises.append(Fact.of(workload, workload.traits.counts.ready))
        notices = {
            "warn.only_ready_pod": is_the_last,
            "warn.past_budget": past_budget,
            "warn.pod_data": pod.has_empty_dir,
        }
        return Plan(
            action=self.name,
            place=target.place,
            workload=workload.ref,
            steps=(Evict(target=pod.ref, even_if_ready=True, past_budget=past_budget),),
            checks=(
                Renewed(pod=pod.ref, earlier=tuple(each.uid for each in pods), steady_s=steady_time([pod])),
                *([Converged(rollout=True)] if holds_up else []),
            ),
            premises=tuple(premises),
            headline=say("replace_pod", pod=pod.name),
            undo=say("undo.replace_pod"),
            details=(say("detail.frees_rollout"),) if holds_up else (),
            context=(
                say("detail.pod_now", state=_state(pod), node=pod.node or "–", restarts=pod.restarts),
                say("detail.others_ready", count=others_ready),
            ),
            warnings=tuple(say(key, pod=pod.name) for key, applies in notices.items() if applies),
            kubectl=(f"kubectl -n {pod.namespace} delete pod {pod.name}",),
        )


def _chosen(target: Target, pods: list[Pod], planning: Planning) -> Pod:
    """The pod that the request names, or else the only one, or the odd one. Failing those, ask."""
    intent, service = planning.intent, target.workload.name
    if named := next((pod for pod in pods if pod.name == intent.pod), None):
        if named.terminating or named.finished:
            raise Refusal(say("refuse.pod_stopping" if named.terminating else "refuse.pod_ended", pod=named.name))
        return named
    live = [pod for pod in pods if not (pod.terminating or pod.finished)]
    if not live:
        raise Refusal(say("refuse.no_pod_to_replace", service=service))
    odd = set() if intent.pod else {pod.uid for pod in (live if len(live) == 1 else planning.odd_pods(target))}
    live.sort(key=lambda pod: (pod.uid not in odd, pod.ready, -pod.restarts, pod.name))
    if len(odd) == 1 and live[0].uid in odd:
        return live[0]
    choices = [
        Choice(label=say("choice.pod", pod=pod.name, state=_state(pod)), intent=target.pin(intent).but(pod=pod.name))
        for pod in live[:MOST_CHOICES]
    ]
    raise Unclear(say("ask.other_pod" if intent.pod else "ask.pod", service=service, pod=intent.pod or ""), *choices)


def _state(pod: Pod) -> str:
    return pod.problem.reason if pod.problem else "Ready" if pod.ready else "NotReady"


def _is_held_by_budget(target: Target, pod: Pod) -> bool:
    """Whether a disruption budget refuses to let an unready pod go. For a ready pod, that is a refusal."""
    try:
        with suppress(Conflict):  # the pod has just changed, which is no objection
            target.cluster.evict(pod, dry_run=True)
    except OverBudget as error:
        if not pod.ready:
            return True
        raise Refusal(_why_held(target, pod, error)) from error
    return False


def _why_held(target: Target, pod: Pod, error: OverBudget) -> Phrase:
    budget = tightest_budget(target)
    if budget is None or budget.allows:
        return say("refuse.dry_run", why=str(error))
    return say("refuse.pod_in_budget", pod=pod.name, budget=budget.name, service=target.workload.name)


def _holds_up_a_rollout(workload: Workload, pod: Pod) -> bool:
    """Whether it is an unready pod of an earlier template, which its StatefulSet waits for and never replaces."""
    rolls = workload.strategy.get("type") != "OnDelete" and not dig(workload.strategy, "rollingUpdate", "partition")
    is_behind = pod.labels.get(REVISION_LABEL) != workload["status", "updateRevision"]
    return workload.waits_for_each_pod and rolls and is_behind and not pod.ready
