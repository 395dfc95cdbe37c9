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
    workloads:
      accounting:
        replicas: 2
        cpu_limit: 500m
        releases:
          - {image: registry.example/cms/accounting:1.3.0, minutes_ago: 2880}
          - {image: registry.example/cms/accounting:1.4.0, minutes_ago: 1440}

services: {}

fault_image: localhost/workload:v1
