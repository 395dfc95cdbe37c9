"""Answers why one service cannot reach another, by checking each step of the way."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from bot.cards.diagnosis import cause_lines
from bot.cards.locale import Styled, title_of
from bot.diagnosis.addresses import Address
from bot.diagnosis.causes import calls
from bot.diagnosis.dependencies import Dependency
from bot.diagnosis.health import Health, unchecked_in
from bot.diagnosis.snapshot import Snapshot
from bot.diagnosis.summary import diagnose
from bot.model.action import WORKLOAD
from bot.model.card import Card
from bot.model.cause import HIDDEN, Cause
from bot.model.errors import ClusterError, Refusal, unreachable
from bot.model.phrase import say
from bot.questions.offers import offer_fix
from bot.questions.question import Asked, Question

Host = Annotated[str, Field(pattern=r"^[a-z0-9]([-a-z0-9.]*[a-z0-9])?(:[0-9]{1,5})?$", max_length=260)]
_CALLEE = (
    r"(?:the (?=§))?(?P<callee>§|\b(?!(?:the|its?|an?|any\w*|our|my|this|that|them|out)\b)"
    r"(?![0-9]+(?![0-9.]))[a-z0-9](?:[-a-z0-9.]{0,251}[a-z0-9])?(?::[0-9]{1,5}\b)?)"
)


class Reach(Question):
    name = "reach"
    rank = 11
    takes = WORKLOAD
    refines = "diagnose"
    words = (
        rf"(?:§|\bit)[^,§]{{0,18}} (?:reach(?:ing)?|(?:connect|talk)(?:ing)? to) {_CALLEE}",
        # "Cart access denied" is an alert's text.
        rf"(?:(?:§|\bit) (?:can(?:not|'?t)?|is unable to)|\bcan(?:not|'?t)? (?:§|it))"
        rf" (?:call|access|resolve) {_CALLEE}",
        rf"\b(?:calls?|requests?|traffic|connect\w+) from § to {_CALLEE}",
        rf"{_CALLEE} (?:is )?(?:un|not )?reachable from §",
        rf"(?:§|它)[^,§]{{0,4}}(?:(?:连接?|访问|调用?|请求)不[上到通了]|(?:无法|不?能)(?:连[接上通]|访问|调[用通])){_CALLEE}",
        rf"(?:§|它)[^,§]{{0,3}}(?:到|连接?|访问|调用?|请求){_CALLEE}[^,]{{0,3}}(?:不通|通吗|失败|超时|连不上)",
    )
    needs_service = True

    callee: Host | None = Field(None, description="The workload, Service or host that the service cannot reach.")

    def answer(self, asked: Asked) -> Card:
        if not (asked.intent.service and self.callee):
            raise Refusal(say("reach.name_both"))
        target, examiner = asked.target(self.right), asked.examiner()
        try:
            health = examiner.of(target)
        except ClusterError as error:
            raise unreachable(target.place.cluster, str(error)) from error
        snapshot = health.snapshot
        call = _call_to(self.callee, snapshot, asked)
        causes = _in_the_way(snapshot, call)
        rows: list[Styled] = [
            *(cause_lines(causes, "lead") if causes else _no_obstacle(health, call)),
            (unchecked_in(snapshot.unchecked), "warning"),
        ]
        is_its_main_trouble = causes and [cause.what for cause in health.causes[:1]] == [causes[0].what]
        buttons = offer_fix(asked, health, diagnose(examiner, health, with_log=False)) if is_its_main_trouble else []
        return Card(
            title=f"{title_of(target.place, target.workload.name)} → {self.callee}",
            tone="bad" if causes else "warning" if call.failures or health.causes or snapshot.unchecked else "neutral",
            cause=causes[0].code if causes else "unknown",
            lines=asked.locale.lines(rows),
            buttons=tuple(buttons),
        )


def _no_obstacle(health: Health, call: Dependency) -> Iterator[Styled]:
    if calls.is_hidden(health.snapshot, call):
        yield say("reach.hidden", callee=call.address.host), "lead"
        return
    yield say("reach.open" if call.service else "reach.outside", callee=call.name), "lead"
    if call.failures:
        yield say("health.failed_calls", count=call.failed_calls, callee=call.name), "warning"
    for cause in health.causes[:1]:
        yield say("reach.own_trouble", service=health.workload.name, what=cause.what), "warning"
    yield say("reach.checked" if call.service else "reach.checked_outside"), "muted"


def _call_to(callee: str, snapshot: Snapshot, asked: Asked) -> Dependency:
    """The caller's own dependency of that name, or else the call that it would have to make."""
    host, _, port = callee.partition(":")
    for call in snapshot.dependencies:
        names = (
            call.name,
            call.address.host,
            *(name for each in call.backends for name in (each.name, *each.short_names)),
        )
        if host in names and port in ("", str(call.address.port)):
            return call
    here, resolver = snapshot.target.place, snapshot.resolver
    elsewhere = [at for at, names in asked.names.items() if at.cluster == here.cluster and host in names]
    for place in sorted(elsewhere, key=lambda at: at != here):
        if (home := resolver.elsewhere(place.namespace)) and snapshot.may_see(place, host):
            workload = next((each for each in home.workloads if each.name == host), None)
            fronts = [service.name for service in home.fronts(workload)] if workload else []
            host = f"{host if host in fronts or not fronts else fronts[0]}.{place.namespace}"
            break
    return resolver.resolve(Address(host, int(port) if port else None))


def _in_the_way(snapshot: Snapshot, call: Dependency) -> list[Cause]:
    found = [
        calls.absence_of(snapshot, call),
        calls.policy_between(snapshot, call),
        *calls.broken_dns(snapshot),
        calls.trouble_in(snapshot, call),
        calls.failure_outside(call),
    ]
    causes = [cause for cause in found if cause]
    return [HIDDEN] if HIDDEN in causes else causes
