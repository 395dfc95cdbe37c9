"""Notifications as Alertmanager writes them, and a pipeline that takes them."""

import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from bot.ingress.web import AlertHook
from bot.memory.history import SAMPLE, every_incident, import_incidents, read_history
from bot.model.chat import WebRequest
from tests.support.sandbox import NEXT_IMAGE, deployment

TOKEN = "made-up-alert-token"
BEARER = {"authorization": f"Bearer {TOKEN}"}


def alert(start, end=None, name="HighErrorRate", summary="12% of requests end in 5xx", **labels):
    def stamp(moment):
        return datetime.fromtimestamp(moment, UTC).isoformat().replace("+00:00", "Z")

    return {
        "status": "resolved" if end else "firing",
        "labels": {"alertname": name, **labels},
        "annotations": {"summary": summary},
        "startsAt": stamp(start),
        "endsAt": stamp(end) if end else "0001-01-01T00:00:00Z",
    }


def notification(*alerts, group="one"):
    return {"version": "4", "groupKey": group, "receiver": "muster", "alerts": list(alerts)}


class Monitor:
    def __init__(self, pipeline, channel):
        self.pipeline, self.sandbox = pipeline, pipeline.sandbox
        pipeline.start(alerts={"token": TOKEN, "announce": channel})

    def deliver(self, *alerts, group="one"):
        """Stored, but not yet worked on."""
        body = json.dumps(notification(*alerts, group=group)).encode()
        assert AlertHook(self.pipeline.app).handle(WebRequest("POST", "", BEARER, body)).status == 200

    def send(self, *alerts, group="one"):
        self.deliver(*alerts, group=group)
        self.pipeline.drain()

    def about_payments(self, **fields):
        """One that begins now."""
        return alert(self.sandbox.now(), namespace=self.sandbox.namespace, deployment="payment-gateway", **fields)

    def resolved(self, fired):
        return fired | {"status": "resolved", "endsAt": alert(self.sandbox.now())["startsAt"]}

    def remember_the_sample(self):
        import_incidents(self.pipeline.app.store, read_history(SAMPLE, ZoneInfo("UTC")).incidents)

    def release(self, name="payment-gateway"):
        template = deployment(name, image=NEXT_IMAGE)["spec"]["template"]
        self.sandbox.patch("Deployment", name, {"spec": {"template": template}})
        self.sandbox.settle(name)

    def incidents(self):
        return [incident for incident in every_incident(self.pipeline.app.store) if incident.alerting]
