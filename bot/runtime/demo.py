"""What the demo adds to a running Muster: a simulated alert, and the list of skills that it cannot run."""

from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from bot.execution.steps import dry_run
from bot.fleet.lookup import Target
from bot.fleet.room import nodes_of
from bot.incidents import alerts
from bot.incidents.alerts import Notification
from bot.memory.history import SAMPLE, import_incidents, read_history
from bot.model.errors import ClusterError, Refusal
from bot.model.intent import Intent
from bot.model.states import ACTIVE
from bot.model.workload import Workload, images_of
from bot.operations.inject import Inject
from bot.operations.inject.subject import Share, Subject, node_subject, workload_subject
from bot.requests.request import RequestContext
from bot.skills.skill import Skill

SERVICE = "payment-gateway"


class DemoAlert:
    """One alert, which fires for as long as a pod of payment-gateway serves its latest release."""

    def __init__(self, app: RequestContext) -> None:
        self._app = app
        import_incidents(app.store, read_history(SAMPLE, ZoneInfo("UTC")).incidents)
        self._bad_release = images_of(self._target().workload.template)
        self._firing_since: float | None = None
        self.evaluate()

    def evaluate(self) -> None:
        target, now = self._target(), self._app.now()
        workload = target.workload
        # A drill may break the template while the old pods go on serving.
        templates = [workload.template, *(pod.body for pod in target.pods() if not pod.terminating)]
        is_bad = self._bad_release in map(images_of, templates)
        with self._app.store.read() as tx:
            changing = any(task.state == "running" for task in tx.tasks.in_states(ACTIVE, workload.uid))
        if is_bad and self._firing_since is None:
            self._send("firing", workload, now, now)
            self._firing_since = now
        elif not is_bad and not changing and self._firing_since is not None:
            self._send("resolved", workload, self._firing_since, now)
            self._firing_since = None

    def _target(self) -> Target:
        return self._app.fleet.locate(Intent(action="status", service=SERVICE, kind="Deployment"), None)

    def _send(self, status: str, workload: Workload, start: float, end: float) -> None:
        alert = {
            "status": status,
            "labels": {"alertname": "HighErrorRate", "namespace": workload.namespace, "deployment": SERVICE},
            "annotations": {"summary": "12% of requests end in 5xx"},
            "startsAt": datetime.fromtimestamp(start, UTC),
            "endsAt": datetime.fromtimestamp(end, UTC),
        }
        alerts.receive(self._app, Notification.model_validate({"groupKey": "demo", "alerts": [alert]}))


def unsimulated_skills(app: RequestContext) -> frozenset[str]:
    """The skills that the practice cluster cannot run, found by a dry run of each on its workloads and on a node."""
    subjects = []
    for target in app.fleet.survey(app.site.places, afresh=True).found:
        with suppress(Refusal):  # one that is unhealthy
            subjects.append(workload_subject(Share(), target, set()))
    for place in app.site.places:
        with suppress(ClusterError):  # a cluster with no nodes
            subjects += [node_subject(app.fleet, nodes_of(app.fleet.clusters[place.cluster])[:1], [place])]
    return frozenset(
        name for name, skill in app.skills.items() if not any(_can_run(app, skill, subject) for subject in subjects)
    )


def _can_run(app: RequestContext, skill: Skill, subject: Subject) -> bool:
    if skill.on_nodes != (subject.main.kind == "Node"):
        return False
    strengths = {name: parameter.suggest[0] for name, parameter in skill.parameters.items()}
    dependency = "192.0.2.1:80" if skill.needs_dependency else None  # an address for examples; nothing is sent to it
    node = subject.main.name if skill.on_nodes else None
    intent = Intent(action=Inject.name, node=node).but(fault=skill.name, dependency=dependency, **strengths)
    try:
        plan = Inject.of(intent).plan_for(subject, app.planning(intent, tag="muster-trial"))
        dry_run(plan, app.fleet.clusters[subject.place.cluster], app.now())
    except (Refusal, ClusterError):
        return False
    return True
