from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, ConfigDict, HttpUrl, SecretStr, StringConstraints, WebsocketUrl, model_validator

from bot.model.base import Frozen
from bot.model.chat import trimmed_secret


def _shaped(pattern: str, complaint: str) -> AfterValidator:
    return AfterValidator(lambda secret: trimmed_secret(secret, complaint, pattern))


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Secret = Annotated[SecretStr, _shaped(r"[!-~]+", "must not be empty, or hold spaces or other than ASCII")]
AesKey = Annotated[SecretStr, _shaped(r"[A-Za-z0-9+/]{43}", "must be the 43 characters of the EncodingAESKey")]
SecretUrl = Annotated[SecretStr, _shaped(r"https?://[\w.-]+(:\d+)?/[!-~]+", "must be the webhook's whole address")]


class WeComSettings(Frozen):
    """The keys under `chat.wecom`."""

    model_config = ConfigDict(hide_input_in_errors=True)
    SECRETS_OF_MODE: ClassVar = {"socket": ("secret",), "webhook": ("token", "encoding_aes_key")}

    mode: Literal["socket", "webhook"] = "socket"
    bot_id: Name
    name: Name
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
