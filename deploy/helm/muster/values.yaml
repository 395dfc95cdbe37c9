# docs/operations.md has a complete example.

image:
  repository: ""      # required: build deploy/Dockerfile, and push it to a registry of yours
  tag: ""             # by default, the chart's appVersion
  pullPolicy: IfNotPresent
imagePullSecrets: []

# muster.yaml, without listen and data_dir. An entry of `clusters` that has no kubeconfig is this cluster.
# Write each secret as "${NAME}", and put ids in quotes: Helm reads 00123 as the number 83.
config: {}

# Files beside muster.yaml, by path: staff.csv, policies/limits.yaml, skills/NAME/SKILL.md.
files: {}

# A Secret of yours, whose keys are the ${NAME}s of the configuration.
existingSecret: ""
# A Secret of yours with kubeconfigs for other clusters. Its key KEY is the file /etc/kubeconfigs/KEY.
kubeconfigSecret: ""
# More variables, as in a container: a proxy, or a key of another Secret.
env: []

# What Kubernetes lets Muster do in this cluster.
access:
  namespaces: {}      # NAME: read, operate or drill. The same names as in config.clusters.
  nodes: false        # cluster-wide: the right to read and patch any node, for cordon and drain
  nodeFaults: false   # the same, and pods that run a fault on a node
  engine: native      # or chaosmesh, or chaosblade, whose rights are cluster-wide

# More than one replica, or any worker, needs config.database_url and config.redis_url.
replicas: 1
workers: 0

# For SQLite. Not used with config.database_url.
persistence:
  size: 5Gi
  storageClass: ""    # by default, the cluster's. Not NFS: SQLite's write-ahead log does not work there.
  existingClaim: ""

resources:
  requests: {cpu: 100m, memory: 384Mi}
  limits: {memory: 1Gi}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
