from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Json = dict[str, Any]
Language = Literal["en", "zh"]
Env = Literal["prod", "staging", "test", "dev"]


class Frozen(BaseModel):
    """An immutable value that rejects keys it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid")
