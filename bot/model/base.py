"""The base class and the plain types that all models use."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

Json = dict[str, Any]
Language = Literal["en", "zh"]
Env = Literal["prod", "staging", "test", "dev"]
_DURATION = r"(\d+)\s?([smhd]?)"
_UNIT_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


class Frozen(BaseModel):
    """An immutable value that rejects keys it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: object) -> Self:
        """A copy with these fields changed. The new values are not validated."""
        return self.model_copy(update=changes)


def _seconds(value: object) -> int:
    if match := re.fullmatch(_DURATION, str(value)):
        return int(match[1]) * _UNIT_SECONDS[match[2]]
    raise ValueError("write a duration as 90s, 15m, 2h, 7d or a number of seconds")


Seconds = Annotated[
    int, BeforeValidator(_seconds), Field(gt=0), WithJsonSchema({"type": "string", "pattern": f"^{_DURATION}$"})
]


class Place(Frozen):
    env: Env
    cluster: str
    namespace: str
