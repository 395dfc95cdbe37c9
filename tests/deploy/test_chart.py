"""What the chart renders, and what it refuses to."""

import tomllib

import pytest
import yaml

from bot.config.file import load_config
from bot.runtime.reloading import GuardLoader
from bot.skills.library import SHIPPED, Library
from tests.deploy.chart import DEPLOY, SHARED_STORE, example, helm, of_kind, render

pytestmark = pytest.mark.packaging

OWN_NODE = {"name": "MUSTER_NODE", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}


def pod_of(objects):
    return of_kind(objects, "Deployment")[0]["spec"]["template"]


def mounted(objects, folder):
    """The configuration file, with the others where the kubelet would put them."""
    (config_map,) = of_kind(objects, "ConfigMap")
    for item in pod_of(objects)["spec"]["volumes"][0]["configMap"]["items"]:
        file = folder / item["path"]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(config_map["data"][item["key"]].encode())
    return folder / "muster.yaml"


@pytest.fixture(autouse=True)
def secret(monkeypatch):
    monkeypatch.setenv("SLACK_BOT_TOKEN", "xoxb-made-up")
    monkeypatch.setenv("SLACK_APP_TOKEN", "xapp-made-up")


def test_the_example_renders_a_configuration_that_muster_loads(tmp_path):
    file = mounted(render(), tmp_path)
    config = load_config(file)
    assert config.listen == ("0.0.0.0", 8080)
    assert [(place.env, place.namespace) for place in config.places] == [("prod", "shop"), ("staging", "cms-demo")]
    assert config.clusters["prod-east"].aliases == ("华东",)
    assert config.chat["slack"]["bot_token"] == "xoxb-made-up"
    assert "E1001" in GuardLoader(file, config).load().staff


def test_files_arrive_unchanged_beside_the_configuration(tmp_path):
    files = {
        "staff.csv": '\ufeffid,name,roles,slack\r\n00123,"王 {{ .Release }}",developer,U0DEV\r\n',
        "skills/pod-cpu/SKILL.md": (SHIPPED / "pod-cpu" / "SKILL.md").read_text(encoding="utf-8"),
    }
    file = mounted(render(files=files, config={"staff": "staff.csv", "skills": "skills"}), tmp_path)
    config = load_config(file)
    assert {path: (tmp_path / path).read_bytes().decode() for path in files} == files
    assert "00123" in GuardLoader(file, config).load().staff
    assert Library(config.own_skills).is_own("pod-cpu")


def test_a_change_of_configuration_or_files_replaces_the_pods_and_scaling_does_not():
    before = pod_of(render())
    assert pod_of(render(config={"timezone": "UTC"}))["metadata"] != before["metadata"]
    files = [pod_of(render(files={"staff.csv": text}))["metadata"] for text in ("one", "other")]
    assert files[0] != files[1]
    assert pod_of(render(replicas=0)) == before


def test_sqlite_gets_one_pod_at_a_time_and_a_claim_that_outlives_the_release():
    objects = render()
    (serve,), (claim,) = of_kind(objects, "Deployment"), of_kind(objects, "PersistentVolumeClaim")
    assert (serve["spec"]["replicas"], serve["spec"]["strategy"]) == (1, {"type": "Recreate"})
    assert {"name": "data", "persistentVolumeClaim": {"claimName": "muster"}} in pod_of(objects)["spec"]["volumes"]
    assert claim["metadata"]["annotations"] == {"helm.sh/resource-policy": "keep"}
    assert not of_kind(objects, "PodDisruptionBudget")


def test_postgresql_and_redis_allow_replicas_and_workers_and_only_serve_gets_traffic():
    objects = render(replicas=3, workers=2, config=SHARED_STORE)
    serve, worker = (each["spec"] for each in of_kind(objects, "Deployment"))
    (service,), (budget,) = of_kind(objects, "Service"), of_kind(objects, "PodDisruptionBudget")
    assert (serve["replicas"], worker["replicas"]) == (3, 2)
    assert worker["template"]["spec"]["containers"][0]["args"] == ["worker"]
    for selector in (service["spec"]["selector"], budget["spec"]["selector"]["matchLabels"]):
        assert selector.items() <= serve["template"]["metadata"]["labels"].items()
        assert not selector.items() <= worker["template"]["metadata"]["labels"].items()
    assert not of_kind(objects, "PersistentVolumeClaim")


def test_another_clusters_namespaces_get_no_role_here():
    far = {"env": "prod", "kubeconfig": "/etc/kubeconfigs/far", "namespaces": ["bank"]}
    objects = render(kubeconfigSecret="far", access={"namespaces": {}}, config={"clusters": {"far": far}})
    assert not of_kind(objects, "Role")
    assert {"name": "kubeconfigs", "secret": {"secretName": "far"}} in pod_of(objects)["spec"]["volumes"]


@pytest.mark.parametrize("allowed", [False, True])
def test_the_right_to_drain_does_not_bring_node_faults_along(tmp_path, allowed):
    clusters = {"here": {"env": "test", "namespaces": ["cms-demo"]}}
    objects = render(
        access={"nodes": True, "nodeFaults": allowed, "namespaces": {"cms-demo": "drill"}},
        config={"clusters": clusters},
    )
    assert load_config(mounted(objects, tmp_path)).clusters["here"].node_faults == allowed


def test_the_chart_has_the_version_of_the_package():
    chart = yaml.safe_load((DEPLOY / "helm" / "muster" / "Chart.yaml").read_bytes())
    assert chart["appVersion"] == tomllib.loads((DEPLOY.parent / "pyproject.toml").read_text())["project"]["version"]


def steps(**namespaces):
    return {"access": {"namespaces": {"shop": "operate", "cms-demo": "drill"} | namespaces}}


OWN = {"clusters": {"here": {"env": "dev", "namespaces": ["muster"]}}}
REFUSED = [
    ({"replicas": 2}, "needs both config.database_url and config.redis_url"),
    ({"replicas": 2, "config": {"database_url": "${URL}"}}, "needs both"),
    ({"workers": 1, "config": {"redis_url": "redis://redis"}}, "needs both"),
    ({"access": {"namespaces": {"shop": "read"}}}, "set access.namespaces.cms-demo to read, operate or drill"),
    (steps(bank="read"), "access.namespaces.bank: no entry of config.clusters lists it"),
    (steps(shop="admin"), "shop"),
    ({"access": {"namespaces": {"muster": "read"}}, "config": OWN}, "never works in its own namespace"),
    ({"access": {"nodeFaults": True}}, "so shop needs the step drill"),
    ({"access": {"nodefaults": True}}, "nodefaults"),
    ({"access": {"engine": "chaosblade", "namespaces": {"shop": "read", "cms-demo": "read"}}}, "with the step drill"),
    ({"config": {"faults": {"engine": "chaosmesh"}}}, "set access.engine"),
    ({"config": {"data_dir": "/tmp"}}, "remove config.data_dir"),
    ({"config": {"staff": [{"id": 83, "roles": ["viewer"]}]}}, "string"),
    ({"config": {"chat": {}}}, "config.chat is required"),
    ({"files": {"../passwd": ""}}, "../passwd"),
    ({"existingSecret": ""}, "name the Secret"),
    ({"image": {}}, "image.repository is required"),
]


@pytest.mark.parametrize(("changes", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_unsafe_values_are_refused_with_the_cause(changes, cause):
    done = helm("template", example(**changes))
    assert done.returncode != 0
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("config", "key"),
    [
        ({"chat": {"slack": {"bot_token": "hunter2"}}}, "chat.slack.bot_token"),
        ({"chat": {"feishu": {"app_secret": "hunter2"}}}, "chat.feishu.app_secret"),
        ({"chat": {"wecom": {"group_webhooks": {"g": "https://w.test/?key=hunter2"}}}}, "chat.wecom.group_webhooks.g"),
        ({"llm": {"models": [{"api_key": "hunter2"}]}}, "llm.models.0.api_key"),
        ({"database_url": "postgresql://muster:hunter2@${HOST}/muster"}, "database_url"),
        ({"redis_url": "redis://:hunter2@redis"}, "redis_url"),
    ],
)
def test_a_secret_in_the_values_is_refused_and_not_repeated(config, key):
    done = helm("template", example(config=config))
    assert f"config.{key} holds a secret" in done.stderr
    assert "hunter2" not in done.stdout + done.stderr


def test_an_address_may_be_written_out_if_its_password_is_not():
    config = {"database_url": "postgresql://muster:${PASSWORD}@db:5432/muster", "redis_url": "redis://redis:6379/1"}
    (config_map,) = of_kind(render(config=config), "ConfigMap")
    assert config.items() <= yaml.safe_load(config_map["data"]["muster.yaml"]).items()


def test_a_secret_among_the_variables_is_refused_unless_it_comes_from_a_secret():
    done = helm("template", example(env=[{"name": "SLACK_BOT_TOKEN", "value": "hunter2"}]))
    assert ("env.SLACK_BOT_TOKEN holds a secret" in done.stderr, "hunter2" in done.stdout + done.stderr) == (
        True,
        False,
    )
    env = [
        {"name": "DB_PASSWORD", "valueFrom": {"secretKeyRef": {"name": "db", "key": "password"}}},
        {"name": "DATABASE_URL", "value": "postgresql://muster:$(DB_PASSWORD)@db/muster"},
        {"name": "HTTPS_PROXY", "value": "http://proxy:3128"},
    ]
    assert pod_of(render(env=env))["spec"]["containers"][0]["env"] == [*env, OWN_NODE]


def test_the_pod_for_a_restore_has_musters_volume_and_user():
    ours, restoring = pod_of(render())["spec"], yaml.safe_load((DEPLOY / "restore-pod.yaml").read_bytes())["spec"]
    assert restoring["securityContext"] == ours["securityContext"]
    assert restoring["volumes"][0] in ours["volumes"]
    assert restoring["containers"][0]["volumeMounts"][0] in ours["containers"][0]["volumeMounts"]
