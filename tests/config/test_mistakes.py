import pytest

from bot.guard.policy import load_policy
from bot.model.documents import validate
from bot.model.errors import SetupError
from bot.runtime.config import load_config
from bot.runtime.staff import load_staff
from bot.runtime.wiring import adapter
from bot.skills.document import parse_document
from bot.skills.library import SHIPPED

SECRET = "Hunter2"
CLEAN = f"""\
keep_messages: 30d
clusters:
  east:
    env: prod
    aliases: [华东, east-1]
    namespaces: [shop]
staff:
  - {{id: 00123, roles: [sre-admin, viewer], wecom: 456}}
alerts: {{token: {SECRET}, announce: wecom:g1}}
chat:
  wecom:
    bot_id: b1
    name: Muster
    secret: {SECRET}
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("MOUNTED", f"{SECRET}\r\n")
    monkeypatch.setenv("CLUSTER", "east")

    def load(text):
        file = tmp_path / "muster.yaml"
        file.write_text(text, encoding="utf-8")
        config = load_config(file)
        chat = validate(adapter("chat", "wecom").Settings, config.chat["wecom"], file, ("chat", "wecom"))
        return dict(config, staff=load_staff(config.staff, file, config.chat).people, chat=chat)

    return load


def complaint(read, *arguments):
    with pytest.raises(SetupError) as raised:
        read(*arguments)
    return str(raised.value)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("30d", "2592000"),
        ("30d", "720\u00a0h"),
        (": ", ":\t"),
        ("\n", " \t\n"),
        (" ", "\u00a0"),
        ("\n", "\u00a0\n"),
        ("  ", "\u3000"),
        ("prod", "prod\u200b"),
        ("华东, ", "华东，"),
        ("[华东, east-1]", "华东, east-1"),
        ("sre-admin, ", "sre-admin、"),
        (SECRET, "${MOUNTED}"),
        ("  east:", "  ${CLUSTER}:"),
        ("wecom: 456", "wecom : 456, slack: "),
    ],
)
def test_a_file_as_people_type_it_reads_the_same(load, old, new):
    assert load(CLEAN.replace(old, new)) == load(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("env: ", "env：", "line 4: write a plain colon and a space"),
        ("namespaces: ", "namespaces:", "line 6: write a plain colon and a space"),
        ("456}", "456,slack:}", "line 8: write a plain colon and a space"),
        ("    env", "\tenv", "line 4: indent with spaces"),
        ("    namespaces", "   namespaces", "line 6: check the indentation"),
        ("[shop]", "[shop", "line 6: a quote or a bracket from here on is not closed"),
        ("00123, ", "00123，", "line 8: write a plain comma"),
        ("Muster", "“Muster”", "line 13: chat.wecom.name: write straight quotes"),
        ("env:", "evn:", "line 4: clusters.east.evn: unknown key; did you mean env?"),
        ("clusters:", "cluster:", "line 2: cluster: unknown key; did you mean clusters?"),
        ("aliases", "colour", "line 5: clusters.east.colour: unknown key; the keys here are env, namespaces"),
        ("    env: prod\n", "", "line 3: clusters.east.env: this key is required"),
        (" [华东, east-1]", "", "line 5: clusters.east.aliases: this has no value"),
        ("[shop]", "Shop", "line 6: clusters.east.namespaces: write each namespace's exact name"),
        ("  wecom:", "  wecon:", "line 11: chat.wecon: no such adapter is installed; did you mean wecom?"),
        ("bot_id", "botid", "line 12: chat.wecom.botid: unknown key; did you mean bot_id?"),
        ("wecom:g1", "wecon:g1", "line 9: alerts.announce: wecon is not configured under chat; did you mean wecom?"),
        ("b1", "${UNSET}", "line 12: chat.wecom.bot_id: the environment variable UNSET is not set"),
        ("b1", "$CLUSTER", "line 12: chat.wecom.bot_id: write a variable as ${NAME}"),
        ("b1", "b\x1b1", "line 12: there is a control character"),
    ],
)
def test_a_mistake_gets_one_message_with_its_line(load, tmp_path, old, new, message):
    (only,) = complaint(load, CLEAN.replace(old, new)).splitlines()
    assert only.startswith(f"{tmp_path / 'muster.yaml'}: {message}")


def test_a_misspelt_choice_suggests_the_right_one(load):
    assert complaint(load, CLEAN.replace("prod", "production")).endswith("did you mean prod?")


@pytest.mark.parametrize("typed", [":%s", "：%s", " %s", ": *%s", ": !%s", ": &%s", ': "%s', ": {%s}", ": ${A:-%s}"])
@pytest.mark.parametrize("key", ["token", "secret"])
def test_a_slip_beside_a_secret_does_not_show_it(load, key, typed):
    message = complaint(load, CLEAN.replace(f"{key}: {SECRET}", key + typed % SECRET))
    assert (": line " in message, SECRET in message) == (True, False)


@pytest.mark.parametrize("cut", [f"a,{SECRET}", f"a, {SECRET} ", "a,hunter ", "a,hunter\t", 'a,"hunter" '])
def test_a_secret_that_a_comma_cuts_in_two_is_not_shown_as_a_key(load, cut):
    message = complaint(load, CLEAN.replace(SECRET, cut, 1))
    assert ("put quotes round a value that has a comma" in message, "unter" in message) == (True, False)


@pytest.mark.parametrize("url", ["database_url: postgresql://u:a@%s@db/m", "redis_url: redis://:%s/a@redis"])
def test_a_password_that_would_be_taken_for_a_host_or_a_port_is_refused_unseen(load, url):
    message = complaint(load, CLEAN + url % SECRET)
    assert ("in its password, write @ as %40" in message, SECRET in message) == (True, False)
    assert load(CLEAN + url.replace("a@%s", "%s").replace("/a@", "@") % SECRET)


def test_what_is_found_only_as_muster_starts_has_its_line_too(practice_bot):
    clusters = {"east": {"env": "prod", "namespaces": ["shop"], "kubeconfig": "missing"}}
    message = complaint(lambda: practice_bot.start(clusters=clusters))
    line = practice_bot.file.read_text().splitlines().index("    kubeconfig: missing") + 1
    assert message.startswith(f"{practice_bot.file}: line {line}: clusters.east.kubeconfig: ")


FREEZE = "# Weekends\n- name: Weekend\n  from: fri 18:00\n  until: mon 08:00\n"


@pytest.fixture
def policy(load, tmp_path):
    def policy(name, text):
        load(CLEAN)
        (tmp_path / "policies").mkdir(exist_ok=True)
        (tmp_path / "policies" / name).write_text(text, encoding="utf-8")
        return load_policy(tmp_path / "policies", load_config(tmp_path / "muster.yaml"), [])

    return policy


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("limits.yaml", "\nmax_replica: 9", "line 2: max_replica: unknown key; did you mean max_replicas?"),
        ("freezes.yaml", FREEZE.replace("from", "form"), "line 3: 0.form: unknown key; did you mean from?"),
        ("freezes.yaml", f"{FREEZE}  clusters: eats", "line 5: 0.clusters: eats is not a configured cluster; did you"),
        ("freezes.yaml", f"{FREEZE}  services: cart pay", "line 5: 0.services: for cart pay, write the workload's"),
    ],
)
def test_a_mistake_in_a_policy_has_its_line(policy, name, text, message):
    assert f"{name}: {message}" in complaint(policy, name, text)


def test_a_freeze_covers_each_service_that_is_listed_without_brackets(policy):
    (freeze,) = policy("freezes.yaml", FREEZE.replace("18:00", "18：00") + "  services: cart, pay").freezes
    assert (freeze.services, freeze.start.first.hour) == (("cart", "pay"), 18)


def test_a_mistake_in_a_skill_has_its_line_in_the_whole_file():
    text = "\n" + (SHIPPED / "pod-cpu/SKILL.md").read_text(encoding="utf-8").replace(" command:", " comand:", 1)
    line = text.partition(" comand:")[0].count("\n") + 1
    message = complaint(parse_document, text, "SKILL.md")
    assert message == f"SKILL.md: line {line}: steps.0.comand: unknown key; did you mean command?"
