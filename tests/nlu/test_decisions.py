import pytest

from bot.model.intent import Intent


@pytest.mark.parametrize(
    ("texts", "slots"),
    [
        (
            ["confirm E7.2", "确认 E7.2", "確認ｅ７．２", "ok, confirm e7.2 please"],
            {"action": "confirm", "task_revision": 2},
        ),
        (["confirm E7"], {"action": "confirm"}),
        (["cancel E7", "驳回 E7"], {"action": "reject"}),
        (["reject E7 too many, make it 3"], {"action": "reject", "reason": "too many, make it 3"}),
        (["驳回 E7.1，太多了"], {"action": "reject", "task_revision": 1, "reason": "太多了"}),
        (["recover E7", "结束 E7", "恢复 E7", "提前结束演练 E7"], {"action": "recover"}),
        (["undo E7", "撤销 E7", "revert E7"], {"action": "undo"}),
        (["extend E7 30m", "延长 E7 半小时", "extend E7 by 30 minutes"], {"action": "extend", "duration_s": 1800}),
        (["keep E7", "保留 E7"], {"action": "keep"}),
        (["run E7", "执行 E7"], {"action": "run"}),
        (["status E7", "show E7", "E7", "did you confirm E7?"], {"action": "tasks"}),
    ],
)
def test_a_decision_can_be_typed(read, texts, slots):
    assert {read(text) for text in texts} == {Intent(task="E7", **slots)}


@pytest.mark.parametrize("text", ["confirm", "确认"])
def test_a_bare_confirmation_names_no_task(read, text):
    assert read(text) == Intent(action="confirm")


@pytest.mark.parametrize(
    "text", ["confirm E7.2 E8.1", "confirm and undo E7", "extend E7 by 5m at noon", "keep E7 if ok"]
)
def test_a_decision_with_anything_more_to_it_is_asked_about(read, text):
    assert read(text).action == "clarify"


@pytest.mark.parametrize(
    ("action", "texts"),
    [
        ("tasks", ["tasks", "任务", "进行中的任务", "what's running"]),
        ("whoami", ["whoami", "我是谁"]),
        ("help", ["", "  ", "hi", "你好", "?", "/help"]),
        ("diagnose", ["有哪些异常的 Pod", "what's unhealthy"]),
    ],
)
def test_some_questions_need_no_target(read, action, texts):
    assert {read(text) for text in texts} == {Intent(action=action)}
