import pytest

from tests.support.manifests import image_of, revision_of, set_image
from tests.support.sandbox import IMAGE, MISSING_IMAGE, NEXT_IMAGE, deployment

GATEWAY = "payment-gateway"


def uids(sandbox, name=GATEWAY):
    return {pod["metadata"]["uid"] for pod in sandbox.pods(name)}


def upgrade(sandbox):
    sandbox.deploy(GATEWAY, replicas=1)
    set_image(sandbox, GATEWAY, NEXT_IMAGE)
    sandbox.settle(GATEWAY)


def test_a_restart_is_done_when_every_pod_is_new_and_ready(bot, sandbox):
    sandbox.deploy(GATEWAY)
    old = uids(sandbox)
    assert "2/2 ready" in bot.run("restart payment-gateway").text
    assert len(uids(sandbox) - old) == 2
    assert revision_of(sandbox, GATEWAY) == 2


def test_a_rollback_shows_the_images_and_skips_a_restart(bot, sandbox):
    upgrade(sandbox)
    bot.run("restart payment-gateway")
    card = bot.say("roll back payment-gateway")
    for shown in ("from revision 3 to 1", f"{NEXT_IMAGE} → {IMAGE}", "ConfigMaps"):
        assert shown in card.text
    assert "rolled away" not in card.text
    bot.reaches(bot.tap(card, "confirm"), "done")
    assert {pod["spec"]["containers"][0]["image"] for pod in sandbox.pods(GATEWAY)} == {IMAGE}


def test_rolling_back_twice_warns_of_the_version_that_comes_back(bot, sandbox):
    upgrade(sandbox)
    bot.run("roll back payment-gateway")
    assert "Revision 2 is the version that was rolled away from" in bot.say("roll back payment-gateway").text


def test_a_deploy_after_the_card_voids_the_rollback(bot, sandbox):
    upgrade(sandbox)
    card = bot.say("roll back payment-gateway")
    set_image(sandbox, GATEWAY, MISSING_IMAGE)
    sandbox.until(lambda: revision_of(sandbox, GATEWAY) == 3)
    again = bot.tap(card, "confirm")
    assert (again.state, image_of(sandbox, GATEWAY)) == ("planned", MISSING_IMAGE)
    assert "from revision 3 to 2" in again.text


def test_a_rollback_cures_a_bad_deploy_whose_pods_are_still_failing(bot, sandbox):
    sandbox.deploy(GATEWAY)
    set_image(sandbox, GATEWAY, MISSING_IMAGE)
    sandbox.until(lambda: len(sandbox.pods(GATEWAY)) == 3)
    bot.run("支付网关回滚")
    assert image_of(sandbox, GATEWAY) == IMAGE


def test_a_stuck_rollout_says_why_and_does_not_block_its_cure(bot, sandbox):
    sandbox.deploy(GATEWAY, replicas=1, image=MISSING_IMAGE, wait=False)
    sandbox.until(lambda: sandbox.pods(GATEWAY))
    set_image(sandbox, GATEWAY, IMAGE)
    sandbox.settle(GATEWAY)
    card = bot.tap(bot.say("roll back payment-gateway"), "confirm")
    assert bot.shows(card, "ImagePullBackOff").state == "running"
    assert bot.say("roll back payment-gateway").state == "planned"
    assert MISSING_IMAGE in bot.reaches(card, "failed").text


def test_a_rollback_names_other_fields_but_not_their_values(practice_bot):
    sandbox = practice_bot.sandbox
    sandbox.deploy(GATEWAY, prints="first-value")
    sandbox.patch("Deployment", GATEWAY, {"spec": deployment(GATEWAY, prints="second-value")["spec"]})
    sandbox.settle(GATEWAY)
    card = practice_bot.say("roll back payment-gateway")
    assert "Also changes: env" in card.text
    practice_bot.reaches(practice_bot.tap(card, "confirm"), "done")
    assert "-value" not in f"{practice_bot.slack.calls} {practice_bot.audit()}"


@pytest.mark.parametrize(
    ("request_text", "cause"),
    [("roll back payment-gateway to revision 9", "has no revision 9. You can roll back to: 1"),
     ("roll back payment-gateway to revision 2", "the version that runs now"),
     ("roll back cart", "no earlier version")],
)  # fmt: skip
def test_a_rollback_with_nowhere_to_go_is_refused(practice_bot, request_text, cause):
    upgrade(practice_bot.sandbox)
    practice_bot.sandbox.deploy("cart")
    card = practice_bot.say(request_text)
    assert card.state == "refused"
    assert cause in card.text


def test_a_paused_deployment_is_not_restarted(bot, sandbox):
    sandbox.deploy(GATEWAY, replicas=1)
    sandbox.patch("Deployment", GATEWAY, {"spec": {"paused": True}})
    assert "is paused" in bot.say("restart payment-gateway").text


def test_a_strategy_that_takes_every_pod_down_is_a_warning(real_bot):
    manifest = deployment(GATEWAY)
    manifest["spec"]["strategy"] = {"type": "Recreate"}
    real_bot.sandbox.create(manifest)
    assert "every pod down at once" in real_bot.say("restart payment-gateway").text


@pytest.mark.parametrize("kind", ["StatefulSet", "DaemonSet"])
def test_other_kinds_restart_and_roll_back(real_bot, kind):
    bot, sandbox = real_bot, real_bot.sandbox
    manifest = deployment("ledger", replicas=1) | {"kind": kind}
    if kind == "DaemonSet":
        del manifest["spec"]["replicas"]
    sandbox.create(manifest)

    def runs(image):
        statuses = [status for pod in sandbox.pods("ledger") for status in pod["status"].get("containerStatuses", ())]
        return statuses and all(status["ready"] and status["image"] == image for status in statuses)

    sandbox.until(lambda: runs(IMAGE))
    set_image(sandbox, "ledger", NEXT_IMAGE, kind)
    sandbox.until(lambda: runs(NEXT_IMAGE))
    old = uids(sandbox, "ledger")
    bot.run("restart ledger")
    assert not uids(sandbox, "ledger") & old
    assert "from revision 3 to 1" in bot.run("roll back ledger").text
    assert runs(IMAGE)
    if kind == "DaemonSet":
        assert "cannot be scaled" in bot.say("scale ledger to 2").text
    else:
        assert "2/2 ready" in bot.run("scale ledger to 2").text


def test_a_rollback_of_settings_alone_that_is_undone_midway_is_not_done(practice_bot):
    sandbox, bad = practice_bot.sandbox, {"spec": deployment(GATEWAY, prints="bad")["spec"]}
    sandbox.deploy(GATEWAY)
    sandbox.patch("Deployment", GATEWAY, bad)
    sandbox.settle(GATEWAY)
    card = practice_bot.tap(practice_bot.say("roll back payment-gateway"), "confirm")
    sandbox.patch("Deployment", GATEWAY, bad)
    assert "has changed it since" in practice_bot.reaches(card, "failed").text
