"""Access reviews. The one user has every right in each namespace, and none across the cluster."""

from collections.abc import Collection

from bot.model.base import Json
from bot.model.kube import dig

PATH = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"

Right = tuple[str, str, str]
"""A namespace, a verb, and a resource as a Role writes it."""


def answer(review: Json, withheld: Collection[Right]) -> Json:
    """What is `withheld` is only said to be: no other call is refused for it."""
    namespace, verb, *resource = (
        str(dig(review, "spec", "resourceAttributes", key) or "")
        for key in ("namespace", "verb", "resource", "subresource")
    )
    right = (namespace, verb, "/".join(filter(None, resource)))
    return review | {"status": {"allowed": bool(namespace) and right not in withheld}}
