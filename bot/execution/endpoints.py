"""Checks a Service by its ready endpoints."""

from collections.abc import Iterable

from bot.execution.run import CheckResult, Run
from bot.model.base import Json
from bot.model.checks import Served
from bot.model.kube import KubeObject, ObjectRef, dig
from bot.model.phrase import say
from bot.model.workload import Pod


def slices_of(run: Run, service: ObjectRef) -> list[KubeObject]:
    return run.cluster.find("EndpointSlice", service.namespace, labels=f"kubernetes.io/service-name={service.name}")


def ready_in(slices: Iterable[KubeObject]) -> set[str]:
    """The UIDs of the ready pods. A dual-stack Service lists each pod twice."""
    endpoints = [endpoint for each in slices for endpoint in each["endpoints",] or ()]
    return {dig(each, "targetRef", "uid") for each in endpoints if dig(each, "conditions", "ready") is not False}


def served(run: Run, check: Served) -> CheckResult:
    name = check.service.name
    if (service := run.read(check.service)) is None:
        return CheckResult("failed", why=say("gone", name=name))
    selector = ",".join(f"{key}={value}" for key, value in (service["spec", "selector"] or {}).items())
    pods = [Pod.of(pod) for pod in run.cluster.find("Pod", service.namespace, labels=selector)]
    ready = {pod.uid for pod in pods if pod.ready}
    # Until the controller has caught up, the slices still have the earlier pods and ports.
    slices = slices_of(run, check.service)
    on_each_port = [
        ready_in(each for each in slices if _carries(each, port)) for port in service["spec", "ports"] or ()
    ]
    reached = ready.intersection(ready_in(slices), *on_each_port)
    figures = say("reading.endpoints", service=name, count=len(reached))
    if reached and reached == ready:
        return CheckResult("passed", figures)
    if pods and not ready and not any(pod.problem for pod in pods):
        return CheckResult("pending", figures)
    why = say("served.unlisted", service=name) if ready else say("served.no_pod", service=name)
    return CheckResult("stuck", figures, why, score=len(reached))


def _carries(endpoint_slice: KubeObject, port: Json) -> bool:
    """A port that is given by name is carried only for the pods that have a port of that name."""
    target = port.get("targetPort") or port["port"]
    return any(
        each.get("name", "") == port.get("name", "") and (isinstance(target, str) or each.get("port") == target)
        for each in endpoint_slice["ports",] or ()
    )
