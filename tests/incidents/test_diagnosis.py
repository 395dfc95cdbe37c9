"""One diagnosis, on an alert's card and in answer to a question."""

from tests.support.alerts import Monitor, alert
from tests.support.fake_slack import CHANNEL
from tests.support.rig import ADMIN, VIEWER


def test_it_leads_with_what_changed_for_an_alert_and_a_question_alike(bot, sandbox):
    sandbox.deploy("payment-gateway")
    monitor = Monitor(bot, f"slack:{CHANNEL}")
    sandbox.sleep(2)
    monitor.release()
    assert "Scaled" not in bot.say("what is wrong with payment-gateway?").text
    sandbox.sleep(2)
    sandbox.patch("Deployment", "payment-gateway", {"spec": {"replicas": 3}})
    sandbox.settle("payment-gateway")
    pod = sandbox.pods("payment-gateway")[0]["metadata"]["name"]
    monitor.send(alert(sandbox.now(), namespace=sandbox.namespace, pod=pod))
    for text in (bot.slack.shown()[-1].text, bot.say("what is wrong with payment-gateway?").text):
        found = [text.index(words) for words in ("ago · Scaled 2 → 3", "ago · Revision 2 rolled out", "3/3")]
        assert found == sorted(found)
        assert "workload:v1 → workload:v2" in text


def test_a_crash_shows_its_exit_and_its_last_words(bot, sandbox):
    sandbox.deploy("checkout", replicas=1, prints="last words password=hunter2", exit_code=3)
    bot.start(channels={f"slack:{CHANNEL}": {"logs": True}})
    text = bot.say_until("checkout 咋回事", lambda said: "last words" in said.text).text
    assert all(words in text for words in ("原因：容器 app 崩溃，退出码 3", "0/1", "CrashLoopBackOff", "[redacted]"))
    assert len(text.splitlines()) <= 12


def test_log_lines_go_only_where_logs_may(chat, monitor, fire):
    chat.sandbox.deploy("checkout", replicas=1, prints="last words", exit_code=1)
    crashing = alert(chat.sandbox.now(), app="checkout")

    def readers(action):
        before = len(chat.slack.shown())
        action()
        return [card.private_to for card in chat.slack.shown()[before:] if "last words" in card.text]

    assert readers(lambda: fire(crashing)) == []
    assert readers(lambda: chat.say("checkout 咋回事", VIEWER)) == []
    assert readers(lambda: chat.say("checkout 咋回事", ADMIN)) == [ADMIN]
    chat.start(channels={f"slack:{CHANNEL}": {"logs": True}})
    assert readers(lambda: fire(crashing, group="two")) == [None]
    assert readers(lambda: chat.say("checkout 咋回事", VIEWER)) == []
    assert readers(lambda: chat.say("INC-2", VIEWER)) == []


def test_a_name_in_two_places_is_asked_about(chat):
    chat.sandbox.deploy("payment-gateway", replicas=1, namespace=chat.staging, prints="last words", exit_code=1)
    question = chat.say("支付网关咋回事")
    assert question.state == "asking"
    chat.tap(question, "choose")
    assert any("0/1" in card.text and not card.private_to for card in chat.slack.shown())
    assert [card.private_to for card in chat.slack.shown() if "last words" in card.text] == [ADMIN]


def test_a_rollback_has_its_own_age_and_an_old_release_is_no_change(chat, monitor):
    monitor.release()
    chat.sandbox.sleep(3 * 86400)
    assert "The last rollout was 3 d ago" in chat.say("diagnose payment-gateway").text
    chat.run("roll back payment-gateway")
    text = chat.say("diagnose payment-gateway").text
    assert " s ago · Revision 3 rolled out: workload:v2 → workload:v1" in text
    assert " s ago · E1 (done) by On-call" in text
