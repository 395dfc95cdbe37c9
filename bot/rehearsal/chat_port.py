"""A chat platform in memory."""

from collections.abc import Callable
from typing import ClassVar

from pydantic import BaseModel

from bot.model.base import Frozen
from bot.model.card import Card
from bot.model.chat import Abilities, Directory, Link, Posted, WebRequest, WebResponse
from bot.model.errors import DeliveryError
from bot.rehearsal.evidence import Copy, Evidence
from bot.rehearsal.injector import Injector
from bot.rehearsal.timeline import Timeline

PLATFORM = "rehearsal"
TIMEOUT_S = 3


class ChatPort:
    Settings: ClassVar[type[BaseModel]] = Frozen
    abilities = Abilities()
    mount: str | None = None
    link: Link | None = None
    directory: Directory | None = None

    def __init__(
        self, timeline: Timeline, injector: Injector, evidence: Evidence, on_shown: Callable[[Copy], None]
    ) -> None:
        self._timeline, self._injector, self._evidence, self._on_shown = timeline, injector, evidence, on_shown
        self._told_to_wait: dict[str, float] = {}

    def entrance(self, base_url: str) -> str:
        return "no address is needed"

    def handle(self, request: WebRequest) -> WebResponse:
        return WebResponse(404)

    def post(self, posted: Posted) -> str:
        def add() -> str:
            chat = self._evidence.chat
            known = [index for index, copy in enumerate(chat) if copy.key == posted.key]
            if known and self._evidence.scenario.idempotent_posts:
                return str(known[0])
            chat.append(Copy(posted.conversation.thread, posted.key, posted.card))
            return self._show("chat.post", str(len(chat) - 1), posted.card)

        return self._call("chat.post", add)

    def update(self, handle: str, card: Card) -> None:
        self._call("chat.update", lambda: self._show("chat.update", handle, card))

    def _show(self, point: str, handle: str, card: Card) -> str:
        copy = self._evidence.chat[int(handle)]
        copy.card = card
        lines = [line.text for line in card.lines]
        self._timeline.note(point, message=handle, reference=card.reference, state=card.state, lines=lines)
        self._on_shown(copy)
        return handle

    def _call(self, point: str, effect: Callable[[], str]) -> str:
        turn, now = self._timeline.turns[-1], self._timeline.now
        if now < self._told_to_wait.get(turn.job, now):
            self._evidence.hasty.append(turn.job)
        if (fault := self._injector.at(point)) is None:
            return effect()
        turn.failed_calls += 1
        if fault.do == "429":
            self._told_to_wait[turn.job] = now + fault.seconds
            raise DeliveryError("HTTP 429", retry_after=fault.seconds)
        if fault.do in ("5xx", "reset"):
            raise DeliveryError("HTTP 503" if fault.do == "5xx" else "the connection was reset")
        timed_out = DeliveryError("no answer in time")
        self._injector.before(fault, TIMEOUT_S, timed_out)
        if fault.do == "twice":
            effect()
        handle = effect()
        self._injector.after(fault, TIMEOUT_S, timed_out)
        if fault.do in ("truncated", "malformed"):
            raise DeliveryError("the answer could not be read")
        turn.failed_calls -= 1
        return handle
