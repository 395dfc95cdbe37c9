import re
from typing import Literal

from pydantic import ConfigDict, HttpUrl, SecretStr, field_validator
from slack_sdk import WebClient

from bot.model.base import Frozen


class SlackSettings(Frozen):
    """The keys under `chat.slack`."""

    model_config = ConfigDict(hide_input_in_errors=True)

    mode: Literal["webhook"] = "webhook"
    bot_token: SecretStr
    signing_secret: SecretStr
    api_url: HttpUrl = HttpUrl(WebClient.BASE_URL)

    @field_validator("bot_token", "signing_secret")
    @classmethod
    def _one_word(cls, secret: SecretStr) -> SecretStr:
        # A secret that is mounted from a file often ends in a newline.
        word = secret.get_secret_value().strip()
        if not re.fullmatch(r"[!-~]+", word):
            raise ValueError("must not be empty, or hold spaces or other than ASCII; copy it from the Slack app's page")
        return SecretStr(word)
