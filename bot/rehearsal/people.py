"""The people of a scenario, and the platform that delivers what they say and tap."""

import itertools
from collections.abc import Callable
from functools import partial

from bot.model.card import Button, Card
from bot.model.chat import Host
from bot.model.message import Conversation, Message, Sender, Tap
from bot.model.staff import Person, Role
from bot.model.task import Pointer
from bot.rehearsal.evidence import Copy, Evidence, Tapped, thread_of
from bot.rehearsal.ports import PLATFORM, Injector
from bot.rehearsal.scenario import Press, ScriptedRequest, Who
from bot.rehearsal.timeline import Timeline

ROLES: dict[Who, Role] = {"admin": "sre-admin", "second-admin": "sre-admin", "viewer": "viewer"}
STAFF = [Person(id=who, roles=(role,), accounts={PLATFORM: who}) for who, role in ROLES.items()]
AGAIN_AFTER_S = (1, 10, 60)
"""When a platform resends a message that was not acknowledged, and a person who was told to taps again."""

Attempt = Callable[[str, int, Callable[[], object]], bool]


class People:
    def __init__(
        self, host: Host, timeline: Timeline, injector: Injector, evidence: Evidence, attempt: Attempt
    ) -> None:
        self._host, self._timeline, self._injector, self._evidence = host, timeline, injector, evidence
        self._attempt = attempt
        self._requests = dict(enumerate(evidence.scenario.requests, 1))
        self._pressed: set[tuple[str | None, int]] = set()
        self._keys = itertools.count(1)
        for number, request in self._requests.items():
            timeline.after(request.at or 0, partial(self._say, number, request))

    def see(self, copy: Copy) -> None:
        """React to a card: make each tap of its request, once for each task that comes of it."""
        for number, request in self._requests.items():
            for index, press in enumerate(request.taps if copy.thread == thread_of(number) else ()):
                button = next((each for each in copy.card.buttons if each.action == press.press), None)
                if button and (copy.card.task, index) not in self._pressed:
                    self._pressed.add((copy.card.task, index))
                    self._timeline.after(press.after or 0, partial(self._tap, number, press, copy.card, button, 0))

    def _say(self, number: int, request: ScriptedRequest) -> None:
        message = Message(
            key=f"message-{number}",
            sender=Sender(user_id=request.by),
            conversation=_conversation(number),
            text=request.say,
            sent_at=self._timeline.now,
        )

        def arrive(tries: int = 0) -> None:
            self._timeline.note("message", request=number, by=request.by, text=request.say)
            if self._attempt("delivery", number, lambda: self._host.receive(message)):
                self._evidence.acknowledged.add(number)
            elif tries < len(AGAIN_AFTER_S):
                self._timeline.after(AGAIN_AFTER_S[tries], partial(arrive, tries + 1))

        self._send("delivery.message", arrive)

    def _tap(self, number: int, press: Press, card: Card, button: Button, tries: int) -> None:
        tap = Tap(
            key=f"tap-{next(self._keys)}",
            sender=Sender(user_id=press.by),
            conversation=_conversation(number),
            action=button.action,
            value=button.value,
        )
        pointer = Pointer.parse(button.value) or Pointer(number=0)

        def arrive() -> None:
            self._timeline.note("tap", key=tap.key, by=press.by, press=press.press, reference=card.reference)
            self._evidence.taps.append(tapped := Tapped(self._timeline.now, number, press, card, pointer))
            if self._attempt("delivery", number, lambda: self._host.tap(tap)):
                tapped.acknowledged_at = self._timeline.now
            elif tries < len(AGAIN_AFTER_S):
                self._timeline.after(AGAIN_AFTER_S[tries], partial(self._tap, number, press, card, button, tries + 1))

        self._send("delivery.tap", arrive)

    def _send(self, point: str, arrive: Callable[[], None]) -> None:
        """Deliver now, later or twice. A delayed delivery is overtaken by those after it."""
        if fault := self._injector.at(point):
            self._timeline.after(fault.seconds, arrive)
        if fault is None or fault.do == "duplicate":
            arrive()


def _conversation(request: int) -> Conversation:
    return Conversation(platform=PLATFORM, channel="ops", thread=thread_of(request))
