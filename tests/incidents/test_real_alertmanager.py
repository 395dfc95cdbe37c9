"""A real Alertmanager and `muster serve`, both on loopback."""

import shutil
import subprocess
import time
from contextlib import contextmanager

import httpx
import pytest
import yaml

from tests.support.alerts import TOKEN, alert
from tests.support.fake_slack import CHANNEL, FakeSlack
from tests.support.process import Running, eventually, free_port
from tests.support.rig import configuration

pytestmark = pytest.mark.alertmanager


@contextmanager
def alertmanager(folder, hook):
    """Yields a function that gives it alerts."""
    program = shutil.which("prometheus-alertmanager") or shutil.which("alertmanager")
    if program is None:
        pytest.fail("This test needs Alertmanager on PATH", pytrace=False)
    folder.mkdir()
    timing = {"group_wait": "0s", "group_interval": "1s", "repeat_interval": "2s"}
    webhook = {"url": hook, "http_config": {"authorization": {"credentials": TOKEN}}}
    settings = {
        "route": {"receiver": "muster", "group_by": ["alertname", "namespace"], **timing},
        "receivers": [{"name": "muster", "webhook_configs": [webhook]}],
    }
    (folder / "alertmanager.yml").write_text(yaml.safe_dump(settings))
    address = f"127.0.0.1:{free_port()}"
    options = [f"--config.file={folder}/alertmanager.yml", f"--storage.path={folder}", "--cluster.listen-address="]

    def give(*alerts):
        try:
            return httpx.post(f"http://{address}/api/v2/alerts", json=alerts, timeout=30).is_success
        except httpx.ConnectError:
            return False

    with subprocess.Popen([program, *options, f"--web.listen-address={address}"]) as process:
        try:
            yield lambda *alerts: eventually(lambda: give(*alerts))
        finally:
            process.kill()


def test_two_alertmanagers_make_one_card_that_grows_resolves_and_fires_anew(wall_clock_sandbox, tmp_path):
    sandbox = wall_clock_sandbox
    sandbox.deploy("payment-gateway")
    pods = [pod["metadata"]["name"] for pod in sandbox.pods("payment-gateway")]

    def about(pod, start, end=None):
        return alert(start, end, namespace=sandbox.namespace, pod=pod)

    (tmp_path / "policies").mkdir()
    with FakeSlack() as slack:
        config = configuration(sandbox, sandbox.another_namespace(), {"slack": slack.settings})
        config["alerts"] = {"token": TOKEN, "announce": f"slack:{CHANNEL}"}
        (tmp_path / "muster.yaml").write_text(yaml.safe_dump(config))
        with Running(tmp_path, "serve") as muster:
            hook = muster.prints(r"alerts: (\S+)\n")[1]
            with alertmanager(tmp_path / "one", hook) as one, alertmanager(tmp_path / "two", hook) as two:

                def shows(alerts, cards, *words):
                    one(*alerts)
                    two(*alerts)
                    eventually(lambda: any(all(each in card.text for each in words) for card in slack.shown()))
                    assert len(slack.shown()) == cards

                start = time.time()
                shows([about(pods[0], start)], 1, "INC-1", "payment-gateway", "2/2")
                shows([about(pods[1], start)], 1, "2 alerts")
                shows([about(pod, start, time.time()) for pod in pods], 1, "Resolved at")
                shows([about(pods[0], time.time())], 2, "INC-2", "Firing since")
