import json
from importlib.resources import files

import pytest
from typer.testing import CliRunner

from bot.cli.main import cli
from tests.support.jobs import add_cron_job
from tests.support.manifests import autoscaler
from tests.support.rig import DEVELOPER, LEAD, VIEWER

RULES = files("policies").joinpath("rules.csv").read_text()


@pytest.fixture
def diff(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("payment-gateway")
    bot.run("scale payment-gateway to 8")
    bot.run("restart payment-gateway", user=DEVELOPER, confirmer=LEAD)
    bot.say("restart payment-gateway", VIEWER)
    bot.say("logs payment-gateway", DEVELOPER)

    def diff(name, text, *options):
        (bot.folder / "next").mkdir(exist_ok=True)
        (bot.folder / "next" / name).write_text(text)
        return CliRunner().invoke(
            cli, ["policy", "diff", str(bot.folder / "next"), "--config", str(bot.file), *options]
        )

    return diff


def changes(result):
    return [(each["task"], each["candidate"]["gist"]) for each in json.loads(result.stdout)["changed"]]


def test_the_same_policy_changes_nothing(diff):
    result = diff("rules.csv", RULES)
    assert (result.exit_code, result.stdout) == (0, "0 of 4 verdicts of the last 30 days would change.\n")


def test_a_lower_limit_and_a_freeze_name_the_requests_that_they_would_have_stopped(diff):
    result = diff("limits.yaml", "max_replicas: 5")
    assert (result.exit_code, "E1001: scale payment-gateway to 8\n    allowed → refused" in result.stdout) == (1, True)
    frozen = diff("freezes.yaml", "- {name: Sale, from: 2027-01-15 00:00, until: 2027-01-16 00:00}", "--json")
    assert changes(frozen) == [("E1", "refused"), ("E2", "refused")]


def test_rights_are_replayed_for_confirmations_refusals_and_questions(diff):
    rules = f"{RULES}p, role:viewer, *, *, *, *, restart, allow\np, role:developer, *, *, *, *, logs, deny\n"
    result = diff("rules.csv", f"{rules}p, role:tech-lead, prod, *, *, *, restart, deny\n", "--json")
    assert [(task, gist[:14]) for task, gist in changes(result)] == [
        ("E2", "needs a second"),
        ("E3", "may ask in pro"),
        ("", "refused"),
    ]
    assert "E1002 could not confirm" in changes(result)[0][1]


def test_a_candidate_that_freezes_a_misspelt_service_says_so(diff):
    result = diff("freezes.yaml", "- {name: Sale, from: '1:00', until: '2:00', services: payment-gatway}")
    assert result.exit_code
    assert "did you mean payment-gateway?" in f"{result.output}{result.exception}"


def test_a_candidate_that_does_not_validate_says_why(diff):
    result = diff("limits.yaml", "max_replica: 5")
    assert (result.exit_code, "max_replica: unknown key" in result.stderr) == (2, True)


def test_an_extension_counts_towards_the_duration(diff, practice_bot):
    card = practice_bot.run("scale payment-gateway to 9 for 1h", until="holding")
    practice_bot.say(f"extend {card.task} 5h")
    assert changes(diff("limits.yaml", "longest_change: 2h", "--json")) == [(card.task, "refused")]


def test_repairs_are_replayed_under_their_own_rights_and_limits(diff, practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart")
    bot.sandbox.create(autoscaler("cart", 2, 4))
    add_cron_job(bot.sandbox, "billing", suspend=False)
    repairs = {
        "replace-pod": f"restart pod {bot.sandbox.pods('cart')[0]['metadata']['name']}",
        "set-image": "deploy v2 of cart",
        "set-resources": "set cart's memory limit to 2Gi",
        "set-variable": "set PRINTS to hi on cart",
        "set-autoscaler": "cart hpa max 9",
        "run-job": "rerun the billing job",
        "suspend-job": "suspend cronjob billing",
    }
    tasks = {right: bot.say(text).task for right, text in repairs.items()}
    for right, task in tasks.items():
        denied = diff("rules.csv", f"{RULES}p, *, *, *, *, *, {right}, deny\n", "--json")
        assert changes(denied) == [(task, "refused")], right
    diff("rules.csv", RULES)
    assert changes(diff("limits.yaml", "max_memory: 1Gi", "--json")) == [(tasks["set-resources"], "refused")]
