"""A cluster of two zones in which `shop-checkout` has no weak spot, until a test gives it one."""

from copy import deepcopy

from tests.support.recording import Recording

NOW = 1_800_000_000
ZONES = {"a1": "zone-a", "a2": "zone-a", "b1": "zone-b"}
LIMITS = {"limits": {"memory": "128Mi"}, "requests": {"cpu": "10m"}}
READY = {"httpGet": {"path": "/ready", "port": 8080}}


def sidecar(name="envoy", **fields):
    return {"name": name, "image": f"{name}:1.2", "resources": LIMITS} | fields


class Shop(Recording):
    def __init__(self):
        super().__init__(NOW, [], {})
        for name, zone in ZONES.items():
            node = self.add("Node", name)
            node["metadata"] |= {"namespace": None, "labels": {"topology.kubernetes.io/zone": zone}}
        self.checkout = self.deploy("checkout")
        self.spec = self.checkout["spec"]["template"]["spec"]
        self.main = self.spec["containers"][1]
        self.budget = self.one("PodDisruptionBudget", "shop-checkout")

    def add(self, kind, name, **spec):
        metadata = {
            "name": name,
            "namespace": "shop",
            "uid": f"{kind}-{name}",
            "creationTimestamp": "2027-01-01T00:00:00Z",
        }
        self.objects.append({"kind": kind, "metadata": metadata, "spec": spec, "status": {}})
        return self.objects[-1]

    def deploy(self, chart):
        name, labels = f"shop-{chart}", {"app.kubernetes.io/name": chart}
        probes = {"readinessProbe": READY, "livenessProbe": {"tcpSocket": {"port": 8080}}}
        pod = {"containers": [sidecar(), sidecar(chart, **probes)]}
        selector = {"matchLabels": labels}
        template = {"metadata": {"labels": labels}, "spec": pod}
        workload = self.add("Deployment", name, replicas=2, selector=selector, template=template)
        self.add("Service", name, selector=labels, ports=[{"port": 8080}])
        self.add("PodDisruptionBudget", name, selector=selector, maxUnavailable=1)
        self.run_on("a1", "b1", workload=workload)
        return workload

    def run_on(self, *nodes, workload=None):
        """Replace its pods, with those of its template as it now is."""
        workload = workload or self.checkout
        name, template = workload["metadata"]["name"], workload["spec"]["template"]
        self.objects = [each for each in self.objects if each not in self.all("Pod", name)]
        workload["spec"]["replicas"] = workload["status"]["desiredNumberScheduled"] = len(nodes)
        owner = {"kind": "ReplicaSet", "name": f"{name}-7d9c5b", "uid": workload["metadata"]["uid"], "controller": True}
        for number, node in enumerate(nodes):
            pod = self.add("Pod", f"{name}-7d9c5b-{number}", **deepcopy(template["spec"]), nodeName=node)
            labels = template["metadata"]["labels"] | {"pod-template-hash": "7d9c5b"}
            pod["metadata"] |= {"labels": labels, "ownerReferences": [owner]}

    def calls(self, chart):
        self.deploy(chart)
        self.main.setdefault("env", []).append({"name": f"{chart.upper()}_URL", "value": f"http://shop-{chart}:8080"})

    def autoscale(self, least):
        target = {"kind": self.checkout["kind"], "name": "shop-checkout"}
        self.add("HorizontalPodAutoscaler", "checkout", scaleTargetRef=target, minReplicas=least, maxReplicas=9)

    def risks(self):
        """Each in words, with the faults that would prove it."""
        findings = self.assessed().findings.values()
        return {self.english(each.what): [drill.values["fault"] for drill in each.drills] for each in findings}
