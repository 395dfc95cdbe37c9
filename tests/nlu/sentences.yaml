# Model-written and model-labelled. The grammar was tuned on these, so they guard it and do not measure it.
exact:
  - text: "payments-api is throwing 503s again, give it a restart"
    expect: {action: restart, service: payments-api}
  - text: "pls scale user-center to 6 on prod-north"
    expect: {action: scale, service: user-center, cluster: prod-north, replicas: 6}
  - text: "scale down search-v2 to two in dev"
    expect: {action: scale, service: search-v2, env: dev, replicas: 2}
  - text: "cart needs 3 more pods"
    expect: {action: scale, service: cart, replicas_delta: 3}
  - text: "throw 5 more replicas at checkout"
    expect: {action: scale, service: checkout, replicas_delta: 5}
  - text: "kick payment-worker, it stopped consuming"
    expect: {action: restart, service: payment-worker}
  - text: "roll inventory back to the previous version, the new build is broken"
    expect: {action: rollback, service: inventory}
  - text: "rollback order-settle prod rev 22"
    expect: {action: rollback, service: order-settle, env: prod, revision: 22}
  - text: "triple payment-gateway for 20 minutes"
    expect: {action: scale, service: payment-gateway, replicas_factor: 3, duration_s: 1200}
  - text: "cut checkout in half on staging"
    expect: {action: scale, service: checkout, env: staging, replicas_factor: 0.5}
  - text: "increase cart by 50%"
    expect: {action: scale, service: cart, replicas_factor: 1.5}
  - text: "set accounting replicas to 4 in cms-demo"
    expect: {action: scale, service: accounting, namespace: cms-demo, replicas: 4}
  - text: "max out cpu on cart in dev for 30s"
    expect: {action: inject, service: cart, env: dev, fault: pod-cpu, percent: 100, duration_s: 30}
  - text: "run a cpu drill on checkout staging, 60%, 3 min"
    expect: {action: inject, service: checkout, env: staging, fault: pod-cpu, percent: 60, duration_s: 180}
  - text: "kill a random inventory pod"
    expect: {action: inject, service: inventory, fault: pod-kill, pods: 1}
  - text: "kill half of the cart pods in staging"
    expect: {action: inject, service: cart, env: staging, fault: pod-kill, pods_percent: 50}
  - text: "put 200ms of latency on order-api for 5 minutes"
    expect: {action: inject, service: order-api, fault: pod-network-delay, latency_ms: 200, duration_s: 300}
  - text: "stop the chaos test"
    expect: {action: recover}
  - text: "end the drill on cart now, customers are complaining"
    expect: {action: recover, service: cart}
  - text: "what's the status of payment-gateway in prod-east"
    expect: {action: status, service: payment-gateway, cluster: prod-east}
  - text: "is checkout healthy?"
    expect: {action: status, service: checkout}
  - text: "show me the logs for cart"
    expect: {action: logs, service: cart}
  - text: "why is search-v2 crashlooping"
    expect: {action: diagnose, service: search-v2}
  - text: "what's unhealthy in prod"
    expect: {action: diagnose, env: prod}
  - text: "anything broken?"
    expect: {action: diagnose}
  - text: "restart cart at 3pm"
    expect: {action: clarify}
  - text: "restart cart in 10 minutes"
    expect: {action: clarify}
  - text: "if it crashes again restart cart"
    expect: {action: clarify}
  - text: "restart cart every Wednesday"
    expect: {action: clarify}
  - text: "restart everything except cart"
    expect: {action: clarify}
  - text: "restart cart in us-west"
    expect: {action: clarify}
  - text: "delete the cart deployment"
    expect: {action: clarify}
  - text: "drain node-1"
    expect: {action: clarify}
  - text: "set cart image to v2"
    expect: {action: clarify}
  - text: "bump cart memory to 2Gi"
    expect: {action: clarify}
  - text: "restart node-1"
    expect: {action: clarify}
  - text: "restart checkout-7d9f8b6c5-x2k4p"
    expect: {action: clarify}
  - text: "restart cart for 5 min"
    expect: {action: clarify}
  - text: "restart one cart pod"
    expect: {action: clarify}
  - text: "I'm going to restart cart myself"
    expect: {action: none}
  - text: "Bob is scaling checkout to 10"
    expect: {action: none}
  - text: "restart cart once the migration is done"
    expect: {action: clarify}
  - text: "restart cart, but only after Bob says ok"
    expect: {action: clarify}
  - text: "scale cart to 5 and checkout to 6"
    expect: {action: clarify}
  - text: "scale chekout to 5"
    expect: {action: clarify}
  - text: "never roll back payments-api without asking me"
    expect: {action: none}
  - text: "/scale cart 8"
    expect: {action: scale, service: cart, replicas: 8}
  - text: "kubectl scale sts/redis-cache —replicas=3 -n shop"
    expect: {action: scale, service: redis-cache, replicas: 3, namespace: shop}
  - text: "kubectl delete pod cart-0"
    expect: {action: clarify}
  - text: "plan scale cart to 9"
    expect: {action: scale, service: cart, replicas: 9, dry_run: true}
  - text: "scale cart to 12 for the next 2 hours for the flash sale"
    expect: {action: scale, service: cart, replicas: 12, duration_s: 7200}
  - text: "Need to bounce redis-cache on staging to pick up the new config"
    expect: {action: restart, service: redis-cache, env: staging}
  - text: "the deploy went bad. roll back checkout in prod please"
    expect: {action: rollback, service: checkout, env: prod}
  - text: "购物车扛不住了，赶紧扩到15个"
    expect: {action: scale, service: cart, replicas: 15}
  - text: "帮忙把预发的订单结算重启一下，谢啦"
    expect: {action: restart, service: order-settle, env: staging}
  - text: "华北生产用户中心副本数调整为12"
    expect: {action: scale, service: user-center, env: prod, cluster: prod-north, replicas: 12}
  - text: "库存服务再加5台"
    expect: {action: scale, service: inventory, replicas_delta: 5}
  - text: "支付网关扩容一倍，两个小时"
    expect: {action: scale, service: payment-gateway, replicas_factor: 2, duration_s: 7200}
  - text: "结账服务缩回3个副本"
    expect: {action: scale, service: checkout, replicas: 3}
  - text: "把cart回滚到上一个版本，新版本有bug"
    expect: {action: rollback, service: cart}
  - text: "order-api回退到版本5"
    expect: {action: rollback, service: order-api, revision: 5}
  - text: "给预发的购物车做个CPU满载演练，持续一分钟"
    expect: {action: inject, service: cart, env: staging, fault: pod-cpu, percent: 100, duration_s: 60}
  - text: "dev环境随机杀一个cart的pod"
    expect: {action: inject, service: cart, env: dev, fault: pod-kill, pods: 1}
  - text: "对search-v2注入百分之五十的丢包，三十秒"
    expect: {action: inject, service: search-v2, fault: pod-network-loss, percent: 50, duration_s: 30}
  - text: "结束演练"
    expect: {action: recover}
  - text: "停止cart的故障注入"
    expect: {action: recover, service: cart}
  - text: "有哪些异常的 Pod"
    expect: {action: diagnose}
  - text: "线上有没有不健康的服务"
    expect: {action: diagnose, env: prod}
  - text: "看看支付网关的日志"
    expect: {action: logs, service: payment-gateway}
  - text: "购物车现在什么情况"
    expect: {action: status, service: cart}
  - text: "用户中心老是超时，帮忙看看咋回事"
    expect: {action: diagnose, service: user-center}
  - text: "10分钟后重启cart"
    expect: {action: clarify}
  - text: "明天早上把cart扩到10"
    expect: {action: clarify}
  - text: "等发布完再重启cart"
    expect: {action: clarify}
  - text: "cart再挂就重启"
    expect: {action: clarify}
  - text: "重启华南的 cart"
    expect: {action: clarify}
  - text: "除了cart都重启"
    expect: {action: clarify}
  - text: "把cart内存扩到4G"
    expect: {action: clarify}
  - text: "把cart下线"
    expect: {action: clarify}
  - text: "cart已经回滚了"
    expect: {action: none}
  - text: "老王说要重启cart"
    expect: {action: none}
  - text: "先别动cart，我在查问题"
    expect: {action: none}
  - text: "cart扩到两三个"
    expect: {action: clarify}
  - text: "cart扩到十几个"
    expect: {action: clarify}
  - text: "cart CPU 95%了，扩到10个"
    expect: {action: scale, service: cart, replicas: 10}
  - text: "晚上有直播，把购物车扩到30个，持续3小时"
    expect: {action: scale, service: cart, replicas: 30, duration_s: 10800}
  - text: "支付网关重启下吧 刚改了配置"
    expect: {action: restart, service: payment-gateway}
  - text: "redis-cache连接数爆了 重启一下"
    expect: {action: restart, service: redis-cache}
  - text: "把 shop 命名空间下的 cart 缩容至 1 个副本"
    expect: {action: scale, service: cart, namespace: shop, replicas: 1}
  - text: "太多了，改成 3 个"
    previous: "cart扩到8"
    expect: {action: scale, service: cart, replicas: 3}
  - text: "太多了"
    previous: "cart扩到8"
    expect: {action: clarify}
  - text: "等DBA确认"
    previous: "cart扩到8"
    expect: {action: none}
  - text: "not now"
    previous: "restart cart"
    expect: {action: none}
  - text: "5 is enough"
    previous: "scale cart to 8 in prod"
    expect: {action: scale, service: cart, env: prod, replicas: 5}
  - text: "do it in staging first"
    previous: "scale cart to 8 in prod-east"
    expect: {action: scale, service: cart, env: staging, replicas: 8}
  - text: "改成重启吧"
    previous: "回滚线上cart"
    expect: {action: restart, service: cart, env: prod}
  - text: "make it 2 pods"
    previous: "kill a cart pod"
    expect: {action: inject, service: cart, fault: pod-kill, pods: 2}
  - text: "80%"
    previous: "inject cpu on cart"
    expect: {action: inject, service: cart, fault: pod-cpu, percent: 80}
  - text: "cart"
    previous: "restart it"
    expect: {action: restart, service: cart}
  - text: "5"
    previous: "scale up cart"
    expect: {action: scale, service: cart, replicas: 5}
  - text: "时间太长了，1分钟就行"
    previous: "cart注入CPU 80% 10分钟"
    expect: {action: inject, service: cart, fault: pod-cpu, percent: 80, duration_s: 60}
  - text: "scale cart to 10 and revert after an hour"
    expect: {action: scale, service: cart, replicas: 10, duration_s: 3600}
  - text: "cart扩到10，1小时后缩回去"
    expect: {action: scale, service: cart, replicas: 10, duration_s: 3600}
  - text: "cart的CPU打满"
    expect: {action: inject, service: cart, fault: pod-cpu, percent: 100}
  - text: "how do I restart cart"
    expect: {action: help}
  - text: "hey, could you bounce order-settle in production? it's wedged"
    expect: {action: restart, service: order-settle, env: prod}
  - text: "we need user-center at 20 pods asap, login storm"
    expect: {action: scale, service: user-center, replicas: 20}
  - text: "payments-api → 15 replicas please"
    expect: {action: scale, service: payments-api, replicas: 15}
  - text: "bring checkout back down to 4, the rush is over"
    expect: {action: scale, service: checkout, replicas: 4}
  - text: "scale inventory out by three"
    expect: {action: scale, service: inventory, replicas_delta: 3}
  - text: "remove 2 replicas from search-v2"
    expect: {action: scale, service: search-v2, replicas_delta: -2}
  - text: "spin up two more payment-worker pods, backlog is growing"
    expect: {action: scale, service: payment-worker, replicas_delta: 2}
  - text: "shrink accounting to a single replica"
    expect: {action: scale, service: accounting, replicas: 1}
  - text: "2x order-api for 1h30m"
    expect: {action: scale, service: order-api, replicas_factor: 2, duration_s: 5400}
  - text: "temporarily scale cart to 10 for an hour and a half"
    expect: {action: scale, service: cart, replicas: 10, duration_s: 5400}
  - text: "OPS-771 revert payment-gateway to revision 30 on prod-north"
    expect: {action: rollback, service: payment-gateway, cluster: prod-north, revision: 30}
  - text: "that last checkout release is bad, roll it back"
    expect: {action: rollback, service: checkout}
  - text: "put cart back on the previous version"
    expect: {action: rollback, service: cart}
  - text: "recycle the user-center pods in stg"
    expect: {action: restart, service: user-center, env: staging}
  - text: "do a rolling restart on inventory (prod-east)"
    expect: {action: restart, service: inventory, cluster: prod-east}
  - text: "restart payment-worker — memory leak again"
    expect: {action: restart, service: payment-worker}
  - text: "stress cpu to 85% on one checkout pod in staging for two minutes"
    expect: {action: inject, service: checkout, env: staging, fault: pod-cpu, percent: 85, pods: 1, duration_s: 120}
  - text: "take out one payment-gateway pod in staging"
    expect: {action: inject, service: payment-gateway, env: staging, fault: pod-kill, pods: 1}
  - text: "terminate 2 random cart pods"
    expect: {action: inject, service: cart, fault: pod-kill, pods: 2}
  - text: "simulate 5% packet loss on checkout in dev"
    expect: {action: inject, service: checkout, env: dev, fault: pod-network-loss, percent: 5}
  - text: "eat 80% of memory on node-1 for 60 seconds"
    expect: {action: inject, node: node-1, fault: node-memory, percent: 80, duration_s: 60}
  - text: "ok that's enough, stop the drill"
    expect: {action: recover}
  - text: "cancel the experiment on search-v2 in staging"
    expect: {action: recover, service: search-v2, env: staging}
  - text: "stop stressing cart"
    expect: {action: recover, service: cart}
  - text: "what if we scaled cart to 2?"
    expect: {action: scale, service: cart, replicas: 2, dry_run: true}
  - text: "preview a rollback of user-center in prod"
    expect: {action: rollback, service: user-center, env: prod, dry_run: true}
  - text: "how's order-api doing"
    expect: {action: status, service: order-api}
  - text: "are all the inventory pods running?"
    expect: {action: status, service: inventory}
  - text: "what version is checkout on in prod"
    expect: {action: status, service: checkout, env: prod}
  - text: "grab the last 100 lines of payment-worker logs"
    expect: {action: logs, service: payment-worker}
  - text: "recent warnings for cart?"
    expect: {action: events, service: cart}
  - text: "payment-gateway latency is through the roof, any idea why?"
    expect: {action: diagnose, service: payment-gateway}
  - text: "something's off with checkout, can you take a look"
    expect: {action: diagnose, service: checkout}
  - text: "what can this bot do"
    expect: {action: help}
  - text: "good night all"
    expect: {action: none}
  - text: "we scaled cart to 20 last black friday and it was fine"
    expect: {action: none}
  - text: "please don't kill any pods today"
    expect: {action: none}
  - text: "hold off on the checkout rollback"
    expect: {action: none}
  - text: "scale cart"
    expect: {action: clarify}
  - text: "restart the payment service"
    expect: {action: clarify}
  - text: "scale cart to a lot"
    expect: {action: clarify}
  - text: "upgrade redis-cache to 7.2"
    expect: {action: clarify}
  - text: "线上结账服务有点顶不住，先加3个实例"
    expect: {action: scale, service: checkout, env: prod, replicas_delta: 3}
  - text: "把华东的订单结算从10个缩到6个"
    expect: {action: scale, service: order-settle, cluster: prod-east, replicas: 6}
  - text: "payments-api副本数给我拉到二十"
    expect: {action: scale, service: payments-api, replicas: 20}
  - text: "用户中心临时扩到18个，45分钟后自动缩回"
    expect: {action: scale, service: user-center, replicas: 18, duration_s: 2700}
  - text: "活动结束了，购物车缩回4个吧"
    expect: {action: scale, service: cart, replicas: 4}
  - text: "预发库存服务只留1个副本"
    expect: {action: scale, service: inventory, env: staging, replicas: 1}
  - text: "search-v2扩到原来的三倍"
    expect: {action: scale, service: search-v2, replicas_factor: 3}
  - text: "给order-api减两台"
    expect: {action: scale, service: order-api, replicas_delta: -2}
  - text: "哥们帮忙重启下dev的redis-cache呗"
    expect: {action: restart, service: redis-cache, env: dev}
  - text: "支付网关卡死了 重启！"
    expect: {action: restart, service: payment-gateway}
  - text: "payment-worker消费不动了，重启试试"
    expect: {action: restart, service: payment-worker}
  - text: "这次发版有问题，用户中心先回滚"
    expect: {action: rollback, service: user-center}
  - text: "订单结算恢复到上一个版本"
    expect: {action: rollback, service: order-settle}
  - text: "在预发环境对库存服务做一次CPU压测，70%，三分钟"
    expect: {action: inject, service: inventory, env: staging, fault: pod-cpu, percent: 70, duration_s: 180}
  - text: "给cart来个300毫秒的网络延迟，持续两分钟"
    expect: {action: inject, service: cart, fault: pod-network-delay, latency_ms: 300, duration_s: 120}
  - text: "把dev的checkout随便干掉俩pod"
    expect: {action: inject, service: checkout, env: dev, fault: pod-kill, pods: 2}
  - text: "node-2的内存吃到85%，五分钟"
    expect: {action: inject, node: node-2, fault: node-memory, percent: 85, duration_s: 300}
  - text: "让用户中心丢包百分之二十"
    expect: {action: inject, service: user-center, fault: pod-network-loss, percent: 20}
  - text: "快把实验停了"
    expect: {action: recover}
  - text: "撤销对购物车的注入"
    expect: {action: recover, service: cart}
  - text: "如果杀掉一半的cart pod会有什么影响"
    expect: {action: inject, service: cart, fault: pod-kill, pods_percent: 50, dry_run: true}
  - text: "华北的支付网关还好吗"
    expect: {action: status, service: payment-gateway, cluster: prod-north}
  - text: "库存服务有几个pod在跑"
    expect: {action: status, service: inventory}
  - text: "给我看下结账服务最近的报错日志"
    expect: {action: logs, service: checkout}
  - text: "order-api起不来，查一下"
    expect: {action: diagnose, service: order-api}
  - text: "怎么使用你"
    expect: {action: help}
  - text: "我已经手动扩过了，不用管"
    expect: {action: none}
  - text: "今天不要动生产"
    expect: {action: none}
  - text: "辛苦大家，早点休息"
    expect: {action: none}
  - text: "把那个服务重启下"
    expect: {action: clarify}
  - text: "购物车和库存服务都重启一下"
    expect: {action: clarify}
  - text: "给支付网关换个镜像"
    expect: {action: clarify}
  - text: "cart cpu 92%, scale it to 12"
    expect: {action: scale, service: cart, replicas: 12}
  - text: "30 minutes is plenty"
    previous: "scale cart to 8 for 2h"
    expect: {action: scale, service: cart, replicas: 8, duration_s: 1800}
  - text: "that's too many, go with 6"
    previous: "scale cart to 12"
    expect: {action: scale, service: cart, replicas: 6}
  - text: "use prod-north instead"
    previous: "restart cart in prod-east"
    expect: {action: restart, service: cart, cluster: prod-north}
  - text: "cancel"
    previous: "restart cart"
    expect: {action: none}
  - text: "50%就好"
    previous: "cart注入CPU 90%"
    expect: {action: inject, service: cart, fault: pod-cpu, percent: 50}
  - text: "不对，是购物车"
    previous: "重启库存服务"
    expect: {action: restart, service: cart}
  - text: "换到华北"
    previous: "华东生产cart扩到8"
    expect: {action: scale, service: cart, env: prod, cluster: prod-north, replicas: 8}
  - text: "先预览一下"
    previous: "cart扩到8"
    expect: {action: scale, service: cart, replicas: 8, dry_run: true}
  - text: "加2个就够了"
    previous: "cart加5个"
    expect: {action: scale, service: cart, replicas_delta: 2}
  - text: "8个太多了，5个吧"
    previous: "cart扩到8"
    expect: {action: scale, service: cart, replicas: 5}
  - text: "checkout is getting hammered, scale it to 25 in prod"
    expect: {action: scale, service: checkout, env: prod, replicas: 25}
  - text: "yo bump payment-worker by 5"
    expect: {action: scale, service: payment-worker, replicas_delta: 5}
  - text: "Please increase the replica count of inventory to 9."
    expect: {action: scale, service: inventory, replicas: 9}
  - text: "get cart to 12 pods for 45 min"
    expect: {action: scale, service: cart, replicas: 12, duration_s: 2700}
  - text: "drop search-v2 from 10 to 4 replicas in staging"
    expect: {action: scale, service: search-v2, env: staging, replicas: 4}
  - text: "INC-2231 order-api 10 -> 16"
    expect: {action: scale, service: order-api, replicas: 16}
  - text: "halve redis-cache in dev, nobody's using it"
    expect: {action: scale, service: redis-cache, env: dev, replicas_factor: 0.5}
  - text: "one more replica for accounting please"
    expect: {action: scale, service: accounting, replicas_delta: 1}
  - text: "scale user-center to fifteen, er, sixteen"
    expect: {action: scale, service: user-center, replicas: 16}
  - text: "Scale Payment-Gateway to 30 for Black Friday"
    expect: {action: scale, service: payment-gateway, replicas: 30}
  - text: "restart order-settle on prod-east when you get a sec"
    expect: {action: restart, service: order-settle, cluster: prod-east}
  - text: "could you please reboot search-v2 in staging? thanks!"
    expect: {action: restart, service: search-v2, env: staging}
  - text: "cart needs a restart"
    expect: {action: restart, service: cart}
  - text: "restart the checkout deployment in namespace shop"
    expect: {action: restart, service: checkout, namespace: shop}
  - text: "rotate done, restart payments-api so it picks up the new cert"
    expect: {action: restart, service: payments-api}
  - text: "revert the last deploy of inventory in prod"
    expect: {action: rollback, service: inventory, env: prod}
  - text: "go back to revision 3 for user-center"
    expect: {action: rollback, service: user-center, revision: 3}
  - text: "kubectl rollout undo deploy/cart -n shop"
    expect: {action: rollback, service: cart, namespace: shop}
  - text: "kubectl scale --replicas 7 deployment/order-api --context=prod-east"
    expect: {action: scale, service: order-api, replicas: 7, cluster: prod-east}
  - text: "chaos: kill 3 order-api pods in staging"
    expect: {action: inject, service: order-api, env: staging, fault: pod-kill, pods: 3}
  - text: "peg the cpu at 95% on search-v2 for 10 mins in dev"
    expect: {action: inject, service: search-v2, env: dev, fault: pod-cpu, percent: 95, duration_s: 600}
  - text: "inject a 2s delay into checkout for 1 minute"
    expect: {action: inject, service: checkout, fault: pod-network-delay, latency_ms: 2000, duration_s: 60}
  - text: "let's do 50% cpu on half the cart pods, 2 min"
    expect: {action: inject, service: cart, fault: pod-cpu, percent: 50, pods_percent: 50, duration_s: 120}
  - text: "mark node-2 unschedulable"
    expect: {action: inject, node: node-2, fault: node-cordon}
  - text: "call off the game day"
    expect: {action: recover}
  - text: "clean up the fault on node-1"
    expect: {action: recover, node: node-1}
  - text: "dry-run scale checkout to 50"
    expect: {action: scale, service: checkout, replicas: 50, dry_run: true}
  - text: "what happens if I kill two inventory pods in prod"
    expect: {action: inject, service: inventory, env: prod, fault: pod-kill, pods: 2, dry_run: true}
  - text: "cart status"
    expect: {action: status, service: cart}
  - text: "how many pods is search-v2 running on staging"
    expect: {action: status, service: search-v2, env: staging}
  - text: "has the order-api restart finished"
    expect: {action: status, service: order-api}
  - text: "logs for user-center pls, prod-north"
    expect: {action: logs, service: user-center, cluster: prod-north}
  - text: "what happened to payments-api in the last hour"
    expect: {action: diagnose, service: payments-api}
  - text: "checkout keeps restarting, what's going on"
    expect: {action: diagnose, service: checkout}
  - text: "list events for redis-cache"
    expect: {action: events, service: redis-cache}
  - text: "help"
    expect: {action: help}
  - text: "haha nice one"
    expect: {action: none}
  - text: "the restart didn't help"
    expect: {action: none}
  - text: "I'll scale checkout tomorrow morning"
    expect: {action: none}
  - text: "we rolled back cart an hour ago"
    expect: {action: none}
  - text: "dont scale anything"
    expect: {action: none}
  - text: "Back-off restarting failed container cart in pod cart-5d8f7c9b4-abcde"
    expect: {action: none}
  - text: "scale it to 5"
    expect: {action: clarify}
  - text: "restart frontend"
    expect: {action: clarify}
  - text: "roll back cart or checkout"
    expect: {action: clarify}
  - text: "kill stuff"
    expect: {action: clarify}
  - text: "线上支付网关扩到30个副本，双十一备战"
    expect: {action: scale, service: payment-gateway, env: prod, replicas: 30}
  - text: "订单结算积压严重，加10个副本"
    expect: {action: scale, service: order-settle, replicas_delta: 10}
  - text: "把预发的cart缩成一个"
    expect: {action: scale, service: cart, env: staging, replicas: 1}
  - text: "麻烦把华北用户中心的副本从6调到12，持续两小时，谢谢"
    expect: {action: scale, service: user-center, cluster: prod-north, replicas: 12, duration_s: 7200}
  - text: "inventory实例数翻一倍"
    expect: {action: scale, service: inventory, replicas_factor: 2}
  - text: "search-v2 副本 减半"
    expect: {action: scale, service: search-v2, replicas_factor: 0.5}
  - text: "给结账服务多开三个pod"
    expect: {action: scale, service: checkout, replicas_delta: 3}
  - text: "payments-api扩到十二个 不 十五个"
    expect: {action: scale, service: payments-api, replicas: 15}
  - text: "呃就是那个购物车帮我扩一下扩到八个"
    expect: {action: scale, service: cart, replicas: 8}
  - text: "线上的库存服务帮我滚动重启一下哈"
    expect: {action: restart, service: inventory, env: prod}
  - text: "order-api好像卡住了，重启下看看"
    expect: {action: restart, service: order-api}
  - text: "證書換了，重啟一下支付網關"
    expect: {action: restart, service: payment-gateway}
  - text: "cart重启，工单号12345"
    expect: {action: restart, service: cart}
  - text: "刚上线的checkout有bug，马上回滚"
    expect: {action: rollback, service: checkout}
  - text: "用户中心退回上一版"
    expect: {action: rollback, service: user-center}
  - text: "把order-settle的版本回滚到第3个版本"
    expect: {action: rollback, service: order-settle, revision: 3}
  - text: "给预发order-api注入CPU故障，使用率90%，时长5分钟"
    expect: {action: inject, service: order-api, env: staging, fault: pod-cpu, percent: 90, duration_s: 300}
  - text: "模拟库存服务网络延迟200ms"
    expect: {action: inject, service: inventory, fault: pod-network-delay, latency_ms: 200}
  - text: "杀掉dev环境search-v2的3个实例"
    expect: {action: inject, service: search-v2, env: dev, fault: pod-kill, pods: 3}
  - text: "把node-1的磁盘写到90%，两分钟"
    expect: {action: inject, node: node-1, fault: node-disk-fill, percent: 90, duration_s: 120}
  - text: "搞个演练，购物车内存打到八成，一分半"
    expect: {action: inject, service: cart, fault: pod-memory, percent: 80, duration_s: 90}
  - text: "演练到此为止，恢复吧"
    expect: {action: recover}
  - text: "把node-1上的故障恢复掉"
    expect: {action: recover, node: node-1}
  - text: "试算一下把cart扩到40会怎样"
    expect: {action: scale, service: cart, replicas: 40, dry_run: true}
  - text: "支付网关活着没"
    expect: {action: status, service: payment-gateway}
  - text: "查一下华东order-api的副本数"
    expect: {action: status, service: order-api, cluster: prod-east}
  - text: "结账服务回滚好了吗"
    expect: {action: status, service: checkout}
  - text: "用户中心日志给我瞅瞅"
    expect: {action: logs, service: user-center}
  - text: "cart最近有什么事件"
    expect: {action: events, service: cart}
  - text: "库存服务为什么这么慢"
    expect: {action: diagnose, service: inventory}
  - text: "你能做些什么"
    expect: {action: help}
  - text: "哈哈哈好的"
    expect: {action: none}
  - text: "不要杀cart的pod"
    expect: {action: none}
  - text: "小李刚刚把支付网关重启了"
    expect: {action: none}
  - text: "下周一我们讨论下扩容方案"
    expect: {action: none}
  - text: "扩容"
    expect: {action: clarify}
  - text: "帮我重启网关"
    expect: {action: clarify}
  - text: "把cart删了"
    expect: {action: clarify}
  - text: "too long, 90 seconds"
    previous: "burn 80% cpu on cart for 10m"
    expect: {action: inject, service: cart, fault: pod-cpu, percent: 80, duration_s: 90}
  - text: "I meant checkout"
    previous: "restart cart in prod"
    expect: {action: restart, service: checkout, env: prod}
  - text: "no, 4"
    previous: "scale cart to 40"
    expect: {action: scale, service: cart, replicas: 4}
  - text: "forget it"
    previous: "scale cart to 40"
    expect: {action: none}
  - text: "改成华北的"
    previous: "重启华东的cart"
    expect: {action: restart, service: cart, cluster: prod-north}
  - text: "压力小点，60%"
    previous: "cart CPU压到90%"
    expect: {action: inject, service: cart, fault: pod-cpu, percent: 60}
  - text: "改成内存"
    previous: "cart CPU压到90%"
    expect: {action: inject, service: cart, fault: pod-memory, percent: 90}
  - text: "杀一个就行"
    previous: "杀掉3个cart的pod"
    expect: {action: inject, service: cart, fault: pod-kill, pods: 1}
  - text: "order-api is dropping requests, take it to 14 replicas"
    expect: {action: scale, service: order-api, replicas: 14}
  - text: "pls scale payments-api up to 9 in prod-north for 30 mins"
    expect: {action: scale, service: payments-api, cluster: prod-north, replicas: 9, duration_s: 1800}
  - text: "can you knock cart down to 3 in staging"
    expect: {action: scale, service: cart, env: staging, replicas: 3}
  - text: "add three replicas to user-center, signups are spiking"
    expect: {action: scale, service: user-center, replicas_delta: 3}
  - text: "SEV1 checkout 6→20 now"
    expect: {action: scale, service: checkout, replicas: 20}
  - text: "double inventory in production for the next hour"
    expect: {action: scale, service: inventory, env: prod, replicas_factor: 2, duration_s: 3600}
  - text: "scale accounting in cms-demo to 1"
    expect: {action: scale, service: accounting, namespace: cms-demo, replicas: 1}
  - text: "reduce payment-worker by 4, queue drained"
    expect: {action: scale, service: payment-worker, replicas_delta: -4}
  - text: "scale search-v2 to 7. actually make it 9"
    expect: {action: scale, service: search-v2, replicas: 9}
  - text: "um so yeah scale the cart service to eleven replicas in production please"
    expect: {action: scale, service: cart, env: prod, replicas: 11}
  - text: "restart redis-cache in dev pls 🙏"
    expect: {action: restart, service: redis-cache, env: dev}
  - text: "give order-settle a bounce, it's hung"
    expect: {action: restart, service: order-settle}
  - text: "user-center prod restart"
    expect: {action: restart, service: user-center, env: prod}
  - text: "no rollback, only restart checkout"
    expect: {action: restart, service: checkout}
  - text: "roll user-center back to revision twelve"
    expect: {action: rollback, service: user-center, revision: 12}
  - text: "v2.3.1 broke login, roll back user-center"
    expect: {action: rollback, service: user-center}
  - text: "revert payments-api on prod-east, ticket CHG-88"
    expect: {action: rollback, service: payments-api, cluster: prod-east}
  - text: "hit cart with 75% cpu for 90 seconds in dev"
    expect: {action: inject, service: cart, env: dev, fault: pod-cpu, percent: 75, duration_s: 90}
  - text: "kill three payment-worker pods in stg and see what happens"
    expect: {action: inject, service: payment-worker, env: staging, fault: pod-kill, pods: 3}
  - text: "inject 60% memory pressure into order-api for 4m"
    expect: {action: inject, service: order-api, fault: pod-memory, percent: 60, duration_s: 240}
  - text: "150ms delay on 30% of checkout pods for 2 minutes"
    expect: {action: inject, service: checkout, fault: pod-network-delay, latency_ms: 150, pods_percent: 30, duration_s: 120}
  - text: "cordon node-2, bad disk"
    expect: {action: inject, node: node-2, fault: node-cordon}
  - text: "stop all experiments"
    expect: {action: recover}
  - text: "roll back the fault injection on cart"
    expect: {action: recover, service: cart}
  - text: "what would scaling order-api to 3 do"
    expect: {action: scale, service: order-api, replicas: 3, dry_run: true}
  - text: "is payment-worker ok"
    expect: {action: status, service: payment-worker}
  - text: "check on inventory in prod-north"
    expect: {action: status, service: inventory, cluster: prod-north}
  - text: "pull up checkout logs from staging"
    expect: {action: logs, service: checkout, env: staging}
  - text: "can someone explain why cart is 5xxing"
    expect: {action: diagnose, service: cart}
  - text: "any events on order-settle lately"
    expect: {action: events, service: order-settle}
  - text: "how does this thing work"
    expect: {action: help}
  - text: "morning everyone"
    expect: {action: none}
  - text: "just finished restarting checkout"
    expect: {action: none}
  - text: "do not scale payment-gateway under any circumstances"
    expect: {action: none}
  - text: "Alice killed a cart pod earlier as a test"
    expect: {action: none}
  - text: "E0314 03:11:02.123 controller.go:114 failed to restart cart"
    expect: {action: none}
  - text: "scale user-center way up"
    expect: {action: clarify}
  - text: "restart the api"
    expect: {action: clarify}
  - text: "make cart faster"
    expect: {action: clarify}
  - text: "restart cart and scale it to 5"
    expect: {action: clarify}
  - text: "把生产环境的用户中心扩容到12个副本，持续半小时"
    expect: {action: scale, service: user-center, env: prod, replicas: 12, duration_s: 1800}
  - text: "华北的cart流量涨得厉害，加6个pod"
    expect: {action: scale, service: cart, cluster: prod-north, replicas_delta: 6}
  - text: "支付网关先缩到五个吧，高峰过了"
    expect: {action: scale, service: payment-gateway, replicas: 5}
  - text: "order-api副本改为10"
    expect: {action: scale, service: order-api, replicas: 10}
  - text: "結帳服務擴容到二十個，兩小時"
    expect: {action: scale, service: checkout, replicas: 20, duration_s: 7200}
  - text: "库存服务扩个一倍"
    expect: {action: scale, service: inventory, replicas_factor: 2}
  - text: "stg的search-v2减掉一个副本"
    expect: {action: scale, service: search-v2, env: staging, replicas_delta: -1}
  - text: "cart扩到6个，哦不对是8个"
    expect: {action: scale, service: cart, replicas: 8}
  - text: "那个啥帮我把订单结算重启一下谢谢啊"
    expect: {action: restart, service: order-settle}
  - text: "redis-cache内存快爆了，重启一把"
    expect: {action: restart, service: redis-cache}
  - text: "预发 payments-api 重启"
    expect: {action: restart, service: payments-api, env: staging}
  - text: "别回滚了，重启下结账服务就行"
    expect: {action: restart, service: checkout}
  - text: "新版本下单失败率很高，order-api立刻回滚"
    expect: {action: rollback, service: order-api}
  - text: "华东的用户中心回滚至版本21"
    expect: {action: rollback, service: user-center, cluster: prod-east, revision: 21}
  - text: "给dev的库存服务打个CPU 60%的故障，两分钟"
    expect: {action: inject, service: inventory, env: dev, fault: pod-cpu, percent: 60, duration_s: 120}
  - text: "演练：随机杀掉支付网关30%的pod"
    expect: {action: inject, service: payment-gateway, fault: pod-kill, pods_percent: 30}
  - text: "对预发cart注入1秒延迟，持续90秒"
    expect: {action: inject, service: cart, env: staging, fault: pod-network-delay, latency_ms: 1000, duration_s: 90}
  - text: "节点node-1内存占用打到九成，跑十分钟"
    expect: {action: inject, node: node-1, fault: node-memory, percent: 90, duration_s: 600}
  - text: "把checkout的演练停了吧"
    expect: {action: recover, service: checkout}
  - text: "立刻终止所有故障注入"
    expect: {action: recover}
  - text: "要是把订单结算缩到1个会有啥后果"
    expect: {action: scale, service: order-settle, replicas: 1, dry_run: true}
  - text: "预发的购物车正常吗"
    expect: {action: status, service: cart, env: staging}
  - text: "payment-worker现在跑了多少个实例"
    expect: {action: status, service: payment-worker}
  - text: "把华北order-api的日志拉一下"
    expect: {action: logs, service: order-api, cluster: prod-north}
  - text: "支付网关报错好多，帮忙分析一下"
    expect: {action: diagnose, service: payment-gateway}
  - text: "node-2有啥事件没"
    expect: {action: events, node: node-2}
  - text: "这个机器人支持哪些操作"
    expect: {action: help}
  - text: "我去吃个饭"
    expect: {action: none}
  - text: "cart先不要扩"
    expect: {action: none}
  - text: "刚才那次重启是我操作的"
    expect: {action: none}
  - text: "上午已经给库存服务扩到10个了"
    expect: {action: none}
  - text: "支付那个服务扩一下"
    expect: {action: clarify}
  - text: "给cart注入点故障"
    expect: {action: clarify}
  - text: "把cart迁到华北"
    expect: {action: clarify}
  - text: "way too many. 6"
    previous: "scale cart to 30"
    expect: {action: scale, service: cart, replicas: 6}
  - text: "only in staging please"
    previous: "restart cart in prod"
    expect: {action: restart, service: cart, env: staging}
  - text: "shorter, 1 min"
    previous: "burn 50% cpu on cart for 10m"
    expect: {action: inject, service: cart, fault: pod-cpu, percent: 50, duration_s: 60}
  - text: "no don't"
    previous: "restart cart"
    expect: {action: none}
  - text: "持续时间改为10分钟"
    previous: "cart扩到8，1小时"
    expect: {action: scale, service: cart, replicas: 8, duration_s: 600}
  - text: "扩到10吧"
    previous: "cart扩到8"
    expect: {action: scale, service: cart, replicas: 10}
  - text: "不是cart，是checkout"
    previous: "重启cart"
    expect: {action: restart, service: checkout}
  - text: "先不搞了"
    previous: "重启cart"
    expect: {action: none}
  - text: "kill cart pods every 5 minutes"
    expect: {action: clarify}
  - text: "scale cart to 5, 10 minutes from now"
    expect: {action: clarify}
  - text: "restart cart, Bob will tell you when"
    expect: {action: clarify}
  - text: "重启cart，等我通知"
    expect: {action: clarify}
  - text: "scale cart to 5 on the blue stack"
    expect: {action: clarify}
  - text: "cart扩到5个，每个2核"
    expect: {action: clarify}
  - text: "把cart的超时时间改成30"
    expect: {action: clarify}
  - text: "cart扩到10，不够再加"
    expect: {action: scale, service: cart, replicas: 10}
  - text: "payments-api is maxed out, go to 18 replicas"
    expect: {action: scale, service: payments-api, replicas: 18}
  - text: "scale out order-settle to 12 on prod-east for 90 min, INC-7731"
    expect: {action: scale, service: order-settle, cluster: prod-east, replicas: 12, duration_s: 5400}
  - text: "set user-center to 5 pods in staging"
    expect: {action: scale, service: user-center, env: staging, replicas: 5}
  - text: "+2 on cart please"
    expect: {action: scale, service: cart, replicas_delta: 2}
  - text: "traffic died down, scale checkout back to 6"
    expect: {action: scale, service: checkout, replicas: 6}
  - text: "let's take inventory down to zero in dev"
    expect: {action: scale, service: inventory, env: dev, replicas: 0}
  - text: "scale search-v2 3x for twenty minutes"
    expect: {action: scale, service: search-v2, replicas_factor: 3, duration_s: 1200}
  - text: "RESTART PAYMENT-WORKER IN PROD"
    expect: {action: restart, service: payment-worker, env: prod}
  - text: "restart accounting in the cms-demo namespace, config changed"
    expect: {action: restart, service: accounting, namespace: cms-demo}
  - text: "bad release, revert order-api"
    expect: {action: rollback, service: order-api}
  - text: "rollback cart to the last good version in prod"
    expect: {action: rollback, service: cart, env: prod}
  - text: "put 90% cpu load on payments-api in staging for 3 minutes"
    expect: {action: inject, service: payments-api, env: staging, fault: pod-cpu, percent: 90, duration_s: 180}
  - text: "evict one of the search-v2 pods"
    expect: {action: inject, service: search-v2, fault: pod-kill, pods: 1}
  - text: "lose 10% of packets on cart for 1m"
    expect: {action: inject, service: cart, fault: pod-network-loss, percent: 10, duration_s: 60}
  - text: "fill inventory's disk to 90% in dev"
    expect: {action: inject, service: inventory, env: dev, fault: pod-disk-fill, percent: 90}
  - text: "end the experiment early"
    expect: {action: recover}
  - text: "preview: restart user-center in prod-north"
    expect: {action: restart, service: user-center, cluster: prod-north, dry_run: true}
  - text: "order-api healthy?"
    expect: {action: status, service: order-api}
  - text: "what's in the cart logs"
    expect: {action: logs, service: cart}
  - text: "checkout pods are pending, why"
    expect: {action: diagnose, service: checkout}
  - text: "ok see you all tomorrow"
    expect: {action: none}
  - text: "we should never have scaled cart down"
    expect: {action: none}
  - text: "looks like the rollback of checkout worked"
    expect: {action: none}
  - text: "bump it"
    expect: {action: clarify}
  - text: "restart paymnt-gateway"
    expect: {action: clarify}
  - text: "订单结算给我加到16个副本"
    expect: {action: scale, service: order-settle, replicas: 16}
  - text: "生产购物车临时扩容至25个，保持40分钟，秒杀活动"
    expect: {action: scale, service: cart, env: prod, replicas: 25, duration_s: 2400}
  - text: "search-v2太浪费了，缩到两个"
    expect: {action: scale, service: search-v2, replicas: 2}
  - text: "华东的支付网关再扩4个"
    expect: {action: scale, service: payment-gateway, cluster: prod-east, replicas_delta: 4}
  - text: "用戶中心副本數減半"
    expect: {action: scale, service: user-center, replicas_factor: 0.5}
  - text: "辛苦重启一下华北的payment-worker"
    expect: {action: restart, service: payment-worker, cluster: prod-north}
  - text: "库存服务没响应了 麻烦重启"
    expect: {action: restart, service: inventory}
  - text: "结账服务这版有问题，退回去"
    expect: {action: rollback, service: checkout}
  - text: "请将order-api回滚到revision 9"
    expect: {action: rollback, service: order-api, revision: 9}
  - text: "预发用户中心CPU拉到百分之九十，持续三分钟"
    expect: {action: inject, service: user-center, env: staging, fault: pod-cpu, percent: 90, duration_s: 180}
  - text: "干掉一个dev的购物车pod"
    expect: {action: inject, service: cart, env: dev, fault: pod-kill, pods: 1}
  - text: "给订单结算制造10%的丢包，半分钟"
    expect: {action: inject, service: order-settle, fault: pod-network-loss, percent: 10, duration_s: 30}
  - text: "故障先撤了吧"
    expect: {action: recover}
  - text: "预演一下回滚支付网关"
    expect: {action: rollback, service: payment-gateway, dry_run: true}
  - text: "线上cart几个pod"
    expect: {action: status, service: cart, env: prod}
  - text: "看下user-center最近100行日志"
    expect: {action: logs, service: user-center}
  - text: "结账服务怎么又挂了"
    expect: {action: diagnose, service: checkout}
  - text: "大家辛苦了"
    expect: {action: none}
  - text: "谁都别重启redis-cache"
    expect: {action: none}
  - text: "支付网关昨晚扩过容了"
    expect: {action: none}
  - text: "帮我扩下容"
    expect: {action: clarify}
  - text: "给库存服务加点内存"
    expect: {action: clarify}
  - text: "try 12 instead"
    previous: "scale cart to 30"
    expect: {action: scale, service: cart, replicas: 12}
  - text: "换成预发环境"
    previous: "重启线上cart"
    expect: {action: restart, service: cart, env: staging}
  - text: "改成30秒"
    previous: "cart注入CPU 80% 5分钟"
    expect: {action: inject, service: cart, fault: pod-cpu, percent: 80, duration_s: 30}
  - text: "need to check with the DBA first"
    previous: "restart cart"
    expect: {action: none}
  - text: "scale cart to 20 ahead of tomorrow's sale"
    expect: {action: scale, service: cart, replicas: 20}

never_a_write:
  - "can we get order-api up to 12 replicas in prod before the sale starts"
  - "should we restart cart?"
  - "who restarted cart?"
  - "kubectl get pods -n shop"
  - "要不要重启一下cart"
  - "cart在重启"
  - "cart重启中"
  - "是你重启的cart"
  - "重启cart，已完成"
  - "cart回退一版"
  - "cart回滚两版"
  - "cart回滚到上上个版本"
  - "重启cart的网络"
  - "restart the first cart pod"
  - "restart some cart pods"
  - "restart cart, only the canary"
  - "restart cart, tomorrow"
  - "重启cart，华南的"
  - "重启cart，等发布完"
  - "restart cart and billing"
  - "restart cart, billing too"
  - "restart cart. actually don't"
  - "restart cart... no"
  - "重启cart，还是算了"
  - "restart cart?"
  - "bob said: restart cart"
  - "restart cart, not in prod"
  - "scale cart to 5, we need 9"
  - "scale cart to 1,000"
  - "scale cart to -5"
  - "scale cart to 2.5"
  - "scale cart to 3-5"
  - "scale cart to 50%"
  - "scale cart to 5 after lunch"
  - "scale cart to 10 until 6pm"
  - "scale cart to 10, then back to 4"
  - "scale cart to 10, back to 4 in an hour"
  - "半小时后，cart扩到10"
  - "cart扩到10，半小时后"
  - "in 10 minutes, scale cart to 10"
  - "scale cart to 10, starting in an hour"
  - "scale cart to 10, the sale is in 2 hours"
  - "add cpu to cart"
  - "give cart 50% more cpu"
  - "set cart cpu to 80%"
  - "cart cpu 90%"
  - "cart cpu is at 90% for 5 min"
  - "cart CPU 打满了"
  - "cart cpu spike"
  - "cpu spike on cart"
  - "cart hit 90% cpu"
  - "cart CPU和内存都压到80%"
  - "burn 500m cpu on cart"
  - "cart扩容3个"
  - "cart 缩容 2"
  - "把cart的最大副本数改成10"
  - "set cart max replicas to 10"
  - "set cart timeout to 30"
  - "set cart to version 5"
  - "bump cart to v5"
  - "bump cart version to 5"
  - "stop cart"
  - "停掉cart"
  - "restart cart in all clusters"
  - "restart cart in prod and staging"
  - "restart prod cart in dev"
  - "restart cart on node-1"
  - "kill the cart pod on node-1"
  - "kill all cart pods except one"
  - "kill all but one cart pod"
  - "kill a cart pod every 5 minutes"
  - "kill cart pods 3 times"
  - "杀cart的pod 3次"
  - "can I restart cart"
  - "is it safe to restart cart"
  - "cart能重启吗"
  - "cart可以重启吗"
  - "cart需要重启吗"
  - "重启cart有用吗"
  - "重启cart没用"
  - "重启cart也不行"
  - "重启cart失败"
  - "restart cart failed"
  - "cart rollback complete"
  - "cart restart ok"
  - "cart重启好了"
  - "cart重启好"
  - "thanks for the cart restart"
  - "谢谢你帮我重启cart"
  - "no restart for cart"
  - "no cart restart please"
  - "stop restarting cart"
  - "remind me to restart cart"
  - "记得重启cart"
  - "准备重启cart"
  - "cart挂了的话，重启一下"
  - "cart的数据库挂了，重启一下"
  - "cart canary is stuck, restart it"
  - "华南cart挂了，重启一下"
  - "重庆的cart挂了，重启一下"
  - "cart is stuck in frankfurt, restart it"
  - "it worked in staging, restart cart"
  - "roll back cart to yesterday's version"
  - "roll back cart 2 versions"
  - "roll back cart config"
  - "roll back cart to prod"
  - "roll out cart"
  - "roll cart forward"
  - "rollout cart"
  - "restart cart logs"
  - "kubectl scale deploy cart --replicas=3 --current-replicas=2"
  - "kubectl rollout restart deploy cart -n shop --context mars"
  - "kubectl rollout history deploy/cart"
  - "kubectl rollout pause deploy/cart"
  - "don't run kubectl rollout restart deploy/cart"
  - "cart back up"
  - "cart is back up to 5"
  - "cart up to 5 pods now"
  - "cart at 5 replicas"
  - "cart down to 2 pods"
  - "cart只剩2个副本"
  - "cart掉到2个副本"
  - "cart少2个副本"
  - "cart 5"
  - "restart cart, it's scheduled for midnight"
  - "restart cart, traffic is low at 3am"
  - "今晚流量低的时候重启cart"
  - "重启cart，流量下来再说"
  - "重启cart，配置还没改完先等等"
  - "don't confirm E7.2"
  - "did you confirm E7.2?"
  - "confirm E7.2?"
  - "confirm E7.2 tomorrow"
  - "confirm E7.2 but make it 3"
  - "能确认 E7.2 吗"
  - "确认下 E7"
  - "\"confirm E7.2\""
  - "confirmed E7.2"
  - "确认 E7.2 了"
  - "restart cart, sorry, and checkout"
  - "scale cart up 2x in 5m"
  - "give cart 80% cpu for 5m"
  - "recover cart from backup"
  - "恢复cart的数据"
  - "drill cart"
  - "break cart"
  - "break cart's cpu limit"
  - "scale redis-cache to zero in dev for the night"
  - "把生产的checkout回滚到v12"
  - "刚才谁重启了cart"
  - "cart扩到5，内存4G"
  - "restart cart and the cache"
  - "abort! stop the cpu test on cart"
  - "restart cart, errors permitting"
  - "restart cart as long as traffic is low"
  - "restart cart, as long as traffic is low"
  - "restart cart, should errors continue"
  - "restart cart, following the deploy"
  - "重启cart，流量低了再操作"
  - "重启cart，配置生效后"
  - "cart扩到10，订单服务也不够了"
  - "restart cart, just the broken pod"
  - "restart cart, the stuck one"
  - "重启cart，卡住的那个pod"
  - "重启cart，只重启异常的"
  - "rollback cart, the version before the bad one"
  - "scale cart to 10, more if errors continue"
  - "kill a cart pod, the one that is leaking"
  - "cart扩到10，高峰期间"
  - "scale cart to 20 during the sale"
  - "scale cart to 20, during the sale"
  - "restart cart, in the maintenance window"
  - "维护窗口，重启cart"

# Each is a request, and the feedback on its card.
unclear_feedback:
  - ["cart加5个副本", "改成3个"]
  - ["cart扩到8", "再加2个"]
  - ["scale cart to 8", "half that"]
  - ["scale cart to 8", "not 8"]
  - ["scale cart to 8", "wait 10 minutes"]
  - ["cart扩到8", "10分钟后"]
  - ["scale cart to 8", "at 5"]
  - ["restart cart", "also checkout"]
  - ["restart cart", "checkout too"]
  - ["restart cart", "checkout也要"]
  - ["restart cart in prod", "and staging"]
  - ["restart cart", "not in prod"]
  - ["restart cart", "华南"]
  - ["scale cart to 8", "why 8?"]
  - ["scale cart to 8", "8?"]
  - ["scale cart to 8", "prod?"]
  - ["restart cart", "cart is fine"]
  - ["scale cart to 8", "we already have 5"]
