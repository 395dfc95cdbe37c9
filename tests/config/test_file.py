import pytest

from bot.config.errors import SetupError
from bot.config.file import load_config
from bot.config.staff import load_staff

CLEAN = """\
listen: 127.0.0.1:${PORT}
clusters:
  prod-east: {env: prod, kubeconfig: kube/config, namespaces: [shop]}
staff:
  - {id: 00123, roles: [sre-admin], slack: U1}
chat:
  slack: {bot_token: ${TOKEN}, signing_secret: 1e3}
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("PORT", "9000")
    monkeypatch.setenv("TOKEN", "a}: #b, ${PORT}")

    def load(content):
        file = tmp_path / "muster.yaml"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        config = load_config(file)
        return config, load_staff(config.staff, file, config.chat).people

    return load


def test_values_stay_as_they_were_written(load, tmp_path):
    config, (person,) = load(CLEAN)
    assert (config.listen, person.id) == (("127.0.0.1", 9000), "00123")
    assert config.chat["slack"] == {"bot_token": "a}: #b, ${PORT}", "signing_secret": "1e3"}
    assert (config.clusters["prod-east"].kubeconfig, config.data_dir) == (tmp_path / "kube/config", tmp_path / "data")


def test_by_default_it_listens_on_loopback(load):
    assert load(CLEAN.partition("\n")[2])[0].listen[0] == "127.0.0.1"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("[shop]", "shop").replace("[sre-admin]", "sre-admin"),
        f"{CLEAN}services:\n#  cart: {{team: ${{UNSET}}}}\n",
    ],
)
def test_a_file_as_people_save_it_reads_the_same(load, saved):
    (config, staff), (clean_config, clean_staff) = load(saved), load(CLEAN)
    assert (dict(config, staff=staff)) == dict(clean_config, staff=clean_staff)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("env: prod", "env: production", "clusters.prod-east.env: Input should be 'prod'"),
        ("namespaces", "namespace", "clusters.prod-east.namespace: unknown key"),
        ("[shop]", "[kube-system]", "never works in kube-system"),
        ("${PORT}", "http", "listen: write it as HOST:PORT"),
        ("${TOKEN}", "${UNSET}", "chat.slack.bot_token: the environment variable UNSET is not set"),
        ("[sre-admin]", "[admin]", "line 5: staff.0.roles.0: Input should be 'viewer'"),
        ("slack: U1", "slak: U1", "line 5: staff.0.slak: unknown key; did you mean slack?"),
        (
            "chat:",
            "  - {id: E2, roles: [viewer], slack: U1}\nchat:",
            "line 6: staff.1.slack: U1 is used already, at staff.0",
        ),
        ("chat:", "staff: []\nchat:", "line 6: the key staff is given twice"),
        ("chat:", "\tchat:", "line 6: "),
        ("chat:", "timezone: CST\nchat:", "timezone: CST is not a time zone"),
        ("chat:", "redis_url: localhost:6379\nchat:", "redis_url: it has to begin with redis://"),
        ("chat:", "admin_channel: feishu:oc_1\nchat:", "admin_channel: feishu is not configured"),
        ("chat:", "channels: {'slack:C1': {cluster: stg}}\nchat:", "channels.slack:C1.cluster: stg is not under"),
    ],
)
def test_a_mistake_is_reported_with_the_file_the_key_and_the_cause(load, tmp_path, old, new, message):
    with pytest.raises(SetupError) as raised:
        load(CLEAN.replace(old, new))
    assert str(raised.value).startswith(f"{tmp_path / 'muster.yaml'}: ")
    assert message in str(raised.value)
