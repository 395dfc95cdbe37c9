"""Every shipped Role grants what the table of permissions lists, and nothing else."""

import pytest
import yaml

from bot.runtime.permissions import LADDER, PERMISSIONS, permissions_of
from tests.deploy.chart import DEPLOY, of_kind, render

ANYWHERE = "cluster-wide"


def granted(objects):
    return {
        (ANYWHERE if role["kind"] == "ClusterRole" else role["metadata"].get("namespace"), group, resource, verb)
        for role in of_kind(objects, "Role") + of_kind(objects, "ClusterRole")
        for rule in role["rules"]
        for group in rule["apiGroups"]
        for resource in rule["resources"]
        for verb in rule["verbs"]
    }


def needed(namespace, *steps):
    return {
        (ANYWHERE if each.cluster_wide else namespace, each.group, each.resource, each.verb)
        for each in permissions_of(*steps)
    }


def test_no_permission_names_a_secret_a_proxy_or_a_wildcard():
    assert not [each.name for each in PERMISSIONS if any(word in each.name for word in ("secret", "proxy", "*"))]


@pytest.mark.parametrize(("file", "steps"), [("role.yaml", LADDER), ("node-role.yaml", ["nodes"])])
def test_the_plain_roles_agree_with_the_table(file, steps):
    assert granted(list(yaml.safe_load_all((DEPLOY / file).read_bytes()))) == needed(None, *steps)


def on_four_namespaces(**access):
    steps = {"first": "drill", "second": "drill", "shop": "operate", "bank": "read"}
    clusters = {"here": {"env": "test", "namespaces": list(steps)}}
    return granted(render(access={"namespaces": steps, **access}, config={"clusters": clusters}))


BY_DEFAULT = (
    needed("bank", "read") | needed("shop", "read", "operate") | needed("first", *LADDER) | needed("second", *LADDER)
)


@pytest.mark.packaging
@pytest.mark.parametrize(
    ("access", "more"),
    [
        ({}, set()),
        ({"nodes": True}, {right for right in needed("first", "nodes") if right[0] == ANYWHERE}),
        ({"nodeFaults": True}, needed("first", "nodes")),
        ({"engine": "chaosmesh"}, needed("first", "chaosmesh") | needed("second", "chaosmesh")),
        ({"engine": "chaosblade"}, needed(None, "chaosblade")),
    ],
    ids=["steps", "nodes", "node faults", "chaosmesh", "chaosblade"],
)
def test_the_charts_roles_agree_with_the_table(access, more):
    assert on_four_namespaces(**access) == BY_DEFAULT | more
