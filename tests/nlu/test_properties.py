from importlib.resources import files

import pytest
import yaml
from cn2an import an2cn
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.model.intent import Intent

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)

LEXICON = yaml.safe_load(files("bot.nlu").joinpath("lexicon.yaml").read_text(encoding="utf-8"))
PIECES = [phrase.strip() for phrases in LEXICON.values() for phrase in phrases.split(",")[:4]]
PIECES += [
    "cart",
    "node-1",
    "华东",
    "kill",
    "cpu",
    "E7.2",
    "5",
    "两个",
    "80%",
    "1.5秒",
    "9" * 400,
    "2x",
    ",",
    "\n",
    '"',
]
ORDERS = [
    "restart cart in prod",
    "scale cart to 5 for 10m",
    "roll back cart to rev 3",
    "kill 2 cart pods",
    "stop the drill on cart",
    "confirm E7.2",
    "把 华东 的 cart 扩容 到 5个",
    "给 cart 注入 cpu 80%",
]

soup = st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join)
anything = st.text(st.characters(exclude_categories=()), max_size=40)


@seeded
@given(text=soup | anything, previous=st.sampled_from(["", "restart it", "cart logs", "extend E7", *ORDERS]))
def test_any_text_gives_an_intent_that_can_be_stored(read, text, previous):
    intent = read(text, read(previous))
    assert Intent.model_validate_json(intent.model_dump_json()) == intent
    assert intent.action == "none" or (intent.action == "clarify") == (intent.doubt is not None)


@pytest.mark.parametrize(
    "text", ["scale cart to " + "9" * 3000, "restart \ud800\0", "扩到" + "九" * 3000, "不，" * 2000]
)
def test_absurd_text_is_asked_about(read, text):
    assert read(text).action in ("clarify", "none")


def with_one_more(order, extra):
    words = order.split()
    return [" ".join([*words[:index], extra, *words[index:]]) for index in range(len(words) + 1)]


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("extra", ["blorp", "鲸", "17", "checkout", "tomorrow", "not", "除了", "if"])
def test_with_one_more_word_anywhere_an_order_is_no_longer_exact(read, order, extra):
    plain = read(order)
    assert (plain.doubt, plain.inexact) == (None, False)
    assert [
        text for text in with_one_more(order, extra) if (each := read(text)).action == plain.action and not each.inexact
    ] == []


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("extra", ["checkout", "tomorrow", "not", "除了", "if"])
def test_a_second_name_a_time_a_negation_or_a_condition_anywhere_in_an_order_stops_it(read, order, extra):
    assert [text for text in with_one_more(order, extra) if read(text).action == read(order).action] == []


@seeded
@given(count=st.integers(0, 999))
def test_a_chinese_numeral_is_read_as_its_number(read, count):
    assert read(f"cart扩到{an2cn(count)}个").values["replicas"] == count
