"""What a scale's card says of KEDA, Argo CD and quotas, and pods whose names were cut."""

import json
import subprocess

import pytest

from bot.fleet.surroundings import use_per_pod
from tests.support.gateway import behind_gateway, reply, status
from tests.support.manifests import add_quota
from tests.support.sandbox import CONTAINER, IMAGE, deployment


def scaled_objects(annotations, name="cart"):
    body = {"metadata": {"name": "by-queue", "annotations": annotations}, "spec": {"scaleTargetRef": {"name": name}}}
    return reply(200, {"kind": "ScaledObjectList", "items": [body]})


@pytest.mark.parametrize(
    ("answer", "state", "said"),
    [
        (scaled_objects({"autoscaling.keda.sh/paused-replicas": "0"}), "refused", "KEDA holds cart at 0"),
        (scaled_objects({"autoscaling.keda.sh/paused": "true"}), "planned", "by-queue is paused"),
        (scaled_objects({}), "asking", "KEDA decides the size of cart"),
        (scaled_objects({}, name="stock"), "planned", None),
        (reply(403, status(403, "Forbidden")), "planned", None),
    ],
    ids=["held", "paused", "active", "of-another", "no-right"],
)
def test_keda_is_known_without_its_autoscaler(practice_bot, answer, state, said):
    practice_bot.sandbox.deploy("cart")
    with behind_gateway(practice_bot) as gateway:
        gateway.answer = lambda request: "/scaledobjects" in request.target and answer
        card = practice_bot.say("scale cart to 4")

    assert card.state == state
    assert said in card.text if said else "KEDA" not in card.text


def test_argo_cd_is_named_by_its_writes_and_not_by_a_charts_label(real_bot):
    sandbox = real_bot.sandbox
    for name, manager in (("orders", "argocd-controller"), ("cart", "helm")):
        manifest = deployment(name, replicas=0)
        manifest["metadata"]["labels"] = {"app.kubernetes.io/instance": "shop", "app.kubernetes.io/managed-by": "Helm"}
        apply = f"kubectl -n {sandbox.namespace} apply --server-side --field-manager={manager} -f -"
        subprocess.run(apply.split(), input=json.dumps(manifest), text=True, check=True)

    assert "Managed by Argo CD (shop)" in real_bot.say("scale orders to 1").text
    assert "Argo" not in real_bot.say("scale cart to 1").text


def asking(cpu, **more):
    return {"resources": {"requests": {"cpu": cpu}}, **more}


SIDECAR = asking(2, restartPolicy="Always")


@pytest.mark.parametrize(
    ("spec", "resource", "use"),
    [
        ({"initContainers": [SIDECAR]}, "requests.cpu", 3),
        ({"initContainers": [asking(5)]}, "cpu", 5),
        ({"initContainers": [SIDECAR, asking(5)]}, "cpu", 7),
        ({"initContainers": [asking(5), SIDECAR]}, "cpu", 5),
        ({"overhead": {"cpu": 3}}, "requests.cpu", 4),
        ({"overhead": {"cpu": 3}}, "limits.cpu", 0),
        ({"resources": {"requests": {"cpu": 6}}}, "requests.cpu", 6),
    ],
)
def test_a_pod_is_charged_the_most_that_it_needs_at_once(spec, resource, use):
    assert use_per_pod({"containers": [asking(1)], **spec}, resource) == use


def test_quota_room_agrees_with_the_cluster_for_a_pod_with_a_native_sidecar(real_bot):
    sandbox, manifest = real_bot.sandbox, deployment("cart", replicas=1)
    proxy = asking("30m", name="proxy", image=IMAGE, command=["sleep", "999"], restartPolicy="Always")
    manifest["spec"]["template"]["spec"]["initContainers"] = [proxy]
    sandbox.create(manifest)
    sandbox.until(lambda: sandbox.pods("cart"))
    add_quota(sandbox, {"requests.cpu": "130m"})

    assert sandbox.get("ResourceQuota", "room")["status"]["used"] == {"requests.cpu": "40m"}
    assert "room for 2 more pods, not 3" in real_bot.say("scale cart to 4").text


@pytest.mark.parametrize("length", [47, 52, 57, 58, 63])
def test_a_pod_whose_name_was_cut_is_known_as_its_workloads(practice_bot, length):
    bot, name = practice_bot, "shop-production-payments-reconciliation-nightly-settlement-workers"[:length]
    bot.sandbox.deploy(name, replicas=1, prints="settling")
    [pod] = (each["metadata"]["name"] for each in bot.sandbox.pods(name))
    assert len(pod) == 63
    assert "settling" in bot.say(f"logs {pod}").text

    bot.sandbox.delete("Pod", pod)
    bot.wait(10)

    assert f"Stopping container {CONTAINER}" in bot.say(f"events for {name}").text
