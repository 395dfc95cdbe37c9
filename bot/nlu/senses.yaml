# What a word means here, told by the words around it. The first rule that fits wins.
#
#   word     a key of the lexicon. Rules for the word's first meaning are tried before those for its second
#   means    the kind, or `kind=value`, that it then has
#   as_in    an example, which the tests run
#   last     what stands before the word, nearest first
#   next     what stands after it, nearest first
#   is       what the word itself is
#   with     what the message has, anywhere. Each term has to be there
#   without  what it does not have
#   only     all that it has
#   opening  its first word that matters
#   staged   whether it plainly asks for a drill
#   at_most  a limit on the word's value
#
# A term is kinds joined by `|`. `~kind` also counts second meanings, `!term` is anything else, and `term*` skips any
# run of such words. Names in capitals are the groups of `senses.py`. Of a list of patterns, all have to fit.

faults:
  - {word: complaint, means: fault, is: ~fault, staged: true, as_in: simulate a crashloop on cart}
  - {word: complaint, means: fault, is: ~fault, last: of* latency, next: "!copula", as_in: add 200ms of lag to cart}
  - {word: complaint, means: fault, is: ~fault, next: NAMES, with: latency, as_in: lag cart by 200ms}
  - {word: complaint, means: fault, is: ~fault, last: PADDING* START, next: NAMES|in* by duration,
     as_in: lag cart by 2s}
  - {word: exclaiming, means: fault, is: ~fault, next: COUNT|article|half, as_in: shoot two cart pods}
  # A pod that is deleted by name, or for a reason, is not part of a drill.
  - {word: deleting, means: fault, is: ~fault, with: pods random, without: fault, as_in: 随机删除 cart 的一个 Pod}
  - {word: deleting, means: fault, is: ~fault, with: pods drill|~probing COUNT|article, without: fault,
     as_in: 演练，删掉 cart 两个 pod}
  - {word: deleting, means: fault, is: ~fault, last: ~staged, as_in: inject delete on cart}

causing a fault:
  - {word: failing, means: inject, last: &fault strain|of|to|~owing|~becoming* ~fault, staged: true,
     without: ~resource, as_in: make dns lookups fail for cart}
  - {word: failing, means: inject, last: NAMES* ~causing, next: ~owning|filler* fault, staged: true, without: ~resource,
     as_in: make cart fail its image pull}
  - {word: straining, means: inject, last: *fault, staged: true, as_in: 模拟 cart 的 CPU 飙高}
  - {word: blunt, means: inject, is: fault, next: NAMES|of* ~topic, as_in: knock out name resolution for cart}
  - {word: impairing, means: inject, last: &opens polite|filler|modal* START|request, next: &aimed filler* NAMES|fault,
     with: fault at|for|duration, as_in: stall cart with 450ms of latency}
  # Unasked, CPU 拉到 90% tells.
  - {word: pushing, means: inject, is: set, with: ~resource percent to ~request|~urge|~probing|~drill,
     as_in: cart 的 CPU 给我拉到七成}
  - {word: pushing, means: inject, is: set, last: PADDING* nothing, with: ~resource percent to,
     as_in: drive cpu on cart to 90%}
  - {word: heightening, means: set, last: strain, next: to percent, with: urge|request,
     as_in: 把 cart 的 CPU 使用率提升到 70%}
  - {word: arranging, means: run, next: PADDING|QUANTITIES* drill, as_in: create a drill}
  - {word: arranging, means: run, next: PADDING|QUANTITIES|full* fault|strain, with: strain|full,
     as_in: apply memory pressure}
  # "Apply more memory" asks for resources.
  - {word: arranging, means: run, next: [PADDING|QUANTITIES* fault, "PADDING|QUANTITIES* !~resource"],
     as_in: apply 5% packet loss}
  - {word: causing, means: because, last: NAMES|urge* REMEDIES, next: "!nothing", as_in: 重启 cart 让它加载}
  - {word: causing, means: urge, is: copula, last: *opens, next: *aimed, with: inject,
     as_in: have cart lose 35% of its packets}
  - {word: inducing, means: urge, next: filler* NAMES, with: ~fault, as_in: 使 cart 出现 DNS 异常}
  - {word: allowing, means: urge, with: node|fault, as_in: let node-1 take pods again}
  - {word: mounting, means: urge, next: percent|latency|fault, as_in: cart 上个 65% 的 CPU 压力}
  - {word: beginning, means: copula, last: NAMES|fault, staged: false, as_in: cart 开始丢包}
  - {word: testing, means: drill, last: request, next: NAMES in|at, with: fault,
     as_in: please test cart under 40% packet loss}
  - {word: pushing, means: inject, is: for, last: fault, next: to percent, with: urge|request|~probing,
     as_in: 把 CPU 跑到 90%}
  - {word: pushing, means: inject, is: symptom, last: fault, next: to percent, with: urge|request,
     as_in: 把磁盘堆到九成}
  - {word: pushing, means: inject, is: scale, last: PADDING* nothing, with: ~resource to percent duration,
     as_in: crank cpu to 90% for 2 min}

describing a drill:
  - {word: straining, means: filler, last: percent to, with: inject|run|set|drill, without: aspect|past|copula,
     as_in: fill the disk to 90% full}
  - {word: situation, means: filler, last: *fault, staged: true, as_in: 模拟 cart 丢包的情况}
  - {word: becoming, means: filler, staged: true, with: ~staged|~causing, as_in: 让 cart 出现丢包}
  - {word: testing, means: strain, last: filler* fault|strain|inject|duration|stop, as_in: stop the cpu test}
  - {word: dosing, means: filler, with: latency fault, as_in: 300ms of extra latency}
  - {word: attaining, means: to, last: inject* fault|strain, staged: true, as_in: 模拟内存使用率达到 85%}
  - {word: housing, means: filler, next: of* fault|logs|inject|full, as_in: 容器 CPU 打满}
  - {word: placing, means: filler, with: node fault|recover, as_in: 让 node-1 不再接受新 Pod 调度}
  - {word: intensity, means: doubt, next: scale|set|step|to* QUANTITIES of|filler* pods,
     as_in: 强度降到一半的 pod}
  - {word: owing, means: filler, with: fault, staged: true, as_in: 模拟 cart 因镜像不存在而无法启动}
  - {word: flagging, means: set, last: PADDING* START, next: filler* node, as_in: flag node-1 as unschedulable}
  - {word: reprise, means: for, is: unknown, next: duration END, with: fault urge|request, as_in: 给 cart 丢包丢三分钟}
  - {word: anew, means: filler, last: START, next: NAMES|urge|fault, with: fault, without: aspect,
     as_in: 这次 cart 压 CPU}
  - {word: flow, means: strain, last: NAMES|filler|in* fault PADDING* START, next: NAMES|in|for|to* by, with: latency,
     as_in: delay cart traffic by 60ms}
  - {word: affecting, means: in, next: filler* NAMES, staged: true, with: ~staged, as_in: inject a delay affecting cart}
  - {word: among, means: random, next: of* count|percent|half, as_in: 其中 2 个 pod}
  - {word: affecting, means: filler, next: COUNT|half|percent of* pods, with: fault, as_in: 注入丢包，影响 1 个 pod}
  - {word: affecting, means: filler, last: pods, next: END, with: urge, as_in: 只对一半的 pod 生效}
  - {word: scale|step, means: excess, next: some END, with: percent|latency, without: NAMES|pods, as_in: 调低点，55%}

ending a drill:
  - {word: switching, means: stop, as_in: turn off all the chaos,
     next: [PADDING|NAMES|all* fault|drill, "PADDING|NAMES|all* !~resource|~topic|~blunt"]}
  - {word: doubt, means: filler, last: drill, next: stop filler* after duration, as_in: the drill should end after 4m}
  - {word: well, means: filler, last: recover, next: close, as_in: cart 恢复正常吧}
  - {word: stop, means: recover, last: PADDING* break, next: PADDING|close* nothing, with: drill symptom,
     without: ~outage|not|NAMES, as_in: 演练影响到用户了，马上停}
  - {word: concluded, means: occasion, with: recover|stop|undo, as_in: "node-1 is fixed, uncordon it"}
  - {word: stop, means: unsupported, last: filler|past* pods|part, next: END|of, with: ~staged, as_in: 模拟 Pod 被终止}

scaling:
  - {word: inject|symptom, means: set, next: to count, with: urge|request, without: fault|drill|metric|aspect,
     as_in: 把实例压到 3 个}
  - {word: stop, means: scale=down, next: to COUNT pods, without: fault|drill, as_in: 把 cart 停到 0 副本}
  - {word: capacity, means: pods, last: of* service, with: factor, without: fault|aspect, as_in: cart 容量加倍}
  - {word: ebbing, means: back, last: after duration break, next: END, with: scale|factor, as_in: 扩到 8，两小时后回落}
  - {word: editing, means: set, with: pods to COUNT, without: version|revision|fault, as_in: update replicas to 5}
  - {word: pinning, means: set, last: PADDING* START, next: NAMES|in* at, with: pods, as_in: hold cart at 9 replicas}
  - {word: raising, means: scale, last: START|request, next: service, as_in: up cart to 9}
  - {word: shedding, means: step=down, next: NAMES|of* COUNT, without: drill|fault|node, as_in: cart 撤掉 2 个副本}
  - {word: dropping, means: step=down, next: number|article pods from, as_in: drop one replica from cart}
  - {word: extend, means: step=up, next: count, with: pods, as_in: 给 cart 续两个副本}
  - {word: inward, means: way=down, last: NAMES* scale, next: service* by|to, as_in: scale cart in by 3}
  - {word: fresh, means: pods, with: node|step, as_in: add 2 new pods}
  - {word: classifier, means: article, next: NAMES|of* pods, as_in: 加个副本}
  - {word: several, means: some, last: scale|step|fault, without: mark, as_in: cart 少跑几个}
  - {word: retargeting, means: set, next: NAMES* from COUNT, as_in: move cart from 8 replicas to 14}
  - {word: lifting, means: scale=up, next: NAMES* to COUNT pods, as_in: lift cart to 9 replicas}

the size to end at:
  - {word: reaching, means: past, is: polite, last: NAMES, without: urge|request|pods|close, as_in: cart 收到 5 个}
  - {word: reaching, means: to, last: service|pods|COUNT, next: COUNT, as_in: cart 提到 8 个}
  - {word: reaching, means: to, last: break, next: count, as_in: 量小，收到 4 个}
  - {word: reaching, means: to, last: strain|fault, next: QUANTITIES, as_in: 强度提到 70%}
  - {word: needing, means: to, next: COUNT of service, as_in: i need 14 of cart}
  - {word: needing, means: to, next: COUNT END, with: ~pods|~present, as_in: "cart is on 2 pods, we need 6"}
  - {word: resulting, means: to, next: filler* COUNT END|pods, as_in: change cart so that it runs 4 replicas}
  - {word: running, means: to, next: count, with: urge|request, as_in: 让 cart 跑 3 个副本}
  - {word: keeping, means: to, next: count END|pods, as_in: cart 只要 2 个副本}
  - {word: obliging, means: to, next: COUNT, with: request, without: mark, as_in: "cart should run 4 pods, make it so"}
  - {word: instrument, means: to, next: COUNT, only: COUNT|PADDING|and|at|pods, as_in: "and with 5?"}
  - {word: goal, means: to, next: filler* COUNT END|pods, with: scale, as_in: cart 扩容，目标 27}
  - {word: running, means: to, next: count pods, with: duration ~staying, without: past|aspect|copula,
     as_in: cart 维持在 8 个副本，两小时}
  - {word: having, means: to, last: NAMES, next: filler* COUNT pods, with: ~ensuring,
     as_in: make sure cart has 4 replicas}
  - {word: pushing, means: set, is: for, next: to count, with: urge|request, as_in: 把 cart 撑到 22 个}

restarting and rolling back:
  - {word: starting, means: run, next: PADDING* REMEDIES, as_in: trigger a restart}
  - {word: stepwise, means: filler, with: restart, as_in: cart 挨个重启}
  - {word: kind, means: kind, last: VERBS, next: service, as_in: restart deployment cart}
  - {word: swapping, means: set, without: COUNT|revision, as_in: switch to staging}
  - {word: shedding, means: rollback, last: NAMES|PADDING* version, without: &dosed drill|fault|inject|QUANTITIES,
     as_in: 刚发的版本撤掉}
  - {word: shedding, means: rollback, next: NAMES|PADDING* version, without: *dosed, as_in: 撤掉 cart 的这次发布}
  - {word: undo, means: rollback, with: version symptom, without: metric|drill|fault|QUANTITIES,
     as_in: "bad deploy, undo it"}
  - {word: undo, means: rollback, last: "!rollback", next: filler* break, with: rollback, without: drill|fault,
     as_in: 撤回来，回滚}
  - {word: reshipping, means: rollback, next: filler* ~earlier, as_in: redeploy the previous version}
  - {word: shipping, means: unsupported, last: PADDING* START, next: PADDING* NAMES|version|revision,
     without: VERBS|symptom, as_in: release cart}
  - {word: time, means: ticket, last: ~definite, next: NAMES* version, as_in: the 11:30 release}
  - {word: time, means: ticket, next: time* ~shipped of, with: rollback, as_in: 回滚下午 3 点上的 cart}
  - {word: to, means: of, last: version, next: filler* service, as_in: revert the latest update to cart}
  - {word: copula|whether, means: filler, last: number|revision, next: [filler* version, filler* ~outcome],
     as_in: 27 was the last good one}
  - {word: duration, means: ticket, next: ~ago ~shipped of, with: rollback, as_in: 回滚十分钟前上的 cart}
  - {word: ago, means: ticket, last: duration, next: ~shipped of, with: rollback, as_in: 回滚十分钟前上的 cart}
  - {word: returned, means: copula, last: version, next: END, without: VERBS|request, as_in: cart new version back}
  - {word: number, means: revision, is: ~edition, last: to back, as_in: cart 回到 12 版}
  - {word: mending, means: unsupported, last: PADDING* START, next: filler* TARGETS, as_in: fix cart}

conditions:
  - {word: afterwards, means: condition, last: &told "break break* !polite|nothing", next: PADDING|NAMES* REMEDIES,
     without: symptom, as_in: 发布结束了，再重启}
  - {word: afterwards, means: condition, last: *told, next: PADDING|NAMES* REMEDIES, with: ~easing,
     as_in: 流量回落了，再缩容}
  - {word: sequel, means: condition, next: END, with: time, as_in: "sale tomorrow, scale up then"}
  - {word: sequel, means: condition, last: break, next: REMEDIES, with: symptom, as_in: "errors climb, then roll back"}
  - {word: dating, means: condition, last: occasion, next: END, as_in: 扩到 10，国庆那天}
  - {word: within, means: condition, last: duration, as_in: 10 分钟内重启}
  - {word: lull, means: occasion, next: aspect break, without: ~afterwards, as_in: 低峰期了，缩到 2}
  - {word: lull, means: occasion, last: ~pronoun|~present, next: break, without: ~afterwards, as_in: 现在低峰，缩到 2}
  - {word: keeping, means: filler, next: DOSE filler* END, as_in: 只要半小时}
  # With nothing before it that could be a condition, 就 adds nothing.
  - {word: thereupon, means: filler, last: VERBS, next: not, as_in: 回滚就不必了}
  - {word: thereupon, means: filler, last: nothing|for|polite|~present, next: "!not", as_in: 现在就重启}
  - {word: thereupon, means: filler, last: END, as_in: 不用那么多，就 5 个,
     next: [set* NAMES|QUANTITIES, NAMES|QUANTITIES|PADDING|pods|set* END]}
  - {word: habitual, means: copula, last: strain|metric|fault, next: percent, as_in: 利用率才 12%}
  - {word: habitual, means: filler, last: ~present, next: COUNT, as_in: 目前才 3 个}

denials and what-ifs:
  - {word: skipping, means: plea, is: except, next: filler* plea|confirm, as_in: skip the confirm}
  - {word: skipping, means: not, next: NAMES|filler* restart|rollback, as_in: skip the restart}
  - {word: leaving, means: not, next: NAMES|in|filler* at, as_in: leave cart at 6}
  - {word: distal, means: except, last: "!START", next: "filler|of* !NAMES", with: not REMEDIES,
     as_in: 别重启 cart，回滚那个}
  - {word: staged, means: whatif, next: PADDING* REMEDIES, with: whatif|if,
     as_in: "simulate scaling cart, dry run"}
  - {word: staged, means: whatif, next: PADDING* END, with: if, without: fault|drill, as_in: 假如扩到 8 个，先模拟下}
  - {word: moving, means: set, next: way* to|at COUNT, with: whatif, as_in: "what if cart went to 40?"}
  - {word: holding, means: whatif, with: whatif, as_in: 只预览，先别动}
  - {word: consequence, means: filler, next: PADDING|which* END, with: whatif, as_in: "what would that change?"}
  # An order may rest on a plan, and then asks for no what-if.
  - {word: planning, means: doubt, last: "PADDING|look|set* !START", next: &more "PADDING* !nothing",
     as_in: per the plan restart cart}
  - {word: planning, means: doubt, next: [for* past|after|aspect|copula|filler, *more], as_in: 评估过了，重启 cart}
  - {word: leaving, means: not, next: NAMES|in|filler* ~alone, as_in: leave cart alone}

corrections:
  - {word: replacing, means: correction, as_in: "scratch that, 12",
     next: [HEDGE* QUANTITIES, "HEDGE* !duration", "!~pointing"]}
  - {word: replacing, means: correction, as_in: 等下，是 checkout,
     next: [break* ~affirming, HEDGE|REMEDIES* NAMES HEDGE|NAMES|close* nothing]}
  - {word: excess, means: correction, last: polite|filler* break DOSE, next: aspect* break for|set|to|filler* DOSE END,
     with: fault, as_in: 丢包 80%，太多了，30%}
  - {word: preferring, means: copula, next: symptom, as_in: cart 还是报错}
  - {word: preferring, means: filler, last: NAMES, next: PADDING* REMEDIES, with: close, as_in: cart 还是回滚吧}
  - {word: preferring, means: filler, last: nothing, next: set, without: mark, as_in: 还是改回 9 个}
  - {word: preferring, means: correction, last: break* withdraw|correction, as_in: 等等，还是 6 个}
  - {word: preferring, means: correction, last: START|filler|polite, with: close, as_in: 还是 6 个吧}
  - {word: amiss, means: symptom, last: filler* metric, with: REMEDIES, as_in: 金额不对，回滚}
  # After an order, "my bad" takes it back.
  - {word: apology, means: polite, next: break* nothing, with: NAMES|QUANTITIES, without: CHANGE,
     as_in: "prod-north, my bad"}
  - {word: afterthought, means: filler, last: "!break", next: nothing, as_in: four of them actually}
  - {word: aspect, means: filler, last: correction, as_in: 写错啦，是 cart}
  - {word: aspect, means: filler, last: excess polite|filler* break DOSE, next: break, as_in: 80%，太多了，30%}
  - {word: label, means: filler, next: filler|aspect* correction, as_in: 节点弄错了}
  - {word: culpable, means: filler, with: correction, as_in: "sorry, node-2 is the bad one"}
  # With nothing to correct, 重启的是 cart tells what was done.
  - {word: nominal, means: filler, last: REMEDIES, next: ~affirming, with: correction|not, without: subject|past,
     as_in: 弄错了，重启的是 cart}

feedback:
  - {word: retargeting, means: set, next: filler* to, without: service|node|pods, as_in: move it to dev}
  - {word: to, means: filler, last: set, next: PADDING* REMEDIES, as_in: 改成回滚}
  - {word: aspect, means: filler, last: ~outcome QUANTITIES, next: END, without: NAMES|VERBS, as_in: 七个好了}
  - {word: inverting, means: filler, last: ~goal filler* START|correction, next: NAMES|QUANTITIES,
     as_in: target is cart}
  - {word: inverting, means: filler, last: filler filler* START|correction, next: PLACES END, as_in: env is dev}
  - {word: random, means: set, next: PLACES END, without: VERBS|pods, as_in: 环境选生产}
  - {word: selecting, means: filler, next: in PLACES END, without: VERBS, as_in: the one in dev}
  - {word: pronoun, means: filler, next: NAMES NAMES|PADDING* END, as_in: it's checkout}
  - {word: pointing, means: filler, last: PLACES PLACES* ~definite, next: PADDING* END, as_in: the staging one}
  - {word: obliging, means: filler, last: START|label|filler|correction, as_in: should be dev,
     next: [in* PLACES|QUANTITIES|service, NAMES|QUANTITIES|in* nothing]}
  - {word: opining, means: filler, next: QUANTITIES pods* ~preferable, as_in: i think 10 is better}
  - {word: subject, means: filler, next: ~opining QUANTITIES pods* ~preferable, as_in: 我觉得 10 个比较好}
  - {word: aspect, means: filler, last: NAMES NAMES* ~affirming START, next: nothing, as_in: 是结账服务啦}
  - {word: to, means: filler, last: ~goal filler* set, next: NAMES END, as_in: change the target to checkout}

reasons:
  - {word: duration, means: symptom, is: "!~lifetime", at_most: 30, as_in: p99 at 4s,
     last: [at|to|copula* metric, "at|to|copula* !~fault"]}
  - {word: subject|request, means: because, last: break, next: request* ~probing, with: fault,
     as_in: 杀个 pod，我验下告警}
  - {word: subject|request, means: because, last: break, with: fault,
     next: request* ~watching urge|filler* metric|whether|~mechanism,
     without: logs|events|status|diagnose, as_in: 杀个 pod，我看下告警}
  - {word: watching, means: because, last: subject|request subject* break, with: fault,
     next: urge|filler* metric|whether|~mechanism,
     without: logs|events|status|diagnose, as_in: "kill a pod, i'd like to see it heal"}
  - {word: mechanism, means: metric, last: filler|of|NAMES* because|~watching, as_in: to verify failover}
  - {word: number, means: time, last: at copula* occasion, next: END, at_most: 12, without: scale|step|pods|to,
     as_in: kernel patch at 4}
  - {word: upcoming, means: time, last: START, next: filler|copula* occasion aspect* END, as_in: 待会要换盘}
  - {word: upcoming, means: time, last: copula* occasion filler* START, next: END, as_in: the sale is soon}
  - {word: testers, means: subject, last: START, next: past|said, as_in: qa found a blocker}
  - {word: falling, means: symptom, last: metric, as_in: 成功率掉了}
  - {word: mechanism, means: subject, last: filler* START|NAMES, next: ~participle|past, as_in: hpa scaled cart to 14}
  - {word: costly, means: symptom, last: NAMES|filler|copula|metric* nothing, as_in: 太贵了，cart 缩到 2}
  - {word: gateway, means: symptom, last: past|copula|symptom|metric, next: "!pods", as_in: cart is throwing 503}
  - {word: gateway, means: symptom, last: service, next: aspect, as_in: cart 502 了}
  - {word: downed, means: symptom, last: TARGETS NAMES* START|ticket, next: break, as_in: "cart down, restart it"}
  - {word: ubiquitous, means: copula, last: symptom, as_in: errors everywhere}
  - {word: arrow, means: break, next: VERBS, as_in: cart is stuck -> restart}

questions:
  - {word: puzzled, means: diagnose, with: symptom|volume|percent, as_in: cart 挂了，啥情况}
  - {word: cause, means: diagnose, next: PADDING|close|which* nothing, with: look|which|request, as_in: 帮忙看看原因}
  - {word: wish, means: copula, is: look, last: copula, without: mark|request, as_in: cart will get through it}
  - {word: usage, means: help, only: PADDING|look|strain, as_in: show usage}
  - {word: progressive, means: past, last: subject, next: look, as_in: 我在查}
  - {word: needing, means: look, next: NAMES|of|filler* ~resource|~metric, with: NAMES ~usage|~metric,
     without: percent|latency|COUNT|inject|full|drill|~staged|scale|step|REMEDIES|~testing,
     as_in: can i get cart cpu usage}
  - {word: glancing, means: look, with: status|logs|events, without: symptom, as_in: 查查 cart 的状态}
  - {word: curious, means: look, with: logs|events|status, without: VERBS, as_in: i want to see the logs}
  - {word: manual, means: unknown, with: &acting run|quote|VERBS, without: &asking task|which|mark|look|diagnose,
     as_in: 进容器执行个命令}
  - {word: chore, means: metric, with: *acting, without: *asking, as_in: 别重启，上面还有任务}
  - {word: salute, means: greeting, last: nothing, next: ~audience, as_in: morning team}

padding:
  - {word: space, means: filler, last: namespace, as_in: shop 空间的 cart}
  - {word: needful, means: filler, last: NAMES, next: urge* REMEDIES, as_in: cart 得重启一下}
  - {word: limiting, means: filler, is: unknown, last: not, as_in: 别光重启}
  - {word: meanwhile, means: close, last: NAMES|urge|aspect* REMEDIES|COUNT, with: ~firstly, as_in: 先重启再说}
  - {word: roughly, means: filler, next: filler|for* duration, as_in: for about 5 minutes}
  - {word: roughly, means: filler, last: duration, next: END, as_in: 十分钟左右}
  - {word: trailing, means: filler, last: duration, as_in: two minutes long}
  - {word: hesitating, means: filler, next: QUANTITIES|request, as_in: kill like two pods}
  - {word: owning, means: filler, last: to|of|fault|inject|full|~failing, as_in: to its last version}
  - {word: attribute, means: filler, next: END|in|drill, as_in: the cart running in dev}
  - {word: attribute, means: filler, last: COUNT, next: pods, as_in: 8 running pods}
  - {word: attribute, means: filler, next: at COUNT pods, with: ~needing, as_in: we need cart running with 4 replicas}
  - {word: directional, means: filler, last: pods* COUNT, as_in: 缩两个下来}
  - {word: impatient, means: filler, last: "NAMES|in|filler* !of", next: END, opening: REMEDIES, without: ~inflected,
     as_in: restart cart already}
  - {word: watching, means: filler, last: QUANTITIES|urge|fault|pods, next: END, with: to|ACT, as_in: 压五分钟看看}
