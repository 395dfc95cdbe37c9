"""A file that changed before this trouble, and before a similar incident."""

import pytest

from bot.memory.clues import release_clue
from bot.memory.recall import remember, trouble_of
from bot.model.change import Release
from bot.model.incident import Incident, Suspect

DAY, POOL = 86400, "db/pool.py"


@pytest.fixture
def clue(practice_bot):
    """The clue for cart's high latency now, after releases and incidents so many days ago."""
    app = practice_bot.app
    now, cart = app.now(), Suspect(place=app.site.places[0], kind="Deployment", name="cart")

    def found(releases, without=0, days=10, **incident):
        with app.store.write() as tx:
            for ago, files in releases.items():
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
    ("releases", "incident"),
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
def test_there_is_no_clue_in_what_is_not_alike(clue, releases, incident):
    assert clue(releases, **incident) is None
