"""One `muster serve` on the practice cluster, with a token for each person."""

import itertools
import os
import re
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager

import httpx
import yaml

from bot.config.file import load_config
from bot.runtime.wiring import open_store
from tests.support.fake_model import FakeModel
from tests.support.process import MUSTER, Running, eventually, free_port
from tests.support.rig import STAFF, configuration
from tests.support.sandbox import open_practice_sandbox

ADMIN, DEVELOPER, VIEWER, OTHER_ADMIN = "E1001", "E1003", "E1004", "E1005"


class Served:
    def __init__(self, folder, sandbox, stack):
        self.folder, self.sandbox, self._stack = folder, sandbox, stack
        self.staging, self._names = sandbox.another_namespace(), itertools.count()
        self.url = f"http://127.0.0.1:{free_port()}"
        self.file = folder / "muster.yaml"
        config = configuration(sandbox, self.staging, {"console": {}}) | {"listen": self.url.removeprefix("http://")}
        del config["admin_channel"]
        self.model = stack.enter_context(FakeModel())
        config["llm"] = {"models": [self.model.settings("first")]}
        self.file.write_text(yaml.safe_dump(config))
        (folder / "policies").mkdir()
        (folder / "policies" / "limits.yaml").write_text(yaml.safe_dump({"requests_per_minute": 10000}))
        with closing(open_store(load_config(self.file), self.file, time.time)) as store, store.write() as tx:
            self.tokens = {person["id"]: tx.tokens.create(person["id"], "", None)[1] for person in STAFF}
        self.start()

    def start(self):
        self.server = self._stack.enter_context(Running(self.folder, "serve"))
        self.server.address()

    def workload(self, replicas=1, *, prod=False, **options):
        name = f"shop-{next(self._names)}x"
        self.sandbox.deploy(name, replicas, namespace=None if prod else self.staging, **options)
        return name

    def replicas(self, name, *, prod=False):
        return self.sandbox.get("Deployment", name, None if prod else self.staging)["spec"]["replicas"]

    def http(self, who=ADMIN):
        headers = {"authorization": f"Bearer {self.tokens[who]}"}
        return self._stack.enter_context(httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=30))

    def environment(self, who=ADMIN):
        return os.environ | {"MUSTER_URL": self.url, "MUSTER_TOKEN": self.tokens[who]}

    def begin(self, *arguments, who=ADMIN):
        """`muster run` in the background."""
        output = self.folder / f"run-{next(self._names)}"
        with output.open("w") as file:
            process = subprocess.Popen(
                [MUSTER, "run", *arguments],
                env=self.environment(who),
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
            )
        self._stack.callback(process.kill)
        return process, lambda pattern: eventually(lambda: re.search(pattern, output.read_text()))


@contextmanager
def serving(folder):
    with open_practice_sandbox(folder, wall_clock=True) as sandbox, ExitStack() as stack:
        yield Served(folder, sandbox, stack)
