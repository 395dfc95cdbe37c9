"""The staff list as HR exports it: a workbook, or a CSV file from Chinese Excel, under HR's own headings."""

import zipfile

import pytest

from bot.config.errors import SetupError
from bot.config.staff import load_staff
from bot.model.staff import Person
from tests.support.workbooks import save_workbook

HEADINGS = ["工号", "姓名", "角色", "所属团队", "钉钉账号", "入职日期"]
ZHANG = [(123, "00000"), "张三", "tech-lead", "payments", 1234567890123, None]


def load(file):
    return load_staff(file, file.with_name("muster.yaml"), [])


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    staff = [["值班名单"], [], HEADINGS, ZHANG, [], [1002.0, "李四", "viewer"]]
    leavers = [HEADINGS, [7, "王五", "sre-admin"]]
    people, unread = load(save_workbook(tmp_path / "a.xlsx", ["Left"], Notes=[["x"]], Staff=staff, Left=leavers))
    accounts = {"dingtalk": "1234567890123"}
    assert people == [
        Person(id="00123", name="张三", roles=("tech-lead",), teams=("payments",), accounts=accounts),
        Person(id="1002", name="李四", roles=("viewer",)),
    ]
    assert unread == ["入职日期"]


@pytest.mark.parametrize("name", ["张三", "李", "王喆", "欧阳娜娜", "刘䶮"])
@pytest.mark.parametrize("encoding", ["gb18030", "utf-8"])
def test_one_name_is_enough_to_tell_the_encoding(tmp_path, name, encoding):
    (tmp_path / "staff.csv").write_bytes(f"id,name,roles\r\n1,{name},viewer\r\n".encode(encoding))
    assert [person.name for person in load(tmp_path / "staff.csv").people] == [name]


def test_a_column_under_its_usual_heading_wins_and_its_rival_is_named(tmp_path):
    (tmp_path / "staff.csv").write_text("id,roles,所属团队,team\nE1,viewer,支付部,payments\n", encoding="utf-8")
    (person,), unread = load(tmp_path / "staff.csv")
    assert (person.teams, unread) == (("payments",), ["所属团队"])


@pytest.mark.parametrize(
    ("sheets", "cause"),
    [
        (
            {"A": [HEADINGS, [1, "x", "viewer", "", 123456789012345678]]},
            "line 2: Excel has made a number of the dingtalk",
        ),
        ({"A": [HEADINGS, ZHANG], "B": [HEADINGS, [7, "x", "viewer"]]}, "the sheets A, B each have such a table"),
        ({"A": [["工号"], [1]]}, "no row has the headings id and roles"),
    ],
)
def test_a_workbook_that_could_be_misread_is_refused(tmp_path, sheets, cause):
    with pytest.raises(SetupError, match=cause):
        load(save_workbook(tmp_path / "staff.xlsx", **sheets))


@pytest.mark.parametrize(
    ("row", "times", "cause"),
    [(b" " * 1000, 101_000, "over 100 MB"), (b'<row><c r="XFD1"><v>1</v></c></row>', 200, "over 2,000,000 cells")],
    ids=["unpacked", "wide"],
)
def test_a_small_workbook_that_unfolds_into_a_huge_one_is_refused(tmp_path, row, times, cause):
    small, huge = save_workbook(tmp_path / "small.xlsx", A=[HEADINGS, ZHANG]), tmp_path / "staff.xlsx"
    with zipfile.ZipFile(small) as parts, zipfile.ZipFile(huge, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name in parts.namelist():
            packed.writestr(name, parts.read(name).replace(b"</sheetData>", row * times + b"</sheetData>"))
    with pytest.raises(SetupError, match=cause):
        load(huge)


def test_a_file_that_is_not_what_its_name_says_is_named(tmp_path):
    (tmp_path / "staff.xlsx").write_text("id,roles\nE1,viewer\n")
    with pytest.raises(SetupError, match=r"staff\.xlsx: this is not an \.xlsx workbook"):
        load(tmp_path / "staff.xlsx")
    with pytest.raises(SetupError, match=r"staff\.xls: this is not text .* save it as \.xlsx"):
        load(save_workbook(tmp_path / "staff.xls", A=[HEADINGS, ZHANG]))
