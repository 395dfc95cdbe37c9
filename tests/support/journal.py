"""A service with all that the journal follows, and ways to change it and to read the journal."""

from tests.support.process import eventually
from tests.support.sandbox import deployment


def manifest(kind, name, **sections):
    version = "autoscaling/v2" if kind == "HorizontalPodAutoscaler" else "v1"
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, **sections}


def install(sandbox, name="cart"):
    """A Deployment that reads the ConfigMap `settings`, behind the Service `front`."""
    sandbox.create(manifest("ConfigMap", "settings", data={"POOL_SIZE": "20", "DB_PASSWORD": "hunter2"}))
    sandbox.create(manifest("Service", "front", spec={"selector": {"app": name}, "ports": [{"port": 8080}]}))
    body = deployment(name, replicas=1)
    body["spec"]["template"]["spec"]["containers"][0]["envFrom"] = [{"configMapRef": {"name": "settings"}}]
    sandbox.create(body)
    sandbox.settle(name)


def edit_container(sandbox, name="cart", **fields):
    (container,) = sandbox.get("Deployment", name)["spec"]["template"]["spec"]["containers"]
    sandbox.patch("Deployment", name, {"spec": {"template": {"spec": {"containers": [container | fields]}}}})
    sandbox.settle(name)


def journal_of(bot, count=0):
    """Prod's changes, oldest first, once there are that many."""

    def read():
        with bot.app.store.read() as tx:
            return tx.journal.about(bot.app.site.places[0], None, 0)[::-1]

    eventually(lambda: len(read()) >= count)
    return read()
