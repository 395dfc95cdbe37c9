"""Parses `rules.csv`, and enforces it with Casbin."""

import re
import threading
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple, get_args

import casbin

from bot.config.errors import SetupError, did_you_mean, named, nearest
from bot.config.site import Site
from bot.model.base import Env, Place
from bot.model.staff import Person, Role
from bot.operations import OPERATIONS

_CHANGES = [name for name, operation in OPERATIONS.items() if not operation.made_of]
# So that an allow of `inject` gives none of these drills, and no deny of what they do is passed.
_OF_DRILLS = {
    "node-down": ("inject", "inject-node"),
    "zone-down": ("inject", "inject-node", "node-down"),
    "node-drain": ("inject", "drain", *OPERATIONS["drain"].also_needs),
    "pod-rolling-restart": ("inject", "restart"),
}
RIGHTS = ("status", "logs", *_CHANGES, *_OF_DRILLS, "inject-node", "propose", "break-glass", "manage")
EFFECTS = ("allow", "deny")

# Casbin parses its matcher at each call, and on Python 3.11.7 two threads that parse at once can crash.
_PARSING = threading.Lock()
REMEMBERED_VERDICTS = 50_000


_BETWEEN_CELLS = re.compile(r"[,;，；]|(?<![,;\s])\t+(?![,;])")


class AccessRule(NamedTuple):
    who: str
    env: str
    cluster: str
    namespace: str
    team: str
    action: str
    effect: str

    @property
    def staff_id(self) -> str:
        """Empty unless the rule is about one person."""
        return self.who.removeprefix("staff:") if self.who.startswith("staff:") else ""


class Rights:
    def __init__(self, rules: Collection[AccessRule], staff: Collection[Person]) -> None:
        # The model is not the installation's to change: under another effect, Casbin would ignore each deny.
        model = casbin.Model()
        model.load_model_from_text(files("policies").joinpath("model.conf").read_text(encoding="utf-8"))
        self._enforcer = casbin.Enforcer(model)
        self._enforcer.add_function("like", like)
        # New rules or a new staff list make new `Rights`, so no remembered verdict can be out of date.
        self._verdict = lru_cache(REMEMBERED_VERDICTS)(self._with_needed_rights)
        self._own_verdict = lru_cache(REMEMBERED_VERDICTS)(self._ask_casbin)
        for rule in rules:
            self._enforcer.add_policy(*rule)
        self._stand_ins = _stand_ins(rules, staff)
        # The prefixes keep a person whose id is a role's name from getting that role.
        for person in staff:
            for role in person.roles:
                self._enforcer.add_named_grouping_policy("g", f"staff:{person.id}", f"role:{role}")
            for team in filter(None, person.teams):
                self._enforcer.add_named_grouping_policy("g2", f"staff:{person.id}", team)

    def allows(self, person: Person, right: str, place: Place, team: str) -> bool:
        return self._enforce(person, right, place, team)[0]

    def denying_rule(self, person: Person, right: str, place: Place, team: str) -> str | None:
        _, rule = self._enforce(person, right, place, team)
        return ", ".join(rule) if rule and rule[-1] == "deny" else None

    def _enforce(self, person: Person, right: str, place: Place, team: str) -> tuple[bool, list[str]]:
        who = f"staff:{self._stand_ins.get(person.id, person.id)}"
        return self._verdict(right, who, place.env, place.cluster, place.namespace, team)

    def _with_needed_rights(self, right: str, *request: str) -> tuple[bool, list[str]]:
        """Check the right and all that it also needs. Return the verdict and its rule, with any deny first."""
        needed = (right, *(OPERATIONS[right].also_needs if right in OPERATIONS else _OF_DRILLS.get(right, ())))
        verdicts = (self._own_verdict(*request, each) for each in needed)
        return min(verdicts, key=lambda verdict: (verdict[0], not verdict[1]))

    def _ask_casbin(self, *request: str) -> tuple[bool, list[str]]:
        with _PARSING:
            allowed, rule = self._enforcer.enforce_ex(*request)
        return bool(allowed), rule


def _stand_ins(rules: Iterable[AccessRule], staff: Iterable[Person]) -> dict[str, str]:
    """By id, the first person with the same roles and teams, whose verdicts they share. Not for anyone a rule names."""
    singled_out, first = {rule.staff_id for rule in rules}, dict[object, str]()
    others = (person for person in staff if person.id not in singled_out)
    return {person.id: first.setdefault((person.roles, person.teams), person.id) for person in others}


def like(value: str, pattern: str) -> bool:
    """Match globs that `|` separates. Casbin's own matchers mishandle text after a `*`, a `.` or a `/`."""
    return any(fnmatchcase(value, alternative.strip()) for alternative in pattern.split("|"))


def parse_rules(text: str, source: object, site: Site, staff: Collection[Person]) -> dict[int, AccessRule]:
    """Return the rules by line number. One that could match nothing is an error, since a misspelt deny would allow."""
    known = {
        "env": set(get_args(Env)),
        "cluster": set(site.clusters),
        "namespace": {place.namespace for place in site.places},
        "team": {"", *(service.team for service in site.services.values())},
        "action": set(RIGHTS),
    }
    rules = {}
    for number, line in enumerate(text.splitlines(), start=1):
        if not line.strip(",; \t") or line.lstrip('" \t').startswith("#"):
            continue
        # No value holds any of these, so it does not matter which of them a spreadsheet has used.
        cells = [cell.strip('" \t\xa0') for cell in _BETWEEN_CELLS.split(line.rstrip(",;，； \t"))]
        try:
            rules[number] = _rule(cells, known, staff)
            _check_place(rules[number], site)
        except ValueError as error:
            raise SetupError(f"{source}: line {number}: {error}") from None
    if not rules:
        raise SetupError(f"{source}: there are no rules, so nobody could do anything")
    return rules


def _rule(cells: list[str], known: dict[str, set[str]], staff: Collection[Person]) -> AccessRule:
    if cells[0] != "p" or len(cells) != len(AccessRule._fields) + 1 or not all(cells):
        raise ValueError(f"write a rule as: p, {', '.join(AccessRule._fields)}. Begin a heading or a note with #")
    rule = AccessRule(*cells[1:])
    if rule.effect not in EFFECTS:
        raise ValueError(f"the effect is allow or deny, not {named(rule.effect)}{did_you_mean(rule.effect, EFFECTS)}")
    _check_who(rule.who, staff)
    for field, values in known.items():
        if (field, rule.team) != ("team", "own"):
            _check_patterns(field, getattr(rule, field), values)
    return rule


def _check_who(who: str, staff: Collection[Person]) -> None:
    kind, _, name = who.partition(":")
    if not (kind == "staff" and name):
        roles = [f"role:{role}" for role in get_args(Role)]
        if who not in ("*", *roles):
            raise ValueError(f"{named(who)} is not *, staff:ID or one of {', '.join(roles)}{_role_meant(who)}")
        return
    if set(name) & set("*|?"):
        raise ValueError("a rule names one person, and takes no pattern there")
    if listed := other_spelling(name, staff):
        raise ValueError(f"{who} is written staff:{listed} in the staff list")


def other_spelling(staff_id: str, staff: Collection[Person]) -> str | None:
    """The same id in the staff list, if it has another case or other leading zeros there."""
    return next((each.id for each in staff if each.id != staff_id and _loosely(each.id) == _loosely(staff_id)), None)


def _check_place(rule: AccessRule, site: Site) -> None:
    """Reject a deny that covers no place. An env that is missing here passes, as installations may share rules."""
    in_env = [place for place in site.places if like(place.env, rule.env)]
    covers = any(like(place.cluster, rule.cluster) and like(place.namespace, rule.namespace) for place in in_env)
    if rule.effect == "deny" and in_env and not covers:
        raise ValueError(
            f"no place has the env {rule.env}, the cluster {rule.cluster} and the namespace {rule.namespace}"
        )


def _role_meant(who: str) -> str:
    """Suggest a role. The prefix is not compared, as it would make any role look near."""
    meant = nearest(who.rpartition(":")[2], get_args(Role))
    return f"; did you mean role:{meant}?" if meant else ""


def _check_patterns(field: str, patterns: str, values: set[str]) -> None:
    for pattern in patterns.split("|"):
        if not pattern.strip() or not any(like(value, pattern) for value in values):
            listed = sorted(filter(None, values))
            suggestion = did_you_mean(pattern, [*listed, "own"] if field == "team" and pattern == patterns else listed)
            raise ValueError(f"{named(pattern)} matches no {field}; there are: {', '.join(listed)}{suggestion}")


def _loosely(staff_id: str) -> str:
    return staff_id.strip().lstrip("0").casefold()
