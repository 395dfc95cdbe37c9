"""The real runner and the real pod-cpu measure on a real cluster, and the simulation's account of the same."""

from importlib.resources import files
from statistics import median

import pytest

from bot.model.errors import ClusterError
from bot.model.kube import dig
from bot.skills.library import load_skills
from tests.support.drills import deploy_to_burn
from tests.support.sandbox import CONTAINER, IMAGE, MISSING_IMAGE, escape

RUNNER = files("bot").joinpath("execution/fault_runner.sh").read_text(encoding="utf-8")
MEASURE = load_skills()["pod-cpu"].measure.script
STOP = ["sh", "-c", ": >/tmp/muster.stop"]


def burn(load):
    return ["stress-ng", "--quiet", "--cpu", "1", "--cpu-load", str(load), "--cpu-method", "int64"]


def fault(sandbox, name, command, *, seconds=60, start_in=60, end_in=600, image=IMAGE):
    now = int(sandbox.now())
    settings = {"MEASURE": MEASURE, "START_BY": now + start_in, "END_BY": now + end_in, "SECONDS": seconds}
    return {
        "name": name,
        "image": image,
        "targetContainerName": CONTAINER,
        "command": [escape(word) for word in ("sh", "-c", RUNNER, "muster", *command)],
        "env": [{"name": f"MUSTER_{key}", "value": escape(str(value))} for key, value in settings.items()],
    }


def the_pod(sandbox):
    [pod] = sandbox.cluster.find("Pod", sandbox.namespace)
    return pod


def set_ephemeral(sandbox, *containers, subresource="ephemeralcontainers"):
    pod = the_pod(sandbox)
    wanted = pod.body | {"spec": pod.body["spec"] | {"ephemeralContainers": list(containers)}}
    return sandbox.cluster.write(pod, wanted, subresource=subresource)


def state(sandbox, name, *path):
    statuses = the_pod(sandbox)["status", "ephemeralContainerStatuses"] or ()
    return next((dig(status, "state", *path) for status in statuses if status["name"] == name), None)


def samples(sandbox, name):
    taken = {"before": [], "during": [], "after": []}
    for line in sandbox.cluster.logs(the_pod(sandbox), name).splitlines():
        marker, phase, _seconds, value = line.split()
        assert marker == "muster"
        taken[phase].append(int(value))
    return taken


def test_a_fault_is_measured_before_during_and_after_and_ends_by_itself(sandbox):
    deploy_to_burn(sandbox, "web", replicas=1, cpu="500m")

    set_ephemeral(sandbox, fault(sandbox, "burn", burn(30), seconds=10))

    assert sandbox.until(lambda: state(sandbox, "burn", "terminated"))["exitCode"] == 0
    taken = samples(sandbox, "burn")
    assert (len(taken["before"]), len(taken["after"])) == (1, 2)
    assert 1 <= len(taken["during"]) <= 9
    assert max(taken["before"] + taken["after"]) < 100
    assert 100 < median(taken["during"]) < 400
    assert the_pod(sandbox).condition("Ready")["status"] == "True"


def test_a_fault_stays_within_the_cpu_limit_and_ends_early_when_told(sandbox):
    def at_full_burn():
        """A second in which a busy machine held the fault back says nothing about the limit."""
        return [millicores for millicores in samples(sandbox, "burn")["during"] if millicores > 100]

    deploy_to_burn(sandbox, "web", replicas=1, cpu="200m")
    set_ephemeral(sandbox, fault(sandbox, "burn", burn(100), seconds=300))
    sandbox.until(lambda: state(sandbox, "burn", "running"))
    sandbox.until(lambda: len(at_full_burn()) >= 3, 120)

    sandbox.cluster.run(the_pod(sandbox), "burn", STOP)

    assert sandbox.until(lambda: state(sandbox, "burn", "terminated"))["exitCode"] == 0
    taken = samples(sandbox, "burn")
    assert (len(taken["before"]), len(taken["after"])) == (3, 2)
    assert median(at_full_burn()) < 250
    with pytest.raises(ClusterError, match=r"exec in .* failed"):
        sandbox.cluster.run(the_pod(sandbox), "burn", STOP)


def test_a_fault_that_cannot_run_says_why_and_burns_nothing(sandbox):
    sandbox.deploy("web", replicas=1)

    set_ephemeral(
        sandbox,
        fault(sandbox, "late", burn(50), start_in=-5),
        fault(sandbox, "over", burn(50), end_in=-5),
        fault(sandbox, "unknown", ["no-such-program"]),
        fault(sandbox, "unpulled", burn(50), image=MISSING_IMAGE),
    )

    for name, cause in {
        "late": "the container started too late, by the node's clock",
        "unknown": "no-such-program is not in the fault image",
    }.items():
        assert sandbox.until(lambda name=name: state(sandbox, name, "terminated"))["exitCode"] == 1
        assert sandbox.cluster.logs(the_pod(sandbox), name) == f"muster error {cause}\n"
    assert sandbox.until(lambda: state(sandbox, "over", "terminated"))["exitCode"] == 0
    assert samples(sandbox, "over")["during"] == []
    sandbox.until(lambda: state(sandbox, "unpulled", "waiting", "reason") in ("ErrImagePull", "ImagePullBackOff"))
    with pytest.raises(ClusterError, match="waiting to start"):
        sandbox.cluster.logs(the_pod(sandbox), "unpulled")


def test_an_ephemeral_container_needs_its_subresource_and_can_never_be_taken_back(sandbox):
    sandbox.deploy("web", replicas=1)
    debugger = {"name": "debugger", "image": IMAGE, "command": ["sleep", "600"]}

    with pytest.raises(ClusterError, match="Forbidden"):
        set_ephemeral(sandbox, debugger, subresource="")
    with pytest.raises(ClusterError, match="targetContainerName"):
        set_ephemeral(sandbox, debugger | {"targetContainerName": "nobody"})
    set_ephemeral(sandbox, debugger)
    sandbox.until(lambda: state(sandbox, "debugger", "running"))

    with pytest.raises(ClusterError, match="Forbidden") as refused:
        set_ephemeral(sandbox)
    assert refused.value.permanent
