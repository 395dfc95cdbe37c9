"""Every cause, as a small function from a snapshot to what it finds. To add one, write it and list it here."""

from collections.abc import Callable, Iterable, Iterator

from bot.diagnosis.causes import calls, config_maps, control, exits, jobs, probes, routing, scheduling, starting
from bot.diagnosis.snapshot import Snapshot
from bot.model.cause import Cause

Check = Callable[[Snapshot], Iterator[Cause]]

# Why its pods fail. A cause comes before those that it can bring about.
ROOTS: tuple[Check, ...] = (
    control.drill,
    scheduling.sick_node,
    starting.pods_refused,
    scheduling.volume,
    scheduling.no_capacity,
    scheduling.placement,
    starting.image,
    starting.config_missing,
    starting.command,
    exits.out_of_memory,
    exits.evicted,
    exits.evicted_and_removed,
    exits.port_in_use,
    exits.disk_full,
    exits.forbidden,
    calls.blocked_call,
    calls.broken_dns,
    calls.dependency_down,
    probes.misaimed_probe,
    config_maps.config_changed,
    calls.dependency_absent,
)
# How its pods fail. The first that fits is named, and only if no root explains it.
SYMPTOMS: tuple[Check, ...] = (
    exits.init_container,
    exits.one_pod,
    calls.outside_host,
    probes.liveness_probe,
    exits.crash,
    probes.readiness_probe,
)
# What can be wrong whether or not its pods are well.
AROUND: tuple[Check, ...] = (
    control.scaled_to_zero,
    routing.wrong_selector,
    routing.wrong_port,
    routing.too_wide_selector,
    routing.shut_in,
    routing.ingress,
    control.rollout_paused,
    control.autoscaler,
)


def causes_in(snapshot: Snapshot) -> list[Cause]:
    """The causes that fit, the likeliest first."""
    roots = _found(ROOTS, snapshot)
    is_explained = any(
        cause.severity == "bad" or (snapshot.failures and cause.code == "out-of-memory") for cause in roots
    )
    symptoms = [] if is_explained else _gravest_first(_found(SYMPTOMS, snapshot))[:1]
    return _gravest_first([*jobs.failed_run(snapshot), *roots, *symptoms, *_found(AROUND, snapshot)])


def _gravest_first(causes: Iterable[Cause]) -> list[Cause]:
    return sorted(causes, key=lambda cause: cause.severity != "bad")


def _found(checks: Iterable[Check], snapshot: Snapshot) -> list[Cause]:
    """Many pods fail in the same way, so each sentence is kept once."""
    distinct: dict[str, Cause] = {}
    for check in checks:
        for cause in check(snapshot):
            distinct.setdefault(repr(cause.what), cause)
    return list(distinct.values())
