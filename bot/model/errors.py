from pydantic import ValidationError

from bot.model.phrase import Phrase


class SetupError(Exception):
    """Muster cannot start. The text is for the operator, and names the cause."""

    @classmethod
    def from_validation(cls, source: object, error: ValidationError, under: tuple[str, ...] = ()) -> "SetupError":
        """List each bad key. Values are left out, since they may be secrets."""
        causes = {"extra_forbidden": "unknown key", "missing": "this key is required"}
        lines = []
        for problem in error.errors():
            key = ".".join(map(str, (*under, *problem["loc"])))
            cause = causes.get(problem["type"], problem["msg"].removeprefix("Value error, "))
            lines.append(": ".join(filter(None, (str(source), key, cause))))
        return cls("\n".join(lines))


class Refusal(Exception):
    """A request that will not be carried out, with the rule and the way forward."""

    def __init__(self, why: Phrase) -> None:
        super().__init__(why.key)
        self.why = why


class ClusterError(Exception):
    """A cluster call failed. Unless the error is `permanent`, a write may still have been applied."""

    def __init__(self, message: str, *, permanent: bool = False) -> None:
        super().__init__(message)
        self.permanent = permanent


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
