"""Records an installation at work, for every later release to open: `python -m tests.upgrade.record FOLDER`.

Run it on the commit that is released, and never again for that folder.
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from unittest.mock import patch

from adapters.practice.api import Api
from bot.ingress.api import tokens
from tests.support.alerts import Monitor
from tests.support.fake_slack import CHANNEL, FakeSlack
from tests.support.process import muster
from tests.support.rig import ADMINS_CHANNEL, OTHER_ADMIN, Rig
from tests.support.sandbox import NEXT_IMAGE, deployment, open_practice_sandbox

VARIABLE = "a-literal-value-of-a-variable"


def work(bot):
    """Leaves E1 to E3 finished, E4 to E6 in force, E7 waiting, one message unread, S1, and INC-1 and INC-2."""
    sandbox, monitor = bot.sandbox, Monitor(bot, f"slack:{CHANNEL}")
    sandbox.deploy("payment-gateway", prints=VARIABLE)
    for name in ("cart", "search", "ledger", "stock"):
        sandbox.deploy(name, replicas=3, prints=VARIABLE, namespace=bot.staging)
    template = deployment("payment-gateway", image=NEXT_IMAGE, prints=VARIABLE)["spec"]["template"]
    sandbox.patch("Deployment", "payment-gateway", {"spec": {"template": template}})
    sandbox.settle("payment-gateway")

    monitor.send(fired := monitor.about_payments())
    bot.run("roll back payment-gateway")
    bot.say("worked INC-1")
    monitor.send(monitor.resolved(fired))
    bot.run("inject 50% cpu into stock for 30s")
    card = bot.say("every day 17:00 kill one stock pod")
    bot.tap(card, "confirm")
    bot.wait(600)
    monitor.send(monitor.about_payments(name="HighLatency", summary="p99 is 3 s"), group="two")

    bot.run("支付网关扩容到 4 个，持续 20 分钟", until="holding")
    bot.run("inject 80% cpu into search for 5m", until="holding")
    bot.run("inject a bad image into ledger for 5m", until="holding")
    bot.say("restart cart")
    bot.deliver(bot.slack.mention("status cart", OTHER_ADMIN))
    with bot.app.store.write() as tx:
        return tokens.create(tx, bot.app.guard.staff["E1001"], "pipeline", None)[1]


def record(into):
    writes, answer = [], Api.answer

    def noting(api, call, now):
        answered = answer(api, call, now)
        if call.method != "GET" and not call.dry_run:
            writes.append(json.loads(json.dumps({"at": now, "call": asdict(call)})))
        return answered

    with (
        tempfile.TemporaryDirectory() as name,
        patch.object(Api, "answer", noting),
        open_practice_sandbox(Path(name)) as sandbox,
        FakeSlack(sandbox.now, (CHANNEL, ADMINS_CHANNEL)) as slack,
    ):
        bot = Rig(sandbox, Path(name), slack)
        token = work(bot)
        bot.close()
        into.mkdir()
        with closing(sqlite3.connect(Path(name, "data", "muster.db"))) as database:
            database.execute("VACUUM INTO ?", [str(into / "muster.db")])
        export = muster("memory", "export", "--config", bot.file).stdout
        (into / "memory.jsonl").write_text(export, encoding="utf-8")
        world = {"now": sandbox.now(), "token": token, "writes": writes, "chat": list(map(asdict, slack.shown()))}
        (into / "world.json").write_text(json.dumps(world, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
