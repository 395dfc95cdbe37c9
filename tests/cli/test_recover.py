"""`muster recover --force`, with the database gone."""

import json
import shutil
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from bot.cli.main import cli
from tests.support.drills import confirmed, deploy_to_burn
from tests.support.jobs import add_cron_job
from tests.support.manifests import autoscaler
from tests.support.sandbox import IMAGE


def image_of(body):
    return body["spec"]["template"]["spec"]["containers"][0]["image"]


@pytest.fixture
def recover(bot, sandbox, monkeypatch):
    monkeypatch.setattr(
        "bot.cli.recover.time", SimpleNamespace(sleep=sandbox.sleep, monotonic=sandbox.now, time=sandbox.now)
    )

    def recover(*options, answer=None):
        bot.close()
        shutil.rmtree(bot.folder / "data", ignore_errors=True)
        result = CliRunner().invoke(cli, ["recover", "--force", "--config", str(bot.file), *options], input=answer)
        assert not (bot.folder / "data").exists()
        return result

    return recover


def test_it_takes_back_a_temporary_scale_once_someone_agrees(bot, sandbox, recover):
    sandbox.deploy("cart", namespace=bot.staging)
    bot.run("scale cart to 3 for 1h", until="holding")
    declined = recover(answer="n\n")
    assert (declined.exit_code, "replicas 3 → 2" in declined.output) == (1, True)
    assert sandbox.get("Deployment", "cart", bot.staging)["spec"]["replicas"] == 3
    assert recover(answer="y\n").exit_code == 0
    cart = sandbox.get("Deployment", "cart", bot.staging)
    assert (cart["spec"]["replicas"], "muster/" in str(cart["metadata"].get("annotations"))) == (2, False)
    assert "Nothing was found" in recover().output


def test_it_leaves_a_value_that_someone_else_has_set(bot, sandbox, recover):
    sandbox.deploy("cart", namespace=bot.staging)
    bot.run("scale cart to 3 for 1h", until="holding")
    sandbox.patch("Deployment", "cart", {"spec": {"replicas": 1}}, bot.staging)
    assert "left at someone else's 1" in recover("--yes").output
    assert sandbox.get("Deployment", "cart", bot.staging)["spec"]["replicas"] == 1


def test_it_takes_back_each_temporary_repair_and_leaves_a_permanent_one(bot, sandbox, recover):
    def specs():
        changed = (("Deployment", "cart"), ("HorizontalPodAutoscaler", "cart"), ("CronJob", "billing"))
        return [sandbox.get(*each)["spec"] for each in changed]

    sandbox.deploy("cart", replicas=1)
    sandbox.create(autoscaler("cart", 1, 4))
    add_cron_job(sandbox, "billing", suspend=False)
    bot.run("deploy v2 of cart")
    before = specs()
    for repair in ("double cart's cpu limit", "set PRINTS to hi on cart", "cart hpa max 9", "suspend cronjob billing"):
        bot.run(f"{repair} for 1h", until="holding")
    result = recover("--yes")
    assert (result.exit_code, result.stderr) == (0, "")
    assert all(words in result.output for words in ("400m → 200m", "hi → cart is listening", "9 → 4", "suspend"))
    assert specs() == before
    assert "Nothing was found" in recover().output


def test_it_stops_a_fault_container(bot, sandbox, recover):
    deploy_to_burn(sandbox, "cart", namespace=bot.staging)
    bot.run("inject 50% cpu into cart for 10m", until="holding")
    report = json.loads(recover("--yes", "--json").stdout)
    assert (len(report["found"]), report["left"]) == (1, [])
    statuses = [pod["status"].get("ephemeralContainerStatuses", []) for pod in sandbox.pods("cart", bot.staging)]
    assert [list(status["state"]) for each in statuses for status in each] == [["terminated"]]


def test_it_restores_an_image_and_deletes_the_broken_revision(bot, sandbox, recover):
    sandbox.deploy("cart", namespace=bot.staging)
    bot.reaches(confirmed(bot, "inject bad image into cart for 10m"), "holding", 120)
    assert recover("--yes").exit_code == 0
    revisions = sandbox.cluster.find("ReplicaSet", bot.staging)
    assert [image_of(each.body) for each in revisions] == [IMAGE]
    assert image_of(sandbox.get("Deployment", "cart", bot.staging)) == IMAGE


def test_it_waits_out_a_fault_container_that_has_not_started(bot, sandbox, recover, monkeypatch):
    monkeypatch.setattr("bot.cli.recover.WAIT_S", 2)
    bot.start(faults={"image": "localhost/workload:missing"})
    sandbox.deploy("cart", namespace=bot.staging)
    bot.run("inject 50% cpu into cart for 10m", until="running")
    bot.wait(3)
    result = recover("--yes")
    assert (result.exit_code, "NOT recovered" in result.output) == (1, True)


@pytest.mark.parametrize("sandbox", [pytest.param("real", marks=pytest.mark.cluster)], indirect=True)
def test_an_object_that_a_finalizer_keeps_is_not_recovered(bot, sandbox, recover, monkeypatch):
    monkeypatch.setattr("bot.cli.recover.WAIT_S", 3)
    metadata = {"name": "kept", "labels": {"muster/task": "E1"}, "finalizers": ["example.com/keep"]}
    spec = {"accessModes": ["ReadWriteOnce"], "storageClassName": "none", "resources": {"requests": {"storage": "1Mi"}}}
    sandbox.create(
        {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata, "spec": spec}, bot.staging
    )
    result = recover("--yes")
    sandbox.patch("PersistentVolumeClaim", "kept", {"metadata": {"finalizers": None}}, bot.staging)
    assert result.exit_code == 1
    assert "NOT recovered" in result.output
    assert "waits for example.com/keep" in result.output
