"""`muster memory`."""

import csv
import io
import json
import sys
from datetime import date, datetime, time

import pytest
import yaml

from bot.cli.main import cli
from bot.memory.history import SAMPLE
from tests.support.rig import STAFF
from tests.support.workbooks import save_workbook

AWKWARD = {
    "id": "OPS-7",
    "started_at": "2026-03-01T10:00:00+08:00",
    "ended_at": "2026-03-01 11:00",
    "service": "007",
    "alert": "=HYPERLINK(1)",
    "summary": '错误率（5xx），"很高"; 真的',
    "actions": [{"action": "-raise: the; pool (E1)", "result": "worked"}, {"action": "重启", "task": "E7"}],
    "cause": "'=1 password=hunter2",
}


@pytest.fixture
def memory(tmp_path, capfd):
    def run(*arguments, store="one", text=None, name="history", status=0, errors=False):
        config = tmp_path / f"{store}.yaml"
        clusters = {"prod": {"env": "prod", "namespaces": ["shop"]}}
        settings = {"data_dir": store, "timezone": "Asia/Shanghai", "clusters": clusters, "staff": STAFF}
        config.write_text(yaml.safe_dump(settings | {"chat": {"console": {}}}))
        if text is not None:
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
            arguments += (str(tmp_path / name),)
        options = () if arguments[0] == "experiment" else ("--config", str(config))
        with pytest.raises(SystemExit) as stop:
            cli(["memory", *arguments, *options])
        sys.stdout.flush()
        printed = capfd.readouterr()
        assert stop.value.code == status, printed
        return printed.err if status == 2 or errors else printed.out

    return run


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_an_export_comes_back_whole_and_only_once(memory, form):
    memory("import", "--sample")
    memory("import", text=json.dumps(AWKWARD))
    exported = memory("export", "--format", form)
    assert "Imported: 0. Already known: 21." in memory("import", text=exported)
    assert "Imported: 21." in memory("import", text=exported, store="two")
    assert memory("export", store="two") == memory("export")
    last = json.loads(memory("export", store="two").splitlines()[-1])
    assert (last["ref"], last["summary"], last["cause"]) == ("OPS-7", AWKWARD["summary"], "'=1 password=[redacted]")
    assert (last["ended_at"], last["actions"][1]["action"]) == ("2026-03-01T03:00:00+00:00", "restart")


def test_a_spreadsheet_finds_no_formula_in_an_export(memory):
    memory("import", text=json.dumps(AWKWARD))
    (row,) = csv.DictReader(io.StringIO(memory("export", "--format", "csv")))
    assert (row["alert"], row["service"], row["actions"][:7]) == ("'=HYPERLINK(1)", "'007", "'-raise")


def test_a_sheet_as_excel_saves_it_is_read_and_its_bad_rows_are_named_by_line(memory):
    rows = [
        "\ufeffIncidents;;;;",
        "Started At;Service;Title;ACTION;Result;Owner",
        '2026/3/1 9:05;Cart;"very\nslow";Roll back;Worked;x',
        ";;;;",
        "01/02/2026;cart;slow;restart;failed",
        "2026-03-02;cart;slow;restart;perhaps",
        "2026-03-03;cart;;restart;failed",
        "2026-03-04;cart;slow;restart;failed;x;y",
        "2026-03-05;cart;slow;restart: failed, rollback: worked",
        "2026-03-06;cart;响应慢;重启;无效",
        '2026-03-07;cart;"slow;restart;failed',
    ]
    report = json.loads(memory("import", "--json", text="\r\n".join(rows), status=1))
    causes = {6: "year first", 7: "not perhaps", 8: "a summary", 9: "more cells", 10: "semicolon", 12: "quote"}
    assert [row["line"] for row in report["bad_rows"]] == list(causes)
    assert all(causes[row["line"]] in row["problem"] for row in report["bad_rows"])
    first, second = map(json.loads, memory("export").splitlines())
    assert (first["started_at"], first["service"]) == ("2026-03-01T01:05:00+00:00", "cart")
    assert [each["actions"] for each in (first, second)] == [
        [{"action": "rollback", "result": "worked", "task": ""}],
        [{"action": "restart", "result": "failed", "task": ""}],
    ]


HEADINGS = ["日期", "时间", "恢复时间", "服务名", "故障现象", "处理措施", "处理结果", "值班人"]
STORY = ["cart", "下单接口 5xx 升到 14%（连接池耗尽）", "回滚", "已恢复", "张三"]


@pytest.mark.parametrize("form", ["gbk", "xlsx"])
def test_a_chinese_teams_sheet_is_read_and_the_columns_left_out_are_named(memory, tmp_path, form):
    if form == "gbk":
        saved = "\r\n".join(map(",".join, [HEADINGS, ["2026/3/1", "23:50", "0:20", *STORY]])).encode("gbk")
    else:
        rows = [["故障记录"], HEADINGS, [date(2026, 3, 1), time(23, 50), time(0, 20), *STORY]]
        saved = save_workbook(tmp_path / "saved.xlsx", 故障=rows).read_bytes()
    file = {"text": saved, "name": f"history.{form}"}
    assert "not read: 值班人;" in memory("import", **file, errors=True)
    assert json.loads(memory("import", "--json", **file))["unread_columns"] == ["值班人"]
    read = json.loads(memory("export"))
    assert (read["started_at"], read["ended_at"]) == ("2026-03-01T15:50:00+00:00", "2026-03-01T16:20:00+00:00")
    assert (read["service"], read["summary"]) == tuple(STORY[:2])
    assert read["actions"] == [{"action": "rollback", "result": "worked", "task": ""}]


@pytest.mark.parametrize(
    "when",
    [
        {"started_at": datetime.fromisoformat("2026-03-01 16:05")},
        {"Start Date": "2026-03-01", "Start Time": "4:05 PM"},
        {"date": "2026年3月1日", "time": "下午4：05"},
        {"date": date(2026, 3, 1), "开始时间": datetime.fromisoformat("2026-03-01 16:05")},
        {"date": "2026-03-01 16:05", "time": None},
    ],
)
def test_a_start_is_read_from_one_column_or_two(memory, tmp_path, when):
    rows = [[*when, "summary", "actions"], [*when.values(), "slow", "restart"]]
    memory("import", str(save_workbook(tmp_path / "history.xlsx", A=rows)))
    assert json.loads(memory("export"))["started_at"] == "2026-03-01T08:05:00+00:00"


def test_a_json_key_that_is_not_understood_is_named(memory):
    report = memory("import", "--json", text=json.dumps(AWKWARD | {"sevice": "cart"}))
    assert json.loads(report)["unread_columns"] == ["sevice"]


def test_a_bad_json_line_costs_only_itself(memory):
    lines = [json.dumps(AWKWARD), "", "{oops", "[]", json.dumps(AWKWARD | {"actions": 3})]
    report = json.loads(memory("import", "--json", text="\r\n".join(lines), status=1))
    assert (report["imported"], [row["line"] for row in report["bad_rows"]]) == (1, [3, 4, 5])
    assert "no row has the headings" in memory("import", text="a,b\n1,2", status=2)


def test_forgetting_takes_only_what_is_named(memory):
    assert "no database" in memory("export", status=2)
    memory("import", "--sample")
    memory("import", text=json.dumps(AWKWARD))
    memory("forget", status=2)
    assert "no incident INC-99" in memory("forget", "INC-14", "INC-99", status=2)
    assert json.loads(memory("forget", "inc-14", "--json")) == {"forgotten": ["INC-14"]}
    assert "Forgotten: 4." in memory("forget", "--service", "cart")
    assert "Forgotten: 15." in memory("forget", "--synthetic")
    assert json.loads(memory("export"))["ref"] == "OPS-7"


def test_the_experiment_moves_from_generic_advice_to_counts(memory):
    none, five, twenty = (" ".join(run["advice"]) for run in json.loads(memory("experiment", "--json"))["runs"])
    assert none.startswith("Nothing similar is remembered")
    assert "Try: rollback worked 1/1, one sample · from INC-2 Avoid: restart failed 1/1, one sample" in five
    assert "rollback worked 3/4 (the other was a connection leak, INC-14)" in twenty
    assert "restart failed 4/4" in twenty


def test_the_experiment_counts_the_records_and_sees_nothing_from_the_future(memory):
    later = SAMPLE.read_text(encoding="utf-8").replace("2026-08-01", "2027-08-01")
    last = json.loads(memory("experiment", "--json", "--history", text=later))["runs"][-1]
    assert (last["visible"], "rollback worked 3/3" in last["advice"][1]) == (19, True)
