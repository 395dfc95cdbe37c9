"""The errors that cross between the core and its adapters."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.model.phrase import Phrase, say
from bot.model.redaction import redact
from bot.model.states import Reason


class Refusal(Exception):
    """A request that will not be carried out, with the rule and the way forward."""

    def __init__(self, why: Phrase, reason: Reason = Reason.FORBIDDEN) -> None:
        super().__init__(why.key)
        self.why = why
        self.reason = reason


def unmet(prerequisite: Phrase) -> Refusal:
    return Refusal(prerequisite, Reason.PREREQUISITE_MISSING)


def unreachable(cluster: str, why: str) -> Refusal:
    return Refusal(say("unknown.cluster", cluster=cluster, why=why), Reason.CLUSTER_UNREACHABLE)


class ClusterError(Exception):
    """A cluster call failed. Unless the error is `permanent`, a write may still have been applied."""

    def __init__(self, message: str, *, permanent: bool = False, retry_after: float = 0) -> None:
        # An admission webhook may quote the object that it refuses, and tasks store this text.
        super().__init__(redact(message))
        self.permanent = permanent
        self.retry_after = retry_after


@contextmanager
def suppress_permanent() -> Iterator[None]:
    """Leave the block if a cluster refuses a call for good. A failure that may pass is raised."""
    try:
        yield
    except ClusterError as error:
        if not error.permanent:
            raise


class Conflict(ClusterError):
    """The object changed after it was read, so nothing was written."""


class OverBudget(ClusterError):
    """A disruption budget refuses an eviction."""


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
