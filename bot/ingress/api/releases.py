"""Stores what a pipeline tells of a release. It changes nothing in a cluster, so it needs no card."""

from starlette.exceptions import HTTPException

from bot.fleet.lookup import Target
from bot.model.api import NewRelease, ReleaseView
from bot.model.base import Json
from bot.model.change import Release
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.redaction import one_line
from bot.model.staff import Person
from bot.requests.request import RequestContext
from bot.store.database import Transaction

RIGHT = "restart"
"""Whoever may roll a workload out, or ask for that, may tell of its releases."""
LONGEST_TITLE = 120
REPEATED_WITHIN_S = 3600


def add(app: RequestContext, person: Person, told: NewRelease) -> ReleaseView:
    target, now = _target(app, person, told), app.now()
    release = Release(
        place=target.place,
        kind=target.workload.kind,
        name=target.workload.name,
        title=one_line(told.title, LONGEST_TITLE),
        commit=told.commit.lower(),
        files=tuple(sorted({one_line(file).removeprefix("./") for file in told.files} - {""})),
        at=now if told.at is None else min(told.at, now),
        staff=person.id,
    )
    with app.store.write() as tx:
        if (stored := _told_before(tx, release)) is None:
            if tx.releases.added_in_last_minute(person.id) >= app.guard.limits.requests_per_minute:
                raise HTTPException(429, "that is more than requests_per_minute allows", {"retry-after": "10"})
            tx.releases.add(stored := release)
            facts: Json = {"title": release.title, "commit": release.commit, "files": len(release.files)}
            tx.audit.record("release", person.id, target=target.workload.ref, **facts)
    return ReleaseView(**stored.place.model_dump(), **stored.model_dump(), service=stored.name)


def _target(app: RequestContext, person: Person, told: NewRelease) -> Target:
    """Find the one workload that is meant. It is looked for only where the person may see it."""
    intent = Intent(action=RIGHT, **told.model_dump(include={"service", "kind", "env", "cluster", "namespace"}))
    try:
        places = app.fleet.places(intent)
        if not (seen := [place for place in places if app.guard.allows(person, "status", place, told.service)]):
            app.guard.require(person, "status", places[0], told.service)
        survey = app.fleet.search(seen, told.service, told.kind)
        for place, why in survey.unknown.items():
            raise HTTPException(503, f"{place.cluster} cannot be read: {why}", {"retry-after": "2"})
        if not survey.found:
            raise HTTPException(404, app.locale("en")(app.fleet.not_found(intent).why))
        if len(survey.found) > 1:
            found = ", ".join(
                f"{each.workload.kind} in {each.place.cluster}/{each.place.namespace}" for each in survey.found
            )
            raise HTTPException(409, f"say which {told.service}, by env, cluster, namespace or kind: {found}")
        app.guard.require_to_ask(person, RIGHT, survey.found[0].place, told.service)
    except Refusal as refusal:
        raise HTTPException(403, app.locale("en")(refusal.why)) from None
    return survey.found[0]


def _told_before(tx: Transaction, release: Release) -> Release | None:
    """The stored release that this one repeats, as when a call is tried again."""
    since = release.at - REPEATED_WITHIN_S
    near = tx.releases.about(release.place, [(release.kind, release.name)], since)
    latest = next((each for each in near if each.at <= release.at), None)
    return latest if latest and latest.but(at=release.at) == release else None
