"""An adapter that is dropped leaves nothing open. A leak would show only as odd failures late in a long run."""

import gc
import threading

import psutil

from tests.support.fake_model import FakeModel
from tests.support.fake_slack import CHANNEL, FakeSlack
from tests.support.rig import Rig

STARTS = 6


def test_starting_again_and_again_leaves_no_connections_or_threads(practice_sandbox, tmp_path):
    def left_after_start(number):
        (folder := tmp_path / str(number)).mkdir()
        with FakeSlack(practice_sandbox.now, (CHANNEL,)) as slack, FakeModel() as model:
            bot = Rig(practice_sandbox, folder, slack)
            bot.start(llm={"models": [model.settings("first")]})
            assert bot.say("help")
            bot.close()
        del bot
        gc.collect()
        return psutil.Process().num_fds(), threading.active_count()

    (files, threads), *_, (files_at_last, threads_at_last) = map(left_after_start, range(1 + STARTS))
    assert files_at_last - files < STARTS
    assert threads_at_last - threads < STARTS
