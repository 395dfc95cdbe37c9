from typing import Annotated, ClassVar, Literal

from pydantic import ConfigDict, HttpUrl, SecretStr

from adapters.chat.base import Filled, trimmed
from bot.model.base import Frozen

PLATFORM = "dingtalk"
API_URL = HttpUrl("https://api.dingtalk.com")
DIRECTORY_URL = HttpUrl("https://oapi.dingtalk.com")


class DingTalkSettings(Frozen):
    """The keys under `chat.dingtalk`."""

    model_config = ConfigDict(hide_input_in_errors=True)
    SECRETS_OF_MODE: ClassVar = {"socket": (), "webhook": ()}

    mode: Literal["socket", "webhook"] = "socket"
    client_id: Filled
    client_secret: Annotated[SecretStr, trimmed("must not be empty; copy it from the app's page")]
    corp_id: Filled
    card_template_id: Filled | None = None
    name: Filled = "Muster"
    """The robot's display name, which stays in a rich text that mentions it."""
    directory: bool = False
    api_url: HttpUrl = API_URL

    @property
    def directory_url(self) -> HttpUrl:
        return DIRECTORY_URL if self.api_url == API_URL else self.api_url
