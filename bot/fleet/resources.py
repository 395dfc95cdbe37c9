"""Checks that pods with other requests or limits would be admitted, and would find a node.

A dry run of the workload shows none of this: quotas and LimitRanges speak only when a pod is created.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal

from bot.config.site import Site
from bot.fleet.lookup import Fleet, Target
from bot.fleet.room import Room, count_room
from bot.fleet.surroundings import most_unavailable, quantity, use_per_pod
from bot.model.base import Json
from bot.model.errors import ClusterError, suppress_permanent, unmet
from bot.model.kube import KubeObject, dig
from bot.model.phrase import Phrase, say
from bot.model.workload import CONTAINER_LISTS, Pod

Resource = Literal["cpu", "memory"]
_BINARY = {"Ti": 2**40, "Gi": 2**30, "Mi": 2**20, "Ki": 2**10}
_DECIMAL = {"T": 10**12, "G": 10**9, "M": 10**6, "k": 10**3, "": 1}


def written(resource: Resource, value: Decimal) -> str:
    """Write cores or bytes as the API server stores them, so that the field reads back as it was written."""
    if resource == "cpu" and (millicores := math.ceil(value * 1000)) % 1000:
        return f"{millicores}m"
    whole, scales = math.ceil(value), (_DECIMAL,) if resource == "cpu" else (_BINARY, _DECIMAL)
    forms = [[f"{whole // size}{unit}" for unit, size in units.items() if not whole % size] for units in scales]
    return min((each[0] for each in forms if each), key=len) if whole else "0"


def _about(resource: Resource, value: Decimal | float) -> str:
    """A sum for a card, to the millicore or the Mi."""
    return written(resource, round(Decimal(value), 3) if resource == "cpu" else Decimal(value // 2**20 * 2**20))


@dataclass(frozen=True)
class Resized:
    """A workload whose pod template is to have another amount of one resource."""

    target: Target
    template: Json
    container: str
    resource: Resource

    def check(self, fleet: Fleet, site: Site) -> tuple[list[Phrase], list[Phrase]]:
        """Refuse what would keep its pods from running. Return the context and the warnings for the card."""
        self._require_request_under_limit()
        self._require_within_ranges()
        context: list[Phrase] = []
        warnings = [say("warn.ranges_unchecked")] if self._ranges is None else []
        for line, is_warning in (*self._quotas(), *self._nodes(fleet, site)):
            (warnings if is_warning else context).append(line)
        return context, warnings

    @cached_property
    def _pods(self) -> list[Pod]:
        return [pod for pod in self.target.pods() if not pod.finished]

    @cached_property
    def _ranges(self) -> list[tuple[str, Json]] | None:
        """Each rule of each LimitRange, with that object's name. None if they may not be read."""
        with suppress_permanent():
            found = self.target.nearby("LimitRange")
            return [(each.name, rule) for each in found for rule in each["spec", "limits"] or ()]
        return None

    @cached_property
    def _spec(self) -> Json:
        return self._admitted(self.template["spec"])

    def _admitted(self, spec: Json) -> Json:
        """The spec as a pod would have it: with defaults, and with what was injected into the newest pod."""
        newest = max(self._pods, key=lambda pod: pod.created_at, default=None)
        running: Json = newest.body["spec"] if newest else {}
        admitted = spec | {"overhead": running.get("overhead")}
        for section in CONTAINER_LISTS:
            injected = [each for each in running.get(section) or () if not dig(spec, section, each["name"])]
            admitted[section] = [*injected, *map(self._with_defaults, spec.get(section) or ())]
        return admitted

    def _with_defaults(self, container: Json) -> Json:
        limit, request = self._amounts(container)
        request = request or limit
        for _, rule in self._ranges or ():
            if rule["type"] == "Container":
                limit = limit or dig(rule, "default", self.resource)
                request = request or dig(rule, "defaultRequest", self.resource)
        return container | {"resources": {"limits": {self.resource: limit}, "requests": {self.resource: request}}}

    def _amounts(self, container: Json) -> tuple[str | None, str | None]:
        limit, request = (dig(container, "resources", side, self.resource) for side in ("limits", "requests"))
        return limit, request

    @property
    def _own_amounts(self) -> tuple[str | None, str | None]:
        return self._amounts(
            dig(self._spec, "containers", self.container) or dig(self._spec, "initContainers", self.container)
        )

    def _require_request_under_limit(self) -> None:
        limit, request = self._own_amounts
        if limit and request and quantity(request) > quantity(limit):
            raise unmet(say("refuse.under_request", resource=self.resource, limit=limit, request=request))

    def _require_within_ranges(self) -> None:
        resource = self.resource
        amounts = {
            "Container": [quantity(each or 0) for each in self._own_amounts],
            "Pod": [use_per_pod(self._spec, f"{side}.{resource}") for side in ("limits", "requests")],
        }
        for name, rule in self._ranges or ():
            limit, request = amounts.get(rule["type"], (Decimal(0), Decimal(0)))
            stated = [each for each in (limit, request) if each]
            most, least, ratio = (dig(rule, key, resource) for key in ("max", "min", "maxLimitRequestRatio"))
            if most and stated and max(stated) > quantity(most):
                broken, found = f"max {resource} {most}", written(resource, max(stated))
            elif least and stated and min(stated) < quantity(least):
                broken, found = f"min {resource} {least}", written(resource, min(stated))
            elif ratio and request and limit / request > quantity(ratio):
                broken = f"maxLimitRequestRatio {resource} {ratio}"
                found = f"{written(resource, limit)}/{written(resource, request)}"
            else:
                continue
            raise unmet(say("refuse.limit_range", name=name, kind=rule["type"], rule=broken, found=found))

    def _grows(self, charged: str) -> bool:
        before = self._admitted(self.target.workload.template["spec"])
        return use_per_pod(self._spec, charged) > use_per_pod(before, charged)

    def _quotas(self) -> Iterator[tuple[Phrase, bool]]:
        for quota in self.target.nearby("ResourceQuota"):
            for charged, hard in (quota["status", "hard"] or {}).items():
                if charged.removeprefix("requests.").removeprefix("limits.") == self.resource:
                    yield from self._quota(quota, charged, quantity(hard))

    def _quota(self, quota: KubeObject, charged: str, hard: Decimal) -> Iterator[tuple[Phrase, bool]]:
        name = f"{quota.name} ({charged})"
        if quota["spec", "scopes"] or quota["spec", "scopeSelector"]:
            yield say("warn.quota_unchecked", quota=name), True
            return
        old = [use_per_pod(pod.body["spec"], charged) for pod in self._pods]
        left = max(hard - quantity(quota["status", "used", charged] or 0), Decimal(0))
        needed = self._peak(sorted(old), use_per_pod(self._spec, charged)) - sum(old)
        figures = say(
            "quota.needed", quota=name, needed=_about(self.resource, needed), left=_about(self.resource, left)
        )
        if needed > left and self._grows(charged):
            raise unmet(say("refuse.over_quota", figures=figures))
        if needed > left:
            yield say("warn.quota_may_stall", figures=figures), True
        elif self._grows(charged) and needed > 0:
            yield figures, False

    def _peak(self, old: Sequence[Decimal], new: Decimal) -> Decimal:
        """The least that a quota has to allow. If no pod may be down, an old one stops only once a new one is ready."""
        desired = self.target.workload.desired
        if not old or most_unavailable(self.target.workload):
            return desired * new
        return max(desired * new + old[0], sum(old[:desired]) + new)

    def _nodes(self, fleet: Fleet, site: Site) -> Iterator[tuple[Phrase, bool]]:
        resource, workload = self.resource, self.target.workload
        if not self._grows(resource):
            return
        rooms: dict[str, Room] = {}
        try:
            partly = count_room(fleet, site, self.target.place.cluster, rooms)
        except ClusterError:
            rooms.clear()
        wanted = (self._spec.get("nodeSelector") or {}).items()
        usable = [room for room in rooms.values() if not room.troubles and wanted <= room.node.labels.items()]
        if not usable:
            yield say("warn.room_unchecked"), True
            return
        # If no pod may be down, the first new one has to fit beside those that serve.
        leaving = [pod for pod in self._pods if not pod.ready or most_unavailable(workload)]
        request = use_per_pod(self._spec, resource)
        free = max(room.without(leaving).free(resource) for room in usable)
        figures = say("room.needed", resource=resource, request=_about(resource, request), free=_about(resource, free))
        if free < float(request):
            raise unmet(say("refuse.no_room", figures=figures))
        places = [int(Decimal(str(room.without(self._pods).free(resource))) // request) for room in usable]
        fit = sum(places) if workload.traits.scalable else sum(map(bool, places))
        if fit < workload.desired:
            yield say("warn.room", figures=figures, fit=fit, desired=workload.desired), True
        else:
            yield say("detail.room_at_most", figures=figures) if partly else figures, False
