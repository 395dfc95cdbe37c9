import pytest

from bot.model.intent import Intent
from bot.nlu.finer import as_labelled


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("restart cart at 3pm", "condition", "at 3pm"),
        ("10分钟后重启cart", "condition", "后"),
        ("restart cart every Wednesday", "condition", "Wednesday"),
        ("if it crashes again, restart cart", "condition", "if it crashes again"),
        ("restart cart in us-west", "unsupported", "us-west"),
        ("restart cart for 5 min", "unsupported", "for 5 min"),
        ("taint node-1", "unsupported", "taint"),
        ("roll back checkout-7d9f8b6c5-x2k4p", "unsupported", "checkout-7d9f8b6c5-x2k4p"),
        ("restart node-1", "unsupported", "node-1"),
        ("scale cart to 5 or 7", "conflict", "5 7"),
        ("restart cart in staging 华东", "conflict", "staging 华东"),
    ],
)
def test_a_doubt_gives_its_own_reason_and_the_words_behind_it(read, text, kind, words):
    doubt = read(text).doubt
    assert (doubt.kind, doubt.partial) == (kind, None)
    assert words in doubt.words


@pytest.mark.parametrize(
    ("text", "kind", "answer", "whole"),
    [
        ("restart it in prod", "no_target", "购物车", "restart cart in prod"),
        ("scale up cart for 1h", "no_amount", "5", "scale up cart to 5 for 1h"),
        ("给cart注入故障，2分钟", "no_fault", "cpu 80%", "给cart注入cpu 80%，2分钟"),
        ("rollback chekout to rev 4", "unknown_name", "checkout", "rollback checkout to rev 4"),
        ("logs", "no_target", "cart", "cart logs"),
        ("extend E7", "no_amount", "10 minutes", "extend E7 10m"),
    ],
)
def test_the_one_missing_thing_completes_a_partial_intent(read, text, kind, answer, whole):
    doubt = read(text).doubt
    assert doubt.kind == kind
    assert read(answer, doubt.partial) == read(whole)


def test_a_near_miss_name_is_a_candidate_and_never_a_fix(read):
    doubt = read("restart chekout").doubt
    assert (doubt.words, doubt.candidates, doubt.partial) == ("chekout", ("checkout",), Intent(action="restart"))


def test_part_of_a_name_offers_each_service_that_has_it(read):
    assert set(read("payment重启一下").doubt.candidates) == {"payment-gateway", "payment-worker", "payments-api"}


def test_a_mistyped_answer_is_asked_about_again(read):
    assert read("inventry", Intent(action="restart")).doubt.candidates == ("inventory",)


@pytest.mark.parametrize(
    "text", ["cart内存压到70%", "cart 丢包 30%", "丢包 30%", "node-1 CPU压到90%", "给cart加200ms延迟"]
)
def test_no_other_change_is_offered_for_a_fault_without_a_skill(read_with_two_faults, text):
    reading = read_with_two_faults(text)
    actions = {as_labelled(each)["action"] for each in (reading, *reading.choices)}
    assert actions <= {"clarify", "none", "status", "diagnose"}


@pytest.mark.parametrize(
    ("text", "namespace"),
    [
        ("restart cart -n billing", "billing"),
        ("重启 billing 命名空间的 cart", "billing"),
        ("restart cart in namespace billing", "billing"),
        ("restart coredns in kube-system", "kube-system"),
        ("kubectl -n kube-system scale deploy/coredns --replicas=0", "kube-system"),
        ("logs coredns -n kube-system", "kube-system"),
    ],
)
def test_an_unlisted_namespace_is_kept_for_the_guard_to_refuse(read, text, namespace):
    intent = read(text)
    assert (intent.doubt.partial if intent.doubt else intent).namespace == namespace


def test_two_changes_are_refused_with_the_words_of_one(read):
    doubt = read("重启cart然后回滚checkout").doubt
    assert (doubt.kind, doubt.partial) == ("several", None)
    assert doubt.words in ("重启cart", "然后回滚checkout")


@pytest.mark.parametrize("text", ["status billing", "billing 状态", "restart billing"])
def test_a_verb_and_an_unknown_name_are_asked_about_by_that_name(read, text):
    assert (read(text).doubt.kind, read(text).doubt.words) == ("unknown_name", "billing")
