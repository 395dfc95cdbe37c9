"""The `Chat` port for a chat room in the browser. The page follows the stored history, so nothing is delivered."""

import re
import secrets
from dataclasses import replace
from typing import ClassVar

from pydantic import BaseModel

from adapters.console.payloads import Member, Room, Tapped, Typed, entries_for
from adapters.console.web import Denied, json_unless_cached, plain, require_local, require_token, static_files
from bot.model.base import Frozen
from bot.model.card import Card
from bot.model.chat import Abilities, Awaited, Credentials, Directory, Host, Link, Posted, WebRequest, WebResponse
from bot.model.errors import StoreUnavailable
from bot.model.message import Conversation, Message, Sender, Tap

PLATFORM = "console"
CONVERSATION = Conversation(platform=PLATFORM, channel="room")
HISTORY_LIMIT = 100
NEWS = Awaited("platform", PLATFORM, at_most_s=8)


class ConsoleSettings(Frozen):
    examples: list[str] = []
    """Requests that the page offers, each sent with one click."""


class ConsoleChat:
    Settings: ClassVar[type[BaseModel]] = ConsoleSettings
    abilities = Abilities()
    mount: str | None = "/console"
    link: Link | None = None
    directory: Directory | None = None

    def __init__(self, settings: BaseModel, host: Host) -> None:
        self._examples = ConsoleSettings.model_validate(settings).examples
        self._host = host
        self._token = secrets.token_urlsafe(24)
        self._files = static_files()

    def entrance(self, base_url: str) -> str:
        # A browser never sends the fragment, so the token stays out of access logs.
        return f"{base_url.rstrip('/')}{self.mount}/#token={self._token}"

    def check(self) -> Credentials:
        return Credentials()

    def handle(self, request: WebRequest) -> WebResponse:
        try:
            require_local(request)
            return self._route(request)
        except Denied as denied:
            return plain(denied.status, str(denied))
        except StoreUnavailable:
            return plain(503, "The database is unavailable. Try again.")

    def post(self, posted: Posted) -> str:
        return posted.key

    def update(self, handle: str, card: Card) -> None:
        """Do nothing: the page is told of the new state when it is stored."""

    def _route(self, request: WebRequest) -> WebResponse:
        if request.method == "GET" and request.path in self._files:
            return self._files[request.path]
        require_token(request, self._token)
        match request.method, request.path:
            case "GET", "/api/room":
                room = self._room(request.query.get("account"))
                answer = json_unless_cached(room, request.headers.get("if-none-match"))
                return replace(answer, awaits=NEWS) if answer.status == 304 and "wait" in request.query else answer
            case "GET", "/api/report":
                return plain(200, self._report(request.query.get("account", ""), request.query.get("task", "")))
            case "POST", "/api/messages":
                self._host.receive(self._message(Typed.parse(request.body)))
            case "POST", "/api/taps":
                self._host.tap(self._tap(Tapped.parse(request.body)))
            case _:
                return plain(404, "The console has no such address.")
        return plain(200)

    def _room(self, account: str | None) -> Room:
        members = self._members()
        default = members[0].account if members else None
        viewer = self._sender(account).user_id if account else default
        entries = entries_for(viewer, self._host.history(PLATFORM, HISTORY_LIMIT))
        return Room(viewer=viewer, members=members, examples=self._examples, entries=entries)

    def _report(self, account: str, task: str) -> str:
        """The page saves it as a file. Served as HTML here, it would share an origin with the console."""
        sender = self._sender(account)
        if not (re.fullmatch(r"E[0-9]{1,9}", task) and (report := self._host.report(PLATFORM, sender, task))):
            raise Denied(404, "There is no such report.")
        return report

    def _message(self, typed: Typed) -> Message:
        sender = self._sender(typed.account)
        return Message(
            key=typed.key, sender=sender, conversation=CONVERSATION, text=typed.text, sent_at=self._host.now()
        )

    def _tap(self, tapped: Tapped) -> Tap:
        return Tap(
            key=tapped.key,
            sender=self._sender(tapped.account),
            conversation=CONVERSATION,
            action=tapped.action,
            value=tapped.value,
            feedback=tapped.feedback,
        )

    def _sender(self, account: str) -> Sender:
        if all(member.account != account for member in self._members()):
            raise Denied(403, "Nobody on the staff list has that console account.")
        return Sender(user_id=account)

    def _members(self) -> list[Member]:
        return [
            Member(account=person.accounts[PLATFORM], name=person.name or person.id, roles=person.roles)
            for person in self._host.people()
            if PLATFORM in person.accounts
        ]
