"""The kinds of workload that Muster manages, and the kinds of object that it caches, one row each.

Code that treats kinds differently reads a column of these tables. The Kubernetes adapter's paths, the rights that
`muster doctor` asks for, the labels of alerts and the API's `kind` field are all derived from them.
"""

from typing import TYPE_CHECKING, Literal, NamedTuple

from bot.model.kube import REPLICAS, FieldPath

# Kubernetes generates names from an alphabet with no vowels, which tells `cart-canary-x7k2p` from a pod of `cart`.
GENERATED = "[bcdfghjklmnpqrstvwxz2456789]"
REPLICA_SET_SUFFIX = f"{GENERATED}{{6,10}}"
POD_SUFFIX = f"{GENERATED}{{5}}"


class PodCounts(NamedTuple):
    """Where a workload keeps its numbers of pods. It has converged when they all agree."""

    desired: FieldPath = REPLICAS
    present: FieldPath = ("status", "replicas")
    updated: FieldPath = ("status", "updatedReplicas")
    ready: FieldPath = ("status", "readyReplicas")
    available: FieldPath = ("status", "availableReplicas")


class ReplicaSetKeys(NamedTuple):
    """How a controller labels the ReplicaSets that own its pods."""

    hash_label: str
    """On each pod. Its value also ends the ReplicaSet's name."""
    revision_annotation: str
    history_annotation: str


class GenerationKeys(NamedTuple):
    """An annotation of the workload and a label of its pods, which are equal for a pod of the latest template."""

    annotation: str
    pod_label: str


class KindTraits(NamedTuple):
    api_version: str
    plural: str
    pod_suffix: str
    """A regular expression for what follows the workload's name and a hyphen in a pod's name."""
    counts: PodCounts = PodCounts()
    replica_sets: ReplicaSetKeys | None = None
    """None for a kind that owns its pods directly, and keeps its revisions as ControllerRevisions."""
    generation: GenerationKeys | None = None
    surges: bool = False
    """A rollout may add pods first, so `maxUnavailable` may be 0 and its percentage is rounded down."""
    ordered: bool = False
    """It replaces no pod while any is unready, so putting a template back does not mend a broken pod."""
    add_on: bool = False
    """It is a custom resource, which a cluster may not have."""

    @property
    def group(self) -> str:
        return self.api_version.partition("/")[0]

    @property
    def revision_kind(self) -> str:
        return "ReplicaSet" if self.replica_sets else "ControllerRevision"

    @property
    def scalable(self) -> bool:
        return self.counts.desired == REPLICAS


DEFAULT_KIND = "Deployment"
"""The kind that goes without saying on a card."""

WORKLOAD_KINDS = {
    "Deployment": KindTraits(
        api_version="apps/v1",
        plural="deployments",
        pod_suffix=f"{REPLICA_SET_SUFFIX}-{POD_SUFFIX}",
        replica_sets=ReplicaSetKeys(
            hash_label="pod-template-hash",
            revision_annotation="deployment.kubernetes.io/revision",
            history_annotation="deployment.kubernetes.io/revision-history",
        ),
        surges=True,
    ),
    "StatefulSet": KindTraits(api_version="apps/v1", plural="statefulsets", pod_suffix="[0-9]+", ordered=True),
    "DaemonSet": KindTraits(
        api_version="apps/v1",
        plural="daemonsets",
        pod_suffix=POD_SUFFIX,
        counts=PodCounts(
            desired=("status", "desiredNumberScheduled"),
            present=("status", "currentNumberScheduled"),
            updated=("status", "updatedNumberScheduled"),
            ready=("status", "numberReady"),
            available=("status", "numberAvailable"),
        ),
        generation=GenerationKeys("deprecated.daemonset.template.generation", "pod-template-generation"),
    ),
}


JOB_KINDS = ("CronJob", "Job")


class CachedKind(NamedTuple):
    api_version: str
    plural: str
    dropped: tuple[tuple[str, ...], ...] = ()
    """The fields that a copy leaves out. A list on the way stands for each of its items."""
    fields: str = ""
    """A field selector, if only some objects are kept."""
    named: bool = False
    """People name its objects in their sentences."""
    namespaced: bool = True
    optional: bool = False
    """Where the cluster lacks it there are none. Unless it is a workload, so too where Muster may not list it."""
    has_data: bool = False
    """A copy cuts the long values of `data`, and keeps who wrote which of its keys, and when."""
    journaled: bool = False
    """Changes to its objects go into the journal."""

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]


_IN_THE_TEMPLATE = tuple(
    ("spec", containers, field)
    for containers in ("containers", "initContainers", "ephemeralContainers")
    for field in ("env", "envFrom", "command", "args", "volumeMounts")
)

CACHED_KINDS = {
    **{
        name: CachedKind(kind.api_version, kind.plural, named=True, optional=kind.add_on, journaled=True)
        for name, kind in WORKLOAD_KINDS.items()
    },
    "Pod": CachedKind("v1", "pods", (*_IN_THE_TEMPLATE, ("spec", "volumes"), ("spec", "tolerations"))),
    "Service": CachedKind("v1", "services", journaled=True),
    "EndpointSlice": CachedKind("discovery.k8s.io/v1", "endpointslices"),
    # Its metrics change every few seconds, and would wake whatever waits on it.
    "HorizontalPodAutoscaler": CachedKind(
        "autoscaling/v2", "horizontalpodautoscalers", (("status", "currentMetrics"),), journaled=True
    ),
    "Job": CachedKind("batch/v1", "jobs", (("spec", "template"),), named=True),
    "Event": CachedKind("v1", "events", fields="type=Warning"),
    "CronJob": CachedKind("batch/v1", "cronjobs", named=True),
    "ConfigMap": CachedKind("v1", "configmaps", (("binaryData",),), has_data=True, journaled=True),
    "Ingress": CachedKind("networking.k8s.io/v1", "ingresses"),
    "NetworkPolicy": CachedKind("networking.k8s.io/v1", "networkpolicies"),
    "PersistentVolumeClaim": CachedKind("v1", "persistentvolumeclaims"),
    "PodDisruptionBudget": CachedKind("policy/v1", "poddisruptionbudgets"),
    "ResourceQuota": CachedKind("v1", "resourcequotas"),
    "ScaledObject": CachedKind("keda.sh/v1alpha1", "scaledobjects", (("spec", "triggers"),), optional=True),
    "Node": CachedKind("v1", "nodes", (("status", "images"),), named=True, namespaced=False, optional=True),
}

if TYPE_CHECKING:
    WorkloadKind = str
else:
    WorkloadKind = Literal[*WORKLOAD_KINDS]
