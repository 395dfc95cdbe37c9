"""The port of a chaos engine that injects through custom resources. Its class is a `muster.engine` entry point."""

from typing import Annotated, Literal, Protocol

from pydantic import AfterValidator

from bot.model.base import Frozen, Json
from bot.model.kube import KubeObject
from bot.model.redaction import redact


class Aim(Frozen):
    """Exact names, never a selector: a selector could match more by the time that the engine reads it."""

    namespace: str
    pods: tuple[str, ...] = ()
    container: str = ""
    node: str = ""
    seconds: int


class EngineStatus(Frozen):
    phase: Literal["starting", "injected", "failed", "recovering", "stuck"]
    """`stuck`: the object is being deleted, and the engine has failed to recover."""
    detail: Annotated[str, AfterValidator(redact)] = ""


class Engine(Protocol):
    title: str

    def manifest(self, name: str, fault: Json, aim: Aim) -> Json:
        """The object to create, from a skill's section for this engine. Raise `ValueError` if that is malformed."""

    def status(self, live: KubeObject) -> EngineStatus: ...
