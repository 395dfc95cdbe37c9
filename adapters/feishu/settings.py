from typing import Annotated, ClassVar, Literal, Self

from pydantic import ConfigDict, Field, HttpUrl, SecretStr, field_validator, model_validator

from adapters.chat.base import trimmed
from bot.model.base import Frozen

PLATFORM = "feishu"
Secret = Annotated[SecretStr, trimmed("must not be empty; copy it from the app's page in the developer console")]


class FeishuSettings(Frozen):
    """The keys under `chat.feishu`."""

    model_config = ConfigDict(hide_input_in_errors=True)
    SECRETS_OF_MODE: ClassVar = {"socket": (), "webhook": ("encrypt_key", "verification_token")}

    mode: Literal["webhook", "socket"] = "webhook"
    app_id: str = Field(min_length=1)
    app_secret: Secret
    encrypt_key: Secret | None = None
    verification_token: Secret | None = None
    api_url: HttpUrl = HttpUrl("https://open.feishu.cn")
    directory: bool = False

    @field_validator("api_url")
    @classmethod
    def _domain_alone(cls, url: HttpUrl) -> HttpUrl:
        if "/open-apis" in (url.path or ""):
            raise ValueError("give the domain alone, as in https://open.feishu.cn")
        return url

    @model_validator(mode="after")
    def _webhook_is_signed(self) -> Self:
        if self.mode == "webhook" and not (self.encrypt_key and self.verification_token):
            raise ValueError("webhook mode needs encrypt_key and verification_token; socket mode needs neither")
        return self
