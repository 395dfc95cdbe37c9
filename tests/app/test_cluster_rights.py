"""The bot as a ServiceAccount that has `deploy/role.yaml` and nothing more."""

from pathlib import Path

import pytest
import yaml
from kubernetes import client, config

from tests.support.drills import confirmed, objects
from tests.support.manifests import autoscaler, set_image
from tests.support.sandbox import NEXT_IMAGE

ROLE = Path(__file__).parents[2] / "deploy" / "role.yaml"


@pytest.fixture
def admin(real_sandbox):
    return config.new_client_from_config(str(real_sandbox.kubeconfig), persist_config=False)


def confine(bot, admin, without=None):
    rbac, sandbox = client.RbacAuthorizationV1Api(admin), bot.sandbox
    role = yaml.safe_load(ROLE.read_text())
    role["rules"] = [rule for rule in role["rules"] if without not in rule["resources"]]
    subject = {"kind": "ServiceAccount", "name": "default", "namespace": sandbox.namespace}
    role_ref = {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": "muster"}
    for namespace in (sandbox.namespace, bot.staging):
        rbac.create_namespaced_role(namespace, role)
        binding = {"metadata": {"name": "muster"}, "roleRef": role_ref, "subjects": [subject]}
        rbac.create_namespaced_role_binding(namespace, binding)
    request = client.CoreV1Api(admin).create_namespaced_service_account_token
    kubeconfig = yaml.safe_load(sandbox.kubeconfig.read_text())
    for user in kubeconfig["users"]:
        user["user"] = {"token": request("default", sandbox.namespace, {"spec": {"audiences": []}}).status.token}
    (bot.folder / "confined").write_text(yaml.safe_dump(kubeconfig))
    bot.start(clusters={name: each | {"kubeconfig": "confined"} for name, each in bot.config["clusters"].items()})


def test_the_role_is_enough_for_every_job(real_bot, admin):
    bot, sandbox = real_bot, real_bot.sandbox
    confine(bot, admin)
    sandbox.deploy("cart", replicas=1)
    set_image(sandbox, "cart", NEXT_IMAGE)
    sandbox.deploy("accounting", namespace=bot.staging, prints="listening")
    sandbox.settle("cart")
    assert "listening" in bot.say("logs accounting").text
    assert "Nothing is unhealthy" in bot.say("what is unhealthy?").text
    bot.run("roll back cart")
    assert "MusterRollback" in bot.say("events for cart").text
    bot.reaches(bot.tap(bot.run("inject 50% cpu into accounting for 5m", until="holding"), "recover"), "done", 30)
    bot.run("kill one accounting pod")
    sandbox.create(autoscaler("cart", 1, 3))
    assert bot.say("scale cart to 2").state == "planned"


@pytest.mark.every_skill
@pytest.mark.parametrize("fault", ["pvc-pending", "service-no-endpoints"])
def test_the_role_is_enough_for_drills_that_change_objects(real_bot, admin, fault):
    bot = real_bot
    confine(bot, admin)
    bot.sandbox.deploy("accounting", replicas=1, namespace=bot.staging)
    spec = {"selector": {"app": "accounting"}, "ports": [{"port": 8080}]}
    bot.sandbox.create(
        {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "accounting"}, "spec": spec}, bot.staging
    )
    before = objects(bot)
    card = bot.reaches(confirmed(bot, f"inject {fault} into accounting for 5m"), "holding", 120)
    bot.reaches(bot.tap(card, "recover"), "done", 120)
    assert objects(bot) == before


def test_a_right_that_is_missing_is_found_before_the_card(real_bot, admin):
    confine(real_bot, admin, without="pods/ephemeralcontainers")
    real_bot.sandbox.deploy("accounting", replicas=1, namespace=real_bot.staging)
    card = real_bot.say("inject 50% cpu into accounting")
    assert card.state == "refused"
    assert 'cannot patch resource "pods/ephemeralcontainers"' in card.text
