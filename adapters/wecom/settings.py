from typing import Annotated, ClassVar, Literal, Self

from pydantic import ConfigDict, HttpUrl, SecretStr, WebsocketUrl, model_validator

from adapters.chat.base import Filled, trimmed
from bot.model.base import Frozen

Secret = Annotated[SecretStr, trimmed("must not be empty, or hold spaces or other than ASCII", r"[!-~]+")]
AesKey = Annotated[SecretStr, trimmed("must be the 43 characters of the EncodingAESKey", r"[A-Za-z0-9+/]{43}")]
SecretUrl = Annotated[SecretStr, trimmed("must be the webhook's whole address", r"https?://[\w.-]+(:\d+)?/[!-~]+")]


class WeComSettings(Frozen):
    """The keys under `chat.wecom`."""

    model_config = ConfigDict(hide_input_in_errors=True)
    SECRETS_OF_MODE: ClassVar = {"socket": ("secret",), "webhook": ("token", "encoding_aes_key")}

    mode: Literal["socket", "webhook"] = "socket"
    bot_id: Filled
    name: Filled
    """The bot's display name, which is all that marks a mention."""
    secret: Secret | None = None
    token: Secret | None = None
    encoding_aes_key: AesKey | None = None
    group_webhooks: dict[str, SecretUrl] = {}
    directory: bool = False
    socket_url: WebsocketUrl = WebsocketUrl("wss://openws.work.weixin.qq.com")
    api_url: HttpUrl = HttpUrl("https://qyapi.weixin.qq.com")

    @model_validator(mode="after")
    def _has_its_secrets(self) -> Self:
        if missing := [key for key in self.SECRETS_OF_MODE[self.mode] if getattr(self, key) is None]:
            raise ValueError(f"{self.mode} mode needs {' and '.join(missing)}")
        return self
