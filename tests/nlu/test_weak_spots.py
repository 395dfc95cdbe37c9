import pytest

STAGING, CHECKOUT = {"env": "staging"}, {"service": "checkout"}
ASKING = {
    "which services in staging are weakest?": STAGING,
    "Which services are the weakest in staging": STAGING,
    "what's the weakest service in prod-east?": {"cluster": "prod-east"},
    "weakest services": {},
    "weak spots": {},
    "show me the weak spots in staging": STAGING,
    "where are our weak points?": {},
    "what are the most fragile services in the shop namespace": {"namespace": "shop"},
    "least resilient services in staging": STAGING,
    "rank staging by resilience": STAGING,
    "resilience scores": {},
    "any single points of failure in staging?": STAGING,
    "what should we drill next?": {},
    "what should I test first in staging": STAGING,
    "is checkout resilient?": CHECKOUT,
    "how resilient is checkout in staging": CHECKOUT | STAGING,
    "how robust is checkout?": CHECKOUT,
    "checkout weak spots": CHECKOUT,
    "what are checkout's weaknesses": CHECKOUT,
    "can you show me the resilience score of checkout please": CHECKOUT,
    "would checkout survive a failure?": CHECKOUT,
    "is checkout a single point of failure": CHECKOUT,
    "checkout 抗得住吗": CHECKOUT,
    "checkout扛得住吗？": CHECKOUT,
    "结账服务抗不抗得住": CHECKOUT,
    "预发的 checkout 能扛住吗": CHECKOUT | STAGING,
    "checkout 能不能抗住故障": CHECKOUT,
    "checkout 有什么薄弱点": CHECKOUT,
    "帮我看看 checkout 的韧性怎么样": CHECKOUT,
    "checkout 有没有单点风险": CHECKOUT,
    "checkout 有哪些隐患": CHECKOUT,
    "预发哪些服务最薄弱": STAGING,
    "预发环境哪个服务最弱": STAGING,
    "华东有哪些薄弱环节": {"cluster": "prod-east"},
    "哪些服务最脆弱？": {},
    "韧性排名": {},
    "薄弱点": {},
    "top 5 weakest statefulsets": {"kind": "StatefulSet"},
    "what's most likely to break in staging": STAGING,
    "which services have never been drilled": {},
    "is checkout highly available?": CHECKOUT,
    "checkout 靠谱吗": CHECKOUT,
    "checkout 经得起故障吗": CHECKOUT,
    "哪些服务没演练过": {},
    "接下来该演练什么": {},
}
TESTING = {
    "test checkout": CHECKOUT,
    "please test checkout in staging": CHECKOUT | STAGING,
    "chaos test checkout": CHECKOUT,
    "test checkout's resilience": CHECKOUT,
    "test the resilience of checkout": CHECKOUT,
    "测试 checkout": CHECKOUT,
    "run a resilience test on checkout": CHECKOUT,
    "给 checkout 做个韧性测试": CHECKOUT,
    "帮我测一下预发的结账服务": CHECKOUT | STAGING,
    "测试一下 checkout 的韧性": CHECKOUT,
}
OTHERS = [
    "checkout 扛不住了",
    "checkout 现在还抗得住吗",
    "did checkout survive the restart?",
    "checkout 快撑不住了，扩容到 8 个",
    "kill one checkout pod to see if it is resilient",
    "杀掉 checkout 一个 pod，看看抗得住吗",
    "scale checkout to 3, it is a single point of failure",
    "restart checkout, it is fragile",
    "test checkout with 80% cpu for 2m",
    "测试环境 checkout",
    "测试 checkout 日志",
    "test",
    "test message",
    "I tested checkout",
    "don't test checkout",
]


@pytest.mark.parametrize(("text", "slots"), ASKING.items())
def test_the_ways_of_asking_for_weak_spots(read, text, slots):
    assert read(text).stated() == {"action": "weak-spots", **slots}


@pytest.mark.parametrize(("text", "slots"), TESTING.items())
def test_testing_a_service_is_a_game_day_with_its_steps_left_open(read, text, slots):
    assert read(text).stated() == {"action": "game-day", **slots}


@pytest.mark.parametrize("text", OTHERS)
def test_an_outage_or_an_order_with_such_words_is_neither(read, text):
    assert read(text).action not in ("weak-spots", "game-day")


@pytest.mark.parametrize("text", ["is billing-api resilient?", "billing-api 抗得住吗", "weak spots of billing-api"])
def test_a_name_that_is_not_known_is_not_taken_for_all_services(read, text):
    assert (read(text).doubt.kind, read(text).doubt.words) == ("unknown_name", "billing-api")


def test_a_mistyped_service_is_not_tested_without_asking(read):
    assert [(each.action, each.service) for each in read("test chekout").offers] == [("game-day", "checkout")]
