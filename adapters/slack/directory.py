"""Finds the email address of a full member of the bot's own workspace."""

import logging
from functools import cache

from pydantic import ValidationError

from adapters.slack.payloads import Payload
from adapters.slack.web_api import NoSuchUser, WebApi
from bot.model.chat import DirectoryEntry
from bot.model.errors import DeliveryError

log = logging.getLogger(__name__)


class Profile(Payload):
    email: str | None = None


class User(Payload):
    team_id: str | None = None
    profile: Profile = Profile()
    deleted: bool = False
    is_bot: bool = False
    is_restricted: bool = False
    is_ultra_restricted: bool = False
    is_stranger: bool = False
    is_email_confirmed: bool = True

    def is_full_member_of(self, team: str) -> bool:
        guest = self.is_restricted or self.is_ultra_restricted or self.is_stranger
        return self.team_id == team and not (guest or self.is_bot or self.deleted)


class SlackDirectory:
    def __init__(self, api: WebApi) -> None:
        self._api = api
        self._own_team = cache(api.own_team)

    def __call__(self, user_id: str) -> DirectoryEntry | None:
        try:
            user = User.model_validate(self._api.user(user_id))
        except NoSuchUser:
            return None
        except ValidationError:
            raise DeliveryError("Slack gave no usable answer to users.info") from None
        if not user.is_full_member_of(self._own_team()) or not user.is_email_confirmed:
            return None
        if not user.profile.email:
            log.warning("Slack gave no email for %s: check that the app has the users:read.email scope", user_id)
            return None
        return DirectoryEntry(email=user.profile.email)
