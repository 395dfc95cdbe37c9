import pytest

from tests.support.drills import confirmed, objects, shell
from tests.support.sandbox import deployment

EXITS_ON_SIGTERM = "trap exit TERM; httpd -f -p 8080 & wait"
IGNORES_SIGTERM = "trap '' TERM; httpd -f -p 8080 & wait"


def deploy(bot, script=EXITS_ON_SIGTERM, **pod_spec):
    manifest = deployment("accounting")
    spec = manifest["spec"]["template"]["spec"]
    spec["containers"][0]["command"] = ["sh", "-c", script]
    spec |= pod_spec
    bot.sandbox.create(manifest, bot.staging)
    bot.sandbox.settle("accounting", bot.staging)


def fault_container_state(bot, pod):
    return bot.sandbox.get("Pod", pod, bot.staging)["status"]["ephemeralContainerStatuses"][0]["state"]


def restarts(bot):
    pods = bot.sandbox.pods("accounting", bot.staging)
    return {pod["metadata"]["name"]: pod["status"]["containerStatuses"][0]["restartCount"] for pod in pods}


@pytest.mark.every_skill
def test_a_killed_container_restarts_once_in_the_same_pod(real_bot):
    bot = real_bot
    deploy(bot, securityContext={"runAsUser": 1000})
    before, (victim, spared) = objects(bot), sorted(restarts(bot))
    bot.reaches(confirmed(bot, "把预发 accounting 的容器杀掉"), "done")
    assert restarts(bot) == {victim: 1, spared: 0}
    assert "httpd" in shell(bot, victim, "ps")
    assert objects(bot) == before


@pytest.mark.every_skill
def test_a_main_process_that_ignores_the_signal_fails_the_drill(real_bot):
    bot = real_bot
    deploy(bot, IGNORES_SIGTERM)
    before = restarts(bot)
    assert "had no effect" in bot.reaches(confirmed(bot, "kill a container of accounting"), "failed").text
    assert restarts(bot) == before
    bot.sandbox.until(lambda: "terminated" in fault_container_state(bot, min(before)))


@pytest.mark.parametrize("sharing", ["shareProcessNamespace", "hostPID"])
def test_pods_that_share_a_process_namespace_are_refused(practice_bot, sharing):
    deploy(practice_bot, **{sharing: True})
    card = practice_bot.say("kill a container of accounting")
    assert card.state == "refused"
    assert "Kill a pod instead" in card.text


def test_killing_a_pod_and_killing_a_container_are_told_apart(practice_bot):
    deploy(practice_bot)
    titles = {
        "kill a pod of accounting": "Pod kill",
        "accounting 杀一个 pod": "杀 Pod",
        "kill the container in accounting": "Container kill",
        "把 accounting 的容器杀掉": "杀容器",
    }
    for request, title in titles.items():
        assert title in practice_bot.say(request).text
