import re

import pytest

from adapters.kubernetes.kubeconfig import load_context
from bot.config.documents import validate
from bot.config.errors import SetupError
from bot.config.file import adapter, load_config
from bot.config.staff import load_staff
from bot.guard.policy import load_policy
from bot.skills.library import SHIPPED
from bot.skills.skill import parse_skill_file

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


@pytest.mark.parametrize(
    "cut",
    ["a,hunter: x", "a, hunter: x", "a,hunter: !x y", "a,hunter: x,hunter: y", "a,hunter: x,b: y", "a,hunter.b: [x]",
     "a,hunter: {b: '${UNSET}'}", "a,\n  hunter: x", "a,b: x, hunter: y", "a,announce_hunter: x"],
)  # fmt: skip
def test_a_piece_of_a_secret_that_became_a_key_is_not_shown(load, cut):
    message = complaint(load, CLEAN.replace(SECRET, cut, 1))
    assert (": alerts: " in message, ": line " in message, "unter" in message) == (True, True, False)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    name:", "    group_webhooks: {g1: https://example.com/a,hunter: x}\n    name:"),
        ("    name:", "    token=hunter: x\n    name:"),
        ("    env:", "    prometheus_headers: {Authorization: a, hunter+: x}\n    env:"),
        ("wecom: 456", "wecom: 456,hunter: x"),
        ("chat:", "admin_channel: hunter:x\nchat:"),
        ("chat:", "admin_channel: ${MOUNTED}:x\nchat:"),
        ("wecom:g1", "hunter:x"),
        ("chat:", "channels: {'https://example.com/hunter': {}}\nchat:"),
        ("chat:", "channels: {'wecom:g1': {cluster: '${MOUNTED}'}}\nchat:"),
        ("    env:", '    kubeconfig: "users:\\n- user: {token: hunter}"\n    env:'),
        ("    env:", f"    kubeconfig: {'hunter' * 99}\n    env:"),
        ("chat:", "timezone: ${MOUNTED}\nchat:"),
        ("chat:", f"{SECRET}: x\nchat:"),
    ],
)
def test_a_secret_in_the_wrong_place_is_not_shown(load, old, new):
    message = complaint(load, CLEAN.replace(old, new))
    assert (": line " in message, "unter" in message) == (True, False)


def test_keys_in_braces_need_no_space_and_a_misspelt_one_is_named(load):
    assert load(CLEAN.replace(", announce", ",announce")) == load(CLEAN)
    assert "alerts.anounce: unknown key; did you mean announce?" in complaint(
        load, CLEAN.replace("announce", "anounce")
    )


@pytest.mark.parametrize(
    ("cluster", "user"), [(f", proxy-url: 'http://me:{SECRET}/a@127.0.0.1'", ""), ("", f"tokenFile: {SECRET}")]
)
def test_a_mistake_in_a_kubeconfig_shows_no_secret(tmp_path, cluster, user):
    (tmp_path / "kubeconfig").write_text(
        f"clusters: [{{name: c, cluster: {{server: 'https://127.0.0.1'{cluster}}}}}]\n"
        f"users: [{{name: u, user: {{{user}}}}}]\ncontexts: [{{name: x, context: {{cluster: c, user: u}}}}]"
    )
    assert SECRET not in complaint(load_context, tmp_path / "kubeconfig", None)


def doubling(first, each):
    return (
        "{"
        + ", ".join([f"a0: &a0 {first}", *(f"a{n + 1}: &a{n + 1} {each.replace('*', f'*a{n}')}" for n in range(40))])
        + "}"
    )


BOMBS = {
    "lists": doubling("[1, 2]", "[*, *]"),
    "merges": doubling("{b: 1}", "{<<: [*, *]}"),
    "deep": doubling("1", "[" * 30 + "*" + "]" * 30),
    "long text": f"{{a: &a {'x' * 100_000}, b: [{'*a, ' * 1000}]}}",
    "endless": "&a {b: *a}",
}


@pytest.mark.parametrize("bomb", BOMBS.values(), ids=BOMBS)
def test_an_alias_bomb_is_refused_in_every_file(load, policy, tmp_path, bomb):
    (tmp_path / "kubeconfig").write_text(f"preferences: {bomb}")
    messages = [
        complaint(load, f"{CLEAN}llm: {{models: [{{model: m, url: 'http://127.0.0.1', options: {bomb}}}]}}"),
        complaint(policy, "limits.yaml", f"max_replicas: {bomb}"),
        complaint(parse_skill_file, f"---\nsteps: {bomb}\n---\n", "SKILL.md"),
        complaint(load_context, tmp_path / "kubeconfig", None),
    ]
    assert [message for message in messages if not re.search("alias|nested too deeply", message)] == []


def test_many_services_can_share_their_bounds(load):
    first = "  s: {halt: &bounds [{name: a, query: up, min: 1}, {name: b, query: up, max: 1}]}\n"
    others = "".join(f"  s{number}: {{halt: *bounds}}\n" for number in range(1000))
    assert len(load(f"{CLEAN}services:\n{first}{others}")["services"]["s999"].halt) == 2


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


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("freezes.yaml", FREEZE.replace("fri 18:00", SECRET)),
        ("freezes.yaml", f"{FREEZE}  clusters: {SECRET}"),
        ("freezes.yaml", f"{FREEZE}  services: {SECRET}"),
        ("rules.csv", f"p, {SECRET}, *, *, *, *, *, allow"),
    ],
)
def test_a_secret_that_is_pasted_into_a_policy_is_not_shown(policy, name, text):
    assert "this value" in complaint(policy, name, text)


def test_a_secret_that_is_pasted_into_a_skill_is_not_shown():
    text = (SHIPPED / "pod-cpu/SKILL.md").read_text(encoding="utf-8").replace("run_fault", SECRET)
    assert SECRET not in complaint(parse_skill_file, text, "SKILL.md")


def test_a_freeze_covers_each_service_that_is_listed_without_brackets(policy):
    (freeze,) = policy("freezes.yaml", FREEZE.replace("18:00", "18：00") + "  services: cart, pay").freezes
    assert (freeze.services, freeze.start.first.hour) == (("cart", "pay"), 18)


def test_a_mistake_in_a_skill_has_its_line_in_the_whole_file():
    text = "\n" + (SHIPPED / "pod-cpu/SKILL.md").read_text(encoding="utf-8").replace(" command:", " comand:", 1)
    line = text.partition(" comand:")[0].count("\n") + 1
    message = complaint(parse_skill_file, text, "SKILL.md")
    assert message == f"SKILL.md: line {line}: steps.0.comand: unknown key; did you mean command?"
