"""The platform of those who come by the HTTP API. They fetch their cards from the store, so nothing is sent."""

from typing import ClassVar

from pydantic import BaseModel

from bot.model.api import ROOT
from bot.model.base import Frozen
from bot.model.card import Card
from bot.model.chat import Abilities, Directory, Host, Link, Posted, WebRequest, WebResponse


class ApiChat:
    Settings: ClassVar[type[BaseModel]] = Frozen
    abilities = Abilities(answers_taps=True)
    mount: str | None = None
    link: Link | None = None
    directory: Directory | None = None

    def __init__(self, settings: BaseModel | None = None, host: Host | None = None) -> None:
        pass

    def entrance(self, base_url: str) -> str:
        return f"{base_url}{ROOT}/, once `muster token create` has made a token"

    def handle(self, request: WebRequest) -> WebResponse:
        return WebResponse(404)

    def post(self, posted: Posted) -> str:
        return posted.key

    def update(self, handle: str, card: Card) -> None:
        pass
