"""Each repair on a real cluster through a real `muster serve`: in both languages, there and back, across `kill -9`.

The first time that a repair is made, the process is killed once the cluster has taken its first write, and before
the answer reaches it.
"""

import subprocess
from collections import Counter
from contextlib import ExitStack, suppress
from itertools import zip_longest
from typing import NamedTuple

import httpx
import pytest

from bot.model.kube import dig
from tests.operations.test_nodes import NODE, OTHER_NODE, bare_pod, kubectl, node, place, pods_on
from tests.runtime.test_serve import Site
from tests.support.fake_slack import FakeSlack
from tests.support.jobs import add_cron_job
from tests.support.journal import manifest
from tests.support.manifests import add_service, autoscaler
from tests.support.process import eventually
from tests.support.relay import relaying
from tests.support.rig import ADMIN, OTHER_ADMIN, configuration
from tests.support.sandbox import IMAGE, NEXT_IMAGE, deployment

pytestmark = pytest.mark.every_skill

PATIENCE_S = 180
DOWN_FOR_S = 100


class Step(NamedTuple):
    repair: str
    say: str
    """{task} is the task of the step before, and {pod} a pod of the service."""
    reads: object
    """A function of the sandbox and the story's subject."""
    leaves: object
    after: object = None
    """What happens first, as another such function. It may return a word that the journal then has to show."""
    state: str = "done"
    writes: int = 1


def field(kind, *path):
    return lambda sandbox, name: dig(sandbox.get(kind, name), *path)


def container(*path):
    return field("Deployment", "spec", "template", "spec", "containers", 0, *path)


def healthy_pods(sandbox, name):
    pods = sandbox.cluster.find("Pod", sandbox.namespace, labels=f"app={name}")
    return sum(pod.condition("Ready").get("status") == "True" for pod in pods if not pod.terminating)


def runs(sandbox, name):
    jobs = sandbox.cluster.find("Job", sandbox.namespace)
    return [job["status", "succeeded"] for job in jobs if job.name.startswith(name)]


def is_cordoned(sandbox, name):
    return bool(sandbox.cluster.get("Node", "", name)["spec", "unschedulable"])


def pods_left(sandbox, name):
    return len(sandbox.cluster.find("Pod", sandbox.namespace, fields=f"spec.nodeName={name},status.phase=Running"))


def sicken_a_pod(sandbox, name):
    pod = sandbox.pods(name)[0]["metadata"]["name"]
    command = ["kubectl", "-n", sandbox.namespace, "exec", pod, "--", "rm", "/dev/shm/well"]
    subprocess.run(command, check=True, timeout=60)
    sandbox.until(lambda: healthy_pods(sandbox, name) == 2)


def break_the_selector(sandbox, name):
    sandbox.patch("Service", name, {"spec": {"selector": {"app": "nothing"}}})
    return "nothing"


def break_the_config(sandbox, name):
    sandbox.patch("ConfigMap", name, {"data": {"WORKERS": "0"}})
    return "WORKERS"


image, pool_size = container("image"), container("env", 1, "value")
cpu, memory = container("resources", "limits", "cpu"), container("resources", "limits", "memory")
maximum = field("HorizontalPodAutoscaler", "spec", "maxReplicas")
selector, workers = field("Service", "spec", "selector", "app"), field("ConfigMap", "data", "WORKERS")
suspended = field("CronJob", "spec", "suspend")

# The stories run side by side, each in a thread of its own, since most of their time is spent waiting.
STORIES = {
    "search": [
        Step("put-back", "把 search 的配置改回去", workers, "8", after=break_the_config, writes=2),
        Step("undo", "撤销 {task}", workers, "0", writes=2),
        Step("put-back", "put search's selector back", selector, "search", after=break_the_selector),
    ],
    "checkout": [
        Step("set-image", "deploy v2 of checkout", image, NEXT_IMAGE),
        Step("undo", "undo {task}", image, IMAGE),
        Step("set-variable", "set POOL_SIZE to 20 on checkout", pool_size, "20"),
        Step("undo", "undo {task}", pool_size, "5"),
    ],
    "orders": [
        Step("set-image", "把 orders 的镜像换成 v2", image, NEXT_IMAGE),
        Step("set-image", "roll back orders to localhost/workload:v1", image, IMAGE),
        Step("undo", "撤销刚才的回滚", image, NEXT_IMAGE),
    ],
    "payment-gateway": [
        Step("set-resources", "支付网关内存上限调到 1Gi", memory, "1Gi"),
        Step("undo", "撤销 {task}", memory, "128Mi"),
        Step("set-variable", "把支付网关的 POOL_SIZE 改成 20", pool_size, "20"),
        Step("undo", "撤销 {task}", pool_size, "5"),
    ],
    "cart": [
        Step("replace-pod", "restart pod {pod}", healthy_pods, 3),
        Step("replace-pod", "把那个报错的 pod 重启", healthy_pods, 3, after=sicken_a_pod),
        Step("set-resources", "double cart's cpu limit for 2h", cpu, "400m", state="holding"),
        Step("undo", "undo {task}", cpu, "200m"),
    ],
    "frontend": [
        Step("set-autoscaler", "frontend hpa max 20 for 3h", maximum, 20, state="holding"),
        Step("undo", "undo {task}", maximum, 4),
        Step("set-autoscaler", "把 frontend 的 HPA 上限调到 6", maximum, 6),
        Step("undo", "撤销 {task}", maximum, 4),
    ],
    "settlement": [
        Step("run-job", "rerun the settlement job", runs, [1]),
        Step("run-job", "重跑 settlement 任务", runs, [1, 1]),
    ],
    "billing": [
        Step("suspend-job", "suspend cronjob billing", suspended, True),
        Step("resume-job", "resume cronjob billing", suspended, False),
        Step("suspend-job", "暂停定时任务 billing", suspended, True),
        Step("resume-job", "恢复定时任务 billing", suspended, False),
    ],
}
CORDONS = [
    Step("cordon", "cordon node2, its disk is failing", is_cordoned, True),
    Step("uncordon", "uncordon node2", is_cordoned, False),
    Step("cordon", "封锁 node2", is_cordoned, True),
    Step("uncordon", "解除 node2 的封锁", is_cordoned, False),
]
DRAINS = [
    [Step("drain", say, pods_left, 0, writes=3), Step("uncordon", back, is_cordoned, False)]
    for say, back in (("排空 node2", "撤销 {task}"), ("drain node2", "undo {task}"))
]


class Chat(Site):
    """`muster serve` behind the relay, as people on Slack see it."""

    def __init__(self, folder, sandbox, slack, stack):
        super().__init__(folder, sandbox, slack, stack)
        self.relay = stack.enter_context(relaying(sandbox.kubeconfig, folder))
        usual = configuration(sandbox, "staging", {})
        prod = usual["clusters"]["prod-east"] | {"kubeconfig": str(self.relay.kubeconfig)}
        (folder / "policies").mkdir()
        (folder / "policies" / "limits.yaml").write_text("requests_per_minute: 1000")
        self.write_config(clusters={"prod-east": prod}, services=usual["services"], policies="policies")
        self.running, self.killed, self._cards = self.serve(), set(), {}

    def answer(self, signed, thread):
        """The first new message in the thread."""
        before = len(self.slack.shown())
        assert self.send(signed) == 200
        return eventually(lambda: next((each for each in self.slack.shown()[before:] if each.thread == thread), None))

    def say(self, text, thread):
        return self.answer(self.slack.mention(text, ADMIN, thread=thread), thread)

    def shows(self, card, wanted):
        """The card, once it is as wanted."""

        def latest():
            return next(each for each in self.slack.shown() if each.ts == card.ts)

        with suppress(AssertionError):
            eventually(lambda: wanted(latest()) or latest().state == "failed", PATIENCE_S)
        assert wanted(latest()), latest().text
        return latest()

    def confirm(self, card):
        assert card.state == "planned", card.text
        with suppress(httpx.TransportError):  # it may be killed before it has answered
            self.send(self.slack.tap(card, "confirm", OTHER_ADMIN))

    def confirm_and_kill(self, card, subject):
        process = self.running.process

        def kill(written):
            if f"/{subject}" in written:
                process.kill()
                process.wait()

        self.relay.after_write = kill
        self.confirm(card)
        eventually(process.poll)
        self.shows(card, lambda now: now.state in ("planned", "running"))
        self.running = self.serve()

    def begin(self, subject, step, thread):
        if step.after and (noted := step.after(self.sandbox, subject)):
            eventually(lambda: noted in self.say(f"what changed in {subject}?", thread).text)
        earlier, pod = self._cards.get(subject), dig(self.sandbox.pods(subject), 0, "metadata", "name")
        text = step.say.format(task=earlier and earlier.task, pod=pod)
        if earlier and earlier.state == "holding":  # ending it takes no new card
            self.send(self.slack.mention(text, ADMIN, thread=thread))
            return
        card = self._cards[subject] = self.say(text, thread)
        if step.repair in self.killed:
            self.confirm(card)
        else:
            self.confirm_and_kill(card, subject)
            self.killed.add(step.repair)

    def finish(self, subject, step):
        card = self._cards[subject] = self.shows(self._cards[subject], lambda now: now.state == step.state)
        assert step.state == "holding" or card.text.startswith("✅"), card.text
        assert step.reads(self.sandbox, subject) == step.leaves, step.say

    def play(self, stories):
        threads = {subject: f"1800000000.{number:06}" for number, subject in enumerate(stories)}
        for steps in zip_longest(*stories.values()):
            due = {subject: step for subject, step in zip(stories, steps, strict=True) if step}
            self.relay.writes.clear()
            for subject, step in due.items():
                self.begin(subject, step, threads[subject])
            for subject, step in due.items():
                self.finish(subject, step)
            assert set(Counter(self.relay.writes).values()) == {1}, self.relay.writes
            assert len(self.relay.writes) == sum(step.writes for step in due.values()), self.relay.writes


@pytest.fixture
def chat(tmp_path, real_sandbox):
    with FakeSlack() as slack, ExitStack() as stack:
        yield Chat(tmp_path, real_sandbox, slack, stack)
    assert not [file for file in tmp_path.glob("output-*") if "Traceback" in file.read_text()]


@pytest.fixture
def shop(real_sandbox, chat):
    """It is set up while Muster runs, so the journal is watching by the time that anything breaks."""
    real_sandbox.create(manifest("ConfigMap", "search", data={"WORKERS": "8"}))
    sizes = {"checkout": 1, "orders": 1, "payment-gateway": 1, "cart": 3, "frontend": 1, "search": 1}
    for name, replicas in sizes.items():
        body = deployment(name, replicas)
        (app,) = body["spec"]["template"]["spec"]["containers"]
        app["command"][2] = f"touch /dev/shm/well; {app['command'][2]} -h /dev/shm"
        app["readinessProbe"] = {"httpGet": {"port": 8080, "path": "/well"}, "periodSeconds": 1}
        app["env"].append({"name": "POOL_SIZE", "value": "5"})
        app["envFrom"] = [{"configMapRef": {"name": name, "optional": True}}]
        app["resources"]["limits"]["memory"] = "128Mi"
        real_sandbox.create(body)
    real_sandbox.create(autoscaler("frontend", 1, 4))
    add_service(real_sandbox, "search")
    for name in ("settlement", "billing"):
        add_cron_job(real_sandbox, name)
    for name in sizes:
        real_sandbox.settle(name)


@pytest.fixture
def nodes(chat):
    yield
    chat.sandbox.until(lambda: is_ready(chat), DOWN_FOR_S + PATIENCE_S)
    kubectl(chat, "uncordon", NODE, OTHER_NODE)


def is_ready(chat):
    return node(chat).condition("Ready")["status"] == "True"


def cut_off_the_node(chat):
    """Drop all its traffic. Nothing can reach it to end that, so the rules hang on a set that times out."""
    drop = "priority -500; meta nfproto @down"
    rules = f"""
        table inet cut-off; delete table inet cut-off
        table inet cut-off {{
            set down {{ type nf_proto; flags timeout; elements = {{ ipv4 timeout {DOWN_FOR_S}s }}; }}
            chain input {{ type filter hook input {drop} iifname != lo drop; }}
            chain output {{ type filter hook output {drop} oifname != lo drop; }}
        }}
    """
    cutter = {"name": "nft", "image": IMAGE, "command": ["nft", rules]}
    cutter["securityContext"] = {"capabilities": {"add": ["NET_ADMIN"]}}
    pod = bare_pod("cut-off", nodeName=NODE, hostNetwork=True, restartPolicy="Never", containers=[cutter])
    chat.sandbox.create(pod, chat.sandbox.another_namespace())
    chat.sandbox.until(lambda: not is_ready(chat), DOWN_FOR_S)


@pytest.mark.usefixtures("shop")
def test_the_repairs_of_workloads_and_jobs(chat):
    chat.play(STORIES)


@pytest.mark.alone
@pytest.mark.usefixtures("nodes")
def test_the_repairs_of_nodes(chat):
    chat.play({NODE: CORDONS})
    for story in DRAINS:
        place(chat, deployment("cart"))
        chat.play({NODE: story})
        assert healthy_pods(chat.sandbox, "cart") == 2
        chat.sandbox.delete("Deployment", "cart")
        chat.sandbox.until(lambda: not pods_left(chat.sandbox, OTHER_NODE))


@pytest.mark.alone
@pytest.mark.usefixtures("nodes")
def test_a_service_on_a_dead_node_is_mended_from_its_diagnosis(chat):
    thread = "1800000000.000001"
    place(chat, deployment("cart"))
    cut_off_the_node(chat)
    chat.sandbox.until(lambda: not healthy_pods(chat.sandbox, "cart"))
    survey, diagnosis = (chat.say(text, thread) for text in ("what is unhealthy", "what is wrong with cart?"))
    for card in (survey, diagnosis):
        assert all(word in card.text for word in ("cart", NODE, "NotReady")), card.text
    drain = chat.shows(chat.answer(chat.slack.tap(diagnosis, "try"), thread), lambda now: now.state == "planned")
    chat.confirm(drain)
    chat.shows(drain, lambda now: "the cause is gone, and cart is healthy" in now.text)
    assert (is_ready(chat), healthy_pods(chat.sandbox, "cart"), pods_on(chat)) == (False, 2, [])
