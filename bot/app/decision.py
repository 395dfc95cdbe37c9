"""A tap, or the same thing typed, and the task that it is about."""

from dataclasses import dataclass

from bot.app import publish
from bot.app.context import App
from bot.model.errors import Refusal
from bot.model.message import CardAction, Message, Tap
from bot.model.phrase import say
from bot.model.staff import Actor, Person
from bot.model.task import WAITING, Amendment, Pointer, State, Task
from bot.store.database import Transaction


@dataclass(frozen=True)
class Decision:
    person: Person
    arrival: Message | Tap
    action: CardAction
    pointer: Pointer | None
    text: str = ""
    duration_s: int | None = None
    cancels: bool = False
    """It was typed as "cancel", so its text is a reason and amends nothing."""

    @property
    def extension_s(self) -> int | None:
        return self.arrival.duration_s if isinstance(self.arrival, Tap) else self.duration_s


@dataclass(frozen=True)
class Case:
    app: App
    tx: Transaction
    task: Task
    decision: Decision
    pointer: Pointer

    @property
    def actor(self) -> Actor:
        return Actor.of(self.decision.person)

    def amendment(self, text: str = "") -> Amendment:
        here = self.decision.arrival.conversation.platform == self.task.conversation.platform
        listed = self.decision.person.accounts.get(self.task.conversation.platform, "")
        user_id, ask = self.decision.arrival.sender.user_id if here else listed, self.task.ask
        answers = ask if text and ask and not ask.rejected_by else None
        return Amendment(by=self.actor, text=text, user_id=user_id, answers=answers)

    def require_state(self, *states: State) -> None:
        task = self.task
        overdue = task.state in WAITING and self.tx.now >= task.expires_at
        if overdue or task.state not in states:
            raise Refusal(say("refuse.state", task=task.id, state=say(f"state.{'expired' if overdue else task.state}")))

    def announce_glass(self, reason: str) -> None:
        task = self.task
        self.tx.audit.record("break-glass", self.actor.id, task.id, action=self.decision.action, reason=reason)
        what = say("broke_glass", who=self.actor.label, reason=reason)
        publish.announce(self.app, self.tx, task, f"glass:{task.version}", what, "warning", admins=True)

    def save(self) -> Task:
        publish.save(self.app, self.tx, self.task, self.tx.now)
        return self.task
