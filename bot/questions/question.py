"""What a question declares, and what it is given to answer with."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from bot.cards.locale import Locale
from bot.diagnosis.examiner import Examiner
from bot.fleet.jobs import survey_jobs
from bot.fleet.lookup import Fleet, Survey, Target
from bot.guard.guard import Guard
from bot.model.action import Action
from bot.model.base import Place
from bot.model.card import Card
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kube import KubeObject
from bot.model.message import Conversation
from bot.model.phrase import say
from bot.model.ports import Metrics
from bot.model.staff import Person
from bot.model.task import Unclear
from bot.resilience.proposal import WhyNot
from bot.skills.skill import Skill
from bot.store.database import Store

MOST_LISTED = 8
"""The rows of a list that fit a phone, beside its first line and its notes."""
SERVICE, NODE = "§", "¤"
"""What stands for a name in `Question.words`."""


@dataclass(frozen=True)
class Asked:
    """One person's question, and all that an answer may read."""

    intent: Intent
    person: Person
    user_id: str
    """Their id on the conversation's platform. Empty if it is not known."""
    conversation: Conversation
    locale: Locale
    now: float
    guard: Guard
    fleet: Fleet
    store: Store
    names: Mapping[Place, Collection[str]]
    """The workloads that were last seen in each place."""
    skills: Mapping[str, Skill]
    """Those that are enabled."""
    metrics: Mapping[str, Metrics]
    """By cluster."""
    why_not: WhyNot

    def may(self, right: str, target: Target) -> bool:
        return self.guard.allows(self.person, right, target.place, target.workload.name)

    def places(self) -> list[Place]:
        """The places where the person may see the service, or any service if none is named. Refuse if none."""
        places, guard, person, service = self.fleet.places(self.intent), self.guard, self.person, self.intent.service
        allowed = [
            place
            for place in places
            if (guard.allows(person, "status", place, service) if service else any(guard.sees_each_team(person, place)))
        ]
        if not allowed:
            guard.require(person, "status", places[0], service or "")
        return allowed

    def survey(self, *, or_jobs: bool = False) -> Survey:
        """Find the service wherever the person may see it. Refuse if it is in none of those places."""
        survey = self.fleet.search(self.places(), self.intent.service, self.intent.kind)
        if or_jobs and not (survey.found or survey.unknown):
            survey.found.extend(survey_jobs(self.fleet, self.places(), self.intent.service).found)
        if not survey.found and not survey.unknown:
            raise self.fleet.not_found(self.intent)
        return survey

    def target(self, right: str) -> Target:
        """Find the one workload that is meant. Refuse unless the person has that right on it."""
        target = self.fleet.locate(self.intent, self.guard.site.channel(self.conversation).cluster)
        self.guard.require(self.person, right, target.place, target.workload.name)
        return target

    def target_or_job(self, right: str) -> Target:
        """Like `target`, or where no workload has that name, the CronJob or Job that has."""
        if any(self.intent.service in names for names in self.names.values()):
            return self.target(right)
        jobs = survey_jobs(self.fleet, self.places(), self.intent.service).found
        if len(jobs) > 1:
            raise Unclear(say("ask.place", service=jobs[0].workload.name), *(job.choice(self.intent) for job in jobs))
        return jobs[0] if jobs else self.target(right)

    def visible(self, kind: str, unknown: dict[Place, str]) -> tuple[dict[Place, list[KubeObject]], bool]:
        """The objects that the person may see in each place, and whether their rights may have left some out.

        A place that cannot be read is added to `unknown` instead.
        """
        places, guard, person = self.places(), self.guard, self.person
        partly_seen = [place for place in places if not guard.sees_everything(person, place)]
        survey = self.fleet.survey(partly_seen)
        unknown |= survey.unknown
        found = {
            place: [each for each in here if guard.sees_object(person, place, each.name, survey)]
            for place, here in self.fleet.objects(places, kind, unknown).items()
        }
        return found, bool(partly_seen)

    def examiner(self, *, with_logs: bool = True) -> Examiner:
        may_see = partial(self.guard.allows, self.person, "status")
        return Examiner(self.guard.site, self.fleet, self.store, self.now, may_see, with_logs)


class Question(Action):
    """A read, answered at once and under the asker's rights. Subclass it in this package, and implement `answer`."""

    refines: ClassVar[str] = ""
    """The question that this is a finer form of. A sentence that reads as that, and has the `words`, is for this."""
    words: ClassVar[tuple[str, ...]] = ()
    """Regular expressions, of which one has to match. A named group fills the slot of that name.

    They see the text in lower case, with `§` for a service, `¤` for a node, a comma between clauses, no places, and no
    space beside a Chinese character.
    """
    needs_service: ClassVar[bool] = False
    right: ClassVar[str] = "status"
    is_private: ClassVar[bool] = False
    """Its answer goes to the asker alone, unless the channel is one for logs."""
    reports_unread: ClassVar[bool] = False
    """Its answer itself says which words had no effect, since it may make use of some."""

    def answer(self, asked: Asked) -> Card:
        """Return the answer, or raise `Unclear` to ask the person, or `Refusal`."""
        raise NotImplementedError

    def answer_on_node(self, asked: Asked) -> Card:
        """Like `answer`, for a question that names a node."""
        raise Refusal(say("refuse.node_question"))


def matching(words: str | None, text: str) -> bool:
    """Whether the text has any of the alternatives in `a|b`, as plain text in either case."""
    return words is None or any(
        word in text.lower() for word in filter(None, words.lower().replace("\\|", "|").split("|"))
    )
