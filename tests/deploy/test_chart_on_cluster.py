"""The chart installed on a real cluster, and the bot as its ServiceAccount at each step."""

import subprocess

from kubernetes import client

from tests.deploy.chart import SHARED_STORE, example, helm
from tests.support.drills import deploy_to_burn
from tests.support.manifests import autoscaler, set_image
from tests.support.orders import order
from tests.support.sandbox import NEXT_IMAGE
from tests.support.service_account import admin_api, restart_as


def install(bot, prod, staging, **values):
    """Into a namespace that enforces `restricted`. The chart's image cannot be pulled, so its pods never run."""
    home = bot.sandbox.another_namespace()
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    client.CoreV1Api(admin_api(bot.sandbox)).patch_namespace(home, {"metadata": {"labels": labels}})
    steps = {bot.sandbox.namespace: prod, bot.staging: staging}
    settings = SHARED_STORE | {"clusters": {"here": {"env": "test", "namespaces": list(steps)}}}
    image = {"repository": "localhost/muster", "pullPolicy": "Never"}
    done = helm("install", example(image=image, access={"namespaces": steps}, config=settings, **values), home)
    assert done.returncode == 0, done.stderr
    restart_as(bot, home, "muster")
    return home


def is_forbidden(bot, *words):
    command = ["kubectl", "--kubeconfig", bot.folder / "confined", *words]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    return "(Forbidden)" in done.stderr


def reaches_no_secret_or_kubelet(bot, *namespaces):
    return is_forbidden(bot, "get", "--raw", "/api/v1/nodes/node1/proxy/healthz") and all(
        is_forbidden(bot, "-n", namespace, "get", "secrets", *name) for namespace in namespaces for name in ([], ["a"])
    )


def test_read_answers_questions_and_cannot_patch(real_bot):
    bot, sandbox = real_bot, real_bot.sandbox
    sandbox.deploy("cart", replicas=1, prints="listening")
    home = install(bot, "read", "read", replicas=0)
    assert "1/1" in bot.say("status cart").text
    assert "listening" in bot.say("logs cart").text
    assert "Nothing is unhealthy" in bot.say("what is unhealthy?").text
    refused = bot.say("scale cart to 2")
    assert refused.state == "refused"
    assert 'cannot patch resource "deployments"' in refused.text
    assert is_forbidden(bot, "-n", sandbox.namespace, "patch", "deploy/cart", "-p", '{"spec": {"replicas": 2}}')
    assert reaches_no_secret_or_kubelet(bot, home, sandbox.namespace)


def test_operate_scales_restarts_and_rolls_back_and_replaces_a_pod_and_cannot_enter_one(real_bot):
    bot, sandbox = real_bot, real_bot.sandbox
    sandbox.deploy("cart", replicas=1)
    set_image(sandbox, "cart", NEXT_IMAGE)
    install(bot, "operate", "operate", replicas=0)
    sandbox.deploy("accounting", replicas=2, namespace=bot.staging)
    sandbox.settle("cart")
    bot.run("roll back cart")
    assert "MusterRollback" in bot.say("events for cart").text
    bot.run("restart cart")
    sandbox.create(autoscaler("cart", 1, 3))
    holding = bot.run("scale cart to 2 for 5m", until="holding")
    assert bot.replicas("cart") == 2
    bot.reaches(bot.tap(holding, "recover"), "done")
    pod = sandbox.pods("accounting", bot.staging)[0]["metadata"]["name"]
    bot.reaches(bot.tap(order(bot, action="replace-pod", service="accounting", pod=pod), "confirm"), "done")
    sandbox.settle("accounting", bot.staging)
    refused = bot.say("inject 50% cpu into accounting")
    assert refused.state == "refused"
    assert 'cannot patch resource "pods/ephemeralcontainers"' in refused.text
    could_not_be_undone = bot.say("inject pod-bad-image into accounting")
    assert could_not_be_undone.state == "refused"
    assert 'cannot delete resource "replicasets"' in could_not_be_undone.text
    assert reaches_no_secret_or_kubelet(bot, sandbox.namespace)


def test_drill_runs_faults_and_the_charts_pods_pass_the_restricted_level(real_bot):
    bot, sandbox = real_bot, real_bot.sandbox
    home = install(bot, "read", "drill", replicas=2, workers=1)
    deploy_to_burn(sandbox, "accounting", namespace=bot.staging)
    sandbox.until(lambda: len(sandbox.cluster.find("Pod", home)) == 3)
    bot.reaches(bot.tap(bot.run("inject 50% cpu into accounting for 5m", until="holding"), "recover"), "done")
    assert bot.say("inject pod-bad-image into accounting").state == "planned"
    bot.run("kill one accounting pod")
    assert reaches_no_secret_or_kubelet(bot, home, bot.staging)
    assert is_forbidden(bot, "get", "nodes")
