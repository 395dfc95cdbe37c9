"""Words differences and releases, briefly enough for a phone."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from bot.model.change import Change, Difference, Release
from bot.model.differences import RESTART, near_difference
from bot.model.kinds import DEFAULT_KIND
from bot.model.phrase import Phrase, say

LONGEST_VALUE = 60
SHORT_COMMIT = 7
# What most often breaks a service comes first, and what comes with every release last.
_FIRST = (r"\]\.image$", r"\.env\.", r"\.resources\.")
_LAST = (r"^template\.", f"^{RESTART}$")


def by_write(changes: Iterable[Change]) -> list[list[Change]]:
    """Group the fields that changed together, and put each group's back in the order in which they were found."""
    together = groupby(changes, lambda change: (change.place, change.kind, change.name, change.versions))
    return [list(fields)[::-1] for _, fields in together]


def of_write(fields: Sequence[Change], most: int, main: str = "") -> Phrase:
    """As `ConfigMap cart: POOL_SIZE 20 → 2 (by helm)`."""
    kind, name = fields[0].kind, fields[0].name
    label = name if kind == DEFAULT_KIND else f"{kind.replace('HorizontalPodAutoscaler', 'HPA')} {name}"
    return with_manager(say("change.of", name=label, what=listed(fields, most, main or name)), fields)


def with_manager(what: Phrase, fields: Sequence[Change]) -> Phrase:
    managers = ", ".join(dict.fromkeys(field.manager for field in fields if field.manager))
    return say("change.by", what=what, manager=managers) if managers else what


def listed(differences: Sequence[Difference], most: int, main: str) -> Phrase:
    """The few that matter most, on one line. `main` is the container that goes without saying."""
    phrases = [of_field(difference, main) for difference in ranked(differences)[:most]]
    phrases += [say("more", count=len(differences) - most)] if len(differences) > most else []
    line = phrases.pop()
    while phrases:
        line = say("field.and", first=phrases.pop(), rest=line)
    return line


def ranked(differences: Iterable[Difference]) -> list[Difference]:
    def rank(difference: Difference) -> list[bool]:
        first, last = ([bool(re.search(each, difference.field)) for each in group] for group in (_FIRST, _LAST))
        is_hidden = difference.before == difference.after
        return [*reversed(last), is_hidden, *(not found for found in first)]

    return sorted(differences, key=rank)


def of_field(difference: Difference, main: str) -> Phrase:
    field = difference.field.removeprefix(f"containers[{main}].")
    if not field:
        return say("field.deleted" if difference.after is None else "field.created")
    if field == RESTART:
        return say("field.restarted")
    if difference.field.endswith("].image") and difference.before and difference.after:
        return _of_image(difference.before, difference.after)
    field = re.sub(r"^(?:data|template|resources)\.", "", field)
    before, after = near_difference(_one_line(difference.before), _one_line(difference.after), LONGEST_VALUE)
    if before is None:
        return say("field.added", field=field, after=after or '""')
    if after is None:
        return say("field.removed", field=field, before=before or '""')
    if difference.before == difference.after:
        return say("field.hidden", field=field)
    return say("field.set", field=field, before=before or '""', after=after or '""')


def _one_line(value: str | None) -> str | None:
    return value and " ⏎ ".join(line.strip() for line in value.split("\n"))


def _of_image(before: str, after: str) -> Phrase:
    if short_image(before) != short_image(after):  # or else it is the registry that has changed
        before, after = short_image(before), short_image(after)
    return say("field.image", before=before, after=after)


def short_image(image: str) -> str:
    """Drop an image's registry and most of its digest."""
    return re.sub(r"(@sha256:\w{12})\w+", r"\1", image.rpartition("/")[2])


def of_release(release: Release) -> Phrase:
    what = say("change.release", title=release.title)
    return say("change.commit", what=what, commit=release.commit[:SHORT_COMMIT]) if release.commit else what
