"""What a gateway says in the API server's place is never absence, success or a final refusal."""

import pytest

from adapters.kubernetes import cluster as adapter
from adapters.kubernetes.cluster import KubernetesCluster
from bot.model.errors import ClusterError, Conflict
from tests.support.gateway import behind_gateway, gateway_to, kubeconfig_of, reply, status
from tests.support.manifests import autoscaler, notes_on
from tests.support.sandbox import CONTAINER

PAGE = b"<html><body>nginx</body></html>"
FOREIGN = {
    "html-404": reply(404, PAGE, "text/html"),
    "empty-404": reply(404),
    "text-404": reply(404, b"404 page not found\n", "text/plain"),
    "json-404": reply(404, {"message": "no Route matched with those values"}),
    "status-about-nothing": reply(404, status(404, "NotFound")),
    "status-about-the-cluster": reply(404, status(404, "NotFound", kind="clusters", name="c-m-7x")),
    "status-about-another-pod": reply(404, status(404, "NotFound", kind="pods", name="agent-0")),
    "html-200": reply(200, PAGE, "text/html"),
    "html-403": reply(403, PAGE, "text/html"),
    "html-409": reply(409, PAGE, "text/html"),
    "json-400": reply(400, {"message": "bad host"}),
    "redirect": reply(302, Location="/login"),
}


@pytest.fixture
def gateway(practice_sandbox, tmp_path):
    with gateway_to(practice_sandbox) as opened:
        file = kubeconfig_of(practice_sandbox, tmp_path / "gateway", server=f"http://{opened.address}")
        opened.cluster = KubernetesCluster("behind", file, None)
        yield opened


@pytest.mark.parametrize("answer", FOREIGN.values(), ids=FOREIGN)
def test_a_gateways_answer_fails_every_verb_for_now(practice_sandbox, gateway, answer):
    cluster, namespace = gateway.cluster, practice_sandbox.namespace
    practice_sandbox.deploy("web", replicas=1)
    [pod] = cluster.find("Pod", namespace)
    gateway.answer = lambda request: answer if "/namespaces/" in request.target else None

    for call in (
        lambda: cluster.get("Pod", namespace, pod.name),
        lambda: cluster.find("Pod", namespace),
        lambda: cluster.write(pod, pod.body),
        lambda: cluster.create("HorizontalPodAutoscaler", namespace, autoscaler("web", 1, 2)),
        lambda: cluster.delete(pod),
        lambda: cluster.evict(pod),
        lambda: cluster.logs(pod, CONTAINER),
        lambda: cluster.run(pod, CONTAINER, ["sh", "-c", "exit 0"]),
    ):
        with pytest.raises(ClusterError) as failed:
            call()
        assert (failed.value.permanent, isinstance(failed.value, Conflict)) == (False, False)
    assert not any("/login" in request.target for request in gateway.requests)


def test_a_resource_is_absent_only_by_the_api_servers_own_lists(practice_sandbox, gateway):
    assert gateway.cluster.get("StressChaos", practice_sandbox.namespace, "burn") is None
    assert not gateway.cluster.serves("chaos-mesh.org", "stresschaos")

    gateway.answer = lambda request: FOREIGN["text-404"]

    with pytest.raises(ClusterError, match="gateway"):
        gateway.cluster.get("StressChaos", practice_sandbox.namespace, "burn")
    with pytest.raises(ClusterError, match="gateway"):
        gateway.cluster.serves("chaos-mesh.org", "stresschaos")


@pytest.mark.parametrize("answer", ["html-404", "json-404", "html-200"])
def test_a_temporary_scale_is_undone_once_the_gateway_is_back(practice_bot, answer):
    bot = practice_bot
    bot.sandbox.deploy("cart", replicas=2)
    with behind_gateway(bot) as gateway:
        card = bot.run("scale cart to 4 for 1m", until="holding")
        gateway.answer = lambda request: FOREIGN[answer]
        bot.wait(90)
        assert (bot.now_showing(card).state, bot.replicas("cart")) == ("undoing", 4)

        gateway.answer = lambda request: None
        bot.reaches(card, "done")

    assert (bot.replicas("cart"), notes_on(bot.sandbox, "Deployment", "cart")) == (2, [])


def test_a_read_waits_as_long_as_a_429_asks_and_is_then_answered(practice_sandbox, gateway, monkeypatch):
    practice_sandbox.deploy("web", replicas=1)
    pauses = []
    monkeypatch.setattr(adapter.time, "sleep", pauses.append)
    gateway.answer = lambda request: not pauses and reply(429, b"Too many requests", "text/plain", Retry_After=2)

    assert len(gateway.cluster.find("Pod", practice_sandbox.namespace)) == 1
    assert pauses == [2]


def test_a_long_list_is_read_in_pages(sandbox, monkeypatch):
    names = [f"web-{number}" for number in range(5)]
    for name in names:
        sandbox.create(autoscaler(name, 1, 2))
    monkeypatch.setattr(adapter, "PAGE_SIZE", 2)
    transport, pages = sandbox.cluster._transport, []
    monkeypatch.setattr(sandbox.cluster, "_transport", lambda *call: pages.append(call) or transport(*call))

    assert [each.name for each in sandbox.cluster.find("HorizontalPodAutoscaler", sandbox.namespace)] == names
    assert len(pages) == 3


def test_two_budgets_on_one_pod_refuse_its_eviction_in_plain_words(bot):
    bot.sandbox.deploy("cart", replicas=2)
    for name in ("one", "two"):
        spec = {"maxUnavailable": 1, "selector": {"matchLabels": {"app": "cart"}}}
        bot.sandbox.create(
            {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": name}, "spec": spec}
        )
        bot.sandbox.until(
            lambda name=name: bot.sandbox.get("PodDisruptionBudget", name)["status"]["disruptionsAllowed"]
        )

    card = bot.say("kill one cart pod")

    assert card.state == "refused"
    assert "more than one PodDisruptionBudget" in card.text
    assert "PLANNING_TIMEOUT" not in card.text
