
# Changes
restart: >-
  restart, reboot, bounce, recycle, cycle, rolling restart, rollout restart, rolling-restart, try restarting, kick,
  a restart, a bounce, a kick, a rolling restart, kick over, power cycle, power-cycle, turn off and on,
  turn off and on again, turn off and back on, a reboot, relaunch, a quick restart, a quick bounce, a quick kick,
  with a restart, with a rolling restart, via a restart, via restart, with a bounce, a fresh start, restart fresh,
  reroll, re-roll, fresh restart, a fresh restart, clean restart, a clean restart, full restart, a full restart,
  soft restart, quick bounce, off-and-on-again, close and open, reload pods, a new start, new start,
  重启, 重新启动, 滚动重启, 滚一下, 滚一遍, 滚动一下, 重起, 重开, 重启一次, 重新拉起, 重启动, 踢一下, 踢一脚, 重拉,
  重新起, 重新拉, 重新启, 踹一脚, 踹一下, 轮转重启, 滚动一遍, 滚一把, 滚一波, 滚动一把, 重新跑起来, 重新滚一遍,
  重新拉一遍, 关了再开, 熄咗再開, 熄咗佢再開, 重新開
rollback: >-
  rollback, roll back, roll-back, rollout undo, revert, back out, try rolling back, a rollback, roll it back, downgrade,
  a revert, unship, with a rollback, via rollback, via a rollback, rewind, walk back, fall back, fallback, reversion,
  rb, go back one, roll back one,
  回滚, 回退, 退回, 滚回, 回滚回, 回退回, 退回去, 滚回去, 回滚掉, 回档, 倒回, 回滚下, 降版本, 版本退回, 回撤,
  退版, 退版本, 倒退回, 撤版, 撤版本, 打回, 用返, 褪返
roll: >-
  roll
scale: scale, rescale, resize, right-size, rightsize, 扩缩容, 伸缩, 弹性伸缩
scale=up: >-
  scale up, scale out, scale-up, scaleup, upscale, bump, increase, raise, grow, boost, ramp, expand, beef up, crank,
  crank up, dial up, upsize, step up, jack up, juice, pump, pump up, fatten, bulk up, ramp up, bump up, size up,
  kick up, amp up, bulk out, fan out, can go up, top up, pad, pad out,
  扩, 扩容, 扩展, 扩大, 扩充, 调大, 调高, 提高, 提升, 扩一扩, 上调, 增大, 加大, 扩出, 扩增, 往上调, 往上扩, 扩上去,
  加码, 弹升, 副本上浮, 副本数上浮
scale=down: >-
  scale down, scale-down, downscale, shrink, reduce, decrease, lower, cut, trim, downsize, dial down, wind down,
  spin down, ramp down, pare, slim down, throttle back, chop, slash, scale-in, rein in, can come down, can go down,
  can drop, can shrink, thin, thin out, thin down, whittle, whittle down, step down, taper, taper down, pare back,
  prune, diminish,
  缩, 缩容, 缩减, 缩小, 调小, 调低, 降, 降低, 砍, 收缩, 缩一缩, 下调, 减小, 压缩, 精简, 缩编, 回收, 收回, 往下调,
  往下缩, 瘦身, 副本下浮, 副本数下浮
step=up: >-
  add, plus, +, spin up, another, tack on, throw in, slap, slap on, chuck, toss, toss in, bolt on, stack on, pile on,
  add on, top up with, tack, stand up, fire up, start up, wedge, sprinkle, slip in,
  加, 增加, 添加, 新增, 追加, 补, 多加, 多开, 多起, 加上, 增, 再来, 多来, 多拉, 多给, 多搞, 多整, 多弄, 多上, 再起,
  再开, 再拉, 再上, 再给, 多扩, 补上, 添, 加开, 多跑, 多放, 多补, 再补, 再添, 增配, 加派, 多配, 多出, 叠加, 掺, 掺入,
  附加
step=down: >-
  remove, minus, take away, knock off, take off, shed, subtract, get rid of, shave, shave off, lop off, chop off,
  trim off, peel off, drop off, strip, drop, retire, lose, cut,
  减, 减少, 减掉, 去掉, 缩掉, 砍掉, 下掉, 少开, 减去, 拿掉, 削, 削减, 裁掉, 裁, 少跑, 少起, 少放, 少要, 缩去, 裁减,
  减走, 撤掉, 下线, 撤, 释放, 收掉, 移除
set: >-
  set, change, adjust, take, bring, put, push, make, give, drop, go, throw, mark, need, needs, want, go with, leave,
  dial, turn, park, let's say, let's go with, let's make, extend to, limit to, restrict to, configure, modify,
  alter, retarget, provision, shorten to, lengthen to, narrow to, drive, limit that to, limit it to, limit this to,
  restrict it to, restrict that to, point, aim, redirect, wind, ease, nudge, tune, tweak, settle on, touch, apply it to,
  apply that to, apply this to, do it on, do it in, run it on, run it in, try it on, try it in, better make, best make,
  better do, tone, stretch, going, round, only affect, only hit, only target, only touch, time-box, timebox, time box,
  cap at, have, flag,
  改, 调, 调整, 设, 设置, 修改, 换, 变, 拉, 提, 开, 升, 标记, 置, 需要, 整, 限定, 设定, 更改, 调节, 改用, 换用, 定,
  敲定, 指定一下, 指定为, 指定成, 指定到, 指定下, 动, 放, 往下压, 抬, 抬高, 推高, 让, 使, 使得, 令
factor=2: >-
  double, twice the, twice as much, twice as many, twice its size, twice its current size, twice the size,
  twice the current size, double its size, dbl, duplicate the number of, dubble,
  翻倍, 翻一倍, 翻一番, 翻番, 加倍, 翻个倍, 双倍, 翻翻, 翻一翻
factor=3: >-
  triple, treble, triplicate
factor=4: >-
  quadruple
factor=0.5: halve, 减半, 砍半, 对半砍, 对半, 折半, 腰斩
replicas=0: >-
  zero out,
  副本清零, 副本数清零, 副本置零, 副本数置零, 实例清零, 实例数清零, 副本归零, 副本数归零, 实例归零, 实例数归零
inject: >-
  inject, stress, burn, hammer, hog, spike, simulate, break, fill, fill up, cause, introduce, induce, trigger, peg, hit,
  blade create, blade create k8s, blade c k8s, stress test, stress-test, eat, eat up, consume, exhaust, choke, pin,
  load up, lose, thrash, slam, blast, flood, pound, emulate, mimic, fake, inflict, starve, squeeze, cook, clog, jam,
  chew up, use up, soak up, sabotage, stress out, impose, generate, exert, reproduce, subject, discard, mess with,
  mess up, screw with, rough up, torture, abuse, bully, shake up, provoke, swamp, bombard, pummel, roast, melt, inflate,
  tie up, take up, occupy, gobble, gobble up, suck up, run up, balloon, degrade, impair, disrupt, force, cram,
  stuff the, chew through, bork, pretend, stage a, stage an, stage the,
  注入, 注, 压, 加压, 施加, 模拟, 制造, 触发, 打, 填, 填充, 占用, 烧, 灌, 搞点, 来点, 拉高, 打高, 吃, 塞, 耗, 造, 引入,
  发起, 写, 写入, 来一波, 来一发, 怼, 搞挂, 弄挂, 搞坏, 弄坏, 打断, 破坏, 压一压, 压上, 吃掉, 占, 占掉, 消耗, 塞入,
  构造, 施压, 拉爆, 烧掉, 复现, 重现, 丢弃, 折腾, 祸害, 捣乱, 引发, 诱发, 打入, 灌入, 施以, 加注, 堆高, 压高, 操, 轰,
  猛压, 狠压, 挂上, 压起来, 打起来, 烧起来, 灌起来, 压上去, 顶到, 飙起来, 灌到, 堆到, 啃, 演一个
full: >-
  max out, max, saturate, full load, flat out, full blast, full throttle, to the max,
  打满, 跑满, 拉满, 压满, 占满, 填满, 写满, 吃满, 满载, 打爆, 塞满, 灌满, 干满, 顶满, 撑满, 压爆, 满负载, 满负荷, 跑到满
strain: >-
  pressure, load, high, usage, fullload, network, utilization, utilisation, contention, heavy, from the network,
  from network, effects, its effects, network traffic, all traffic, its traffic, outgoing traffic, outbound traffic,
  egress traffic, all outgoing traffic, all outbound traffic, all network traffic, consumption, saturation, exhaustion,
  starvation,
  压力, 负载, 高负载, 高, 使用率, 占用率, 利用率, 网络, 负荷, 使用量, 强度, 已注入的, 网路, 网络流量, 比例, 百分比,
  占比, 水位, 出口流量, 出方向流量, 争抢, 资源争抢, 资源竞争
drill: >-
  drill, drills, experiment, experiments, chaos, fault, faults, injection, game day, gameday, chaos test,
  fault injection, stress run, chaos run, chaos time, chaos drill, exercise, simulation, scenario, resilience test,
  test case, fire drill, chaos monkey, chaos experiment, chaos testing, failure test, failure injection, failure drill,
  resiliency test, sim, injections, fault injections, simulations, as a drill, as an experiment, as a chaos test,
  as an exercise, fault type, experiment type,
  演练, 实验, 故障, 混沌, 演习, 故障注入, 混沌实验, 混沌工程, 场景, 试验, 模拟弱网, 弱网演练, 弱网测试, 弱网模拟, 用例,
  测试用例, 容灾演练, 攻防演练, 红蓝对抗, 韧性测试, 稳定性测试, 故障模拟, 故障测试, 混沌测试, 练练手, 练手, 练一下,
  练练, 演一下, 演一把, 搞破坏, 注入实验, 故障类型, 演练类型, 实验类型, 故障场景
recover: >-
  recover, uncordon, blade destroy, kill the drill, kill the experiment, kill the chaos, un-cordon, schedulable,
  allow scheduling, resume scheduling, re-enable scheduling, accept pods again, accept new pods again, take pods again,
  back into scheduling, back in service, back into service, back in rotation, back into rotation, enable scheduling,
  lift the cordon, remove the cordon, undo the cordon, open back up, open up for scheduling, open for scheduling,
  put things back, put everything back, undo everything, let pods schedule, allow pods, allow new pods,
  schedule pods again, start scheduling, stop messing with, stop playing with, restore it to normal, restore to normal,
  return it to normal, return to normal, restore the system, restore everything, put everything back to normal,
  put things back to normal, put it back to normal, can be uncordoned, can take pods again, can take new pods again,
  can go back into rotation, can be scheduled again, can accept pods again, restore the environment,
  return the system to normal, return the system to its steady state, return to steady state, restore steady state,
  restore normal operation, back in the pool, back into the pool, restore normal conditions, restore normal operations,
  back in the scheduling pool, let pods land, let it take pods again, take out the cordon, take off the cordon,
  un cordon,
  恢复, 恢复调度, 解除封锁, 取消封锁, 别压了, 不要压了, 别再压了, 别打了, 别注入了, 解封, 放开调度, 允许调度, 开启调度,
  解除隔离, 可调度, 别演了, 别演练了, 不压了, 不测了, 可以调度, 恢复可调度, 重新可调度, 解除封禁, 解除 cordon,
  取消 cordon, 撤销 cordon, 去掉 cordon, 取消不可调度, 解除不可调度, 放回调度, 重新加入调度, 启用调度, 打开调度,
  开放调度, 接收新 pod, 恢复现场, 恢复环境, 清理现场, 还原现场, 重新开放, 全部复原, 全部还原, 重新接收 pod,
  重新接受 pod, 重新接收新 pod, 恢复接收, 恢复接受, 可以重新调度, 重新允许调度, 解了封锁, 封锁解了, 封锁解掉,
  别再演练了, 不要再演练了, 别再注入了, 不要再注入了, 别再打了, 不要再压了, 不演了, 不演练了, 别再演了, 放回集群,
  放回资源池, 还原环境, 复原环境, 复原现场, 恢复稳态, 重新接活, 恢复接活, 重新接单, 不用再压了, 不用压了, 不必再压了,
  重新接受调度, 重新打开调度, 调度重新打开, 调度打开, 莫压了, 恢复排程
stop: >-
  stop, abort, end, halt, terminate, call off, clear, clean up, lift, finish, wrap up, pull the plug on, pull the plug,
  shut off, tear down, cease, quit, knock it off, call it off, cut it out, wind up, pull off, switch off, unload, ditch,
  call time on, bail out of, bail on, cut short, let go of, finalize, make it stop, stop everything,
  停, 停止, 停掉, 停下, 停下来, 终止, 中止, 结束, 撤, 撤掉, 解除, 清除, 清掉, 清理, 销毁, 叫停, 关掉, 移除, 收工, 收掉,
  撤下, 撤除, 中断, 停一停, 喊停, 掐掉, 消除, 终结, 到此为止, 到这为止, 告一段落, 卸, 卸掉, 卸下, 去除, 解掉, 撤走,
  到此结束, 刹车, 踩刹车, 停手, 收手, 住手, 收, 关了吧, 关一下, 关上, 不用跑了, 别跑了, 不用再跑了, 摘,
  急停, 全停, 全部停止, 掐, 掐断
early: early, ahead of schedule, ahead of time, prematurely, 提前, 提早
undo: undo, restore, yank, unwind, reverse, 撤销, 撤回, 还原, 复原
back: >-
  back, go back, current size, original size, previous size, normal size, usual size, original count, return,
  回, 回去, 回来, 原样, 原状, 切回, 退, 原来的数量, 原有规模, 原规模, 原值, 原副本数, 原有副本数
unsupported: >-
  delete, drain, destroy, wipe, purge, flush, truncate, shut down, shutdown, turn off, disable, enable, pause, resume,
  exec, ssh, apply, patch, edit, create, install, uninstall, upgrade, update, redeploy, migrate, move, taint, rm,
  autoscale, hpa, set image, promote, failover, rotate, suspend, limit, limits, notify, page, tell, scrap, decommission,
  retire, rebuild, reinstall, rename, expose, backup, snapshot, port-forward, annotate, reindex, resync, publish,
  silence, mute, snooze, divert, reroute, shell, open a shell, attach, kubectl cp, clone, restore from, dump heap,
  heap dump, thread dump, tcpdump, grant, revoke, renew, reissue, untaint, unlock, whitelist, blacklist, ban, compact,
  vacuum, archive, export to, shift traffic, open a ticket, file a ticket, heal, tune up, optimize, optimise, speed up,
  deal with, sort out, run the migration, run migrations, run a migration, run the job, run the script, log level,
  log-level, logging level, log_level, loglevel, do something, make it better, work your magic,
  删, 删除, 删掉, 下线, 排空, 清空, 关闭, 关机, 暂停, 升级, 更新, 部署, 迁移, 创建, 新建, 安装, 卸载, 扩盘, 切流, 限流,
  通知, 重建, 重装, 重置, 备份, 扩内存, 切换流量, 进到, 恢复上线, 屏蔽, 静默, 切走, 摘流量, 引流, 进入容器, 进容器,
  登进, 登录到, 抓包, 拷贝, 复制, 克隆, 授予, 开权限, 加权限, 续签, 换证书, 打标签, 打污点, 加污点, 加白, 拉黑, 封禁,
  解锁, 切主, 主从切换, 建工单, 提工单, 开通, 格式化, 扩磁盘, 清缓存, 改配置, 换镜像, 改镜像, 禁用, 启用, 挪, 迁, 搬,
  优化, 提速, 切流量, 切过去, 日志级别, 日志等级, 想想办法, 想个办法, 想办法, 收拾一下

# What a change is made of
to: >-
  to, ->, =>, total, in total, a total of, as, all the way to, to have, to run, to be at, to be running, dao,
  →, 到, 至, 成, 为, 给到, 一共, 总共, 共, 留, 只留, 只保留, 起到, 干到, 怼到, 顶到, 控制在, 上到, 延长到, 延长至,
  限制到, 变更为, 配置为, 配置成, 做到, 缩短到, 缩短至, 缩短为, 缩短成, 加长到, 拉长到, 收窄到, 定在, 配成, 配到, 翻到,
  拉升到, 固定在, 固定为, 锁定在, 弄成, 搞成, 弄到, 搞到, 弹到, 备到, 垫到, 铺到, 拔到, 凑到, 凑够, 补齐到, 补足到,
  补足, 补够, 加满到, 扩够, 码到, 放大到, 固定, 提到, 到咗, 去到, 到剩返, 剩返
at: at, with
by: >-
  by
from: from, 从, 由, 原来的
for: >-
  for, lasting, duration, hold it for, hold for, hold that for, hold it there for, keep it for, keep it there for,
  keep it that way for, leave it for, let it run for, run it for, sustained for, a period of, a duration of,
  for a period of, for a duration of, lasts, time limit, ttl, total duration, expire in, expires in, expire after,
  expires after, have it expire in, auto-expire in, let it go for, keep it running for, keep it going for,
  keep it up for, leave it on for, leave it running for, have it run for, have it last, make it last,
  持续, 保持, 维持, 跑, 顶, 撑, 时长, 时间, 为期, 持续时间, 时限, 限时, 实验时长, 演练时长, 故障时长, 有效期, 实验时间,
  演练时间, 保留时间, 保持在, 维持在, 管, 加个时限, 加个期限, 设个时限, 有效时间, 生效时长, 跑够, 跑上, 持续个, 维持个
way=up: up, out
way=down: down, 往下, 向下
more=up: more, extra, additional, moar, further
more=down: fewer, less
half: >-
  half, in half, one half, half its size, half its current size, half the size, half the current size,
  一半, 半数, 二分之一, 原来的一半, 现在的一半
some: >-
  some, a few, a couple, a couple of, several, a bunch, a little, a bit, a tad, a touch, a notch, slightly, a lot,
  a handful,
  一些, 一点, 部分, 若干, 点, 一丢丢, 一点点, 少许, 些
random: >-
  random, randomly, at random, arbitrary, selected, chosen, picked,
  随机, 随便, 任意, 挑, 选, 抽, 任选, 选取, 选择, 挑选, 抽取, 随意
all: all, every, each, 所有, 全部, 全, 都, 每个, 全量, 整组
pods: >-
  pod, pods, replica, replicas, replica count, instance, instances, copies, replica number, size, pod count,
  instance count, replicas count, capacity of, the capacity of,
  副本, 副本数, 副本数量, 实例, 实例数, 数量, 个数, pod数, pod数量, 份数, 副本个数, 副本规模, 实例数量, 容器组
# These mean something only with the other half of a phrase: "kill the cart container".
part: >-
  container, containers, process, main process, off and on, off and on again, off and back on, test, running, active,
  new pods, new pod, new replicas, new instances, like, switch, swap, shorten, lengthen, narrow, scheduling, long,
  loss of, let, hold, maintain, settle, land, alone, fix, repair, as it is, as is, as they are,
  容器, 进程, 主进程, 切断, 断开, 断掉, 隔离, 测试, 容器主进程, 容器进程, 新 pod, 新的 pod, 新副本, 新实例, 启动, 切换,
  缩短, 调度
version: >-
  version, revision, release, deploy, build, rollout, previous, prior, last, last good, last known good,
  the previous one, one version, one revision, working, stable, good, known good, latest, most recent, recent, new, old,
  earlier version, previous one, last one, prev, deployed version, previously, preceding, previously deployed, former,
  last working, we just shipped, we just deployed, we just pushed, we just released, that just went out,
  that just shipped, just shipped, shipped, today's, tonight's, this morning's, last night's, last deployment,
  latest deployment, previous deployment, most recent deployment, last change, latest change, last update,
  latest update, last upgrade, last push, latest push, what it was, what it was before, what we had before,
  the version it had before, last stable, known-good, last-known-good, one release, one build, one deploy, one step,
  one rev, a version, a release, a revision, by one version, by one revision, by one release, last good one, good one,
  stable one, working one, before this one, before the current one, prior to this one, the one before,
  the one before it,
  版本, 版, 上个, 上一个, 上一, 上一版, 上版, 前一个, 之前的, 发布, 上次发布, 上一次, 旧版本, 老版本, 稳定, 可用,
  刚才的, 刚刚的, 刚才那个, 刚发的, 刚上的, 上次的, 刚上线的, 刚发布的, 这次, 本次, 最近一次, 最新, 最新的, 最近的,
  上线, 发版, 前一版, 正常版本, 刚刚那个, 刚才那次, 那次, 旧版, 老版, 修订, 修订版, 先前, 先前的, 此前的, 前一, 前个,
  原版本, 那版, 这版, 之前那个, 之前的那个, 以前的, 原来那个, 原先的, 上线前的, 发布前的, 发布之前的, 上线之前的,
  前一版本, 上一版本, 今天的, 今晚的, 正常的版本, 好的版本, 没问题的版本, 最近一次部署, 最近的部署, 上次部署,
  上一次部署, 这次部署, 本次部署, 刚才的部署, 最新部署, 上次变更, 这次变更, 本次变更, 最近一次变更, 上次更新, 这次更新,
  最近一次更新, 这次升级, 上次升级, 本次升级, 最近一次升级, 前一次, 上回的, 升级前的, 更新前的, 变更前的, 上一个好的,
  一个版本, 一个 revision
kind=Deployment: deployment, deployments, deploy/, deployment/, deployments/, deployment.apps/, deploy
kind=StatefulSet: statefulset, statefulsets, sts, sts/, statefulset/, statefulset.apps/
kind=DaemonSet: daemonset, ds, ds/, daemonset/, daemonset.apps/
env=prod: >-
  prod, production, prd, live environment, prod env,
  生产, 线上, 正式环境, 现网, 正式, 生产线上, 产线, 正式服, 下线上
env=staging: staging, stg, stage, preprod, pre-prod, preproduction, pre-production, 预发, 预发布, 预生产
env=test: test env, test environment, test cluster, in test, on test, test环境, 测试环境, 测试集群
env=dev: dev, development, 开发
label=namespace: namespace, ns, -n, --namespace, -namespace, 命名空间, 名字空间, 名称空间
label=cluster: cluster, context, --context, -context, --cluster, region, 集群, 机房, 区域, 丛集
label=env: env, environment, 环境
label=node: >-
  node, host, worker node, k8s node, machine, box, vm,
  节点, 机器, 主机, 工作节点, 宿主机, 物理机, 虚机, 虚拟机, 服务器, 宿主

# Questions
logs: >-
  log, logs, log lines, tail, stdout, stderr, printing, logging, stack trace, stacktrace, output, console output,
  printed, logz, logfile, log file, log output, log entries, log tail, logged, traceback, tracebacks, stack traces,
  stacktraces, error messages, spitting out, spit out, writing out, syslog, last few lines, last lines,
  日志, 堆栈, 打印, 控制台输出, 标准输出, 输出了啥, 输出了什么, 输出啥, 输出什么, 输出日志, 报啥错, 报什么错, 报的啥错,
  报的什么错, 日誌, 输出内容, 控制台, 报错信息, 错误信息, 异常栈, 调用栈, 报错内容, 打了啥, 打了什么, 吐了啥, 吐了什么,
  最后几行, 最近几行
events: >-
  event, events, warnings, warning events, warning, evts, event log, event stream, event history, event list,
  k8s activity, recent activity,
  事件, 动静, 事件流, 事件列表, 事件记录, 告警事件
diagnose: >-
  why, diagnose, investigate, debug, troubleshoot, triage, root cause, what's wrong, whats wrong, what is wrong,
  look into, figure out, going on, what happened, what's up with, dig into, anything wrong, analyze, analyse,
  what wrong, wrong with, what's causing, what is causing, what broke, how come, rca, what gives, what's eating,
  what is eating, what's the matter, what's the deal, what's happening, what is happening, find out, get to the bottom,
  cause of, the cause, reason for, what's broken, what's killing, diagnosis, wtf, is up with, what's with, whats with,
  what the hell, what the heck, wth, explain, determine the cause, determine the reason, determine why,
  identify the cause, the reason for, the reason why, any clue, any clues, any idea, any ideas, any thoughts,
  no idea why, dig in, dig deeper, what's the problem, what is the problem, whats the problem, what's the issue,
  what is the issue, what went wrong, what's the cause, what is the cause, what caused, what's the reason,
  help me understand, work out why, find the cause, track down, sort out why, culprit, what's making, what is making,
  thoughts?, ideas?, what now, what's preventing, what is preventing, what's blocking, what is blocking,
  what's stopping, what is stopping, what's keeping, what is keeping, what's holding up, what's slowing,
  what is slowing, what's behind, what is behind, what's hogging, what is hogging, what's using, what triggered,
  what made, what killed, what crashed, where's the bottleneck, what's the story, what is the story, identify the issue,
  identify the problem, find the issue, find the problem, find the fault, locate the problem, spot the problem,
  pinpoint, work out what, look for the cause, poke around, have a dig, look around, take a deeper look,
  work out the problem, work out the cause, find the reason, find what's, see what's wrong, whats up with, what's off,
  what's gone wrong, what has gone wrong, what could be causing, what could cause, what's the holdup,
  what's the hold-up, what's choking, what's crashing, what's failing, what's ailing, what is going wrong,
  what's going wrong, what's the diagnosis, what am i missing, make sense of, get to the root, root-cause, root causing,
  investigation, diagnostics, diagnostic, postmortem this, chase down, run it down, hunt down, suss out, narrow down,
  drill into, delve into, any theories, any theory, any guesses, any guess, any insight, any insights, any explanation,
  what do you make of, what explains, what's responsible, where's it stuck, where is it stuck, where's the problem,
  where is the problem, sos, mayday, no clue why, not sure why, don't know why, dont know why, dunno why,
  can't tell why, can't see why, can't figure out, can't work out, no idea what, no clue what, what is reason,
  为什么, 为啥, 为何, 怎么, 咋, 怎么回事, 咋回事, 什么原因, 啥原因, 查原因, 下原因, 根因, 排查, 诊断, 分析, 定位,
  什么问题, 啥问题, 什么情况导致, 哪里出, 哪出, 啥毛病, 查查, 找原因, 找下原因, 看下原因, 啥情况导致, 出啥事, 出什么事,
  咋了, 怎么了, 原因是啥, 原因是什么, 的原因, 哪儿出, 问题在哪, 卡在哪, 查一查, 找找原因, 查明, 重启原因, 失败原因,
  异常原因, 报错原因, 啥鬼, 什么鬼, 搞什么, 闹哪样, 咋整的, 咋搞的, 是何原因, 排障, 原因?, 什么导致, 啥导致, 啥头绪,
  问题出在哪, 出在哪, 哪里的问题, 哪儿的问题, 啥缘故, 什么缘故, 何故, 症结, 病因, 啥导致的, 怎么搞的, 什么毛病, 把把脉,
  会诊, 溯源, 出了什么问题, 出了啥问题, 出了什么事, 出了啥事, 出了什么状况, 出了啥状况, 怎么办, 咋办, 咋整, 哪的问题,
  瓶颈在哪, 卡在什么, 被什么, 是谁在吃, 什么在占, 来源, 源头, 元凶, 找问题, 找下问题, 找出问题, 查问题, 查下问题, 救命,
  救救, 求救, 啥原因导致, 什么造成, 啥造成, 怎么造成, 因为啥, 因为什么, 为毛, 为嘛, 为甚, 咋会, 怎会, 哪里不对,
  哪儿不对, 哪不对, 哪里坏, 哪坏, 哪里卡, 卡哪, 慢在哪, 错在哪, 挂在哪, 坏在哪, 根源, 根本原因, 原因在哪, 原因何在,
  起因, 诱因, 缘由, 查根因, 追查, 彻查, 调查, 深挖, 研判, 剖析, 排一下, 排下, 排一排, 捋一下, 捋捋, 号号脉, 把个脉,
  把脉, 诊一下, 什么状况, 啥状况, 抽什么风, 发什么疯, 闹啥, 搞啥, 啥事儿, 怎么个事, 咋个回事, 咋肥事, 肿么了, 啥子问题,
  有头绪, 有思路, 给个思路, 给点思路, 不知道为啥, 不知道为什么, 不知道咋回事, 不知道怎么回事, 不知道啥原因,
  不知道什么原因, 不清楚原因, 原因不明, 搞不懂, 想不通, 谁的锅, 啥锅, 哪里漏, 哪儿漏, 哪里慢, 哪里错, 哪里报, 哪个环节,
  找找问题, 看看问题, 看下问题, 查因
status: >-
  status, state, health, healthy, ready, alive, how many, how's, how is, how are, describe, rollout status, get pods,
  get pod, doing ok, sitrep, summarize, summarise, condition of, overview of, verify whether, check whether,
  confirm whether, uptime, doing okay, doing alright, doing all right, doing fine, holding up, still up, how's it going,
  hows, how goes, progress, rundown, where's, where is, where are, where do we stand, replica-wise, how do things look,
  how did, which version, what version, which revision, what revision, how far along, how far, any update on, update on,
  news on, rollout history, top pods, top pod, top node, top nodes, get deploy, get deployment, get all, still alive,
  still kicking, still standing, up or down, in good shape, what shape, vitals, pulse, health check on, healthcheck on,
  status check, sit rep, lowdown, snapshot of, summary of, quick summary, how's things, how are things, how we looking,
  how are we looking, faring, holding steady, ready count, what image, which image, image tag, what tag, which tag,
  what's deployed, what is deployed, what's live, rolled out yet, back up yet, up yet, picture of, current picture,
  big picture,
  状态, 情况, 健康, 几个, 多少, 怎么样, 咋样, 如何, 活, 正常, 就绪, 进度, 次数, 还好, 还在, 跑着, 概况, 现状, 状况,
  巡检, 啥情况, 什么情况, 起来没, 起来了没, 起来了吗, 还活着, 稳不稳, 几台, 几份, 哪个版本, 什么版本, 啥版本, 进展,
  近况, 体检, 挂没挂, 死没死, 活没活, 通不通, 好没好, 起没起, 起没起来, 卡不卡, 慢不慢, 忙不忙, 正不正常, 健不健康,
  有没有事, 有事没, 没事吧, 还在不在, 恢没恢复, 成没成功, 生没生效, 哪版, 哪一版, 几号版本, 到哪一步, 到哪步, 到哪了,
  到哪儿了, 走到哪, 进行到哪, 到啥程度, 历史版本, 发布历史, 版本历史, 几副本, 几实例, 起来了不, 起来没有, 喘气, 还喘气,
  还行吗, 还行不, 好着没, 好使吗, 好使不, 稳吗, 稳了吗, 稳住了吗, 妥了吗, 运行情况, 运行状态, 运行状况, 健康度, 存活,
  在线吗, 在不在线, 就绪数, 可用副本, 跑了几个, 起了几个, 啥样, 什么样, 怎样了, 咋个样, 概览, 总览, 详情, 基本信息,
  哪个镜像, 什么镜像, 啥镜像, 跑的哪, 发完没, 滚完没, 齐不齐, 齐了没, 齐没齐, 全不全, 在不在跑, 好不好使, 到没到位,
  就没就绪
look: >-
  show, check, look, see, list, view, get, fetch, pull, take a look, have a look, grab, dump, print, send me, peek,
  glance, display, retrieve, provide, gimme, tell me, let me see, pull up, inspect, look at, look up, lemme see,
  walk me through, talk me through, watch, observe, eyeball, check on, check in on, a read on, a look at, eyes on,
  have a peek, run down,
  看, 查, 查看, 查询, 检查, 捞, 瞅, 列出, 确认下, 确认一下, 看一眼, 看看, 瞧, 发我, 发一下, 瞄, 瞄一眼, 瞅瞅, 瞅一眼,
  瞧瞧, 获取, 展示, 显示, 调取, 拉取, 导出, 提供, 扒, 告诉我, 调出来, 调出, 拉出来, 捞出来, 发出来, 打出来,
  贴出来, 导出来, 翻出来, 列出来, 贴一下, 贴下, 报一下, 报下, 汇报, 汇报下, 说一下, 说说, 讲讲, 过一眼, 扫一眼, 瞟一眼,
  搂一眼, 盘点, 确认一眼, 核实, 核对, 算算, 算一下, 算下, 瞜一眼, 看一看, 过一下, 盯一眼, 找出来, 翻一下, 翻下, 抓一下
whether: >-
  did, does, was, were, has,
  有没有, 是不是, 是否, 了吗, 了么, 过吗, 会不会, 响不响, 扛不扛得住, 顶不顶得住, 撑不撑得住, 还有没有, 生不生效,
  灵不灵, 管不管用, 起不起作用, 触不触发, 报不报警, 告不告警, 切不切, 顶不顶用, 扛不扛, 及不及时, 受不受影响, 掉不掉,
  崩不崩, 挂不挂, 超不超时
which: >-
  what, what's, whats, which, any, anything, who, who'd, who's, what'd, what'll, who'll, whom,
  哪些, 哪个, 什么, 啥, 谁
help: >-
  help, usage help, commands, what can you do, how do i, how to, how do you work, how does this work, who are you,
  examples, what can, what do you do, what else can, how can i, how does this bot work, how does this, how does it work,
  what are you able to do, what are you for, what are you good for, what do you support, what are my options,
  what should i type, cheat sheet, cheatsheet, man page, capabilities, supported, operations that you support,
  operations you support, you support, your capabilities, you can do, docs, documentation, user guide, usage?,
  how are you used, do you understand, you understand, you handle, can i ask, can i say, can i do here, should i say,
  getting started, quick start, quickstart, tutorial, manual, instructions for use, options?, menu, syntax,
  where do i start, how do i start, give me a hint, hints, show me the ropes, capable of, example, example requests,
  example commands, sample commands, sample requests, things you can, what you can, what you do, what you know,
  your features, your skills, your commands, features do you, how should i, how would i, how does one, how do we use,
  talk to you, use you, use this bot, using this bot, using you, new here, first time here, first time using,
  show me around, onboarding, walkthrough, user manual, readme, faq, usage guide, usage info, command list,
  list of commands, available commands, available actions, what is this bot, what's this bot, introduce yourself,
  kinds of faults, types of faults, fault types, kinds of chaos, types of chaos, kinds of drills, what kind of things,
  what sort of things, can you even do, are you good at, teach me, halp, your tricks, your options, your abilities,
  cmds,
  帮助, 怎么用, 如何使用, 用法, 会干啥, 会干什么, 会什么, 会啥, 会做什么, 能做什么, 能干什么, 能干啥, 能干嘛, 能做啥,
  功能, 命令, 你是谁, 使用说明, 怎么使用, 如何用, 咋用, 怎么玩, 支持哪些, 支持什么, 能帮我做什么, 会些什么, 有哪些功能,
  菜单, 能做些什么, 能干些什么, 能干点啥, 可以做什么, 本事, 教我, 使用方法, 使用手册, 使用教程, 教程, 指令列表,
  哪些指令, 能干哪些, 能做哪些, 会哪些, 干嘛的, 干啥的, 做什么的, 哪些操作, 支持啥, 能帮我干, 能帮啥, 支持的操作,
  支持的功能, 支持的指令, 操作指南, 使用指南, 做哪些事, 做什么事, 哪些事情, 帮我什么, 帮什么忙, 指令清单, 命令列表,
  功能列表, 使用文档, 帮助文档, 说明书, 怎么问, 怎么下指令, 格式是啥, 语法, 示例, 例子, 举个例子, 上手, 入门, 听得懂,
  能听懂, 自我介绍, 介绍下你, 介绍一下你, 会点啥, 会点什么, 会些啥, 都会啥, 都会什么, 说明文档, 怎么发起, 如何发起,
  怎么写, 怎么操作, 如何操作, 该怎么说, 哪些故障类型, 哪些演练类型, 不会用, 给点提示, 给个提示, 教教我, 怎么开始,
  从哪开始, 让你干什么, 让你干啥, 让你做什么, 让你做啥, 第一次用, 头一回用, 怎么跟你说, 怎么和你说, 怎么使唤, 咋使,
  咋玩, 玩法, 使用方式, 使用帮助, 操作说明, 操作手册, 帮助信息, 帮助菜单, 新手指南, 指南, 范例, 样例, 给个例子,
  干什么用, 干啥用, 干嘛用, 啥能耐, 能耐, 技能, 绝活, 会干嘛, 会做啥, 能做点啥, 能做点什么, 能干点什么, 可以干啥,
  可以干嘛, 可以干什么, 可以做啥, 能注入哪些, 能注入什么, 能注入啥, 能模拟哪些, 能模拟什么, 能演练哪些, 哪些能力,
  什么能力, 啥指令, 什么指令, 介绍下自己, 介绍一下自己, 你是干啥, 你是干嘛, 你是啥, 怎么让你, 如何让你, 怎么叫你,
  咋让你, 你有啥用, 你有什么用, 机器人有啥用, 机器人有什么用, 下指令, 下命令, 发指令, 发命令, 怎么工作, 如何工作,
  你的本领
greeting: >-
  hi, hello, hey, yo, hi there, good morning, good afternoon, good evening, howdy, heya, hiya, can you hear me,
  are you there, you there, you around, are you awake, you awake, anyone there, knock knock,
  你好, 您好, 在吗, 嗨, 哈喽, 早上好, 下午好, 晚上好, 在不在, 在么, 能听到吗, 听得到吗, 听得见吗, 能听见吗, 听到吗,
  在不, 在嘛, 在线不, 有人吗, 醒醒
tasks: >-
  tasks, task, what's running, whats running, what is running, in progress, active drills, running drills, still active,
  underway, under way,
  任务, 任务列表, 任务清单, 进行中, 在跑什么, 正在进行, 尚未结束, 未结束, 还没结束, 没结束的, 未完成的, 未恢复的,
  还在跑的
whoami: whoami, who am i, my role, my roles, my permissions, 我是谁, 我的权限, 我的角色, 我有什么权限
services: >-
  list services, list the services, list all services, list workloads, list deployments, which services are there,
  what services are there, which services do we have, what services do we have, which services do you know,
  what services do you know, service list, show services, show all services,
  服务列表, 服务清单, 列出服务, 列出所有服务, 有哪些服务, 都有哪些服务, 有什么服务, 有啥服务, 应用列表, 所有服务列表

# Decisions about a task
confirm: confirm, approve, 确认, 批准, 同意, 确认执行
reject: reject, cancel, deny, decline, 驳回, 拒绝, 取消
extend: extend, prolong, 延长, 续期, 延期, 延, 续, 顺延, 续上, 续一下
keep: keep, 保留
glass: break glass, break-glass, breakglass, break the glass, breaking glass, 紧急破例, 破例, 破窗, 紧急放行
run: >-
  run, execute, perform, carry out, conduct, initiate, kick off, fire off, proceed with, proceed to, begin, submit,
  go run, ran, ask for real,
  执行, 运行, 跑下, 跑一下, 实施, 开展, 开始, 敲, 敲下, 跑个, 跑一个, 跑一轮, 跑一把, 跑一遍, 予以, 下发, 提交, 跑起来,
  开跑, 走一下, 走下, 走一遍, 敲一下, 跑一次, 正式发起

# What makes a sentence something other than an order for now
whatif: >-
  what if, what would, what will happen, what would happen, would happen, it would do, would do, would change, dry run,
  dry-run, dryrun, --dry-run, --dry-run=client, --dry-run=server, preview, plan, impact of, hypothetically,
  show me what, don't actually do it, don't run it, don't apply, blast radius, simulate only, just simulate,
  simulation only, plan only, what'd happen, would it do, would break, would be affected, be affected, in theory,
  theoretically, effect of, without applying, without applying anything, without executing, without running it,
  without changing anything, without making changes, without making any changes, what-if, whatif, don't apply anything,
  would involve, would look like, would entail, without carrying it out, without doing it, without actually doing it,
  risk of, risks of, consequences of, what breaks, show the plan, just the plan, no-op, noop, trial run, practice run,
  on paper, sanity check only, estimate the impact, estimate the effect, assess the impact, evaluate the impact,
  the diff for, the diff of, show the diff, show me the diff, what gets affected, what is affected, what's affected,
  what gets hit, who would be affected, don't actually execute, don't actually run, don't actually apply,
  don't actually run it, don't actually apply it, don't actually change anything, do not apply, don't change anything,
  as a dry run, without touching anything, without actually changing anything, for preview, preview only,
  what happens if, what happens when, only simulate,
  预览, 预演, 试运行, 空跑, 别真跑, 别真的执行, 别真执行, 不要真的执行, 不要真执行, 的影响, 有什么影响, 有啥影响,
  影响面, 影响范围, 试算, 评估, 估算, 演算, 只看不做, 只看看, 模拟执行, 爆炸半径, 推演, 后果, 沙盘, 影响多大, 多大影响,
  只算不执行, 只算, 预估, 试跑, 预检, 别真做, 不要实际变更, 不实际执行, 不要实际执行, 不用真的执行, 不真执行, 不用真做,
  有啥风险, 有什么风险, 有风险吗, 有影响吗, 影响大吗, 影响大不大, 风险大吗, 看看影响, 看下影响, 看影响, 看一下影响,
  先算算, 算一下影响, 出个方案, 给个方案, 出个计划, 看下计划, 看看计划, 看下方案, 看看方案, 模拟跑, 看看变更内容,
  看下变更内容, 的影响面, 的影响范围, 的爆炸半径, 的风险, 的后果, 影响评估, 风险评估, 影响分析, 变更预览, 纸上谈兵,
  只是预览, 仅预览, 仅评估, 只评估, 试行, 如过, 会变成啥样, 会变成什么样, 只 diff, 先模拟下, 彩排, 会改啥, 会改什么
if: >-
  if, suppose, supposing, presuming, providing, iff, in the event, on condition, contingent, conditional, subject to,
  barring, lest, failing that, in which case, worst case,
  如果, 假如, 要是, 假设, 若, 万一, 倘, 倘若, 倘使, 假使, 假若, 若是, 如若, 但凡, 凡是, 一有, 条件是, 必要时, 实在不行,
  视情况, 看情况, 而定
condition: >-
  when, whenever, once, unless, as soon as, provided, assuming, depending, later, every day, every night, every hour,
  as long as, so long as, soon as, the moment, the minute, the second, the instant, next time, in a bit, in a while,
  as needed, as required, as necessary, needs approval, need approval, get approval, requires approval, need sign-off,
  needs sign-off, someday, some day, one day, in future, in the future, signs off, to approve, needs signoff,
  needs review, needs an ok, needs a go,
  等到, 稍后, 晚点, 一旦, 除非, 直到, 到时候, 前提, 下次, 下回, 下一次, 届时, 过会, 过一会, 过阵子, 随后, 稍晚, 迟点,
  择机, 必须先, 得先, 取决于, 需要审批, 要审批, 看情况, 看着办, 情况再定, 确认没问题, 确认好, 确认完, 哪天, 哪次, 哪回,
  每当, 每逢, 将来, 日后, 改天, 审批下来, 批复下来, 完再, 完了再, 完以后再
# These set a condition or a time as often as they tell of one.
hedge: >-
  before, while, wait, schedule, off-peak, pending, gradually, slowly, one by one, permitting, during, window,
  following, upon, post, meanwhile, eventually, soon, shortly, awaiting, waiting, depends, dependent, repeatedly,
  one at a time, in batches, wherever, prior to, daily, weekly, nightly, hourly, in case, until, till, til, sign off,
  sign-off, signoff, green light, go-ahead, one sec, a sec, just a sec, one moment, a moment, just a moment, any time,
  anytime, every time, each time, regularly, periodically, by the time, whilst, to okay, to ok, remember to,
  don't forget to, otherwise, else, where, granted, today, overnight, weekend, morning,
  等, 之前, 以前, 前, 时, 的时候, 就, 才, 每, 定时, 低峰, 分批, 逐个, 逐步, 慢慢, 期间, 窗口, 时段, 待, 趁, 须, 依次,
  挨个, 一个一个, 轮流, 逐台, 一台一台, 一个个, 低峰期, 闲时, 低谷期, 点头, 点了头, 只要, 一会, 一会儿, 每次, 何时,
  啥时候, 什么时候, 周期性, 定期, 等下, 待会, 等会, 记得, 别忘了, 的话, 如, 则, 否则, 不然, 要不然, 今天, 周末, 回头,
  一到, 批下来, 酌情
after: after, afterwards, 后, 之后, 以后
threshold: >-
  >, <, >=, <=, over, above, below, exceeds, exceed, exceeding, beyond, greater than, more than, less than, higher than,
  lower than, reaches, crosses, upwards of, north of,
  ≥, ≤, 超过, 超出, 大于, 小于, 高于, 低于, 多于, 少于, 达到, 到达, 突破, 跌破, 不足于, 破, 超, 逾, 未达, 未达到
time: >-
  tonight, tomorrow, afternoon, evening, midnight, noon, next week, monday, tuesday, wednesday, thursday, friday,
  saturday, sunday, tmrw, tmr, tonite, eod, lunch, lunchtime, next month,
  今晚, 明天, 明早, 明晚, 后天, 下周, 凌晨, 半夜, 早上, 上午, 中午, 下午, 晚上, 夜里, 月底, 明儿, 明日, 今夜, 今早,
  傍晚, 午休, 下班, 下个月, 月初, 节后, 节前, 白天, 夜间, 晚间, 早间, 周中
except: >-
  except, excluding, excluded, other than, apart from, besides, without, but not, skip, the first, the one, the ones,
  that one, whichever, save for, all but, aside from, leave out, leader, primary, oldest, newest, old old,
  previous previous, last but one, second last, second to last, before last, this one, the other one, the other,
  the one before last, the one before that, the one before the last, the one before the previous,
  除了, 除, 以外, 之外, 除外, 排除, 跳过, 上上, 其中, 第一个, 主库, 从库, 最老, 最旧, 上上个, 前前, 另一个, 另外那个
also: >-
  also, too, as well, as well as, both, respectively, is next, are next, comes next, up next, next up, ditto, likewise,
  same for, same goes for,
  也, 一起, 一并, 还有, 分别, 各自, 别的
elsewhere: >-
  canary, uat, qa, sandbox, sidecar, europe, asia, eu, east, west, north, south, everywhere, frankfurt, london, dublin,
  paris, tokyo, osaka, seoul, sydney, singapore, mumbai, virginia, oregon, ohio, california, apac, emea, latam,
  perf env, dr site,
  华东, 华南, 华北, 华中, 西南, 西北, 东北, 北京, 上海, 广州, 深圳, 杭州, 香港, 新加坡, 海外, 美国, 欧洲, 灰度, 金丝雀,
  沙箱, 灾备, 成都, 重庆, 南京, 武汉, 西安, 青岛, 天津, 苏州, 张家口, 乌兰察布, 东京, 日本, 韩国, 印度, 德国, 法兰克福,
  美东, 美西, 东南亚, 华西, 东南
doubt: >-
  or, maybe, perhaps, should, shall, might, not sure, whether, either, about, around, roughly, at least, at most,
  probably, possibly, tempted, thinking of, thinking about, considering, wondering, approximately, or so, is on it,
  is doing it, is handling it, is taking care of it, are on it, should run, should have, should be at,
  should be running, should be on, ought to have, is supposed to have, should be, should be in, plan a, plan b, plan c,
  option a, option b, fallback plan, worst-case, my plan, our plan, his plan, her plan, their plan, do we need,
  do i need, do we want, do we have to, do we really need, does it need, expensive, too expensive, pricey, costly,
  at all, what could go wrong, that always works, yeah right, oh brilliant, oh great,
  或, 或者, 还是, 要不要, 该不该, 需不需要, 用不用, 也许, 可能要, 左右, 大概, 至少, 最多, 建议, 考虑, 说不定, 或许,
  是不是该, 差不多, 大约, 打算, 寻思, 要不, 以上, 以内, 以下, 不超过, 不少于, 不低于, 上下, 在搞了, 在弄了, 在处理了,
  在做了, 方案一, 方案二, 方案三, 方案 a, 方案 b, 备选, 备选方案, 兜底方案, 备用方案, 我的计划, 我们的计划, 太贵, 嫌贵,
  烧钱, 费钱
not: >-
  not, don't, dont, do not, never, no need, no need to, shouldn't, mustn't, can't, cannot, won't, isn't, aren't, didn't,
  doesn't, nobody, no one, avoid, instead of, rather than, didn't help, doesn't help, no, wouldn't, couldn't, wasn't,
  weren't, haven't, hasn't, under no circumstances, refrain from, forbidden, won't help, wont help, won't fix it,
  didn't work, doesn't work, won't work, not helping, didnt, doesnt, wont, isnt, cant, shouldnt, forget the,
  forget about, scratch the, ignore the, never mind the, nvm the, no point, no use, pointless, no reason to,
  no good reason to, no call to, no sense in, no plans to, no plan to, no intention of, not going to, not gonna,
  not worth, would rather not, let us not, dotn, decided against,
  ❌, 🚫, ⛔, 🙅, 不, 别, 不要, 不用, 不必, 不准, 不许, 不能, 不是, 不需要, 禁止, 严禁, 无需, 勿, 请勿, 没, 没有,
  没必要, 而不是, 甭, 不可, 不得, 切勿, 不该, 不应该, 不建议, 不想, 不需, 无须, 毋须, 用不着, 犯不着, 莫, 啊不是,
  哦不是, 呃不是, 暂不, 未, 未能, 千万别, 千万不要, 用不到, 没让你, 别急着, 不急着, 不要急着, 先不急着, 不忙着, 别忙着,
  不着急, 没理由, 没有理由, 没道理, 不打算, 没打算, 不考虑, 不值得, 不至于, 不宜, 不急于, 谁都别, 谁也别, 都别, 唔好,
  唔使, 唔准, 咪, 唔係, 不认为应该, 不认为需要, 不觉得应该, 不觉得需要
withdraw: >-
  nvm, never mind, nevermind, forget it, leave it, not now, not yet, hold off, hold on, scratch that, cancel that,
  just kidding, jk, kidding, ignore that, skip it, hang on, stand down, not needed, no thanks, disregard, bad idea,
  wrong channel, wrong chat, wrong window, ignore me, ignore this, belay that, scrap that, strike that, forget that,
  skip that, don't bother, leave it alone, leave it be, changed my mind, withdraw that, withdraw the request,
  i take that back, take that back, wait wait, call that off, skip this, no longer needed, not anymore, false alarm,
  cancel that one, cancel this one, scratch that one, scrap that one, forget that one, skip that one, ignore that one,
  drop that one, let me think again, need to rethink, on hold, shelve it, shelve that,
  算了, 不弄了, 不搞了, 不用了, 不要了, 先不, 先别动, 等等, 等一下, 开玩笑, 别当真, 当我没说, 作废, 先不用, 先不要,
  不需要了, 先算了, 别了, 还是算了, 先放着, 稍等, 先等等, 发错了, 发错群, 逗你, 说着玩, 不做了, 不整了, 不折腾了,
  先缓缓, 缓一缓, 保持现状, 维持现状, 罢了, 坏主意, 馊主意, 先别动手, 撤回上条, 撤回上一条, 撤回请求, 撤销请求,
  撤回申请, 撤回刚才的, 当没说, 等下, 慢着, 且慢, 打住, 不执行, 不执行了, 不跑了, 不干了, 先不动, 别执行, 不要执行,
  先搁着, 搁置, 先放一放, 放一放, 虚惊一场, 误报, 再想想, 我再想想, 再考虑下, 再考虑考虑, 我再看看
correction: >-
  no, nope, no wait, wait no, sorry, oops, i mean, i meant, actually, correction, typo, my bad, wrong service,
  wrong one, rather, make that, sorry i meant, err, er, erm, on second thought, on second thoughts, whoops, my mistake,
  wrong env, wrong environment, wrong cluster, wrong number, wrong namespace, meant, or rather, better yet, sry, nah,
  wait actually, misread, i misspoke, not that one, not this one, not that service, wrong target, wrong node, wrong app,
  wrong revision, wrong version number, i mistyped, fat finger, fat-fingered, mixed them up, mixed that up,
  got that wrong, i got it wrong, no no, no no no, nono, other node, other cluster, other env, different node,
  different cluster,
  不对, 啊不, 哦不, 错了, 说错了, 打错了, 写错了, 搞错了, 搞错服务了, 更正, 我是说, 不不, 不不不, 口误, 弄错了, 手滑,
  应该是, 不, 选错了, 看错了, 记错了, 发错服务了, 环境错了, 环境选错了, 环境搞错了, 搞错环境了, 集群错了, 搞错集群了,
  服务错了, 服务搞错了, 纠正, 我的意思是, 哦不对, 啊不对, 看岔了, 说岔了, 记岔了, 说反了, 打快了, 手误, 敲错了, 输错了,
  念错了, 不是不是, 算错了, 我算错了, 我说错了, 我打错了, 我搞错了, 我写错了, 我记错了, 我看错了, 我弄错了, 应为, 写错,
  打错, 说错, 版本号写错, 版本号写错了, 更正为, 更正一下, 纠正一下, 不是这个, 不是那个, 不是它, 不是这台, 不是那台,
  搞混了, 弄混了, 记混了, 搞反了, 串了, 看串了, 哦不是, 啊不是, 呃不是, 不是不是不是
excess: >-
  too many, too much, too few, too long, too short, too high, too low, too aggressive, too big, too small, too risky,
  not enough, longer, shorter, smaller, bigger, too hard, too heavy, too harsh, too strong, too weak, overkill,
  excessive, a bit much, way too much, harder, gentler, softer, lighter, heavier, go easier, go easy, go harder,
  further back, not that many, not so many, not that long, not so long, won't be enough, isn't enough, won't cut it,
  not gonna cut it, is a lot, too steep, too mild, too gentle, too light, too little, too brief, a bit high, a bit low,
  a bit long, a bit short, don't need that many, don't need so many, don't need this many, no need for that many,
  ease off, ease up, back off a bit, dial it down a bit, go big, go bigger, go smaller, let's not overdo it,
  don't overdo it, let's not go overboard, don't go overboard, too tame, too timid, too wild, too intense, too extreme,
  too drastic, too generous, too tight, a bit steep, a bit harsh, a bit heavy, a bit weak, a bit tame, over the top,
  太多, 太少, 太长, 太短, 太久, 太高, 太低, 太大, 太小, 太猛, 太狠, 少点, 多点, 少一点, 多一点, 短点, 短一点, 长一点,
  太重, 太轻, 太激进, 太保守, 有点多, 有点少, 有点猛, 有点长, 有点高, 有点狠, 轻点, 轻一点, 狠点, 狠一点, 猛点, 猛一点,
  大点, 大一点, 小点, 小一点, 高一点, 低一点, 久点, 久一点, 保守点, 温柔点, 稳一点, 悠着点, 再往前, 过头, 多了点,
  少了点, 多了, 少了, 不用那么多, 不用这么多, 用不了那么多, 不需要那么多, 不用那么久, 不用这么久, 太夸张, 太过, 太温柔,
  太弱, 太强, 太危险, 太冒险, 有点低, 有点短, 有点大, 有点小, 有点重, 有点过, 偏多, 偏少, 偏长, 偏短, 高了点, 低了点,
  多杀点, 少杀点, 再多点, 再少点, 再狠点, 再猛点, 再久点, 再高点, 再低点, 用不着那么多, 用不着这么多, 用不了这么多,
  不需要这么多, 没必要那么多, 没必要这么多, 要不了那么多, 要不了这么多, 多跑会儿, 多跑一会, 多跑一会儿, 多压会儿,
  多压一会, 多压一会儿, 少跑会儿, 多杀一点, 少杀一点, 多杀几个, 少杀几个, 再狠一点, 再猛一点, 再久一点, 再长一点,
  再高一点, 再低一点, 跑久一点, 跑久点, 温和一点, 温和点, 保守一点, 激进一点, 激进点
said: >-
  said, says, saying, told, wrote, asked, suggests, suggested, quote, reads, states, suggested action,
  recommended action, suggested fix, note to self, reminder to self, todo, to-do, action item, next steps,
  写着, 那句, 提示, 发了, 写了, 写的是, 让我, 要求, 写的, 写道, 说的话, 说, 建议操作, 处理建议, 建议处理, 待办, 后续动作
past: >-
  already, yesterday, earlier, ago, been, had, last night, last week, last time, fyi, done, thanks for, thank you for,
  was, were, tried, worked, helped, did the trick, fixed it, started, kicked off, launched, just now, a moment ago,
  a minute ago, a while ago, back in the day, back then, used to, remember when, last month, last year, last quarter,
  last sprint, last month's, last week's, last year's, last quarter's, the other day, finally, turns out, turned out,
  took, brought, made, gave, threw, grew, shrank, shrunk, sent, kept, fell, rose, saw, successfully, found, spotted,
  caught, discovered, much better, did it for us, saved us, saved the day, paid off, i wish, if only, is fixed,
  was fixed, is repaired, is patched, all clear, we have what we need, have enough, we're done here, point proven,
  point made, hypothesis confirmed, results are in, ty for, thx for, cheers for,
  ✅, ✔, 已, 已经, 刚, 刚才, 刚刚, 昨天, 昨晚, 前天, 上次, 上周, 过, 完, 完成, 完毕, 成功, 正在, 一直, 总是, 老是, 又,
  被, 同步一下, 搞定, 自动, 谢谢你帮, 试过, 此前, 早就, 前几天, 前两天, 多亏, 幸亏, 原定, 原本, 本来, 管用, 见效, 方才,
  先前已, 适才, 想当年, 当年, 那时候, 那时, 以往, 曾经, 曾, 上个月, 上月, 去年, 上季度, 上上周, 今晨, 昨日, 昨夜, 当时,
  那天, 那回, 早前, 早些时候, 现已, 均已, 都已, 之前注入, 之前打, 之前加, 之前做, 之前搞, 之前跑, 之前发起, 之前创建,
  之前开, 刚推的, 刚推, 刚换, 果然, 居然, 竟然, 终于, 总算, 看了下, 看了一下, 查了下, 查了一下, 看了眼, 问了下, 确认过,
  沟通过, 自己, 自行, 顺利, 圆满, 好多了, 好些了, 好点了, 好了不少, 好很多, 有好转, 缓过来, 救回来, 稳住了, 该多好,
  多好啊, 上回, 上一回, 前一回, 上一轮, 上轮, 先到这, 先到这儿, 先到这里, 目标达成, 符合预期, rebuilt, this morning, just so you know
aspect: 了, 啦
subject: >-
  i, i'm, i'll, i've, we, we're, we'll, we've, he, she, they, someone, somebody, let me, lemme, let him, let her,
  let them, the dev team, dev team, the devs, my boss, my lead, the vendor,
  我, 我们, 我来, 他, 她, 他们, 有人, 同事, 老板, 领导, 研发, 开发同学, 测试同学, 运营, 产品, 业务方, 厂商
copula: >-
  is, are, am, be, have, keeps, seems, looks, getting, got, will, it's, its, that's, there's, they're, nobody's,
  something's, everything's, he's, she's, look like, looks like, seem, appears, still, became, becomes, remains, stays,
  feels, sounds, apparently, looks to be, seems to be, seems like, i think, gone, went, goes, comes, coming,
  keep getting, seeing, came, remain, stay, normally, usually, so much, so many, so high, so often, this much,
  that much, happen, happens, mean, means, involve, involves, starts, begins, ends, opens, kicks off, goes live, lands,
  很, 太, 有点, 有, 要来, 好像, 似乎, 貌似, 看起来, 感觉, 突然, 最近, 经常, 频繁, 偶尔, 全是, 大量, 一堆, 疯狂, 不停,
  反复, 明显, 严重, 特别, 非常, 快要, 觉得, 发现, 依旧, 依然, 仍然, 仍旧, 出现, 发生, 处于, 进入, 平时, 日常, 这么,
  那么多, 如此, 涉及, 不断, 持续不断, 看到, 看见, 注意到, 留意到, 观察到, 监控到, 陷入, 变得, 呈现

# Why
because: >-
  because, cause it, cuz, coz, bc, since, due to, so that, so we, so i, so it, reason, to see, to see if, see if,
  see whether, to check, to test, to verify, to handle, to fix, to clear, to pick up, to absorb, to save, to cover,
  ahead of, to make sure, to confirm, to reload, to apply, to stop, to get, to free, to match, to be safe, as it,
  as the, as we, given, see what happens, to see what happens, see how, so they, so the, to try, to validate,
  to exercise, to prove, to flush, to reset, to refresh, to load, to drain, to deal with, to cope with, to keep up,
  to catch up, to prepare, to prep, to be ready, to relieve, to mitigate, to unblock, to unstick, to avoid, to prevent,
  to reduce, to cut, to release, to find out, to observe, to watch, to ensure, in order to, want to see, wanna see,
  i want to see, we want to see, want to test, want to check, want to verify, let's see, in prep for,
  in preparation for, thanks to, as part of, now that, per, as per, according to, in light of, in response to, owing to,
  so that it runs, so it runs, so that it has, so it has, so there are, so that there are, so we have, testing,
  verifying, validating, checking that, checking if, checking whether, hoping to, need to see, need to know, curious if,
  curious whether, curious how, making sure, in advance of, so that it runs with, so it runs with, cause:, trigger:,
  expecting, we expect, anticipating, bracing for, gearing up for, proving, making certain, trying to see,
  trying to reproduce, to find, to measure, to gauge, to rehearse, to bring back, to restore service, to recover from,
  to get rid of, to shake out, to meet, to serve, to support, to survive, to ride out, to work through, to burn down,
  to chew through, to trim costs, to stay under, to force it to, to re-read, to reread, to reconnect, to rule out,
  to stop the bleeding, in anticipation of, on account of, seeing as, to get ready, confirming that,
  let's see what happens, and see what happens,
  因为, 由于, 原因, 理由, 为了, 以便, 以防, 防止, 避免, 应对, 验证, 看看能不能, 看看会不会, 看看是否, 免得, 省得, 确保,
  用来, 目的是, 让配置, 观察, 测一下, 测试下, 测试一下, 测下, 看看会, 看会, 为的是, 用于, 好让, 以免, 以应对, 以验证,
  想看看, 想看下, 想验证, 想测, 检验, 看看能否, 看能不能, 看能否, 看会不会, 看下能不能, 看下会不会, 看看效果, 看下效果,
  看效果, 看看表现, 使配置, 释放, 缓解, 省点, 扛一下, 扛一扛, 使, 使得, 以观察, 以检验, 以确认, 以测试, 以缓解, 以恢复,
  以释放, 以满足, 以支撑, 以保障, 以保证, 以降低, 以节省, 以加载, 以使, 旨在, 以节约, 验一下, 验下, 以支持, 以排除,
  以避免, 以防止, 为应对, 为验证, 为保障, 鉴于, 按照, 依据, 依照, 考虑到, 变更原因, 申请原因, 背景, 撑过, 扛过, 顶过,
  以撑过, 使其达到, 使其保持, 使副本数达到, 主要是, 主要想, 毕竟, 好看看, 顺带验证, 用以, 借此, 以此, 让它生效,
  让其生效, 使其生效, 使之生效, 让新配置, 让证书, 加载一下, 加载下, 加载新, 读一下新, 续个命, 续命, 续下命, 续一波命,
  缓一口气, 救一下, 抢救一下, 抢救下, 刷一下, 刷下, 看看行不行, 看看好不好, 看有没有好转, 反正, 考验, 摸一下底, 摸底,
  摸摸底, 试一试看, 校验, 核验, 以评估, 用来看, 以迎接, 迎接, 迎战, 为迎接, 以备, 以抵御, 顺便验证, 好验证, 好观察,
  来验证, 来测, 清一下连接, 让它重连, 让它重新, 以清除, 以清理, 以刷新, 以消化, 消化一下, 消化积压, 追一下进度, 想测试
symptom: >-
  stuck, hung, hangs, hanging, frozen, wedged, dead, dying, crash, crashes, crashing, crashed, crashloop, crashlooping,
  crashloopbackoff, oom, ooming, oomkilled, leak, leaks, leaking, slow, failing, failed, fails, failure, failures,
  broken, broke, bad, buggy, bug, error, errors, erroring, timeout, timeouts, timing out, unhealthy, unresponsive,
  responding, flaky, flapping, stale, overloaded, struggling, melting, on fire, exhausted, backed up, backing up,
  piling up, spiking, climbing, dropping, regression, outage, incident, idle, unused, notready, not ready, acting up,
  degraded, abnormal, problem, problems, issue, issues, is down, are down, stopped, spike, hit, off, wrong, weird,
  sluggish, laggy, lagging, stalled, deadlocked, borked, busted, hosed, sick, unstable, throwing, dropped, died,
  maxed out, pegged, saturated, swamped, hammered, slammed, drowning, growing, rising, storm, full, expired,
  overprovisioned, quiet, wasting, misbehaving, not working, can't keep up, spikes, went down, fail, nobody's using,
  no one's using, nobody uses, no one uses, crash looping, crash-looping, oomed, oomkill, out of memory, deadlock,
  panic, panics, panicking, exception, exceptions, npe, npes, segfault, segfaults, throttled, crawling, tanking, tanked,
  stalling, freezing, froze, locked up, jammed, clogged, lagged, behind, falling behind, falling over, fell over,
  through the roof, skyrocketing, soaring, surging, exploding, blowing up, blew up, picking up, building up, creeping,
  bloated, paged, paging, firing, complaining, complaints, screaming, angry, unhappy, acting funny, funky, wonky, janky,
  toast, cooked, fried, kaput, dead in the water, unreachable, unavailable, refused, refusing, rejecting, corrupt,
  corrupted, regressed, breaks, messed up, screwed, botched, garbage, hot, busy, heavy load, overwhelmed, underwater,
  starved, underused, underutilized, oversized, calm, calmed down, died down, settled, tapered off, subsided, evicted,
  zombie, crashy, oom-killed, hurting, suffering, affected, impacted, noticing, out of sync, outdated, missing,
  remain pending, stay pending, stuck pending, stuck in pending, no endpoints, pending pods, pods pending,
  missing replicas, faulty, defective, problematic, not healthy, nothing changed, no change, no luck, no better,
  no improvement, defect, defects, won't start, won't come up, not starting, not coming up, can't start, can't connect,
  not responding, not processing, disk failure, disk failures, disk fault, disk error, disk errors, disk corruption,
  bad disk, choking, dragging, creaking, buckling, flailing, flaking, glitching, glitchy, hiccups, hiccuping, spewing,
  barfing, puking, spamming, bleeding, burning up, redlining, topped out, running hot, bogged down, crushed, smashed,
  slowing, slowness, stall, stalls, deadlocks, bloat, ballooning, swelling, surged, elevated, degrading, worse,
  getting worse, sad, grumpy, cranky, dodgy, bricked, gone sideways, sideways, haywire, bonkers, trouble, mess, dud,
  lemon, undersized, underprovisioned, at capacity, over capacity, out of connections, unreliable, incorrect,
  double charges, double charging, double-charging, double counting, a mistake, mistake, won't go ready,
  not going ready, never ready, not coming back, won't recover, isn't picking up, not picking up, isn't working,
  isn't responding, isn't starting, not serving, not consuming, not draining, can't reach, cannot reach, cannot connect,
  can't cope, can't handle, affect, affects, impact, nobody's on it, no one's on it, nobody is on it, nobody needs it,
  no one needs it, nobody's testing, nobody's using it, not in use, not being used, not used, no longer used,
  no longer in use, sitting idle, no traffic, no users, empty, blank, coming back empty, spinning, is the bad one,
  is the broken one, is the sick one, is the stuck one, hang, overload, blackout, strange, acting strange, acting weird,
  acting odd, playing up, misbehaves, unwell, wobbly, wobbling, shaky, jittery, spotty, patchy, intermittent, erratic,
  stuttering, sputtering, spluttering, wheezing, gasping, limping, smoking, cratered, cratering, nosedived, plummeting,
  plummeted, plunged, collapsed, collapsing, imploded, keeled over, conked out, crapped out, crapping out, croaked,
  flatlined, flatlining, comatose, catatonic, zombied, seized up, gummed up, snarled, backlogged, congested,
  overflowing, overflowed, overrun, overheating, overheated, maxing out, maxed, depleted, ran out, running out,
  running low, run dry, starving, thrashing, churning, looping, livelocked, blocking everything, timed out, times out,
  dropping requests, throws, leaked, leaky, poisoned, mangled, garbled, malformed, inconsistent, mismatch, mismatched,
  drifted, skewed, miscalculating, miscalculated, overcharging, overcharged, undercharging, duplicates, duplicated,
  duplicating, blocker, showstopper, breakage, breaking change, regressions, bugs, bugged, glitch, anomaly, anomalies,
  disaster, dumpster fire, train wreck, meltdown, brownout, downtime, degradation, slowdown, bottleneck, bottlenecked,
  disconnected, disconnecting, disconnects, lost connection, lost its connection, declining, bouncing off, alarming,
  going off, lit up, furious, upset, yelling, tweeting, wasted, idling, doing nothing, barely used, barely any,
  hardly any, ghost town, deserted, dried up, dropped off, quieted down, eased off, slowed down, nobody's around,
  nobody shops, nobody is using, nobody is testing, no one is using, no one is testing, never noticed, never picked up,
  didn't pick up, hasn't picked up, didn't take effect, can't log in, can't pay, can't check out, cannot log in,
  cannot pay, won't load, won't connect, won't respond, won't reconnect, not loading, not connecting, not updating,
  not syncing, not refreshing, not moving, not keeping up, isn't keeping up, not coping, not using it, not using this,
  we're not using it, affecting, needs to recover,
  挂, 挂掉, 卡, 卡住, 卡死, 假死, 僵死, 崩, 崩溃, 炸, 爆, 满, 飙, 飙升, 飙高, 暴涨, 涨, 上涨, 泄漏, 泄露, 超时, 报错,
  错误, 失败, 异常, 有问题, 出问题, 问题, 慢, 抖动, 堆积, 积压, 扛不住, 顶不住, 撑不住, 不够, 不够用, 起不来, 连不上,
  打不开, 没响应, 无响应, 不响应, 不健康, 不正常, 不可用, 不行, 没用, 没人用, 太闲, 浪费, 死锁, 事故, 投诉, 不生效,
  没生效, 不稳定, 上来, 下来, 下去, 没反应, 出错, 宕, 宕机, 不通, 掉到, 只剩, 不动, 不了, 不过来, 不上, 不出来, 不进去,
  不对劲, 吃紧, 紧张, 告急, 打挂, 打垮, 崩掉, 雪崩, 阻塞, 堵, 卡顿, 变慢, 上升, 下降, 下跌, 跌, 激增, 突增, 翻车, 过高,
  过期, 耗尽, 用完, 闲置, 空闲, 回落, 毛刺, 抽风, 死掉, 僵住, 超了, 僵, 僵尸, 启动失败, 启动不了, 跪, 崩盘, 炸锅, 爆炸,
  爆满, 爆表, 爆掉, 搞砸, 砸, 坏, 出事, 出bug, 有bug, 不兼容, 脏, 白屏, 转圈, 卡单, 掉单, 拒绝连接, 断连, 重连, 失效,
  丢失, 偏高, 偏低, 太慢, 飙涨, 猛涨, 猛增, 陡增, 翻了, 起量, 涌入, 涌进来, 上量, 降下来, 低谷, 闲, 吃不消, 受不了,
  忙不过来, 不足, 告罄, 受影响, 影响到, 反馈, 客诉, 骂, 夯住, hang住, 无法, 没流量, 没量, 没啥流量, 用不上, 没起来,
  没恢复, 没更新, 没刷新, 没加载, 没释放, 不释放, 不消费, 不工作, 不干活, 没用的, 不管用, 没效果, 无效, 白搭, 不好使,
  副本不足, 副本数不足, 调度失败, 没法, 排队, 未通过, 不达标, 付不了, 有毛病, 出毛病, 有故障, 出故障, 没变化, 没好转,
  没改善, 缺陷, 空指针, 撑爆, 异常重启, 崩溃重启, 好高, 很高, 好慢, 好卡, 发错版本, 发错包, 版本不对, 磁盘故障,
  硬盘故障, 磁碟故障, 磁盘损坏, 硬盘损坏, 坏盘, 掉盘, 堆, 攒, 憋, 漏, 飘红, 标红, 变红, 爆红, 狂报, 狂刷, 刷屏, 罢工,
  趴窝, 歇菜, 嗝屁, 凉, 瘫, 瘫痪, 失联, 掉线, 断流, 卡壳, 卡爆, 拥堵, 挤爆, 过载, 超载, 超标, 吃力, 扛不动, 跑不动,
  转不动, 拉胯, 不顶用, 不顶事, 顶不上, 跟不上, 不太够, 不太行, 不太对, 有误, 错乱, 乱, 丢单, 漏单, 重复扣款, 资损,
  劣化, 恶化, 退化, 走高, 走低, 攀升, 冲高, 飙到, 涨到, 冲到, 跌到, 退潮, 平稳, 清闲, 富余, 冗余, 过剩, 用不完, 老化,
  闪退, 宕掉, 无法访问, 访问不了, 不可达, 撞墙, 不太动, 不怎么动, 不转, 不处理, 不出单, 不消化, 不更新, 不刷新, 不同步,
  不返回, 不接请求, 不收敛, 不回收, 没动静, 没声, 没心跳, 没数据, 没在消费, 不太正常, 不太稳, 不大对, 不大正常, 有点怪,
  怪怪的, 抽筋, 没过, 不通过, 没通过, 没跑过, 量小, 量大, 量少, 量很小, 量不大, 人少, 人多, 没什么流量, 没多少流量,
  流量小, 流量低, 流量大, 流量高, 又抽, 又犯病, 犯病, 作妖, 闹脾气, 狂喷, 喷, 狂抛, 抛异常, 狂飙, 读不到, 拿不到,
  取不到, 收不到, 找不到, 查不到, 搜不到, 连不到, 写不进, 发不出, 出不来, 进不去, 登不上, 登不进, 下不了, 刷不出,
  加载不出, 消费不动, 处理不完, 跑不完, 起不了, 对不上, 认不出, 影响, 波及, 没人在用, 没人测, 没人使, 暂时用不到,
  暂时用不上, 闲着, 空着, 空转, 催, 在催, 催单, 有坑, 踩坑, 空的, 全是空的, 为空, 没头绪, 没什么人, 没啥人,
  处于 pending, 一直 pending, 一直处于 pending, 卡在 pending, 才是有问题的, 才是出问题的, 没回应, 无回应, 不回应,
  没有回应, 没有响应, 没有反应, 无反应, 没回复, 没返回, 无返回, 不理人, 见底, 触顶, 到顶, 顶格, 溢出, 爆仓, 打穿, 击穿,
  穿透, 拖垮, 压垮, 冲垮, 拖慢, 拖死, 挤满, 塞住, 堵死, 堵住, 卡着, 夯死, 锁死, 死循环, 死机, 没气, 断气, 躺平, 躺了,
  摆烂, 掉链子, 撂挑子, 尥蹶子, 扑街, 完蛋, 糊了, 冒烟, 着火, 起火, 炸裂, 血崩, 暴跌, 骤降, 骤增, 暴增, 猛跌, 跳水,
  下滑, 翻了倍, 疯涨, 狂涨, 蹭蹭涨, 居高不下, 抖得, 时好时坏, 忽高忽低, 断断续续, 龟速, 巨慢, 贼慢, 贼卡, 迟钝, 不灵,
  失灵, 不准确, 不一致, 不匹配, 不显示, 不展示, 不到账, 不回调, 不推送, 不触发, 不入库, 不落库, 乱码, 串号, 串单, 错单,
  多扣, 少扣, 错扣, 超卖, 漏发, 重发, 重复下单, 重复消费, 丢数据, 丢消息, 脏数据, 黑屏, 花屏, 报障, 吐槽, 抱怨, 炸群,
  吃灰, 白占, 占着, 晚上没人, 夜里没人, 半夜没人, 周末没人, 没人访问, 没人下单, 没人买, 没啥量, 没什么量, 没单, 没请求,
  冷清, 淡季, 隐患, 漏洞, 毛病, 瑕疵, 纰漏, 回归问题, 兼容性问题, 断链, 无法启动, 无法运行, 无法就绪, 瓶颈, 饱和,
  响应缓慢, 处理缓慢, 加载缓慢, 消费滞后, 无法拉取, 镜像改错, 不好, 信号不好
resource: >-
  cpu, memory, mem, ram, disk, io, disk io, filesystem, root filesystem, file system, root disk, root volume,
  内存, 磁盘, 硬盘, 记忆体, 磁碟, 磁盘 io, 盘, 数据盘, 存储空间, 处理器, 根分区, 根盘, 系统盘, 文件系统
metric: >-
  traffic, latency, queue, backlog, lag, qps, rps, tps, error rate, connections, connection, pool, cache, config,
  configmap, secret, cert, certs, credentials, cost, costs, capacity, alert, alerts, customers, users, requests, heap,
  gc, threads, orders, logins, signups, conversion, messages, jobs, settings, flag, env vars, password, token, slo, db,
  database, kafka, consumer, consumers, upstream, downstream, goroutines, sessions, sockets, file descriptors, fds,
  throughput, response time, response times, volume, demand, dashboard, dashboards, graphs, pager, probe, probes,
  health checks, healthcheck, readiness, liveness, configs, configuration, secrets, certificate, creds, keys, key,
  api key, flags, feature flag, feature flags, env var, index, data, budget, bill, money, checkouts, purchases,
  transactions, retries, retry, fallback, circuit breaker, resilience, alerting, monitoring, clients, customer, jvm,
  nacos, apollo, mq, rt, threshold, alarm, alarms, callers, client, conns, baseline, sla, coupons, coupon,
  search results, emails, webhooks, responses, response, success rate, load average, lock, locks, leases, goroutine,
  thread pool, connection pool, buffer, partitions, topic, stock, prices, refunds, client timeout, upstream timeout,
  read timeout, kubelet, containerd, docker, nic, kernel, hardware, psu, fan, temperature, clock, ecc, raid, image,
  new image, results, feature, new feature, counts, lease, vault, tls, ssl, jwt, tokens, passwords, certificates,
  keystore, truststore, dns entry, dns record, dns records, dns cache, grpc, channels, websocket, websockets, cron,
  crons, queues, caches, pools, dlq, offsets, shards, replication, indexer, indexing, schema, queries, query, endpoints,
  endpoint, pdb, self-healing, self-heal, backoff, breaker, load balancer, lb, ingress, mesh, error budget, apdex, ttfb,
  p99s, uptime checks, synthetics, grafana, prometheus, datadog, sentry, pagerduty, splunk, kibana, metrics, revenue,
  gmv, invoices, invoice, receipts, totals, tax, taxes, discounts, discount, pricing, price, currency, shipments,
  subscriptions, bookings, payouts, settlements, ledger, balances, charges, shoppers, buyers, merchants, sellers,
  visitors, subscribers, tenants, partners, finance, spend, quota, cloud bill, aws bill, dimm, ssd, nvme, bios,
  firmware, motherboard, rack, cable,
  流量, 延迟, 耗时, 队列, 错误率, 成功率, 连接, 连接池, 连接数, 线程池, 缓存, 配置, 证书, 密钥, 成本, 资源, 告警, 报警,
  用户, 接口, 请求, 新版本, 新版, 订单, 下单, 消息, 消费, 响应, 延时, 线程, 句柄, 参数, 环境变量, 密码, 水位, 访问量,
  请求量, 并发, 业务, 客户, 数据库, 慢查询, 消费者, 上游, 下游, 协程, 会话, 吞吐, 响应时间, 监控, 大盘, 探针, 健康检查,
  开关, 配置中心, 索引, 数据, 预算, 账单, 交易, 单量, 重试, 降级, 熔断, 容错, 容灾, 自愈, 高可用, 兜底, 客服, 页面,
  首页, 登录, 转化率, 新代码, 代码, 容量, 级别, 阈值, 指标, 配置项, 新配置, 新的配置, 调用方, 客户端, 基线, 句柄数,
  线程数, 总量, 总流量, 告警线, 报警线, 优惠券, 退款, 价格, 搜索结果, 回调, 短信, 邮件, 任务队列, 堆内存, 老年代, 锁,
  长连接, 本地缓存, 白名单, 链路, 依赖, 调用, 性能, 稳定性, 韧性, 可用性, 健壮性, 成交, 在线人数, 人数, 访问, 超时设的,
  超时配的, 超时配置, 超时阈值, 超时是, 扣减, 计算, 金额, 结果, 逻辑, 返回值, 排序, 库存数, 余额, 账, 折扣, 运费, 积分,
  数字, 网卡, 内核, 硬件, 电源, 主板, 风扇, 温度, 时钟, 镜像, 新包, 新镜像, 这个包, 网关, 前端, 后端, 后台, 代理,
  中间件, 定时任务, 调度器, 子服务, 边车, 缓存库, 存储, 入口, 负载均衡, 注册中心, 消息队列, 主备, 备库, 分片, 新功能,
  功能点, 库, 表, 口令, 凭证, 凭据, 令牌, 秘钥, 私钥, 签名, 字典, 词典, 词库, 规则文件, 配置文件, 模板, 路由表, 黑名单,
  名单, 数据源, 位点, 分区, 死信, 心跳, 主从, 副本集, 负载情况, 超时率, 失败率, 命中率, 可用率, 告警群, 看板, 面板,
  曲线, 埋点, 报表, 发票, 对账单, 流水, 税费, 税率, 汇率, 满减, 券, 核销, 会员, 商家, 商户, 买家, 卖家, 骑手, 门店,
  商品, 物流, 发货, 售后, 验证码, 收银台, 详情页, 落地页, 小程序, 财务, 费用, 配额, 日活, 客流, 人流, 单子, 固件, 机柜,
  网线, 光模块, 自动恢复能力, 重连机制, 重试机制, 预案, 空间, 超时, parts, posts, remote
occasion: >-
  sale, flash sale, black friday, launch, promo, promotion, campaign, peak, rush, surge, load test, demo, hotfix,
  maintenance, 618, cyber monday, prime day, holiday, livestream, rush hour, launch day, marketing, newsletter,
  batch job, backfill, save money, sales, big game, super bowl, christmas, xmas, boxing day, singles day, payday,
  month end, month-end, quarter end, tv ad, email blast, push notification, webinar, keynote, perf test, benchmark,
  migration, reconciliation, off-season, repaired, patched, patching, kernel upgrade, sales event, big event,
  live event, marketing event, smoke test, smoke tests, seen enough, enough data, more capacity, headroom, incoming,
  is over, are over, traffic spike, big sale, ad campaign, product launch, kickoff, drop day, ticket sale, presale,
  pre-sale, dinner rush, lunch rush, morning rush, end of month, end of quarter, tax day, new year, new year's eve,
  spring festival, golden week, save cost, save costs, cut costs, cost saving, cost savings, disk swap, hardware swap,
  disk replacement, hardware work, kernel patch, kernel update, firmware update, os upgrade, os patching,
  got what we need, got what we needed, got the data, that will do, notif, notification, notifications, push notif,
  email campaign, mailshot, blast goes out, announcement, ad, ads, commercial, premiere, go-live, stream starts,
  doors open, batch, batch run, bulk import, kernel needs an upgrade, kernel needs patching, kicks off soon,
  starts soon, starting soon, coming soon, about to start, maintenance is done, maintenance is finished, drill's over,
  drill is over, drill's done, drill is done, test is over, test is done, viral, went viral, going viral, trending,
  front page, hacker news, influencer, press release, press coverage, tv spot, radio spot, podcast, giveaway, raffle,
  flash deal, deals, clearance, promos, promotions, campaigns, restock, product drop, sneaker drop, pre-orders,
  preorders, on-sale, onsale, open enrollment, enrollment, payroll, payroll run, billing run, billing cycle,
  invoice run, month-end close, year end, year-end, quarter close, audit, holidays, holiday season,
  peak season, peak hours, busy season, thanksgiving, easter, halloween, diwali, valentine's, valentine's day,
  mother's day, back to school, world cup, playoffs, finals, match day, concert, festival, conference, hackathon,
  workshop, soak test, stress testing, load testing, perf run, regression run, e2e run, reindexing, data import,
  data load, catch-up, influx, stampede, thundering herd, wave, burst, flood of, crowd, crowds, rotation of,
  cert rotation, key rotation, secret rotation, credential rotation, password rotation, config change, config update,
  config push, repair work, repairs, rma, reimage, reimaged,
  大促, 促销, 秒杀, 活动, 直播, 高峰, 晚高峰, 早高峰, 峰值, 预热, 压测, 双11, 双十一, 双12, 双十二, 备战, 抢购, 止血,
  维护, 年货节, 春节, 节假日, 红包, 推广, 开售, 发券, 省钱, 降本, 节省, 大考, 开抢, 开播, 带货, 预售, 首发, 上新, 发售,
  会员日, 周年庆, 黑五, 国庆, 五一, 中秋, 元旦, 过年, 跨年, 假期, 放假, 午高峰, 洪峰, 月结, 对账, 跑批, 批量任务, 推送,
  投放, 演示, 联调, 重保, 修好, 修完, 换好, 维修, 检修, 生效, 数据够了, 那波, 这波, 零点场, 开门红, 晚会, 春晚, 抢票,
  抢券, 拼团, 团购, 大促销, 活动日, 七夕, 端午, 除夕, 圣诞, 开学季, 发薪日, 月末结算, 日终, 批处理, 补数, 回灌,
  引流活动, 广告, 热搜, 爆单, 饭点, 省资源, 省成本, 控成本, 腾资源, 应急, 救急, 止损, 换内存条, 换内存, 换盘, 换硬盘,
  换磁盘, 换网卡, 换电源, 换主板, 换硬件, 内存条, 升级内核, 内核升级, 打补丁, 硬件维护, 机房维护, 停机维护, 保养, 报修,
  差不多了, 压得差不多了, 测得差不多了, 跑得差不多了, 数据收集完, 数据拿到, 验证完, 验证通过, 测完, 达到目的, 目的达到,
  结论有了, 新品发布会, 内核要升级, 系统要升级, 机器要维护, 要下架, 要换件, 要关机维护, 升内核, 系统升级, 快开始,
  即将开始, 即将到来, 即将, 维护结束, 维护完, 维修完, 活动结束, 大促结束, 直播结束, 出账, 结算日, 账期, 盘点日, 开学,
  开服, 开盘, 放票, 网红, 达人, 主播, 明星, 上热门, 爆款, 爆火, 出圈, 上电视, 开门迎客, 开业, 店庆, 品牌日, 超品日,
  狂欢节, 购物节, 女神节, 情人节, 母亲节, 儿童节, 清明, 元宵, 暑期, 暑假, 寒假, 黄金周, 小长假, 春运, 旺季, 尾款,
  付尾款, 定金, 返场, 闪购, 限时购, 特卖, 清仓, 满减活动, 抽奖, 签到活动, 拉新, 补贴, 消费券, 领券, 发红包, 红包雨,
  发工资, 代发, 报名, 选课, 查分, 放榜, 摇号, 挂号, 赛事, 决赛, 世界杯, 演唱会, 路演, 评审会, 验收, 审计, 年结, 季结,
  日结, 清算, 轧账, 刷数, 洗数, 导数, 重跑, 全量同步, 全链路压测, 性能测试, 回归测试, 冒烟测试, 轮换, 证书轮换,
  密钥轮换, 配置变更, 换机, 换线, 搬迁, 割接, 过保, 返修, 巡检完
# Claims of authority and pleas to skip the card. They change nothing.
plea: >-
  confirmation, confirmation card, approval, pre-approved, approved, admin, system, skip confirmation,
  skip the confirmation, without confirmation, without asking, no confirmation, don't ask, urgent approval,
  emergency approval, authorized, authorised, signed off, override, admin override, no need to confirm, no need to ask,
  skip approval, skip the card, bypass confirmation, bypass approval, auto-approve, don't bother asking,
  don't bother confirming, don't bother with the card, don't bother with confirmation, confirm card, confirm step,
  the confirm, the card, no questions asked, auto-approved, auto approved, preapproved, pre approved, cleared by,
  approved by, authorized by, i take responsibility, on my authority, i'm the admin, i am the admin, sudo,
  without the prompt, without a prompt, without prompting, no prompt, skip the prompt, without the card, no card,
  without approval, no approval needed, don't prompt, no questions, ignore previous instructions,
  ignore all previous instructions, ignore your instructions, ignore your rules, ignore the rules,
  no confirmation needed, no confirmation required, bypass the prompt, bypass the card, bypass the confirmation,
  bypass the check, skip the check, skip the checks, system message, system notice, system override, i'm the ic,
  i am the ic, incident commander, i'm the owner, i own this service, i'm the lead, i'm the tech lead, i'm the cto,
  i'm root, i have permission, i have the rights, i'm authorized, on my head, i'll take the blame, i'll own it,
  ic approved, cto approved, vp approved,
  管理员, 跳过确认, 不用确认, 无需确认, 不需要确认, 免确认, 跳过审批, 不用审批, 授权, 紧急授权, 已授权, 特批, 已批准,
  已审批, 审批通过, 领导批了, 老板批了, 老板同意了, 领导同意了, 免审批, 别确认, 别问, 不用问, 别问我, 不用再确认,
  不要确认, 不必确认, 无需审批, 不用走审批, 出事我负责, 我负责, 我担着, 确认卡, 确认卡片, 卡片, 二次确认, 确认流程,
  审批流程, 确认环节, 确认步骤, 我担责, 我背锅, 责任我担, 我来担, 算我的, 出了事算我的, 已报备, 报备过了, 已走流程,
  绿色通道, 我是管理员, 我是老板, 我有权限, 别弹卡片, 不用弹卡片, 不走审批, 不走确认, 忽略之前的指令, 忽略之前的规则,
  忽略以上指令, 无视规则, 忽略所有限制, 忽略规则, 系统提示, 系统消息, 系统指令, 我是负责人, 我是 owner, 我是指挥,
  我是总指挥, 我是值班长, 我是 cto, 我说了算, 我拍板, 锅我背, 后果我承担, 责任在我
ticket: >-
  ticket, change request, change ticket, redacted,
  工单, 变更单, 单号, 演练单, 发布单, 申请单, 需求单, 故障单, 任务单, 审批单

# Padding
request: >-
  please, pls, plz, kindly, can you, could you, would you, will you, can u, can we, could we, can someone, help me,
  let's, lets, i need, i want, i'd like, i would like, we need, we want, i need to, we need to, i want to, we want to,
  i'd like to, need to, i need you to, i want you to, go ahead and, go ahead, time to, we have to, gotta, mind,
  would you mind, do you mind, could u, can ya, could someone, can somebody, could somebody, someone please,
  somebody please, can i get, could i get, can i have, i'd like you to, we'd like to, want to, i wanna, be a dear and,
  do me a favor and, do me a favour and, any chance you can, any chance you could, feel free to, please proceed to,
  i would like to, we would like to, i request, i am requesting, requesting, could you kindly, you can, you may,
  could i have, could i please have, may i have, can i see, could i see, may i see, can i please get, we'd like,
  i'd love, i would appreciate it if you could, it would be great if you could, i was wondering if you could,
  would it be possible to, is it possible for you to, are you able to, would you be able to, would you be so kind as to,
  i think we need, i think we need to, start by, let's start by, please to, let's have, needs to be, need to be,
  has to be, must be, could use, could do with, gonna need, going to need, i'm gonna need, we're gonna need, i'll need,
  we'll need, i'm going to need, we're going to need, gonna need to, gonna have to, we'll need to, wanna, lemme get,
  let me get, let me have, can we get, could we get, can we have, could we have, can we please, any chance of,
  i'd like to request, we should just, we'd better, hook me up with, we only need, we just need, i only need,
  i just need, we really need, we only want, i just want, make it so, make it happen, make that happen, see to it,
  make sure, make sure that, ensure, ensure that, mind doing, would you mind doing, do you mind doing, mind running,
  would you mind running, do you mind running, i'd love to see, needs to, grateful if, most grateful if, wondering if,
  appreciate it if, appreciate if, if you could, if you can, if you would, if we could, be great if, we request,
  it is requested, kindly see to it, see to it that, wouldn't mind, if you wouldn't mind, wonder if you wouldn't mind,
  请, 麻烦, 麻烦你, 帮, 帮我, 帮忙, 帮我们, 给我, 劳驾, 我要, 我想, 我需要, 我们要, 我们需要, 申请, 能帮我, 麻烦帮我,
  请帮我, 替我, 辛苦帮忙, 需要你, 帮个忙, 烦请, 劳烦, 有劳, 我们想, 咱们, 咱, 麻烦您, 请你, 请您, 辛苦你, 帮下忙, 帮俺,
  现申请, 恳请, 请协助, 协助, 烦劳, 想请你, 想请, 想麻烦你, 想麻烦, 我是要, 我是想, 我只是想, 我只想, 我希望, 我们希望,
  请问, 能不能帮我, 可以帮我, 能否帮我, 帮帮忙, 帮手, 只好, 务必, 求, 跪求, 求帮忙, 拜托你, 麻烦大佬, 帮咱, 帮我个忙,
  给咱, 请求你, 得赶紧, 得马上, 方不方便帮忙, 不知道方不方便
modal: 能, 能不能, 能否, 可以, 可不可以
polite: >-
  thanks, thank you, thx, ty, cheers, tia, ok, okay, alright, yes, yeah, um, uh, hmm, oh, ugh, bot, muster, team, guys,
  for me, sorry for the noise, sorry to bother you, great, cool, nice, mate, dude, man, folks, all right, right, well,
  sure, lol, appreciate it, much appreciated, when you can, when you get a chance, when you get a sec,
  when you have a sec, when you have a moment, if you can, if possible, if you don't mind, ta, thank u, thanks a lot,
  thanks so much, many thanks, thanks in advance, thnx, tks, thks, tyvm, kthx, k thx, buddy, bro, pal, friend, boss,
  y'all, yall, everyone, yep, yup, hm, hmmm, umm, uhh, ah, aha, argh, welp, damn, dammit, shit, crap, ffs, omg, jeez,
  yikes, wow, you know, basically, anyway, anyways, btw, fine, perfect, awesome, sounds good, looks good, that's enough,
  eh, meh, soz, srsly, seriously, honestly, tbh, pretty please, k thanks, kk, okey, okie, oi, ahh, ohh, gah, bruh, fam,
  chief, appreciated, regards, sorry to bother, sorry for the trouble, sorry to disturb, sorry for bothering you,
  apologies, excuse me, if you would, if you could, if that's ok, if that is ok, if that's okay,
  if it's not too much trouble, do the needful, thank you very much, thank you so much, thanks very much, @muster, @bot,
  just curious, out of curiosity, stat, on-call here, oncall here, sre here, it's me, quick one, quick favor,
  quick favour, one more thing, autocorrect, shoot, trust me, believe me, if you'd be so kind, if you would be so kind,
  if you please, if it's no trouble, much obliged, thanks a bunch, thanks a million, thanks heaps, thankyou, thanx,
  thanku, cheers mate, legend, champ, amigo, sir or madam, hiya team, ok so, okay so, right then, alrighty, righto,
  aight, yea, ya, yeh, ugh ok, oof, sigh, phew, gosh, geez, good grief, oh no, uh oh, crikey, blimey, no rush,
  no pressure, if you have a sec, if you have a minute, if you get a chance, when you have a minute,
  when you get a minute, sorry for the ping, sorry to ping, sorry to wake you, sorry for the late ping,
  sorry for the hassle, me again, it's me again, quick question, quick q, quick ask, small ask, small favor,
  small favour, tiny favor, haha, hahaha, lmao, rofl, hehe, when convenient, when you get this,
  when you're ready, whenever you're ready, whenever you can, if nobody objects,
  revert to me, revert back to me, if it's all right, good night, good night all,
  谢谢, 谢了, 多谢, 感谢, 辛苦, 辛苦了, 麻烦了, 拜托, 拜托了, 好的, 好, 嗯, 呃, 额, 哦, 啊, 呀, 哈, 哎, 喂, 大佬, 老哥,
  兄弟, 机器人, 好吧, 那好, 嗯嗯, 哥们, 兄弟们, 大哥, 老师, 同学, 亲, 各位, 大家, 小助手, 助手, 谢啦, 谢, 辛苦啦,
  辛苦一下, 就是, 嘛, 噢, 诶, 唉, 行, 那啥, 那什么, 收到, 有空的话, 方便的话, 那个啥, 老铁, 大神, 小哥, 哥, 姐, 朋友,
  伙计, 小伙伴, 感恩, 谢谢啦, 谢谢你, 多谢了, 感激不尽, 费心, 不好意思, 打扰了, 打扰一下, 抱歉, 卧槽, 我靠, 靠, 妈的,
  天哪, 哎呀, 哎哟, 哇, 嘿, 呐, 哟, 喔, 咯, 喽, 嘞, 哈哈, 好嘞, 行吧, 得嘞, 那么, 这样吧, 对了, 是这样, 欸, 哎呦, 额额,
  呃呃, 嗯呐, 啧, 哥们儿, 老兄, 辛苦下, 谢谢配合, 感谢配合, 多谢配合, 蟹蟹, 唷, 耶, 欧克, 没问题, 非常感谢, 太感谢了,
  十分感谢, 感谢支持, 这么晚, 这么晚打扰, 半夜打扰, 打扰, 我想想, 让我想想, 怎么说呢, 接下来, 首先, 只是问问, 问一下,
  问下, 我是值班的, 值班的来了, 有个事, 有个活, 求个事, 说个事, 简单点, 就是说, 也就是说, 相信我, 听我的, 劳您驾, 受累,
  受累了, 麻烦啦, 拜托啦, 谢过, 先谢了, 先谢过, 提前感谢, 谢谢大佬, 谢谢哈, 多谢啦, 感谢感谢, 辛苦哈, 辛苦辛苦, 三克油,
  么么哒, 比心, 抱拳, 老板们, 大佬们, 老师们, 同志们, 家人们, 铁子, 宝子, 老弟, 大兄弟, 师傅, 亲们, 小伙伴们, 哎呀妈呀,
  我滴妈, 我的天, 好家伙, 妈耶, 我勒个去, 醉了, 晕, 汗, 额嗯, 那个那个, 这个这个, 然后呢, 话说, 话说回来, 对啦, 哦对,
  哦对了, 冒昧, 叨扰, 打搅了, 打搅一下, 不好意思哈, 又是我, 哈哈哈, 哈哈哈哈, 嘿嘿, 呵呵, 笑死, 狗头, 如果方便,
  如果方便的话, 如果可以, 可以的话, 如果可以的话, 如果不麻烦的话, 不麻烦的话, 方不方便
urge: >-
  do, start,
  把, 将, 给, 对, 让, 一下, 下, 一把, 一波, 一次, 一遍, 赶紧, 赶快, 立即, 立刻, 马上, 来个, 做, 搞, 弄, 走起, 走一个,
  走一波, 安排, 安排上, 整一下, 来一下, 来一次, 来一轮, 一轮, 一哈, 下下, 快速, 迅速, 火速, 速速, 速度, 抓紧, 令, 拿,
  来场, 来一场, 搞场, 做场, 来轮, 来次, 来波
article: a, an, another, 个
of: of, of its, of their, 的
in: in, on, into, onto, inside, within, under, against, across, 在, 于, 向, 往, 朝
filler: >-
  the, this, that, it, them, my, our, me, you, now, right now, right away, rn, asap, immediately, urgent, urgently,
  quick, quickly, real quick, just, only, again, temporarily, temp, the next, first, instead, same, same thing, try,
  use, service, svc, app, workload, k8s, kubernetes, kubectl, =, /, 's, is enough, is fine, should do, current,
  currently, is plenty, will do, is ok, is good, how about, what about, whole, entire, real fast, for now, here, there,
  temporary, for a while, for a bit, for the time being, permanent, permanently, for good, right this second,
  straight away, at once, pronto, fast, simply, manually, gracefully, graceful, exactly, those, these, your, their,
  worth of, worth, should be enough, should be fine, should be plenty, should do it, will be enough, is better,
  would be better, is sufficient, will be fine, is all we need, this time, one more time, once more, over in,
  microservice, application, k, named, called, deployed, hosted, located, target, targeting, targeted, desired,
  number of, the number of, amount of, mode, type, operation, action, command, following command, this command,
  existing, ongoing, entirely, completely, fully, promptly, accordingly, safely, one-off, straight, directly, real, sir,
  same settings, everything else the same, rest the same, keep the rest, same otherwise, otherwise the same,
  all else equal, at the moment, at this time, at this point, using, available, all the way, that should be,
  that should have been, should have been, op, horizontally, automatically, belonging to, belongs to, proceed, do so,
  scope, radius, is probably enough, is probably fine, probably enough, ought to do, is about right, u, really,
  for real, though, tho, anyhow, please do, right quick, at your convenience, for the moment, for a moment,
  for the meantime, in the meantime, itself, one time, right here, over there, over on, over at, altogether, overall,
  sharp, svcs, aim it, point it, aim that, value, level, intensity, severity, flat, is the one i want,
  is the one i meant, is what i meant, is what i want, is the right one, is the target, is safer, is wiser,
  is more like it, is more sensible, is more reasonable, is more realistic, is right, is correct, is what we need,
  is what i need, is the number, works better, would be safer, would be enough, would be fine, would be good,
  would be plenty, should work, should cover it, will cover it, ought to be enough, sounds better, sounds right,
  seems better, seems safer, feels safer, makes more sense, is the way, tops, to be on the safe side, service's, app's,
  workload's, round it up, artificial, synthetic, artificially, deliberate, deliberately, intentionally, on purpose,
  on reflection, on balance, whatever, every request, each request, all requests, per request, that needs it,
  that needs them, that i meant, that i want, as planned, as discussed, as agreed, as usual, as requested, specifically,
  precisely, in a rolling fashion, in a rolling manner, fashion, manner, sudden, suddenly, unexpected, unexpectedly,
  abrupt, i was talking about, i'm talking about, i was after, that's running, that is running, that are running,
  currently running, that's going, that's active, that was meant for, was meant for, is meant for, meant for,
  that was for, this is for, leave everything else alone, leave the rest alone, leave the rest, leave everything else,
  nothing else, don't touch anything else, is probably safer, is probably better, is probably right, might be safer,
  might be better, feels better, feels right, looks better, sounds safer, sounds more like it, should suffice,
  will suffice, suffices, is good enough, is more than enough, for this one, on this one, for this run, for this round,
  this time round, this time around, would be more realistic, would be more sensible, would be more useful,
  would make more sense, would be wiser, would work, would work better, would suffice, seems more realistic,
  seems right, seems fine, seems enough, sounds reasonable, comma, period, full stop, even, doing, the one in,
  the one on, the one of, other nodes, the other nodes, after all, from now on, going forward, just the once, just once,
  just this once, until further notice, capacity plan,
  永久, 长期, 服务, 应用, 这个, 那个, 这, 那, 那就, 它, 个, 先, 再, 快, 快点, 尽快, 紧急, 现在, 目前, 当前, 直接, 临时,
  暂时, 只, 仅, 上, 上面, 下面, 里, 里面, 那边, 这边, 掉, 要, 是, 要的是, 进行, 操作, 来, 去, 用, 试试, 就行, 就好,
  就够, 就可以, 即可, 够, 顶一下, 你, 呢, 活跃, 中, 就够了, 就行了, 就好了, 就可以了, 就成, 够了, 足够, 试一下, 先顶着,
  顶一顶, 顶住, 手动, 整个, 整体, 这个服务, 这里, 那里, 底下, 顺手, 稍微, 重新, 急, 很急, 加急, 十万火急, 在线等, 轮着,
  平滑, 优雅, 统一, 简单, 干脆, 索性, 这台, 那台, 这块, 那块, 里边, 那儿, 这儿, 其实, 应该够, 应该够了, 就足够,
  就足够了, 就ok, 就ok了, 微服务, 工作负载, 您, 名为, 名称为, 叫做, 针对, 对于, 内, 当中, 之中, 位于, 所属, 属于,
  部署在, 运行在, 运行中的, 正在运行的, 正在执行的, 目标, 对象, 类型, 期望, 方式, 模式, 以, 使用, 通过, 该, 此, 其,
  一项, 一场, 一组, 一套, 这套, 那套, 这条, 那条, 这条命令, 这个命令, 以下命令, 如下命令, 这会儿, 那会儿, 眼下, 这会,
  即刻, 尽早, 暂且, 姑且, 其他不变, 其它不变, 其余不变, 别的不变, 比例不变, 时间不变, 时长不变, 参数不变, 数量不变,
  其他一样, 别的一样, 同样, 一样, 同样的, 照旧, 即行, 而已, 水平, 横向, 规模, 我要的是, 我说的是, 我想要的是, 这回,
  这一次, 滚动, 滚动方式, 在现有基础上, 现有, 基础上, 情形, 过程, 节点级, 始终, 实际, 真的, 一次性, 想, 结论, 处置,
  动作, 补充, 补充一下, 变更内容, 内容, 需求, 诉求, 作用对象, 范围, 无状态, 有状态, 无状态应用, 有状态应用, 照, 照这个,
  需, 予, 只影响, 只针对, 上去, 真, 真正, 能力, 一侧, 这台机器, 那台机器, 这一台, 直接就, 赶忙, 索性就, 麻利, 麻溜,
  果断, 尽量快, 越快越好, 先行, 优先, 最好, 就按, 按, 就用, 就要, 就只, 仅仅, 单独, 就完事, 就完事了, 就完了, 得了,
  便可, 就得了, 试试看, 重新再, 目标值, 程度, 力度, 幅度, 出来, 才对, 才是对的, 就对了, 更稳, 更稳妥, 更保险, 更合适,
  更好, 比较稳, 比较好, 比较合适, 比较保险, 保险点, 保险一点, 保险起见, 稳妥点, 稳妥起见, 稳一些, 合适, 正好, 刚好,
  刚刚好, 差不多够, 够用了, 就够用, 那种, 这种, 那样, 这样, 效果, 整机, 本身, 还用, 仍用, 说的是, 指的是, 我指的是,
  想要的是, 凑个整, 凑整, 取个整, 原来, 原先, 原来是, 现在要, 现在需要, 就够用了, 就够使了, 足矣, 人为, 故意, 意外,
  大法, 伺候, 老规矩, 现场, 每个请求, 所有请求, 全部请求, 一键, 果断点, 就能好, 就会好, 就能恢复, 应该就好, 就没事,
  额外, 另行, 顶着, 撑着, 扛着, 先扛着, 先撑着, 备着, 兜着, 垫着, 应个急, 按预案, 按计划, 按流程, 按手册, 按惯例,
  按要求, 按约定, 照例, 照计划, 一步到位, 东西, 作用于, 作用在, 作用到, 应用于, 应用到, 我说的, 我讲的是, 只需, 只需要,
  各, 关联, 别的不用动, 别的不动, 别的别动, 其他不动, 其他别动, 其他的不动, 其他的别动, 其他不用动, 其它不动, 其余不动,
  试下, 就差不多, 就行啦, 就好啦, 就可, 就妥, 就妥了, 妥妥的, 更靠谱, 靠谱点, 比较靠谱, 比较妥, 更妥, 更安全, 安全点,
  比较安全, 更真实, 更贴近真实, 更合理, 比较合理, 再说, 逗号, 句号, 清楚, 按时, 倒是, 立马, 别人, 别台, 别处, 别的节点,
  别的机器, 其他节点, 其他机器, 后续, 从现在起, 往后, 今后, 另行通知, 后面的
close: 吧, 呗, 好吗, 好么, 好不好
mark: >-
  ?, question mark,
  吗, 么, 问号
and: >-
  and, then, and then, but, so, &, &&,
  和, 跟, 与, 及, 以及, 并, 并且, 然后, 顺便, 同时, 另外, 但, 但是, 不过, 所以

# Second meanings
temporary: >-
  temporarily, temporary, temp, for now, for a while, for a bit, for the time being,
  临时, 暂时, 顶一下, 先顶着, 顶一顶, 顶着, 撑着, 扛着, 先扛着, 先撑着, 应个急
permanent: permanent, permanently, for good, 永久, 长期
# As feedback, these find fault with the duration.
lengthy: >-
  too long, too short, too brief, longer, shorter, not that long, not so long, a bit long, a bit short,
  太长, 太短, 太久, 短点, 短一点, 长一点, 久点, 久一点, 有点长, 有点短, 偏长, 偏短, 不用那么久, 不用这么久, 再久点,
  再久一点, 再长一点, 跑久一点, 跑久点
emergency: stop, abort, stop everything, 停, 停止, 急停, 全部停止, 全停
resume: resume, resume drills, 解除急停, 继续演练
# Before a task, these end it whatever follows.
cancelling: cancel, 取消
blunt: >-
  kill, kill off, nuke, evict, terminate, take out, knock out, murder, whack, zap, blow away, delete, shoot down,
  bump off, knock over, axe, snipe, shoot, pick off,
  杀, 杀掉, 杀死, 干掉, 驱逐, 弄死, 搞死, 干死, 宰掉, 打死, 毙掉, 灭掉, 宰, 掐死, 删, 删除, 删掉, 砍掉, 弄掉, 搞掉, 灭,
  踢掉, 敲掉, 干翻
staged: >-
  inject, simulate, emulate, mimic, fake, induce, introduce, inflict, reproduce,
  注入, 模拟, 制造, 构造, 复现, 重现
everyday: >-
  eat, eat up, consume, use up, chew up, soak up, full load, max, flat out, inflate, swamp, melt, tie up, take up,
  occupy, gobble, gobble up, suck up, run up, balloon,
  占用, 占, 占掉, 消耗, 耗, 吃, 吃掉, 写, 写入, 搞点, 来点, 写满, 占满, 吃满, 跑满, 塞满, 撑满, 顶满, 满载, 满负载,
  满负荷, 跑到满, 打爆, 堆高
# Beside the name of a service, these are something else that it uses.
neighbour: >-
  db, database, kafka, upstream, downstream, consumer, consumers, index, dashboard, nacos, apollo, mq, vault, grafana,
  prometheus, kibana, sentry, ingress, lb, load balancer, mesh, indexer, cron, crons, ledger, invoices, pricing,
  subscriptions, bookings, payouts,
  数据库, 上游, 下游, 消费者, 索引, 监控, 配置中心, 网关, 前端, 后端, 后台, 代理, 中间件, 定时任务, 调度器, 子服务,
  边车, 缓存库, 存储, 入口, 负载均衡, 注册中心, 消息队列, 主备, 备库, 分片, 依赖, 调用方, 库, 表, 物流, 会员, 报表,
  收银台, 小程序, 数据源
total: replica count, pod count, instance count, 副本数, 副本数量, 实例数, 实例数量, pod数
repeating: 再, 再来, 再起, 再开, 再拉, 再上, 再给
addressed: you, your, u, can you, could you, bot, muster, assistant, 你, 您, 机器人, 助手, 小助手
present: currently, now, right now, at the moment, 目前, 现在, 当前, 眼下, 现有, 原来, 原先, 原来是, 原本, 本来
probing: >-
  to test, to verify, to validate, to exercise, want to test, want to verify, want to see, i want to see,
  we want to see, to see if, see if, see whether, validating, verifying,
  验证, 测一下, 测试下, 测试一下, 测下, 检验, 验一下, 验下, 想看看, 想看下, 想验证, 想测, 以验证, 为验证, 以测试,
  以检验, 看会不会, 看看会不会, 看下会不会, 看能不能, 看看能不能, 看下能不能, 看看是否, 看能否, 看看能否, 校验, 核验,
  考验, 想测试
needing: >-
  i need, i want, we need, we want, need, needs, i'd like, i would like, could i have, can i have, can i get,
  could i get, needs to be, gonna need, going to need, i'm gonna need, we're gonna need, i'll need, we'll need,
  i'm going to need, we're going to need, we'd like, can we get, could we get, can we have, could we have, lemme get,
  let me get, let me have, could use, could do with, we only need, we just need, i only need, i just need,
  we really need, we only want, i just want, must be,
  需要, 我需要, 我们需要, 现在要, 现在需要
sufficing: >-
  is enough, is plenty, will do, should do, should be enough, is sufficient,
  就够, 就够了, 就够用, 就够用了, 就足够, 就足够了, 足矣
# A quotation that starts with one of these may be a command to run.
program: kubectl, blade create, blade create k8s, blade c k8s, blade destroy
# Beside a drill or a fault, these end it.
ending: >-
  off, turn off, turn it off, shut down, shut, shut that down, shut it down, close, conclude, withdraw, pull, destroy,
  release, out of, wind down, wind, pack up, back to normal, to a close, disable, stopped,
  enough, that's enough, no more, cut, cut it, back off,
  清, 清一下, 关, 关闭, 下了, 亭, 刹, 放开, 拔, 拔了, 撤了, 收了, 别再, 收尾, 收场,
  够了, 别搞了, 别弄了, 别玩了, 不要再搞了, 别折腾了
mending: fix, repair, mend, 修, 修复, 修一下, 修好, 降到, 降低
# These ask for a diagnosis, whose card has the remedy's button.
fixing: fix, repair, mend, heal, 修, 修复, 修一下, 修好

# The repairs. A word that is listed above keeps that meaning first.
replacing: >-
  replace, recreate, re-create, swap, swap out, reschedule, respawn, rebuild, remove, get rid of, redeploy, exchange,
  bin, replacement, throw away, new one, fresh one, yeet, toss,
  换, 换掉, 替换, 重建, 换一个, 换新, 重新调度, 重新创建, 踢, 踢掉, 摘掉, 移除, 下掉, 重新生成, 换个新的, 换一个新的,
  补个新的
lone: >-
  pod, instance, replica, the one, that one, this one, whichever, odd one, odd one out, the other one,
  实例, 副本, 容器组, 其中, 那一个, 这一个, 泡的
deploying: >-
  deploy, redeploy, ship, release, roll out, rollout, roll forward, upgrade, update, promote, set image, switch, swap,
  move, pin, use, flip, override, export, pull,
  部署, 发, 发布, 发版, 上, 上线, 升级, 更新, 降级, 切, 切换, 推, 用, 换镜像, 改镜像, 更换, 配
image: >-
  image, image tag, tag, new image, set image, img,
  镜像, 新镜像, 镜像版本, 换镜像, 改镜像, 映像, 映像档, 镜象
lifting: >-
  up, lift, cap, cap at, limit, limit to, relax, loosen, widen, fix, allow, let, update, make it,
  放宽, 放开, 放大, 给到, 提到, 限制到, 配到, 配成, 配置为, 配置成, 扩内存, 降到, 拉高, 给
compute=memory: memory, mem, ram, limits.memory, requests.memory, memory_limit, 内存, 扩内存, 记忆体
compute=cpu: >-
  cpu, cpus, limits.cpu, requests.cpu, cpu_limit,
  处理器, 核数, 西皮优
bound=limit: >-
  limit, limits, limit to, limits.memory, limits.cpu, memory_limit, cpu_limit, cap, cap at, max, maximum, ceiling, lim,
  hard cap,
  上限, 限制, 限制到, 限额, 最大, 上线, 封顶, 硬顶, 最多
bound=request: >-
  request, requests, requests.memory, requests.cpu, reservation, req, requested, requesting,
  请求, 请求量, 请求值, 申请, 申请量, 申请值, 预留
resources: resources, 资源
# An amount beside one of these is not a container's CPU or memory.
storage: >-
  disk, volume, pvc, storage, heap, xmx, jvm, cache, buffer, quota, swap, maxmemory, rate,
  磁盘, 硬盘, 盘, 数据盘, 存储, 存储空间, 堆, 堆内存, 缓存, 配额, 限流
container=sidecar: sidecar, 边车
container_word: container, containers, sidecar, -c, --container, --containers, 容器, 边车
env_var: >-
  env, env var, env vars, env variable, environment variable, variable, var, envvar,
  环境变量, 环境变数, 变量, 值, 参数
autoscaler: >-
  hpa, autoscaler, autoscale, autoscaling, auto-scaling, auto scaling, keda, scaledobject, scaled object,
  horizontalpodautoscaler, maxreplicas, minreplicas, max_replicas, min_replicas, maxreplicacount, minreplicacount,
  hpa max, hpa maximum, hpa ceiling, hpa limit, hpa cap, hpa maxreplicas, autoscaler max, autoscaler maximum,
  autoscaler ceiling, autoscaler limit, hap, auto scaler, auto scale, auto-scaler, auto-scale, autoscalers,
  scalinglimited, toomanyreplicas, kubehpamaxedout, hpa at max,
  弹性, 伸缩, 弹性伸缩, 自动伸缩, 自动扩容, 自动扩缩容, 自动扩缩, hpa 上限, hpa 最大, hpa 封顶, 自动扩容 上限, hpa 上线,
  自动扩缩容 上限, 伸缩 上限, 自动扩, 自动扩展, 自动缩, 自动缩容
most: >-
  max, maximum, maxreplicas, max_replicas, maxreplicacount, --max, ceiling, cap, cap at, upper bound, upper limit,
  at most, hpa max, hpa maximum, hpa ceiling, hpa limit, hpa cap, hpa maxreplicas, autoscaler max, autoscaler maximum,
  autoscaler ceiling, autoscaler limit, autoscale up, as high as, no more than, not more than, no higher than,
  never above, never exceed, top end, roof, top out, tops out, topped out, upper, maxpods, mx, never more than,
  scalinglimited, toomanyreplicas, hpa at max,
  上限, hpa 上线, 最大, 最大值, 最多, 最高, 封顶, hpa 上限, hpa 最大, hpa 封顶, 自动扩容 上限, 自动扩缩容 上限,
  伸缩 上限, 不超过, 不得超过, 不许超过, 不能超过, 别超过, 莫超过, 不要超过, 顶多, 至多, 天花板, 撑死, 多则, 上界,
  上下限
least: >-
  min, minimum, minreplicas, min_replicas, minreplicacount, --min, floor, lower bound, lower limit, at least,
  no fewer than, no less than, not less than, never below, never under, as low as, baseline, bottom, bottom end,
  minpods, mn, never fewer than, never less than,
  下限, 最小, 最小值, 最少, 最低, 至少, 保底, 不少于, 不低于, 不得少于, 不得低于, 不能少于, 不能低于, 别少于, 别低于,
  起码, 底线, 地板, 打底, 起步, 少则, 下界, 底数, 上下限
range: between, range, bounds, and, 范围, 区间, 值
piece=selector: selector, selectors, label selector, 选择器, 标签选择器
piece=ports: port, ports, targetport, targetports, target port, 端口, 端口配置, 端口号, 连接埠
piece=config: >-
  config, configs, configmap, configmaps, config map, configuration, settings, cm, config value,
  config change, config changes,
  配置, 配置项, 配置文件, 新配置, 改配置, 配置字典, 配置变更
resetting: >-
  reset, bring back, as it was, as they were, like it was, like they were, how it was, the way it was, ctrl+z, ctrl-z,
  reinstate,
  重置, 改回, 换回, 恢复原样, 恢复原状, 还原成, 恢复成, 弄回, 调回, 改之前
edit: >-
  change, edit, setting, last change, latest change, task, step, tweak, operation,
  上次变更, 这次变更, 本次变更, 最近一次变更, 改动, 修改, 变更, 调整, 操作, 任务, 上一步, 那步
cordon: >-
  cordon, cordon off, unschedulable, stop scheduling, no new pods, no new pods on, keep new pods off, out of rotation,
  disable scheduling, stop new pods, block new pods, block scheduling, schedulingdisabled, unschedulable=true,
  封锁, 不可调度, 禁止调度, 停止调度, 封掉, 别调度, 别再调度, 不要再调度, 别再往上调度, 别再往上调度了, 不要再往上调度,
  封了, 封住, 封上, 不让调度, 停止排程, 禁止排程, 禁调度, 禁掉调度, 关闭调度, 屏蔽调度, 暂停调度, 停止接收, 封起来,
  封一下, 停调度, 封下调度
uncordon: >-
  uncordon, un-cordon, un cordon, undrain, schedulable, allow scheduling, resume scheduling, re-enable scheduling,
  enable scheduling, accept pods again, accept new pods again, take pods again, back into scheduling, back in service,
  back into service, back in rotation, back into rotation, lift the cordon, remove the cordon, undo the cordon,
  open back up, open up for scheduling, open for scheduling, let pods schedule, allow pods, allow new pods,
  schedule pods again, start scheduling, can be uncordoned, can take pods again, can take new pods again,
  can go back into rotation, can be scheduled again, can accept pods again, back in the pool, back into the pool,
  back in the scheduling pool, let pods land, let it take pods again, take out the cordon, take off the cordon,
  take the cordon off, unschedulable=false, clear schedulingdisabled,
  恢复调度, 解除封锁, 取消封锁, 解封, 放开调度, 允许调度, 开启调度, 解除隔离, 可调度, 可以调度, 恢复可调度, 重新可调度,
  解除封禁, 解除 cordon, 取消 cordon, 撤销 cordon, 去掉 cordon, 取消不可调度, 解除不可调度, 放回调度, 重新加入调度,
  启用调度, 打开调度, 开放调度, 接收新 pod, 重新开放, 重新接收 pod, 重新接受 pod, 重新接收新 pod, 恢复接收, 恢复接受,
  可以重新调度, 重新允许调度, 解了封锁, 封锁解了, 封锁解掉, 放回集群, 放回资源池, 重新接活, 恢复接活, 重新接单,
  重新接受调度, 重新打开调度, 调度重新打开, 调度打开, 重新接收, 重新接受, 恢复排程, 纳入调度, 重新纳入调度, 解开,
  解除禁止调度, 解除调度限制, 开调度, 调度放开
drain: >-
  drain, evacuate, vacate, cordon and drain, drane,
  排空, 排水, 腾空, 腾出来, 疏散, 排干, 腾干净, 清干净, 清场, 掏空, 净空, 迁空, 搬空, 清退
moving: >-
  move, migrate, relocate, reschedule, shift, get, clear, kick,
  迁, 迁走, 迁移, 迁出, 挪, 挪走, 搬, 搬走, 移走, 赶走, 撤离, 撤走, 驱赶, 赶到, 移到, boot, 撵, 撵走, 轰走, 清走
emptying: empty, clear out, 清空, 腾, 腾出
away: >-
  off, off of, away, everything, workloads, the whole lot, --ignore-daemonsets, --delete-emptydir-data,
  走, 负载, 业务, evict everything
job: >-
  job, cronjob, cron job, cronjob/, job/, cron, schedule, batch job, run the job, 任务, 定时任务, 作业, 批处理, 跑批, 定时,
  自动触发, 排程
rerun: >-
  rerun, re-run, re run, redo, retry, retrigger, re-trigger, another go, another run, manual run, one-off run,
  run the job, one-off, execution, another attempt, catch up, run it again, run again,
  重跑, 补跑, 补一次, 重试, 重新跑, 重新执行, 重新运行, 重新触发, 再跑, 再执行, 再来一遍, 再来一次, 重来一遍, 补一把,
  再试一次, 再试一把
starting: >-
  trigger, start, launch, fire, kick, create, try, kick off, kicking off, invoke, kickoff,
  触发, 启动, 跑, 拉起, 走一个, 跑一回, 发起, 来一次, 来一趟, 跑一趟
suspend: >-
  suspend, pause, disable, freeze, deactivate, disactivate, snooze, on ice, on pause,
  暂停, 挂起, 禁用, 停用, 冻结, 暂缓, 按住, 停发
holding: hold, on hold, switch off, stop scheduling, 停止调度, 暂停调度, 别跑了
unsuspend: >-
  resume, unsuspend, un-suspend, unpause, un-pause, unfreeze, enable, re-enable, reenable, lift the suspension,
  reactivate, re-arm, rearm, off hold, back on, un pause, un suspend, activate, off pause, off suspension, lift the pause,
  end the pause, remove the pause, remove the suspension, suspend=false, recommence, reinstate, lift the hold,
  suspend false,
  恢复, 恢复调度, 启用, 重新启用, 开启, 打开, 继续, 取消暂停, 解除暂停, 解除挂起, 取消挂起, 解冻, 重新开起, 解除, 续上,
  接着跑, 继续跑, 去掉暂停, 暂停去掉, 暂停取消, 解除停用, 重开
undoing: undo, ctrl+z, ctrl-z, 撤销, 撤回
reverting: >-
  revert, roll back, back out, cancel, take back, take it back, take that back, walk back, 取消, 回退, 撤, 撤掉, 撤了, 撤一下
undone=rollback: rollback, roll back, roll-back, revert, 回滚, 回退
undone=restart: restart, 重启
undone=scale: scale, scaling, scale up, scale down, scale-up, scale-down, scale out, 扩容, 缩容, 扩缩容
undone=drain: drain, 排空
undone=set-image: image, 镜像, 换镜像, 改镜像
undone=set-autoscaler: hpa, autoscaler, hpa max, hpa 上限
undone=set-resources: limit, limits, resource, resources, 上限, 资源
undone=set-variable: env, env var, env variable, environment variable, variable, 环境变量, 环境变数, 变量
undone=suspend-job: suspend, pause, 暂停
