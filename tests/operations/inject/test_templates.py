"""Faults that break a pod template, and the revisions that they must not leave behind."""

import subprocess

import pytest

from bot.model.kube import TEMPLATE, dig
from tests.support.drills import confirmed, run_drill
from tests.support.sandbox import IMAGE, NEXT_IMAGE, deployment

NAME = "accounting"
BAD_IMAGE = "inject a bad image into accounting for 5m"
PULL_FAILURES = {"ErrImagePull", "ImagePullBackOff"}


def pods(bot):
    return bot.sandbox.pods(NAME, bot.staging)


def waiting_for(bot):
    return {dig(pod, "status", "containerStatuses", 0, "state", "waiting", "reason") for pod in pods(bot)}


def ready_images(bot):
    ready = [pod for pod in pods(bot) if dig(pod, "status", "containerStatuses", 0, "ready")]
    return [pod["spec"]["containers"][0]["image"] for pod in ready]


def why_unscheduled(bot):
    conditions = [each for pod in pods(bot) for each in pod["status"].get("conditions", ())]
    return " ".join(each["message"] for each in conditions if each.get("reason") == "Unschedulable")


def template(bot, kind="Deployment"):
    return dig(bot.sandbox.get(kind, NAME, bot.staging), *TEMPLATE)


def edit_pod_spec(bot, kind="Deployment", **fields):
    bot.sandbox.patch(kind, NAME, {"spec": {"template": {"spec": fields}}}, bot.staging)


def release(bot, image, kind="Deployment"):
    (container,) = template(bot, kind)["spec"]["containers"]
    edit_pod_spec(bot, kind, containers=[container | {"image": image}])


def deploy_two_versions(bot):
    bot.sandbox.deploy(NAME, replicas=1, namespace=bot.staging)
    first = template(bot)
    release(bot, NEXT_IMAGE)
    bot.sandbox.settle(NAME, bot.staging)
    return first


def deploy_daemon_set(bot):
    manifest = deployment(NAME) | {"kind": "DaemonSet"}
    del manifest["spec"]["replicas"]
    bot.sandbox.create(manifest, bot.staging)
    await_daemons(bot, IMAGE)


def await_daemons(bot, image):
    def counted():
        return bot.sandbox.get("DaemonSet", NAME, bot.staging)["status"]["numberReady"] == 2

    bot.sandbox.until(lambda: ready_images(bot) == [image, image] and counted(), 120)


def kubectl_undo(bot, kind):
    kubectl = ["kubectl", "--kubeconfig", bot.sandbox.kubeconfig, "-n", bot.staging]
    subprocess.run([*kubectl, "rollout", "undo", f"{kind}/{NAME}"], check=True, capture_output=True, timeout=60)


def hold(bot, text):
    return bot.reaches(confirmed(bot, text), "holding", 120)


def recover(bot, card):
    return bot.reaches(bot.tap(card, "recover"), "done", 120)


def test_a_bad_image_stalls_the_rollout_and_a_rollback_then_skips_it(practice_bot):
    bot = practice_bot
    first = deploy_two_versions(bot)
    second, card = template(bot), hold(bot, BAD_IMAGE)
    assert waiting_for(bot) & PULL_FAILURES
    assert "0 before → 1 during → 0 after" in recover(bot, card).text
    assert template(bot) == second
    bot.run("roll back accounting")
    assert template(bot) == first


def test_the_card_of_a_bad_image_counts_by_the_strategy_and_says_that_the_undo_needs_the_bot(practice_bot):
    practice_bot.sandbox.deploy(NAME, replicas=4, namespace=practice_bot.staging)
    card = practice_bot.say(BAD_IMAGE)
    assert "localhost/workload:muster-" in card.text
    assert "1 of 4 ready pods" in card.text
    assert "has to be running" in card.text


def test_a_bad_image_that_breaks_no_pod_fails_the_drill_and_is_undone(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(NAME, replicas=1, namespace=bot.staging)
    skill, before = bot.app.skills["pod-bad-image"], template(bot)
    harmless = skill.steps[0].model_copy(update={"set": {"image": NEXT_IMAGE}})
    brief = skill.checks[0].model_copy(update={"within_s": 10})
    bot.app.skills[skill.name] = skill.model_copy(update={"steps": (harmless,), "checks": (brief,)})
    assert "had no effect" in bot.run(BAD_IMAGE, until="failed").text
    assert template(bot) == before


def test_a_deploy_during_the_drill_survives_it_and_rolls_back_to_the_version_before(bot):
    bot.sandbox.deploy(NAME, replicas=1, namespace=bot.staging)
    first, card = template(bot), hold(bot, BAD_IMAGE)
    release(bot, NEXT_IMAGE)
    bot.sandbox.settle(NAME, bot.staging)
    recover(bot, card)
    assert ready_images(bot) == [NEXT_IMAGE]
    bot.run("roll back accounting")
    assert template(bot) == first


def test_the_undo_finds_its_container_after_a_deploy_has_put_another_first(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(NAME, replicas=1, namespace=bot.staging)
    card = hold(bot, BAD_IMAGE)
    (broken,) = template(bot)["spec"]["containers"]
    edit_pod_spec(bot, containers=[broken | {"name": "proxy", "image": NEXT_IMAGE}, broken])
    recover(bot, card)
    assert [each["image"] for each in template(bot)["spec"]["containers"]] == [NEXT_IMAGE, IMAGE]


@pytest.mark.every_skill
def test_pod_bad_image_leaves_nothing_for_kubectl_to_roll_back_to(real_bot):
    bot = real_bot
    first = deploy_two_versions(bot)
    run_drill(bot, BAD_IMAGE, lambda: waiting_for(bot) & PULL_FAILURES)
    kubectl_undo(bot, "deployment")
    assert template(bot) == first


@pytest.mark.every_skill
def test_a_bad_image_under_recreate_warns_of_the_outage_and_ends_it(real_bot):
    bot, manifest = real_bot, deployment(NAME, replicas=1)
    manifest["spec"]["strategy"] = {"type": "Recreate"}
    bot.sandbox.create(manifest, bot.staging)
    bot.sandbox.settle(NAME, bot.staging)
    assert "accounting will be down" in bot.say(BAD_IMAGE).text
    run_drill(bot, BAD_IMAGE, lambda: not ready_images(bot))


@pytest.mark.every_skill
def test_pod_pending_refuses_pods_that_never_meet_the_scheduler(real_bot):
    bot, manifest = real_bot, deployment(NAME, replicas=1)
    manifest["spec"]["template"]["spec"]["nodeName"] = "node1"
    bot.sandbox.create(manifest, bot.staging)
    bot.sandbox.settle(NAME, bot.staging)
    assert "names its node" in bot.say("simulate pending pods on accounting").text


@pytest.mark.every_skill
def test_pod_crash_loop_spares_the_old_pods_even_with_no_readiness_probe(real_bot):
    bot, manifest = real_bot, deployment(NAME)
    del manifest["spec"]["template"]["spec"]["containers"][0]["readinessProbe"]
    bot.sandbox.create(manifest, bot.staging)
    bot.sandbox.settle(NAME, bot.staging)
    old = {pod["metadata"]["uid"] for pod in pods(bot)}

    def is_restarting():
        return any(dig(pod, "status", "containerStatuses", 0, "restartCount") for pod in pods(bot))

    run_drill(bot, "给 accounting 注入崩溃循环，持续 5 分钟", is_restarting)
    assert {pod["metadata"]["uid"] for pod in pods(bot)} == old


@pytest.mark.every_skill
def test_pod_pending_leaves_new_pods_without_a_node(real_bot):
    bot = real_bot
    first = deploy_two_versions(bot)
    run_drill(bot, "给 accounting 注入调度失败，持续 5 分钟", lambda: "affinity/selector" in why_unscheduled(bot))
    bot.run("roll back accounting")
    assert template(bot) == first


@pytest.mark.every_skill
def test_daemonset_short_takes_one_node_and_leaves_no_revision_to_roll_back_to(real_bot):
    bot = real_bot
    deploy_daemon_set(bot)
    first = template(bot, "DaemonSet")
    release(bot, NEXT_IMAGE, "DaemonSet")
    await_daemons(bot, NEXT_IMAGE)
    assert "Try daemonset-short" in bot.say("inject pod-pending into accounting").text
    run_drill(bot, "inject a daemonset shortage into accounting for 5m", lambda: len(ready_images(bot)) == 1)
    kubectl_undo(bot, "daemonset")
    assert template(bot, "DaemonSet") == first


def test_pvc_pending_holds_new_pods_on_a_claim_that_is_then_deleted(real_bot):
    bot = real_bot
    bot.sandbox.deploy(NAME, replicas=1, namespace=bot.staging)
    run_drill(bot, "给 accounting 注入 PVC 绑定失败，持续 5 分钟", lambda: "unbound" in why_unscheduled(bot))


@pytest.mark.every_skill
def test_a_volume_added_during_pvc_pending_stays_and_the_claim_does_not(real_bot):
    bot, scratch = real_bot, {"name": "scratch", "emptyDir": {}}
    bot.sandbox.deploy(NAME, replicas=1, namespace=bot.staging)
    card = hold(bot, "inject a pending pvc into accounting for 5m")
    edit_pod_spec(bot, volumes=[scratch, *template(bot)["spec"]["volumes"]])
    recover(bot, card)
    assert template(bot)["spec"]["volumes"] == [scratch]
    assert bot.sandbox.cluster.find("PersistentVolumeClaim", bot.staging) == []
