"""On a real cluster, a drill's verdict agrees with a request loop that Muster knows nothing of.

The chain is frontend → orders → stock. Each drill hits orders and probes frontend. To cover a new skill, add a row.
"""

import subprocess
from typing import NamedTuple

import pytest

from bot.skills.library import load_skills
from tests.execution.test_service_held import held
from tests.support.drills import confirmed
from tests.support.manifests import autoscaler
from tests.support.process import MUSTER
from tests.support.sandbox import IMAGE, deployment, escape

HOME, SPARE = "node1", "node2"
# Generous, since the cluster shares its cores with the tests. A request fails after twice this, for both.
SLOW_S = 3
READY = {"Deployment": "readyReplicas", "DaemonSet": "numberReady"}


class Row(NamedTuple):
    sentence: str
    expected: str | None
    """None where it depends on timing. The loop is the judge either way."""
    kind: str = "Deployment"


DRILLS = {
    "container-kill": Row("inject container-kill into orders", None),
    "daemonset-short": Row("inject daemonset-short into orders for 20s", None, "DaemonSet"),
    "dependency-cut": Row("cut orders off from stock for 15s", "no"),
    "dependency-loss": Row("inject 80% packet loss from orders to stock for 20s", "no"),
    "hpa-at-max": Row("inject hpa-at-max into orders for 30s", "yes"),
    "node-cordon": Row(f"cordon {SPARE} for 15s", "yes"),
    "node-cpu": Row(f"inject 10% cpu into node {SPARE} for 20s", "yes"),
    "node-disk-fill": Row(f"inject 10% disk fill into node {SPARE} for 20s", "yes"),
    "node-disk-io": Row(f"inject 10% disk io into node {SPARE} for 20s", "yes"),
    "node-down": Row(f"take {SPARE} down for 90s", "no"),
    "node-drain": Row(f"drain {SPARE} for 30s", "yes"),
    "node-memory": Row(f"inject 5% memory into node {SPARE} for 20s", "yes"),
    "pod-bad-image": Row("inject pod-bad-image into orders for 20s", "yes"),
    "pod-cpu": Row("inject 50% cpu into orders for 20s", "yes"),
    "pod-cpu-throttle": Row("inject pod-cpu-throttle into orders for 20s", None),
    "pod-crash-loop": Row("inject pod-crash-loop into orders for 30s", "yes"),
    "pod-disk-fill": Row("inject 50% pod-disk-fill into orders for 20s", "yes"),
    "pod-disk-io": Row("inject 10% pod-disk-io into orders for 20s", "yes"),
    "pod-dns": Row("inject pod-dns into orders for 15s", "no"),
    "pod-kill": Row("kill one orders pod", "yes"),
    "pod-memory": Row("inject 50% memory into orders for 20s", "yes"),
    "pod-network-bandwidth": Row("cap the bandwidth of orders at 1 Mbit/s for 20s", None),
    "pod-network-loss": Row("inject 80% packet loss into orders for 20s", "no"),
    "pod-network-partition": Row("isolate orders from the network for 20s", "no"),
    "pod-pending": Row("inject pod-pending into orders for 15s", "yes"),
    "pod-rolling-restart": Row("restart orders as a drill", "yes"),
    "process-freeze": Row("freeze the process of orders for 15s", "no"),
    "pvc-pending": Row("inject pvc-pending into orders for 15s", "yes"),
    "replicas-short": Row("inject replicas-short into orders for 15s", "yes"),
    "service-no-endpoints": Row("inject service-no-endpoints into orders for 15s", "no"),
    "zone-down": Row(f"lose zone-{SPARE} for 90s", "no"),
}
CANNOT_RUN = dict.fromkeys(("dependency-delay", "pod-network-delay"), "the test cluster's kernel has no netem")
IN_EVERY_RUN = "pod-network-partition"

PAGE = """#!/bin/sh
if wget -qO /dev/null "$NEXT_URL"
then printf 'Content-Type: text/plain\\r\\n\\r\\nok\\n'
else printf 'Status: 502 Bad Gateway\\r\\n\\r\\n'
fi
"""
SERVER = """mkdir -p /tmp/www/cgi-bin && cd /tmp/www && echo ok | tee healthz >count
printf %s "$PAGE" >cgi-bin/page && chmod +x cgi-bin/page
trap exit TERM; httpd -f -p 8080 & wait"""
LOOP = """while sleep 0.4; do
  (sent=$EPOCHREALTIME; timeout "$2" wget -qO /dev/null "$1" 2>/dev/null; echo "$sent $EPOCHREALTIME $?") &
done"""


def link(bot, name, calls="", *, replicas=1, kind="Deployment", nodes=(HOME,)):
    """A service whose page needs what it calls. It has a health path that calls nobody, and stops gracefully."""
    manifest = deployment(name, replicas, cpu_limit="300m") | {"kind": kind}
    pod = manifest["spec"]["template"]["spec"]
    (container,) = pod["containers"]
    container["command"] = ["sh", "-c", escape(SERVER)]
    container["env"] = [{"name": "PAGE", "value": escape(PAGE)}, {"name": "NEXT_URL", "value": calls}]
    container["ports"] = [{"name": "web", "containerPort": 8080}]
    container["readinessProbe"] = {"httpGet": {"path": "/healthz", "port": "web"}, "periodSeconds": 3}
    container["readinessProbe"]["timeoutSeconds"] = 2
    container["lifecycle"] = {"preStop": {"exec": {"command": ["sleep", "4"]}}}
    container["resources"]["requests"] = {"cpu": "100m"}
    container["resources"]["limits"] |= {"memory": "128Mi", "ephemeral-storage": "128Mi"}
    pod["terminationGracePeriodSeconds"] = 6
    if len(nodes) == 1:
        pod["nodeSelector"] = {"kubernetes.io/hostname": nodes[0]}
    else:
        spread = {"topologyKey": "kubernetes.io/hostname", "labelSelector": manifest["spec"]["selector"]}
        pod["topologySpreadConstraints"] = [spread | {"maxSkew": 1, "whenUnsatisfiable": "ScheduleAnyway"}]
    if kind == "DaemonSet":
        del manifest["spec"]["replicas"]
    spec = {"selector": {"app": name}, "ports": [{"port": 80, "targetPort": "web"}]}
    for each in (manifest, {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec}):
        bot.sandbox.create(each, bot.staging)


class Judge:
    """Calls frontend by its name with wget, from a namespace that Muster does not list."""

    def __init__(self, bot):
        self._sandbox, self._namespace = bot.sandbox, bot.sandbox.another_namespace()
        command = ["sh", "-c", escape(LOOP), "sh", f"http://frontend.{bot.staging}/cgi-bin/page", str(2 * SLOW_S)]
        containers = [{"name": "loop", "image": IMAGE, "command": command, "resources": {"requests": {"cpu": "100m"}}}]
        spec = {"containers": containers, "nodeName": HOME, "terminationGracePeriodSeconds": 0}
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "judge"}, "spec": spec}
        bot.sandbox.create(pod, self._namespace)
        bot.sandbox.until(lambda: [took for _, took in self._requests()[-4:] if took is not None][3:], 90)

    def _requests(self):
        """When each was sent, and the seconds that it took or None."""
        pod = self._sandbox.cluster.get("Pod", self._namespace, "judge")
        log = self._sandbox.cluster.logs(pod, "loop") if pod["status", "phase"] == "Running" else ""
        rows = (map(float, line.split()) for line in log.splitlines() if line[:1].isdigit())
        return [(sent, None if code else ended - sent) for sent, ended, code in rows]

    def allows(self, start, end):
        """The verdicts that agree with it. Two samples of the same traffic may differ by a request or two."""
        latencies = [took for sent, took in self._requests() if start <= sent <= end]
        failed, slow = latencies.count(None), sum(took > SLOW_S for took in filter(None, latencies))
        print(f"judge: of {len(latencies)}, {failed} failed and {slow} took over {SLOW_S} s")
        assert len(latencies) >= 5
        if failed > 2 or slow > 2 + 0.05 * len(latencies):
            return {"no"}
        return {"yes", "no"} if failed or slow else {"yes"}


def marks_of(name):
    on_nodes = [pytest.mark.alone] if SPARE in DRILLS[name].sentence else []
    return [] if name == IN_EVERY_RUN else [pytest.mark.every_skill, *on_nodes]


def probes_of(bot):
    return bot.sandbox.cluster.find("Pod", bot.staging, labels="muster/probe")


@pytest.fixture
def zones(real_sandbox):
    """Each node is a zone of its own."""
    label = ["kubectl", "--kubeconfig", real_sandbox.kubeconfig, "label", "--overwrite", "node"]
    for node in (HOME, SPARE):
        subprocess.run([*label, node, f"topology.kubernetes.io/zone=zone-{node}"], check=True)
    yield
    subprocess.run([*label, HOME, SPARE, "topology.kubernetes.io/zone-"], check=True)


def test_each_shipped_skill_has_a_row_or_a_reason():
    assert DRILLS.keys() | CANNOT_RUN.keys() == load_skills().keys()


@pytest.mark.parametrize("name", [pytest.param(name, marks=marks_of(name)) for name in DRILLS])
def test_the_verdict_agrees_with_a_request_loop(real_bot, name, request):
    if name == "zone-down":
        request.getfixturevalue("zones")
    bot, row = real_bot, DRILLS[name]
    spread = SPARE in row.sentence or row.kind == "DaemonSet"
    link(bot, "stock")
    link(bot, "orders", "http://stock/count", replicas=2, kind=row.kind, nodes=(HOME, SPARE) if spread else (HOME,))
    link(bot, "frontend", "http://orders/cgi-bin/page")
    if name == "hpa-at-max":
        bot.sandbox.create(autoscaler("orders", 2, 3), bot.staging)
    bot.start(services={"frontend": {"probe": {"path": "/cgi-bin/page", "max_latency": f"{SLOW_S}s"}}})
    judge = Judge(bot)
    bot.sandbox.until(lambda: bot.sandbox.cluster.get(row.kind, bot.staging, "orders")["status", READY[row.kind]] == 2)

    card = confirmed(bot, f"{row.sentence} while probing frontend")
    hosts = bot.sandbox.until(lambda: bot.drain() or {pod["spec", "nodeName"] for pod in probes_of(bot)} - {None})
    done = bot.reaches(card, "done", 400)

    with bot.app.store.read() as tx:
        progress = tx.tasks.get(1).progress
    print(done.text)
    assert held(done) in judge.allows(progress.started_at, progress.finished_at), done.text
    assert held(done) == (row.expected or held(done)), done.text
    assert (hosts, probes_of(bot)) == ({HOME}, [])


@pytest.mark.every_skill
def test_it_runs_under_restricted_security_on_a_headless_service_and_ends_with_muster_dead(real_bot):
    bot, kubectl = real_bot, ["kubectl", "--kubeconfig", real_bot.sandbox.kubeconfig]
    link(bot, "orders", replicas=2)
    bot.sandbox.delete("Service", "orders", bot.staging)
    spec = {"clusterIP": "None", "selector": {"app": "orders"}, "ports": [{"port": 80, "targetPort": "web"}]}
    bot.sandbox.create({"kind": "Service", "metadata": {"name": "peers"}, "spec": spec}, bot.staging)
    bot.sandbox.settle("orders", bot.staging)
    subprocess.run([*kubectl, "label", "ns", bot.staging, "pod-security.kubernetes.io/enforce=restricted"], check=True)

    card = confirmed(bot, "inject replicas-short into orders for 10s while probing /healthz?a=$(reboot);b='c'&d")
    bot.reaches(card, "holding")
    bot.sandbox.until(lambda: probes_of(bot)[0]["status", "phase"] == "Succeeded", 130)

    log = bot.sandbox.cluster.logs(probes_of(bot)[0], "probe")
    assert [line.split()[4] for line in log.splitlines()[:8]] == ["200"] * 8
    subprocess.run([MUSTER, "recover", "--force", "--yes", "--config", bot.file], check=True, timeout=90)
    assert not probes_of(bot)
