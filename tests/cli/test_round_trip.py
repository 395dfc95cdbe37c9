"""`muster doctor --send`, beside a real `muster serve`."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from adapters.practice.api import Api
from adapters.practice.server import serve
from tests.adapters.chat.conftest import workspace_of
from tests.cli.conftest import Install, run
from tests.support.process import Running, eventually, free_port


@contextmanager
def served(folder, platform, mode):
    with serve(Api(()), time.time, folder / "kubeconfig"), workspace_of(platform)(mode, time.time) as people:
        install, port = Install(folder, folder / "kubeconfig"), free_port()
        install.people, people.hook = people, f"http://127.0.0.1:{port}/hooks/{platform}"
        install.config |= {"listen": port, "chat": {platform: people.settings}}
        install.config |= {"admin_channel": f"{platform}:{people.chat}"}
        install.config["staff"][0][platform] = "U0ADMIN"
        install.write()
        with Running(folder, "serve") as install.muster:
            install.muster.prints("has started" if mode == "webhook" else f"{platform}: connected")
            eventually(lambda: install.doctor()["workers"]["status"] == "ok")
            yield install


@pytest.fixture(scope="module")
def on_slack(tmp_path_factory):
    with served(tmp_path_factory.mktemp("served"), "slack", "webhook") as install:
        yield install


def tapped_by(install, user):
    people, before = install.people, len(install.people.seen())
    with ThreadPoolExecutor(1) as pool:
        report = pool.submit(install.doctor, "--send", "--wait", 40)
        card = eventually(lambda: next((seen for seen in people.seen()[before:] if seen.actions), None))
        people.tap(card, "worked", user)
        return report.result()["round trip"]


def test_the_tap_comes_back_with_the_staff_id(on_slack):
    finding = tapped_by(on_slack, "U0ADMIN")
    assert (finding["status"], finding["detail"]) == ("ok", "slack:U0ADMIN tapped, as On-call (E1001): sre-admin")
    eventually(lambda: any("The tap arrived, from On-call" in seen.text for seen in on_slack.people.seen()))


def test_an_unknown_account_gets_the_line_to_add(on_slack):
    finding = tapped_by(on_slack, "U0NEW")
    assert (finding["status"], finding["fix"].endswith('slack: "U0NEW"')) == ("failed", True)


def test_a_card_that_is_not_taken_or_not_tapped_fails(on_slack):
    elsewhere = on_slack.doctor("--send", "--to", "slack:C0NOTIN", "--wait", 1)["round trip"]
    assert (elsewhere["status"], "did not take the card" in elsewhere["detail"]) == ("failed", True)
    assert on_slack.doctor("--send", "--wait", 1).failed == ["round trip"]


def test_no_card_is_left_waiting_for_a_muster_that_is_not_running(install):
    assert install.doctor("--send").failed == ["round trip"]
    assert not (install.folder / "data").exists()
    refused = run("doctor", "--config", install.file, "--send", "--to", "slack:C1")
    assert (refused.exit_code, "--to PLATFORM:ID" in refused.stderr) == (2, True)


@pytest.mark.platforms
@pytest.mark.parametrize("platform", ["feishu", "dingtalk", "wecom"])
def test_it_works_over_each_socket_and_leaves_that_connected(tmp_path, platform):
    with served(tmp_path, platform, "socket") as install:
        install.people.say("whoami", "U0ADMIN")  # WeCom takes nothing for a chat in which nobody has spoken
        eventually(install.people.seen)
        assert "E1001" in tapped_by(install, "U0ADMIN")["detail"]
        assert install.muster.output.count(f"{platform}: connected") == 1


@pytest.mark.platforms
def test_where_only_a_reply_can_have_buttons_no_tap_is_waited_for(tmp_path):
    with served(tmp_path, "wecom", "webhook") as install:
        finding = install.doctor("--send", "--wait", 20)["round trip"]
        assert (finding["status"], "whoami" in finding["fix"]) == ("unknown", True)
        assert ["worked" in seen.text for seen in install.people.seen()] == [False]
