"""The bot with the rights of a ServiceAccount, in place of the sandbox's own."""

import yaml
from kubernetes import client, config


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
