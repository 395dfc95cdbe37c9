"""Keeps one EndpointSlice for each Service that has a selector."""

from adapters.practice.namespace import Namespace, address_of, digest, is_ready, name_of, reference, without_empty
from bot.model.base import Json

POD_NETWORK = "10.244"


def sync_endpoints(namespace: Namespace) -> None:
    running = [pod for pod in namespace.all("Pod") if pod["status"].get("phase") == "Running"]
    for service in namespace.all("Service"):
        if not (selector := service["spec"].get("selector")):
            continue
        pods = [pod for pod in running if selector.items() <= pod["metadata"].get("labels", {}).items()]
        ports = [_port(port, pods) for port in service["spec"].get("ports", ())]
        namespace.update(
            _slice_of(namespace, service),
            endpoints=[_endpoint(pod) for pod in pods],
            ports=[port for port in ports if "port" in port],
        )


def _slice_of(namespace: Namespace, service: Json) -> Json:
    name = f"{name_of(service)}-{digest(service['metadata']['uid'], 5)}"
    metadata = {"name": name, "labels": {"kubernetes.io/service-name": name_of(service)}}
    body = {"metadata": metadata, "addressType": "IPv4"}
    return namespace.find("EndpointSlice", name) or namespace.add("EndpointSlice", body, service)


def _endpoint(pod: Json) -> Json:
    address = address_of(name_of(pod), POD_NETWORK)
    return {"addresses": [address], "conditions": {"ready": is_ready(pod)}, "targetRef": reference(pod)}


def _port(port: Json, pods: list[Json]) -> Json:
    """A target that is given by name has no number unless a pod has a port of that name."""
    target = port.get("targetPort") or port["port"]
    if isinstance(target, str):
        declared = (
            each for pod in pods for container in pod["spec"]["containers"] for each in container.get("ports", ())
        )
        target = next((each["containerPort"] for each in declared if each.get("name") == target), None)
    return without_empty(name=port.get("name"), port=target, protocol=port.get("protocol", "TCP"))
