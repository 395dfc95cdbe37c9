import pytest

from bot.model.errors import ClusterError
from tests.support.sandbox import CONTAINER


def test_logs_come_whole_or_by_their_tail_and_only_for_a_container_that_has_them(sandbox):
    sandbox.deploy("web", replicas=1, prints="one\n二 costs $$5 $(HOME)\nthree")
    [pod] = sandbox.cluster.find("Pod", sandbox.namespace)

    assert sandbox.cluster.logs(pod, CONTAINER) == "one\n二 costs $$5 $(HOME)\nthree\n"
    assert sandbox.cluster.logs(pod, CONTAINER, lines=1) == "three\n"
    with pytest.raises(ClusterError, match=r"previous terminated container .* not found") as refused:
        sandbox.cluster.logs(pod, CONTAINER, previous=True)
    assert refused.value.permanent
    with pytest.raises(ClusterError, match="container nobody is not valid"):
        sandbox.cluster.logs(pod, "nobody")


def test_a_command_fails_unless_it_exits_with_zero(sandbox):
    sandbox.deploy("web", replicas=1)
    [pod] = sandbox.cluster.find("Pod", sandbox.namespace)

    sandbox.cluster.run(pod, CONTAINER, ["sh", "-c", "exit 0"])
    with pytest.raises(ClusterError, match="non-zero exit code"):
        sandbox.cluster.run(pod, CONTAINER, ["sh", "-c", "exit 3"])
    with pytest.raises(ClusterError, match="container nobody is not valid"):
        sandbox.cluster.run(pod, "nobody", ["sh", "-c", "exit 0"])


def test_a_crashing_container_counts_its_restarts_and_keeps_its_last_exit(sandbox):
    sandbox.deploy("web", replicas=1, prints="no database", exit_code=3)

    def backing_off():
        [pod] = sandbox.cluster.find("Pod", sandbox.namespace)
        return pod["status", "containerStatuses", 0, "state", "waiting", "reason"] == "CrashLoopBackOff" and pod

    pod = sandbox.until(backing_off, seconds=120)

    status = pod["status", "containerStatuses", 0]
    assert status["restartCount"] >= 1
    assert (status["lastState"]["terminated"]["exitCode"], status["lastState"]["terminated"]["reason"]) == (3, "Error")
    assert (pod["status", "phase"], pod.condition("Ready")["status"]) == ("Running", "False")
    assert sandbox.cluster.logs(pod, CONTAINER) == "no database\n"
    assert sandbox.cluster.logs(pod, CONTAINER, previous=True) == "no database\n"
    sandbox.until(lambda: sandbox.cluster.find("Event", sandbox.namespace, fields="type=Warning,reason=BackOff"))
