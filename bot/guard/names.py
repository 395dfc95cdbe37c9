"""Names in a policy that only the installation can vouch for: people, workloads and skills."""

import math
from collections.abc import Collection
from typing import Literal, NamedTuple

from bot.config.complaints import nearest
from bot.config.errors import with_line

Kind = Literal["staff", "workload", "skill"]


class Mention(NamedTuple):
    """A name in a deny, a freeze or an adaptation. If it matches nothing, that rule protects nothing."""

    kind: Kind
    name: str
    where: str
    """The file, and the line or the key."""
    matters_until: float = math.inf

    def problem(self, existing: Collection[str]) -> str:
        meant = nearest(self.name, existing)
        cause, otherwise = _PROBLEMS[self.kind]
        advice = f"did you mean {meant}? If not, {otherwise}" if meant else f"correct it, or {otherwise}"
        return with_line(f"{self.where}: {cause.format(self.name)}; {advice}")


_PROBLEMS: dict[Kind, tuple[str, str]] = {
    "staff": ("{} is not on the staff list, so this deny stops nobody", "remove the rule"),
    "workload": ("no workload is called {}, so it is not frozen", "remove it, or list it under services"),
    "skill": ("no skill is called {}, so this rule adapts nothing", "remove it"),
}
