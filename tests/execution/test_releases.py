"""Whatever Muster has changed, the next `helm upgrade` goes through, and sets and drops the fields that it should."""

import json
import shutil
import subprocess
from copy import deepcopy

import pytest
from typer.testing import CliRunner

from bot.cli.main import cli
from bot.execution import ownership
from bot.model.errors import ClusterError
from tests.support.api_calls import ask, decide, text_of
from tests.support.drills import confirmed
from tests.support.manifests import autoscaler
from tests.support.sandbox import IMAGE, NEXT_IMAGE, deployment

NAME = "shop-cart"
SERVICE = {
    "apiVersion": "v1",
    "kind": "Service",
    "metadata": {"name": NAME},
    "spec": {"selector": {"app": NAME}, "ports": [{"port": 80, "targetPort": 8080}]},
}


def cart(replicas=1, image=IMAGE, **container):
    manifest = deployment(NAME, replicas, image)
    manifest["spec"]["template"]["spec"]["containers"][0] |= container
    if replicas is None:
        del manifest["spec"]["replicas"]
    return manifest


class Release:
    """The Helm release `shop` in the bot's staging namespace."""

    def __init__(self, bot):
        self.bot, self.chart = bot, bot.folder / "chart"
        (self.chart / "templates").mkdir(parents=True)
        (self.chart / "Chart.yaml").write_text("{apiVersion: v2, name: shop, version: 1.0.0}")

    def upgrade(self, *manifests):
        (self.chart / "templates" / "all.yaml").write_text("\n---\n".join(map(json.dumps, manifests)))
        self.run("helm", "upgrade", "--install", "shop", self.chart, "--server-side=true")

    def install(self, *manifests):
        self.upgrade(*manifests)
        self.bot.sandbox.settle(NAME, self.bot.staging)

    def run(self, *command):
        place = ["--kubeconfig", self.bot.sandbox.kubeconfig, "-n", self.bot.staging]
        done = subprocess.run([*command, *place], capture_output=True, text=True, timeout=60, check=False)
        assert done.returncode == 0, done.stderr

    def live(self, kind="Deployment"):
        return self.bot.sandbox.get(kind, NAME, self.bot.staging)

    def container(self):
        return self.live()["spec"]["template"]["spec"]["containers"][0]

    def owners(self, kind="Deployment"):
        entries = self.live(kind)["metadata"]["managedFields"]
        return {entry["manager"]: entry["fieldsV1"] for entry in entries if "subresource" not in entry}

    def notes(self, kind="Deployment"):
        return [key for key in self.live(kind)["metadata"]["annotations"] if key.startswith("muster/")]


@pytest.fixture
def release(real_bot):
    return Release(real_bot)


def recover_by_force(bot):
    bot.close()
    shutil.rmtree(bot.folder / "data")
    result = CliRunner().invoke(cli, ["recover", "--force", "--yes", "--config", str(bot.file)])
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize("ending", ["recover", "keep", "force", "permanent"])
def test_a_scale_leaves_the_replicas_to_helm(real_bot, release, ending):
    bot = real_bot
    release.install(cart())
    owners = release.owners()
    card = bot.say(f"scale {NAME} to 2" + ("" if ending == "permanent" else " for 1h"))
    assert "The next upgrade of the Helm release shop" in card.text
    card = bot.reaches(bot.tap(card, "confirm"), "done" if ending == "permanent" else "holding")
    if ending == "force":
        recover_by_force(bot)
    elif ending != "permanent":
        bot.reaches(bot.tap(card, ending), "done")

    assert (release.owners(), release.notes()) == (owners, ["muster/last-change"] if ending == "permanent" else [])
    release.upgrade(cart(replicas=0))
    assert release.live()["spec"]["replicas"] == 0


def test_replicas_that_the_chart_leaves_out_survive_the_next_release(real_bot, release):
    release.install(cart(replicas=None))
    assert "Helm" not in real_bot.say(f"plan scale {NAME} to 2").text
    real_bot.run(f"scale {NAME} to 2")

    release.upgrade(cart(replicas=None, image=NEXT_IMAGE))

    assert release.live()["spec"]["replicas"] == 2


def test_an_autoscalers_bounds_go_back_to_helm(real_bot, release):
    release.install(cart(replicas=None), autoscaler(NAME, 1, 2))
    card = real_bot.run(f"scale {NAME} to 3 for 1h", until="running")
    real_bot.reaches(real_bot.tap(card, "recover"), "done")

    release.upgrade(cart(replicas=None), autoscaler(NAME, 2, 5))

    spec = release.live("HorizontalPodAutoscaler")["spec"]
    assert (spec["minReplicas"], spec["maxReplicas"], release.notes("HorizontalPodAutoscaler")) == (2, 5, [])


def test_after_a_drill_a_release_can_drop_the_field_that_it_broke(real_bot, release):
    bot = real_bot
    release.install(cart(), SERVICE)
    owners = release.owners()
    holding = bot.reaches(confirmed(bot, f"inject crash loop into {NAME} for 5m"), "holding")
    bot.reaches(bot.tap(holding, "recover"), "done")
    assert (release.owners(), release.notes()) == (owners, [])

    release.upgrade(cart(command=None), SERVICE)

    assert "command" not in release.container()


@pytest.mark.parametrize(("fault", "image"), [("crash loop", IMAGE), ("a bad image", NEXT_IMAGE)])
def test_a_release_that_removes_a_fault_ends_its_drill(real_bot, release, fault, image):
    bot = real_bot
    release.install(cart())
    holding = bot.reaches(confirmed(bot, f"inject {fault} into {NAME} for 10m"), "holding")

    release.upgrade(cart(image=image))

    assert "had already taken the fault back" in bot.reaches(holding, "done").text
    assert "time is up" not in bot.say("show E1").text
    assert (release.container()["image"], "muster" in str(release.live()["spec"])) == (image, False)


def test_after_a_drill_a_release_can_change_the_selector_that_it_broke(real_bot, release):
    bot = real_bot
    release.install(cart(), SERVICE)
    holding = bot.reaches(confirmed(bot, f"inject no endpoints into {NAME} for 5m"), "holding")
    bot.reaches(bot.tap(holding, "recover"), "done")

    release.upgrade(cart(), SERVICE | {"spec": SERVICE["spec"] | {"selector": {"app": "green"}}})

    assert (release.live("Service")["spec"]["selector"], release.notes("Service")) == ({"app": "green"}, [])


def test_a_release_during_a_hold_goes_through_and_its_size_stays(real_bot, release):
    release.install(cart())
    card = real_bot.run(f"scale {NAME} to 2 for 1h", until="holding")

    release.upgrade(cart(replicas=3))

    real_bot.reaches(real_bot.tap(card, "recover"), "done")
    assert (release.live()["spec"]["replicas"], release.notes()) == (3, [])


def test_a_release_after_a_rollback_drops_what_only_the_old_revision_had(real_bot, release):
    old = cart(readinessProbe={"httpGet": {"path": "/", "port": 8080}, "periodSeconds": 1})
    old["spec"]["template"]["spec"]["containers"][0]["env"].append({"name": "LEGACY", "value": "on"})
    old["spec"]["template"]["spec"]["containers"][0]["command"][2] += " -h /www"
    release.install(old)
    release.install(cart(image=NEXT_IMAGE))
    expected = deepcopy(release.container())
    real_bot.run(f"roll back {NAME}")

    release.upgrade(cart(image=NEXT_IMAGE))

    assert release.container() == expected


def with_sidecar(manifest, position):
    sidecar = {"name": "envoy", "image": IMAGE, "command": ["sleep", "9999"]}
    manifest["spec"]["template"]["spec"]["containers"].insert(position, sidecar)
    return manifest


def test_a_release_puts_repairs_back_as_their_cards_say(real_bot, release):
    chart = with_sidecar(cart(), 1), SERVICE
    release.install(*chart)
    before = release.container()
    for fields in (
        {"action": "set-resources", "resource": "memory", "bound": "limit", "amount": "0.25Gi"},
        {"action": "set-variable", "variable": "PRINTS", "value": "hello"},
    ):
        planned = ask(real_bot, service=NAME, **fields)
        assert "The next upgrade of the Helm release shop" in text_of(planned)
        assert decide(real_bot, planned, "confirm").verified

    release.upgrade(*chart)

    assert release.container() == before


def test_a_temporary_limit_ends_in_its_container_though_a_release_has_moved_it(real_bot, release):
    bot = real_bot
    release.install(with_sidecar(cart(), 1), SERVICE)
    owners = release.owners()
    more = {"resource": "memory", "bound": "limit", "amount": "256Mi", "duration_s": 3600}
    holding = decide(bot, ask(bot, "set-resources", service=NAME, **more), "confirm")
    assert "The Helm release shop does not own this field" in text_of(holding)
    containers = release.live()["spec"]["template"]["spec"]["containers"]
    bot.sandbox.patch(
        "Deployment", NAME, {"spec": {"template": {"spec": {"containers": containers[::-1]}}}}, bot.staging
    )

    assert decide(bot, holding, "recover").state == "done"

    assert ("memory" in str(release.live()["spec"]), release.owners(), release.notes()) == (False, owners, [])
    release.upgrade(cart(resources={"limits": {"memory": "128Mi"}}), SERVICE)


def test_a_release_that_changes_nothing_does_not_undo_a_restart(real_bot, release):
    release.install(cart())
    owners = release.owners()
    real_bot.run(f"restart {NAME}")
    template = release.live()["spec"]["template"]

    release.upgrade(cart())

    assert (release.live()["spec"]["template"], release.owners()) == (template, owners)


@pytest.mark.parametrize("finisher", ["task", "force"])
def test_fields_go_back_after_a_crash_between_the_two_writes(real_bot, release, monkeypatch, finisher):
    def cut_off(*_):
        raise ClusterError("cut off")

    release.install(cart())
    owners = release.owners()
    card = real_bot.run(f"scale {NAME} to 2 for 1h", until="holding")
    with monkeypatch.context() as patched:
        patched.setattr(ownership, "give_back", cut_off)
        real_bot.shows(real_bot.tap(card, "recover"), "cut off")
    assert "muster" in release.owners()

    if finisher == "force":
        recover_by_force(real_bot)
    else:
        real_bot.reaches(card, "done")

    assert (release.owners(), release.notes(), release.live()["spec"]["replicas"]) == (owners, [], 1)


def test_a_note_that_kubectl_rollout_undo_brings_back_undoes_nothing(real_bot, release):
    bot = real_bot
    release.install(cart())
    holding = bot.run(f"scale {NAME} to 2 for 1h", until="holding")
    bot.reaches(bot.tap(holding, "keep"), "done")
    release.upgrade(cart(replicas=2, image=NEXT_IMAGE))
    bot.sandbox.until(lambda: len(bot.sandbox.cluster.find("ReplicaSet", bot.staging)) == 2)
    release.run("kubectl", "rollout", "undo", f"deployment/{NAME}")

    assert "only its note is left" in recover_by_force(bot)
    assert release.live()["spec"]["replicas"] == 2


def test_fields_go_back_when_an_undo_is_written_and_never_recorded(real_bot, release, monkeypatch):
    def write_and_lose_the_answer(*arguments):
        monkeypatch.setattr(ownership, "write", write)
        write(*arguments)
        raise ClusterError("cut off")

    release.install(cart())
    owners, write = release.owners(), ownership.write
    card = real_bot.run(f"scale {NAME} to 2 for 1h", until="holding")
    monkeypatch.setattr(ownership, "write", write_and_lose_the_answer)

    real_bot.reaches(real_bot.tap(card, "recover"), "done")

    assert (release.owners(), release.notes(), release.live()["spec"]["replicas"]) == (owners, [], 1)
