"""A read honours its filters, or says which it did not."""

import re
import tracemalloc

import pytest

from adapters.kubernetes.connection import newest_bytes
from bot.questions import logs
from tests.support.manifests import set_image
from tests.support.rig import ADMIN
from tests.support.sandbox import IMAGE, MISSING_IMAGE, deployment

LINES = "listening\nERROR db timeout\nGET /health 200\nlogin password=hunter2\nFATAL out of sockets\nGET /cart 200"


def with_sidecar(sandbox):
    manifest, proxy = deployment("cart", replicas=1, prints=LINES), deployment("cart", prints="from envoy")
    manifest["spec"]["template"]["spec"]["containers"] += [
        proxy["spec"]["template"]["spec"]["containers"][0] | {"name": "envoy"}
    ]
    sandbox.create(manifest)
    sandbox.settle("cart")


@pytest.fixture
def chat(practice_bot):
    with_sidecar(practice_bot.sandbox)
    return practice_bot


def test_a_named_container_is_the_one_that_is_read(chat):
    for question in (
        "logs cart -c envoy",
        "kubectl logs deploy/cart --container=envoy --tail=20",
        "logs of the envoy container of cart",
        "logs cart envoy",
        "cart sidecar logs",
        "看下 cart 的 envoy 容器日志",
    ):
        text = chat.say(question).text
        assert ("from envoy" in text, "listening" in text, "⚠️" in text) == (True, False, False), question
    assert "listening" in chat.say("cart container logs").text


def test_a_container_that_does_not_exist_is_asked_about(chat):
    card = chat.say("logs cart -c envy")
    assert (card.state, "cart has no container envy. It has app, envoy" in card.text) == ("asking", True)
    chat.tap(card, "choose")
    assert "listening" in chat.whispered(ADMIN)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("logs cart | grep TIMEOUT", ["ERROR db timeout"]),
        ('logs cart | grep -E "timeout|sockets" | tail -1', ["FATAL out of sockets"]),
        ('logs cart containing "GET /cart"', ["GET /cart 200"]),
        ("cart 日志里包含 timeout 的", ["ERROR db timeout"]),
        ("cart 的错误日志", ["ERROR db timeout", "FATAL out of sockets"]),
        ("cart 日志最后1行", ["GET /cart 200"]),
        ("logs cart | grep restart", []),
        ("logs cart | grep hunter", []),
    ],
)
def test_only_the_lines_asked_for_are_shown(chat, question, expected):
    answer = chat.say(question)
    assert [line for line in LINES.splitlines() if line.split("=")[0] in answer.text] == expected
    assert (answer.task, "⚠️" in answer.text) == (None, False)


def test_a_period_leaves_out_what_is_older(chat):
    chat.sandbox.sleep(1200)
    for question in ("logs cart --since=10m", "cart logs from the last 10 minutes", "cart 10分钟内的日志"):
        assert "listening" not in chat.say(question).text, question
    for question in ("logs cart --since 1h", "cart logs in the last hour", "cart 最近半小时的日志"):
        assert "listening" in chat.say(question).text, question


def test_the_previous_run_is_never_the_current_one(chat):
    for question in ("logs cart --previous", "previous logs of cart", "cart 上一次崩溃前的日志"):
        text = chat.say(question).text
        assert "listening" not in text
        assert "has not restarted" in text or "没有重启过" in text


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("logs cart | grep -v health", "| grep -v health"),
        ("logs cart since 14:00", "14:00"),
        ("first 2 lines of cart logs", "first 2 lines"),
        ("logs cart --all-containers", "--all-containers"),
        ("cart 昨天的日志", "昨天"),
        ("status cart -c envoy", "-c envoy"),
        ("what was unhealthy last night", "last night"),
        ("what is the error rate of cart", "error rate"),
        ("failed tasks", "failed"),
    ],
)
def test_a_filter_that_is_not_offered_is_named(chat, question, words):
    assert f"“{words}”" in chat.say(question).text


def test_events_are_filtered_by_pod_period_and_words(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart", image=MISSING_IMAGE, wait=False)
    bot.sandbox.sleep(600)
    first, second = (pod["metadata"]["name"] for pod in bot.sandbox.pods("cart"))
    of_pod, warnings = bot.say(f"events for {first}").text, bot.say("warning events for cart").text
    assert (f"{first}:" in of_pod, second in of_pod, "ScalingReplicaSet" in of_pod) == (True, False, False)
    assert ("Failed" in warnings, "ScalingReplicaSet" in warnings) == (True, False)
    assert "No recent events" in bot.say("events for cart in the last 5 minutes").text
    assert "ScalingReplicaSet" in bot.say("cart 最近一小时的事件").text


def test_a_log_past_the_limit_ends_with_its_last_line_and_leaks_nothing(practice_bot):
    rows = [f"token={'s3cr3t' * 1500} row-{number}" for number in range(60)]
    padding = [f"{'x' * 9000} row-{number}" for number in range(60)]
    practice_bot.sandbox.deploy("cart", replicas=1, prints="\n".join([*rows, *padding, f"last {'y' * 9000} words"]))
    text = practice_bot.say("logs cart").text
    assert ("last yyy" in text, text.endswith("yyy words")) == (True, True)
    assert "0 of the last" in practice_bot.say("logs cart | grep s3cr3t").text


def marked_lines(answer):
    return re.findall(r"\[(\w{5})\] (.*)", answer.text)


def test_the_logs_of_all_pods_are_merged_in_time_order(practice_bot):
    sandbox, manifest = practice_bot.sandbox, deployment("cart", replicas=1)
    del manifest["spec"]["template"]["spec"]["containers"][0]["env"]  # so that it logs as a web service
    sandbox.create(manifest)
    sandbox.sleep(61)
    sandbox.patch("Deployment", "cart", {"spec": {"replicas": 3}})
    sandbox.sleep(600)
    lines = marked_lines(practice_bot.say("logs cart"))
    assert len(lines) == logs.DEFAULT_LINES
    assert {mark for mark, _ in lines} == {pod["metadata"]["name"][-5:] for pod in sandbox.pods("cart")}
    assert (times := [text.split()[0] for _, text in lines]) == sorted(times)


def test_a_search_covers_every_pod(bot, sandbox):
    sandbox.deploy("cart", replicas=3, prints=LINES)
    answer = bot.say("logs cart grep timeout")
    assert [text for _, text in marked_lines(answer)] == ["ERROR db timeout"] * 3
    assert "3 of the last 18" in answer.text


def test_the_last_words_of_a_crashed_pod_are_not_drowned_by_the_others(practice_bot):
    sandbox = practice_bot.sandbox
    sandbox.deploy("cart", prints="\n".join(["all is well"] * 50))
    crashing = deployment("cart", prints="no database", exit_code=3)["spec"]["template"]
    sandbox.patch("Deployment", "cart", {"spec": {"template": crashing}})
    sandbox.sleep(30)
    sandbox.patch("Deployment", "cart", {"spec": {"replicas": 8}})
    sandbox.sleep(600)
    answer = practice_bot.say("logs cart")
    texts = [text for _, text in marked_lines(answer)]
    assert (texts[0], texts[-1], len(texts)) == ("all is well", "no database", logs.DEFAULT_LINES)
    assert "up to its last exit" in answer.text
    assert {text for _, text in marked_lines(practice_bot.say("logs cart --previous"))} == {"no database"}


def test_a_pod_whose_log_cannot_be_read_is_named_beside_the_others(bot, sandbox):
    sandbox.deploy("cart")
    set_image(sandbox, "cart", MISSING_IMAGE)
    bot.say_until("logs cart", lambda said: "waiting to start" in said.text)
    answer = bot.say("logs cart")
    assert ("cannot be read" in answer.text, answer.text.count("cart is listening")) == (True, 2)


def test_only_so_many_pods_are_read_and_the_card_says_so(practice_bot):
    practice_bot.sandbox.deploy("cart", replicas=logs.MOST_PODS + 3)
    answer = practice_bot.say("last 200 log lines from cart")
    assert len(marked_lines(answer)) == logs.MOST_PODS
    assert f"Only {logs.MOST_PODS} of its {logs.MOST_PODS + 3} pods were read" in answer.text


def test_a_key_of_many_lines_is_masked_whole_in_every_pod(bot, sandbox):
    key = ["-----BEGIN PRIVATE KEY-----", *["TWFkZVVwS2V5" * 5] * 4, "-----END PRIVATE KEY-----"]
    sandbox.deploy("cart", prints="\n".join(["loading", *key, "loaded"]))
    text = bot.say("logs cart").text
    assert ("TWFk" in text, text.count("loaded")) == (False, 2)


def test_a_stream_is_cut_at_a_line_in_bounded_memory():
    tracemalloc.start()
    kept = newest_bytes((b"token=abcdef %d\n" % number * 1000 for number in range(1000)), 10_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert set(kept.splitlines()) == {b"token=abcdef 999"}
    assert peak < 200_000


def test_the_log_of_a_failing_or_hanging_init_container_is_shown(real_bot):
    sandbox = real_bot.sandbox
    for name, ending in (("cart", "exit 1"), ("checkout", "sleep 600")):
        manifest = deployment(name, replicas=1)
        migrate = {"name": "migrate", "image": IMAGE, "command": ["sh", "-c", f"echo no database; {ending}"]}
        manifest["spec"]["template"]["spec"]["initContainers"] = [migrate]
        sandbox.create(manifest)

    def is_in(name, state):
        statuses = [each for pod in sandbox.pods(name) for each in pod["status"].get("initContainerStatuses", ())]
        return any(state in status["state"] for status in statuses)

    sandbox.until(lambda: is_in("cart", "terminated") and is_in("checkout", "running"))
    for name in ("cart", "checkout"):
        assert "· migrate" in real_bot.say(f"logs {name}").text
        real_bot.say_until(f"logs {name}", lambda said: "no database" in said.text, 20)
