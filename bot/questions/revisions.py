"""Lists a service's revisions with their differences, or all that differs between one of them and the current one."""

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

    revision: Count | None = Field(None, description="The revision to roll back to, or to compare with the current.")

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
        lead, *rows = (_overview if self.revision is None else self._comparison)(target.workload, revisions)
        lines = (*map(locale.line, rows[:MOST_LISTED]), *locale.and_more(len(rows), MOST_LISTED))
        return Card(title=title_of(target.place, target.workload.name), lines=(locale.line(lead, "lead"), *lines))

    def _comparison(self, workload: Workload, revisions: Sequence[Revision]) -> Iterator[Phrase]:
        current, chosen = revisions[0], next((each for each in revisions if each.number == self.revision), None)
        if chosen is None:
            known = ", ".join(str(each.number) for each in revisions)
            raise Refusal(say("revisions.unknown", service=workload.name, revision=self.revision or 0, known=known))
        yield say("revisions.against", revision=chosen.number, current=current.number)
        differences = ranked(template_differences(chosen.template, current.template))
        yield from [of_field(each, workload.main_container.name) for each in differences] or [say("revisions.same")]


def _overview(workload: Workload, revisions: Sequence[Revision]) -> Iterator[Phrase]:
    yield say("revisions.total", count=len(revisions))
    for revision, earlier in zip_longest(revisions, revisions[1:]):
        main = main_container(workload.name, revision.template)
        if earlier and (differences := template_differences(earlier.template, revision.template)):
            what = listed(differences, MOST_FIELDS, main.name)
        else:
            what = say("revisions.image", image=short_image(main.spec["image"]))
        what = say("revisions.drill", what=what) if revision.of_a_drill else what
        what = say("revisions.current", what=what) if revision is revisions[0] else what
        yield say("revisions.row", revision=revision.number, at=epoch(revision.created), what=what)
