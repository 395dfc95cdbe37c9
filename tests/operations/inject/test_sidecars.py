"""A fault in a pod reaches the application, or is refused before the card."""

import re
import subprocess

import pytest

from tests.support.drills import confirmed, shell
from tests.support.sandbox import IMAGE, deployment

SMALL = {"cpu": "200m", "memory": "128Mi"}
LARGE = {"cpu": "2", "memory": "1Gi"}


def beside(name, limits, **more):
    resources = {"requests": {"cpu": "10m", "memory": "8Mi"}, "limits": limits}
    return {"name": name, "image": IMAGE, "command": ["sleep", "3600"], "resources": resources, **more}


def proxy(limits):
    return {"containers": [beside("istio-proxy", limits)]}


def native_proxy(limits):
    return {"initContainers": [beside("istio-proxy", limits, restartPolicy="Always")]}


def migration(limits):
    return {"initContainers": [beside("migrate", limits, command=["true"])]}


def deploy(bot, pod, **container):
    """One pod of orders in staging, by name."""
    manifest = deployment("orders", replicas=1)
    spec = manifest["spec"]["template"]["spec"]
    spec["containers"][0] |= {"resources": {"requests": {"cpu": "10m"}, "limits": SMALL}} | container
    spec |= pod | {"containers": [*pod.get("containers", ()), *spec["containers"]]}
    bot.sandbox.create(manifest, bot.staging)
    bot.sandbox.settle("orders", bot.staging)
    return bot.sandbox.pods("orders", bot.staging)[0]["metadata"]["name"]


@pytest.mark.parametrize(
    ("pod", "fault", "reason"),
    [
        (proxy({}), "cpu throttling", "the pod has none while istio-proxy has none"),
        (native_proxy({}), "80% cpu", "the pod has none while istio-proxy has none"),
        (migration({}), "70% memory", "the pod has none while migrate has none"),
        (proxy(LARGE), "70% memory", "held only by the pod's 1152 MiB"),
        (native_proxy(SMALL), "70% memory", "held only by the pod's 256 MiB"),
        (migration(LARGE), "70% memory", "held only by the pod's 1024 MiB"),
        (proxy({}) | {"resources": {"limits": SMALL}}, "70% memory", "is used by istio-proxy"),
        (proxy(LARGE), "80% cpu", "Ask for more than 90%"),
        (native_proxy(SMALL), "50% cpu", "Ask for more than 50%"),
        ({"hostPID": True}, "50% memory", "hostPID"),
    ],
)
def test_a_fault_that_would_miss_the_application_is_refused(practice_bot, pod, fault, reason):
    deploy(practice_bot, pod)
    card = practice_bot.say(f"inject {fault} into orders")
    assert (card.state, reason in card.text) == ("refused", True), card.text


@pytest.mark.parametrize(
    ("pod", "fault", "effect"),
    [
        (proxy(SMALL), "80% cpu", "80% of the pod's 400m limit, so app has to compete for anything over 80m"),
        (native_proxy({"cpu": "800m"}), "cpu throttling", "Asks for 2000m under the 1000m limit of the whole pod"),
        (migration(SMALL), "50% memory", "reaches 64 MiB: 50% of the 128 MiB limit of app"),
    ],
)
def test_a_fault_is_sized_by_the_limit_that_holds_it(practice_bot, pod, fault, effect):
    deploy(practice_bot, pod)
    assert effect in practice_bot.say(f"inject {fault} into orders").text


@pytest.mark.parametrize("fault", ["50% disk fill", "10% disk io"])
@pytest.mark.parametrize(("volume", "state"), [({}, "planned"), ({"medium": "Memory"}, "refused")])
def test_a_disk_fault_needs_a_file_system_that_the_application_writes(practice_bot, fault, volume, state):
    deploy(
        practice_bot,
        {"volumes": [{"name": "tmp", "emptyDir": volume}]},
        securityContext={"readOnlyRootFilesystem": True},
        volumeMounts=[{"name": "tmp", "mountPath": "/tmp"}],
    )
    assert practice_bot.say(f"inject {fault} into orders").state == state


def test_a_pod_limit_that_the_node_cannot_use_up_is_refused(real_bot):
    deploy(real_bot, native_proxy({"cpu": "1000"}))
    for fault in ("cpu throttling", "100% cpu"):
        card = real_bot.say(f"inject {fault} into orders")
        assert (card.state, "would load the node" in card.text) == ("refused", True)


@pytest.mark.every_skill
def test_throttling_beside_a_native_sidecar_pauses_the_whole_pod(real_bot):
    name = deploy(real_bot, native_proxy({"cpu": "100m"}))
    pod = real_bot.sandbox.get("Pod", name, real_bot.staging)
    path = f"/api/v1/nodes/{pod['spec']['nodeName']}/proxy/metrics/cadvisor"
    whole_pod = (
        rf'^container_cpu_cfs_throttled_periods_total{{container="",id="[^"]*{pod["metadata"]["uid"]}".*}} (\d+)'
    )

    def throttled_periods():
        figures = subprocess.check_output(["kubectl", "get", "--raw", path], text=True, timeout=30)
        return max(map(int, re.findall(whole_pod, figures, re.MULTILINE)), default=0)

    card = real_bot.reaches(confirmed(real_bot, "inject cpu throttling into orders for 5m"), "holding", 120)
    real_bot.sandbox.until(lambda: real_bot.drain() or throttled_periods() > 100, 90)
    real_bot.reaches(real_bot.tap(card, "recover"), "done")


def test_files_in_tmpfs_count_towards_the_memory_level(real_bot):
    pod = deploy(
        real_bot,
        {"volumes": [{"name": "cache", "emptyDir": {"medium": "Memory"}}]},
        volumeMounts=[{"name": "cache", "mountPath": "/cache"}],
    )
    shell(
        real_bot,
        pod,
        "umask 077; chmod 700 /cache; for at in /cache /dev/shm; do head -c 31457280 /dev/zero >$at/data; done",
    )
    card = real_bot.reaches(confirmed(real_bot, "inject 70% memory into orders for 5m"), "holding", 120)
    held_kib = shell(real_bot, pod, "cat /proc/[0-9]*/status | awk '/^RssAnon:/ { sum += $2 } END { print sum }'")
    assert 80 < 60 + int(held_kib) / 1024 < 100
    assert "OOM" not in real_bot.reaches(real_bot.tap(card, "recover"), "done").text
