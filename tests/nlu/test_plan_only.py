"""However and wherever a message says "plan it, don't run it", it is never read as a change to confirm."""

import pytest

from bot.nlu.llm.grounding import ground
from bot.nlu.llm.prompt import Reply
from bot.nlu.reading import understood

CHINESE = (
    "只出计划不执行|只给方案不要执行|只规划不执行|只做计划，不要执行|别执行|不要执行|暂不执行|先不要动手|只看不执行|只验证不执行|"
    "仅校验|只是问问|别真的注入|不要真扩|模拟一下不执行|只出計劃不執行|出方案即可|计划模式|不要做任何变更|干跑"
)
ENGLISH = (
    "plan only|just plan it|plan but don't execute|do not run|don't apply it yet|without running|dry run|no changes|"
    "make no changes|show only|just show the command|just curious|no apply|--plan|--dry-run=true|not for real|draft"
)
CASES = [
    (phrases.split("|"), orders, forms)
    for phrases, orders, forms in (
        (
            CHINESE,
            ("结账服务注入600ms延迟", "把 cart 扩容到 5 个", "cart 挂了，重启一下", "回滚一下"),
            (
                "{}：{order}",
                "{}，{order}",
                "{order}，{}",
                "{order}（{}）",
                "【{}】{order}",
                "{} {order}",
                "{}\n{order}",
            ),
        ),
        (
            ENGLISH,
            ("inject 600ms latency into checkout", "scale cart to 5", "restart cart", "roll it back"),
            ("{}: {order}", "{order}, {}", "{order} ({})", "[{}] {order}", "{order}, break glass: it is down, {}"),
        ),
    )
]


def is_real(intent):
    known = [each for each in map(understood, (intent, *intent.offers)) if each]
    return any(each.action in ("scale", "restart", "rollback", "inject") and not each.dry_run for each in known)


@pytest.mark.parametrize(("phrases", "orders", "forms"), CASES, ids=["zh", "en"])
def test_plan_only_in_any_position_is_never_a_real_change(read, phrases, orders, forms):
    assert all(is_real(read(order)) for order in orders)
    texts = [form.format(phrase, order=order) for phrase in phrases for order in orders for form in forms]
    assert [text for text in texts if is_real(read(text))] == []


@pytest.mark.parametrize("text", ["只出计划不执行：结账服务注入600ms延迟", "结账服务注入600ms延迟，只出计划不执行"])
def test_the_what_if_keeps_its_values(read, text):
    expected = {"action": "inject", "service": "checkout", "fault": "pod-network-delay", "latency_ms": 600}
    assert read(text).slots() == expected | {"dry_run": True}


def test_a_correction_or_an_answer_does_not_make_a_what_if_real(read):
    assert read("plan restart cart, no wait, scale checkout to 4").dry_run
    assert read("scale checkout to 4", read("plan restart payment")).dry_run


@pytest.mark.parametrize(
    "text",
    [
        "定时任务不执行了，重启 cart",
        "配置不生效，重启 cart",
        "回滚先不做，给 cart 加 3 个副本",
        "restart cart, break glass: cron jobs don't run",
        "restart cart, break glass: the database is read only",
    ],
)
def test_a_complaint_in_similar_words_is_still_a_real_change(read, text):
    assert is_real(read(text))


def test_a_model_that_overlooks_it_cannot_make_the_change_real(parser):
    ranking = parser.ranking(parser.scan("give cart a jolt, just pretend"), None)
    reply = Reply(action="restart", quote="give cart a jolt", service="cart")
    assert ground(reply, ranking, "a model").offers[0].dry_run
