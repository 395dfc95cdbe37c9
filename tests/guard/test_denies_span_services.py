"""A rule about a team also holds for requests that name none of its services."""

import json
from datetime import UTC, datetime
from importlib.resources import files

import pytest

from bot.ingress.api import calls
from bot.memory.history import import_incidents, read_history
from bot.requests.order import NewRequest
from tests.support.rig import ADMIN, DEVELOPER
from tests.support.sandbox import MISSING_IMAGE

DEFAULT_RULES = files("policies").joinpath("rules.csv").read_text()


@pytest.fixture
def bot(practice_bot):
    practice_bot.set_policy("rules.csv", f"{DEFAULT_RULES}p, role:developer, *, *, *, payments, *, deny\n")
    return practice_bot


def warn_about(bot, kind, name):
    about = {"kind": kind, "name": name, "namespace": bot.sandbox.namespace}
    event = {"apiVersion": "v1", "kind": "Event", "metadata": {"name": f"{name}.1"}, "involvedObject": about}
    event["lastTimestamp"] = f"{datetime.fromtimestamp(bot.sandbox.now(), UTC):%FT%TZ}"
    bot.sandbox.create(event | {"type": "Warning", "reason": "Failed", "message": f"trouble with {name}."})


def events_for(bot, staff_id):
    """As `muster run --action events` asks."""
    person = bot.app.guard.staff[staff_id]
    calls.submit(bot.app, person, "key", NewRequest(intent={"action": "events"}))
    bot.drain()
    return "\n".join(line.text for line in calls.result_of(bot.app, person, "key").card.lines)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("Deployment", "payment-gateway"),
        ("Pod", "payment-gateway-7d9c5b6f48-x2k4q"),
        ("HorizontalPodAutoscaler", "keda-hpa-payment-gateway"),
        ("PersistentVolumeClaim", "data-payment-gateway-0"),
    ],
)
def test_events_leave_out_what_belongs_to_a_denied_team(bot, kind, name):
    bot.sandbox.deploy("payment-gateway")
    bot.sandbox.deploy("payment-gateway-docs")
    warn_about(bot, kind, name)
    warn_about(bot, "Pod", "payment-gateway-docs-5f6c7d8b9-abcde")
    told, whole = events_for(bot, "E1003"), events_for(bot, "E1001")
    assert (f"trouble with {name}." in told, f"trouble with {name}." in whole) == (False, True)
    assert "trouble with payment-gateway-docs" in told
    assert ("may not see" in told, "may not see" in whole) == (True, False)


def test_health_hides_a_denied_teams_pods_and_does_not_call_them_well(bot):
    bot.sandbox.deploy("cart")
    bot.sandbox.deploy("payment-gateway", image=MISSING_IMAGE, wait=False)
    spec = {"containers": [{"name": "app", "image": MISSING_IMAGE}]}
    bot.sandbox.create({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "payment-gateway-debug"}, "spec": spec})
    bot.wait(20)
    assert "payment-gateway-debug" in bot.say("what is unhealthy in prod", ADMIN).text
    told = bot.say("what is unhealthy in prod", DEVELOPER).text
    assert "payment-gateway" not in told
    assert "Nothing that you may see is unhealthy" in told
    assert "✅" not in told


def test_someone_who_may_see_only_their_own_team_is_told_about_that(bot):
    bot.set_policy("rules.csv", "p, role:tech-lead, *, *, *, own, status, allow")
    for name in ("cart", "payment-gateway"):
        bot.sandbox.deploy(name)
        warn_about(bot, "Deployment", name)
    told = events_for(bot, "E1002")
    assert ("trouble with payment-gateway" in told, "trouble with cart" in told) == (True, False)
    assert "You may not" in events_for(bot, "E1003")


def test_advice_does_not_quote_the_notes_of_a_denied_teams_incidents(bot):
    bot.sandbox.deploy("cart", exit_code=1)
    history = bot.folder / "history.jsonl"
    past = {"service": "payment-gateway", "alert": "CrashLoopBackOff", "cause": "the acquirer's key had expired"}
    rows = [
        past | {"started_at": f"2026-01-0{day}", "actions": f"restart: {result}"}
        for day, result in enumerate(("failed", "failed", "failed", "worked"), start=1)
    ]
    history.write_text("\n".join(map(json.dumps, rows)))
    import_incidents(bot.app.store, read_history(history, bot.app.site.timezone).incidents)
    for request in ("diagnose cart", "restart cart because it is in CrashLoopBackOff"):
        assert "acquirer" in bot.say(request, ADMIN).text
        told = bot.say(request, DEVELOPER).text
        assert ("restart failed 3/4" in told, "acquirer" in told) == (True, False)
