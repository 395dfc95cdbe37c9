"""A misspelt name or a stray file never leaves a rule protecting nothing, and a leaver never stops a start."""

from importlib.resources import files

import pytest

from bot.config.errors import SetupError
from bot.config.site import Site
from bot.guard.policy import load_policy
from bot.runtime import policy_names
from tests.cli.conftest import Report, run
from tests.support.rig import ADMINS_CHANNEL, DEVELOPER, STAFF
from tests.support.workbooks import save_workbook

RULES = files("policies").joinpath("rules.csv").read_text()
SITE = Site(
    clusters={"east": {"env": "prod", "namespaces": "shop"}, "staging": {"env": "staging", "namespaces": "cms"}}
)
WITHOUT_THE_DEVELOPER = [person for person in STAFF if person["id"] != "E1003"]


def deny(staff_id):
    return f"{RULES}p, staff:{staff_id}, *, *, *, *, restart, deny\n"


def freeze(service, window="from: '00:00', until: '24:00'"):
    return f"- {{name: Sale, {window}, services: [{service}]}}"


def adaptation(skill, more="second_person: true"):
    return f"- {{skills: {skill}, when: true, {more}, why: {{en: a, zh: a}}}}"


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy("accounting", namespace=practice_bot.staging)
    return practice_bot


def told_admins(bot):
    return "\n".join(notice.text for notice in bot.slack.shown(ADMINS_CHANNEL))


def doctor(bot, check="policies"):
    bot.write_config(chat={"console": {}}, admin_channel=None)
    result = run("doctor", "--json", "--config", bot.file)
    return Report(result.stdout, result.exit_code).get(check)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("rules.csv", deny("E10003"), f"line {len(RULES.splitlines()) + 1}: E10003 is not on the staff list"),
        ("rules.csv", deny("zhangsan"), "zhangsan is not on the staff list"),
        ("freezes.yaml", freeze("acounting"), "line 1: 0.services: no workload is called acounting, .* accounting"),
        ("freezes.yaml", freeze("payment-gatway"), "no workload is called payment-gatway"),
        ("adaptations.yaml", adaptation("pod-memroy"), "no skill is called pod-memroy, .* pod-memory"),
    ],
    ids=["id", "name for an id", "workload", "listed service", "skill"],
)
def test_a_misspelt_name_stops_a_reload_and_a_start_and_fails_the_doctor(bot, name, text, cause):
    bot.set_policy(name, text)
    assert "The policy was not loaded" in told_admins(bot)
    with pytest.raises(SetupError, match=cause):
        bot.start()
    assert doctor(bot)["status"] == "failed"


@pytest.mark.parametrize("at_once", [False, True])
def test_a_deny_may_outlast_its_person(bot, at_once):
    (bot.folder / "policies" / "rules.csv").write_text(deny("E1003"))
    if not at_once:
        bot.reload()
    bot.write_config(staff=WITHOUT_THE_DEVELOPER)
    bot.reload()
    assert "E1003" not in bot.app.guard.staff
    bot.start()
    bot.start(staff=STAFF)
    assert "denied by" in bot.say("restart accounting", DEVELOPER).text
    bot.write_config(staff=WITHOUT_THE_DEVELOPER)
    assert (told_admins(bot), doctor(bot)["detail"].endswith("a deny names E1003, who left")) == ("", True)


def test_someone_in_the_audit_record_may_be_denied_after_leaving(bot):
    bot.say("whoami", DEVELOPER)
    (bot.folder / "policies" / "rules.csv").write_text(deny("E1003"))
    bot.start(staff=WITHOUT_THE_DEVELOPER)
    assert bot.app.guard.policy.rules[-1].who == "staff:E1003"


def test_a_leaver_goes_even_while_the_policy_is_broken(bot):
    bot.set_policy("limits.yaml", "max_replicas: 5")
    bot.set_policy("limits.yaml", "max_replicas: lots")
    bot.write_config(staff=WITHOUT_THE_DEVELOPER)
    bot.reload()
    assert ("E1003" in bot.app.guard.staff, bot.app.guard.limits.max_replicas) == (False, 5)


def test_an_id_that_changes_its_spelling_does_not_slip_its_deny(bot):
    bot.set_policy("rules.csv", deny("E1003"))
    bot.write_config(staff=[person | {"id": person["id"].lower()} for person in STAFF])
    bot.reload()
    assert "denied by" in bot.say("restart accounting", DEVELOPER).text
    assert "last good policy and staff list stay" in told_admins(bot)


def test_a_freeze_may_name_any_workload_and_outlast_it(bot):
    bot.set_policy("freezes.yaml", freeze("accounting"))
    assert ("Sale" in bot.say("restart accounting", DEVELOPER).text, told_admins(bot)) == (True, "")
    bot.sandbox.delete("Deployment", "accounting", bot.staging)
    bot.sandbox.deploy("accounting-v2", namespace=bot.staging)
    bot.start()
    for _ in range(2):
        bot.app.reader.discover()
        policy_names.warn_of_unmatched(bot.app, bot.app.guard.policy)
        bot.drain()
    assert told_admins(bot).count("no workload is called accounting, so it is not frozen") == 1


def test_a_freeze_on_a_workload_that_is_yet_to_come_is_in_force_and_reported(bot):
    bot.set_policy("freezes.yaml", freeze("ledger"))
    assert "no workload is called ledger" in told_admins(bot)
    bot.sandbox.deploy("ledger", namespace=bot.staging)
    assert "Sale" in bot.say("restart ledger", DEVELOPER).text


def test_neither_a_silent_cluster_nor_a_freeze_that_is_over_stops_a_start(bot):
    (bot.folder / "policies" / "freezes.yaml").write_text(freeze("acounting", "from: 2020-11-11, until: 2020-11-11"))
    bot.start()
    (bot.folder / "policies" / "freezes.yaml").write_text(freeze("cart-worker"))
    with bot.sandbox.outage():
        bot.start()
    assert [each.services for each in bot.app.guard.policy.freezes] == [("cart-worker",)]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (
            "rules.csv",
            "p, *, prod, staging, *, *, scale, deny",
            "line 1: no place has the env prod, the cluster staging",
        ),
        ("rules.csv", "p, *, *, staging, shop, *, scale, deny", "no place has"),
        ("freezes.yaml", "- {name: x, from: sat, until: sun, envs: prod, clusters: staging}", "none of them is prod"),
        ("adaptations.yaml", adaptation("pod-cpu", "set: {precent: 50}"), "did you mean percent"),
        ("rules.xlsx", RULES, "not an .xlsx workbook"),
    ],
)
def test_a_rule_that_can_apply_nowhere_does_not_load(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(SetupError, match=cause):
        load_policy(tmp_path, SITE, [])


@pytest.mark.parametrize(
    "name",
    [
        "freezes.yaml.txt",
        "Freezes.yaml",
        "freezes",
        "freeze.txt",
        "rules.xls",
        "rules (1).csv",
        "封网.yaml.txt",
        "x.json",
    ],
)
def test_a_file_that_looks_like_a_policy_and_would_not_apply_is_refused(tmp_path, name):
    (tmp_path / name).touch()
    with pytest.raises(SetupError, match="not a policy file"):
        load_policy(tmp_path, SITE, [])


def test_backups_notes_and_the_entries_of_a_config_map_do_no_harm(tmp_path):
    (tmp_path / "..2027_01_01").mkdir()
    (tmp_path / "..2027_01_01" / "limits.yaml").write_text("max_replicas: 5")
    (tmp_path / "..data").symlink_to("..2027_01_01")
    (tmp_path / "limits.yaml").symlink_to("..data/limits.yaml")
    left_over = "rules.csv~ #rules.csv# .rules.csv.swp ~$rules.xlsx rules.csv.bak rules.csv.2027-01-01 rules.csv.orig"
    for name in (*left_over.split(), "README", "README.md", "freezes.md", "notes.txt", "OWNERS", "Thumbs.db"):
        (tmp_path / name).touch()
    assert load_policy(tmp_path, SITE, []).limits.max_replicas == 5


def test_rules_may_be_a_workbook_or_gbk_but_not_both_at_once(tmp_path):
    defaults, workbook = load_policy(None, SITE, []), tmp_path / "rules.xlsx"
    rows = [[cell.strip() for cell in line.split(",")] for line in RULES.splitlines()]
    save_workbook(workbook, Rules=rows, Sheet2=[])
    assert load_policy(tmp_path, SITE, []) == defaults
    (tmp_path / "rules.csv").write_bytes(f"# 权限规则\n{RULES}".encode("gbk"))
    with pytest.raises(SetupError, match="only one can be in force"):
        load_policy(tmp_path, SITE, [])
    workbook.unlink()
    assert load_policy(tmp_path, SITE, []) == defaults


def test_the_log_and_the_doctor_name_the_staff_columns_that_are_not_read(bot, caplog):
    (bot.folder / "staff.csv").write_text("工号,角色,部门\nE1,viewer,支付部\n", encoding="utf-8")
    bot.start(staff="staff.csv")
    assert "not read: 部门" in caplog.text
    bot.write_config(chat={"console": {}}, admin_channel=None)
    assert "not read: 部门" in run("doctor", "--config", bot.file).stdout


def test_rules_may_have_full_width_commas(tmp_path):
    (tmp_path / "rules.csv").write_text(RULES.replace(",", "，"), encoding="utf-8")
    assert load_policy(tmp_path, SITE, []) == load_policy(None, SITE, [])


def test_the_log_and_the_doctor_name_what_is_not_read_in_the_folder_of_policies(bot, caplog):
    (bot.folder / "policies" / "2027").mkdir()
    for name in ("2027/freezes.yaml", "封网.txt", "README.md"):
        bot.set_policy(name, freeze("accounting"))
    assert "not read: 2027, 封网.txt\n" in caplog.text
    assert doctor(bot, "policy folder")["detail"].endswith("not read: 2027, 封网.txt")


@pytest.mark.parametrize(("env", "status"), [("staging", "ok"), ("prod", "failed")])
def test_the_doctor_finds_a_freeze_that_misses_its_service(bot, env, status):
    bot.set_policy("freezes.yaml", freeze("accounting", f"from: '1:00', until: '2:00', envs: {env}"))
    assert doctor(bot)["status"] == status


def test_the_doctor_finds_a_namespace_that_is_under_two_envs(bot):
    assert doctor(bot, "envs") is None
    clusters = bot.config["clusters"]
    staging = next(entry for entry in clusters.values() if entry["env"] == "staging")
    bot.write_config(clusters=clusters | {"twin": staging | {"env": "prod", "aliases": []}})
    assert "twin, which is prod" in doctor(bot, "envs")["detail"]
