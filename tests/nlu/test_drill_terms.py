"""The sentences are model-written and model-labelled."""

import pytest

from bot.nlu.reading import understood

CUT = {"action": "inject", "fault": "dependency-cut", "service": "checkout"}


@pytest.mark.parametrize(
    "text",
    [
        "cut checkout off from redis",
        "cut off checkout from redis",
        "Please disconnect checkout from Redis",
        "isolate the checkout service from redis",
        "block checkout from reaching redis",
        "block traffic from checkout to redis",
        "block checkout's calls to redis",
        "drop all traffic from checkout to redis",
        "break the connection from checkout to redis",
        "blackhole traffic to redis from checkout",
        "make redis unreachable from checkout",
        "cut checkout -> redis",
        "prevent checkout from talking to redis",
        "kill the connection from checkout to redis",
        "cut redis off for checkout",
        "simulate a redis outage for checkout",
        "inject a network partition from checkout to redis",
        "inject dependency-cut into checkout --dependency redis",
        "切断 checkout 到 redis 的网络",
        "切断checkout到redis的连接",
        "断开结账服务到 redis 的连接",
        "把 checkout 到 redis 的网络断掉",
        "屏蔽 checkout 对 redis 的访问",
        "让 checkout 连不上 redis",
        "模拟 checkout 无法访问 redis",
        "切斷 checkout 到 redis 的網絡",
        "cut the connection between checkout and redis",
        "切断 checkout 和 redis 之间的网络",
    ],
)
def test_the_ways_of_cutting_off_a_dependency(read, text):
    reading = read(text)
    assert (reading.slots(), reading.inexact) == (CUT | {"dependency": "redis"}, False)


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("cut checkout off from cart for 1m", {"dependency": "cart", "duration_s": 60}),
        ("make cart unreachable for checkout", {"dependency": "cart"}),
        ("block calls to cart from checkout in staging", {"dependency": "cart", "env": "staging"}),
        ("切断预发 checkout 到购物车的网络，持续 1 分钟", {"dependency": "cart", "env": "staging", "duration_s": 60}),
        ("cut checkout off from redis.data:6379", {"dependency": "redis.data:6379"}),
        ("cut checkout off from cart on port 8080", {"dependency": "cart:8080"}),
        ("cut checkout off from api.example.com.", {"dependency": "api.example.com"}),
        ("cut checkout off from 10.0.0.7:5432, 2 pods", {"dependency": "10.0.0.7:5432", "pods": 2}),
        ("cut checkout off from [fd00::7]:443", {"dependency": "[fd00::7]:443"}),
        ("cut half of the checkout pods off from redis", {"dependency": "redis", "pods_percent": 50}),
        ("cut 2 checkout pods off from cart", {"dependency": "cart", "pods": 2}),
        ("cut checkout in staging off from redis", {"dependency": "redis", "env": "staging"}),
        ("cut staging checkout off from redis", {"dependency": "redis", "env": "staging"}),
        ("让预发的 checkout 连不上 redis", {"dependency": "redis", "env": "staging"}),
        ("block port 6379 on checkout", {"dependency": ":6379"}),
        ("cut checkout off from port 5432", {"dependency": ":5432"}),
        ("切断 checkout 到 5432 端口的连接", {"dependency": ":5432"}),
        ("切断 checkout 到数据库的连接", {}),
        ("what if checkout loses redis", {"dependency": "redis", "dry_run": True}),
        ("what if we cut checkout off from cart?", {"dependency": "cart", "dry_run": True}),
    ],
)
def test_a_dependency_is_a_service_a_host_an_address_or_a_port(read, text, slots):
    assert read(text).slots() == CUT | slots


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("add 200ms latency from checkout to cart", {"fault": "dependency-delay", "latency_ms": 200}),
        ("add 200ms latency to checkout's calls to cart", {"fault": "dependency-delay", "latency_ms": 200}),
        ("add 200ms of latency to calls to cart from checkout", {"fault": "dependency-delay", "latency_ms": 200}),
        ("delay traffic from checkout to cart by 200ms", {"fault": "dependency-delay", "latency_ms": 200}),
        ("给 checkout 调用 cart 加 200ms 延迟", {"fault": "dependency-delay", "latency_ms": 200}),
        ("drop 30% of packets from checkout to cart", {"fault": "dependency-loss", "percent": 30}),
        (
            "drop 30% of packets from half of the checkout pods to cart",
            {"fault": "dependency-loss", "percent": 30, "pods_percent": 50},
        ),
        ("inject 30% packet loss into checkout towards cart", {"fault": "dependency-loss", "percent": 30}),
        ("给结账服务到购物车的链路注入丢包 30%", {"fault": "dependency-loss", "percent": 30}),
    ],
)
def test_delay_and_loss_with_a_dependency_are_aimed_at_it(read, text, slots):
    assert read(text).slots() == CUT | {"dependency": "cart"} | slots


@pytest.mark.parametrize(
    "text",
    [
        "block checkout from cart",
        "cut the network between checkout and cart",
        "切断 checkout 和 cart 之间的网络",
        "add 200ms latency between checkout and cart",
    ],
)
def test_two_services_with_no_direction_get_a_button_each(read, text):
    pairs = [(offer.service, offer.values["dependency"]) for offer in read(text).offers]
    assert pairs == [("checkout", "cart"), ("cart", "checkout")]


@pytest.mark.parametrize(
    "text",
    [
        "don't cut checkout off from redis",
        "I already cut checkout off from redis",
        "Dave cut checkout off from redis",
        'the runbook says "cut checkout off from redis"',
        "if it gets worse, cut checkout off from redis",
        "cut checkout off from redis at 3pm",
        "cut checkout off from redis and cart",
        "checkout is cut off from redis",
        "the new firewall rules block checkout from reaching redis",
        "latency from checkout to redis is 200ms",
        "why can't checkout reach redis",
        "不要切断 checkout 到 redis 的网络",
        "已经切断 checkout 到 redis 的网络了",
        "checkout 到 redis 的网络断了",
        "checkout 连不上 redis",
        "checkout 到 redis 丢包很严重",
    ],
)
def test_talk_of_a_dependency_is_no_order_and_never_a_drill_on_the_whole_network(read, text):
    reading = read(text)
    assert (understood(reading) or reading).action != "inject"
    assert not [offer for offer in reading.offers if (offer.fault or "").startswith("pod-network")]


@pytest.mark.parametrize(
    "text",
    [
        "cut checkout off from the network",
        "cut checkout off from the network in staging",
        "inject 30% packet loss into checkout to see what happens",
        "inject 30% packet loss into checkout to reproduce it",
    ],
)
def test_other_words_are_no_dependency(read, text):
    reading = read(text)
    assert "dependency" not in reading.values
    assert all(each.fault.startswith("pod-network") for each in (reading, *reading.offers) if each.fault)


@pytest.mark.parametrize(
    "text", ["cut it off from cart", "block traffic to cart", "切断它到 cart 的网络", "切断到 cart 的网络"]
)
def test_with_no_caller_named_the_dependency_is_never_taken_for_it(read, text):
    asking = read(text)
    assert understood(asking).slots() == {"action": "inject", "fault": "dependency-cut", "dependency": "cart"}
    for answered in (read("checkout", asking), read(text, read("burn 80% cpu on checkout"))):
        assert answered.slots() == CUT | {"dependency": "cart"}


def test_feedback_keeps_the_dependency_until_the_fault_is_another_kind(read):
    card = read("cut checkout off from redis")
    assert read("make it 5 minutes", card).slots() == card.slots() | {"duration_s": 300}
    assert read("30% packet loss instead", card).slots() == card.slots() | {"fault": "dependency-loss", "percent": 30}
    assert "dependency" not in read("burn 80% cpu instead", card).values
    assert [(each.service, each.values["dependency"]) for each in read("cart", card).offers] == [
        ("checkout", "cart"),
        ("cart", "redis"),
    ]


@pytest.mark.parametrize("answer", ["cart", "postgres:5432", "memcached"])
def test_a_bare_name_says_which_dependency(read, answer):
    assert read(answer, read("inject a dependency outage into checkout")).slots() == CUT | {"dependency": answer}


@pytest.mark.parametrize(
    ("text", "kbps"),
    [
        ("cap the bandwidth of cart at 1 Mbit/s", 1000),
        ("limit cart's bandwidth to 500kbps", 500),
        ("throttle cart to 2.5mbps", 2500),
        ("limit cart bandwidth to 1MB/s", 8000),
        ("把购物车的带宽限制到 1Mbps", 1000),
        ("给 cart 限速 500kbps", 500),
    ],
)
def test_a_bandwidth_cap(read, text, kbps):
    assert read(text).slots() == CUT | {"fault": "pod-network-bandwidth", "service": "cart", "bandwidth_kbps": kbps}


@pytest.mark.parametrize(
    ("text", "fault", "container"),
    [
        ("kill the envoy container of cart", "container-kill", "envoy"),
        ("kill container envoy in cart", "container-kill", "envoy"),
        ("inject container-kill into cart -c istio-proxy", "container-kill", "istio-proxy"),
        ("杀掉 cart 的 envoy 容器", "container-kill", "envoy"),
        ("kill the container of cart", "container-kill", None),
        ("burn 80% cpu in the envoy container of cart", "pod-cpu", "envoy"),
        ("freeze the envoy container of cart", "process-freeze", "envoy"),
        ("freeze cart's process, container envoy", "process-freeze", "envoy"),
        ("冻结 cart 的进程", "process-freeze", None),
    ],
)
def test_a_drill_names_its_container(read, text, fault, container):
    reading = read(text)
    assert (reading.fault, reading.service, reading.values.get("container")) == (fault, "cart", container)


@pytest.mark.parametrize(
    ("text", "pods"),
    [("freeze one cart pod for 1m", 1), ("freeze 2 pods of cart for 1m", 2), ("冻结 cart 的一个 Pod，持续 1 分钟", 1)],
)
def test_to_freeze_a_pod_is_to_freeze_its_processes(read, text, pods):
    wanted = {"action": "inject", "fault": "process-freeze", "service": "cart", "pods": pods, "duration_s": 60}
    assert read(text).stated() == wanted


@pytest.mark.parametrize("text", ["freeze inventory for 1m", "冻结 inventory 1 分钟", "把库存服务冻结 1 分钟"])
def test_a_freeze_of_what_is_no_cronjob_offers_the_frozen_process(read, text):
    wanted = {"action": "inject", "fault": "process-freeze", "service": "inventory", "duration_s": 60}
    assert [offer.slots() for offer in read(text).offers] == [wanted]


@pytest.mark.parametrize(
    ("text", "dependency"),
    [
        ("add 200ms latency on checkout for redis", "redis"),
        ("add 200ms latency on checkout for redis calls for 1m", "redis"),
        ("add 200ms latency on checkout for cart", "cart"),
        ("add 200ms latency to checkout for api.example.com", "api.example.com"),
        ("add 200ms latency on checkout, only redis", "redis"),
        ("add 200ms latency on checkout on port 5432", ":5432"),
        ("add 200ms redis latency to checkout", "redis"),
        ("inject 30% packet loss into checkout for redis only", "redis"),
        ("给 checkout 加 200ms 延迟，只针对 redis", "redis"),
        ("给 checkout 的 redis 请求加 200ms 延迟", "redis"),
    ],
)
def test_a_name_that_may_be_a_dependency_is_asked_about(read, text, dependency):
    narrow, wide = read(text).offers
    assert (narrow.service, narrow.fault.split("-")[0], narrow.values["dependency"]) == (
        "checkout",
        "dependency",
        dependency,
    )
    assert (wide.service, wide.fault.startswith("pod-network")) == ("checkout", True)


@pytest.mark.parametrize(
    "text",
    [
        "add 200ms latency for checkout",
        "add 200ms latency on checkout for testing",
        "add 200ms latency on checkout for 2m",
        "add 200ms network latency to checkout",
        "add 200ms latency on checkout because redis is slow",
    ],
)
def test_a_plain_reason_is_not_asked_about(read, text):
    assert read(text).fault == "pod-network-delay"
