"""What production clusters add to the recorded shop: meshes, operators, autoscalers, spot nodes and slow starts."""

from copy import deepcopy

import pytest

from tests.diagnosis.cards import ask, condition, require
from tests.support.recording import stamp

CATALOG, CALLER = "shop-catalog", "shop-search-indexer"


def add(recording, kind, name, namespace="dx-shop", labels=None, **body):
    metadata = {"name": name, "namespace": namespace, "uid": f"{kind}-{name}", "labels": labels or {}}
    recording.objects.append({"kind": kind, "metadata": metadata | {"creationTimestamp": stamp(0)}, **body})


def template_of(recording, name):
    return recording.one("Deployment", name)["spec"]["template"]


def another_pod(recording, name):
    pod = deepcopy(recording.pods(name)[0])
    pod["metadata"] |= {"name": f"{pod['metadata']['generateName']}zzzzz", "uid": "another"}
    recording.objects.append(pod)
    recording.write_log(pod, ["INFO starting"])
    return pod


def make_unready(recording, pod, age_s):
    """As a pod of that age which has never been ready."""
    began = stamp(recording.at - age_s)
    pod["metadata"]["creationTimestamp"] = began
    for name in ("Ready", "ContainersReady"):
        condition(pod, name).update(status="False", lastTransitionTime=began)
    pod["status"]["containerStatuses"][0] |= {"ready": False, "state": {"running": {"startedAt": began}}}


def fail_probe(recording, pod, message, ago_s=1, count=3):
    about = {"uid": pod["metadata"]["uid"], "fieldPath": f"spec.containers{{{pod['spec']['containers'][0]['name']}}}"}
    event = {"type": "Warning", "reason": "Unhealthy", "message": message, "count": count, "involvedObject": about}
    add(recording, "Event", "probe", lastTimestamp=stamp(recording.at - ago_s), **event)


def scale_up(recording, age_s):
    """Give the catalog a second pod, which is not ready yet."""
    pod, deployment = another_pod(recording, CATALOG), recording.one("Deployment", CATALOG)
    deployment["spec"]["replicas"] = deployment["status"]["replicas"] = deployment["status"]["updatedReplicas"] = 2
    make_unready(recording, pod, age_s)
    fail_probe(recording, pod, "Readiness probe failed: HTTP probe failed with statuscode: 503")
    return pod


def scale_to_zero(recording, name):
    deployment, pods = recording.one("Deployment", name), recording.pods(name)
    deployment["spec"]["replicas"], deployment["status"] = 0, {"observedGeneration": 99}
    recording.objects[:] = [body for body in recording.objects if body not in pods]


def empty_endpoints(recording, name):
    for each in recording.all("EndpointSlice", name):
        each["endpoints"] = None


def require_starting(card):
    require(card, "unknown", "1 pod is still starting")
    assert (card.text[0], card.actions) == ("⚠", [])


def test_a_pod_that_warms_up_after_a_scale_up_is_not_blamed(shop, recording):
    scale_up(recording, age_s=10)
    require_starting(ask(shop, CATALOG))


def test_a_start_may_take_as_long_as_those_of_its_siblings(shop, recording):
    (sibling,) = recording.pods(CATALOG)
    sibling["metadata"]["creationTimestamp"] = stamp(recording.at - 900)
    condition(sibling, "Ready")["lastTransitionTime"] = stamp(recording.at - 800)
    pod = scale_up(recording, age_s=90)
    require_starting(ask(shop, CATALOG))
    make_unready(recording, pod, age_s=200)
    require(ask(shop, CATALOG), "one-pod", "zzzzz")


def test_a_start_may_take_as_long_as_its_startup_probe_allows(shop, recording):
    pod = scale_up(recording, age_s=200)
    pod["spec"]["containers"][0]["startupProbe"] = {"tcpSocket": {"port": 8080}, "failureThreshold": 30}
    pod["status"]["containerStatuses"][0]["started"] = False
    require_starting(ask(shop, CATALOG))


@pytest.mark.parametrize(("port", "words"), [(8080, "keeps failing: GET :8080/healthz"), (9, "aims at GET :9/healthz")])
def test_a_probe_that_istio_has_rewritten_is_judged_as_it_was_written(shop, recording, port, words):
    (pod,) = recording.pods(CATALOG)
    template_of(recording, CATALOG)["spec"]["containers"][0]["readinessProbe"]["httpGet"]["port"] = port
    pod["spec"]["containers"][0]["readinessProbe"]["httpGet"] = {"path": "/app-health/catalog/readyz", "port": 15020}
    make_unready(recording, pod, age_s=200)
    fail_probe(recording, pod, "Readiness probe failed: HTTP probe failed with statuscode: 500")
    require(ask(shop, CATALOG), "readiness-probe", words)


def test_an_undeclared_port_that_answers_is_not_called_wrong(shop, recording):
    (pod,) = recording.pods(CATALOG)
    pod["spec"]["containers"][0]["readinessProbe"]["httpGet"]["port"] = 8081
    make_unready(recording, pod, age_s=200)
    fail_probe(recording, pod, "Readiness probe failed: HTTP probe failed with statuscode: 503")
    require(ask(shop, CATALOG), "readiness-probe", "keeps failing: GET :8081")


def end_last_run(recording, pod, ran_s, **end):
    ended = recording.at - 30
    end |= {"startedAt": stamp(ended - ran_s), "finishedAt": stamp(ended)}
    state = {"running": {"startedAt": stamp(ended)}}
    pod["status"]["containerStatuses"][0] |= {"restartCount": 1, "lastState": {"terminated": end}, "state": state}


def test_a_startup_probe_is_not_blamed_for_an_exit_long_after_the_start(shop, recording):
    (pod,) = recording.pods(CATALOG)
    pod["spec"]["containers"][0]["startupProbe"] = {"tcpSocket": {"port": 8080}}
    end_last_run(recording, pod, ran_s=600, exitCode=0, reason="Completed")
    fail_probe(recording, pod, "Startup probe failed: connection refused", ago_s=620, count=2)
    require(ask(shop, CATALOG), "crash")


def test_a_probe_that_kills_is_named_when_its_events_are_old_or_gone(shop, recording):
    for event in recording.all("Event"):
        event["lastTimestamp"] = stamp(recording.at - 3500)
    for name in ("tokenizer", "risk-engine"):
        require(ask(shop, name), "liveness-probe")
    recording.objects[:] = [body for body in recording.objects if body["kind"] != "Event"]
    require(ask(shop, "tokenizer"), "liveness-probe", "8081")


def test_a_restart_of_its_node_is_no_crash(shop, recording):
    end_last_run(recording, recording.pods(CATALOG)[0], ran_s=9000, exitCode=255, reason="Unknown")
    require(ask(shop, CATALOG), "healthy")


def test_a_replaced_pod_that_lingers_on_a_lost_spot_node_does_not_count(shop, recording):
    pod = another_pod(recording, CATALOG)
    pod["metadata"]["deletionTimestamp"], pod["spec"]["nodeName"] = stamp(recording.at - 60), "spot-7"
    add(recording, "Node", "spot-7", "", status={"conditions": [{"type": "Ready", "status": "Unknown"}]})
    require(ask(shop, CATALOG), "healthy")


@pytest.mark.parametrize(("reason", "is_listed"), [("Terminated", False), ("Evicted", True)])
def test_the_overview_passes_over_pods_that_a_shutdown_has_left(shop, recording, reason, is_listed):
    pod = another_pod(recording, "wallet")
    pod["metadata"]["ownerReferences"][0]["name"] = "of-an-operator"
    make_unready(recording, pod, age_s=200)
    pod["status"] |= {"phase": "Failed", "reason": reason}
    overview = shop.say("what is unhealthy in namespace dx-payments?").text
    recording.objects[:] = [body for body in recording.objects if body is not pod]
    assert (overview != shop.say("what is unhealthy in namespace dx-payments?").text) == is_listed


@pytest.mark.parametrize("selector", [{}, {"rollouts-pod-template-hash": "6b8c9d7f5"}])
def test_a_deployment_whose_pods_a_rollout_runs_is_not_down(shop, recording, selector):
    scale_to_zero(recording, CATALOG)
    recording.one("Service", CATALOG)["spec"]["selector"] |= selector
    assert ask(shop, CATALOG).cause == "healthy"
    recording.write_log(recording.pods(CALLER)[0], [])
    card = ask(shop, CALLER)
    require(card, "healthy")
    assert "has no pod" not in card.text


def test_a_service_for_a_role_that_no_pod_has_cuts_its_callers_off(shop, recording):
    service = recording.one("Service", CATALOG)
    spec = service["spec"] | {"selector": service["spec"]["selector"] | {"role": "primary"}}
    add(recording, "Service", "leader", labels=service["metadata"]["labels"], spec=spec)
    template_of(recording, CALLER)["spec"]["containers"][0]["env"] = [{"name": "DB_HOST", "value": "leader"}]
    require(ask(shop, CALLER), "dependency", "the Service leader, which has no pod")
    endpoints = [{"conditions": {"ready": True}}]
    add(recording, "EndpointSlice", "leader", labels={"kubernetes.io/service-name": "leader"}, endpoints=endpoints)
    require(ask(shop, CALLER), "healthy")


@pytest.mark.parametrize(("ready", "cause"), [("True", "healthy"), ("False", "scaled-to-zero")])
def test_zero_is_well_while_keda_is(shop, recording, ready, cause):
    scale_to_zero(recording, CATALOG)
    empty_endpoints(recording, CATALOG)
    spec = {"scaleTargetRef": {"kind": "Deployment", "name": CATALOG}, "maxReplicas": 9}
    add(recording, "HorizontalPodAutoscaler", "keda", labels={"scaledobject.keda.sh/name": "queue"}, spec=spec)
    conditions = [{"type": "Ready", "status": ready}, {"type": "Active", "status": "False"}]
    add(recording, "ScaledObject", "queue", status={"conditions": conditions})
    card = ask(shop, CATALOG)
    require(card, cause)
    assert card.actions == []


def test_an_external_name_is_followed_into_the_cluster(shop, recording):
    spec = {"type": "ExternalName", "externalName": "shop-inventory.dx-shop.svc.cluster.local"}
    add(recording, "Service", "stock", "dx-payments", spec=spec)
    template_of(recording, "wallet")["spec"]["containers"][0]["env"] = [{"name": "STOCK_URL", "value": "http://stock"}]
    require(ask(shop, "wallet"), "dependency", "shop-inventory has no ready pod")


def test_a_policy_is_judged_by_the_labels_of_a_cron_jobs_pods(shop, recording):
    job = recording.one("CronJob", "sales-report")["spec"]["jobTemplate"]["spec"]["template"]
    job["spec"]["containers"][0]["env"] = [{"name": "DB_HOST", "value": "postgres"}]
    peer = {"podSelector": {"matchLabels": {"app": "sales-report"}}}
    add(recording, "NetworkPolicy", "db", "dx-data", spec={"podSelector": {}, "ingress": [{"from": [peer]}]})
    require(ask(shop, "sales-report"), "healthy")


def test_a_failed_run_is_over_once_a_later_one_has_succeeded_and_been_removed(shop, recording):
    recording.one("CronJob", "db-backup")["status"]["lastSuccessfulTime"] = stamp(recording.at - 1)
    require(ask(shop, "db-backup"), "healthy")


def test_a_config_map_is_not_blamed_by_a_pod_that_ran_well_on_it_for_days(shop, recording):
    recording.pods("shop-pricing")[0]["metadata"]["creationTimestamp"] = stamp(recording.at)
    recording.at += 3 * 86400
    require(ask(shop, "shop-pricing"), "crash")


@pytest.mark.parametrize("message", ["didn't match pod topology spread constraints", "didn't match pod affinity rules"])
def test_rules_without_their_optional_fields_are_worded(shop, recording, message):
    (pod,) = recording.pods("feature-store")
    terms = {"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "zone"}]}
    pod["spec"]["affinity"] = {"podAffinity": terms}
    condition(pod, "PodScheduled")["message"] = f"2 node(s) {message}."
    require(ask(shop, "feature-store"), "placement")
