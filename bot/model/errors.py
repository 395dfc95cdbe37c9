from pydantic import ValidationError

from bot.model.complaints import KeyPath, complaints
from bot.model.key_lines import with_line
from bot.model.phrase import Phrase
from bot.model.redaction import redact


class SetupError(Exception):
    """Muster cannot start. The text is for the operator, and names the cause.

    Write a complaint about a key as `FILE: dotted.key: cause`, and it is given the key's line.
    """

    def __init__(self, message: str) -> None:
        super().__init__("\n".join(map(with_line, message.split("\n"))))

    @classmethod
    def from_validation(
        cls, source: object, error: ValidationError, under: KeyPath = (), shape: object = None, tree: object = None
    ) -> "SetupError":
        """List each bad key. With the `shape` and the `tree` that were validated, also suggest the right ones."""
        found = ((".".join(map(str, (*under, *path))), cause) for path, cause in complaints(error, shape, tree))
        return cls("\n".join(": ".join(filter(None, (str(source), key, cause))) for key, cause in found))


class Refusal(Exception):
    """A request that will not be carried out, with the rule and the way forward."""

    def __init__(self, why: Phrase) -> None:
        super().__init__(why.key)
        self.why = why


class ClusterError(Exception):
    """A cluster call failed. Unless the error is `permanent`, a write may still have been applied."""

    def __init__(self, message: str, *, permanent: bool = False, retry_after: float = 0) -> None:
        # An admission webhook may quote the object that it refuses, and tasks store this text.
        super().__init__(redact(message))
        self.permanent = permanent
        self.retry_after = retry_after


class Conflict(ClusterError):
    """The object changed after it was read, so nothing was written."""


class MetricsError(Exception):
    """A query gave no number."""


class DeliveryError(Exception):
    """A chat platform did not take a card. If the error is `permanent`, only a person can cure it."""

    def __init__(self, message: str, *, permanent: bool = False, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.permanent = permanent
        self.retry_after = retry_after


class CardGone(DeliveryError):
    """The message can no longer be edited, so the card has to be posted anew."""


class ContentRefused(DeliveryError):
    """The platform's content check will not let this text through."""


class StoreUnavailable(Exception):
    """The database did not take a transaction. Whatever was in it must not be acknowledged."""
