import json
import os
import pty
import subprocess
import time

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cli.init.editor import YamlEditor
from bot.config.errors import SetupError
from bot.config.file import load_config
from tests.adapters.chat.conftest import workspace_of
from tests.cli.conftest import run
from tests.support.fake_model import KEY, FakeModel
from tests.support.process import MUSTER

FIRST = ("--env", "staging", "--namespace", "shop", "--admin", "00123")
BY_HAND = """\
# yaml-language-server: $schema=../schema.json
staff:    # 值班的人
- { id: 00123,   roles: [viewer], name: 'Ann' }   # aligned by hand

clusters:
    east:
        env: prod
        kubeconfig: kubeconfig
        namespaces:
            - shop  # the shop
            # - old

# Alerts
alerts: {token: ${UNSET_ALERT_TOKEN}, announce: "console:room"}
chat: {console: {}}
"""


@pytest.fixture
def init(install, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(install.kubeconfig))
    return lambda *options: run("init", "--config", install.file, *options)


def add_context(install, name):
    """Another way to the same API server."""
    kubeconfig = yaml.safe_load(install.kubeconfig.read_text())
    kubeconfig["contexts"].append(kubeconfig["contexts"][0] | {"name": name})
    install.kubeconfig.write_text(yaml.safe_dump(kubeconfig))


def test_flags_give_a_file_that_loads_with_its_schema_and_the_next_command(init, install):
    result = init(*FIRST)
    config = load_config(install.file)
    assert (result.exit_code, result.stdout.endswith(f"serve --config {install.file}\n")) == (0, True)
    assert config.staff == [{"id": "00123", "roles": ["sre-admin"], "console": "00123"}]
    assert [(place.env, place.namespace) for place in config.places] == [("staging", "shop")]
    assert install.file.read_text().startswith("# yaml-language-server: $schema=./muster.schema.json\n")
    assert "clusters" in json.loads((install.folder / "muster.schema.json").read_text())["properties"]
    written = install.file.read_bytes()
    assert (init(*FIRST).exit_code, init().exit_code, install.file.read_bytes()) == (0, 0, written)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (FIRST[2:], "--env"),
        ((*FIRST[:2], *FIRST[4:]), "--namespace"),
        (FIRST[:4], "--admin"),
        ((*FIRST, "--namespace", "kube-system"), "never works in kube-system"),
        ((*FIRST, "--context", "other"), "--context: it is one of practice"),
        ((*FIRST, "--kubeconfig", "none"), "--kubeconfig"),
        ((*FIRST, "--admin-name", "\x1b[2J"), "--admin-name"),
        ((*FIRST, "--platform", "wecom"), "--set bot_id="),
        ((*FIRST, "--platform", "slack", "--set", "bot_token=hunter2"), "SLACK_BOT_TOKEN"),
        ((*FIRST, "--platform", "slack", "--set", "api_url=nowhere"), "Nothing was written"),
        ((*FIRST, "--platform", "slack", "--set", "api_url=http://a:hunter2@127.0.0.1"), "holds a password"),
        ((*FIRST, "--model", "m", "--model-url", "http://127.0.0.1/v1?key=hunter2"), "holds a password"),
        ((*FIRST, "--model", "m"), "--model-url"),
        ((*FIRST, "--model", "m", "--model-url", "http://a:hunter2@127.0.0.1/v1"), "--model-url"),
        ((*FIRST, "--model", "m", "--model-url", "http://127.0.0.1/v1", "--model-key-env", "hunter2"), "not the key"),
    ],
)
def test_a_missing_or_bad_answer_is_named_and_nothing_is_written(init, install, options, named):
    result = init(*options)
    assert (result.exit_code, named in result.stderr, "hunter2" in result.output) == (2, True, False)
    assert [each.name for each in install.folder.iterdir()] == ["kubeconfig"]


def test_neither_the_context_nor_its_env_is_ever_guessed(init, install):
    add_context(install, "dev")
    assert "give --context" in init(*FIRST).stderr
    assert init(*FIRST, "--context", "practice").exit_code == 0
    assert "give --env" in init("--context", "dev", "--namespace", "shop").stderr
    assert "give --env" in init("--context", "dev", "--cluster", "practice").stderr
    assert init("--context", "dev", "--namespace", "cms", "--env", "prod").exit_code == 0
    assert [(place.cluster, place.env) for place in load_config(install.file).places] == [
        ("practice", "staging"),
        ("dev", "prod"),
    ]


PROD = ("--env", "prod", *FIRST[2:])


def places_in(install):
    return [(place.cluster, place.env, place.namespace) for place in load_config(install.file).places]


@pytest.mark.parametrize("way", [(), ("--context", "practice")])
def test_another_env_on_the_same_context_gets_an_entry_of_its_own(init, install, way):
    init(*PROD)
    for _ in range(2):
        assert init(*way, "--env", "staging", "--namespace", "cms").exit_code == 0
    assert init(*way, "--env", "prod", "--namespace", "pay").exit_code == 0
    assert "give --env" in init(*way, "--namespace", "more").stderr
    assert places_in(install) == [
        ("practice", "prod", "shop"),
        ("practice", "prod", "pay"),
        ("practice-staging", "staging", "cms"),
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "give --namespace"),
        (("--namespace", "shop"), "shop is already listed under practice, which is prod"),
        (("--context", "alias", "--namespace", "shop"), "shop is already listed under practice, which is prod"),
        (("--context", "practice", "--cluster", "new", "--namespace", "shop"), "shop is already listed"),
        (("--cluster", "practice"), "never changes an entry's env"),
        (("--cluster", "practice", "--context", "alias", "--namespace", "cms"), "never changes an entry's env"),
    ],
)
def test_a_prod_namespace_never_comes_under_another_env(init, install, options, cause):
    init(*PROD)
    add_context(install, "alias")
    result = init("--env", "staging", *options)
    assert (result.exit_code, cause in result.stderr, places_in(install)) == (2, True, [("practice", "prod", "shop")])


def test_secrets_are_checked_from_the_environment_and_never_written(init, install, monkeypatch):
    with workspace_of("slack")("socket", time.time) as slack, FakeModel() as model:
        model.answers({"action": "help"})
        options = ("--platform", "slack", "--set", f"api_url={slack.settings['api_url']}", "--admin-account", "U1")
        options += ("--model", "first", "--model-url", model.settings("first")["url"])
        secrets = {"SLACK_BOT_TOKEN": slack.settings["bot_token"], "SLACK_APP_TOKEN": "xapp-no", "MODEL_API_KEY": KEY}
        for name in secrets:
            monkeypatch.delenv(name, raising=False)
        unset = init(*FIRST, *options)
        assert (unset.exit_code, slack.slack.calls, model.requests) == (0, [], [])
        assert all(f"export {name}=" in unset.stdout for name in secrets)
        for name, value in secrets.items():
            monkeypatch.setenv(name, value)
        checked = init()
    assert (checked.exit_code, "set chat.slack.app_token" in checked.stdout, model.called) == (1, True, ["first"])
    assert not any(value in install.file.read_text() + checked.output for value in secrets.values())


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_an_edit_keeps_every_other_byte_the_mode_and_the_link(init, install, saved):
    real = install.folder / "real.yaml"
    real.write_bytes(saved(BY_HAND))
    real.chmod(0o600)
    install.file.symlink_to(real)
    wecom = ("--platform", "wecom", "--set", "bot_id=007", "--set", "name=Muster")
    assert init("--namespace", "cms", "--admin", "00123", "--admin-account", "ann", *wecom).exit_code == 0
    platform = 'wecom: {mode: socket, bot_id: "007", name: Muster, secret: "${WECOM_SECRET}"}'
    expected = (
        BY_HAND.replace("[viewer], name: 'Ann'", "[viewer, sre-admin], name: 'Ann', wecom: ann")
        .replace("# the shop\n", "# the shop\n            - cms\n")
        .replace("{console: {}}", f"{{console: {{}}, {platform}}}")
    )
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (saved(expected), 0o600)
    assert install.file.is_symlink()


@pytest.mark.parametrize("text", [BY_HAND + "timezone: Mars\n", BY_HAND + "a: [", "- a\n", "clusters: 5\nchat: x\n"])
def test_a_file_that_would_not_load_is_left_as_it_was(init, install, text):
    install.file.write_text(text, encoding="utf-8")
    assert init(*FIRST).exit_code == 2
    assert install.file.read_text(encoding="utf-8") == text


def test_a_mistake_has_the_line_that_it_has_on_the_disk(init, install):
    install.file.write_text("timezone: Mars\n" + BY_HAND.partition("\n")[2], encoding="utf-8")
    assert "muster.yaml: line 1: timezone" in init().stderr


def test_a_list_without_brackets_gains_only_what_it_lacks():
    document = YamlEditor("a: shop, web\n", "file")
    document.add_to(("a",), "web")
    assert document.changes == []
    document.add_to(("a",), "cms")
    assert document.text == "a: [shop, web, cms]\n"


def test_an_edit_never_spreads_through_an_anchor():
    document = YamlEditor("a: &same {env: prod}\nb: *same\n", "file")
    with pytest.raises(SetupError, match="edit it by hand"):
        document.set(("b", "env"), "dev")


@settings(deadline=None, max_examples=60, derandomize=True)
@given(st.text(":#-[]{},&*!|>'\"%@`\\/~.?=0a中é😀 ", min_size=1).map(str.strip) | st.sampled_from(["null", "no", "~"]))
def test_any_answer_stays_text(answer):
    document = YamlEditor("block:\n  a: 中😀 # note\nflow: {a: b}\nempty:\n", "file")
    for key in ("block", "flow", "empty"):
        document.set((key, "new"), answer)
        assert yaml.safe_load(document.text)[key]["new"] == answer


def test_in_a_terminal_it_asks_shows_the_workloads_and_offers_prod(wall_clock_sandbox, tmp_path):
    sandbox = wall_clock_sandbox
    sandbox.deploy("cart", wait=False)
    ours, theirs = pty.openpty()
    answers = ["9", "1", "", "", "kube-system", sandbox.namespace, "", "E1", "Ann", "n"]
    os.write(ours, "".join(f"{each}\n" for each in answers).encode())
    command = [MUSTER, "init", "--kubeconfig", sandbox.kubeconfig]
    done = subprocess.run(command, stdin=theirs, capture_output=True, text=True, cwd=tmp_path, timeout=60, check=False)
    os.close(ours), os.close(theirs)
    assert done.returncode == 0, done.stderr
    assert all(words in done.stdout for words in ("1. practice", "never works in", "sandbox-1: cart"))
    assert load_config(tmp_path / "muster.yaml").clusters["practice"].env == "prod"
