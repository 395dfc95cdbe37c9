from pathlib import Path

import yaml
from kubernetes import client

from tests.cli.conftest import Install
from tests.support.sandbox import IMAGE, MISSING_IMAGE
from tests.support.service_account import admin_api

ROLE = Path(__file__).parents[2] / "deploy" / "role.yaml"


def test_a_service_account_is_told_just_what_it_lacks(real_sandbox, tmp_path):
    api, whole = admin_api(real_sandbox), real_sandbox.namespace
    half, viewed = real_sandbox.another_namespace(), real_sandbox.another_namespace()
    rbac, role = client.RbacAuthorizationV1Api(api), yaml.safe_load(ROLE.read_text())
    rbac.create_namespaced_role(whole, role)
    rules = [rule for rule in role["rules"] if "pods/eviction" not in rule["resources"]]
    rbac.create_namespaced_role(half, role | {"rules": rules})
    # Another test may have installed KEDA's resource, which `view` does not cover.
    keda = {"apiGroups": ["keda.sh"], "resources": ["scaledobjects"], "verbs": ["list", "watch"]}
    rbac.create_namespaced_role(viewed, role | {"rules": [keda]})
    subjects = [{"kind": "ServiceAccount", "name": "default", "namespace": whole}]
    for namespace, kind, name in (
        *((each, "Role", "muster") for each in (whole, half, viewed)),
        (viewed, "ClusterRole", "view"),
    ):
        role_ref = {"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": name}
        binding = {"metadata": {"name": name}, "roleRef": role_ref, "subjects": subjects}
        rbac.create_namespaced_role_binding(namespace, binding)
    token = client.CoreV1Api(api).create_namespaced_service_account_token("default", whole, {"spec": {"audiences": []}})
    kubeconfig = yaml.safe_load(real_sandbox.kubeconfig.read_text())
    kubeconfig["users"][0]["user"] = {"token": token.status.token}
    (tmp_path / "confined").write_text(yaml.safe_dump(kubeconfig))

    report = Install(tmp_path, tmp_path / "confined").doctor(east={"namespaces": [whole, half, viewed]})
    assert report.failed == [f"east/{half} drill"]
    assert report[f"east/{half} drill"]["missing"] == ["create pods/eviction"]
    assert f"system:serviceaccount:{whole}:default" in report[f"east/{half} drill"]["fix"]
    assert report.statuses(f"east/{viewed} read", f"east/{viewed} operate", "east nodes") == ["ok", "off", "off"]


def test_the_probe_tells_a_good_image_from_a_missing_one_and_leaves_no_pod(real_sandbox, tmp_path):
    install, east = Install(tmp_path, real_sandbox.kubeconfig), {"namespaces": [real_sandbox.namespace]}
    assert install.doctor("--probe-image", east=east, faults={"image": IMAGE})["east fault image"]["status"] == "ok"
    missing = install.doctor("--probe-image", faults={"image": MISSING_IMAGE})["east fault image"]
    assert (missing["status"], "cannot be pulled" in missing["detail"]) == ("failed", True)
    assert all(pod.terminating for pod in real_sandbox.cluster.find("Pod", real_sandbox.namespace))


def test_a_mistyped_namespace_fails_though_an_admin_has_every_right_there(real_sandbox, tmp_path):
    report = Install(tmp_path, real_sandbox.kubeconfig).doctor(east={"namespaces": ["muster-test-none"]})
    assert report.failed == ["east/muster-test-none"]


def test_a_resource_that_is_served_is_found(real_sandbox):
    assert real_sandbox.cluster.serves("apps", "deployments")
