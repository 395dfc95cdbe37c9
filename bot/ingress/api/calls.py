"""A call of the HTTP API becomes a message or a tap, and enters where those of a chat do."""

import uuid
from typing import ClassVar

from pydantic import BaseModel
from starlette.exceptions import HTTPException

from bot.ingress.api import views
from bot.model.api import ROOT, Result, TaskView
from bot.model.base import Frozen
from bot.model.card import Card
from bot.model.chat import Abilities, Directory, Link, Posted, WebRequest, WebResponse
from bot.model.message import API, CardAction, Conversation, Message, Sender, Tap
from bot.model.staff import Person
from bot.model.task import Pointer
from bot.requests import receive
from bot.requests.order import NewRequest
from bot.requests.receive import Receiver, redacted
from bot.requests.request import RequestContext
from bot.store.inbox import Call


def submit(app: RequestContext, person: Person, key: str, request: NewRequest) -> None:
    """Store the request as a message, unless one with its key is stored already."""
    message = redacted(_message(person, key, request, app.now()))
    if (stored := _stored(app, message.key)) is None:
        if _is_at_limit(app, person, taps=False) and not receive.is_urgent(app, message):
            raise _too_fast()
        Receiver(app).receive(message)
        # Of two that race under one key, the store has kept one.
        stored = _stored(app, message.key)
    assert stored is not None
    if stored.message.model_copy(update={"sent_at": message.sent_at}) != message:
        raise HTTPException(409, f"the Idempotency-Key {key} was used for another request")


def result_of(app: RequestContext, person: Person, key: str) -> Result:
    if (call := _stored(app, scoped(person, key))) is None:
        raise HTTPException(404, "you have made no such request")
    with app.store.read() as tx:
        card = tx.outbox.card(f"reply:{call.id}") if call.outcome else None
    task = views.find(app, person, call.task) if call.task else None
    return Result(id=key, outcome=call.outcome or "pending", card=card, task=task)


def decide(
    app: RequestContext,
    person: Person,
    action: CardAction,
    pointer: Pointer,
    text: str = "",
    duration_s: int | None = None,
) -> TaskView | None:
    """Tap a button of a task. Return the task as it is afterwards, if this person may still see it."""
    with app.store.read() as tx:
        task = tx.tasks.get(pointer.number)
    # Any known person may end a drill.
    if task is None or not (views.may_see(app, person, task) or (action == "recover" and task.is_drill)):
        raise HTTPException(404, "there is no such task")
    if action != "recover" and _is_at_limit(app, person, taps=True):
        raise _too_fast()
    revision = task.revision if pointer.revision is None else pointer.revision
    tap = Tap(
        key=uuid.uuid4().hex,
        sender=Sender(user_id=person.id),
        conversation=_conversation(person, None),
        action=action,
        value=str(pointer.model_copy(update={"revision": revision, "nonce": task.nonce})),
        feedback=text,
        duration_s=duration_s,
    )
    if not (result := Receiver(app).tap(tap)).accepted:
        raise HTTPException(409, result.notice)
    return views.find(app, person, pointer.number)


def _message(person: Person, key: str, request: NewRequest, now: float) -> Message:
    order = request.intent
    # Alone in its thread, a request cannot be completed from an earlier one, nor taken for feedback on it.
    thread = f"conversation {request.conversation}" if request.conversation else f"request {key}"
    return Message(
        key=scoped(person, key),
        sender=Sender(user_id=person.id),
        conversation=_conversation(person, thread),
        text=order.model_dump_json(exclude_defaults=True) if order else request.text or "",
        intent=order.intent if order else None,
        sent_at=now,
    )


def _conversation(person: Person, thread: str | None) -> Conversation:
    return Conversation(platform=API, channel=person.id, thread=thread, direct=True)


def scoped(person: Person, key: str) -> str:
    return f"{key} {person.id}"  # a key has no space


def _stored(app: RequestContext, key: str) -> Call | None:
    with app.store.read() as tx:
        return tx.calls.get(key)


def _is_at_limit(app: RequestContext, person: Person, *, taps: bool) -> bool:
    with app.store.read() as tx:
        return tx.calls.in_last_minute(person.id, taps=taps) >= app.guard.limits.requests_per_minute


def _too_fast() -> HTTPException:
    """Nothing was stored, so the same key can be used again."""
    return HTTPException(429, "that is more than requests_per_minute allows; try again", {"retry-after": "10"})


class ApiChat:
    """The platform of the API's callers. They fetch their cards from the store, so nothing is sent."""

    Settings: ClassVar[type[BaseModel]] = Frozen
    abilities = Abilities(answers_taps=True)
    mount: str | None = None
    link: Link | None = None
    directory: Directory | None = None

    def entrance(self, base_url: str) -> str:
        return f"{base_url}{ROOT}/, once `muster token create` has made a token"

    def handle(self, request: WebRequest) -> WebResponse:
        return WebResponse(404)

    def post(self, posted: Posted) -> str:
        return posted.key

    def update(self, handle: str, card: Card) -> None:
        pass
