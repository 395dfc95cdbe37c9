"""Lists a service's revisions with their differences, or all that differs between two of them."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from pydantic import Field

from bot.cards.changes import listed, of_field, ranked, short_image
from bot.cards.locale import title_of
from bot.diagnosis.changes import MOST_FIELDS
from bot.fleet.revisions import Revision, revisions_of
from bot.model.action import WORKLOAD, Count
from bot.model.card import Card
from bot.model.differences import template_differences
from bot.model.errors import ClusterError, Refusal, unreachable
from bot.model.kube import epoch
from bot.model.phrase import Phrase, say
from bot.model.workload import Workload, main_container
from bot.questions.question import MOST_LISTED, Asked, Question


class Revisions(Question):
    name = "revisions"
    rank = 6
    takes = WORKLOAD
    examples = ("example.revisions",)
    refines = "status"
    words = (
        r"(?:\b(?:diff\w* |changed )?(?:between )?(?:revision|rev|version)s? |版本|第)(?P<revision>[0-9]{1,6})版?"
        r"(?: (?:and|vs|with|to) |[和与跟到])(?:(?:revision|rev|version) |版本|第)?(?P<other_revision>[0-9]{1,6})\b"
        r"(?:[^,]{0,4}(?:区别|不同|差异))?",
        r"\b(?:in|of|show|me|diff) revision (?P<revision>[0-9]{1,6})\b",
        r"\brevisions\b|\b(?:rollout|release|revision|version|deploy|deployment) history\b|的revision",
        r"\b(?:which|what|previous|earlier|old|list|all) versions\b",
        r"\bdiffer\w*[^,]{0,12}\b(?:previous|last) (?:version|revision)",
        r"历史版本|哪些版本|(?:版本|发布|发版)(?:历史|记录|列表)|版本?[^,]{0,4}(?:区别|不同|差异)",
    )
    needs_service = True

    revision: Count | None = Field(None, description="The revision to roll back to, or to compare with the current.")
    other_revision: Count | None = Field(None, description="The revision to compare with, in place of the current.")

    def answer(self, asked: Asked) -> Card:
        if not asked.intent.service:
            raise Refusal(say("ask.target"))
        target, locale = asked.target(self.right), asked.locale
        try:
            revisions = revisions_of(target)
        except ClusterError as error:
            raise unreachable(target.place.cluster, str(error)) from error
        if not revisions:
            raise Refusal(say("revisions.none", service=target.workload.name))
        lead, *rows = (_overview if self.revision is self.other_revision is None else self._comparison)(
            target.workload, revisions
        )
        lines = (*map(locale.line, rows[:MOST_LISTED]), *locale.and_more(len(rows), MOST_LISTED))
        return Card(title=title_of(target.place, target.workload.name), lines=(locale.line(lead, "lead"), *lines))

    def _comparison(self, workload: Workload, revisions: Sequence[Revision]) -> Iterator[Phrase]:
        chosen, other = (_numbered(workload, revisions, number) for number in (self.revision, self.other_revision))
        if other is revisions[0]:
            yield say("revisions.against", revision=chosen.number, current=other.number)
        else:
            yield say("revisions.between", revision=chosen.number, other=other.number)
        differences = ranked(template_differences(chosen.template, other.template))
        yield from [of_field(each, workload.main_container.name) for each in differences] or [say("revisions.same")]


def _numbered(workload: Workload, revisions: Sequence[Revision], number: int | None) -> Revision:
    """With no number, the current one."""
    if found := next((each for each in revisions if number in (None, each.number)), None):
        return found
    known = ", ".join(str(each.number) for each in revisions)
    raise Refusal(say("revisions.unknown", service=workload.name, revision=number or 0, known=known))


def _overview(workload: Workload, revisions: Sequence[Revision]) -> Iterator[Phrase]:
    yield say("revisions.total", count=len(revisions))
    for revision, earlier in zip_longest(revisions, revisions[1:]):
        main = main_container(workload.name, revision.template)
        if earlier and (differences := template_differences(earlier.template, revision.template)):
            what = listed(differences, MOST_FIELDS, main.name)
        else:
            what = say("revisions.image", image=short_image(main.spec["image"]))
        what = say("revisions.drill", what=what) if revision.of_a_drill else what
        what = say("revisions.again", what=what) if revision.was_brought_back(earlier) else what
        what = say("revisions.current", what=what) if revision is revisions[0] else what
        yield say("revisions.row", revision=revision.number, at=epoch(revision.created), what=what)
