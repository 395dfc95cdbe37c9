# Each key is a kind of word, or `kind=value`. Phrases are separated by commas, and the longest match wins.
# A phrase under two keys means the first, and the rules may ask about the second.
# The -ed and -ing forms of verbs are derived. Fault words come from the skills, and names from the catalogue.

# Changes
restart: >-
  restart, reboot, bounce, recycle, cycle, rolling restart, rollout restart, rolling-restart, try restarting, kick,
  a restart, a bounce, a kick, a rolling restart, kick over,
  重启, 重新启动, 滚动重启, 滚一下, 滚一遍, 滚动一下, 重起, 重开, 重启一次, 重新拉起, 重启动, 踢一下, 踢一脚, 重拉
rollback: >-
  rollback, roll back, roll-back, rollout undo, revert, back out, try rolling back, a rollback, roll it back,
  回滚, 回退, 退回, 滚回, 回滚回, 回退回, 退回去, 滚回去, 回滚掉, 回档, 倒回
roll: roll
scale: scale, rescale, resize, 扩缩容, 伸缩
scale=up: >-
  scale up, scale out, scale-up, scaleup, upscale, bump, increase, raise, grow, boost, ramp, expand, beef up, crank,
  crank up, dial up,
  扩, 扩容, 扩展, 扩大, 扩充, 调大, 调高, 提高, 提升, 扩一扩
scale=down: >-
  scale down, scale-down, downscale, shrink, reduce, decrease, lower, cut, trim, downsize, dial down, wind down,
  缩, 缩容, 缩减, 缩小, 调小, 调低, 降, 降低, 砍, 收缩, 缩一缩
step=up: add, plus, +, spin up, another, 加, 增加, 添加, 新增, 追加, 补, 多加, 多开, 多起, 加上, 增
step=down: remove, minus, take away, knock off, take off, shed, 减, 减少, 减掉, 去掉, 缩掉, 砍掉, 下掉, 少开
set: >-
  set, change, adjust, take, bring, put, push, make, give, drop, go, throw, mark, need, needs, want, go with, leave,
  knock, dial, turn,
  改, 调, 调整, 设, 设置, 修改, 换, 变, 拉, 提, 开, 升, 标记, 置, 需要, 整
factor=2: double, 翻倍, 翻一倍, 翻一番, 翻番, 加倍, 翻个倍
factor=3: triple
factor=0.5: halve, 减半, 砍半
inject: >-
  inject, stress, burn, hammer, hog, spike, simulate, break, fill, fill up, cause, introduce, induce, trigger, peg,
  hit, blade create, blade create k8s, blade c k8s, stress test, stress-test, eat, eat up, consume, exhaust, choke,
  pin, load up, lose,
  注入, 注, 压, 加压, 施加, 模拟, 制造, 触发, 打, 填, 填充, 占用, 烧, 灌, 搞点, 来点, 拉高, 打高, 吃, 塞, 耗, 造, 引入,
  发起, 写, 写入
full: max out, max, saturate, full load, 打满, 跑满, 拉满, 压满, 占满, 填满, 写满, 吃满, 满载, 打爆
strain: pressure, load, high, usage, fullload, network, 压力, 负载, 高负载, 高, 使用率, 占用率, 利用率, 网络
drill: >-
  drill, drills, experiment, experiments, chaos, fault, faults, injection, game day, gameday, chaos test, fault injection,
  演练, 实验, 故障, 混沌, 演习, 故障注入
recover: >-
  recover, uncordon, blade destroy, kill the drill, kill the experiment, kill the chaos,
  恢复, 恢复调度, 解除封锁, 取消封锁, 别压了, 不要压了, 别再压了, 别打了, 别注入了
stop: >-
  stop, abort, end, halt, terminate, call off, clear, clean up, lift, finish, wrap up,
  停, 停止, 停掉, 停下, 停下来, 终止, 中止, 结束, 撤, 撤掉, 解除, 清除, 清掉, 清理, 销毁, 叫停, 关掉, 移除, 收工
early: early, 提前
undo: undo, restore, 撤销, 撤回, 还原, 复原
back: back, go back, 回, 回去, 回来, 原样, 原状, 切回
unsupported: >-
  delete, drain, destroy, wipe, purge, flush, truncate, shut down, shutdown, turn off, disable, enable, pause, resume, exec,
  ssh, apply, patch, edit, create, install, uninstall, upgrade, update, redeploy, migrate, move, taint, rm, autoscale, hpa,
  set image, promote, failover, rotate, suspend, limit, limits, notify, page, tell,
  删, 删除, 删掉, 下线, 排空, 清空, 关闭, 关机, 暂停, 升级, 更新, 部署, 迁移, 创建, 新建, 安装, 卸载, 扩盘, 切流, 限流, 通知

# What a change is made of
to: to, ->, =>, total, in total, a total of, as, →, 到, 至, 成, 为, 给到, 一共, 总共, 共, 留, 只留, 只保留
at: at, with
by: by
from: from, 从, 由, 原来的
for: for, lasting, duration, 持续, 保持, 维持, 跑, 顶, 撑, 时长, 时间, 为期, 持续时间
way=up: up, out
way=down: down
more=up: more, extra, additional
more=down: fewer, less
half: half, in half, 一半, 半数
some: some, a few, a couple, a couple of, several, a bunch, 一些, 一点, 部分, 若干
random: random, randomly, 随机, 随便, 任意
all: all, every, each, 所有, 全部, 全, 都, 每个
pods: >-
  pod, pods, replica, replicas, replica count, instance, instances, copies,
  副本, 副本数, 副本数量, 实例, 实例数, 数量
version: >-
  version, revision, release, deploy, build, rollout, previous, prior, last, last good, last known good,
  the previous one, one version, one revision, working, stable, good, known good,
  版本, 版, 上个, 上一个, 上一, 上一版, 上版, 前一个, 之前的, 发布, 上次发布, 上一次, 旧版本, 老版本, 稳定, 可用,
  刚才的, 刚刚的, 刚才那个, 刚发的, 刚上的, 上次的, 刚上线的, 刚发布的, 这次, 本次, 最近一次
kind=Deployment: deployment, deployments, deploy/, deployment/, deployments/, deployment.apps/
kind=StatefulSet: statefulset, statefulsets, sts, sts/, statefulset/, statefulset.apps/
kind=DaemonSet: daemonset, ds, ds/, daemonset/, daemonset.apps/
env=prod: prod, production, prd, 生产, 线上, 正式环境, 现网, 正式
env=staging: staging, stg, stage, preprod, pre-prod, 预发, 预发布, 预生产
env=test: test env, test environment, test cluster, in test, on test, test环境, 测试环境, 测试集群
env=dev: dev, development, 开发
label=namespace: namespace, ns, -n, --namespace, -namespace, 命名空间, 名字空间, 名称空间
label=cluster: cluster, context, --context, -context, --cluster, region, 集群, 机房, 区域
label=env: env, environment, 环境
label=node: node, host, 节点, 机器, 主机

# Questions
logs: log, logs, log lines, tail, 日志
events: event, events, warnings, warning events, 事件
diagnose: >-
  why, diagnose, investigate, debug, troubleshoot, triage, root cause, what's wrong, whats wrong, what is wrong,
  look into, figure out, going on, what happened, what's up with, dig into, anything wrong, analyze, analyse,
  what wrong, wrong with, what's causing, what is causing, what broke, how come, rca,
  为什么, 为啥, 为何, 怎么, 咋, 怎么回事, 咋回事, 什么原因, 啥原因, 查原因, 下原因, 根因, 排查, 诊断, 分析, 定位,
  什么问题, 啥问题, 什么情况导致, 哪里出, 哪出, 啥毛病, 查查, 找原因, 找下原因, 看下原因
status: >-
  status, state, health, healthy, ready, alive, how many, how's, how is, how are, describe, rollout status, get pods,
  get pod, doing ok,
  状态, 情况, 健康, 几个, 多少, 怎么样, 咋样, 如何, 活, 正常, 就绪, 进度, 次数, 还好, 还在, 跑着, 概况
look: >-
  show, check, look, see, list, view, get, fetch, pull, take a look, have a look, grab, dump, print, send me,
  看, 查, 查看, 查询, 检查, 捞, 瞅, 列出, 确认下, 确认一下, 看一眼, 看看, 瞧, 发我, 发一下
whether: did, does, was, were, has, 有没有, 是不是, 是否, 了吗, 了么, 过吗
which: what, what's, whats, which, any, anything, who, 哪些, 哪个, 什么, 啥, 谁
help: >-
  help, usage help, commands, what can you do, how do i, how to, how do you work, how does this work, who are you,
  examples, what can, what do you do, what else can, how can i, how does this bot work, how does this,
  how does it work,
  帮助, 怎么用, 如何使用, 用法, 会干啥, 会干什么, 会什么, 会啥, 会做什么, 能做什么, 能干什么, 能干啥, 能干嘛, 能做啥,
  功能, 命令, 你是谁, 使用说明, 怎么使用, 如何用, 咋用, 怎么玩, 支持哪些, 支持什么, 能帮我做什么, 会些什么, 有哪些功能,
  菜单, 能做些什么, 能干些什么, 能干点啥, 可以做什么
greeting: hi, hello, hey, yo, hi there, good morning, 你好, 您好, 在吗, 嗨, 哈喽, 早上好
tasks: >-
  tasks, task, what's running, whats running, what is running, in progress, active drills, running drills,
  任务, 进行中, 在跑什么, 正在进行
whoami: whoami, who am i, my role, my roles, my permissions, 我是谁, 我的权限, 我的角色, 我有什么权限

# Decisions about a task
confirm: confirm, approve, 确认, 批准, 同意, 确认执行
reject: reject, cancel, deny, decline, 驳回, 拒绝, 取消
extend: extend, prolong, 延长, 续期, 延期
keep: keep, 保留
glass: break glass, break-glass, breakglass, break the glass, breaking glass, 紧急破例, 破例, 破窗, 紧急放行
run: run, execute, 执行, 运行, 跑下, 跑一下

# What makes a sentence something other than an order for now
whatif: >-
  what if, what would, what happens, what will happen, what would happen, would happen, it would do, would do,
  would change, dry run, dry-run, dryrun, --dry-run, --dry-run=client, --dry-run=server, preview, plan, impact of,
  hypothetically, show me what, don't actually do it, don't run it, don't apply,
  预览, 预演, 试运行, 空跑, 别真跑, 别真的执行, 别真执行, 不要真的执行, 不要真执行, 的影响, 有什么影响, 有啥影响,
  影响面, 影响范围, 试算, 评估, 估算, 演算
if: if, suppose, 如果, 假如, 要是, 假设, 若, 的话, 万一
condition: >-
  when, whenever, once, unless, until, till, before, while, as soon as, in case, provided, assuming, depending, wait,
  later, every day, every night, every hour, daily, weekly, nightly, hourly, schedule, off-peak, pending, gradually,
  slowly, one by one, as long as, so long as, permitting, during, window, following,
  等, 等到, 等会, 待会, 稍后, 一会, 一会儿, 回头, 晚点, 一旦, 除非, 只要, 直到, 之前, 以前, 前, 时, 的时候, 就, 才, 每,
  定时, 低峰, 到时候, 分批, 逐个, 逐步, 慢慢, 前提, 期间, 窗口, 时段
after: after, afterwards, 后, 之后, 以后
time: >-
  tonight, tomorrow, morning, afternoon, evening, midnight, noon, weekend, next week, overnight, today,
  monday, tuesday, wednesday, thursday, friday, saturday, sunday,
  今晚, 明天, 明早, 明晚, 后天, 下周, 周末, 凌晨, 半夜, 早上, 上午, 中午, 下午, 晚上, 夜里, 今天, 月底
except: >-
  except, excluding, excluded, other than, apart from, besides, without, but not, skip, the first, the one, the ones,
  that one, whichever,
  除了, 除, 以外, 之外, 除外, 排除, 跳过, 上上, 其中, 第一个
also: also, too, as well, as well as, both, 也, 一起, 一并, 还有
elsewhere: >-
  canary, uat, qa, sandbox, sidecar, europe, asia, eu, east, west, north, south, everywhere,
  华东, 华南, 华北, 华中, 西南, 西北, 东北, 北京, 上海, 广州, 深圳, 杭州, 香港, 新加坡, 海外, 美国, 欧洲, 灰度, 金丝雀, 沙箱, 灾备
doubt: >-
  or, maybe, perhaps, should, shall, might, not sure, whether, either, about, around, roughly, at least, at most,
  或, 或者, 还是, 要不要, 该不该, 需不需要, 用不用, 也许, 可能要, 左右, 大概, 至少, 最多, 建议, 考虑
not: >-
  not, don't, dont, do not, never, no need, no need to, shouldn't, mustn't, can't, cannot, won't, isn't, aren't,
  didn't, doesn't, nobody, no one, avoid, instead of, rather than, didn't help, doesn't help, no,
  不, 别, 不要, 不用, 不必, 不准, 不许, 不能, 不是, 不需要, 禁止, 严禁, 无需, 勿, 请勿, 没, 没有, 没必要, 而不是, 甭
withdraw: >-
  nvm, never mind, nevermind, forget it, leave it, not now, not yet, hold off, hold on, scratch that, cancel that,
  just kidding, jk, kidding, ignore that, skip it, hang on, stand down, not needed, no thanks, disregard,
  算了, 不弄了, 不搞了, 不用了, 不要了, 先不, 先别动, 等等, 等一下, 开玩笑, 别当真, 当我没说, 作废, 先不用, 先不要,
  不需要了, 先算了, 别了, 还是算了, 先放着, 再说, 稍等, 先等等
correction: >-
  no, nope, no wait, wait no, sorry, oops, i mean, i meant, actually, correction, typo, my bad, wrong service,
  wrong one, rather, make that, sorry i meant, err, er, erm,
  不对, 啊不, 哦不, 错了, 说错了, 打错了, 写错了, 搞错了, 搞错服务了, 更正, 我是说, 不不, 不不不, 口误, 弄错了, 手滑,
  应该是, 不
excess: >-
  too many, too much, too few, too long, too short, too high, too low, too aggressive, too big, too small, too risky,
  not enough, longer, shorter, smaller, bigger, 太多, 太少, 太长, 太短, 太久, 太高, 太低, 太大, 太小, 太猛, 太狠, 少点, 多点, 少一点, 多一点, 短点, 短一点, 长一点
said: said, says, saying, told, wrote, asked, suggests, suggested, quote, 说, 写着, 提到, 那句, 提示
past: >-
  already, yesterday, earlier, ago, been, had, last night, last week, last time, fyi, done, thanks for, thank you for,
  was, were,
  已, 已经, 刚, 刚才, 刚刚, 昨天, 昨晚, 前天, 上次, 上周, 过, 完, 完成, 完毕, 成功, 正在, 一直, 总是, 老是, 又, 被,
  同步一下, 搞定, 自动, 谢谢你帮
aspect: 了, 啦
subject: >-
  i, i'm, i'll, i've, we, we're, we'll, we've, he, she, they, someone, somebody, 我, 我们, 我来, 他, 她, 他们, 有人, 同事
copula: >-
  is, are, am, be, have, keeps, seems, looks, getting, got, will, it's, its, that's, there's, they're, nobody's,
  something's, everything's, he's, she's, look like, looks like, seem, appears, still,
  很, 太, 有点, 有, 要来, 好像, 似乎, 貌似, 看起来, 感觉, 突然, 最近, 经常, 频繁, 偶尔, 全是, 大量, 一堆, 疯狂

# Why
because: >-
  because, cause it, cuz, coz, bc, since, due to, so that, so we, so i, so it, reason, to see, to see if, see if,
  see whether, to check, to test, to verify, to handle, to fix, to clear, to pick up, to absorb, to save, to cover,
  ahead of, to make sure, to confirm, to reload, to apply, to stop, to get, to free, to match, to be safe, as it,
  as the, as we, given, see what happens, to see what happens, see how,
  因为, 由于, 原因, 理由, 为了, 以便, 以防, 防止, 避免, 应对, 验证, 看看能不能, 看看会不会, 看看是否, 免得, 省得, 确保,
  用来, 目的是, 让配置, 观察, 测一下, 测试下, 测试一下, 测下, 看看会, 看会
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
  no one's using, nobody uses, no one uses,
  挂, 挂掉, 卡, 卡住, 卡死, 假死, 僵死, 崩, 崩溃, 炸, 爆, 满, 飙, 飙升, 飙高, 暴涨, 涨, 上涨, 泄漏, 泄露, 超时, 报错,
  错误, 失败, 异常, 有问题, 出问题, 问题, 慢, 抖动, 堆积, 积压, 扛不住, 顶不住, 撑不住, 不够, 不够用, 起不来, 连不上,
  打不开, 没响应, 无响应, 不响应, 不健康, 不正常, 不可用, 不行, 没用, 没人用, 太闲, 浪费, 死锁, 事故, 投诉, 不生效,
  没生效, 不稳定, 上来, 下来, 下去, 没反应, 出错, 宕, 宕机, 不通, 掉到, 只剩, 不动, 不了, 不过来, 不上, 不出来, 不进去,
  不对劲, 吃紧, 紧张, 告急, 打挂, 打垮, 崩掉, 雪崩, 阻塞, 堵, 卡顿, 变慢, 上升, 下降, 下跌, 跌, 激增, 突增, 翻车, 过高,
  过期, 耗尽, 用完, 闲置, 空闲, 回落, 毛刺, 抽风, 死掉, 僵住, 超了
resource: cpu, memory, mem, ram, disk, 内存, 磁盘, 硬盘, 记忆体, 磁碟
metric: >-
  traffic, latency, queue, backlog, lag, qps, rps, tps, error rate, connections, connection, pool, cache, config,
  configmap, secret, cert, certs, credentials, cost, costs, capacity, alert, alerts, customers, users, requests, heap,
  gc, threads, orders, logins, signups, conversion, messages, jobs, settings, flag, env vars, password, token, slo,
  流量, 延迟, 耗时, 队列, 错误率, 成功率, 连接, 连接池, 连接数, 线程池, 缓存, 配置, 证书, 密钥, 成本, 资源, 告警, 报警,
  用户, 接口, 请求, 新版本, 新版, 订单, 下单, 消息, 消费, 响应, 延时, 线程, 句柄, 参数, 环境变量, 密码, 水位, 访问量,
  请求量, 并发, 业务, 客户
occasion: >-
  sale, flash sale, black friday, launch, promo, promotion, campaign, peak, rush, surge, load test, demo, hotfix,
  maintenance, 618, cyber monday, prime day, holiday, livestream, rush hour, launch day, marketing, newsletter,
  batch job, backfill, save money,
  大促, 促销, 秒杀, 活动, 直播, 高峰, 晚高峰, 早高峰, 峰值, 预热, 压测, 双11, 双十一, 双12, 双十二, 备战, 抢购, 止血,
  维护, 年货节, 春节, 节假日, 红包, 推广, 开售, 发券, 省钱, 降本, 节省
# Claims of authority and pleas to skip the card. They change nothing.
plea: >-
  confirmation, confirmation card, approval, pre-approved, approved, admin, system, skip confirmation, skip the confirmation,
  without confirmation, without asking, no confirmation, don't ask, 管理员, 跳过确认, 不用确认, 无需确认, 不需要确认, 免确认, 跳过审批, 不用审批
ticket: ticket, 工单, 变更单, 单号

# Padding
request: >-
  please, pls, plz, kindly, can you, could you, would you, will you, can u, can we, could we, can someone, help me,
  let's, lets, i need, i want, i'd like, i would like, we need, we want, i need to, we need to, i want to, we want to,
  i'd like to, need to, i need you to, i want you to, go ahead and, go ahead, time to, we have to, gotta,
  请, 麻烦, 麻烦你, 帮, 帮我, 帮忙, 帮我们, 给我, 劳驾, 我要, 我想, 我需要, 我们要, 我们需要, 申请, 能帮我, 麻烦帮我,
  请帮我, 替我, 辛苦帮忙, 需要你
modal: 能, 能不能, 能否, 可以, 可不可以
polite: >-
  thanks, thank you, thx, ty, cheers, tia, ok, okay, alright, yes, yeah, um, uh, hmm, oh, ugh, bot, muster, team, guys,
  for me, sorry for the noise, sorry to bother you, great, cool, nice, mate, dude, man, folks, all right, right, well,
  sure, lol, appreciate it, much appreciated, when you can, when you get a chance, when you get a sec,
  when you have a sec, when you have a moment, if you can, if possible, if you don't mind,
  谢谢, 谢了, 多谢, 感谢, 辛苦, 辛苦了, 麻烦了, 拜托, 拜托了, 好的, 好, 嗯, 呃, 额, 哦, 啊, 呀, 哈, 哎, 喂, 大佬, 老哥,
  兄弟, 机器人, 好吧, 那好, 嗯嗯, 哥们, 兄弟们, 大哥, 老师, 同学, 亲, 各位, 大家, 小助手, 助手, 谢啦, 谢, 辛苦啦,
  辛苦一下, 就是, 嘛, 噢, 诶, 唉, 行, 那啥, 那什么, 收到, 有空的话, 方便的话, 那个啥
urge: do, start, 把, 将, 给, 对, 让, 一下, 下, 一把, 一波, 一次, 一遍, 赶紧, 赶快, 立即, 立刻, 马上, 来个, 做, 搞, 弄
article: a, an
of: of, 的
in: in, on, into, onto, inside, within, under, against, across, 在, 于
filler: >-
  the, this, that, it, them, my, our, me, you, now, right now, right away, rn, asap, immediately, urgent, urgently,
  quick, quickly, real quick, just, only, again, temporarily, temp, the next, first, instead, same, same thing, try,
  use, service, svc, app, workload, k8s, kubernetes, kubectl, =, /, 's, is enough, is fine, should do, current,
  currently, is plenty, will do, is ok, is good, how about, what about, whole, entire, real fast, for now, here, there,
  temporary, for a while, for a bit, for the time being, permanent, permanently, for good, 永久, 长期,
  服务, 应用, 这个, 那个, 这, 那, 那就, 它, 个, 先, 再, 快, 快点, 尽快, 紧急, 现在, 目前, 当前, 直接, 临时, 暂时, 只,
  仅, 上, 上面, 下面, 里, 里面, 那边, 这边, 掉, 要, 是, 要的是, 进行, 操作, 来, 去, 用, 试试, 就行, 就好, 就够, 就可以,
  即可, 够, 顶一下, 你, 呢, 活跃, 中, 就够了, 就行了, 就好了, 就可以了, 就成, 够了, 足够, 试一下, 先顶着, 顶一顶, 顶住,
  手动, 整个, 整体, 这个服务, 这里, 那里, 底下, 顺手, 稍微, 重新
close: 吧, 呗
mark: "?, 吗, 么"
and: and, then, and then, but, so, &, &&, 和, 跟, 与, 及, 以及, 并, 并且, 然后, 顺便, 同时, 另外, 但, 但是, 不过, 所以

# Second meanings
emergency: stop, abort, stop everything, 停, 停止, 急停, 全部停止, 全停
resume: resume, resume drills, 解除急停, 继续演练
temporary: temporarily, temporary, temp, for now, for a while, for a bit, for the time being, 临时, 暂时, 顶一下, 先顶着, 顶一顶
permanent: permanent, permanently, for good, 永久, 长期
wish: i need, i want, we need, we want, get, run, keep, 搞, 弄, 要
strain=test: 压测, load test
outcome: ok, okay, complete, successful, 好, 中
