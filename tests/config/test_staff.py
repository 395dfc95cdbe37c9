import pytest

from bot.config.errors import SetupError
from bot.config.staff import load_staff
from bot.model.staff import Person

CLEAN = 'id,name,roles,teams,slack\n00123,张三,"developer,tech-lead",payments,U1\nE2,"Lee, A",sre-admin,,U2\n'
PEOPLE = [
    Person(id="00123", name="张三", roles=("developer", "tech-lead"), teams=("payments",), accounts={"slack": "U1"}),
    Person(id="E2", name="Lee, A", roles=("sre-admin",), accounts={"slack": "U2"}),
]


@pytest.fixture
def load(tmp_path):
    def load(content):
        file = tmp_path / "staff.csv"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_staff(file, tmp_path / "muster.yaml", ["slack"]).people

    return load


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("gbk"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("id,name,roles,teams,slack", "员工工号*,姓名（必填）,角色,所属团队,Slack Member ID").encode(
            "gbk"
        ),
        CLEAN.replace("id,name,roles,teams,slack", "Staff ID, NAME ,Role,Team,Slack ID"),
        CLEAN.replace("id,name,roles,teams", "工号,姓名,角色,团队").replace("developer,", "developer、"),
        "Staff list,,,,\n\n" + CLEAN.replace("\nE2", "\n,,,,\n\nE2") + ",,,,\n",
        CLEAN.replace("00123", '"=""00123"""').replace("sre-admin", "SRE Admin").replace("U2", "U2\u00a0"),
        CLEAN.replace("slack\n", "slack,Office,\n").replace("U1", "U1,Hangzhou,"),
        "sep=;\nid;name;roles;teams;slack\n00123;张三;developer,tech-lead;payments;U1\nE2;Lee, A;sre-admin;;U2",
        "id\tname\troles\tteams\tslack\n00123\t张三\tdeveloper; tech-lead\tpayments\tU1\nE2\tLee, A\tsre-admin\t\tU2",
    ],
)
def test_an_export_reads_the_same_as_a_clean_file(load, saved):
    assert load(saved) == PEOPLE


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (f"{CLEAN}123,Other,viewer,,U3", "line 4: id: 123 is used already, at line 2"),
        (f"{CLEAN}E3,Other,viewer,,U1", "line 4: slack: U1 is used already, at line 2"),
        (f"{CLEAN}1.23457E+11,Other,viewer,,U3", "line 4: Excel has made a number of the id"),
        (f"{CLEAN},Other,viewer,,U3", "line 4: id: this key is required"),
        (f"{CLEAN}E3,Other,boss,,U3", "line 4: roles.0: Input should be"),
        (f"{CLEAN}E3,Other,viewer,developer,payments,U3", "line 4: there are more cells than headings"),
        (f'{CLEAN}E3,"Other,viewer,,U3', "line 4: a quote is not closed"),
        (CLEAN.replace("name", "工号"), "line 1: more than one column could be the id"),
        (CLEAN.replace("roles", "job"), "no row has the headings id and roles"),
        (f"{CLEAN}E3,Other,viewer,,U3\x1b[0m", "line 4: slack: this holds a line break, a tab or a control character"),
        ("id,roles\n", "nobody on it"),
        (CLEAN.replace("张三", "Zoë").encode("cp1252"), "this is not text in UTF-8, UTF-16 or GBK"),
    ],
)
def test_what_is_ambiguous_is_reported_with_its_line(load, saved, message):
    with pytest.raises(SetupError) as raised:
        load(saved)
    assert message in str(raised.value)


def test_accents_in_utf_8_are_never_taken_for_chinese(load):
    people = load("id,name,roles,slack\nE0,Zoë Smith,viewer,U0\nE1,Ñuño,viewer,U1\nE2,Kim Smith,viewer,U2\n")
    assert [person.name for person in people] == ["Zoë Smith", "Ñuño", "Kim Smith"]
