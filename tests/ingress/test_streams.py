"""Open event streams are limited."""

from contextlib import ExitStack

from typer.testing import CliRunner

from bot.cli.main import cli
from tests.support.process import eventually
from tests.support.served import ADMIN, OTHER_ADMIN


def test_a_person_at_the_limit_is_refused_alone_and_muster_run_carries_on(served):
    ours, theirs = served.http(OTHER_ADMIN), served.http(ADMIN)
    task = ours.post("/requests", json={"intent": {"action": "restart", "service": served.workload()}}).json()["task"]
    path, name = f"/tasks/{task['id']}/events", served.workload()

    def status(client):
        with client.stream("GET", path) as response:
            return response.status_code

    with ExitStack() as held:
        assert [held.enter_context(ours.stream("GET", path)).status_code for _ in range(16)] == [200] * 16
        assert (status(ours), status(theirs)) == (429, 200)
        scale = ("--action", "scale", "--service", name, "--replicas", "2", "--yes", "--until", "in-force")
        result = CliRunner().invoke(cli, ["run", *scale], env=served.environment(OTHER_ADMIN), catch_exceptions=False)
        assert (result.exit_code, served.replicas(name)) == (0, 2)
    eventually(lambda: status(ours) == 200)
    assert ours.post(f"/tasks/{task['id']}/reject", json={"revision": 1}).status_code == 200
