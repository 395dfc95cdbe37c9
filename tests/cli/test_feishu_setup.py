"""`muster init` and `muster doctor` at each step of docs/feishu.md."""

import time

import pytest

from tests.cli.conftest import run
from tests.support.feishu_workspace import FakeWorkspace

pytestmark = pytest.mark.platforms


@pytest.fixture
def tenant():
    with FakeWorkspace("socket", time.time) as workspace:
        yield workspace


def test_before_the_app_is_published_init_accepts_the_keys_and_says_what_is_left(install, tenant, monkeypatch):
    tenant.api.published = False
    monkeypatch.setenv("FEISHU_APP_SECRET", tenant.settings["app_secret"])
    result = run(
        *("init", "--yes", "--config", install.file, "--kubeconfig", install.kubeconfig),
        *("--env", "staging", "--namespace", "shop", "--admin", "E1001", "--platform", "feishu"),
        *(f"--set={key}={tenant.settings[key]}" for key in ("mode", "app_id", "api_url")),
    )
    assert result.exit_code == 0, result.output
    assert "it accepts app_id, app_secret" in result.output
    assert "publish a version" in result.output


def test_doctor_is_sure_of_the_bot_only_once_the_app_is_published(install, tenant):
    def statuses():
        findings = install.doctor(chat={"feishu": tenant.settings}).all
        return [each["status"] for each in findings if each["check"] == "chat feishu"]

    tenant.api.published = False
    assert statuses() == ["ok", "unknown"]
    tenant.api.published = True
    assert statuses() == ["ok"]


def test_a_malformed_app_id_is_named(install, tenant):
    finding = install.doctor(chat={"feishu": tenant.settings | {"app_id": "a1b2c3"}})["chat feishu"]
    assert (finding["status"], "chat.feishu.app_id" in finding["fix"]) == ("failed", True)
