import json

import pytest
from typer.testing import CliRunner

from bot.cli.main import cli
from bot.config.errors import SetupError
from tests.support.fake_model import Status

URL = "http://127.0.0.1:9/v1"
LINES = [
    {"text": "restart cart", "expect": {"action": "restart", "service": "cart"}},
    {
        "text": "zorch cart 5",
        "expect": {"action": "scale", "service": "cart", "replicas": 5},
    },
    {"text": "defibrillate cart", "expect": {"action": "restart", "service": "cart"}},
]


def parse(*options):
    return CliRunner().invoke(cli, ["parse", *map(str, options)], input="".join(f"{json.dumps(x)}\n" for x in LINES))


def test_parse_scores_the_configured_models_and_leaves_the_installation_alone(bot, model):
    scale = {"action": "scale", "quote": "zorch", "service": "cart", "replicas": 5}
    model.answers(scale, {"action": "restart", "quote": "defibrillate", "service": "cart"})
    result = parse("--config", bot.file)
    assert [json.loads(line)["action"] for line in result.stdout.splitlines()] == ["restart", "clarify", "clarify"]
    assert result.stderr.splitlines() == [
        "first: 2 × read, 2040 tokens, cost 0.000000",
        "2 left to the models, 0 unanswered",
        "1 of 3 as expected, 2 more within one tap, 0 wrong writes",
    ]
    with bot.app.store.read() as tx:
        assert tx.model_calls.totals() == {}


def test_parse_calls_no_model_unless_it_is_given_the_configuration(bot, model, monkeypatch):
    monkeypatch.setenv("MUSTER_CONFIG", str(bot.file))
    (bot.folder / "names.yaml").write_text("services: {cart: {}}")
    assert parse("--catalogue", bot.folder / "names.yaml").stderr.startswith("1 of 3 as expected")
    assert model.requests == []
    assert parse().stderr == "muster: give --catalogue, --config or both\n"


def test_parse_stops_at_a_bad_key(bot, model):
    model.answers(Status(401))
    result = parse("--config", bot.file)
    assert (result.exit_code, result.stderr) == (
        2,
        "muster: the model first cannot be used (authentication: HTTP 401 no)\n",
    )


@pytest.mark.parametrize(
    ("llm", "complaint"),
    [
        ({"models": [{"model": "m"}]}, "llm.models.0.url: this key is required"),
        ({"models": [{"model": "m", "url": "http://me:hunter2@127.0.0.1"}]}, "put the secret in api_key"),
        ({"models": [{"model": "m", "url": URL, "api_key": "hunter2，"}]}, "copy it again"),
        ({"models": [{"model": "m", "url": URL, "timeout": "30s"}]}, "timeout: .* 8"),
        ({"models": [{"model": "m", "url": URL, "options": {"stream": True}}]}, "Muster decides stream itself"),
        ({"models": [{"model": "m", "url": URL}] * 2}, "give each a name"),
        ({"models": [{"model": "m", "url": URL}], "daily_cost": 5}, "daily_cost needs the price of m"),
    ],
)
def test_a_bad_setting_stops_the_start_and_is_named(practice_bot, llm, complaint):
    with pytest.raises(SetupError, match=complaint) as refused:
        practice_bot.start(llm=llm)
    assert "hunter2" not in str(refused.value)
