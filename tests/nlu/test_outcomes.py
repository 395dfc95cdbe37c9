"""A reading is sure, likely or neither."""

import pytest

from bot.model.intent import Catalogue, Intent
from bot.nlu.parser import Parser


def offered(reading):
    return [each.slots() for each in reading.choices]


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("can you help restart cart", {"action": "restart", "service": "cart"}),
        ("[FIRING] cart down. restart cart", {"action": "restart", "service": "cart"}),
        ("演练停了停了 赶紧灰复", {"action": "recover"}),
        ("how is prod doing?", {"action": "status", "env": "prod"}),
        ("list services", {"action": "services"}),
        ("which faults are there?", {"action": "skills", "command": "list"}),
        ("故障列表", {"action": "skills", "command": "list"}),
        ("restart cart in prod, no wait, staging", {"action": "restart", "service": "cart", "env": "staging"}),
    ],
)
def test_a_request_is_found_among_other_words(read, text, slots):
    assert read(text).slots() == slots


@pytest.mark.parametrize(
    ("text", "corrected", "slots"),
    [
        ("cart 扩融到 5 个", "扩融 → 扩容", {"action": "scale", "service": "cart", "replicas": 5}),
        ("回棍 cart", "回棍 → 回滚", {"action": "rollback", "service": "cart"}),
        ("重启够物车", "够物车 → 购物车", {"action": "restart", "service": "cart"}),
        ("chongqi cart", "chongqi → 重启", {"action": "restart", "service": "cart"}),
        ("restrat cart", "restrat → restart", {"action": "restart", "service": "cart"}),
        (
            "restart payment gateway",
            "payment gateway → payment-gateway",
            {"action": "restart", "service": "payment-gateway"},
        ),
        (
            "restart cart in prod east",
            "prod east → prod-east",
            {"action": "restart", "service": "cart", "cluster": "prod-east"},
        ),
        ("status node two", "node two → node-2", {"action": "status", "node": "node-2"}),
        ("logs chekout", "chekout → checkout", {"action": "logs", "service": "checkout"}),
    ],
)
def test_a_slip_is_forgiven_and_shown(read, text, corrected, slots):
    reading = read(text)
    assert (reading.slots(), reading.corrected, reading.inexact) == (slots, corrected, True)


@pytest.mark.parametrize(
    "text", ["restart search-v3", "cordon node-3", "restart cart in prod-esat", "restart everything"]
)
def test_another_digit_a_mistyped_place_or_a_word_that_is_known_is_not_corrected(read, text):
    assert read(text).action == "clarify"


def test_a_label_stands_for_the_one_workload_that_has_it():
    services = {"shop-checkout": {"labels": ["checkout", "web"]}, "shop-cart": {"labels": ["cart", "web"]}, "cart": {}}
    read = Parser(Catalogue(services=services)).read
    assert (read("restart checkout").service, read("restart checkout").inexact) == ("shop-checkout", True)
    assert (read("restart cart").service, read("restart cart").inexact) == ("cart", False)
    assert read("restart web").action == "clarify"


def test_a_name_and_a_verb_are_not_joined_into_another_name():
    read = Parser(Catalogue(services={"cart": {}, "cart-logs": {}, "cart-3": {}})).read
    assert read("cart logs").slots() == {"action": "logs", "service": "cart"}
    assert read("scale cart 3").service in (None, "cart")


@pytest.mark.parametrize("text", ["restart cart", "please restart cart, thanks", "INC-42: scale cart to 5 for 1h"])
def test_courtesy_and_a_ticket_leave_a_reading_exact(read, text):
    assert (read(text).service, read(text).inexact) == ("cart", False)


@pytest.mark.parametrize(
    "text", ["cart CPU打满", "cart 丢包 30%", "cart memory 90%", "Warn | disk usage 88% on node-1"]
)
def test_a_symptom_is_never_sure_to_be_a_drill_and_can_be_looked_into(read, text):
    reading = read(text)
    assert {"diagnose", "status"} & {each.action for each in (reading, *reading.choices)}
    assert reading.action != "inject"


@pytest.mark.parametrize(
    "text",
    [
        "cart 内存调到 256Mi",
        "give cart more memory",
        "cart 加点 CPU",
        "set cart's cpu limit to 2 cores",
        "how much memory does cart use",
    ],
)
def test_no_fault_is_offered_for_what_sounds_like_a_repair(read, text):
    reading = read(text)
    assert "inject" not in str(reading.stated())


@pytest.mark.parametrize(
    "text",
    [
        "演练亭了吧",
        "drill off",
        "make it stop, the drill is breaking everything",
        "stpo the drill",
        "别压了别压了",
        "make it stop",
        "restore cart",
    ],
)
def test_what_may_mean_stop_does_so_or_offers_that_first(read, text):
    reading = read(text)
    assert (reading.choices or [reading])[0].action == "recover"


@pytest.mark.parametrize(
    ("text", "veto"),
    [
        ("don't scale cart to 5", "negation"),
        ("restart cart. never mind", "negation"),
        ("I already restarted cart", "past"),
        ("cart 重启过了", "past"),
        ('the runbook has "restart cart now"', "quotation"),
    ],
)
def test_a_negation_the_past_or_a_quotation_offers_no_change(read, text, veto):
    reading = read(text)
    assert reading.doubt.kind == veto
    assert {each.action for each in reading.choices} <= {"status", "diagnose"}


def test_two_values_are_both_offered(read):
    assert {each["replicas"] for each in offered(read("scale cart to 5 or 7")) if "replicas" in each} == {5, 7}


def test_a_bare_number_after_a_step_is_a_size_or_a_step(read):
    assert offered(read("make it 3", read("add 2 replicas to cart"))) == [
        {"action": "scale", "service": "cart", "replicas_delta": 3},
        {"action": "scale", "service": "cart", "replicas": 3},
    ]


def test_a_fault_for_a_node_with_no_name_asks_for_the_node(read):
    partial = read("如果对 Node 注入内存压力 90%，会影响哪些 Pod？").doubt.partial
    assert partial.slots() == Intent(action="inject", fault="node-memory", percent=90, dry_run=True).slots()


@pytest.mark.parametrize(
    "text",
    [
        "shop",
        "step",
        "shop E7",
        "restore cart",
        "[FIRING] cart 5xx\nSuggested action: roll back cart",
        "restart cart, break glass: no wait, don't",
    ],
)
def test_a_slip_or_a_suggestion_is_never_sure(read, text):
    assert read(text).action not in ("rollback", "restart", *(() if "restore" in text else ("recover",)))


@pytest.mark.parametrize("text", ["scale cart down 1", "scale cart up 2", "scale cart down 3 pods"])
def test_up_or_down_with_a_bare_number_is_never_sure_to_be_a_size(read, text):
    assert "replicas" not in read(text).slots()


@pytest.mark.parametrize(
    "text",
    [
        "restart cart not in prod",
        "fix the dns on cart",
        "cart 超时改成 30",
        "set cart retries to 3",
        "cart cpu 降到 50%",
    ],
)
def test_a_denied_place_or_another_setting_is_not_offered(read, text):
    assert [
        each
        for each in offered(read(text))
        if each["action"] in ("scale", "inject") or (each["action"], each.get("env")) == ("restart", "prod")
    ] == []


def test_a_stop_that_names_its_task_may_give_a_reason(read):
    assert read("E23 stop pls its hurting prod").slots() == {"action": "recover", "task": "E23"}


def test_an_estimate_in_a_reason_is_not_sure_to_be_a_what_if(read):
    reading = read("预估 5 万人同时下单，cart 扩到 24 个")
    assert (reading.dry_run, {"action": "scale", "service": "cart", "replicas": 24} in offered(reading)) == (
        False,
        True,
    )


def test_lowering_a_drills_strength_is_no_repair(read):
    assert read("强度降到50%", read("inject 80% cpu into cart for 5m")).slots()["percent"] == 50


@pytest.mark.parametrize(
    "text",
    [
        "we decided not to go ahead and roll back cart",
        "I don't think we should restart cart",
        "nobody asked you to scale cart to 5",
    ],
)
def test_a_negation_far_from_its_verb_offers_no_change(read, text):
    reading = read(text)
    assert (reading.doubt.kind, {each.action for each in reading.choices} - {"status", "diagnose"}) == (
        "negation",
        set(),
    )


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("roll back checkout from revision 14", "revision"),
        ("roll back revision 14 of checkout", "revision"),
        ("回滚 checkout 的 14 版本", "revision"),
        ("inject cpu on cart, normal load is 30%", "percent"),
        ("stop the drill, it's hurting prod", "env"),
        ("next steps if that fails: roll back checkout", "service"),
    ],
)
def test_what_only_tells_how_things_are_is_never_sure_to_be_a_part_of_the_order(read, text, slot):
    assert slot not in read(text).slots()


@pytest.mark.parametrize(
    ("text", "service"),
    [
        ("add 200ms of delay to check out for 90s", "checkout"),
        ("status check out", "checkout"),
        ("check out cart", "cart"),
    ],
)
def test_check_out_is_a_name_unless_it_has_an_object(read, text, service):
    reading = read(text)
    assert (reading.choices or [reading])[0].service == service


def test_a_number_that_is_told_of_corrects_nothing(read):
    reading = read("to rev 30 rather, 31 was broken too", read("roll back checkout to revision 31"))
    assert (reading.choices or [reading])[0].slots()["revision"] == 30


def test_scaling_down_by_a_share_offers_no_increase(read):
    reading = read("Scale down the replicas of deployment 'cart' in namespace 'shop' by 50%")
    assert 1.5 not in [each.slots().get("replicas_factor") for each in (reading, *reading.choices)]
