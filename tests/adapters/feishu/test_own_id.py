import threading
from unittest.mock import Mock

import pytest

from adapters.feishu.inbound import OwnId, OwnIdUnknown
from bot.model.errors import DeliveryError
from tests.support.process import eventually


def test_it_is_asked_for_once_and_shared_with_other_processes(host):
    ask = Mock(return_value="ou_bot")
    assert OwnId("cli_1", ask, host, patience_s=30)() == "ou_bot"
    eventually(lambda: host.memos.get("feishu:open_id:cli_1"))
    assert OwnId("cli_1", ask, host)() == "ou_bot"
    assert ask.call_count == 1


def test_a_slow_answer_is_not_waited_for_but_serves_the_retry(host):
    answered = threading.Event()
    own_id = OwnId("cli_1", lambda: answered.wait(30) and "ou_bot", host, patience_s=0)
    with pytest.raises(OwnIdUnknown):
        own_id()
    answered.set()
    eventually(lambda: host.memos.get("feishu:open_id:cli_1"))
    assert own_id() == "ou_bot"


def test_after_a_failure_it_is_not_asked_for_with_each_event(host):
    ask = Mock(side_effect=[DeliveryError("down"), "ou_bot"])
    own_id = OwnId("cli_1", ask, host, patience_s=30)
    for _ in range(3):
        with pytest.raises(OwnIdUnknown):
            own_id()
    host.time += 15
    assert (own_id(), ask.call_count) == ("ou_bot", 2)
