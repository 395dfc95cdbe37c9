import pytest
from kubernetes import client

from adapters.chaosblade.engine import ChaosBlade
from adapters.chaosmesh.engine import ChaosMesh
from adapters.kubernetes.cluster import RESOURCES
from bot.model.ports import Aim
from bot.operations.inject.subject import NO_FACTS
from bot.skills.expressions import filled
from bot.skills.library import load_skills
from tests.support.operators import api_of, install_crds

ENGINES = {"chaosblade": ChaosBlade(), "chaosmesh": ChaosMesh()}
PODS = Aim(namespace="shop", pods=("cart-1", "cart-2"), container="app", seconds=60)
NODE = Aim(namespace="shop", node="node1", seconds=60)
CPU = {"target": "cpu", "action": "fullload"}
FACTS = NO_FACTS | {
    "kind": "Deployment", "name": "cart", "container": "app", "image": "cart:1", "volumes": [], "service": "cart",
    "cpu_limit": 500, "memory_limit": 512, "disk_limit": 1024, "replicas": 4, "ready": 4, "pods": 2,
    "shared_cpu_limit": 500, "shared_memory_limit": 512,
    "node_cpu": 4000, "node_memory": 8192, "seconds": 60, "tag": "muster-dry-run",
}  # fmt: skip


def matchers(manifest):
    (experiment,) = manifest["spec"]["experiments"]
    return {each["name"]: each["value"] for each in experiment["matchers"]}


def manifest_of(skill, engine, aim, **facts):
    suggested = {name: parameter.suggest[0] for name, parameter in skill.parameters.items()}
    values = skill.work_out(FACTS | suggested | facts)
    return ENGINES[engine].manifest(values["tag"], filled(skill.engines[engine], values), aim)


def test_chaosblade_gets_exact_names_a_timeout_and_only_lists_of_strings():
    flags = {"read": True, "size": 10, "local-port": [80, 443]}
    assert matchers(ChaosBlade().manifest("drill", CPU | {"flags": flags}, PODS)) == {
        "namespace": ["shop"],
        "names": ["cart-1", "cart-2"],
        "container-names": ["app"],
        "timeout": ["60"],
        "read": ["true"],
        "size": ["10"],
        "local-port": ["80", "443"],
    }


def test_chaosblade_aims_at_a_node_by_its_name():
    manifest = ChaosBlade().manifest("drill", CPU, NODE)
    assert manifest["spec"]["experiments"][0]["scope"] == "node"
    assert matchers(manifest) == {"names": ["node1"], "timeout": ["60"]}


@pytest.mark.parametrize(("kind", "container"), [("StressChaos", {"containerNames": ["app"]}), ("NetworkChaos", {})])
def test_chaos_mesh_gets_exact_names_a_duration_and_a_container_where_it_takes_one(kind, container):
    spec = ChaosMesh().manifest("drill", {"kind": kind, "spec": {}}, PODS)["spec"]
    assert spec == {"mode": "all", "selector": {"pods": {"shop": ["cart-1", "cart-2"]}}, "duration": "60s"} | container


@pytest.mark.parametrize(
    ("engine", "fault", "aim", "cause"),
    [
        ("chaosblade", CPU | {"flags": {"labels": "app=cart"}}, PODS, "sets labels"),
        ("chaosblade", CPU | {"flags": {"evict-percent": 10}}, PODS, "sets evict-percent"),
        ("chaosblade", CPU | {"flags": {"timeout": 0}}, NODE, "sets timeout"),
        ("chaosblade", {"target": "pod", "action": "delete"}, PODS, "target"),
        ("chaosblade", CPU, Aim(namespace="shop", seconds=60), "needs the names"),
        ("chaosmesh", {"kind": "StressChaos", "spec": {"selector": {}}}, PODS, "sets selector"),
        ("chaosmesh", {"kind": "StressChaos", "spec": {"remoteCluster": "west"}}, PODS, "sets remoteCluster"),
        ("chaosmesh", {"kind": "NetworkChaos", "spec": {"target": {}}}, PODS, "sets target"),
        ("chaosmesh", {"kind": "PodChaos", "spec": {"action": "pod-kill"}}, PODS, "kind"),
        ("chaosmesh", {"kind": "StressChaos", "spec": {}}, NODE, "no faults for a node"),
    ],
)
def test_a_skill_cannot_change_what_is_hit_or_for_how_long(engine, fault, aim, cause):
    with pytest.raises(ValueError, match=cause):
        ENGINES[engine].manifest("drill", fault, aim)


def test_each_engine_is_asked_for_the_millicores_that_pod_cpu_measures():
    skill = load_skills()["pod-cpu"]
    for limit, millicores in ((200, 160), (2500, 2000), (None, 800)):
        blade = matchers(manifest_of(skill, "chaosblade", PODS, cpu_limit=limit, shared_cpu_limit=limit, percent=80))
        mesh = manifest_of(skill, "chaosmesh", PODS, cpu_limit=limit, shared_cpu_limit=limit, percent=80)["spec"][
            "stressors"
        ]["cpu"]
        assert int(*blade["cpu-count"]) * int(*blade["cpu-percent"]) * 10 == millicores
        assert mesh["workers"] * mesh["load"] * 10 == millicores


def dry_run_strictly(sandbox, manifest):
    api, plural = client.CustomObjectsApi(api_of(sandbox)), RESOURCES[manifest["kind"]][1]
    group, version = manifest["apiVersion"].split("/")
    strictly = {"dry_run": "All", "field_validation": "Strict"}
    if namespace := manifest["metadata"].get("namespace"):
        return api.create_namespaced_custom_object(group, version, namespace, plural, manifest, **strictly)
    return api.create_cluster_custom_object(group, version, plural, manifest, **strictly)


def test_the_real_crds_keep_every_field_of_every_skill(real_sandbox):
    install_crds(real_sandbox)
    pods = PODS.model_copy(update={"namespace": real_sandbox.namespace})
    sections = [(skill, engine) for skill in load_skills().values() for engine in skill.engines]
    assert {engine for _, engine in sections} == set(ENGINES)
    for skill, engine in sections:
        manifest = manifest_of(skill, engine, NODE if skill.target == "node" else pods)
        kept = dry_run_strictly(real_sandbox, manifest)
        assert kept["spec"].keys() >= manifest["spec"].keys(), f"{skill.name} on {engine}"

    misspelt = {"kind": "StressChaos", "spec": {"stressors": {"cpu": {"workers": 1, "lod": 5}}}}
    with pytest.raises(client.ApiException, match="unknown field"):
        dry_run_strictly(real_sandbox, ChaosMesh().manifest("drill", misspelt, pods))
