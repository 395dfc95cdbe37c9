"""An alert is about its subject, whichever exporter reported it, and about a drill only if it began during one."""

import pytest

from bot.incidents.suspects import hint_of, service_named
from bot.model.incident import Hint
from tests.support.alerts import alert
from tests.support.manifests import autoscaler
from tests.support.rig import OTHER_ADMIN
from tests.support.sandbox import deployment

STATE_POD = "mon-kube-state-metrics-7d9c5b6f48-x2k4q"
STATE = {"job": "kube-state-metrics", "service": "mon-kube-state-metrics", "pod": STATE_POD, "namespace": "shop"}
NODE = {
    "job": "node-exporter",
    "service": "mon-prometheus-node-exporter",
    "pod": "mon-prometheus-node-exporter-x2k4q",
    "namespace": "monitoring",
    "instance": "10.0.0.7:9100",
}
KUBELET = {"job": "kubelet", "service": "mon-kubelet", "node": "node1", "namespace": "shop"}
LONG_NAME = "storefront-recommendation-feature-pipeline-consumer"


@pytest.mark.parametrize(
    ("name", "labels", "namespace", "names"),
    [
        ("KubeJobFailed", STATE | {"job_name": "settle-29012345"}, "shop", {"job_name": "settle-29012345"}),
        ("CronJobSuspended", STATE | {"cronjob": "settle"}, "shop", {"cronjob": "settle"}),
        ("KubeNodeNotReady", STATE | {"node": "node1"}, "", {"node": "node1"}),
        ("KubeletTooManyPods", STATE | {"node": "node1"}, "", {"node": "node1"}),
        ("KubeQuotaAlmostFull", STATE | {"resourcequota": "room"}, "shop", {"resourcequota": "room"}),
        ("KubeCPUOvercommit", STATE, "shop", {}),
        ("KubePodCrashLooping", STATE | {"pod": "cart-0"}, "shop", {"pod": "cart-0"}),
        ("KubePodNotReady", STATE | {"exported_pod": "cart-0", "exported_namespace": "cms"}, "cms", {"pod": "cart-0"}),
        ("KubePodCrashLooping", STATE, "shop", {"pod": STATE_POD, "service": "mon-kube-state-metrics"}),
        ("TargetDown", {"job": "node-exporter", "service": "node-exporter"}, "", {"service": "node-exporter"}),
        ("NodeFilesystemAlmostOutOfSpace", NODE, "", {"node": "10.0.0.7"}),
        ("NodeMemoryHighUtilization", NODE | {"node": "node1"}, "", {"node": "node1"}),
        ("VolumeFillingUp", KUBELET | {"persistentvolumeclaim": "data"}, "shop", {"persistentvolumeclaim": "data"}),
        ("CPUThrottlingHigh", KUBELET | {"pod": "cart-0"}, "shop", {"pod": "cart-0"}),
        ("CPUThrottlingHigh", KUBELET | {"pod": NODE["pod"]}, "shop", {"pod": NODE["pod"]}),
        ("CertificateExpiring", {"pod": "certs-0", "namespace": "certs", "exported_namespace": "shop"}, "shop", {}),
        ("Ingress5xx", {"pod": "edge-0", "service": "edge", "exported_service": "cart"}, "", {"service": "cart"}),
        ("HighErrorRate", {"job": "report-exporter", "app": "report-exporter"}, "", {"app": "report-exporter"}),
    ],
)
def test_the_subject_is_read_from_the_labels(name, labels, namespace, names):
    assert hint_of({"alertname": name, **labels}) == Hint(namespace=namespace, names=names)


@pytest.fixture
def from_the_exporter(chat, fire):
    """The card of an alert that kube-state-metrics reports, with that exporter running beside the services."""
    chat.sandbox.deploy("mon-kube-state-metrics", replicas=1)

    def card(name, description="", **labels):
        fired = alert(chat.sandbox.now(), name=name, **STATE | {"namespace": chat.sandbox.namespace} | labels)
        fired["annotations"]["description"] = description
        return fire(fired, group=name).text

    return card


def test_an_autoscaler_and_a_claim_lead_to_their_workload(chat, from_the_exporter):
    chat.sandbox.create(autoscaler("payment-gateway", 2, 4) | {"metadata": {"name": "keda-hpa-payments"}})
    ledger = deployment("ledger", replicas=1)
    ledger["spec"]["template"]["spec"]["volumes"] = [{"name": "data", "persistentVolumeClaim": {"claimName": "books"}}]
    chat.sandbox.create(ledger)
    maxed = from_the_exporter("KubeHpaMaxedOut", horizontalpodautoscaler="keda-hpa-payments")
    full = from_the_exporter("KubePersistentVolumeFillingUp", persistentvolumeclaim="books")
    assert ("· payment-gateway" in maxed.splitlines()[0], "2/2 ready" in maxed) == (True, True)
    assert "· ledger" in full.splitlines()[0]


def test_a_job_and_a_node_are_named_with_the_description(chat, from_the_exporter):
    job = from_the_exporter("KubeJobFailed", "Job settle-29012345 failed, password=hunter2", job_name="settle-29012345")
    node = from_the_exporter("KubeNodeNotReady", node="node1")
    assert f"prod-east/{chat.sandbox.namespace} · settle" in job.splitlines()[0]
    assert "Job settle-29012345 failed, password=[redacted]" in job
    assert ("node1" in node.splitlines()[0], "about the node node1" in node) == (True, True)
    assert "kube-state-metrics" not in job + node
    assert "KubeJobFailed" not in chat.say("what is unhealthy in staging?").text


def test_an_exporter_that_crashes_is_the_subject(from_the_exporter):
    assert "1/1 ready" in from_the_exporter("KubePodCrashLooping")


@pytest.mark.parametrize("name", [LONG_NAME, f"{LONG_NAME}-of-orders"])
def test_a_pod_that_has_gone_is_known_by_a_name_that_was_cut(chat, fire, name):
    chat.sandbox.deploy(name, replicas=1)
    first, second = (f"{name}-{hashed}-"[:58] + end for hashed, end in [("7d9c5b6f48", "x2k4q"), ("5f6d8b", "bb4zt")])
    assert "1/1 ready" in fire(alert(chat.sandbox.now(), namespace=chat.sandbox.namespace, pod=first)).text
    assert service_named([Hint(names={"pod": pod}) for pod in (first, second)]) == name[:58]


@pytest.mark.parametrize(
    ("seconds", "said", "is_the_drills"),
    [(15, "after drill E1 had ended. It is put down to the drill", True), (240, "began 4 min", False)],
)
def test_an_alert_after_a_drill_did_not_fire_during_it(chat, monitor, fire, seconds, said, is_the_drills):
    chat.run("inject 50% cpu into payment-gateway for 20s", confirmer=OTHER_ADMIN)
    chat.sandbox.sleep(seconds)
    text = fire().text
    assert (said in text, "fired during" in text) == (True, False), text
    assert monitor.incidents()[0].is_of_a_drill == is_the_drills


def test_an_alert_that_ends_because_the_pods_are_gone_is_not_green_until_they_are_back(chat, monitor, fire):
    card = fire(fired := monitor.about_payments())
    chat.sandbox.patch("Deployment", "payment-gateway", {"spec": {"replicas": 0}})
    chat.sandbox.sleep(30)
    monitor.send(monitor.resolved(fired))
    text = chat.shows(card, "0/0 ready").text
    assert (text.startswith("⚠️"), "Resolved at" in text) == (True, True)
    chat.sandbox.patch("Deployment", "payment-gateway", {"spec": {"replicas": 2}})
    assert "0/0" not in chat.shows(card, "✅").text
