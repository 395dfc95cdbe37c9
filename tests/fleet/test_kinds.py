"""A new kind of workload needs only its row. The practice cluster's Deployments stand in for Argo Rollouts."""

import pytest

from adapters.kubernetes.cluster import RESOURCES, KubernetesCluster
from bot.model.kinds import WORKLOAD_KINDS, ReplicaSetKeys
from tests.support.manifests import set_image
from tests.support.sandbox import IMAGE, NEXT_IMAGE

ROLLOUT = WORKLOAD_KINDS["Deployment"]._replace(
    api_version="argoproj.io/v1alpha1",
    plural="rollouts",
    replica_sets=ReplicaSetKeys(
        "rollouts-pod-template-hash", "rollout.argoproj.io/revision", "rollout.argoproj.io/revision-history"
    ),
    add_on=True,
)
AS_ARGO = {
    b'"pod-template-hash"': b'"rollouts-pod-template-hash"',
    b"deployment.kubernetes.io/": b"rollout.argoproj.io/",
    b'"Deployment"': b'"Rollout"',
}


@pytest.fixture(autouse=True)
def rollout_row(monkeypatch):
    monkeypatch.setitem(WORKLOAD_KINDS, "Rollout", ROLLOUT)
    monkeypatch.setitem(RESOURCES, "Rollout", (f"apis/{ROLLOUT.api_version}", ROLLOUT.plural))


def serve_deployments_as_rollouts(monkeypatch):
    exchange = KubernetesCluster._exchange

    def translated(self, method, path, query, body):
        path = path.replace("/deployments", "/daemonsets")  # of which there are none
        path = path.replace(ROLLOUT.api_version, "apps/v1").replace("/rollouts", "/deployments")
        reply = exchange(self, method, path, query, body)
        for ours, argos in AS_ARGO.items():
            reply = reply._replace(data=reply.data.replace(ours, argos))
        return reply

    monkeypatch.setattr(KubernetesCluster, "_exchange", translated)


def test_a_cluster_without_the_add_on_is_read_as_before(bot, sandbox):
    sandbox.deploy("cart")
    assert "3/3 ready" in bot.run("scale cart to 3").text


def test_a_rollout_is_scaled_restarted_and_rolled_back(practice_bot, monkeypatch):
    sandbox = practice_bot.sandbox
    sandbox.deploy("cart")
    set_image(sandbox, "cart", NEXT_IMAGE)
    sandbox.settle("cart")
    serve_deployments_as_rollouts(monkeypatch)

    for request in ("scale cart to 3", "restart cart", "roll back cart"):
        card = practice_bot.run(request)
        assert "3/3 ready" in card.text

    assert "from revision 3 to 1" in card.text
    assert {pod["spec"]["containers"][0]["image"] for pod in sandbox.pods("cart")} == {IMAGE}
