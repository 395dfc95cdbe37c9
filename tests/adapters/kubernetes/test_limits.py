"""Quotas, autoscalers, disruption budgets and eviction."""

import pytest

from bot.model.errors import ClusterError, Conflict
from bot.model.kube import dig
from tests.support.manifests import autoscaler


def manifest(version, kind, name, **spec):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def test_a_quota_holds_back_pods_and_the_deployment_says_so(sandbox):
    sandbox.create(manifest("v1", "ResourceQuota", "few", hard={"pods": "1"}))
    sandbox.until(lambda: dig(sandbox.get("ResourceQuota", "few"), "status", "used"))

    def failure():
        return sandbox.cluster.get("Deployment", sandbox.namespace, "web").condition("ReplicaFailure")

    sandbox.deploy("web", replicas=2, wait=False)

    condition = sandbox.until(failure)
    assert condition["reason"] == "FailedCreate"
    assert condition["message"].endswith("exceeded quota: few, requested: pods=1, used: pods=1, limited: pods=1")
    assert sandbox.get("ResourceQuota", "few")["status"] == {"hard": {"pods": "1"}, "used": {"pods": "1"}}
    assert len(sandbox.pods("web")) == 1
    sandbox.until(lambda: sandbox.cluster.find("Event", sandbox.namespace, fields="reason=FailedCreate"))
    sandbox.patch("Deployment", "web", {"spec": {"replicas": 1}})
    sandbox.until(lambda: not failure())


def test_an_autoscaler_pulls_the_count_within_its_bounds_but_leaves_zero_alone(sandbox):
    for name, replicas, bounds in (("off", 0, (1, 2)), ("low", 1, (2, 3)), ("high", 2, (1, 1))):
        sandbox.deploy(name, replicas, wait=False)
        sandbox.create(autoscaler(name, *bounds))

    def counts():
        return {
            found.name: found["spec", "replicas"] for found in sandbox.cluster.find("Deployment", sandbox.namespace)
        }

    sandbox.until(lambda: counts()["low"] != 1 and counts()["high"] != 2)

    assert counts() == {"off": 0, "low": 2, "high": 1}
    with pytest.raises(ClusterError, match="is invalid"):
        sandbox.create(autoscaler("crossed", 3, 2))


def test_an_eviction_takes_only_the_pod_that_was_seen_and_it_is_replaced(sandbox):
    sandbox.deploy("web", replicas=1)
    [stale] = sandbox.cluster.find("Pod", sandbox.namespace)
    sandbox.patch("Pod", stale.name, {"metadata": {"labels": {"changed": "since"}}})
    pod = sandbox.cluster.get("Pod", sandbox.namespace, stale.name)

    with pytest.raises(Conflict):
        sandbox.cluster.evict(stale)
    sandbox.cluster.evict(pod, dry_run=True)
    assert sandbox.get("Pod", pod.name) == pod.body
    sandbox.cluster.evict(pod)

    [replacement] = sandbox.until(lambda: sandbox.pods("web"))
    assert replacement["metadata"]["uid"] != pod.uid
    sandbox.until(lambda: sandbox.get("Pod", pod.name) is None)
    with pytest.raises(ClusterError, match="not found"):
        sandbox.cluster.evict(pod)


def test_a_disruption_budget_refuses_for_good_the_eviction_that_would_break_it(sandbox):
    selector = {"matchLabels": {"app": "web"}}
    sandbox.create(manifest("policy/v1", "PodDisruptionBudget", "web", selector=selector, minAvailable=2))
    sandbox.deploy("web", replicas=2)
    pod, _ = sandbox.cluster.find("Pod", sandbox.namespace)

    def budget():
        status = sandbox.get("PodDisruptionBudget", "web")["status"]
        return [status.get(key) for key in ("currentHealthy", "desiredHealthy", "disruptionsAllowed")]

    sandbox.until(lambda: budget() == [2, 2, 0])
    for dry_run in (True, False):
        with pytest.raises(ClusterError, match="disruption budget") as refused:
            sandbox.cluster.evict(pod, dry_run=dry_run)
        assert refused.value.permanent

    sandbox.patch("PodDisruptionBudget", "web", {"spec": {"minAvailable": None, "maxUnavailable": "30%"}})
    sandbox.until(lambda: budget() == [2, 1, 1])
    sandbox.cluster.evict(pod)
    assert pod.name not in [left["metadata"]["name"] for left in sandbox.pods("web")]
