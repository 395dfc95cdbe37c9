"""Causes that lie in what a workload calls: a dependency, the way to it, or its name."""

from collections.abc import Iterator
from difflib import get_close_matches

from bot.diagnosis import network_policies
from bot.diagnosis.addresses import unresolved_in
from bot.diagnosis.causes.evidence import listed, message_of
from bot.diagnosis.causes.exits import failing_logs, stuck_in_init
from bot.diagnosis.dependencies import DEPENDS_ON, Dependency
from bot.diagnosis.log_patterns import NO_SUCH_NAME, REFUSED, SERVER_ERROR, TIMED_OUT, Pattern
from bot.diagnosis.snapshot import Callee, Snapshot
from bot.model.cause import HIDDEN, Cause, CauseCode, Suspect
from bot.model.kube import KubeObject, dig
from bot.model.phrase import Phrase, say

# What cuts a callee off from every caller, although its pods are ready.
CUTS_OFF = ("service", "dependency")
# What does not touch a call from inside the cluster, or is judged for each caller.
HARMLESS_TO_CALLERS = ("ingress", "rollout-paused", "network-policy")
USUAL_DNS = (None, "ClusterFirst", "ClusterFirstWithHostNet")
DNS_REMEMBERS_S = 30
AT_WORK_WITHIN_S = 60


def _failed(dependency: Dependency, code: CauseCode, what: Phrase, *more: Phrase) -> Cause:
    """A cause with the evidence that each kind of failed call has: where the host is named, and what the log says."""
    named = say("calls.named", address=str(dependency.address), origin=dependency.origin)
    failures = dependency.failures
    seen = (
        say("calls.failed", count=dependency.failed_calls, named=named)
        if failures
        else named
        if dependency.setting
        else None
    )
    return Cause(
        code=code,
        what=what,
        evidence=tuple(filter(None, (seen, *more))),
        since=failures[0].began if failures else None,
        quote=failures[0].quote if failures else None,
    )


def _connection_errors(snapshot: Snapshot) -> list[Pattern]:
    """The failed calls that name no host, and so may be to any dependency."""
    attributed = [pattern for dependency in snapshot.dependencies for pattern in dependency.failures]
    return [
        pattern
        for pattern in snapshot.errors
        if pattern not in attributed and any(each.search(pattern.line) for each in (NO_SUCH_NAME, REFUSED, TIMED_OUT))
    ]


def _is_felt(snapshot: Snapshot, dependency: Dependency) -> bool:
    """Whether the workload shows that its calls to this dependency fail."""
    if dependency.failures:
        return True
    if not (dependency.setting and dependency.setting.by_name):
        return False
    sick = {pod.uid for pod in snapshot.sick_pods}
    last_words = [line for log in snapshot.logs if log.pod.uid in sick for _, line in log.lines[-2:]]
    probes = [message_of(event) for pod in snapshot.sick_pods for event in snapshot.events(pod, "Unhealthy")]
    waits = [
        " ".join(each.get("command") or ())
        for each in snapshot.spec.get("initContainers") or ()
        if each["name"] in {stuck.name for stuck in stuck_in_init(snapshot)}
    ]
    return any(map(dependency.is_mentioned_in, [*last_words, *probes, *waits]))


def broken_dns(snapshot: Snapshot) -> Iterator[Cause]:
    """Names that exist do not resolve for it."""
    spec = snapshot.spec
    policy = "Default" if spec.get("hostNetwork") and spec.get("dnsPolicy") == "ClusterFirst" else spec.get("dnsPolicy")
    servers = listed(dig(spec, "dnsConfig", "nameservers") or ())
    for pattern in snapshot.errors:
        if not NO_SUCH_NAME.search(pattern.line) or _blocking_dns(snapshot):
            continue
        called = next((each for each in snapshot.dependencies if pattern in each.failures), None)
        host = called.address.host if called else ""
        if policy not in USUAL_DNS and not (called and called.is_missing):
            what = say("cause.dns_policy", host=host, policy=policy, servers=servers)
        elif (
            called
            and called.service
            and not called.service.is_headless
            and _is_after(pattern, called.service)
            and unresolved_in(pattern.line)
        ):
            what = say("cause.dns_fails", host=host)
        else:
            continue
        yield Cause(code="dns", what=what, since=pattern.began, quote=pattern.quote, remedy="rollback")
        return


def _is_after(pattern: Pattern, service: KubeObject) -> bool:
    return pattern.times[-1] > service.created_at + DNS_REMEMBERS_S


def _blocking_dns(snapshot: Snapshot) -> list[KubeObject]:
    policies = snapshot.objects("NetworkPolicy").values()
    return network_policies.blocking(policies, snapshot.workload, "egress", None, [network_policies.DNS_PORT, "dns"])


def blocked_call(snapshot: Snapshot) -> Iterator[Cause]:
    """A NetworkPolicy, its own or the callee's, stands between it and something that it calls."""
    for dependency in snapshot.dependencies:
        is_expected = dependency.failures or (dependency.setting and dependency.setting.by_name and dependency.service)
        if is_expected and (cause := policy_between(snapshot, dependency)):
            yield cause
            return


def policy_between(snapshot: Snapshot, dependency: Dependency) -> Cause | None:
    caller, callee = snapshot.workload, next(iter(dependency.backends), None)
    port = dependency.address.port
    ports = dependency.service.target_of(port) if dependency.service else list(filter(None, [port]))
    own = snapshot.objects("NetworkPolicy").values()
    direction: network_policies.Direction = "egress"
    key, blocking = "cause.egress_blocked", network_policies.blocking(own, caller, "egress", callee, ports)
    if not blocking and not dependency.address.host[0].isdigit():
        key, blocking = "cause.dns_blocked", _blocking_dns(snapshot)
    if not blocking and callee and dependency.home:
        theirs, direction = dependency.home.objects("NetworkPolicy").values(), "ingress"
        key, blocking = "cause.ingress_blocked", network_policies.blocking(theirs, callee, "ingress", caller, ports)
    if not blocking:
        return None
    allowed = network_policies.allowed_by(blocking, direction)
    what = say(
        key,
        policy=listed(policy.name for policy in blocking),
        callee=dependency.name,
        ports=listed(network_policies.as_numbers(ports, callee)),
    )
    return _failed(
        dependency,
        "network-policy",
        what,
        say("policy.allows", rules=allowed) if allowed else say("policy.allows_nothing"),
    )


def dependency_down(snapshot: Snapshot) -> Iterator[Cause]:
    """A workload that it calls is in trouble. The cause is followed into that workload."""
    for dependency in snapshot.dependencies:
        if not (cause := trouble_in(snapshot, dependency)):
            continue
        if _is_felt(snapshot, dependency) or (_may_be_felt(snapshot) and _is_certain(snapshot, dependency)):
            yield cause
        elif _is_certain(snapshot, dependency) and not _seems_retired(snapshot, dependency):
            yield cause.but(severity="warning")


def _may_be_felt(snapshot: Snapshot) -> bool:
    """Whether it fails in a way that a dependency could cause, without saying which."""
    probes = [message_of(event) for pod in snapshot.sick_pods for event in snapshot.events(pod, "Unhealthy")]
    fails_unread = bool(probes or snapshot.failures) and not snapshot.logs
    return bool(_connection_errors(snapshot)) or fails_unread or any("statuscode: 50" in probe for probe in probes)


def _seems_retired(snapshot: Snapshot, dependency: Dependency) -> bool:
    """Whether it is switched off, and the workload is seen to get on without it."""
    is_declared = dependency.setting is not None and dependency.setting.key == DEPENDS_ON
    is_off = not any(backend.desired for backend in dependency.backends)
    is_at_work = any(at > snapshot.at - AT_WORK_WITHIN_S for log in snapshot.logs for at, _ in log.lines[1:])
    return is_off and not is_declared and (is_at_work or not dependency.backends) and not failing_logs(snapshot)


def _is_certain(snapshot: Snapshot, dependency: Dependency) -> bool:
    """Whether it is named for this workload, and not only in a ConfigMap that others read too."""
    if (setting := dependency.setting) is None or setting.by_name:
        return setting is not None
    readers = [
        each
        for each in snapshot.workloads
        if any(other.config_map == setting.config_map for other in snapshot.resolver.settings(each))
    ]
    return len(readers) <= 1


def trouble_in(snapshot: Snapshot, dependency: Dependency) -> Cause | None:
    """What is wrong behind a dependency's Service, as far as it touches this caller."""
    if (home := dependency.home) is None or (service := dependency.service) is None:
        return None
    if not dependency.backends:
        slices = [
            each
            for each in home.objects("EndpointSlice").values()
            if each.labels.get("kubernetes.io/service-name") == service.name
        ]
        has_endpoints = any(
            dig(endpoint, "conditions", "ready") is not False
            for each in slices
            for endpoint in each.body.get("endpoints") or ()
        )
        is_known = "EndpointSlice" not in home.unread
        return (
            _failed(dependency, "dependency", say("cause.no_backend", callee=service.name))
            if is_known and not has_endpoints
            else None
        )
    callees = [snapshot.examine(home, backend, bool(dependency.failures)) for backend in dependency.backends]
    is_down = not any(callee.workload.ready for callee in callees)
    for callee in callees:
        snapshot.unchecked |= callee.unchecked
        if not (is_down or _touches(callee, dependency)):
            continue
        name, cause = callee.workload.name, callee.cause
        if not snapshot.may_see(home.place, name):
            return HIDDEN
        drill = cause.drill if cause else ""
        what = say("cause.callee_down" if is_down else "cause.callee_fails", callee=name)
        suspect = Suspect(place=home.place, name=name, kind=callee.workload.kind)
        found = _failed(dependency, "drill" if drill else "dependency", what)
        return found.but(callee=suspect, because=cause, drill=drill, since=None)
    return None


def _touches(callee: Callee, dependency: Dependency) -> bool:
    """Whether the trouble of a callee that has ready pods reaches this caller."""
    if (cause := callee.cause) is None or cause.code in HARMLESS_TO_CALLERS:
        return callee.has_errors and bool(dependency.failures)
    return bool(dependency.failures or cause.drill) or (cause.code in CUTS_OFF and cause.severity == "bad")


def dependency_absent(snapshot: Snapshot) -> Iterator[Cause]:
    """It calls a Service or a port that does not exist."""
    for dependency in snapshot.dependencies:
        is_felt = _is_felt(snapshot, dependency) or (
            dependency.setting and dependency.setting.by_name and _connection_errors(snapshot)
        )
        if is_felt and not stuck_in_init(snapshot) and (cause := absence_of(dependency)):
            yield cause


def absence_of(dependency: Dependency) -> Cause | None:
    service, port, home = dependency.service, dependency.address.port, dependency.home
    if home and dependency.is_missing:
        near = get_close_matches(dependency.name, home.objects("Service"), 1, 0.75)
        what = say("cause.callee_absent", callee=dependency.name, namespace=home.place.namespace)
        return _failed(dependency, "dependency", what, *(say("calls.nearest", name=name) for name in near)).but(
            remedy="rollback"
        )
    if service and port and not (service.is_headless or service.has_port(port)):
        what = say("cause.callee_port", callee=service.name, port=port, ports=service.port_list)
        return _failed(dependency, "dependency", what).but(remedy="rollback")
    return None


def outside_host(snapshot: Snapshot) -> Iterator[Cause]:
    """Its calls to a host outside the listed namespaces fail."""
    yield from filter(None, map(failure_outside, snapshot.dependencies))


def failure_outside(dependency: Dependency) -> Cause | None:
    if dependency.home or dependency.address.port == network_policies.DNS_PORT:
        return None
    lines = [pattern.line for pattern in dependency.failures]
    if any(map(NO_SUCH_NAME.search, lines)):
        code: CauseCode = "dependency" if ".svc" in dependency.name else "dns"
        return _failed(dependency, code, say("cause.no_such_name", host=dependency.address.host))
    # A bare address in a log may be a client's, or a pod's.
    is_named = dependency.setting is not None or not dependency.name[0].isdigit()
    if is_named and any(each.search(line) for line in lines for each in (REFUSED, TIMED_OUT, SERVER_ERROR)):
        return _failed(dependency, "dependency", say("cause.outside_fails", host=str(dependency.address)))
    return None
