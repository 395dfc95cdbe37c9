"""One drill on a real cluster, from its sentence to the objects being as they were."""

import subprocess

from tests.support.rig import ADMIN, OTHER_ADMIN
from tests.support.sandbox import deployment

WATCHED_KINDS = ("Deployment", "DaemonSet", "HorizontalPodAutoscaler", "Service", "PersistentVolumeClaim")


def deploy_to_burn(sandbox, name, replicas=2, namespace=None, cpu="200m"):
    """Its pods request their whole CPU limit. With the usual 10m, other tests' pods would leave a burn next to none."""
    manifest = deployment(name, replicas, cpu_limit=cpu)
    manifest["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"]["cpu"] = cpu
    sandbox.create(manifest, namespace)
    sandbox.settle(name, namespace)


def shell(bot, pod, script, container="app", namespace=None):
    """What a script prints inside a pod of staging: the view from outside the bot."""
    command = ["kubectl", "--kubeconfig", bot.sandbox.kubeconfig, "-n", namespace or bot.staging]
    return subprocess.run(
        [*command, "exec", pod, "-c", container, "--", "sh", "-c", script],
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    ).stdout


def objects(bot):
    """All in staging that a drill could have changed or left."""
    cluster, namespace = bot.sandbox.cluster, bot.staging
    state = {
        (kind, each.name): (each.body["spec"], sorted(key for key in each.annotations if key.startswith("muster")))
        for kind in WATCHED_KINDS
        for each in cluster.find(kind, namespace)
    }
    revisions = {
        (kind, each.name): None
        for kind in ("ReplicaSet", "ControllerRevision")
        for each in cluster.find(kind, namespace)
    }
    left = [
        each.name
        for place in (namespace, bot.sandbox.namespace)
        for each in cluster.find("Pod", place, labels="muster/task")
    ]
    return state | revisions | {"created pods": left}


def confirmed(bot, text):
    """By a second person, which any drill may have and some need."""
    card = bot.say(text, ADMIN)
    assert card.state == "planned", card.text
    return bot.tap(card, "confirm", OTHER_ADMIN)


def run_drill(bot, text, is_in_force):
    """`is_in_force` looks from outside. It has to be false before the drill, true during it, and false after it."""
    before = objects(bot)
    assert not is_in_force()
    holding = bot.reaches(confirmed(bot, text), "holding", 120)
    bot.sandbox.until(lambda: bot.drain() or is_in_force(), 45)
    done = bot.reaches(bot.tap(holding, "recover"), "done", 120)
    bot.sandbox.until(lambda: not is_in_force(), 45)
    assert objects(bot) == before
    return done


def ends_by_itself(bot, text, is_in_force):
    """Like `run_drill`, but Muster does nothing from the moment that the fault is verified until it is over."""
    assert not is_in_force()
    holding = bot.reaches(confirmed(bot, text), "holding", 120)
    assert is_in_force()
    bot.sandbox.until(lambda: bot.sandbox.sleep(1) or not is_in_force(), 90)
    done = bot.reaches(holding, "done", 120)
    assert "Recovery: recovered" in done.text, done.text
    return done
