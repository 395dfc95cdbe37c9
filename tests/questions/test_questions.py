import socket

import pytest
import yaml

from tests.support.fake_slack import CHANNEL
from tests.support.rig import ADMIN, DEVELOPER, LEAD, STRANGER, VIEWER
from tests.support.sandbox import IMAGE, MISSING_IMAGE, deployment

SECRET_LINE = "connecting to postgres://app:hunter2@db/orders <!channel>"


@pytest.fixture
def half_blind(practice_bot):
    """A bot whose staging cluster refuses connections."""
    bot = practice_bot
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        kubeconfig = yaml.safe_load(bot.sandbox.kubeconfig.read_text())
        kubeconfig["clusters"][0]["cluster"]["server"] = f"http://127.0.0.1:{unused.getsockname()[1]}"
        (bot.folder / "dead").write_text(yaml.safe_dump(kubeconfig))
        bot.config["clusters"]["staging"]["kubeconfig"] = "dead"
        bot.start()
        bot.sandbox.deploy("cart")
        yield bot


def test_status_gives_readiness_and_image_with_nothing_to_confirm(bot, sandbox):
    sandbox.deploy("payment-gateway")
    answer = bot.say("看下支付网关的状态", VIEWER)
    for shown in ("payment-gateway", "2/2", IMAGE, "重启次数：0"):
        assert shown in answer.text
    assert (answer.actions, answer.task) == ([], None)


def test_status_gives_the_restarts_and_the_last_exit(bot, sandbox):
    sandbox.deploy("broken-app", replicas=1, exit_code=3)
    answer = bot.say("status broken-app")
    for shown in ("0/1", "last exit Error (code 3)"):
        assert shown in answer.text
    assert "Restarts: 0" not in answer.text


def test_status_shows_every_place_that_has_the_name(practice_bot):
    practice_bot.sandbox.deploy("cart", replicas=3)
    practice_bot.sandbox.deploy("cart", replicas=1, namespace=practice_bot.staging)
    answer = practice_bot.say("status cart")
    assert "3/3" in answer.text
    assert "1/1" in answer.text


def test_the_pods_of_a_canary_with_the_same_labels_are_not_counted(bot, sandbox):
    sandbox.deploy("cart", replicas=1)
    canary = deployment("cart", replicas=1, exit_code=7)
    canary["metadata"]["name"] = "cart-canary"
    sandbox.create(canary)
    bot.say_until("status cart-canary", lambda said: "code 7" in said.text)
    assert "code 7" not in bot.say("status cart").text


def test_what_is_unhealthy_lists_only_the_workloads_in_trouble(bot, sandbox):
    sandbox.deploy("cart", replicas=1)
    assert "没有异常" in bot.say("有哪些异常的 Pod").text
    sandbox.deploy("broken-app", replicas=1, image=MISSING_IMAGE, namespace=bot.staging, wait=False)
    sandbox.until(lambda: sandbox.cluster.find("Event", bot.staging, fields="type=Warning"))
    sandbox.sleep(2)
    answer = bot.say("有哪些异常的 Pod")
    assert f"broken-app：0/1 就绪（ImagePullBackOff） · 镜像 {MISSING_IMAGE} 拉取失败" in answer.text
    assert "cart" not in answer.text


def test_events_are_those_of_the_workload_and_its_pods(bot, sandbox):
    sandbox.deploy("cart", replicas=1, image=MISSING_IMAGE, wait=False)
    sandbox.deploy("cart-api", replicas=1)
    sandbox.until(lambda: sandbox.cluster.find("Event", sandbox.namespace, fields="type=Warning"))
    answer = bot.say("events for cart")
    assert "ScalingReplicaSet" in answer.text
    assert MISSING_IMAGE in answer.text
    assert "cart-api" not in answer.text


def test_logs_are_redacted_and_go_to_the_asker_alone(bot, sandbox):
    sandbox.deploy("cart", replicas=1, prints=SECRET_LINE)
    answer = bot.say("logs cart", DEVELOPER)
    assert answer.private_to == DEVELOPER
    assert "postgres://app:[redacted]@db/orders" in answer.text
    assert "hunter2" not in str(bot.slack.calls)


def test_logs_of_a_crashing_pod_are_those_of_the_run_that_crashed(bot, sandbox):
    sandbox.deploy("broken-app", replicas=1, prints="last words", exit_code=1)
    assert bot.say_until("logs broken-app", lambda said: "last words" in said.text, 20)


def test_a_channel_can_be_set_to_take_logs(practice_bot):
    practice_bot.start(channels={f"slack:{CHANNEL}": {"logs": True}})
    practice_bot.sandbox.deploy("cart")
    assert practice_bot.say("logs cart").private_to is None


def test_logs_that_were_asked_for_by_a_button_are_private_too(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart", prints="from prod")
    bot.sandbox.deploy("cart", prints="from staging", namespace=bot.staging)
    card = bot.say("logs cart", DEVELOPER)
    assert bot.tap(card, "choose", LEAD).state == "asking"
    assert bot.tap(card, "choose", DEVELOPER).state == "done"
    assert "from staging" in bot.whispered(DEVELOPER)


def test_a_viewer_gets_no_logs(practice_bot):
    practice_bot.sandbox.deploy("cart", prints="for developers")
    assert "You may not read the logs" in practice_bot.say("logs cart", VIEWER).text


@pytest.mark.parametrize("question", ["status cart", "what is unhealthy?", "events for cart", "status accounting"])
def test_an_unreachable_cluster_is_unknown_and_never_healthy(half_blind, question):
    answer = half_blind.say(question)
    assert "The state of staging is unknown" in answer.text
    assert f"staging/{half_blind.staging}" not in answer.text


def test_prod_is_not_picked_because_staging_is_silent(half_blind):
    card = half_blind.say("restart cart")
    assert card.state == "asking"
    assert "I cannot read staging" in card.text


def test_tasks_lists_what_is_open_and_show_gives_the_kubectl(practice_bot):
    bot = practice_bot
    assert "no tasks" in bot.say("tasks").text
    bot.sandbox.deploy("cart")
    bot.run("scale cart to 3 for 1h", until="holding")
    assert "E1.1 holding" in bot.say("tasks", VIEWER).text
    copy = bot.say("show E1")
    assert "scale deployment/cart --replicas=3" in copy.text
    assert copy.actions == []
    assert "no such task" in bot.say("show E99").text


@pytest.mark.parametrize("word", ["help", "帮助"])
def test_each_example_in_the_help_is_understood(practice_bot, word):
    bot = practice_bot
    bot.sandbox.deploy("cart")
    rows = bot.say(word).text.splitlines()
    examples = [each for row in rows if " · " in row for each in row.replace("：", ": ").split(": ", 1)[1].split(" · ")]
    assert len(examples) > 15
    assert [each for each in examples if bot.app.reader.read(each).action in ("clarify", "none")] == []


def test_whoami_gives_both_ids_and_the_rights(practice_bot):
    answer = practice_bot.say("whoami", LEAD)
    for shown in (f"slack:{LEAD}", "E1002", "tech-lead", "payments: status, logs, scale, restart"):
        assert shown in answer.text


def test_a_stranger_learns_the_id_to_give_their_admin_and_nothing_else(practice_bot):
    practice_bot.sandbox.deploy("cart")
    for text in ("whoami", "status cart"):
        answer = practice_bot.say(text, STRANGER)
        assert f"slack:{STRANGER}" in answer.text
        assert "2/2" not in answer.text


def test_someone_from_another_workspace_is_a_stranger_whatever_their_id(practice_bot):
    assert "not on Muster's staff list" in practice_bot.say("tasks", ADMIN, team="T0OTHER", user_team="T0OTHER").text


def test_a_namespace_with_nothing_in_it_is_not_called_healthy(practice_bot):
    answer = practice_bot.say("what is unhealthy?")
    assert "There is no workload in" in answer.text
    assert "Nothing is unhealthy" not in answer.text


def test_a_configured_service_that_exists_nowhere_is_warned_of(practice_bot, caplog):
    practice_bot.sandbox.deploy("cart")
    practice_bot.say("status cart")
    assert [message.split(":")[0] for message in caplog.messages] == ["services.payment-gateway"]


def test_the_status_of_a_node_has_its_state_and_the_listed_pods_on_it(real_bot):
    real_bot.sandbox.deploy("cart", replicas=1)
    (pod,) = real_bot.sandbox.pods("cart")
    answer = real_bot.say(f"status {pod['spec']['nodeName']}", VIEWER).text
    assert ("\nReady" in answer, "Ready pods here: cart 1/1" in answer) == (True, True)
