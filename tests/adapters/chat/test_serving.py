"""Each platform under the real `muster serve`, on the wall clock."""

from contextlib import ExitStack

import httpx
import pytest
import yaml

from tests.adapters.chat.conftest import settings_for, workspace_of
from tests.support.process import Running, eventually, free_port
from tests.support.rig import ADMIN, configuration

pytestmark = pytest.mark.platforms


class Installation:
    def __init__(self, folder, sandbox, platform, people, stack):
        self.folder, self.sandbox, self.platform, self.people, self._stack = folder, sandbox, platform, people, stack
        self.config = configuration(sandbox, "staging", {platform: people.settings}) | settings_for(platform, people)
        del self.config["policies"], self.config["services"]

    def serve(self):
        """One more replica, on the same database."""
        port = free_port()
        (self.folder / f"{port}.yaml").write_text(yaml.safe_dump(self.config | {"listen": port}))
        replica = self._stack.enter_context(Running(self.folder, "serve", "--config", f"{port}.yaml"))
        replica.prints("has started")
        replica.readiness = lambda: httpx.get(f"http://127.0.0.1:{port}/readyz", timeout=30)
        self.people.hook = f"http://127.0.0.1:{port}/hooks/{self.platform}"
        eventually(lambda: replica.readiness().status_code == 200)
        return replica

    def sees(self, words):
        return eventually(lambda: next((seen for seen in self.people.seen() if words in seen.text), None))


@pytest.fixture
def site(pair, tmp_path, wall_clock_sandbox):
    platform, mode = pair
    wall_clock_sandbox.deploy("cart", wait=False)
    with workspace_of(platform)(mode, wall_clock_sandbox.now) as people, ExitStack() as stack:
        yield Installation(tmp_path, wall_clock_sandbox, platform, people, stack)


def test_it_does_the_job_shows_its_socket_in_readyz_and_stops_cleanly(site, pair):
    replica = site.serve()
    assert (site.platform in replica.readiness().json()) == (pair[1] == "socket")
    site.people.say("scale cart to 3", ADMIN)
    site.sees("2 → 3")
    if pair != ("dingtalk", "webhook"):
        card = eventually(lambda: next((seen for seen in site.people.seen() if "confirm" in seen.actions), None))
        site.people.tap(card, "confirm", ADMIN)
        site.sees("Done, and verified")
    replica.process.terminate()
    assert replica.process.wait(30) == 0
    assert "Traceback" not in replica.output
    secrets = [
        value for key, value in site.people.settings.items() if any(part in key for part in ("secret", "token", "key"))
    ]
    assert [secret for secret in secrets if secret in replica.output] == []


@pytest.mark.parametrize("pair", [("wecom", "socket")], ids="-".join)
def test_of_two_replicas_one_holds_the_only_socket_and_the_other_takes_over(site):
    first, second = site.serve(), site.serve()
    for number in range(4):
        site.people.say(f"show E{number + 90}", ADMIN)
    eventually(lambda: len(site.people.seen()) == 4)
    assert ("wecom: connected" in first.output, "wecom: connected" in second.output) == (True, False)
    first.process.kill()
    second.prints("wecom: connected")
    site.people.say("whoami", ADMIN)
    site.sees("E1001")


@pytest.mark.parametrize("pair", [("dingtalk", "socket")], ids="-".join)
def test_a_socket_that_cannot_connect_is_not_ready_until_it_can(site):
    replica = site.serve()
    site.people.down = True
    site.people.drop_connections()
    eventually(lambda: replica.readiness().json() == {"store": True, "queue": True, "workers": True, "dingtalk": False})
    assert replica.readiness().status_code == 503
    site.people.down = False
    eventually(lambda: replica.readiness().status_code == 200)
