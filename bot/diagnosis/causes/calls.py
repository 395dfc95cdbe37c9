"""Causes that lie in what a workload calls: a dependency, the way to it, or its name."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from bot.diagnosis import network_policies
from bot.diagnosis.addresses import command_line, unresolved_in
from bot.diagnosis.causes.evidence import listed, message_of
from bot.diagnosis.causes.exits import failing_logs, stuck_in_init
from bot.diagnosis.dependencies import DEPENDS_ON, Dependency
from bot.diagnosis.error_lines import NO_CONNECTION, NO_SUCH_NAME
from bot.diagnosis.inventory import Inventory
from bot.diagnosis.log_patterns import Pattern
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
    cause = Cause(code=code, what=what, mentions=dependency.suspects)
    if not dependency.failures:
        return cause.but(evidence=(named, *more) if dependency.setting else more)
    commonest, seen = dependency.failures[0], say("calls.failed", count=dependency.failed_calls, named=named)
    return cause.but(evidence=(seen, *more), since=commonest.began, quote=commonest.quote)


def is_hidden(snapshot: Snapshot, dependency: Dependency) -> bool:
    return not all(snapshot.may_see(each.place, each.name) for each in dependency.suspects)


def _connection_errors(snapshot: Snapshot) -> list[Pattern]:
    """The failed calls that name no host, and so may be to any dependency."""
    attributed = {pattern for dependency in snapshot.dependencies for pattern in dependency.failures}
    return [pattern for pattern in snapshot.errors if pattern not in attributed and pattern.shows(*NO_CONNECTION)]


def _probe_failures(snapshot: Snapshot) -> list[str]:
    sick = [pod for pod in snapshot.sick_pods if not snapshot.is_starting(pod)]
    return [message_of(event) for pod in sick for event in snapshot.events(pod, "Unhealthy")]


def _is_felt(snapshot: Snapshot, dependency: Dependency) -> bool:
    """Whether the workload shows that its calls to this dependency fail."""
    if dependency.failures:
        return True
    if not (dependency.is_given_by_name and snapshot.sick_pods):
        return False
    sick = {pod.uid for pod in snapshot.sick_pods}
    last_words = [entry.head for log in snapshot.logs if log.pod.uid in sick for entry in log.lines[-2:]]
    stuck = {container.name for container in stuck_in_init(snapshot)}
    waits = [command_line(each) for each in snapshot.spec.get("initContainers") or () if each["name"] in stuck]
    return any(map(dependency.is_mentioned_in, [*last_words, *_probe_failures(snapshot), *waits]))


def broken_dns(snapshot: Snapshot) -> Iterator[Cause]:
    """Names that exist do not resolve for it."""
    spec = snapshot.spec
    policy = "Default" if spec.get("hostNetwork") and spec.get("dnsPolicy") == "ClusterFirst" else spec.get("dnsPolicy")
    servers = listed(dig(spec, "dnsConfig", "nameservers") or ())
    for pattern in snapshot.errors:
        if not pattern.shows(NO_SUCH_NAME) or _blocking_dns(snapshot):
            continue
        called = next((each for each in snapshot.dependencies if pattern in each.failures), None)
        host = called.address.host if called else ""
        if policy not in USUAL_DNS and _depends_on_policy(called, policy):
            what = say("cause.dns_policy", host=host, policy=policy, servers=servers)
        elif called and _should_have_resolved(called, pattern):
            what = say("cause.dns_fails", host=host)
        else:
            continue
        yield Cause(code="dns", what=what, since=pattern.began, quote=pattern.quote)
        return


def _depends_on_policy(called: Dependency | None, policy: str | None) -> bool:
    """Whether the usual `dnsPolicy` might resolve that name. The node's resolver knows outside names too."""
    if called is None:
        return True
    return not called.is_missing if called.home else policy == "None" or ".svc" in called.name


def _should_have_resolved(called: Dependency, pattern: Pattern) -> bool:
    service = called.service
    if service is None or service.is_headless or not (unresolved_in(pattern.line) and called.keeps_failing):
        return False
    return pattern.times[-1] > service.created_at + DNS_REMEMBERS_S


def _blocking_dns(snapshot: Snapshot) -> list[KubeObject]:
    ports: list[int | str] = [network_policies.DNS_PORT, "dns"]
    return network_policies.blocking(snapshot.policies, snapshot.workload, "egress", None, ports)


def blocked_call(snapshot: Snapshot) -> Iterator[Cause]:
    """A NetworkPolicy, its own or the callee's, stands between it and something that it calls."""
    for dependency in snapshot.dependencies:
        is_expected = dependency.failures or (dependency.is_given_by_name and dependency.service)
        if is_expected and (cause := policy_between(snapshot, dependency)):
            yield cause
            return


def policy_between(snapshot: Snapshot, dependency: Dependency) -> Cause | None:
    caller, callee = snapshot.workload, next(iter(dependency.backends), None)
    port = dependency.address.port
    ports = dependency.service.target_of(port) if dependency.service else list(filter(None, [port]))
    direction: network_policies.Direction = "egress"
    key, blocking = (
        "cause.egress_blocked",
        network_policies.blocking(snapshot.policies, caller, "egress", callee, ports),
    )
    if not blocking and not dependency.address.is_numeric:
        key, blocking = "cause.dns_blocked", _blocking_dns(snapshot)
    if not blocking and callee and dependency.home:
        theirs, direction = dependency.home.policies_on(callee), "ingress"
        key, blocking = "cause.ingress_blocked", network_policies.blocking(theirs, callee, "ingress", caller, ports)
    if not blocking:
        return None
    if direction == "ingress" and is_hidden(snapshot, dependency):
        return HIDDEN
    what = say(
        key,
        policy=listed(policy.name for policy in blocking),
        callee=dependency.name,
        ports=listed(network_policies.as_numbers(ports, callee)),
    )
    return _failed(dependency, "network-policy", what, network_policies.allowed_by(blocking, direction))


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
    probes = _probe_failures(snapshot)
    fails_unread = bool(probes or snapshot.failures) and not snapshot.logs
    return bool(_connection_errors(snapshot)) or fails_unread or any("statuscode: 50" in probe for probe in probes)


def _seems_retired(snapshot: Snapshot, dependency: Dependency) -> bool:
    """Whether it is switched off, and the workload is seen to get on without it."""
    is_declared = dependency.setting is not None and dependency.setting.key == DEPENDS_ON
    is_off = not any(backend.desired for backend in dependency.backends)
    is_at_work = any(len(log.lines) > 1 and log.lines[-1].at > snapshot.at - AT_WORK_WITHIN_S for log in snapshot.logs)
    return is_off and not is_declared and (is_at_work or not dependency.backends) and not failing_logs(snapshot)


def _is_certain(snapshot: Snapshot, dependency: Dependency) -> bool:
    """Whether it is named for this workload, and not only in a ConfigMap that others read too."""
    setting = dependency.setting
    return setting is not None and (setting.by_name or snapshot.here.readers[setting.config_map] <= 1)


def trouble_in(snapshot: Snapshot, dependency: Dependency) -> Cause | None:
    """What is wrong behind a dependency's Service, as far as it touches this caller."""
    if (home := dependency.home) is None or (service := dependency.service) is None:
        return None
    callees = [snapshot.examine(home, backend, bool(dependency.failures)) for backend in dependency.backends]
    cause = _in_callees(dependency, home, callees)
    # A selector may also want a label that only some pods are given, such as the role of the primary.
    is_empty = not (cause or home.backends(service) or home.has_endpoints(service) or "EndpointSlice" in home.unread)
    if is_empty and not any(callee.is_asleep for callee in callees):
        cause = _failed(dependency, "dependency", say("cause.no_backend", callee=service.name))
    is_seen = not is_hidden(snapshot, dependency)
    for callee in callees:
        snapshot.unchecked |= callee.unchecked if is_seen else dict.fromkeys(callee.unchecked, "–")
    return cause if is_seen else cause and HIDDEN


def _in_callees(dependency: Dependency, home: Inventory, callees: Sequence[Callee]) -> Cause | None:
    is_down = not any(callee.workload.ready or callee.is_asleep for callee in callees)
    for callee in callees:
        if is_down or _touches(callee, dependency):
            name, cause = callee.workload.name, callee.cause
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
        is_felt = _is_felt(snapshot, dependency) or (dependency.is_given_by_name and _connection_errors(snapshot))
        if is_felt and not stuck_in_init(snapshot) and (cause := absence_of(snapshot, dependency)):
            yield cause


def absence_of(snapshot: Snapshot, dependency: Dependency) -> Cause | None:
    service, port, home = dependency.service, dependency.address.port, dependency.home
    if home and dependency.is_missing:
        nearest = get_close_matches(dependency.name, home.services, n=1, cutoff=0.75)
        near = [name for name in nearest if snapshot.may_see(home.place, name)]
        what = say("cause.callee_absent", callee=dependency.name, namespace=home.place.namespace)
        cause = _failed(dependency, "dependency", what, *(say("calls.nearest", name=name) for name in near))
    elif service and port and not (service.is_headless or service.has_port(port)):
        what = say("cause.callee_port", callee=service.name, port=port, ports=service.port_list)
        cause = _failed(dependency, "dependency", what)
    else:
        return None
    return HIDDEN if is_hidden(snapshot, dependency) else cause


def outside_host(snapshot: Snapshot) -> Iterator[Cause]:
    """Its calls to a host outside the listed namespaces fail."""
    yield from filter(None, map(failure_outside, snapshot.dependencies))


def failure_outside(dependency: Dependency) -> Cause | None:
    address = dependency.address
    # A bare address in a log may be a client's, or a pod's.
    is_named = dependency.setting is not None or not address.is_numeric
    if dependency.home or address.port == network_policies.DNS_PORT or not (is_named and dependency.keeps_failing):
        return None
    if any(pattern.shows(NO_SUCH_NAME) for pattern in dependency.failures):
        code: CauseCode = "dependency" if ".svc" in dependency.name else "dns"
        cause = _failed(dependency, code, say("cause.no_such_name", host=address.host))
    else:
        cause = _failed(dependency, "dependency", say("cause.outside_fails", host=str(address)))
    return cause.but(severity="bad" if dependency.fails_often else "warning")
