from typing import ClassVar, Literal

from pydantic import ConfigDict, HttpUrl, SecretStr, ValidationInfo, field_validator
from slack_sdk import WebClient

from adapters.chat.base import trimmed_secret
from bot.model.base import Frozen


class SlackSettings(Frozen):
    """The keys under `chat.slack`."""

    model_config = ConfigDict(hide_input_in_errors=True, validate_default=True)
    SECRETS_OF_MODE: ClassVar = {"socket": ("app_token",), "webhook": ("signing_secret",)}

    mode: Literal["webhook", "socket"] = "webhook"
    bot_token: SecretStr
    signing_secret: SecretStr | None = None
    app_token: SecretStr | None = None
    directory: bool = False
    api_url: HttpUrl = HttpUrl(WebClient.BASE_URL)

    @field_validator("bot_token", "signing_secret", "app_token")
    @classmethod
    def _one_word(cls, secret: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if secret is None:
            mode = info.data.get("mode", "")
            if info.field_name in cls.SECRETS_OF_MODE.get(mode, ()):
                raise ValueError(f"this key is required in {mode} mode")
            return None
        complaint = "must not be empty, or hold spaces or other than ASCII; copy it from the Slack app's page"
        return trimmed_secret(secret, complaint, "[!-~]+")
