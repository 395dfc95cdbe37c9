# The words for each kind of trouble, as regular expressions over lower-case text in which CamelCase is split.
# A Latin word has to match whole. An incident is filed as it is saved, so a change here reaches the ones that
# are stored only by an export and an import.
symptoms:
  crashing: crash ?loop\w*|crash(es|ed|ing)?|restart(s|ing)|panics?|segfaults?|崩溃|崩潰|闪退|(反复|频繁|不断|一直|不停|循环)重启|重启(次数|循环)
  errors: >-
    5xx|50[0234]s?(?! ?(ms|s|m|mi|mb|gb|%))|(error|failure|success) (rates?|ratios?|budget)|(http|server|request|api) (errors?|failures?)|(requests?|calls?) (are )?fail\w*|failed requests|errors high|(high|many) errors|错误率|錯誤率|失败率|成功率|报错|(请求|接口|调用)(大量)?(失败|错误)|服务端错误
  latency: latenc(y|ies)|slow\w*|p9[059]+|response times?|time ?outs?|tim(ed|ing) out|延迟|延遲|时延|耗时|响应时间|超时|[变很太]慢|响应慢|缓慢|卡顿|慢查询
  memory: oom\w*|memory|heap|内存|記憶體
  cpu: cpu|throttl(ed|ing)|处理器
  unready: not ready|unready|readiness|replicas mismatch|unavailable|unreachable|(is|target|service|instance) down|no endpoints|未就绪|不就绪|不可用|宕机|挂了|副本数?不足
  image: image pull\w*|pull(ing)? (the )?image|镜像拉取|拉取镜像|拉不到镜像
  pending: unschedulable|failed scheduling|pods? (is |are )?(stuck )?pending|无法调度|调度失败
  backlog: backlog|lag(ging)?|queue (depth|length|size)|积压|堆积
  connections: connection (pool|leak|refused|reset)s?|too many connections|pool exhausted|连接池|连接数|连接泄[漏露]|连接被拒
  space: (disk|volume|filesystem) (is )?(almost |nearly )?(full|filling|space|usage|pressure)|no space|out of space|(磁盘|硬盘|存储)(空间|使用率|[已快将写]?满)|空间不足
  expiry: expir\w+|过期|到期
  traffic: (traffic|qps|rps) (spike|surge)|overload(ed)?|流量(突增|激增|暴涨)|过载

# What has the trouble, where that is not the service itself. Slow queries are not slow pages.
subjects:
  database: database|db|my ?sql|postgre(s| ?sql)?|sql|数据库|慢查询
  cache: redis|memcached|cache|缓存
  queue: kafka|rabbit ?mq|rocket ?mq|mq|queue|consumer|队列|消费|消息
  dns: dns|域名解析
  certificate: cert(ificate)?s?|tls|ssl|证书
  job: backups?|cron ?jobs?|jobs?|备份|定时任务
  node: nodes?|节点
