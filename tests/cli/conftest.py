import json
import time

import pytest
import yaml
from typer.testing import CliRunner

from adapters.practice.api import Api
from adapters.practice.server import serve
from bot.cli.main import cli
from tests.support.served import serving


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


class Report(dict):
    """The findings of one `muster doctor --json`, by check. Of two with one name, the last."""

    def __init__(self, output, exit_code):
        report = json.loads(output)
        super().__init__({each["check"]: each for each in report["checks"]})
        self.output, self.all = output, report["checks"]
        self.failed = [each["check"] for each in self.all if each["status"] == "failed"]
        assert (exit_code, report["passed"]) == ((1, False) if self.failed else (0, True))
        assert all(each["fix"] for each in self.all if each["status"] == "failed")

    def statuses(self, *checks):
        return [self[check]["status"] for check in checks]


class Install:
    def __init__(self, folder, kubeconfig):
        self.folder, self.file, self.kubeconfig = folder, folder / "muster.yaml", kubeconfig
        self.config = {
            "listen": "127.0.0.1:0",
            "clusters": {"east": {"env": "prod", "kubeconfig": str(kubeconfig), "namespaces": ["shop"]}},
            "staff": [{"id": "E1001", "name": "On-call", "roles": ["sre-admin"], "slack": "U0ADMIN"}],
            "chat": {"console": {}},
        }

    def write(self, east=(), **settings):
        self.config["clusters"]["east"] |= dict(east)
        self.file.write_text(yaml.safe_dump(self.config | settings))

    def doctor(self, *options, **settings):
        self.write(**settings)
        result = run("doctor", "--json", "--config", self.file, *options)
        return Report(result.stdout, result.exit_code)


@pytest.fixture
def api_server(tmp_path):
    with serve(Api(()), time.time, tmp_path / "kubeconfig") as server:
        yield server


@pytest.fixture
def install(tmp_path, api_server):
    return Install(tmp_path, tmp_path / "kubeconfig")


@pytest.fixture(scope="package")
def served(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("served")) as served:
        yield served
