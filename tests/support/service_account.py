"""The bot with the rights of a ServiceAccount, in place of the sandbox's own."""

from pathlib import Path

import yaml
from kubernetes import client, config

ROLE = Path(__file__).parents[2] / "deploy" / "role.yaml"


def admin_api(sandbox):
    return config.new_client_from_config(str(sandbox.kubeconfig), persist_config=False)


def restart_as(bot, namespace, account):
    """Its kubeconfig is the file `confined` in the bot's folder."""
    request = client.CoreV1Api(admin_api(bot.sandbox)).create_namespaced_service_account_token
    kubeconfig, file = yaml.safe_load(bot.sandbox.kubeconfig.read_text()), bot.folder / "confined"
    for user in kubeconfig["users"]:
        user["user"] = {"token": request(account, namespace, {"spec": {"audiences": []}}).status.token}
    file.write_text(yaml.safe_dump(kubeconfig))
    bot.start(clusters={name: each | {"kubeconfig": file.name} for name, each in bot.config["clusters"].items()})


def confine(bot, without=None):
    """Restart the bot under the shipped Role, less the rule for one resource."""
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
