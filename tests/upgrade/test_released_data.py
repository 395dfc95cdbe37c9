"""Each folder here was recorded from a release at work, by `record.py`. Every later version has to carry on from it."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import MetaData, NullPool, create_engine, text

from adapters.practice.api import Api, Call
from adapters.practice.server import serve
from bot.ingress.api import releases, tokens
from bot.model.api import NewRelease
from bot.store import audit
from bot.store.database import Store
from tests.support.alerts import Monitor
from tests.support.fake_slack import CHANNEL, FakeSlack, Shown
from tests.support.journal import journal_of
from tests.support.process import muster
from tests.support.rig import ADMINS_CHANNEL, Rig, require_no_crash
from tests.support.sandbox import IMAGE, NEXT_IMAGE, PracticeSandbox, VirtualClock
from tests.support.watching import watching
from tests.upgrade.record import VARIABLE

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/muster.db"))


def replayed(writes):
    """The practice cluster as the release left it."""
    api = Api({IMAGE, NEXT_IMAGE})
    for write in writes:
        write["call"]["body"].get("metadata", {}).pop("resourceVersion", None)
        api.answer(Call(**write["call"]), write["at"])
    return api


def copied_to_postgres(file, server, clock):
    """The same rows, under the same revision of the schema."""
    url, tables = server.new_database(), MetaData()
    with (
        create_engine(f"sqlite:///{file}", poolclass=NullPool).connect() as source,
        closing(Store(url, clock)) as store,
    ):
        store.migrate(source.scalar(text("SELECT version_num FROM alembic_version")))
        tables.reflect(source, only=lambda name, _: name != "alembic_version")
        with create_engine(url, poolclass=NullPool).begin() as target:
            for table in tables.sorted_tables:
                if rows := source.execute(table.select()).mappings().all():
                    target.execute(table.insert(), rows)
            for table, key in (("inbox", "id"), ("outbox", "id"), ("tasks", "number"), ("schedules", "number")):
                target.execute(text(f"SELECT setval('{table}_{key}_seq', max({key})) FROM {table}"))
    return url


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(params=["sqlite", *(pytest.param(way, marks=pytest.mark.postgres) for way in ("postgresql", "copied"))])
def bot(request, release, tmp_path, caplog):
    world = json.loads((release / "world.json").read_bytes())
    clock, kubeconfig = VirtualClock(world["now"]), tmp_path / "kubeconfig"
    with (
        serve(replayed(world["writes"]), clock, kubeconfig) as server,
        FakeSlack(clock, (CHANNEL, ADMINS_CHANNEL)) as slack,
    ):
        slack.restore(Shown(**message) for message in world["chat"])
        rig = Rig(PracticeSandbox(server, kubeconfig, clock.sleep), tmp_path, slack)
        rig.sandbox.poll_s = 5
        rig.close()
        file = shutil.copy(release / "muster.db", tmp_path / "data")
        if request.param == "postgresql":
            rig.write_config(database_url=copied_to_postgres(file, request.getfixturevalue("postgres"), clock))
        elif request.param == "copied":
            rig.write_config(database_url=request.getfixturevalue("postgres").new_database())
            assert muster("db", "copy", "--config", rig.file).returncode == 0
            Path(file).unlink()
        rig.monitor, rig.token = Monitor(rig, f"slack:{CHANNEL}"), world["token"]
        yield rig
        rig.close()
    require_no_crash(rig, caplog)
    assert not rig.app.store.bodies.unreadable


def card_of(bot, task):
    return next(card for card in bot.slack.shown() if card.task == task)


def image_of(bot, name):
    return bot.sandbox.get("Deployment", name, bot.staging)["spec"]["template"]["spec"]["containers"][0]["image"]


def test_what_was_in_force_ends_on_time(bot):
    bot.wait(200)
    assert [card_of(bot, task).state for task in ("E4", "E5", "E6")] == ["holding"] * 3
    assert image_of(bot, "ledger") != IMAGE
    for drill in ("E5", "E6"):
        assert "Recovery: recovered" in bot.reaches(card_of(bot, drill), "done", 150).text
    assert (image_of(bot, "ledger"), bot.replicas()) == (IMAGE, 4)
    bot.sandbox.sleep(900)
    assert "恢复已验证" in bot.reaches(card_of(bot, "E4"), "done").text
    assert bot.replicas() == 2


def test_the_old_buttons_work_and_a_stop_ends_the_old_drills(bot):
    bot.drain()
    assert "3/3" in bot.slack.shown()[-1].text  # the message that had not been read
    bot.reaches(bot.tap(card_of(bot, "E7"), "confirm"), "done")
    assert "E6, E5" in bot.say("stop").text
    bot.reaches(card_of(bot, "E6"), "done")
    assert "extend" in bot.tap(card_of(bot, "E4"), "extend").actions
    assert bot.say("restart cart").task == "E8"


def test_an_old_drill_is_among_its_services_results(bot):
    bot.drain()
    assert "gave no verdict, so it earned nothing. “show E2”" in bot.say("is stock resilient?").text


def test_the_schedule_runs(bot):
    bot.drain()
    with bot.app.store.read() as tx:
        (schedule,) = tx.schedules.all()
    bot.sandbox.sleep(schedule.next_at - schedule.notice_s - bot.sandbox.now())
    bot.drain()
    bot.sandbox.sleep(schedule.notice_s)
    assert "S1" in bot.reaches(card_of(bot, "E8"), "done").text


def test_the_token_the_incidents_the_traces_and_the_audit_chain_are_whole(bot, release):
    assert tokens.holder_of(bot.app, bot.token).id == "E1001"
    exported = muster("memory", "export", "--config", bot.file).stdout.splitlines()
    for now, then in zip(exported, (release / "memory.jsonl").read_bytes().splitlines(), strict=True):
        assert json.loads(then).items() <= json.loads(now).items()
    bot.drain()
    assert "p99 is 3 s" in bot.say("INC-2").text
    for number in range(1, 8):
        assert f"E{number}.1" in bot.say(f"show E{number}").text
    with bot.app.store.read() as tx, closing(sqlite3.connect(f"file:{release}/muster.db?immutable=1", uri=True)) as old:
        assert len(tx.traces.of(1)) == old.execute("SELECT count(*) FROM traces WHERE task = 1").fetchone()[0]
        assert audit.verify(iter(tx.audit.page(0))).number > old.execute("SELECT count(*) FROM audit").fetchone()[0]


def test_it_gains_a_journal_and_releases(bot):
    with watching(bot):
        bot.sandbox.patch("Deployment", "payment-gateway", {"spec": {"minReadySeconds": 5}})
        assert "minReadySeconds" in [each.field for each in journal_of(bot, 1)]
    told = NewRelease(service="payment-gateway", env="prod", title="Tidy db config")
    assert releases.add(bot.app, bot.app.guard.staff["E1001"], told).title == told.title


def test_only_the_tasks_that_have_not_ended_keep_their_templates(bot):
    with bot.app.store.read() as tx:
        assert [task.id for task in tx.tasks.latest(9) if VARIABLE in task.model_dump_json()] == ["E7", "E6", "E5"]


def test_its_memory_export_can_be_imported(practice_bot, release):
    assert muster("memory", "import", release / "memory.jsonl", "--config", practice_bot.file).returncode == 0
    assert "12% of requests end in 5xx" in practice_bot.say("INC-1").text
