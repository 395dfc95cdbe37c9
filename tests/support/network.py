"""A pod of the real cluster, from which a test looks at the network."""

import re

from tests.support.drills import shell
from tests.support.sandbox import deployment


class Pod:
    """The one pod of a Deployment. It may use nft and tc, so that a test can see what a drill left."""

    def __init__(self, bot, name, namespace=None, command=None, sidecar=None, **spec):
        self.bot, self.app, self.namespace = bot, name, namespace or bot.staging
        manifest = deployment(name, replicas=1, cpu_limit="500m")
        manifest["spec"]["template"]["spec"] |= {"nodeName": "node1"} | spec
        container = manifest["spec"]["template"]["spec"]["containers"][0]
        # Loss would fail it at random, and an unready pod is no target for a second drill.
        del container["readinessProbe"]
        container["securityContext"] = {"capabilities": {"add": ["NET_ADMIN", "NET_RAW"]}}
        container["command"][2] = command or container["command"][2]
        if sidecar:
            beside = container | {"name": sidecar, "command": ["sh", "-c", "trap exit TERM; sleep 9999 & wait"]}
            manifest["spec"]["template"]["spec"]["containers"].append(beside)
        bot.sandbox.create(manifest, self.namespace)
        self._find()

    def _find(self):
        self.bot.sandbox.settle(self.app, self.namespace)
        (body,) = self.bot.sandbox.pods(self.app, self.namespace)
        self.name, self.address = body["metadata"]["name"], body["status"]["podIP"]

    def replace(self):
        sandbox = self.bot.sandbox
        sandbox.delete("Pod", self.name, self.namespace)
        sandbox.until(lambda: any(pod["status"].get("podIP") for pod in sandbox.pods(self.app, self.namespace)))
        self._find()

    def run(self, script, container="app"):
        return shell(self.bot, self.name, script, container, self.namespace)

    def add_rules(self, chains):
        assert self.run(f"echo 'table inet test {{ {chains}; }}' | nft -f - 2>&1") == ""

    def reaches(self, host, port=8080):
        return "HTTP/" in self.run(f"echo 'GET / HTTP/1.0\n' | timeout 1 nc {host} {port}")

    def kill_fault_container(self):
        """The pod has to share its processes. The runner is the oldest with that text in its command."""
        runner = self.run("grep -l 'MUSTER_[M]EASURE' /proc/[0-9]*/cmdline | cut -d/ -f3 | sort -n").split()[0]
        self.run(f"kill -KILL {runner}")

    def loss_to(self, address, pings=50):
        return int(re.search(r"(\d+)% packet loss", self.run(f"ping -q -c {pings} -i 0.005 -W 1 {address}"))[1])

    def resolves(self):
        return "Name:" in self.run("nslookup -type=a -timeout=2 kubernetes.default.svc.cluster.local.")

    def tables(self):
        return self.run("nft list tables | grep muster | grep -v muster-probe").splitlines()

    def qdiscs(self):
        return self.run("/bin/tc qdisc show dev eth0")
