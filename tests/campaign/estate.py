"""An installation in its production shape: PostgreSQL, Redis, two ingress replicas and a worker, all real processes."""

import threading
import time
from collections import defaultdict, deque
from contextlib import ExitStack, closing, contextmanager

import httpx
import yaml

from adapters.practice.api import Api
from adapters.practice.namespace import ApiError
from adapters.practice.server import serve
from bot.runtime.embedded_redis import EmbeddedRedis
from bot.store.database import Store
from tests.support.fake_slack import FakeSlack
from tests.support.postgres import running_postgres
from tests.support.process import Running, free_port
from tests.support.sandbox import IMAGE, PracticeSandbox

PEOPLE = [f"U{number:04}" for number in range(80)]
PROCESSES = ("ingress-1", "ingress-2", "worker")


class WatchedApi(Api):
    """Keeps its own account of what was written, and can go wrong around a write."""

    def __init__(self):
        super().__init__({IMAGE})
        self.writes = defaultdict(list)
        self.refusals, self.after_write = deque(), deque()
        self.poison_after_a_write_to = None
        self._writing = threading.Lock()

    def answer(self, call, now):
        if call.method == "GET" and call.name == self.poison_after_a_write_to and self.writes[call.name]:
            return super().answer(call, now) | {"status": {"observedGeneration": "nonsense"}}
        if call.method == "GET" or call.dry_run or call.kind == "Event" or not call.name:
            return super().answer(call, now)
        with self._writing:
            if self.refusals:
                raise ApiError(self.refusals.popleft(), "Injected", "try again")
            answer = super().answer(call, now)
            effect, mishap = _effect_of(call), None
            if effect:
                self.writes[call.name.split("-")[0]].append(effect)
                mishap = self.after_write.popleft() if self.after_write else None
        if mishap:
            mishap()
        return answer


def _effect_of(call):
    spec = call.body.get("spec", {})
    if call.subresource:
        return call.subresource if call.subresource == "eviction" or spec else None
    return "rollout" if "template" in spec else spec.get("replicas")


class Estate:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        self.postgres = stack.enter_context(running_postgres())
        self.redis = stack.enter_context(closing(EmbeddedRedis()))
        self.redis.keep_running()
        self.slack, self.api = stack.enter_context(FakeSlack()), WatchedApi()
        kubeconfig = folder / "kubeconfig"
        self.sandbox = PracticeSandbox(
            stack.enter_context(serve(self.api, time.time, kubeconfig)), kubeconfig, time.sleep
        )
        self.ports, self.processes = {name: free_port() for name in PROCESSES}, {}
        self._http = stack.enter_context(httpx.Client(timeout=3))
        url = self.postgres.new_database()
        self.store = stack.enter_context(closing(Store(url, time.time)))
        config = {
            "database_url": url,
            "redis_url": self.redis.url,
            "clusters": {
                "lab": {"env": "staging", "kubeconfig": str(kubeconfig), "namespaces": self.sandbox.namespace}
            },
            "staff": [{"id": user, "roles": ["sre-admin"], "slack": user} for user in PEOPLE],
            "faults": {"image": IMAGE},
            "chat": {"slack": self.slack.settings},
        }
        for name, port in self.ports.items():
            (folder / f"{name}.yaml").write_text(yaml.safe_dump(config | {"listen": port}))
        self.start(*PROCESSES)

    def start(self, *names):
        """All at once, so that they also race to migrate."""
        for name in names:
            command = "worker" if name == "worker" else "serve"
            self.processes[name] = self._stack.enter_context(Running(self.folder, command, "--config", f"{name}.yaml"))
        for name in names:
            self.processes[name].prints("has started|are ready")

    def kill(self, *names):
        for name in names:
            self.processes[name].process.kill()
            self.processes[name].process.wait()

    def send(self, signed, dice):
        """Whether a replica acknowledged it within Slack's three seconds."""
        hook = f"http://127.0.0.1:{self.ports[dice.choice(PROCESSES[:2])]}/hooks/slack"
        fresh = self.slack.sign(signed.body)
        try:
            return self._http.post(hook, content=fresh.body, headers=fresh.headers).status_code == 200
        except httpx.HTTPError:
            return False


@contextmanager
def open_estate(folder):
    with ExitStack() as stack:
        yield Estate(folder, stack)
