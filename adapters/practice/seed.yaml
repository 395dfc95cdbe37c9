# What `muster demo` finds. Everything here is made up, and these are the only images that can be pulled.
clusters:
  prod-east:
    env: prod
    aliases: [华东]
    namespace: shop
    nodes: {east-1: east-a, east-2: east-b, east-3: east-c}
    workloads:
      payment-gateway:
        replicas: 6
        cpu_limit: "1"
        memory_limit: 512Mi
        liveness: patient
        has_budget: true
        releases:
          - {image: registry.example/shop/payment-gateway:2.13.4, minutes_ago: 4320}
          - {image: registry.example/shop/payment-gateway:2.14.0, minutes_ago: 40}
      cart:
        replicas: 3
        cpu_limit: 500m
        memory_limit: 512Mi
        liveness: patient
        has_budget: true
        probe: /api/v1/items
        releases:
          - {image: registry.example/shop/cart:1.8.1, minutes_ago: 10080}
          - {image: registry.example/shop/cart:1.8.2, minutes_ago: 2880}
      checkout:
        replicas: 4
        cpu_limit: 500m
        memory_limit: 512Mi
        liveness: patient
        calls: [cart, redis]
        probe: /api/v1/orders
        releases:
          - {image: registry.example/shop/checkout:3.2.0, minutes_ago: 8640}
          - {image: registry.example/shop/checkout:3.2.1, minutes_ago: 1440}
      order-export:
        replicas: 1
        cpu_limit: 250m
        releases:
          - {image: registry.example/shop/order-export:0.9.0, minutes_ago: 27}
        crashes_with: |-
          INFO order-export 0.9.0 is starting
          INFO connecting to postgres://export:made-up-password@orders-db.shop:5432/orders
          ERROR password authentication failed for user "export"
          FATAL cannot start without the database
      redis:
        replicas: 1
        cpu_limit: 250m
        memory_limit: 512Mi
        liveness: patient
        releases:
          - {image: registry.example/data/redis:7.2.5, minutes_ago: 20160}
      stock:
        replicas: 2
        cpu_limit: 250m
        memory_limit: 512Mi
        liveness: patient
        recreates: true
        releases:
          - {image: registry.example/shop/stock:2.3.9, minutes_ago: 5760}
          - {image: registry.example/shop/stock:2.4.0, minutes_ago: 6, pushed: false}
      wishlist:
        replicas: 3
        cpu_limit: 250m
        memory_limit: 512Mi
        calls: [stock]
        releases:
          - {image: registry.example/shop/wishlist:1.1.0, minutes_ago: 7200}
  staging:
    env: staging
    namespace: cms-demo
    nodes: {node1: zone-a, node2: zone-b, node3: zone-a, node4: zone-b}
    workloads:
      accounting:
        replicas: 3
        cpu_limit: 500m
        memory_limit: 512Mi
        liveness: patient
        probe: /api/v1/orders
        releases:
          - {image: registry.example/cms/accounting:1.3.6, minutes_ago: 7200}
          - {image: registry.example/cms/accounting:1.4.0, minutes_ago: 600}
      cart:
        replicas: 2
        cpu_limit: 250m
        liveness: patient
        calls: [redis]
        probe: /api/v1/items
        releases:
          - {image: registry.example/shop/cart:1.8.2, minutes_ago: 4320}
          - {image: registry.example/shop/cart:1.9.0-rc1, minutes_ago: 180}
      frontend:
        replicas: 2
        cpu_limit: 250m
        memory_limit: 512Mi
        liveness: like_readiness
        calls: [cart, accounting]
        probe: /checkout
        releases:
          - {image: registry.example/shop/frontend:latest, minutes_ago: 2880}
      redis:
        replicas: 1
        cpu_limit: 250m
        memory_limit: 512Mi
        liveness: patient
        releases:
          - {image: registry.example/data/redis:7.2.5, minutes_ago: 20160}
      thumbnails:
        replicas: 2
        autoscales_to: 4
        cpu_limit: 250m
        memory_limit: 512Mi
        liveness: patient
        releases:
          - {image: registry.example/cms/thumbnails:0.6.2, minutes_ago: 5760}
          - {image: registry.example/cms/thumbnails:0.7.0, minutes_ago: 1500}

services:
  payment-gateway: {aliases: [支付网关], team: payments}
  cart: {aliases: [购物车], team: storefront}
  checkout: {aliases: [结算], team: storefront}
  stock: {aliases: [库存], team: storefront}
  wishlist: {aliases: [心愿单], team: storefront}

fault_image: localhost/workload:v1
