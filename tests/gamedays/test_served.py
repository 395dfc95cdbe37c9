"""A game day from its file on a real cluster, through a real `muster serve` that is killed twice."""

from contextlib import ExitStack
from xml.etree import ElementTree

import pytest
import yaml

from bot.model.kube import dig
from tests.support.manifests import add_service
from tests.support.process import eventually
from tests.support.sandbox import deployment
from tests.support.served import Served

pytestmark = pytest.mark.every_skill

DAY = {
    "hypothesis": "Callers do not notice one pod that is busy, cut off from stock, or lost.",
    "service": "cart",
    "steps": ["50% cpu for 20s", "cut it off from stock for 15s", "kill one pod"],
}


def deploy(sandbox, namespace, name, replicas):
    manifest = deployment(name, replicas)
    pod = manifest["spec"]["template"]["spec"]
    pod |= {"nodeSelector": {"kubernetes.io/hostname": "node1"}, "terminationGracePeriodSeconds": 6}
    pod["containers"][0] |= {
        "command": ["sh", "-c", "cd /tmp; echo ok >index.html; exec httpd -f -p 8080"],
        "lifecycle": {"preStop": {"exec": {"command": ["sleep", "5"]}}},
    }
    sandbox.create(manifest, namespace)
    add_service(sandbox, name, namespace)
    sandbox.settle(name, namespace)


def test_each_step_runs_once_across_kill_9_and_the_pipeline_gets_its_report(real_sandbox, tmp_path):
    with ExitStack() as stack:
        served = Served(tmp_path, real_sandbox, stack)
        http, seen = served.http(), {}

        def look():
            """The fault containers of each pod that cart has had, as the cluster tells it."""
            for pod in real_sandbox.pods("cart", served.staging):
                seen[pod["metadata"]["uid"]] = [each["name"] for each in dig(pod, "spec", "ephemeralContainers") or ()]
            return [name for names in seen.values() for name in names]

        def kill_and_start():
            served.server.process.kill()
            served.server.process.wait()
            served.start()

        for name, replicas in (("cart", 2), ("stock", 1)):
            deploy(real_sandbox, served.staging, name, replicas)
        (tmp_path / "days").mkdir()
        (tmp_path / "days" / "basics.yaml").write_text(yaml.safe_dump(DAY))
        services = {"cart": {"probe": {"path": "/", "max_latency": "5s"}}}
        config = yaml.safe_load(served.file.read_text()) | {"game_days": "days", "services": services}
        served.file.write_text(yaml.safe_dump(config))
        kill_and_start()

        junit = tmp_path / "day.xml"
        run, _ = served.begin("--action", "game-day", "--file", "basics", "--yes", "--report", str(junit))
        eventually(look, 120)
        kill_and_start()  # during the first fault
        eventually(lambda: look() and len(http.get("/tasks/E1").json()["steps"]) == 3, 300)
        kill_and_start()  # as the last step begins
        run.wait(300)

        day = http.get("/tasks/E1").json()
        assert (run.returncode, day["state"], day["held"], len(day["steps"])) == (0, "done", "yes", 3), day["card"]
        assert (len(look()), len(seen)) == (2, 3)
        assert ElementTree.parse(junit).find("testsuite").attrib.items() >= {"tests": "3", "skipped": "0"}.items()
        assert real_sandbox.cluster.find("Pod", served.staging, labels="muster/task") == []
