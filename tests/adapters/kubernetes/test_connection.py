"""How the adapter reports a cluster that it cannot use."""

import pytest
import yaml

from adapters.kubernetes.cluster import KubernetesCluster
from bot.config.errors import SetupError
from bot.model.errors import ClusterError
from tests.support.sandbox import CONTAINER, open_practice_sandbox


def test_a_wrong_token_is_turned_away(sandbox, tmp_path):
    kubeconfig = yaml.safe_load(sandbox.kubeconfig.read_bytes())
    for user in kubeconfig["users"]:
        user["user"] = {"token": "made-up"}
    path = tmp_path / "stranger.kubeconfig"
    path.write_text(yaml.safe_dump(kubeconfig))

    with pytest.raises(ClusterError, match="Unauthorized"):
        KubernetesCluster("stranger", path, None).find("Pod", sandbox.namespace)


def test_an_outage_fails_every_call_for_now_and_is_never_taken_for_absence(practice_sandbox):
    cluster, namespace = practice_sandbox.cluster, practice_sandbox.namespace
    practice_sandbox.deploy("web", replicas=1)
    [pod] = cluster.find("Pod", namespace)
    calls = (
        lambda: cluster.get("Pod", namespace, pod.name),
        lambda: cluster.find("Pod", namespace),
        lambda: cluster.write(pod, pod.body),
        lambda: cluster.evict(pod),
        lambda: cluster.logs(pod, CONTAINER),
        lambda: cluster.run(pod, CONTAINER, ["sh", "-c", "exit 0"]),
    )

    with practice_sandbox.outage():
        for call in calls:
            with pytest.raises(ClusterError) as failed:
                call()
            assert not failed.value.permanent

    assert practice_sandbox.get("Pod", pod.name)["metadata"] == pod.body["metadata"]


def test_a_server_that_has_stopped_is_unreachable_for_now(tmp_path):
    with open_practice_sandbox(tmp_path) as sandbox:
        assert sandbox.pods("web") == []

    with pytest.raises(ClusterError, match="no connection") as failed:
        sandbox.pods("web")
    assert not failed.value.permanent


@pytest.mark.parametrize("text", ["", "token: [made-up-secret", "clusters: []"])
def test_a_broken_kubeconfig_stops_the_start_without_being_quoted(tmp_path, text):
    path = tmp_path / "broken.kubeconfig"
    path.write_text(text)

    with pytest.raises(SetupError, match=r"broken\.kubeconfig cannot be loaded") as failed:
        KubernetesCluster("broken", path, None)
    assert "made-up-secret" not in str(failed.value)
