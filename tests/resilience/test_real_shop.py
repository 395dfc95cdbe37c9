"""Weak spots of a shop as Helm would install it, with sidecars, on the real cluster."""

import re

import pytest

from tests.support.manifests import autoscaler
from tests.support.sandbox import IMAGE

pytestmark = [pytest.mark.cluster, pytest.mark.every_skill]
CHECK = {"tcpSocket": {"port": 8080}, "periodSeconds": 2}
LIMITS = {"requests": {"cpu": "5m", "memory": "8Mi"}, "limits": {"cpu": "200m", "memory": "64Mi"}}


def install(bot, chart, kind="Deployment", replicas=2, calls=None, sidecar=LIMITS, **fields):
    name, labels = f"shop-{chart}", {"app.kubernetes.io/name": chart, "app.kubernetes.io/instance": "shop"}
    main = {"name": chart, "image": IMAGE, "resources": LIMITS, "readinessProbe": CHECK}
    main |= {"command": ["sh", "-c", "mkdir /tmp/w; echo ok >/tmp/w/orders; exec httpd -f -p 8080 -h /tmp/w"]}
    main |= {"livenessProbe": CHECK | {"failureThreshold": 30}} | fields
    main |= {"env": [{"name": "NEXT_URL", "value": f"http://shop-{calls}:8080"}]} if calls else {}
    logs = {"name": "log-shipper", "image": IMAGE, "command": ["sleep", "3600"], "resources": sidecar}
    pod = {"containers": [logs, main], "nodeSelector": {"kubernetes.io/hostname": "node1"}}
    template = {"metadata": {"labels": labels}, "spec": pod | {"terminationGracePeriodSeconds": 1}}
    spec = {"selector": {"matchLabels": labels}, "template": template} | ({"replicas": replicas} if replicas else {})
    metadata = {"name": name, "labels": labels, "annotations": {"muster/probe": "/orders"} if replicas else {}}
    bot.sandbox.create({"apiVersion": "apps/v1", "kind": kind, "metadata": metadata, "spec": spec}, bot.staging)
    if replicas:
        service = {"metadata": {"name": name}, "spec": {"selector": labels, "ports": [{"port": 8080}]}}
        bot.sandbox.create({"apiVersion": "v1", "kind": "Service"} | service, bot.staging)


def test_a_shop_is_ranked_and_its_weakest_service_fails_the_drill_on_its_button(real_bot):
    bot = real_bot
    install(bot, "redis", "StatefulSet", replicas=1)
    install(bot, "checkout", calls="redis", sidecar={}, livenessProbe=CHECK)
    install(bot, "frontend", calls="checkout", readinessProbe=None)
    install(bot, "agent", "DaemonSet", replicas=None)
    bot.sandbox.create(autoscaler("shop-frontend", 1, 4), bot.staging)
    stray = {
        "metadata": {"name": "shop-checkout"},
        "spec": {"minAvailable": 1, "selector": {"matchLabels": {"app": "checkout"}}},
    }
    bot.sandbox.create({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget"} | stray, bot.staging)
    bot.sandbox.until(
        lambda: (
            sum(pod.condition("Ready").get("status") == "True" for pod in bot.sandbox.cluster.find("Pod", bot.staging))
            == 6
        ),
        120,
    )
    ranking = bot.say("which services in staging are weakest?")
    assert re.findall(r"\d+ · shop-(\w+):", ranking.text) == ["frontend", "checkout", "redis", "agent"]
    checkout = bot.say("is checkout resilient?").text
    for risk in ("All pods on node1", "selects none", "losing shop-redis", "Identical", "memory limit on log-shipper"):
        assert risk in checkout
    assert "Node drain → node1" in checkout
    assert bot.say("test checkout").state == "planned"
    bot.tap(bot.say("is redis resilient?"), "Pod kill")
    drill = bot.reaches(bot.tap(bot.slack.shown()[-1], "confirm"), "done", 180)
    assert f"−20 Did not hold: Pod kill ({drill.task}" in bot.say("is redis resilient?").text
