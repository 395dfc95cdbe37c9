"""Finds a file that changed before this trouble, and also before a similar incident."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bot.memory.recall import Trouble, recall, trouble_in
from bot.model.cause import Suspect
from bot.model.change import Release
from bot.model.incident import Advice, Incident
from bot.model.phrase import Phrase, say
from bot.store.database import Transaction

SHORTLY_BEFORE_S = 86400
MOST_INCIDENTS = 100
# A pipeline may tell of a release only once it is out, and by then the alert has begun.
TOLD_WITHIN_S = 600


def advice_on(tx: Transaction, incident: Incident) -> Advice:
    """What helped with the trouble of this incident before, and any clue in the releases of its workload."""
    trouble, workload = trouble_in(incident), incident.alerting and incident.alerting.target
    clue = release_clue(tx, workload, trouble, incident.started_at, without=incident.number) if workload else None
    return recall(tx, incident.service, trouble, without=incident.number).but(clue=clue)


def release_clue(
    tx: Transaction, workload: Suspect, trouble: Trouble, began_at: float, *, without: int = 0
) -> Phrase | None:
    """Name the most telling such file: of the latest release that has one, the one that changes least often."""
    releases = tx.releases.about(workload.place, [(workload.kind, workload.name)], 0)
    recent = _shortly_before(releases, began_at)
    if not recent or len(releases) < 2:
        return None
    incidents = [each for each in tx.incidents.latest_on(workload.name, MOST_INCIDENTS) if each.number != without]
    followed = dict(_followed_by(trouble, incidents, releases))
    harmless = [release for release in releases if release not in followed and release not in recent]
    changes = Counter(file for release in harmless for file in release.files)
    # A file that comes with most releases, such as a changelog, says nothing.
    routine = {file for file, count in changes.items() if count > max(1, len(harmless) / 2)}
    for release in recent:
        shared = {
            file: incident
            for earlier, incident in followed.items()
            if incident.started_at < release.at and earlier.at < release.at
            for file in set(earlier.files).intersection(release.files) - routine
        }
        if file := min(sorted(shared), key=changes.__getitem__, default=None):
            return say("change.clue", title=release.title, file=file, at=release.at, incident=shared[file].id)
    return None


def _followed_by(
    trouble: Trouble, incidents: Sequence[Incident], releases: Sequence[Release]
) -> Iterator[tuple[Release, Incident]]:
    """Each similar incident in the releases' place, oldest first, with the last release before it."""
    place, alike = releases[0].place, {each.key for each in trouble.alike()}
    for incident in sorted(incidents, key=lambda incident: incident.started_at):
        was_there = incident.cluster in ("", place.cluster) and incident.namespace in ("", place.namespace)
        is_real = not (incident.is_of_a_drill or incident.synthetic)
        before = _shortly_before(releases, incident.started_at)
        if before and was_there and is_real and trouble_in(incident).key in alike:
            yield next((release for release in before if release.at <= incident.started_at), before[-1]), incident


def _shortly_before(releases: Sequence[Release], moment: float) -> list[Release]:
    return [release for release in releases if moment - SHORTLY_BEFORE_S <= release.at <= moment + TOLD_WITHIN_S]
