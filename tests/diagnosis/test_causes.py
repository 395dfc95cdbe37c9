"""Each cause is named with its culprit: on the real cluster, and on objects recorded there and changed for the rest."""

from typing import get_args

import pytest

from bot.model.cause import CauseCode
from tests.diagnosis.broken_shop import CASES, bot_for, misdiagnosed, set_up
from tests.diagnosis.cards import ask, condition, require
from tests.support.recording import stamp


def refuse_to_schedule(recording, name, message, **spec):
    """Give the pending pod of a workload another reason, and no rules but these."""
    (pod,) = recording.pods(name)
    pod["spec"].pop("nodeSelector", None)
    pod["spec"] |= spec
    condition(pod, "PodScheduled")["message"] = f"0/2 nodes are available: {message}. preemption: not helpful."


def test_the_shop_has_every_cause_that_needs_no_drill_and_no_sick_node():
    assert {case["cause"] for case in CASES} == set(get_args(CauseCode)) - {"unknown", "drill", "node"}


def test_each_workload_of_the_recorded_shop_gets_its_cause(shop):
    assert misdiagnosed(shop) == []


@pytest.mark.alone
def test_each_workload_of_the_real_shop_gets_its_cause(real_sandbox, tmp_path):
    try:
        set_up("all")
        with bot_for(real_sandbox, tmp_path) as bot:
            waiting = list(CASES)

            def all_are_named():
                waiting[:] = [case for case in waiting if misdiagnosed(bot, [case])]
                return not waiting or real_sandbox.sleep(3)

            # A hang, and an error that repeats, take some seconds to tell from a start.
            assert real_sandbox.until(all_are_named, 90), misdiagnosed(bot, waiting)
    finally:
        set_up("clean")


def kill_node(recording, name):
    """Leave the objects as the node controller does: the kubelet's last words stay, and each pod is unready."""
    condition(recording.one("Node", name), "Ready").update(status="Unknown", message="Kubelet stopped posting.")
    for pod in recording.all("Pod"):
        if pod["spec"].get("nodeName") == name and pod["status"]["phase"] == "Running":
            condition(pod, "Ready")["status"] = "False"


def test_a_dead_node_is_the_cause_for_its_pods_and_one_line_for_all(shop, recording):
    node = recording.pods("shop-catalog")[0]["spec"]["nodeName"]
    kill_node(recording, node)
    require(ask(shop, "shop-catalog"), "node", f"node {node} is NotReady", "Kubelet stopped posting")
    assert not any("shop-catalog" in path and path.endswith("/log") for path in recording.requests)
    (line,) = (line for line in shop.say("what is unhealthy in namespace dx-shop?").text.splitlines() if node in line)
    assert line.count(",") >= 2


@pytest.mark.parametrize(
    ("message", "spec", "words"),
    [
        (
            "2 node(s) didn't have free ports",
            {"containers": [{"name": "a", "image": "a", "ports": [{"containerPort": 9100, "hostPort": 9100}]}]},
            "host port 9100",
        ),
        (
            "2 node(s) didn't match pod topology spread constraints",
            {"topologySpreadConstraints": [{"topologyKey": "zone"}]},
            "spread over zone",
        ),
        ("Scheduling is blocked", {"schedulingGates": [{"name": "example.com/quota"}]}, "gate example.com/quota"),
    ],
)
def test_the_rule_that_leaves_no_node_is_named(shop, recording, message, spec, words):
    refuse_to_schedule(recording, "feature-store", message, **spec)
    require(ask(shop, "feature-store"), "placement", words)


def test_a_cordon_or_a_taint_on_the_only_fitting_node_is_blamed_and_not_the_selector(shop, recording):
    node, selector = recording.one("Node", "node2"), {"kubernetes.io/hostname": "node2"}
    refuse_to_schedule(
        recording, "feature-store", "1 node(s) didn't match Pod's node affinity/selector", nodeSelector=selector
    )
    node["spec"]["taints"] = [{"key": "pool", "value": "gpu", "effect": "NoSchedule"}]
    require(ask(shop, "feature-store"), "placement", "pool=gpu:NoSchedule (node2)")
    node["spec"]["unschedulable"] = True
    require(ask(shop, "feature-store"), "placement", "cordoned: node2")


def test_a_volume_that_is_tied_to_another_node_names_that_node(shop, recording):
    refuse_to_schedule(recording, "kafka", "2 node(s) had volume node affinity conflict")
    claim = recording.one("PersistentVolumeClaim", "data-kafka-0")
    claim["spec"]["volumeName"], claim["status"]["phase"] = "disk-7", "Bound"
    term = {"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": ["node9"]}]}
    spec = {"nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}}
    recording.objects.append({"kind": "PersistentVolume", "metadata": {"name": "disk-7"}, "spec": spec})
    require(ask(shop, "kafka"), "volume", "data-kafka-0", "node9")


@pytest.mark.parametrize(
    ("message", "words"),
    [("401 Unauthorized: authorization failed", "pull secret"), ("shop/api:v9: not found", "no such tag")],
)
def test_why_an_image_cannot_be_pulled(shop, recording, message, words):
    recording.objects[:] = [body for body in recording.objects if body["kind"] != "Event"]
    for pod in recording.pods("payments-api"):
        if waiting := pod["status"]["containerStatuses"][0]["state"].get("waiting"):
            waiting["message"] = message
    require(ask(shop, "payments-api"), "image", words)


def test_an_autoscaler_at_its_maximum(shop, recording):
    limited = {"type": "ScalingLimited", "status": "True", "reason": "TooManyReplicas"}
    recording.one("HorizontalPodAutoscaler", "image-resizer")["status"]["conditions"] = [limited]
    require(ask(shop, "image-resizer"), "autoscaler", "maximum of 4 replicas")


def test_an_ingress_whose_backend_is_absent_belongs_to_the_workload_of_the_nearest_name(shop, recording):
    path = recording.one("Ingress", "shop-catalog")["spec"]["rules"][0]["http"]["paths"][0]
    path["backend"]["service"]["name"] = "shop-catalogue"
    require(ask(shop, "shop-catalog"), "ingress", "shop-catalogue")
    require(ask(shop, "shop-search-indexer"), "healthy")


def test_a_policy_that_lets_nobody_in(shop, recording):
    spec = {"podSelector": {}, "policyTypes": ["Ingress"]}
    recording.objects.append(
        {"kind": "NetworkPolicy", "metadata": {"name": "deny-all", "namespace": "dx-shop"}, "spec": spec}
    )
    require(ask(shop, "shop-catalog"), "network-policy", "deny-all lets nobody reach")
    require(ask(shop, "shop-search-indexer"), "network-policy", "deny-all does not let it in to shop-catalog")
    require(ask(shop, "wallet"), "healthy")


def restart(recording, name, *, ran_s, running_s):
    status = recording.pods(name)[0]["status"]["containerStatuses"][0]
    ended = recording.at - running_s
    end = {"exitCode": 1, "reason": "Error", "startedAt": stamp(ended - ran_s), "finishedAt": stamp(ended)}
    status |= {"restartCount": 3, "lastState": {"terminated": end}, "state": {"running": {"startedAt": stamp(ended)}}}


@pytest.mark.parametrize(
    ("ran_s", "running_s", "cause"), [(120, 100, "crash"), (2, 100, "healthy"), (9000, 700, "healthy")]
)
def test_a_crash_counts_until_a_run_has_outlasted_it(shop, recording, ran_s, running_s, cause):
    restart(recording, "wallet", ran_s=ran_s, running_s=running_s)
    require(ask(shop, "wallet"), cause)


def test_errors_that_no_cause_fits_are_unknown_until_they_stop(shop, recording):
    (pod,) = recording.pods("wallet")
    recording.write_log(pod, [f"ERROR order {number} has a bad checksum" for number in range(20)])
    require(ask(shop, "wallet"), "unknown", "20 error lines in 1 pod", "Ruled out", "bad checksum")
    recording.write_log(pod, [f"ERROR order {number} has a bad checksum" for number in range(20)], until_s_ago=40)
    require(ask(shop, "wallet"), "healthy")


def test_a_few_errors_among_many_requests_are_everyday(shop, recording):
    lines = ["ERROR coupon has expired" if number % 10 == 9 else "GET /cart 200" for number in range(100)]
    recording.write_log(recording.pods("wallet")[0], lines, every_s=1)
    require(ask(shop, "wallet"), "healthy")


@pytest.mark.parametrize(
    ("line", "cause", "host"),
    [
        ("dial tcp db.example.com:5432: i/o timeout", "dependency", "db.example.com:5432"),
        ("getaddrinfo ENOTFOUND pay.example.com", "dns", "pay.example.com"),
    ],
)
def test_a_host_outside_the_cluster_is_named_from_the_log(shop, recording, line, cause, host):
    recording.write_log(recording.pods("wallet")[0], [line] * 5)
    require(ask(shop, "wallet"), cause, host)


@pytest.mark.parametrize(
    ("resource", "kind"),
    [
        ("services", "Service"),
        ("ingresses", "Ingress"),
        ("networkpolicies", "NetworkPolicy"),
        ("configmaps", "ConfigMap"),
        ("horizontalpodautoscalers", "HorizontalPodAutoscaler"),
        ("pods/log", "pods/log"),
    ],
)
def test_what_may_not_be_read_is_said_and_is_not_green(shop, recording, resource, kind):
    recording.forbidden.add(resource)
    for question in ("what is wrong with shop-catalog?", "status shop-catalog"):
        require(shop.say(question), "unknown", f"Could not check {kind}")
    assert f"Could not check {kind}" in shop.say("what is unhealthy in namespace dx-shop?").text


def test_a_missing_right_invents_no_cause_and_hides_no_other(shop, recording):
    recording.forbidden |= {"services", "configmaps", "events", "nodes", "persistentvolumeclaims", "ingressclasses"}
    assert misdiagnosed(shop, [case for case in CASES if case["cause"] in ("out-of-memory", "image", "quota")]) == []
    assert {ask(shop, name).cause for name in ("shop-catalog", "shop-admin", "flags")} == {"unknown"}


def test_status_and_the_overview_give_the_same_verdict_as_the_diagnosis(shop):
    cases = [case for case in CASES if case["namespace"] == "dx-platform"]
    overview = shop.say("what is unhealthy in namespace dx-platform?").text
    for case in cases:
        name = case["workload"]
        status, diagnosis = shop.say(f"status {name}"), ask(shop, name)
        assert (status.cause, status.text[0]) == (diagnosis.cause, diagnosis.text[0])
        assert (f"· {name}:" in overview) == (case["cause"] != "healthy")


def test_the_overview_has_one_line_for_a_chain(shop):
    text = shop.say("what is unhealthy in namespace dx-shop?").text
    (line,) = (line for line in text.splitlines() if "shop-checkout" in line)
    assert all(
        words in line for words in ("shop-inventory: 0/1", "db-password", "affects shop-checkout, shop-frontend")
    )


def test_every_card_fits_a_phone_in_chinese_too(shop):
    cards = [shop.say(f"{case['workload']} 咋回事") for case in CASES]
    assert [card.text for card in cards if len(card.text.splitlines()) > 14 or "{" in card.text.splitlines()[1]] == []
    assert {card.cause for card in cards} == {case["cause"] for case in CASES}


@pytest.mark.parametrize(("seconds_ago", "cause"), [((30, 80), "evicted"), ((30,), "evicted"), ((400, 450), "healthy")])
def test_evictions_count_though_their_pods_were_removed_at_once(shop, recording, seconds_ago, cause):
    recording.one("Pod", "postgres-0")["metadata"]["creationTimestamp"] = stamp(recording.at - seconds_ago[0] + 3)
    for ago in seconds_ago:
        event = {"type": "Warning", "reason": "Evicted", "message": 'Usage of EmptyDir volume "wal" exceeds the limit'}
        about = {
            "involvedObject": {"name": "postgres-0", "uid": f"gone-{ago}"},
            "lastTimestamp": stamp(recording.at - ago),
        }
        recording.objects.append(
            {"kind": "Event", "metadata": {"name": f"e{ago}", "namespace": "dx-data"}} | event | about
        )
    require(ask(shop, "postgres"), cause)


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("ledger", "Roll back ledger to revision 1"),
        ("fraud-scorer", "Raise fraud-scorer's memory limit to 152Mi"),
        ("olap", "Lower olap's memory request to 11"),
        ("shop-sessions", "Replace shop-sessions-1"),
        ("event-spooler", "Replace event-spooler-"),
        ("shop-frontend", "Roll back shop-inventory"),
        ("db-backup", "Run db-backup again"),
        ("sitemap-export", "Resume sitemap-export"),
    ],
)
def test_the_fix_has_its_values_filled_in(shop, name, label):
    (button,) = ask(shop, name).buttons
    assert (button["action_id"], button["text"]["text"][: len(label)]) == ("try", label)


def test_no_fix_is_offered_that_has_nothing_to_go_back_to(shop):
    assert [
        name for name in ("receipts", "shop-search", "shop-pricing", "peer-watcher") if ask(shop, name).buttons
    ] == []


def test_the_fix_for_a_node_is_to_drain_a_dead_one_and_to_uncordon_a_cordoned_one(shop, recording):
    recording.one("Node", "node2")["spec"]["unschedulable"] = True
    refuse_to_schedule(
        recording, "feature-store", "1 node(s) were unschedulable", nodeSelector={"kubernetes.io/hostname": "node2"}
    )
    assert "Uncordon node2" in ask(shop, "feature-store").text
    kill_node(recording, node := recording.pods("wallet")[0]["spec"]["nodeName"])
    assert f"Drain {node}" in ask(shop, "wallet").text


def test_the_overview_names_a_sick_node_on_which_nothing_fails(shop, recording):
    spare = {"kind": "Node", "metadata": {"name": "node3", "uid": "3"}, "status": {"conditions": []}}
    recording.objects.append(spare)
    assert "east: node node3 is NotReady" in shop.say("what is unhealthy in namespace dx-partners?").text
