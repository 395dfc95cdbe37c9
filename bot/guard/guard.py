"""Decides who may see, ask for, confirm and end a change. Each refusal names its rule and the way forward."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import get_args

from bot.config.site import Site
from bot.fleet.lookup import Survey
from bot.fleet.surroundings import quantity
from bot.guard.policy import Policy
from bot.guard.rights import RIGHTS, Rights
from bot.model.base import Place
from bot.model.chat import DirectoryEntry
from bot.model.errors import Refusal
from bot.model.incident import Incident
from bot.model.kube import LONGEST_NAME_STEM
from bot.model.message import API, Sender
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan, Radius
from bot.model.staff import Actor, Person
from bot.model.task import SecondPersonRule, Task, Verdict

NAMED_APPROVERS = 5


class Guard:
    """One staff list under one policy. It never changes: a reload makes another."""

    def __init__(self, site: Site, staff: Collection[Person], policy: Policy) -> None:
        self.staff = {person.id: person for person in staff}
        self.policy = policy
        self.limits = policy.limits
        self.adaptations = policy.adaptations
        self.site = site
        self._teams = {"", *(service.team for service in site.services.values())}
        self._rights = Rights(policy.rules, staff)
        self._accounts = {
            (platform, user_id.casefold()): person for person in staff for platform, user_id in person.accounts.items()
        }
        self._ids = {person.id.casefold(): person for person in staff}
        self._emails = {person.email.casefold(): person for person in staff if person.email}

    def identify(self, platform: str, sender: Sender) -> Person | None:
        if platform == API:
            return self.staff.get(sender.user_id)
        person = None if sender.external else self._accounts.get((platform, sender.user_id.casefold()))
        return person if person and (sender.caseless or person.accounts[platform] == sender.user_id) else None

    def match(self, platform: str, entry: DirectoryEntry) -> Person | None:
        """Find the person whom a directory describes, unless the staff list gives them an account on that platform."""
        by_id, by_email = self._ids.get(entry.staff_id.casefold()), self._emails.get(entry.email.casefold())
        person = by_id or by_email
        return person if person and by_email in (None, person) and platform not in person.accounts else None

    def still_staff(self, actor: Actor) -> Person:
        if actor.id not in self.staff:
            raise Refusal(say("refuse.left", who=actor.label))
        return self.staff[actor.id]

    def allows(self, person: Person, right: str, place: Place, service: str) -> bool:
        return self._rights.allows(person, right, place, self.site.team_of(service))

    def _allows_all(self, person: Person, right: str, subjects: Iterable[tuple[Place, str]]) -> bool:
        return all(self.allows(person, right, place, service) for place, service in subjects)

    def sees_each_team(self, person: Person, place: Place) -> Iterator[bool]:
        """Whether the person has `status` there, for each team and for the services that have none."""
        return (self._rights.allows(person, "status", place, team) for team in self._teams)

    def may_see(self, person: Person, task: Task) -> bool:
        if not (plans := task.plans):
            return any(author.id == person.id for author in task.authors)
        return all(self._allows_all(person, "status", plan.subjects) for plan in plans)

    def sees_everything(self, person: Person, place: Place) -> bool:
        return all(self.sees_each_team(person, place))

    def sees_object(self, person: Person, place: Place, name: str, survey: Survey) -> bool:
        """Whether the person may see a pod or another object, by its name.

        It counts as part of the workload with the longest name that its own name contains. Owners cannot be followed
        instead, since an event outlives its object.
        """
        if self.sees_everything(person, place):
            return True
        present = (target.workload.name for target in survey.found if target.place == place)
        candidates = [
            workload
            for workload in (*present, *self.site.services)
            if f"-{workload}-"[: 1 + LONGEST_NAME_STEM] in f"-{name}-"
        ]
        longest = max(map(len, candidates), default=0)
        services = [workload for workload in candidates if len(workload) == longest] or [""]
        return all(self.allows(person, "status", place, service) for service in services)

    def places_of(self, incident: Incident) -> list[Place]:
        """Where an incident was, or while that is not known, where it may have been."""
        places = self.site.places
        there = [
            at for at in places if incident.cluster in ("", at.cluster) and incident.namespace in ("", at.namespace)
        ]
        return there or places

    def sees_incident(self, person: Person, incident: Incident) -> bool:
        """Whether the person may see its workload or, until that is known, every candidate that its card names."""
        subjects = [(place, incident.service) for place in self.places_of(incident)]
        if incident.alerting and incident.alerting.target is None:
            subjects += [(suspect.place, suspect.name) for suspect in incident.alerting.suspects]
        return all(self.allows(person, "status", place, name) for place, name in subjects)

    def workloads_seen(
        self, person: Person, names: Mapping[Place, Iterable[str]], places: Iterable[Place]
    ) -> dict[str, list[Place]]:
        """The workloads whose names this person may learn, each with where among `places` it was last seen."""
        # Rights go by team, and there are far fewer teams than workloads.
        allowed = cache(lambda place, team: self._rights.allows(person, "status", place, team))
        found: dict[str, list[Place]] = {}
        for place in places:
            for name in names.get(place, ()):
                if allowed(place, self.site.team_of(name)):
                    found.setdefault(name, []).append(place)
        return dict(sorted(found.items()))

    def rights_of(self, person: Person, place: Place, team: str) -> list[str]:
        return [right for right in RIGHTS if self._rights.allows(person, right, place, team)]

    def require(self, person: Person, right: str, place: Place, service: str) -> None:
        if not self.allows(person, right, place, service):
            raise self._lacks(person, right, place, service)

    def require_to_ask(self, person: Person, action: str, place: Place, service: str) -> None:
        """Refuse unless the person has the action's right, or has `propose` and is not denied the action."""
        denied = self._rights.denying_rule(person, action, place, self.site.team_of(service))
        if denied or not self.allows(person, "propose", place, service):
            self.require(person, action, place, service)

    def judge(self, plan: Plan, authors: list[Actor], now: float | None) -> Verdict:
        """Refuse a plan, or give the terms on which it may be confirmed. A schedule has no `now`, and so no freeze."""
        if plan.place not in self.site.places:
            raise Refusal(say("refuse.place_changed"))
        asker = [self.still_staff(author) for author in authors][-1]
        # Checked first, since both the card and any other refusal would name them.
        if not self._allows_all(asker, "status", plan.subjects[1:]):
            raise Refusal(say("refuse.hidden_neighbour"))
        for place, name in plan.subjects:
            self.require_to_ask(asker, plan.right, place, name)
        for probe in plan.watch.probes if plan.watch else ():
            if (probe.place, probe.workload) not in plan.subjects:
                self.require(asker, "status", probe.place, probe.workload)
        self._check_limits(plan)
        if plan.radius:
            _check_radius(plan.radius, plan.place)
        for reach in plan.reach if plan.is_drill else ():
            _check_radius(reach.radius, reach.place)
        freeze = self._freeze(plan, asker, now)
        rule, second_person = _second_person_rule(plan)
        if not second_person and self._allows_all(asker, plan.right, plan.changed_for):
            return Verdict(freeze=freeze)
        approvers = self._approvers([plan], authors, second_person)
        return Verdict(rule=rule, second_person=second_person, approvers=approvers, freeze=freeze)

    def judge_task(self, task: Task, now: float | None) -> Verdict:
        """Judge a task's plan. For a parent, judge each plan at its turn, and their sum: the strictest terms hold."""
        if task.plan:
            return self.judge(task.plan, task.authors, now)
        plans = task.plans
        self.require_few_enough(len(plans))
        *delays, total_s = accumulate((plan.hold_s or 0 for plan in plans), initial=0)
        if total_s > self.limits.longest_drill:
            raise Refusal(say("refuse.too_long_in_all", asked=total_s, most=self.limits.longest_drill))
        verdicts = [
            self.judge(plan, task.authors, now and now + delay) for plan, delay in zip(plans, delays, strict=True)
        ]
        strictest = min(verdicts, key=lambda verdict: (*get_args(SecondPersonRule), None).index(verdict.rule))
        if not any(verdict.approvers for verdict in verdicts):
            return strictest
        return strictest.but(approvers=self._approvers(plans, task.authors, strictest.second_person))

    def require_few_enough(self, parts: int) -> None:
        if parts > self.limits.max_steps:
            raise Refusal(say("refuse.too_many_steps", count=parts, limit=self.limits.max_steps))

    def _approvers(self, plans: list[Plan], authors: list[Actor], rule: Phrase | None) -> tuple[str, ...]:
        """Some who may confirm all of these plans. Refuse if nobody may."""
        needs = [(self._right_to_confirm(plan, authors), *subject) for plan in plans for subject in plan.changed_for]
        if not (approvers := self._people_with_rights(needs, {author.id for author in authors})):
            raise Refusal(say("refuse.no_approver", rule=rule or say("rule.approval")))
        return approvers

    def admit(self, task: Task, confirmer: Person, reason: str, now: float | None) -> Verdict:
        """Judge a task's plan afresh, and refuse unless this person may set it going now."""
        self.require_to_confirm(task, confirmer)
        verdict = self.judge_task(task, now)
        _check_second_person(task, confirmer, verdict.second_person)
        for plan in task.plans:
            self._check_glass(plan, confirmer, reason, now)
        return verdict

    def may_confirm(self, task: Task, person: Person) -> bool:
        """Whether the person could confirm on the terms that the card shows. `admit` judges afresh."""
        try:
            self.require_to_confirm(task, person)
            _check_second_person(task, person, task.verdict.second_person)
        except Refusal:
            return False
        return True

    def require_to_confirm(self, task: Task, person: Person) -> None:
        assert task.plans
        for plan in task.plans:
            right = self._right_to_confirm(plan, task.authors)
            for place, name in plan.changed_for:
                self.require(person, right, place, name)
            for place, name in plan.subjects:
                self.require_to_ask(person, plan.right, place, name)

    def _right_to_confirm(self, plan: Plan, authors: list[Actor]) -> str:
        """The right that the confirmer needs. Of the two people behind a node fault or a drain, either may have it."""
        if not _disrupts_a_node(plan):
            return plan.right
        asker, right = self.staff.get(authors[-1].id), "inject-node" if plan.right == "inject" else plan.right
        return "propose" if asker and self._allows_all(asker, right, plan.changed_for) else right

    def require_everywhere(self, person: Person, right: str) -> None:
        for place in self.site.places:
            self.require(person, right, place, "")

    def admit_ending(self, task: Task, person: Person, reason: str, now: float) -> bool:
        """Refuse unless they may end it early, as anyone may a drill or a drain. Return whether it breaks a freeze."""
        assert task.plan is not None
        if task.plan.can_be_stopped:
            return False
        self.require(person, task.plan.action, task.plan.place, task.plan.workload.name)
        return self._check_glass(task.plan, person, reason, now)

    def admit_prolonging(self, task: Task, person: Person, hold_s: int | None, reason: str, now: float) -> bool:
        """Refuse unless they may hold the change for `hold_s` in all, or for good. Return whether a freeze breaks."""
        assert task.plan is not None
        breaks_freeze = self.admit_ending(task, person, reason, now)
        self._check_limits(task.plan.but(hold_s=hold_s))
        _, second_person = _second_person_rule(task.plan)
        _check_second_person(task, person, second_person)
        return breaks_freeze

    def require_to_amend(self, task: Task, person: Person) -> None:
        """Refuse unless the person is an author of the request, or could confirm it."""
        if any(author.id == person.id for author in task.authors):
            return
        if not task.plans:
            raise Refusal(say("refuse.not_yours", who=task.authors[-1].label))
        self.require_to_confirm(task, person)

    def _check_limits(self, plan: Plan) -> None:
        limits = self.limits
        # A workload that is already over the limit may still come down.
        if plan.resize and plan.resize.after > max(limits.max_replicas, plan.resize.before):
            raise Refusal(say("refuse.replicas", asked=plan.resize.after, limit=limits.max_replicas))
        if plan.resize and plan.resize.ceiling > limits.max_replicas:
            raise Refusal(say("refuse.replicas", asked=plan.resize.ceiling, limit=limits.max_replicas))
        if allotment := plan.allotment:
            name = f"max_{allotment.resource}"
            if quantity(allotment.after) > max(quantity(most := getattr(limits, name)), quantity(allotment.before)):
                raise Refusal(say("refuse.allotment", asked=allotment.after, limit=most, name=name))
        longest = limits.longest_drill if plan.is_drill else limits.longest_change
        if plan.hold_s is not None and not limits.shortest_duration <= plan.hold_s <= longest:
            raise Refusal(say("refuse.duration", asked=plan.hold_s, least=limits.shortest_duration, most=longest))

    def _freeze(self, plan: Plan, person: Person, now: float | None) -> Phrase | None:
        """Refuse a plan that is frozen for this person. Return the freeze if they could break it."""
        if now is None:
            return None
        lasting = (plan.hold_s or 0) if plan.is_drill else 0
        ends = [
            (end, freeze.name)
            for freeze in self.policy.freezes
            if any(freeze.covers(place, name) for place, name in plan.subjects)
            and (end := freeze.ends_at(now, lasting, self.site.timezone))
        ]
        if not ends:
            return None
        freeze = say("rule.freeze", name=max(ends)[1], until=max(ends)[0])
        if plan.is_drill:
            raise Refusal(say("refuse.frozen_drill", freeze=freeze))
        if not self._allows_all(person, "break-glass", plan.changed_for):
            raise Refusal(say("refuse.frozen", freeze=freeze))
        return freeze

    def _check_glass(self, plan: Plan, person: Person, reason: str, now: float | None) -> bool:
        """Return whether the plan breaks a freeze. Refuse that without a reason."""
        freeze = self._freeze(plan, person, now)
        if freeze and not reason:
            raise Refusal(say("refuse.glass_needs_reason", freeze=freeze))
        return freeze is not None

    def _people_with_rights(
        self, needs: Sequence[tuple[str, Place, str]], but: Collection[str] = ()
    ) -> tuple[str, ...]:
        """The first few people who have each of these rights, in its place and on its service."""
        teams, labels = {self.site.team_of(service) for *_, service in needs}, []
        # Those likeliest to have it come first, so that a long staff list is rarely read to its end.
        for person in sorted(
            self.staff.values(), key=lambda person: teams.isdisjoint(person.teams) and "sre-admin" not in person.roles
        ):
            if person.id not in but and all(self.allows(person, *need) for need in needs):
                labels.append(person.label)
            if len(labels) == NAMED_APPROVERS:
                break
        return tuple(labels)

    def _lacks(self, person: Person, right: str, place: Place, service: str) -> Refusal:
        denial = self._rights.denying_rule(person, right, place, self.site.team_of(service))
        holders = self._people_with_rights([(right, place, service)])
        return Refusal(
            say(
                "refuse.right",
                right=say(f"right.{right}"),
                where=f"{place.cluster}/{service or place.namespace} ({place.env})",
                rule=say("rule.deny", rule=denial) if denial else say("rule.roles", roles=", ".join(person.roles)),
                ask=", ".join(holders) or say("policy_owner"),
            )
        )


def _disrupts_a_node(plan: Plan) -> bool:
    return plan.drain is not None or (plan.is_drill and plan.on_node)


def _check_radius(radius: Radius, place: Place) -> None:
    if place.env == "prod" and radius.hit >= radius.ready > 0:
        raise Refusal(say("refuse.last_pod", hit=radius.hit, ready=radius.ready))
    if place.env == "prod" and radius.over_half:
        raise Refusal(say("refuse.radius", hit=radius.hit, ready=radius.ready, most=math.ceil(radius.ready / 2)))
    if radius.budget and radius.hit > (allowed := radius.budget_allows or 0):
        raise Refusal(say("refuse.budget", budget=radius.budget, allows=allowed, hit=radius.hit))


def _second_person_rule(plan: Plan) -> tuple[SecondPersonRule | None, Phrase | None]:
    """The rule that calls for a second person, if any does, and its words."""
    in_prod = plan.place.env == "prod"
    if _disrupts_a_node(plan):
        return "node", say("rule.node" if plan.is_drill else "rule.drain")
    if plan.second_person:
        return "adaptation", plan.second_person
    if in_prod and plan.is_drill:
        return "prod_drill", say("rule.prod_drill")
    if plan.radius and plan.radius.over_half:
        return "over_half", say("rule.over_half")
    if in_prod and plan.resize and plan.resize.after * 2 < max(plan.resize.before, plan.resize.usual):
        return "deep_cut", say("rule.deep_cut")
    if in_prod and plan.resize and plan.resize.after * 2 < plan.resize.recent:
        return "cuts_add_up", say("rule.cuts_add_up", recent=plan.resize.recent)
    return None, None


def _check_second_person(task: Task, person: Person, rule: Phrase | None) -> None:
    # By staff id, so a second account on another platform is still the same person.
    if rule and any(author.id == person.id for author in task.authors):
        raise Refusal(say("refuse.own_request", rule=rule))
