"""The objects that surround a workload."""

from tests.support.sandbox import CONTAINER, deployment


def autoscaler(name, least, most, **metadata):
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}
    spec = {"scaleTargetRef": target, "minReplicas": least, "maxReplicas": most}
    return {
        "apiVersion": "autoscaling/v2",
        "kind": "HorizontalPodAutoscaler",
        "metadata": {"name": name, **metadata},
        "spec": spec,
    }


def add_budget(sandbox, name, min_available, namespace=None):
    spec = {"minAvailable": min_available, "selector": {"matchLabels": {"app": name}}}
    manifest = {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "floor"}, "spec": spec}
    sandbox.create(manifest, namespace)
    sandbox.until(lambda: sandbox.get("PodDisruptionBudget", "floor", namespace)["status"].get("currentHealthy"))


def add_service(sandbox, name, namespace=None):
    spec = {"selector": {"app": name}, "ports": [{"port": 8080}]}
    sandbox.create({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec}, namespace)


def add_caller(sandbox, name, callee, namespace=None):
    """A workload with a Service, which calls `callee` every second, if there is one."""
    manifest = deployment(name)
    (container,) = manifest["spec"]["template"]["spec"]["containers"]
    container["env"] = [{"name": "NEXT_URL", "value": f"http://{callee}:8080"}] if callee else []
    if callee:
        container["command"][2] = "httpd -p 8080; while sleep 1; do timeout 2 wget -qO- $NEXT_URL; done"
    manifest["spec"]["strategy"] = {"type": "Recreate"}
    sandbox.create(manifest, namespace)
    add_service(sandbox, name, namespace)
    sandbox.settle(name, namespace)


def add_quota(sandbox, hard):
    sandbox.create({"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "room"}, "spec": {"hard": hard}})
    sandbox.until(lambda: sandbox.get("ResourceQuota", "room").get("status", {}).get("used"))


def set_image(sandbox, name, image, kind="Deployment"):
    (container,) = sandbox.get(kind, name)["spec"]["template"]["spec"]["containers"]
    sandbox.patch(kind, name, {"spec": {"template": {"spec": {"containers": [container | {"image": image}]}}}})


def image_of(sandbox, name, kind="Deployment"):
    containers = sandbox.get(kind, name)["spec"]["template"]["spec"]["containers"]
    return next(container["image"] for container in containers if container["name"] == CONTAINER)


def revision_of(sandbox, name):
    return int(sandbox.get("Deployment", name)["metadata"]["annotations"]["deployment.kubernetes.io/revision"])


def notes_on(sandbox, kind, name):
    return [key for key in sandbox.get(kind, name)["metadata"].get("annotations", {}) if key.startswith("muster/")]
