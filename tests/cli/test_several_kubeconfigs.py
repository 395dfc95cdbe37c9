"""A context whose user is in another file of KUBECONFIG."""

import json
import os

import pytest
import yaml

from tests.cli.conftest import run


@pytest.fixture
def split(install):
    """The names of the two files that the context needs, beside the configuration."""
    whole = yaml.safe_load(install.kubeconfig.read_text())
    (install.folder / "users").write_text(yaml.safe_dump({"users": whole.pop("users")}))
    (install.folder / "places").write_text(yaml.safe_dump(whole))
    (install.folder / "unrelated").write_text("users: [{name: other, user: {}}]")
    return ["users", "places"]


def test_init_writes_the_files_that_the_context_needs(install, split, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", os.pathsep.join(str(install.folder / name) for name in ("unrelated", *split)))
    for namespace in ("shop", "bank"):
        flags = ("--context", "practice", "--env", "staging", "--namespace", namespace, "--admin", "E1")
        assert run("init", "--config", install.file, *flags).exit_code == 0

    [entry] = yaml.safe_load(install.file.read_text())["clusters"].values()
    assert entry["kubeconfig"] == os.pathsep.join(str(install.folder / name) for name in split)
    assert entry["namespaces"] == ["shop", "bank"]


def test_doctor_and_recover_read_each_file_beside_the_configuration(install, split):
    assert install.doctor(east={"kubeconfig": os.pathsep.join(split)})["cluster east"]["status"] == "ok"
    assert "Nothing was found" in run("recover", "--force", "--config", install.file).output


def test_recover_goes_on_past_a_cluster_whose_kubeconfig_is_refused(install, split):
    install.config["clusters"]["west"] = {"env": "prod", "kubeconfig": "places", "namespaces": ["shop"]}
    install.write()

    result = run("recover", "--force", "--json", "--config", install.file)

    [unknown] = json.loads(result.stdout)["unknown"]
    assert (result.exit_code, unknown.startswith("west is unknown"), "no user practice" in unknown) == (1, True, True)


def test_doctor_asks_for_the_right_to_kedas_objects_only_where_there_are_any(install, api_server):
    api_server.withheld.add(("shop", "list", "scaledobjects"))
    assert install.doctor()["east/shop read"]["status"] == "ok"
