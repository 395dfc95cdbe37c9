"""The last commit, installed outside the checkout: from its wheel, and from a git URL."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import httpx
import pytest
import yaml

from tests.support import process
from tests.support.fake_slack import FakeSlack
from tests.support.process import Running, eventually
from tests.support.rig import ADMIN, configuration

pytestmark = pytest.mark.packaging

CHECKOUT = Path(__file__).parents[2]
PACKAGES = ("adapters", "bot", "policies", "skills")


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=300, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", "--quiet", CHECKOUT, folder)
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def prefix(request, clone, tmp_path_factory):
    folder, pip = tmp_path_factory.mktemp(request.param), (sys.executable, "-m", "pip")
    source = f"git+{clone.as_uri()}"
    if request.param == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", folder, clone)
        (source,) = folder.glob("*.whl")
    venv.create(folder, symlinks=True)
    run(*pip, "--python", folder / "bin" / "python", "install", "--no-deps", "--no-compile", source)
    # This lends the dependencies. Python reads no .pth file in a folder that one names, so the checkout stays out.
    (site_packages(folder) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return folder


def site_packages(prefix):
    (folder,) = prefix.glob("lib/*/site-packages")
    return folder


@pytest.fixture
def folder(prefix, tmp_path, monkeypatch):
    """Someone's own, with folders that are called like Muster's packages. `muster` is the installed one."""
    monkeypatch.setattr(process, "MUSTER", prefix / "bin" / "muster")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    for name in PACKAGES:
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise SystemExit('the working directory was imported')")
    return tmp_path


def test_every_file_ships_and_the_checkout_is_out_of_reach(prefix, clone):
    committed = run("git", "ls-files", *PACKAGES, cwd=clone).splitlines()
    assert "skills/pod-cpu/SKILL.md" in committed
    assert [name for name in committed if not (site_packages(prefix) / name).is_file()] == []
    search_path = run(prefix / "bin" / "python", "-I", "-c", "import sys; print(*sys.path, sep='\\n')").splitlines()
    assert [Path(each) for each in search_path if Path(each, "bot").is_dir()] == [site_packages(prefix)]


def test_the_demo_serves_its_page_and_plans_a_drill(folder):
    with Running(folder, "demo") as demo:
        page, _, token = demo.address().partition("#token=")
        with httpx.Client(base_url=page, headers={"Authorization": f"Bearer {token}"}, timeout=30) as console:
            assert "<title>Muster" in console.get("").text
            said = {"key": "one", "account": "sre", "text": "inject 50% cpu into accounting for 1m"}
            console.post("api/messages", json=said).raise_for_status()

            def states():
                entries = console.get("api/room", params={"account": "sre"}).json()["entries"]
                return [entry["card"]["state"] for entry in entries if entry["kind"] == "card"]

            eventually(lambda: "planned" in states())


def test_serve_makes_a_confirmed_change_under_the_shipped_policy(folder, wall_clock_sandbox):
    wall_clock_sandbox.deploy("cart", wait=False)
    with FakeSlack() as slack:
        config = configuration(wall_clock_sandbox, "staging", {"slack": slack.settings})
        del config["policies"], config["admin_channel"], config["services"]
        (folder / "muster.yaml").write_text(yaml.safe_dump(config))
        with Running(folder, "serve") as served:
            hook = served.address()

            def card_after(signed, state):
                httpx.post(hook, content=signed.body, headers=signed.headers, timeout=30).raise_for_status()
                return eventually(lambda: next((card for card in slack.shown() if card.state == state), None))

            assert "50" in card_after(slack.mention("scale cart to 900"), "refused").text
            planned = card_after(slack.mention("scale cart to 3"), "planned")
            assert "3/3" in card_after(slack.tap(planned, "confirm", ADMIN), "done").text
