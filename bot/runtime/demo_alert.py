"""The demo's monitoring: one alert, which fires for as long as a pod of payment-gateway serves its latest release."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from bot.fleet.lookup import Target
from bot.incidents import alerts
from bot.memory.history import SAMPLE, import_incidents, read_history
from bot.model.alert import Notification
from bot.model.intent import Intent
from bot.model.task import ACTIVE
from bot.model.workload import Workload, images_of
from bot.requests.request import RequestContext

SERVICE = "payment-gateway"


class DemoAlert:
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
