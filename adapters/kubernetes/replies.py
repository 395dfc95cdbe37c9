"""Tells the API server's replies from those of a gateway in front of it, and turns its refusals into errors."""

from collections.abc import Mapping
from typing import NamedTuple

from pydantic_core import from_json

from bot.model.base import Json
from bot.model.errors import ClusterError, Conflict, OverBudget
from bot.model.kube import dig

UNREADABLE = "the API server's answer could not be read"
LONGEST_RETRY_AFTER_S = 60
TWO_BUDGETS = "more than one PodDisruptionBudget"


class Reply(NamedTuple):
    code: int
    data: bytes
    headers: Mapping[str, str] = {}


class NotFound(ClusterError):
    """The API server itself said that the object does not exist."""


class Expired(ClusterError):
    """A watch or a paged list cannot go on from where it was, and has to begin with a new list."""


class Unexplained404(ClusterError):
    """A 404 that names no object of the request: from a gateway, or for a resource that the cluster does not have."""


def parsed(data: bytes) -> Json:
    """Parse a reply as a Kubernetes object. A gateway may cut it short, or give its own page with the status 200."""
    answer = json_in(data)
    if not isinstance(answer, dict) or "kind" not in answer:
        raise ClusterError(UNREADABLE)
    return answer


def refusal(reply: Reply, subjects: Mapping[str, str]) -> ClusterError:
    """The error for a reply that is no success. `subjects` are the names in the request, by resource.

    Only a Status is final. Anything else comes from a gateway, which may have passed the request on, or may yet.
    """
    code, status = reply.code, json_in(reply.data)
    is_status = dig(status, "kind") == "Status"
    message = str(dig(status, "message") or f"HTTP {code}")
    if code == 404 and is_status and _is_about(status, subjects):
        return NotFound(message, permanent=True)
    if code == 404:
        return Unexplained404("HTTP 404 that is not the API server's NotFound; check the gateway in front of it")
    if not is_status:
        said = f": {message[:200]}" if dig(status, "message") else ""
        return ClusterError(f"HTTP {code} from a gateway or proxy{said}", retry_after=_retry_after(reply, status))
    if code == 410:
        return Expired(message)
    if code == 409:
        return Conflict(message)
    # An eviction that budgets forbid comes as a 429 or a 500, and must not go through later by surprise.
    if dig(status, "details", "causes", 0, "reason") == "DisruptionBudget" or TWO_BUDGETS in message:
        return OverBudget(message, permanent=True)
    if code in (400, 403, 405, 413, 415, 422):
        return ClusterError(message, permanent=True)
    return ClusterError(message, retry_after=_retry_after(reply, status))


def _is_about(status: object, subjects: Mapping[str, str]) -> bool:
    about = (dig(status, "details", "kind"), dig(status, "details", "name"))
    return dig(status, "reason") == "NotFound" and any(about == subject for subject in subjects.items())


def _retry_after(reply: Reply, status: object) -> float:
    seconds = str(reply.headers.get("Retry-After") or dig(status, "details", "retryAfterSeconds"))
    return min(float(seconds), LONGEST_RETRY_AFTER_S) if seconds.isdecimal() else 0


def json_in(data: bytes) -> object:
    try:
        return from_json(data)
    except ValueError:
        return None
