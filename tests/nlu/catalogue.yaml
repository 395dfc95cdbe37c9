# The names that the test sentences use. The faults are the shipped skills.
services:
  payment-gateway: {aliases: [支付网关]}
  payment-worker: {}
  payments-api: {}
  order-settle: {aliases: [订单结算]}
  order-api: {}
  accounting: {}
  checkout: {aliases: [结账服务]}
  cart: {aliases: [购物车]}
  inventory: {aliases: [库存服务]}
  search-v2: {}
  user-center: {aliases: [用户中心]}
  redis-cache: {}
  settlement: {is_job: true}
  db-backup: {is_job: true}
  daily-report: {is_job: true}
clusters:
  prod-east: {env: prod, aliases: [华东]}
  prod-north: {env: prod, aliases: [华北]}
  staging: {env: staging}
  dev: {env: dev}
namespaces: [shop, cms-demo]
nodes: [node-1, node-2, cn-hz.10.0.1.5]
