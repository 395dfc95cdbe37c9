# The names that the test sentences use, and faults that stand for skills added later.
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
clusters:
  prod-east: {env: prod, aliases: [华东]}
  prod-north: {env: prod, aliases: [华北]}
  staging: {env: staging}
  dev: {env: dev}
namespaces: [shop, cms-demo]
nodes: [node-1, node-2, cn-hz.10.0.1.5]
faults:
  pod-memory: {target: pod, parameters: [percent], words: [memory, mem, ram, pod-mem, 内存, 记忆体]}
  pod-network-delay: {target: pod, parameters: [latency_ms], words: [latency, delay, 延迟, 延时, 时延]}
  pod-network-loss: {target: pod, parameters: [percent], words: [packet loss, packets, loss, 丢包, 丢包率]}
  pod-dns: {target: pod, words: [dns, dns failure, dns resolution, dns 解析, dns 解析失败, 域名解析失败]}
  pod-disk-fill: {target: pod, parameters: [percent], words: [disk, 磁盘, 磁碟]}
  pod-disk-io: {target: pod, words: [disk io, disk i/o, io, 磁盘 io, 磁盘读写]}
  pod-bad-image: {target: pod, words: [bad image, image pull failure, 镜像拉不下来, 镜像拉取失败, 错误镜像]}
  node-cpu: {target: node, parameters: [percent], words: [cpu]}
  node-memory: {target: node, parameters: [percent], words: [memory, mem, ram, node-mem, 内存, 记忆体]}
  node-disk-fill: {target: node, parameters: [percent], words: [disk, 磁盘, 磁碟]}
  node-cordon: {target: node, words: [cordon, unschedulable, 不可调度, 封锁, 摘掉]}
