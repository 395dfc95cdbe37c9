import pytest

from adapters.practice.nodes import UNLISTED_NODE as NODE
from bot.model.errors import Refusal
from tests.support.manifests import add_quota, set_image
from tests.support.questions import VIEWER, also_listing, ask, hide_payments_from_viewers, node, texts
from tests.support.sandbox import MISSING_IMAGE


def test_each_pod_has_a_row_and_none_stands_out(bot, sandbox):
    sandbox.deploy("cart")
    card = ask(bot, "pods", service="cart")
    assert (card.tone, texts(card, "lead"), texts(card, "warning")) == ("neutral", ["2/2 ready"], [])
    assert [row.split()[0] for row in texts(card, "plain")] == [pod["metadata"]["name"] for pod in sandbox.pods("cart")]


def test_a_pod_that_is_not_ready_comes_first_and_those_of_an_earlier_revision_are_marked(bot, sandbox):
    sandbox.deploy("cart")
    set_image(sandbox, "cart", MISSING_IMAGE)
    sandbox.until(lambda: "ImagePullBackOff" in " ".join(texts(ask(bot, "pods", service="cart"))))
    broken, *earlier = texts(ask(bot, "pods", service="cart"), "warning")
    assert ("ImagePullBackOff" in broken, "revision" in broken) == (True, False)
    assert [row.endswith("revision 1, and the latest is 2") for row in earlier] == [True, True]


def test_restarts_are_marked(practice_bot):
    practice_bot.sandbox.deploy("cart", replicas=1, exit_code=3)
    (row,) = texts(ask(practice_bot, "pods", service="cart", language="zh"), "warning")
    assert ("exit code 3" in row, "重启次数：1" in row) == (True, True)


def test_a_ready_pod_on_a_sick_node_is_marked_and_unread_nodes_are_admitted(practice_bot):
    practice_bot.sandbox.deploy("cart", replicas=1)
    with also_listing(practice_bot, lists := {"/api/v1/nodes": [node(NODE, ready="Unknown")]}):
        assert texts(ask(practice_bot, "pods", service="cart"), "warning")[0].endswith("its node is NotReady")
        lists["/api/v1/nodes"] = None
        assert (
            texts(ask(practice_bot, "pods", service="cart"))[-1]
            == "The nodes were not checked: Muster has no right to read them."
        )


def test_pods_that_were_never_created_are_counted(bot, sandbox):
    add_quota(sandbox, {"pods": "1"})
    sandbox.deploy("cart", replicas=3, wait=False)
    sandbox.until(lambda: sandbox.pods("cart"))
    assert texts(ask(bot, "pods", service="cart"))[1].startswith("2 pods have not been created")


def test_many_pods_fit_a_phone(practice_bot):
    practice_bot.sandbox.deploy("cart", replicas=30)
    lines = texts(ask(practice_bot, "pods", service="cart"))
    assert (len(lines) <= 11, "and 22 more" in lines) == (True, True)


def test_the_pods_of_another_team_are_refused(practice_bot):
    practice_bot.sandbox.deploy("payment-gateway")
    hide_payments_from_viewers(practice_bot)
    for action in ("pods", "usage"):
        with pytest.raises(Refusal):
            ask(practice_bot, action, VIEWER, service="payment-gateway")
