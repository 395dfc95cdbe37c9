"""Follows a drill's probes through its baseline, its fault and its recovery, by reading their logs."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.execution import probe_pods
from bot.execution.run import CheckResult, Run, cluster_of, worst
from bot.model.card import Phase
from bot.model.errors import ClusterError
from bot.model.phrase import Phrase, say
from bot.model.probe import PROBE_KEY, REQUESTS_PER_S, WINDOW, Probe, ProbeResult, Tally
from bot.model.workload import Pod

BASELINE_REQUESTS = 12
CLOSING_REQUESTS = 8
READ_EVERY_S = 1
UNSCHEDULED_FOR_S = 5
# The most time between two requests, and between two reads that bring news, beyond a request's timeout.
LONGEST_GAP_S = 3
LONGEST_SILENCE_S = 20
LONGEST_PAUSE_S = 2 / REQUESTS_PER_S
SLOW_RETURN_S = 10
_REQUEST = re.compile(r"^muster request (\d{1,9}) (\d{1,12}) (\d{1,3}) (\d{1,9})$", re.MULTILINE)
_ERROR = re.compile(r"^muster error (.*)$", re.MULTILINE)


class Request(NamedTuple):
    number: int
    sent_ms: int
    status: int
    took_ms: int


def have_baselines(run: Run) -> bool:
    """Start the probes, and return whether each has its baseline or is known not to get one."""
    progress = run.progress
    progress.probes = progress.probes or [ProbeResult(heard_at=run.now) for _ in run.probes]
    for index, probe, result in _live(run):
        if (pod := probe_pods.find(run, probe, index)) or result.next_number:
            _read(run, probe, result, pod)
        else:
            _start(run, probe, index, result)
        if result.before.sent >= BASELINE_REQUESTS and (breach := probe.breach(result.before)):
            _note_bad_baseline(result, say("held.bad_baseline", breach=breach))
        result.has_baseline = result.before.sent >= BASELINE_REQUESTS and not result.unmeasured
    return all(result.has_baseline for _, _, result in _live(run))


def _note_bad_baseline(result: ProbeResult, why: Phrase) -> None:
    """It rules out a pass. A service that was only slow can still be seen to fail."""
    if not result.before.failed:
        result.was_slow = why
    elif result.status:
        result.unmeasured = say("held.with_status", why=why, status=result.status)
    else:
        result.unmeasured = why if result.before.served else say("held.no_answer", why=why, label=PROBE_KEY)


def follow(run: Run) -> None:
    """Take in the requests that have been made since the last look."""
    for index, probe, result in _live(run):
        if run.progress.has_baseline and run.now >= result.read_at + READ_EVERY_S:
            _read(run, probe, result, probe_pods.find(run, probe, index))


def reason_to_halt(run: Run) -> Phrase | None:
    """In prod, a drill does not go on while callers suffer, nor while a probe that it counted on is blind.

    It counts on a health path only once that has answered: nobody asked for that probe, so it holds up no drill.
    """
    for probe, result in zip(run.probes, run.progress.probes, strict=False):
        if probe.place.env != "prod":
            continue
        if result.breach:
            return say("halt.probe", breach=result.breach)
        blindness = result.unmeasured or (result.was_slow if probe.is_real else None) or result.lapse
        if blindness and (probe.is_real or result.has_baseline):
            run.progress.unmeasured = blindness
            return blindness
    return None


def served_again(run: Run) -> CheckResult:
    """The last check of a recovery: requests that were sent after all else was back are within bounds."""
    progress = run.progress
    progress.fault_ended_at = progress.fault_ended_at or run.now
    progress.back_at = progress.back_at or run.now
    back_s = progress.back_at - progress.started_at
    return worst([_served_again(run, *each, back_s) for each in zip(run.probes, progress.probes, strict=False)])


def _served_again(run: Run, probe: Probe, result: ProbeResult, back_s: float) -> CheckResult:
    latest, since_s = result.latest(CLOSING_REQUESTS), result.seconds - back_s
    breach, is_late = probe.breach(latest, is_timed=result.is_timed), since_s >= SLOW_RETURN_S
    if breach and is_late:
        # One that ran out while its requests still failed has not seen the service come back.
        return CheckResult("failed" if result.unmeasured else "pending", why=breach)
    if not (result.unmeasured or breach) and latest.sent == CLOSING_REQUESTS <= since_s * REQUESTS_PER_S:
        result.saw_recovery = True
    elif not (result.unmeasured or is_late):
        return CheckResult("pending")
    elif result.has_baseline and not result.saw_recovery:  # it has stopped, or is too starved to be believed
        run.progress.remark(say("remark.unmeasured", pod=probe.label), "unmeasured")
    return CheckResult("passed")


def _live(run: Run) -> Iterator[tuple[int, Probe, ProbeResult]]:
    for index, (probe, result) in enumerate(zip(run.probes, run.progress.probes, strict=False)):
        if not result.unmeasured:
            yield index, probe, result


def _start(run: Run, probe: Probe, index: int, result: ProbeResult) -> None:
    try:
        if run.now < result.heard_at + probe_pods.START_WITHIN_S:
            probe_pods.create(run, probe, index)
        else:
            result.unmeasured = _lost(run, probe, result, None, "")
    except ClusterError as error:
        if not error.permanent:
            raise
        result.unmeasured = say("held.no_probe", probe=probe.label, why=str(error))


def _read(run: Run, probe: Probe, result: ProbeResult, pod: Pod | None) -> None:
    log, trouble = "", ""
    try:
        if pod and pod["status", "phase"] != "Pending":
            lines = math.ceil(run.now - result.heard_at + 2 * probe.timeout_s + LONGEST_SILENCE_S) * REQUESTS_PER_S
            log = cluster_of(probe.place, run.clusters).logs(pod, probe_pods.CONTAINER, lines=lines)
    except ClusterError as error:
        trouble = str(error)  # the drill's other checks and its undo do not wait for this log
    result.read_at = run.now
    requests = sorted(Request(*map(int, numbers)) for numbers in _REQUEST.findall(log))
    for request in requests:
        # Each is counted in its turn, so that the quick ones do not stand in for one that hangs.
        skipped = request.number - result.next_number
        if skipped == 0 or (skipped > 0 and _is_overdue(probe, result, requests[-1])):
            _count(run, probe, result, request)
    result.unmeasured = _lost(run, probe, result, pod, trouble or next(iter(_ERROR.findall(log)), ""))


def _is_overdue(probe: Probe, result: ProbeResult, newest: Request) -> bool:
    return newest.sent_ms - result.last_ms > 1000 * (probe.timeout_s + 2 * LONGEST_GAP_S)


def _lost(run: Run, probe: Probe, result: ProbeResult, pod: Pod | None, trouble: str) -> Phrase | None:
    """Why no more is to be expected of it."""
    silent_s, has_ended = run.now - result.heard_at, pod is None or pod.finished or pod.terminating
    if result.next_number:
        is_lost = has_ended or silent_s > LONGEST_SILENCE_S + probe.timeout_s
        return say("held.probe_stopped", probe=probe.label) if is_lost else None
    is_stuck = pod is not None and pod.problem is not None and silent_s >= UNSCHEDULED_FOR_S
    if has_ended or is_stuck or silent_s >= probe_pods.START_WITHIN_S:
        why = trouble or str((pod and pod.problem) or "") or say("probe.late", waited=silent_s)
        return say("held.no_probe", probe=probe.label, why=why)
    return None


def _count(run: Run, probe: Probe, result: ProbeResult, request: Request) -> None:
    progress, (lowest, highest) = run.progress, probe.statuses
    latency = request.took_ms if lowest <= request.status <= highest else None
    if is_an_error := latency is None and request.status != 0:
        result.status = request.status
    if progress.has_baseline:
        _check_pace(probe, result, request)
    else:
        # The probe's own clock is used, from the end of its baseline, so a node's clock need not agree with Muster's.
        result.origin_ms = request.sent_ms
    result.next_number, result.last_ms, result.heard_at = request.number + 1, request.sent_ms, run.now
    if not is_an_error and (stall := _own_slowness(probe, result, request)):
        result.lapse, result.unbroken = result.lapse or stall, 0
        return
    has_ended = progress.fault_ended_at is not None and progress.started_at + result.seconds > progress.fault_ended_at
    phase: Phase = "before" if not progress.has_baseline else "after" if has_ended else "during"
    result.add(phase, latency)
    if phase != "before" and not result.breach and (latency is None or latency > probe.max_latency_ms):
        result.breach = probe.breach(Tally.of(*result.recent), out_of=WINDOW, is_timed=result.is_timed)


def _check_pace(probe: Probe, result: ProbeResult, request: Request) -> None:
    """Note a lapse if requests are missing, or come at less than half their rate for long."""
    pause_s = (request.sent_ms - result.last_ms) / 1000
    if pause_s > LONGEST_GAP_S or request.number != result.next_number:
        result.lapse = result.lapse or say("held.probe_gap", probe=probe.label, gap=pause_s)
    # It is capped, so that a probe which has its pace again is soon believed again.
    result.behind_s = min(max(result.behind_s + pause_s - LONGEST_PAUSE_S, 0), LONGEST_GAP_S)
    if result.behind_s == LONGEST_GAP_S:
        result.lapse = result.lapse or say("held.probe_behind", probe=probe.label)


def _own_slowness(probe: Probe, result: ProbeResult, request: Request) -> Phrase | None:
    """Why the time that a request took may be the probe's own, and so says nothing about the service."""
    if request.took_ms > 1000 * (probe.timeout_s + LONGEST_GAP_S):  # not even its timeout fired
        return say("held.probe_gap", probe=probe.label, gap=request.took_ms / 1000)
    if request.took_ms > probe.max_latency_ms and result.behind_s > LONGEST_PAUSE_S:
        return say("held.probe_behind", probe=probe.label)
    return None
