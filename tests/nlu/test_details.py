"""What an intent holds beyond the slots that the corpus labels."""

import pytest

from bot.nlu.text import language_of


@pytest.mark.parametrize(
    ("text", "slot", "value"),
    [
        ("INC-42: Checkout is Slow, please scale it to 9, thanks!", "reason", "INC-42, Checkout is Slow"),
        ("麻煩重啟cart，連接池滿了，謝謝", "reason", "連接池滿了"),
        ("restart cart because the cert expired", "reason", "because the cert expired"),
        ("please restart cart, thanks", "reason", ""),
        ("KubeContainerExited namespace=shop container=cart\nshow me its logs", "namespace", "shop"),
        ("cart扩容到3个", "direction", "up"),
        ("scale cart down to 3", "direction", "down"),
        ("scale cart to 3", "direction", None),
        ("last 50 log lines from cart", "log_lines", 50),
        ("kubectl logs deploy/cart --tail=20", "log_lines", 20),
        ("kill checkout-7d9f8b6c5-x2k4p", "pod", "checkout-7d9f8b6c5-x2k4p"),
        ("redis-cache-0 的日志", "pod", "redis-cache-0"),
        ("restart sts/redis-cache", "kind", "StatefulSet"),
        ("restart statefulset redis-cache", "kind", "StatefulSet"),
        ("restart deploy/cart", "kind", "Deployment"),
        ("把cart的CPU打满", "percent", 100),
        ("inject cpu on cart", "percent", None),
    ],
)
def test_a_detail_is_taken_from_the_text(read, text, slot, value):
    intent = read(text)
    assert intent.service
    assert intent.model_dump().get(slot) == value


def test_feedback_keeps_the_reason_and_all_that_it_does_not_change(read):
    previous = read("INC-42 线上cart扩到8个，1小时")
    assert read("太多了，改成 3 个", previous) == previous.but(replicas=3, direction=None, inexact=True)


def test_another_environment_drops_the_cluster_and_the_namespace(read):
    assert read("staging", read("restart cart in prod-east -n shop")) == read("restart cart in staging")


def test_another_service_drops_what_belonged_to_the_first(read):
    assert read("checkout", read("rollback sts/cart to rev 4")) == read("rollback checkout")


@pytest.mark.parametrize(
    ("text", "language"),
    [("重启 order-api", "zh"), ("restart cart.", "en"), ("E7", None), ("5", None), ("30m", None), ("order-api", None)],
)
def test_a_text_shows_its_language_only_through_words(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("text", "action", "reason"),
    [
        ("roll back cart, bad image", "rollback", "bad image"),
        ("回滚 cart，镜像拉取失败", "rollback", "镜像拉取失败"),
        ("restart cart, crash loop", "restart", "crash loop"),
        ("cart 丢包，重启一下", "restart", "cart 丢包"),
        ("scale cart to 5, hpa at max", "scale", "hpa at max"),
    ],
)
def test_the_name_of_a_fault_may_be_the_reason_for_a_remedy(read, text, action, reason):
    intent = read(text)
    assert (intent.action, intent.service, intent.reason) == (action, "cart", reason)


@pytest.mark.parametrize(
    "text",
    [
        "pending pods on cart",
        "dns failure on cart",
        "packet loss on cart",
        "restart cart, kill cart",
        "restart cart, cordon node-1",
        "restart cart, inject packet loss",
        "scale cart to 5, add packet loss",
    ],
)
def test_a_complaint_is_no_drill_and_a_second_order_is_no_reason(read, text):
    assert read(text).action in ("none", "clarify", "diagnose")
