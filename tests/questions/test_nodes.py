import pytest

from adapters.practice.nodes import UNLISTED_NODE as NODE
from bot.model.errors import Refusal
from tests.support.questions import also_listing, ask, node, texts
from tests.support.service_account import confine

NODES, ALL_PODS = "/api/v1/nodes", "/api/v1/pods"


def pod(name, on, cpu, memory, phase="Running"):
    spec = {"nodeName": on, "containers": [{"resources": {"requests": {"cpu": cpu, "memory": memory}}}]}
    return {"metadata": {"name": name, "uid": name}, "spec": spec, "status": {"phase": phase}}


def test_the_room_is_what_is_allocatable_less_the_requests_on_nodes_that_take_pods(practice_bot):
    tainted = node("control", taints=[{"key": "dedicated", "effect": "NoSchedule"}])
    nodes = [node("roomy"), node("full"), node("dead", ready="Unknown"), node("closed", unschedulable=True), tainted]
    pods = [pod("a", "roomy", "500m", "1Gi"), pod("b", "full", "1900m", "1Gi"), pod("c", "roomy", "1", "1Gi", "Failed")]
    with also_listing(practice_bot, {NODES: nodes, ALL_PODS: pods}):
        card = ask(practice_bot, "nodes")
        assert texts(card, "lead") == ["2 of 5 nodes can take pods. Free there: CPU 1.6, memory 6Gi"]
        assert [row.partition(":")[0] for row in texts(card, "warning")] == ["closed", "dead", "full"]
        assert "roomy: free CPU 1.5/2, memory 3Gi/4Gi · pods 1/110" in texts(card)
        assert texts(ask(practice_bot, "nodes", node="control"), "plain")[0].endswith("tainted: dedicated")
        with pytest.raises(Refusal):
            ask(practice_bot, "nodes", node="nowhere")


def test_it_says_when_only_the_listed_namespaces_could_be_counted(practice_bot):
    practice_bot.sandbox.deploy("cart", replicas=3)
    with also_listing(practice_bot, {NODES: [node(NODE)], ALL_PODS: None}):
        card = ask(practice_bot, "nodes", env="prod")
    assert "pods 3/110" in texts(card, "plain")[0]
    assert "only the pods of 1 listed namespace could be counted" in texts(card, "warning")[0]


def test_real_nodes_are_listed_once_or_said_to_be_unreadable(real_bot):
    rows = [row.partition(":")[0] for row in texts(ask(real_bot, "nodes")) if "free CPU" in row]
    assert sorted(rows) == ["node1", "node2"]
    confine(real_bot)
    (why,) = texts(ask(real_bot, "nodes", env="prod"))
    assert ("cannot be read" in why, "forbidden" in why) == (True, True)
