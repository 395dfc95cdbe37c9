"""Similarity and counting, on each database."""

import random
from collections import Counter

import pytest

from bot.memory.history import every_incident, import_incidents
from bot.memory.recall import forget, recall, remember, trouble_of
from bot.model.incident import Incident, RemedyAttempt

ALIKE = [
    [
        "HighErrorRate",
        "Http5xxRatioHigh",
        "支付接口错误率飙升",
        "requests are failing with 502",
        "大量5xx",
        "api_error_rate",
    ],
    ["KubePodCrashLooping", "Pod 反复重启", "pods keep crashing", "容器一直崩溃", "CrashLoopBackOff"],
    ["HighLatency", "P99Above500ms", "接口响应很慢", "请求大量超时", "p95 is 502 ms"],
    ["ContainerOOMKilled", "内存溢出", "out of memory", "HighMemoryUsage"],
    ["MySQLSlowQueries", "数据库慢查询", "database latency"],
    ["CertificateExpiring", "TLS 证书即将过期"],
    ["KafkaConsumerLag", "消息积压"],
    ["BackupFailed", "backup_failed"],
    ["Watchdog"],
    ["HighTemperature"],
    ["ConfigReloadError"],
]


def test_descriptions_of_one_trouble_meet_and_others_do_not():
    troubles = [(group, text, trouble_of(text, "", "")) for group, texts in enumerate(ALIKE) for text in texts]
    for group, text, trouble in troubles:
        alike = trouble.alike()
        assert [other for _, other, its in troubles if its in alike] == ALIKE[group], text


def test_the_name_of_a_service_is_no_symptom():
    assert trouble_of("", "memory-cache is slow", "memory-cache") == trouble_of("HighLatency", "", "cart")


def incident(number=0, service="cart", alert="HighLatency", at=0, **results):
    attempts = [RemedyAttempt(action=action, result=result) for action, result in results.items()]
    return Incident(number=number, started_at=at, service=service, alert=alert, attempts=attempts)


def test_the_counts_equal_a_recount_after_any_changes(store):
    chance, kept = random.Random(7), {}
    for _ in range(120):
        number, service = chance.randint(1, 40), chance.choice(["cart", "checkout"])
        alert = chance.choice(["HighLatency", "响应慢，报错", "OOMKilled"])
        with store.write() as tx:
            if chance.random() < 0.15:
                forget(tx, [number])
                kept.pop(number, None)
            else:
                result = chance.choice(["worked", "failed", "unjudged"])
                kept[number] = incident(number, service, alert, restart=result)
                remember(tx, kept[number])
    for without in (0, *kept):
        similar = [each for each in kept.values() if each.alert != "OOMKilled" and each.number != without]
        for service, among in (("cart", [each for each in similar if each.service == "cart"]), ("new", similar)):
            with store.read() as tx:
                advice = recall(tx, service, trouble_of("slow", "", service), without=without)
            (count,), results = advice.counts, {each.id: each.results["restart"] for each in among}
            assert count.model_dump(include={"worked", "failed", "unjudged"}) == Counter(results.values())
            assert {results[source.id] for source in count.worked_in} == {"worked"}
            assert {results[source.id] for source in count.failed_in} == {"failed"}
            assert advice.elsewhere == (service == "new")


@pytest.mark.parametrize(("results", "counted"), [(["failed", "worked"], (1, 0)), (["failed", "unjudged"], (0, 1))])
def test_an_action_counts_once_for_an_incident(store, results, counted):
    twice = incident().model_copy(
        update={"attempts": [RemedyAttempt(action="restart", result=each) for each in results]}
    )
    with store.write() as tx:
        remember(tx, twice)
        (count,) = recall(tx, "cart", None).counts
    assert (count.worked, count.failed, count.unjudged) == (*counted, 0)


def test_an_import_keeps_free_ids_and_never_gives_a_forgotten_one_to_another(store):
    assert import_incidents(store, [incident(1, at=1), incident(2, at=2)]) == 2
    with store.write() as tx:
        forget(tx, [2])
    others = [incident(0, at=10), incident(1, at=11), incident(2, at=12), incident(3, at=13), incident(0, at=10)]
    assert (import_incidents(store, others), import_incidents(store, others)) == (4, 0)
    assert import_incidents(store, [incident(2, at=2)]) == 1
    assert [(each.number, each.ref, each.started_at) for each in every_incident(store)] == [
        (1, "", 1),
        (2, "", 2),
        (3, "", 13),
        (4, "", 10),
        (5, "INC-1", 11),
        (6, "INC-2", 12),
    ]
