# The demo's part of its configuration. The practice cluster adds the clusters and services.
staff:
  - {id: E1001, name: SRE, roles: [sre-admin], console: sre}
  - {id: E1002, name: Dev, roles: [developer], console: dev}
  - {id: E1003, name: Lead, roles: [tech-lead], teams: [payments, storefront], console: lead}

chat:
  console:
    examples:
      - 帮我把华东生产集群的 payment-gateway 服务临时扩容到 20 个副本，持续 1 小时
      - 给 cms-demo 命名空间的 accounting 服务注入 CPU 压力 80%，持续 5 分钟
      - scale checkout to 6 for 30s, flash sale
      - roll back payment-gateway, 5xx since the deploy
      - kill one accounting pod
      - game day cart-basics
      - which services in staging are weakest?
      - test checkout
      - restart cart
      - what is wrong with wishlist?
      - 有哪些异常的 Pod
      - logs order-export
      - help
