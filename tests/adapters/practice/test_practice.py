"""What only the practice cluster has: its clock and its seed."""

import stat
from pathlib import Path

import pytest

from adapters.kubernetes.cluster import KubernetesCluster
from adapters.practice.namespace import KINDS
from adapters.practice.server import practice_cluster
from tests.support.sandbox import MISSING_IMAGE, NEXT_IMAGE, VirtualClock, deployment, open_practice_sandbox


def after_an_hour(folder, looks):
    with open_practice_sandbox(folder) as sandbox:
        sandbox.deploy("web", replicas=8)
        sandbox.patch("Deployment", "web", deployment("web", replicas=12, image=NEXT_IMAGE))
        sandbox.deploy("crashing", exit_code=1, wait=False)
        sandbox.deploy("unpulled", image=MISSING_IMAGE, wait=False)
        for gap in looks:
            sandbox.sleep(gap)
            sandbox.pods("web")
        found = [each for kind in ("Deployment", "Pod") for each in sandbox.cluster.find(kind, sandbox.namespace)]
        return {each.uid: (each.name, each.body["status"]) for each in found}


def test_an_hour_in_one_jump_ends_as_it_does_when_watched(tmp_path):
    jumped = after_an_hour(tmp_path, [3600])

    assert jumped == after_an_hour(tmp_path, [0.5] * 40 + [179] * 20)
    statuses = dict(jumped.values())
    assert statuses["web"]["updatedReplicas"] == statuses["web"]["availableReplicas"] == 12
    assert statuses["unpulled"]["conditions"][1]["reason"] == "ProgressDeadlineExceeded"


def test_events_expire_after_an_hour(practice_sandbox):
    practice_sandbox.deploy("web")
    assert practice_sandbox.cluster.find("Event", practice_sandbox.namespace)

    practice_sandbox.sleep(3600)

    assert practice_sandbox.cluster.find("Event", practice_sandbox.namespace) == []


def test_it_also_runs_on_the_wall_clock(wall_clock_sandbox):
    assert wall_clock_sandbox.deploy("web", replicas=1)["status"]["readyReplicas"] == 1


@pytest.fixture
def demo(tmp_path):
    with practice_cluster(tmp_path, VirtualClock()) as settings:
        yield settings["clusters"]


def connect(demo, name):
    return KubernetesCluster(name, Path(demo[name]["kubeconfig"]), None)


def test_the_demo_starts_settled_but_for_a_crash_and_a_bad_release(demo):
    readiness = {
        f"{name}/{found.name}": f"{found['status', 'readyReplicas'] or 0}/{found['spec', 'replicas']}"
        for name, entry in demo.items()
        for found in connect(demo, name).find("Deployment", *entry["namespaces"])
    }

    assert readiness == {
        "prod-east/cart": "3/3",
        "prod-east/checkout": "4/4",
        "prod-east/order-export": "0/1",
        "prod-east/payment-gateway": "6/6",
        "prod-east/redis": "1/1",
        "prod-east/stock": "0/2",
        "prod-east/wishlist": "3/3",
        "staging/accounting": "3/3",
        "staging/cart": "2/2",
        "staging/frontend": "2/2",
        "staging/redis": "1/1",
        "staging/thumbnails": "2/2",
    }
    assert not any(connect(demo, "staging").find(kind, "shop") for kind in KINDS)


def test_the_demo_has_a_revision_to_go_back_to_and_logs_to_read(demo):
    prod = connect(demo, "prod-east")
    [crashing] = prod.find("Pod", "shop", labels="app=order-export")
    serving, *_ = prod.find("Pod", "shop", labels="app=cart")

    assert len(prod.find("ReplicaSet", "shop", labels="app=payment-gateway")) == 2
    assert crashing["status", "containerStatuses", 0, "state", "waiting", "reason"] == "CrashLoopBackOff"
    assert "postgres://export:made-up-password@" in prod.logs(crashing, "order-export", previous=True)
    assert prod.logs(serving, "cart", lines=20).count(" 200 ") == 20


def test_only_its_owner_can_read_a_demo_kubeconfig(demo):
    assert {stat.S_IMODE(Path(entry["kubeconfig"]).stat().st_mode) for entry in demo.values()} == {0o600}
