"""A file that changed before this trouble, and before a similar incident."""

import pytest

from bot.ingress.api import releases
from bot.memory.clues import release_clue
from bot.memory.recall import remember, trouble_of
from bot.model.api import NewRelease
from bot.model.change import Release
from bot.model.incident import Incident, Suspect
from tests.support.alerts import Monitor
from tests.support.fake_slack import CHANNEL

DAY, POOL = 86400, "db/pool.py"


@pytest.fixture
def clue(practice_bot):
    """The clue for cart's high latency now, after releases and incidents so many days ago."""
    app = practice_bot.app
    now, cart = app.now(), Suspect(place=app.site.places[0], kind="Deployment", name="cart")

    def found(files_by_age, without=0, days=10, **incident):
        with app.store.write() as tx:
            for ago, files in files_by_age.items():
                told = {"title": "Tidy db config", "commit": "", "files": files, "staff": "E1001"}
                tx.releases.add(Release(**dict(cart), **told, at=now - ago * DAY))
            fields = {"service": "cart", "alert": "HighLatency", "number": 4} | incident
            remember(tx, Incident(started_at=now - days * DAY, **fields))
            phrase = release_clue(tx, cart, trouble_of("p99 延迟高", "", "cart"), now, without=without)
        return phrase and app.locale("en")(phrase)

    return found


TWICE = {10.1: ["CHANGELOG.md", POOL], 0.125: ["CHANGELOG.md", "a.py", POOL]}
ROUTINE = {30: ["CHANGELOG.md"], 20: ["CHANGELOG.md"]}


def test_it_names_the_file_that_does_not_change_with_every_release(clue):
    said = "A clue, not a proof: “Tidy db config” changed db/pool.py 3 h ago; so did the change before INC-4."
    assert clue(TWICE | ROUTINE) == said


@pytest.mark.parametrize(
    ("files_by_age", "incident"),
    [
        (TWICE, {"alert": "DiskFull"}),
        (TWICE, {"service": "stock"}),
        (TWICE, {"cluster": "staging"}),
        (TWICE, {"without": 4}),
        (TWICE | {10.05: ["b.py"]}, {}),
        ({12: [POOL], 0.1: [POOL]}, {}),
        ({10.1: [POOL], 2: [POOL]}, {}),
        ({30: ["b.py"], 0.2: [POOL]}, {"days": 0.125}),
        (ROUTINE | {10.1: ["CHANGELOG.md"], 0.1: ["CHANGELOG.md"]}, {}),
    ],
    ids=["trouble", "service", "place", "itself", "not last", "long before", "long ago", "one release", "routine"],
)
def test_there_is_no_clue_in_what_is_not_alike(clue, files_by_age, incident):
    assert clue(files_by_age, **incident) is None


def test_an_alerts_card_and_a_diagnosis_show_it(practice_bot):
    def release_and_alert(title):
        releases.add(
            bot.app, bot.app.guard.staff["E1001"], NewRelease(service="payment-gateway", title=title, files=[POOL])
        )
        bot.sandbox.sleep(3 * 3600)
        monitor.send(fired := monitor.about_payments(), group=title)
        return fired, bot.slack.shown()[-1].text

    bot = practice_bot
    bot.sandbox.deploy("payment-gateway")
    monitor = Monitor(bot, f"slack:{CHANNEL}")
    fired, first = release_and_alert("Shrink the pool")
    monitor.send(monitor.resolved(fired), group="Shrink the pool")
    bot.sandbox.sleep(5 * DAY)
    said = "“Tidy db config” changed db/pool.py 3 h ago; so did the change before INC-1"
    assert ("clue" in first, said in release_and_alert("Tidy db config")[1]) == (False, True)
    assert "在 3 小时前改了 db/pool.py；INC-1 之前" in bot.say("支付网关咋回事").text


def test_a_diagnosis_with_no_alert_goes_by_the_pods_symptoms(practice_bot, clue):
    practice_bot.sandbox.deploy("cart", replicas=1, exit_code=1)
    clue(TWICE | ROUTINE, alert="KubePodCrashLooping")
    assert "so did the change before INC-4" in practice_bot.say("diagnose cart").text
