"""The bot as a ServiceAccount that has `deploy/role.yaml` and nothing more. tests/deploy has the everyday jobs."""

from pathlib import Path

import pytest
import yaml
from kubernetes import client

from tests.support.drills import confirmed, objects
from tests.support.service_account import admin_api, restart_as

ROLE = Path(__file__).parents[2] / "deploy" / "role.yaml"


def confine(bot, without=None):
    rbac, sandbox = client.RbacAuthorizationV1Api(admin_api(bot.sandbox)), bot.sandbox
    role = yaml.safe_load(ROLE.read_text())
    role["rules"] = [rule for rule in role["rules"] if without not in rule["resources"]]
    subject = {"kind": "ServiceAccount", "name": "default", "namespace": sandbox.namespace}
    role_ref = {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": "muster"}
    for namespace in (sandbox.namespace, bot.staging):
        rbac.create_namespaced_role(namespace, role)
        binding = {"metadata": {"name": "muster"}, "roleRef": role_ref, "subjects": [subject]}
        rbac.create_namespaced_role_binding(namespace, binding)
    restart_as(bot, sandbox.namespace, "default")


@pytest.mark.every_skill
@pytest.mark.parametrize("fault", ["pvc-pending", "service-no-endpoints"])
def test_the_role_is_enough_for_drills_that_change_objects(real_bot, fault):
    bot = real_bot
    confine(bot)
    bot.sandbox.deploy("accounting", replicas=1, namespace=bot.staging)
    spec = {"selector": {"app": "accounting"}, "ports": [{"port": 8080}]}
    bot.sandbox.create(
        {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "accounting"}, "spec": spec}, bot.staging
    )
    before = objects(bot)
    card = bot.reaches(confirmed(bot, f"inject {fault} into accounting for 5m"), "holding", 120)
    bot.reaches(bot.tap(card, "recover"), "done", 120)
    assert objects(bot) == before


def test_a_right_that_is_missing_is_found_before_the_card(real_bot):
    confine(real_bot, without="pods/ephemeralcontainers")
    real_bot.sandbox.deploy("accounting", replicas=1, namespace=real_bot.staging)
    card = real_bot.say("inject 50% cpu into accounting")
    assert card.state == "refused"
    assert 'cannot patch resource "pods/ephemeralcontainers"' in card.text
