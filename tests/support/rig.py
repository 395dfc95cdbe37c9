"""The whole pipeline in one thread: signed Slack traffic in, a cluster and Slack out, and the sandbox's clock."""

import json
import logging
import tempfile
import time
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest
import yaml

from bot.cards.posting import PASSING_FOR_S
from bot.config.file import load_config
from bot.model.chat import WebRequest
from bot.runtime.reloading import GuardLoader
from bot.runtime.wiring import build_app, open_store
from bot.runtime.worker import run_job
from bot.store.database import Store
from tests.support.fake_slack import CHANNEL, FakeSlack
from tests.support.sandbox import IMAGE

ADMIN, OTHER_ADMIN, LEAD, DEVELOPER, VIEWER, STRANGER = "U0ADMIN", "U0ADMIN2", "U0LEAD", "U0DEV", "U0VIEW", "U0NOBODY"
ADMINS_CHANNEL = "C0ADMINS"
REPEAT_AFTER_S = 2.5  # a person may ask 30 times a minute
STAFF = [
    {"id": "E1001", "name": "On-call", "roles": ["sre-admin"], "slack": ADMIN, "console": "oncall"},
    {"id": "E1002", "name": "Payments lead", "roles": ["tech-lead"], "teams": ["payments"], "slack": LEAD},
    {"id": "E1003", "name": "Developer", "roles": ["developer"], "slack": DEVELOPER},
    {"id": "E1004", "name": "Viewer", "roles": ["viewer"], "slack": VIEWER},
    {"id": "E1005", "name": "Second on-call", "roles": ["sre-admin"], "slack": OTHER_ADMIN},
]


def configuration(sandbox, staging, chat):
    """Prod is the sandbox's own namespace."""
    kubeconfig = str(sandbox.kubeconfig)
    return {
        "listen": "127.0.0.1:0",
        "timezone": "Asia/Shanghai",
        "clusters": {
            "prod-east": {
                "env": "prod",
                "aliases": ["华东"],
                "kubeconfig": kubeconfig,
                "namespaces": [sandbox.namespace],
            },
            "staging": {"env": "staging", "kubeconfig": kubeconfig, "namespaces": [staging]},
        },
        "services": {"payment-gateway": {"aliases": ["支付网关"], "team": "payments"}, "cart": {"team": "storefront"}},
        "staff": STAFF,
        "policies": "policies",
        "admin_channel": f"slack:{ADMINS_CHANNEL}",
        "faults": {"image": IMAGE},
        "chat": chat,
    }


@cache
def _empty_database():
    """Migrating afresh would be a sixth of a typical test."""
    with tempfile.TemporaryDirectory() as folder:
        with closing(Store(f"sqlite:///{folder}/empty.db", time.time)) as store:
            store.migrate()
        return Path(folder, "empty.db").read_bytes()


class Pipeline:
    def __init__(self, sandbox, folder, chat, **settings):
        self.sandbox, self.folder = sandbox, folder
        self.staging = sandbox.another_namespace()
        self.config = configuration(sandbox, self.staging, chat) | settings
        self.file = folder / "muster.yaml"
        (folder / "policies").mkdir()
        (folder / "data").mkdir(mode=0o700, exist_ok=True)
        (folder / "data" / "muster.db").write_bytes(_empty_database())
        self.app = None
        self.start()

    def start(self, **settings):
        """Start, or start again on the same database with nothing else remembered."""
        self.close()
        self.write_config(**settings)
        config, now = load_config(self.file), self.sandbox.now
        self.rulebook = GuardLoader(self.file, config)
        self.app = build_app(config, self.file, self.rulebook.load(), open_store(config, self.file, now), now)

    def close(self):
        if self.app:
            self.app.store.close()

    def write_config(self, **settings):
        self.config |= settings
        self.file.write_text(yaml.safe_dump(self.config), encoding="utf-8")

    def set_policy(self, name, text):
        (self.folder / "policies" / name).write_text(text, encoding="utf-8")
        self.reload()

    def reload(self):
        for _ in range(2):
            self.rulebook.reload_if_changed(self.app)
        self.drain()

    def step(self, *kinds):
        """Do one job that is due, and return whether there was one."""
        self.app.waker.wake_changed()
        with self.app.store.read() as tx:
            jobs = [job for job in tx.jobs.due(100) if not kinds or job.kind in kinds]
        if jobs:
            run_job(self.app, jobs[0].kind, jobs[0].subject)
        return bool(jobs)

    def drain(self, *kinds):
        for _ in range(1000):
            if not self.step(*kinds):
                return
        pytest.fail("the work never ends")

    def wait(self, seconds):
        end = self.sandbox.now() + seconds
        self.sandbox.until(lambda: self.drain() or self.sandbox.now() >= end, seconds + 5)

    def replicas(self, name="payment-gateway", namespace=None, kind="Deployment"):
        return self.sandbox.get(kind, name, namespace)["spec"]["replicas"]

    def audit(self, **equal):
        with self.app.store.read() as tx:
            return [vars(entry) | json.loads(entry.details) for entry in tx.audit.page(0, **equal)]


class Rig(Pipeline):
    """The pipeline as people on Slack see it."""

    def __init__(self, sandbox, folder, slack):
        super().__init__(sandbox, folder, {"slack": slack.settings})
        self.slack = slack

    def deliver(self, signed):
        """Acknowledged and stored, but not yet worked on."""
        assert self.app.chats["slack"].handle(WebRequest("POST", "", signed.headers, signed.body)).status == 200

    def say(self, text, user=ADMIN, **where):
        """The first thing that the bot says to it."""
        before = len(self.slack.shown())
        self.deliver(self.slack.mention(text, user, **where))
        self.drain()
        return next(iter(self.slack.shown()[before:]), None)

    def say_until(self, text, is_wanted, seconds=60):
        """Say it again until the answer is as wanted, at a pace that is not taken for a flood."""
        deadline = self.sandbox.now() + seconds
        while not is_wanted(answer := self.say(text)):
            assert self.sandbox.now() < deadline, answer.text
            self.sandbox.sleep(REPEAT_AFTER_S)
        return answer

    def tap(self, card, button, user=ADMIN, feedback=None):
        """Tap the card as it was then, and return it as it is now."""
        self.deliver(self.slack.tap(card, button, user, feedback=feedback))
        self.drain()
        self.sandbox.sleep(PASSING_FOR_S)
        self.drain()
        return self.now_showing(card)

    def run(self, text, until="done", user=ADMIN, confirmer=None):
        card = self.say(text, user)
        assert card.state == "planned", card.text
        return self.reaches(self.tap(card, "confirm", confirmer or user), until)

    def now_showing(self, card):
        (shown,) = (each for each in self.slack.shown() if each.ts == card.ts)
        return shown

    def reaches(self, card, state, seconds=90):
        def arrived():
            self.drain()
            shown = self.now_showing(card)
            assert shown.state in (state, "asking", "planned", "running", "holding", "undoing"), shown.text
            return shown.state == state and shown

        return self.sandbox.until(arrived, seconds)

    def shows(self, card, words, seconds=90):
        return self.sandbox.until(
            lambda: self.drain() or (words in (now := self.now_showing(card)).text and now), seconds
        )

    def whispered(self, user):
        """The last thing that only this person was told."""
        return [each.text for each in self.slack.shown(CHANNEL) if each.private_to == user][-1]


def _rig(sandbox, folder, caplog):
    with FakeSlack(sandbox.now, (CHANNEL, ADMINS_CHANNEL)) as slack:
        rig = Rig(sandbox, folder, slack)
        yield rig
        rig.close()
    require_no_crash(rig, caplog)


def require_no_crash(rig, caplog):
    """A worker survives any exception, so without this a test could pass over one."""
    crashes = [record for record in caplog.get_records("call") if record.exc_info and record.levelno >= logging.WARNING]
    assert not crashes or getattr(rig, "may_crash", False), logging.Formatter().format(crashes[0])


@pytest.fixture
def bot(sandbox, tmp_path, caplog):
    """On the practice cluster, and again on the real one."""
    yield from _rig(sandbox, tmp_path, caplog)


@pytest.fixture
def practice_bot(practice_sandbox, tmp_path, caplog):
    yield from _rig(practice_sandbox, tmp_path, caplog)


@pytest.fixture
def real_bot(real_sandbox, tmp_path, caplog):
    yield from _rig(real_sandbox, tmp_path, caplog)
