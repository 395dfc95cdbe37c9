# What `muster rehearse` finds. It is small, since every pod costs time in every run.
clusters:
  prod-east:
    env: prod
    namespace: shop
    workloads:
      checkout:
        replicas: 2
        cpu_limit: 500m
        releases:
          - {image: registry.example/shop/checkout:3.2.0, minutes_ago: 2880}
          - {image: registry.example/shop/checkout:3.2.1, minutes_ago: 1440}
  staging:
    env: staging
    namespace: cms-demo
    nodes: {node1: zone-a, node2: zone-b, node3: zone-b, node4: zone-a}
    cordoned: [node4]
    workloads:
      accounting:
        replicas: 2
        cpu_limit: 500m
        probe: /api/v1/orders
        releases:
          - {image: registry.example/cms/accounting:1.3.0, minutes_ago: 2880}
          - {image: registry.example/cms/accounting:1.4.0, minutes_ago: 1440}
      search:
        replicas: 1
        cpu_limit: 500m
        reads: search-settings
        variables: {WORKERS: "2"}
        releases:
          - {image: registry.example/cms/search:2.0.0, minutes_ago: 1440}
    # No two objects share a name, since the evidence goes by names.
    objects:
      - kind: HorizontalPodAutoscaler
        metadata: {name: search-hpa}
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: search}, maxReplicas: 2}
      - kind: ConfigMap
        metadata:
          name: search-settings
          annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"data": {"POOL_SIZE": "20"}}'}
        data: {POOL_SIZE: "2"}
      - kind: CronJob
        metadata: {name: settlement}
        spec:
          schedule: 0 3 * * *
          concurrencyPolicy: Allow
          suspend: false
          jobTemplate: {spec: {template: {spec: {containers: [{name: settlement, image: "localhost/workload:v1"}]}}}}

services: {}

fault_image: localhost/workload:v1
