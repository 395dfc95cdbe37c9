from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from adapters.dingtalk.cards import escaped, message_text, own_variables, public_variables
from bot.model.card import Button, Card, Chart, Line, Sample, Stage
from bot.model.chat import Abilities
from tests.support.cards import STATES, card_in
from tests.support.dingtalk_api import OWN_TEMPLATE, PUBLIC_TEMPLATE, Sent
from tests.support.dingtalk_workspace import as_seen

HOSTILE = '<a atId=x>x</a> <font>![i](http://x.example) www.x.example @所有人 [赞] **b** `c` "\\\n'


def filled_with(text, times):
    return Card(
        title=text,
        reference=text,
        lines=tuple(Line(text=text, style=style) for style in ("lead", "plain", "muted", "warning")) * times,
        excerpt=text * times,
        chart=Chart(label=text, unit=text, samples=(Sample(phase="during", seconds=0, value=1),) * times),
        stages=(Stage(label=text, status="done"),) * times,
        feedback_hint=text,
        buttons=(Button(action="choose", label=text, value="v"),) * times,
    )


@pytest.mark.parametrize("state", STATES)
def test_each_state_is_drawn_as_before(state, snapshot):
    own = own_variables(card_in(state, Abilities()))
    assert public_variables(card_in(state, Abilities(takes_text=False))) == snapshot(name="public")
    assert {name: value for name, value in own.items() if value} == snapshot(name="own")


@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(st.text(HOSTILE + "长😀\x00", max_size=40), st.sampled_from([1, 30]), st.integers(0, 20))
@example(HOSTILE, 1, 1)
@example(HOSTILE, 30, 20)
def test_whatever_a_card_holds_fits_and_is_inert(text, length, times):
    card = filled_with(text * length, times)
    for template, data, limit in [
        (PUBLIC_TEMPLATE, public_variables(card), 1024),
        (OWN_TEMPLATE, own_variables(card), 1024),
        (None, {"content": message_text(card)}, 15000),
    ]:
        assert max(len(value.encode()) for value in data.values()) <= limit
        assert as_seen(Sent("1", "group", None, data, template)).active_markup == ()


def test_names_and_ids_can_still_be_copied():
    assert escaped("ou_admin payment-gateway.prod 2/2 E7.1 a && b") == "ou_admin payment-gateway.prod 2/2 E7.1 a && b"


def test_a_long_reason_and_many_details_push_out_neither_the_plan_nor_a_warning():
    lines = (
        Line(text="Scale 2 → 0", style="lead"),
        Line(text="长" * 3000),
        *[Line(text="a detail " * 10)] * 40,
        Line(text="Nothing will serve", style="warning"),
        Line(text="Asked by E1001", style="muted"),
    )
    drawn = public_variables(Card(title="PROD", lines=lines))
    assert drawn["markdown"].startswith("Scale 2 → 0<br>")
    assert "⚠ Nothing will serve" in drawn["markdown"]
    assert drawn["tips"] == "Asked by E1001"


def test_the_manual_names_each_variable_of_the_operators_template():
    manual = (Path(__file__).parents[3] / "docs/dingtalk.md").read_text(encoding="utf-8")
    names = [name for name in own_variables(Card(title="")) if name[-1] not in "234567"]
    assert [name for name in [*names, "notice"] if f"`{name}`" not in manual] == []
