"""The people who may use Muster."""

from typing import Literal

from bot.model.base import Frozen

Role = Literal["viewer", "developer", "tech-lead", "sre-admin"]


class Person(Frozen):
    id: str
    name: str = ""
    email: str = ""
    roles: tuple[Role, ...]
    teams: tuple[str, ...] = ()
    accounts: dict[str, str] = {}
    """The person's user id on each platform."""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


class Actor(Frozen):
    """A person as a task remembers them, which outlasts their place on the staff list."""

    id: str
    label: str

    @classmethod
    def of(cls, person: Person) -> "Actor":
        return cls(id=person.id, label=person.label)
