import json
import os
import pty
import subprocess
import sys

import pytest

from bot.tasks import save
from tests.support.rig import DEVELOPER, OTHER_ADMIN

PROGRAM = r"""
import logging, threading
from bot.model.log_context import about
from bot.runtime import logs

logs.set_up()
log, secret = logging.getLogger("bot.app"), "hunter" + "2"
with about(job="task"), about(task="E7", staff=None):
    log.info('扩容 password="%s" then \x1b[2J\nERROR forged', secret, extra={"state": "done", "n": 3})
log.debug("detail")
logging.getLogger("httpx").info("a whole request")
log.warning("cut off: token=\"%s", secret, extra={"api_key": secret, "reply": {"body": [f"token={secret}"]}})

def crash():
    raise ValueError(f"postgresql://muster:{secret}@db/muster")

thread = threading.Thread(target=crash)
thread.start()
thread.join()
crash()
"""


def run(stderr=subprocess.PIPE, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MUSTER_LOG")} | variables
    command = [sys.executable, "-c", PROGRAM]
    return subprocess.run(command, stderr=stderr, env=environment, encoding="utf-8", check=False).stderr


def test_off_a_terminal_each_entry_is_one_line_of_json_with_no_secret():
    written = run()
    first, second, *crashes = map(json.loads, written.splitlines())
    assert "hunter2" not in written
    assert first.pop("time").endswith("+00:00")
    message = '扩容 password="[redacted]" then \nERROR forged'
    fields = {"job": "task", "task": "E7", "state": "done", "n": 3}
    assert first == {"level": "INFO", "logger": "bot.app", "message": message, **fields}
    assert (second["level"], "task" in second) == ("WARNING", False)
    assert [each["traceback"].endswith("muster:[redacted]@db/muster") for each in crashes] == [True, True]


def test_on_a_terminal_it_is_plain_text_with_no_secret():
    ours, theirs = pty.openpty()
    run(theirs)
    os.close(theirs)
    written = os.read(ours, 65536).decode()
    os.close(ours)
    assert 'INFO 扩容 password="[redacted]" then \r\n  ERROR forged [job=task task=E7 state=done n=3]' in written
    assert ("Traceback" in written, "hunter2" in written) == (True, False)


def test_the_environment_chooses_the_form_and_the_level_of_our_own_lines():
    written = run(MUSTER_LOG_FORMAT="text", MUSTER_LOG_LEVEL="DEBUG")
    assert (" DEBUG detail\n" in written, "a whole request" in written) == (True, False)


@pytest.mark.parametrize(
    ("variable", "choices"), [("MUSTER_LOG_FORMAT", "json, text"), ("MUSTER_LOG_LEVEL", "debug, info, warning, error")]
)
def test_a_bad_choice_stops_the_start(variable, choices):
    assert run(**{variable: "loud"}) == f"muster: {variable}: it is one of {choices}\n"


def test_each_stored_change_of_state_is_one_line_with_the_task_and_the_person(practice_bot, caplog):
    bot = practice_bot
    bot.sandbox.deploy("cart")
    caplog.set_level("INFO", "bot.tasks.trace")
    card = bot.run("scale cart to 3 for 1h", until="holding", user=DEVELOPER, confirmer=OTHER_ADMIN)
    bot.reaches(bot.tap(card, "recover"), "done")

    def rolled_back():
        with bot.app.store.write() as tx:
            task = tx.tasks.get(1)
            task.move_to("failed")
            save.save_task(bot.app, tx, task, None)
            raise InterruptedError

    with pytest.raises(InterruptedError):
        rolled_back()
    lines = [f"{each.task} {each.state} {each.staff}" for each in caplog.records if each.name == "bot.tasks.trace"]
    assert lines == ["E1 planned E1003", "E1 running E1005", "E1 holding E1005", "E1 undoing E1001", "E1 done E1001"]
