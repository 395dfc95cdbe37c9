"""A pipeline tells of a release, through the API and `muster release`."""

import json

import pytest
from typer.testing import CliRunner

from bot.cli.main import cli
from tests.ingress.test_calls import Caller
from tests.support.served import ADMIN, DEVELOPER, VIEWER

TIDY = {"service": "cart", "title": "Tidy db config", "commit": "A1B2C3D4E5", "files": ["./db/pool.py", "README.md"]}


@pytest.fixture
def shop(practice_bot):
    practice_bot.sandbox.deploy("cart", replicas=1)
    return practice_bot


def tell(bot, who=DEVELOPER, **changes):
    return Caller(bot, who).http.post("/releases", json=TIDY | changes)


def test_it_is_stored_and_audited_once_and_shown_as_a_change(shop):
    first = tell(shop).json()
    assert (first["cluster"], first["files"]) == ("prod-east", ["README.md", "db/pool.py"])
    shop.sandbox.sleep(60)
    assert tell(shop).json() == first
    assert [(each["staff"], each["files"]) for each in shop.audit(kind="release")] == [(DEVELOPER, 2)]
    assert "1 min ago · Release “Tidy db config”, commit a1b2c3d" in shop.say("diagnose cart").text
    assert "cart: Release “Tidy db config”" in str(Caller(shop, VIEWER).ask({"action": "changes"}))


def test_its_title_stays_one_line_of_text_without_secrets(shop):
    assert tell(shop, title="<!channel> {0}\nfix\x00 password=hunter2").status_code == 200
    assert "“<!channel> {0} fix password=[redacted]" in shop.say("diagnose cart").text
    assert "hunter2" not in str(shop.audit(kind="release"))


@pytest.mark.parametrize(
    ("who", "changes", "status"),
    [
        (VIEWER, {}, 403),
        (ADMIN, {"service": "crat"}, 404),
        (ADMIN, {"namespace": "kube-system"}, 403),
        (ADMIN, {"title": " "}, 422),
        (ADMIN, {"commit": "main; rm"}, 422),
        (ADMIN, {"files": ["a"] * 501}, 422),
    ],
)
def test_what_is_refused_is_not_stored(shop, who, changes, status):
    assert (tell(shop, who, **changes).status_code, shop.audit(kind="release")) == (status, [])


def test_it_is_never_guessed_which_workload_is_meant(shop):
    with shop.sandbox.outage():
        assert tell(shop).status_code == 503
    shop.sandbox.deploy("cart", replicas=1, namespace=shop.staging)
    assert (tell(shop).status_code, tell(shop, env="staging").json()["cluster"]) == (409, "staging")


def test_the_pace_is_limited(shop):
    shop.set_policy("limits.yaml", "requests_per_minute: 2")
    assert [tell(shop, title=title).status_code for title in "abc"] == [200, 200, 429]


def test_the_command_reads_the_files_as_git_and_powershell_list_them(served):
    def release(*options, listing=b"", who=ADMIN):
        arguments = ["release", "--service", name, "--title", "整理配置", "--files-from", "-", *options]
        return CliRunner().invoke(cli, arguments, listing, served.environment(who), catch_exceptions=False)

    name = served.workload()
    for listing in ("db/池.py\nb\n".encode(), "db/池.py\0b\0".encode(), "db/池.py\r\nb\r\n\r\n".encode("utf-16")):
        assert json.loads(release("--json", listing=listing).stdout)["files"] == ["b", "db/池.py"]
    many = release("--at", "2026-01-01T08:00:00+08:00", listing="\n".join(map(str, range(600))))
    assert ("with 500 files" in many.stdout, "the first 500 of 600" in many.stderr) == (True, True)
    assert (release(who=VIEWER).exit_code, release("--at", "yesterday").exit_code) == (3, 2)
