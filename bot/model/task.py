"""A task: one request, from its first card to its last. It is stored whole, with a version against lost updates."""

import secrets
from typing import Literal

from pydantic import BaseModel, Field

from bot.model.base import Frozen, Language, Place
from bot.model.cause import FollowUp
from bot.model.intent import Intent
from bot.model.llm import Usage
from bot.model.message import Conversation
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan, RunFault, Step
from bot.model.progress import Progress
from bot.model.staff import Actor
from bot.model.states import ENDINGS, TRANSITIONS, IllegalTransition, Reason, State

POSTPONE_BY_S = 3600
MOST_POSTPONEMENTS = 3
MOST_CHOICES = 6

SecondPersonRule = Literal["node", "adaptation", "prod_drill", "over_half", "deep_cut", "cuts_add_up"]


def task_number(task_id: str) -> int:
    """Return the number in a task's id: 7 for `E7`."""
    return int(task_id.removeprefix("E"))


class Pointer(Frozen):
    """A button's value. It names one revision of one task. A typed command may give only the number."""

    number: int
    revision: int | None = None
    nonce: str | None = None
    choice: int = 0

    def __str__(self) -> str:
        return f"E{self.number}.{self.revision}.{self.nonce}.{self.choice}"

    @classmethod
    def parse(cls, value: str) -> "Pointer | None":
        try:
            number, revision, nonce, choice = value.removeprefix("E").split(".")
            return cls(number=int(number), revision=int(revision), nonce=nonce, choice=int(choice))
        except ValueError:
            return None


class Choice(Frozen):
    label: Phrase
    intent: Intent
    ends: Pointer | None = None
    """The drill that its button ends, at once."""


class Ask(Frozen):
    prompt: Phrase
    choices: tuple[Choice, ...] = ()
    drill: Pointer | None = None
    """The drill that has to end first. The request is planned once it has."""
    rejected_by: Actor | None = None
    """Whose next message is the feedback, where a card can have no input."""
    wants: str | None = None
    """The slot of `Intent` that a bare number fills, or "any". With None, as for "which service?", it is no answer."""
    count: str = ""
    """A number that was answered, and whose unit is asked for."""
    part: int | None = None
    """The index of the part that it is about."""


class Unclear(Exception):
    """Raised when a request cannot be planned without a guess. It carries the question to ask."""

    def __init__(
        self,
        prompt: Phrase,
        *choices: Choice,
        drill: Pointer | None = None,
        wants: str | None = None,
        count: str = "",
    ) -> None:
        super().__init__(prompt.key)
        self.ask = Ask(prompt=prompt, choices=choices, drill=drill, wants=wants, count=count)


class Verdict(Frozen):
    """The terms on which the guard lets a plan be confirmed."""

    rule: SecondPersonRule | None = None
    """The rule that calls for a second person."""
    second_person: Phrase | None = None
    """That rule in words."""
    approvers: tuple[str, ...] = ()
    """Who may confirm, when the person who asked may not."""
    freeze: Phrase | None = None
    """The freeze that a confirmation would break."""


class Amendment(Frozen):
    """An answer or feedback that waits for a worker. Without `text`, the task's intent is already the new one."""

    by: Actor
    text: str = ""
    user_id: str = ""
    """Their id on the task's platform, for an answer that is private."""
    answers: Ask | None = None
    """The question that `text` answers. Without one, it is feedback on the plan."""


class Objection(Frozen):
    """Feedback on a plan that did not say what to plan instead."""

    by: Actor
    text: str


class Confirmation(Frozen):
    by: Actor
    broke_glass_because: str = ""


class Announcement(Frozen):
    """The notice that is given of a scheduled run."""

    schedule: str
    starts_at: float
    notice_s: int
    postponed: int = 0


class PartOf(Frozen):
    """The parent whose confirmation a task runs on, and which of its parts the task is."""

    parent: int
    revision: int
    index: int

    @property
    def label(self) -> Phrase:
        return say("step.of", number=self.index + 1, parent=f"E{self.parent}")


class Task(BaseModel):
    number: int = 0
    version: int = 0
    nonce: str = Field(default_factory=lambda: secrets.token_hex(3))
    """Tells this task from one with the same number in another database."""
    revision: int = 1
    state: State = Field("asking", frozen=True)
    """Changed only by `move_to`."""

    conversation: Conversation
    language: Language
    authors: list[Actor]
    """Who asked, then everyone who amended. The last is the one whose request the plan now is."""
    intent: Intent
    revised_at: float
    expires_at: float
    request: str = ""
    """As it was typed, redacted."""
    model_usage: Usage | None = None
    model_version: str = ""
    schedule: int | None = None
    """The schedule that this is a run of, or the entry that it asks approval for."""
    announcement: Announcement | None = None
    earlier_run: tuple[Phrase, ...] = ()

    replans: int = 0
    """How many confirmations in a row found that the card was out of date."""
    ask: Ask | None = None
    amendment: Amendment | None = None
    plan: Plan | None = None
    former_plan: Plan | None = None
    """The plan that was turned down, until it is known what replaces it. It cannot be confirmed."""
    parts: list["Task"] = []
    """A parent has no plan. It has each part as that was planned for its card, with no number."""
    children: list["Task"] = []
    """The tasks that its parts have become so far, as it last saw them."""
    part_of: PartOf | None = None
    objection: Objection | None = None
    verdict: Verdict = Verdict()
    confirmation: Confirmation | None = None
    progress: Progress | None = None
    follow_up: FollowUp | None = None
    """If it is a diagnosis's fix, or is tried during an incident."""
    note: Phrase | None = None
    """Why this revision exists, or what it is waiting for."""
    reason: Reason | None = None
    """Why it ended."""
    outcome: Phrase | None = None
    """How it ended, in words."""

    @property
    def id(self) -> str:
        return f"E{self.number}"

    @property
    def reference(self) -> str:
        return f"{self.id}.{self.revision}"

    @property
    def mark(self) -> str:
        """Its marker on cluster objects, and the key of its card."""
        return f"e{self.number}-{self.nonce}"

    @property
    def last_plan(self) -> Plan | None:
        return self.plan or self.former_plan

    @property
    def plans(self) -> list[Plan]:
        """What the task is about, for its card and for who may see it or answer it: its last plan, or its parts'."""
        return [plan for each in self.parts or [self] if (plan := each.last_plan)]

    @property
    def main_plan(self) -> Plan | None:
        """The plan that its title names. If any is in prod, it is one of those."""
        return max(self.plans, key=lambda plan: plan.place.env == "prod", default=None)

    @property
    def headline(self) -> Phrase | None:
        if not self.parts:
            return self.last_plan.headline if self.last_plan else None
        if hold_s := sum(plan.hold_s or 0 for plan in self.plans):
            return say("game_day.headline_for", count=len(self.parts), hold=hold_s)
        return say("game_day.headline", count=len(self.parts))

    @property
    def is_what_if(self) -> bool:
        """Whether it was only to be planned, and has been."""
        return self.intent.dry_run and self.state == "done"

    @property
    def has_report(self) -> bool:
        return bool(self.parts and self.progress and self.outcome)

    @property
    def due_follow_up(self) -> FollowUp | None:
        """Its follow-up, once the change has taken effect or failed."""
        is_due = self.outcome is not None or self.state == "holding"
        return self.follow_up if is_due and self.follow_up and self.follow_up.incident and self.progress else None

    @property
    def is_temporary(self) -> bool:
        return self.plan is not None and self.plan.hold_s is not None

    @property
    def is_drill(self) -> bool:
        """Whether it is a drill, or a parent over drills."""
        return all(part.is_drill for part in self.parts) if self.parts else self.plan is not None and self.plan.is_drill

    @property
    def is_verified(self) -> bool:
        """Whether its effect was measured and, if it has been undone, so was the recovery."""
        if self.progress is None or self.progress.failure or self.state == "failed":
            return False
        return self.progress.verified and not self.progress.has_remark("gone", "unmeasured")

    @property
    def is_drain(self) -> bool:
        """Whether it is the repair, and not the drill."""
        return self.plan is not None and self.plan.drain is not None and not self.is_drill

    @property
    def down_until(self) -> float | None:
        """When the nodes that it may have cut off come back. Nothing ends that sooner."""
        if self.children:
            return self.children[-1].down_until
        progress = self.progress
        has_begun = self.plan and self.plan.cuts and progress and progress.has_baseline and not self.outcome
        return progress.deadline if progress and has_begun else None

    @property
    def is_past_ending(self) -> bool:
        """Whether its fault has struck, and runs its course. One that is stuck on its way can still be called off."""
        plan, progress = self.plan, self.progress
        if not (plan and plan.runs_its_course and progress) or self.outcome:
            return False
        return progress.applied == len(plan.steps) and (progress.verified or not progress.trouble)

    def has_hit(self, place: Place, name: str) -> bool:
        """Whether it has written to that workload, or to a node that runs it."""
        if self.plan is None or self.progress is None or not self.progress.applied:
            return False
        if self.plan.on_node:
            return self.plan.place.cluster == place.cluster and name in self.plan.neighbours
        return (self.plan.place, self.plan.workload.name) == (place, name)

    @property
    def has_undo(self) -> bool:
        """Whether it can be undone: it is temporary, or a one-off fault whose container has not struck yet."""
        if self.plan is None or self.progress is None or self.is_temporary:
            return self.is_temporary
        return not self.progress.verified and any(isinstance(step, RunFault) for step in self.plan.steps)

    @property
    def steps_in_force(self) -> list[Step]:
        """The steps that have been written, and neither undone nor taken over."""
        if self.plan is None or self.progress is None:
            return []
        written = enumerate(self.plan.steps[: self.progress.applied])
        return [step for index, step in written if index not in self.progress.released]

    @property
    def is_recovering(self) -> bool:
        """Whether its service is coming back. After a one-off fault, which has no undo, it is still `running`."""
        struck = self.is_drill and not self.is_temporary and self.progress is not None and self.progress.verified
        return self.state == "undoing" or (self.state == "running" and struck)

    @property
    def can_be_prolonged(self) -> bool:
        """Whether it is a temporary change that is in force, even with only some of its pods."""
        written = self.plan is not None and self.progress is not None and self.progress.applied == len(self.plan.steps)
        return written and self.state in ("running", "holding") and self.is_temporary and not self.is_drill

    @property
    def asks_for_glass(self) -> bool:
        """Whether the card's input is for the reason to break a freeze, and not for feedback."""
        return self.verdict.freeze is not None and not self.intent.glass

    @property
    def reason_code(self) -> str | None:
        """The public code of its reason. A scheduled run that never began has none."""
        return ENDINGS[self.reason].code if self.reason and (self.progress or not self.schedule) else None

    def pointer(self, choice: int = 0) -> Pointer:
        return Pointer(number=self.number, revision=self.revision, nonce=self.nonce, choice=choice)

    def move_to(self, state: State) -> None:
        """Change its state, or raise `IllegalTransition`. To end it, call `finish`."""
        if state not in TRANSITIONS[self.state]:
            raise IllegalTransition(f"{self.id} cannot go from {self.state} to {state}")
        object.__setattr__(self, "state", state)

    def start(self, confirmation: Confirmation) -> None:
        self.move_to("running")
        self.confirmation, self.note = confirmation, None

    def start_new_revision(self, note: Phrase | None, amendment: Amendment | None) -> None:
        """Make every button drawn so far useless, until a worker has planned the next revision."""
        self.move_to("asking")
        self.revision += 1
        self.note, self.amendment = note, amendment
        self.former_plan = self.last_plan
        self.ask = self.plan = self.confirmation = None
        self.verdict = Verdict()

    def begin_undo(self, now: float) -> None:
        assert self.progress is not None
        self.move_to("undoing")
        self.progress.undoing_since = self.progress.moved_at = now
        self.progress.score = None
        self.progress.set_trouble(None, now)

    def finish(self, reason: Reason, outcome: Phrase, now: float) -> None:
        """End it, in the final state that goes with the reason."""
        self.move_to(ENDINGS[reason].state)
        self.reason, self.outcome, self.plan = reason, outcome, self.last_plan
        self.ask = self.amendment = self.former_plan = None
        if self.progress:
            self.progress.finished_at = now
            self.progress.set_trouble(None, now)
