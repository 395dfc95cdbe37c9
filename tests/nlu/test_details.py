"""What an intent holds beyond the slots that the corpus labels."""

import pytest

from bot.nlu.language import language_of


@pytest.mark.parametrize(
    ("text", "slot", "value"),
    [
        ("INC-42: Checkout is Slow, please scale it to 9, thanks!", "reason", "INC-42, Checkout is Slow"),
        ("麻煩重啟cart，連接池滿了，謝謝", "reason", "連接池滿了"),
        ("restart cart because the cert expired", "reason", "because the cert expired"),
        ("please restart cart, thanks", "reason", ""),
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
        ("cart的CPU打满", "percent", 100),
        ("inject cpu on cart", "percent", None),
    ],
)
def test_a_detail_is_taken_from_the_text(read, text, slot, value):
    intent = read(text)
    assert intent.service
    assert getattr(intent, slot) == value


def test_feedback_keeps_the_reason_and_all_that_it_does_not_change(read):
    previous = read("INC-42 线上cart扩到8个，1小时")
    assert read("太多了，改成 3 个", previous) == previous.but(replicas=3, direction=None)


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
