# The rules that each step adds. A test holds them to bot/runtime/permissions.py.
namespaced:
  read:
    - {apiGroups: [""], resources: [pods, events, resourcequotas, services, configmaps, persistentvolumeclaims], verbs: [get, list, watch]}
    - {apiGroups: [""], resources: [pods/log], verbs: [get, list]}
    - {apiGroups: [""], resources: [limitranges], verbs: [list]}
    - {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets], verbs: [get, list, watch]}
    - {apiGroups: [apps], resources: [replicasets, controllerrevisions], verbs: [get, list]}
    - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [get, list, watch]}
    - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get, list, watch]}
    - {apiGroups: [keda.sh], resources: [scaledobjects], verbs: [list, watch]}
    - {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [get, list, watch]}
    - {apiGroups: [networking.k8s.io], resources: [ingresses, networkpolicies], verbs: [get, list, watch]}
    - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch]}
    - {apiGroups: [metrics.k8s.io], resources: [pods], verbs: [list]}
  operate:
    - {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets], verbs: [patch]}
    - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [patch]}
    - {apiGroups: [""], resources: [events], verbs: [create]}
    - {apiGroups: [""], resources: [services, configmaps], verbs: [patch]}
    - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
    - {apiGroups: [""], resources: [pods], verbs: [delete]}
    - {apiGroups: [batch], resources: [cronjobs], verbs: [patch]}
    - {apiGroups: [batch], resources: [jobs], verbs: [create]}
    - {apiGroups: [keda.sh], resources: [scaledobjects], verbs: [get, patch]}
  drill:
    - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
    - {apiGroups: [""], resources: [pods/ephemeralcontainers, services], verbs: [patch]}
    - {apiGroups: [""], resources: [pods/exec], verbs: [get, create]}
    - {apiGroups: [""], resources: [pods, persistentvolumeclaims], verbs: [create, delete]}
    - {apiGroups: [apps], resources: [replicasets, controllerrevisions], verbs: [delete]}
  nodes:
    - {apiGroups: [""], resources: [pods], verbs: [create, delete]}
  chaosmesh:
    - {apiGroups: [chaos-mesh.org], resources: [stresschaos, networkchaos, dnschaos], verbs: [create, get, list, delete]}
clusterWide:
  nodes:
    - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch, patch]}
    - {apiGroups: [""], resources: [persistentvolumes], verbs: [get, list]}
    - {apiGroups: [networking.k8s.io], resources: [ingressclasses], verbs: [get, list]}
    - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [get, list]}
    - {apiGroups: [""], resources: [events], verbs: [create]}
  chaosblade:
    - {apiGroups: [chaosblade.io], resources: [chaosblades], verbs: [create, get, list, delete]}
