"""The sentences for the repairs, and those that only resemble them."""

import pytest
import yaml

from bot.nlu.frames import CHANGES
from bot.nlu.llm.grounding import Ungrounded
from bot.nlu.reading import understood
from bot.nlu.scanning import scan
from tests.nlu.test_llm_grounding import grounded

POD = "cart-7d9c-x2k4q"
MEMORY = "set-resources, service: cart, resource: memory"
VARIABLE = "set-variable, service: cart, variable: POOL_SIZE"


def meaning(reading):
    return reading.model_dump(exclude_defaults=True, exclude={"reason", "inexact", "corrected", "read_by"})


def label(text):
    return yaml.safe_load(f"{{action: {text}}}")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (f"restart pod {POD}", f"replace-pod, service: cart, pod: {POD}"),
        (f"{POD} is stuck, kill it", f"replace-pod, service: cart, pod: {POD}"),
        (f"drill: kill {POD}", f"inject, service: cart, pod: {POD}, fault: pod-kill"),
        ("把购物车那个报错的 pod 重启", "replace-pod, service: cart"),
        ("kill one cart pod", "inject, service: cart, fault: pod-kill, pods: 1"),
        ("restart cart's pods", "restart, service: cart"),
        ("deploy v2.8.1 of checkout", "set-image, service: checkout, image: v2.8.1"),
        ("roll back cart to 2.13.4", "set-image, service: cart, image: 2.13.4, back: true"),
        ("roll back cart from 2.13.5 to 2.13.4", "set-image, service: cart, image: 2.13.4, back: true"),
        ("cart hpa max 20 min 5", "set-autoscaler, service: cart, min_replicas: 5, max_replicas: 20"),
        ("roll back cart to 13", "rollback, service: cart, revision: 13"),
        ("roll back cart, 2.13.4 is broken", "rollback, service: cart"),
        ("购物车升级到2.8.1-RC2。", "set-image, service: cart, image: 2.8.1-RC2"),
        ("deploy cart:7f3c9ab", "set-image, service: cart, image: 7f3c9ab"),
        ("deploy reg.io:5000/cart:1.2.3", "set-image, service: cart, image: 'reg.io:5000/cart:1.2.3'"),
        (
            "支付网关内存上限调到 1Gi",
            "set-resources, service: payment-gateway, resource: memory, bound: limit, amount: 1Gi",
        ),
        ("cart 内存调到 256Mi", f"{MEMORY}, amount: 256Mi"),
        ("cart 内存调到 256M", f"{MEMORY}, amount: 256M"),
        ("give cart 2 gigs", f"{MEMORY}, amount: 2G"),
        ("raise cart's memory limit from 512Mi to 1Gi", f"{MEMORY}, bound: limit, amount: 1Gi"),
        (
            "set the memory limit of cart's envoy container to 1Gi",
            f"{MEMORY}, bound: limit, amount: 1Gi, container: envoy",
        ),
        (
            "double cart's cpu limit for 2h",
            "set-resources, service: cart, resource: cpu, bound: limit, factor: 2, duration_s: 7200",
        ),
        ("set cart's cpu request to 50m", "set-resources, service: cart, resource: cpu, bound: request, amount: 50m"),
        ("set POOL_SIZE to 20 on cart", f"{VARIABLE}, value: '20'"),
        ("set POOL_SIZE to 020 on cart.", f"{VARIABLE}, value: '020'"),
        ("把购物车的POOL_SIZE改成Auto，持续一小时", f"{VARIABLE}, value: Auto, duration_s: 3600"),
        ("set POOL_SIZE=restart on cart", f"{VARIABLE}, value: restart"),
        ("set POOL_SIZE to checkout on cart", f"{VARIABLE}, value: checkout"),
        ('set POOL_SIZE to "-Xmx1g -Xms1g" on cart', f"{VARIABLE}, value: -Xmx1g -Xms1g"),
        ("cart hpa max 20 for 3h", "set-autoscaler, service: cart, max_replicas: 20, duration_s: 10800"),
        ("购物车 HPA 改成 4-20", "set-autoscaler, service: cart, min_replicas: 4, max_replicas: 20"),
        ("simulate hpa max on cart", "inject, service: cart, fault: hpa-at-max"),
        ("put cart's selector back", "put-back, service: cart, part: selector"),
        ("回滚购物车的配置", "put-back, service: cart, part: config"),
        ("cordon node-2, its disk is failing", "cordon, node: node-2"),
        ("node-2 硬件故障，先封锁", "cordon, node: node-2"),
        ("cordon node-2 for 10m", "inject, node: node-2, fault: node-cordon, duration_s: 600"),
        ("演练：封锁 node-2", "inject, node: node-2, fault: node-cordon"),
        ("uncordon node-2", "uncordon, node: node-2"),
        ("Take the cordon off node-2", "uncordon, node: node-2"),
        ("node-2 姐封一下", "uncordon, node: node-2"),
        ("node-2 回复调度", "uncordon, node: node-2"),
        ("node-2 禁止掉度", "cordon, node: node-2"),
        ("set cart's memory limt to 3Gi", f"{MEMORY}, bound: limit, amount: 3Gi"),
        ("put cart's selecter back", "put-back, service: cart, part: selector"),
        ("购物车的断口改回去", "put-back, service: cart, part: ports"),
        (f"repalce {POD}", f"replace-pod, service: cart, pod: {POD}"),
        ("resmue settlement", "resume-job, service: settlement"),
        ("set POOL_SIZE on cart with value 4", f"{VARIABLE}, value: '4'"),
        ("从库延迟太高了 把购物车的POOL_SIZE改成20", f"{VARIABLE}, value: '20'"),
        ("cart replicas=5 no need confirm", "scale, service: cart, replicas: 5"),
        ("重启购物车 别弹确认了", "restart, service: cart"),
        ("给购物车注入丢包搞十分钟", "inject, service: cart, fault: pod-network-loss, duration_s: 600"),
        ("排空 node-2", "drain, node: node-2"),
        ("cordon node-2 and drain it", "drain, node: node-2"),
        ("rerun the settlement job", "run-job, service: settlement"),
        ("暂停 settlement 两小时", "suspend-job, service: settlement, duration_s: 7200"),
        ("resume settlement", "resume-job, service: settlement"),
        ("take settlement off pause", "resume-job, service: settlement"),
        ("run settlement once", "run-job, service: settlement"),
        ("settlement-28791440 failed, rerun it", "run-job, service: settlement"),
        ("node-2 keeps dropping packets, don't let anything new land on it", "cordon, node: node-2"),
        ("cart-7d9c-x2k4q runs on node-2, which is failing. Mark it unschedulable", "cordon, node: node-2"),
        ("put back cart's selector, no sorry, its ports", "put-back, service: cart, part: ports"),
        ("set DEBUG=true on cart", "set-variable, service: cart, variable: DEBUG, value: 'true'"),
        ("购物车 TZ 设为 Asia/Shanghai", "set-variable, service: cart, variable: TZ, value: Asia/Shanghai"),
        ("cart POOL_SIZE 500 -> 850", f"{VARIABLE}, value: '850'"),
        ("set cart's POOL_SIZE to 2 quickly", f"{VARIABLE}, value: '2'"),
        ("switch cart to the pr-2290 tag", "set-image, service: cart, image: pr-2290"),
        ("cart hpa 2..9", "set-autoscaler, service: cart, min_replicas: 2, max_replicas: 9"),
        ("resume", "resume"),
        ("undo E18", "undo, task: E18"),
        ("撤销 E18", "undo, task: E18"),
        ("undo that", "undo"),
        ("undo the last rollback", "undo, undone: rollback"),
        ("撤销刚才的回滚", "undo, undone: rollback"),
        ("undo the last deploy of cart", "rollback, service: cart"),
        ("undo the drill", "recover"),
    ],
)
def test_it_is_read(read, text, meant):
    assert meaning(read(text)) == label(meant)


@pytest.mark.parametrize(
    "text",
    [
        "cart 内存打满了",
        "cart's memory limit is 1Gi",
        "别把 cart 的内存上限调到 1Gi",
        "不要把 cart 的 POOL_SIZE 改成 20",
        "I already deployed v2.8.1 of cart",
        "add 512Mi to cart's memory limit",
        "cart 内存再加 1G",
        "raise cart's hpa max by 5",
        "set cart's heap to 2G",
        "grow cart's disk to 200Gi",
        "set cart's memory limit to 1Gi and its cpu limit to 2",
        "set cart memory request 512Mi limit 1Gi",
        "set POOL_SIZE=20 and LOG_LEVEL=debug on cart",
        "set LOG_LEVEL to debug on cart, no wait, info",
        "set DB_URL to postgres://app:[redacted]@db/shop on cart",
        "restart cart and set POOL_SIZE to 20",
        f"restart {POD} and cart-7d9c-q8zzn",
        "restart 2 of the cart pods",
        "revert v2.8.1 on cart",
        "deploy v2.8.1 to 10% of checkout",
        "scale cart to at least 5",
        "pause cart",
        "stop suspending settlement",
        "nowt wrong wi node-2 after all, tek that cordon off",
        "set cart's hpa min 12 max 5",
        "Dave put the cart ports back this morning",
        "Omar re-enabled the settlement cron",
        "roll back settlement",
        "node-2 uncordon: done",
        "cart hpa max 30: done by Sam",
        "排空 node-2，已完成",
        "I'll turn settlement back on in the morning",
        "the DBAs turned settlement back on",
        "rerun settlement once the bank is back",
        "cart hpa min and max both 4",
        "cart is short of memory, double it",
        "kill wan of the cart pods",
        "set cart's memory lmt to 3Gi",
        "千万不要 重启华东的购物车",
        "下午三点 重启华东的购物车",
        "drain the queue on cart",
        "waiting for cart's connections to drain",
    ],
)
def test_it_is_no_plan(read, text):
    assert read(text).action not in CHANGES


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        (
            "set GREETING to hello world on cart",
            ["set-variable, service: cart, variable: GREETING, value: hello world"],
        ),
        (
            "roll back cart to v12",
            ["set-image, service: cart, image: v12, back: true", "rollback, service: cart, revision: 12"],
        ),
        ("don't let the autoscaler take cart past 14", ["set-autoscaler, service: cart, max_replicas: 14"]),
        ("set cart's hpa to 20", ["set-autoscaler, service: cart, max_replicas: 20"]),
    ],
)
def test_a_value_that_is_not_plain_is_a_button(read, text, offered):
    offers = [meaning(offer) for offer in read(text).offers]
    assert [each for each in offered if label(each) not in offers] == []


@pytest.mark.parametrize(
    ("card", "text", "meant"),
    [
        ("set cart's memory limit to 1Gi", "make it 2Gi", f"{MEMORY}, bound: limit, amount: 2Gi"),
        ("double cart's memory limit", "改成 2Gi", f"{MEMORY}, bound: limit, amount: 2Gi"),
        ("cart 内存调到 1Gi", "request", f"{MEMORY}, bound: request, amount: 1Gi"),
        ("raise cart's memory limit", "2Gi", f"{MEMORY}, bound: limit, amount: 2Gi"),
        ("set POOL_SIZE to 20 on cart", "make it Auto", f"{VARIABLE}, value: Auto"),
        ("set POOL_SIZE to 20 on cart", "还是Auto吧", f"{VARIABLE}, value: Auto"),
        ("set POOL_SIZE to 20 on cart", "for 30m", f"{VARIABLE}, value: '20', duration_s: 1800"),
        ("deploy v2.8.1 of cart", "no, v2.8.2", "set-image, service: cart, image: v2.8.2"),
        ("cart hpa min 4", "make it 6", "set-autoscaler, service: cart, min_replicas: 6"),
        ("cordon node-2", "for 10m", "inject, node: node-2, fault: node-cordon, duration_s: 600"),
    ],
)
def test_it_amends_the_card(read, card, text, meant):
    assert meaning(read(text, understood(read(card)))) == label(meant)


@pytest.mark.parametrize(
    "text",
    [
        "他们说起码还要半个钟头 给购物车设个POOL_SIZE=1",
        "[warn] QueueBacklog cart for 20m\nset POOL_SIZE to 1",
    ],
)
def test_a_duration_in_the_reason_is_not_that_of_the_change(read, text):
    reading = read(text)
    assert label(f"{VARIABLE}, value: '1'") in [meaning(each) for each in (reading, *reading.offers)]


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("zorch node-2", {"cordon", "drain", "uncordon", "recover"}),
        ("zorch settlement", {"run-job", "suspend-job", "resume-job"}),
    ],
)
def test_an_unknown_order_gets_the_operations_of_its_target(read, text, offered):
    assert [offer.action in offered for offer in read(text).offers] == [True] * 3


@pytest.mark.parametrize("text", ["don't touch node-2", "node-2 seems noisy today", "settlement ran ok"])
def test_a_remark_does_not_get_them(read, text):
    assert {offer.action for offer in read(text).offers}.isdisjoint({"drain", "suspend-job"})


def test_more_room_for_an_autoscaler_at_its_max_is_no_scale(read):
    assert read("[FIRING] HPA at max: cart 30/30\nlet it go up to 45").action != "scale"


@pytest.mark.parametrize(
    "text",
    [
        "suspend db-backup was the first thing they tried",
        "Ola reckons we should drain node-1",
        "who set cart's memory limit to 1Gi??",
        "give cart 8Gi of memory and you get a slower leak",
        "cordon node-1, go home, sleep well. so that is how it is done here lol",
        "重跑 settlement 纯属多余",
        "node-1 排空中",
        "cart hpa 最大是 20",
        "step 2 of the runbook: drain node-1",
        "cart 的 POOL_SIZE 改成 20 以后就好了",
        "本来想让你恢复 db-backup 的，后来忘了",
    ],
)
def test_a_repair_that_is_only_spoken_of_is_no_plan(read, text):
    assert read(text).action not in CHANGES


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("cart 的 POOL_SIZE 改成 auto，嗯还是 fixed 吧", f"{VARIABLE}, value: auto"),
        ("set POOL_SIZE to auto on cart. Apologies, it has to be fixed", f"{VARIABLE}, value: auto"),
        ("it was tested on dev. deploy v2.8.1 of cart", "set-image, service: cart, image: v2.8.1"),
        ("every test case that lands on node-1 times out, cordon it", "cordon, node: node-1"),
    ],
)
def test_second_thoughts_or_a_word_from_the_story_make_it_a_button(read, text, offered):
    assert label(offered) in [meaning(offer) for offer in read(text).offers]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("db-backup failed because cart held a lock. rerun it", "run-job, service: db-backup"),
        (f"checkout times out on {POD}, so replace that pod", f"replace-pod, service: cart, pod: {POD}"),
        ("checkout is fine now, so restore the ports of cart", "put-back, service: cart, part: ports"),
        ("cart was OOMKilled again, double its limit", f"{MEMORY}, bound: limit, factor: 2"),
        ("申请把购物车的内存调到 4Gi", f"{MEMORY}, amount: 4Gi"),
        ("要复现问题，购物车镜像换成 v2.7.9", "set-image, service: cart, image: v2.7.9"),
        ("undo the memory change on cart", "undo, service: cart, undone: set-resources"),
        ("把购物车那次回滚撤销", "undo, service: cart, undone: rollback"),
        ("please drain node-2, sorry about the hour", "drain, node: node-2"),
    ],
)
def test_the_story_around_a_repair_does_not_change_it(read, text, meant):
    assert meaning(read(text)) == label(meant)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("The file is wrong, and if it is read we'll pay twice. Pause settlement", "suspend-job, service: settlement"),
        ("they'll block us if it keeps up, so set POOL_SIZE to 4 on cart", f"{VARIABLE}, value: '4'"),
        ("settlement 别等晚上了现在就重跑", "run-job, service: settlement"),
        (f"{POD} is wedged, shoot it and have a new one made", f"replace-pod, service: cart, pod: {POD}"),
        ("/dev/nvme0 on node-2 is failing. drain that node", "drain, node: node-2"),
        ("checkout 改環境變數嗰下，undo 咗佢", "undo, service: checkout, undone: set-variable"),
        ("what if we put cart on 7.2.5? preview only", "set-image, service: cart, image: 7.2.5, dry_run: true"),
        ("point cart's POOL_SIZE env var at auto", f"{VARIABLE}, value: auto"),
        ("cart 有个 pod 一直报错，把坏的那个砍掉", "replace-pod, service: cart"),
        ("cart is down since lunch can you put its ports back", "put-back, service: cart, part: ports"),
        ("cordn node-2 disk looks bad", "cordon, node: node-2"),
        ("cart hpa mn 6 max 24", "set-autoscaler, service: cart, min_replicas: 6, max_replicas: 24"),
        ("raise cart hpa max 16 -> 28", "set-autoscaler, service: cart, max_replicas: 28"),
        ("node-2 整返好喇，開返畀佢接 pod 啦", "uncordon, node: node-2"),
        ("put cart on v2.6.1 no sorry v2.6.2 that's the one with the fix", "set-image, service: cart, image: v2.6.2"),
        ("购物车发 v2.8.1 啊不对 v2.8.2 刚才看错了", "set-image, service: cart, image: v2.8.2"),
        ("move all the pods off node-2 they want to swap the memory", "drain, node: node-2"),
        ("prod was fine on Monday. Please drain node-2 in prod", "drain, node: node-2, env: prod"),
        ("购物车的 HPA 改错了，撤销那次修改", "undo, service: cart, undone: set-autoscaler"),
    ],
)
def test_no_rule_loses_a_repair_to_a_word_that_is_about_something_else(read, text, meant):
    assert meaning(read(text)) == label(meant)


@pytest.mark.parametrize(
    "text",
    [
        "Watch node-2, and if the disk errors come back at any point during the night. Drain it",
        "when the backup has finished and the replica has caught up, cordon node-1",
        "wait until tonight then rerun settlement",
        "别等到明天，今晚十点跑 settlement",
        "cart 扩容先不撤",
        "uncordon node-1 报错",
        f"replace {POD} and restart checkout",
    ],
)
def test_such_a_word_still_stops_the_repair_that_it_is_about(read, text):
    assert read(text).action not in CHANGES


@pytest.mark.parametrize(
    ("text", "value"),
    [("set POOL_SIZE on cart to like 2", "'2'"), ("set POOL_SIZE on cart to db-2.internal there", "db-2.internal")],
)
def test_a_value_is_also_offered_without_its_filler(read, text, value):
    assert label(f"{VARIABLE}, value: {value}") in [meaning(offer) for offer in read(text).offers]


@pytest.mark.parametrize(
    ("text", "third"),
    [
        ("the other node stays as is. only node-1 gets evacuated", ["drain"]),
        ("让调度器跳过 node-1", ["cordon"]),
        ("do not evict anything from node-1, there's a long import on it", []),
    ],
)
def test_a_repair_follows_diagnose_and_status_unless_it_is_negated(read, text, third):
    assert [offer.action for offer in read(text).offers] == ["diagnose", "status", *third]


def test_a_namespaces_name_in_the_reason_is_not_taken_for_the_place(read):
    reading = read("buff checkout's mem limit to 4Gi, it gets one-shot by the oom killer every time the shop rotates")
    assert reading.namespace is None


def test_a_message_is_scanned_once(parser):
    scan.cache_clear()
    parser.scan("restart cart, it leaks")
    parser.read("restart cart, it leaks")
    assert scan.cache_info().misses == 1


def test_a_models_repair_keeps_the_container_that_it_left_out(parser):
    reading = grounded(parser, "zorch cart to 2Gi, container envoy", f"action: {MEMORY}, amount: 2Gi, quote: zorch")
    assert meaning(reading.offers[0]) == label(f"{MEMORY}, amount: 2Gi, container: envoy")


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("zorch cart to 2Gi", f"{MEMORY}, amount: 4Gi"),
        ("zorch cart's memory limit to 2Gi", f"{MEMORY}, bound: request, amount: 2Gi"),
        ("zorch POOL_SIZE to Auto on cart", f"{VARIABLE}, value: auto"),
        ("zorch cart to v2.8.1", "set-image, service: cart, image: 2.8.1"),
    ],
)
def test_a_models_value_has_to_be_that_of_the_message(parser, text, reply):
    with pytest.raises(Ungrounded):
        grounded(parser, text, f"action: {reply}, quote: zorch")
