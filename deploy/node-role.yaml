# Only for faults on nodes. Bind the ClusterRole across the cluster, and the Role in each entry's first namespace,
# where the fault's pod runs. Without them, nodes are simply unknown to Muster.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: muster-nodes
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch, patch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: muster-node-faults
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, delete]
