from bot.model.kube import RESTARTED_AT, dig
from tests.support.sandbox import IMAGE, MISSING_IMAGE, NEXT_IMAGE, deployment

REVISION = "deployment.kubernetes.io/revision"


def set_image(sandbox, image, **spec):
    sandbox.patch(
        "Deployment", "web", {"spec": {"template": deployment("web", image=image)["spec"]["template"]} | spec}
    )


def history(sandbox):
    found = sandbox.cluster.find("ReplicaSet", sandbox.namespace, labels="app=web")
    return {int(replica_set.annotations[REVISION]): replica_set for replica_set in found}


def web(sandbox):
    return sandbox.cluster.get("Deployment", sandbox.namespace, "web")


def news(sandbox):
    events = sandbox.cluster.find("Event", sandbox.namespace, fields="involvedObject.name=web,type=Normal")
    return {event.body["message"] for event in events}


def images(sandbox):
    return sorted(pod["spec"]["containers"][0]["image"] for pod in sandbox.pods("web"))


def test_a_deployment_owns_a_replica_set_that_owns_ready_pods(sandbox):
    sandbox.deploy("web", replicas=1)

    [replica_set] = history(sandbox).values()
    [pod] = sandbox.cluster.find("Pod", sandbox.namespace, fields="status.phase=Running")
    assert (replica_set.owners, pod.owners) == ({web(sandbox).uid}, {replica_set.uid})
    assert replica_set.name == f"web-{pod.labels['pod-template-hash']}"
    assert pod["spec", "nodeName"]
    assert pod.condition("Ready")["status"] == "True"
    assert pod["status", "containerStatuses", 0, "state", "running", "startedAt"]
    assert web(sandbox).annotations[REVISION] == "1"
    assert web(sandbox).condition("Available")["status"] == "True"
    assert web(sandbox).condition("Progressing")["reason"] == "NewReplicaSetAvailable"


def test_scaling_adds_pods_and_takes_them_away_gracefully(sandbox):
    manifest = deployment("web", replicas=0)
    manifest["spec"]["template"]["spec"]["terminationGracePeriodSeconds"] = 20
    sandbox.create(manifest)
    sandbox.settle("web")

    sandbox.patch("Deployment", "web", {"spec": {"replicas": 2}})
    assert sandbox.settle("web")["status"]["readyReplicas"] == 2
    sandbox.patch("Deployment", "web", {"spec": {"replicas": 0}})

    assert "readyReplicas" not in sandbox.settle("web")["status"]
    assert [pod.terminating for pod in sandbox.cluster.find("Pod", sandbox.namespace)] == [True, True]
    [replica_set] = history(sandbox).values()
    sandbox.until(lambda: len(news(sandbox)) == 2)
    assert news(sandbox) == {
        f"Scaled up replica set {replica_set.name} from 0 to 2",
        f"Scaled down replica set {replica_set.name} from 2 to 0",
    }


def test_a_restart_replaces_every_pod_and_never_drops_below_the_wanted_count(sandbox):
    sandbox.deploy("web", replicas=2)
    before = {pod["metadata"]["uid"] for pod in sandbox.pods("web")}
    available = []

    def replaced():
        available.append(web(sandbox)["status", "availableReplicas"])
        return before.isdisjoint(pod["metadata"]["uid"] for pod in sandbox.pods("web"))

    sandbox.patch("Deployment", "web", {"spec": {"template": {"metadata": {"annotations": {RESTARTED_AT: "now"}}}}})
    sandbox.until(replaced)

    assert min(available) == 2
    assert sandbox.settle("web")["metadata"]["annotations"][REVISION] == "2"
    assert {revision: found["spec", "replicas"] for revision, found in history(sandbox).items()} == {1: 0, 2: 2}


def test_going_back_to_a_template_uses_its_replica_set_again_as_the_newest_revision(sandbox):
    sandbox.deploy("web", replicas=0)
    first = history(sandbox)[1]
    set_image(sandbox, NEXT_IMAGE)
    sandbox.until(lambda: 2 in history(sandbox))

    template = first["spec", "template"]
    del template["metadata"]["labels"]["pod-template-hash"]
    sandbox.patch("Deployment", "web", {"spec": {"template": template}})

    sandbox.until(lambda: web(sandbox).annotations[REVISION] == "3")
    assert history(sandbox).keys() == {2, 3}
    assert history(sandbox)[3].uid == first.uid


def test_a_paused_deployment_scales_but_rolls_only_once_resumed(sandbox):
    sandbox.deploy("web", replicas=0)

    set_image(sandbox, NEXT_IMAGE, paused=True, replicas=1)

    assert sandbox.until(lambda: images(sandbox)) == [IMAGE]
    assert web(sandbox).condition("Progressing")["reason"] == "DeploymentPaused"
    assert web(sandbox)["status", "updatedReplicas"] is None
    sandbox.patch("Deployment", "web", {"spec": {"paused": None}})
    sandbox.settle("web")
    assert images(sandbox) == [NEXT_IMAGE]


def test_an_image_that_cannot_be_pulled_stalls_the_rollout_until_it_is_taken_back(sandbox):
    sandbox.deploy("web", replicas=1)
    [serving] = sandbox.pods("web")

    def pull_failed():
        path = ("status", "containerStatuses", 0, "state", "waiting", "reason")
        return [pod for pod in sandbox.pods("web") if dig(pod, *path) in ("ErrImagePull", "ImagePullBackOff")]

    set_image(sandbox, MISSING_IMAGE, progressDeadlineSeconds=2)

    [stuck] = sandbox.until(pull_failed)
    assert stuck["status"]["phase"] == "Pending"
    warnings = f"involvedObject.name={stuck['metadata']['name']},type=Warning"
    sandbox.until(lambda: sandbox.cluster.find("Event", sandbox.namespace, fields=warnings))
    sandbox.until(lambda: web(sandbox).condition("Progressing")["reason"] == "ProgressDeadlineExceeded")
    counts = ("replicas", "updatedReplicas", "availableReplicas", "unavailableReplicas")
    assert [web(sandbox)["status", count] for count in counts] == [2, 1, 1, 1]

    set_image(sandbox, IMAGE)
    sandbox.settle("web")
    assert [pod["metadata"]["uid"] for pod in sandbox.pods("web")] == [serving["metadata"]["uid"]]


def test_recreate_starts_no_new_pod_beside_an_old_one(sandbox):
    sandbox.deploy("web", replicas=1)
    together = []

    def renewed():
        pods = sandbox.cluster.find("Pod", sandbox.namespace)
        together.append(sum(pod["status", "phase"] in ("Pending", "Running") for pod in pods))
        return images(sandbox) == [NEXT_IMAGE]

    set_image(sandbox, NEXT_IMAGE, strategy={"type": "Recreate", "rollingUpdate": None})
    sandbox.until(renewed)

    assert max(together) == 1
