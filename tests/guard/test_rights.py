"""Casbin's usual set-ups each allow something that they should not. These are those cases."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import pytest

from bot.config.errors import SetupError
from bot.config.site import Site
from bot.guard.policy import load_policy
from bot.guard.rights import Rights, parse_rules
from bot.model.base import Place
from bot.model.staff import Person

SITE = Site.model_validate(
    {
        "clusters": {
            name: {"env": "prod", "namespaces": ["db", "web-canary"]} for name in ("eu.prod", "euxprod", "arn:eks/prod")
        }
        | {"staging": {"env": "staging", "namespaces": "db"}},
        "services": {"pay": {"team": "payments"}},
    }
)
ADMIN = Person(id="00123", roles=("sre-admin",))
DEFAULT = files("policies").joinpath("rules.csv").read_text()


def allows(rules, person=ADMIN, right="restart", cluster="eu.prod", namespace="db", team=""):
    place = Place(env=SITE.clusters[cluster].env, cluster=cluster, namespace=namespace)
    return Rights(parse_rules(rules, "rules.csv", SITE, [person]).values(), [person]).allows(person, right, place, team)


@pytest.mark.parametrize(
    ("role", "in_staging", "in_prod", "on_own_team_in_prod"),
    [
        ("viewer", "status", "status", "status"),
        ("developer", "status logs scale inject", "status logs", "status logs"),
        ("tech-lead", "status logs scale inject", "status logs", "status logs scale inject"),
        ("sre-admin", *["status logs scale inject break-glass"] * 3),
    ],
)
def test_the_default_roles(role, in_staging, in_prod, on_own_team_in_prod):
    person = Person(id="E1", roles=(role,), teams=("payments",))

    def rights(**where):
        asked = ("status", "logs", "scale", "inject", "break-glass")
        return " ".join(right for right in asked if allows(DEFAULT, person, right, **where))

    assert (rights(cluster="staging"), rights(), rights(team="payments")) == (in_staging, in_prod, on_own_team_in_prod)


def test_text_after_a_star_still_counts():
    rule = "p, *, *, *, *-canary, *, *, allow"
    assert allows(rule, namespace="web-canary")
    assert not allows(rule, namespace="db")


def test_a_dot_is_only_a_dot():
    rule = "p, *, *, eu.prod, *, *, *, allow"
    assert allows(rule, cluster="eu.prod")
    assert not allows(rule, cluster="euxprod")


def test_a_deny_on_star_crosses_a_slash_and_outweighs_an_allow():
    assert allows(DEFAULT, cluster="arn:eks/prod")
    assert not allows(f"{DEFAULT}p, staff:00123, *, *, *, *, restart, deny", cluster="arn:eks/prod")


def test_a_deny_on_one_role_binds_someone_who_has_another_too():
    both = Person(id="E1", roles=("developer", "sre-admin"))
    assert not allows(f"{DEFAULT}p, role:developer, prod, *, *, *, restart, deny", both)


@pytest.mark.parametrize("staff_id", ["sre-admin", "role:sre-admin", "*"])
def test_an_id_that_is_a_roles_name_does_not_get_that_role(staff_id):
    assert not allows(DEFAULT, Person(id=staff_id, roles=("viewer",)))


def test_a_service_without_a_team_is_nobodys_own():
    assert not allows(DEFAULT, Person(id="E1", roles=("tech-lead",), teams=("", "own")), team="")


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("p, *, *, *, *, *, restart, Deny", "allow or deny, not Deny"),
        ("p, developer, *, *, *, *, restart, deny", "developer is not \\*, staff:ID"),
        ("p, staff:123, *, *, *, *, restart, deny", "written staff:00123"),
        ("p, staff:E1|E2, *, *, *, *, restart, deny", "takes no pattern"),
        ("p, *, production, *, *, *, restart, deny", "production matches no env"),
        ("p, *, *, eu-prod, *, *, restart, deny", "eu-prod matches no cluster"),
        ("p, *, *, *, *, paymnts, restart, deny", "paymnts matches no team"),
        ("p, *, *, *, *, *, scale|restrat, deny", "restrat matches no action"),
        ("p, *, *, *, *, restart, deny", "write a rule as"),
        ("g, staff:E1, role:sre-admin", "write a rule as"),
    ],
)
def test_a_rule_that_would_silently_do_nothing_is_an_error_with_its_line(rule, cause):
    with pytest.raises(SetupError, match=f"rules.csv: line 2: .*{cause}"):
        allows(f"# a comment\n{rule}")


@pytest.mark.parametrize(
    ("rule", "ending"),
    [
        ("p, role:develper, *, *, *, *, scale, deny", "did you mean role:developer?"),
        ("p, viewer, *, *, *, *, scale, deny", "did you mean role:viewer?"),
        ("p, *, prdo, *, *, *, scale, deny", "did you mean prod?"),
        ("p, *, *, *, *, onw, scale, deny", "did you mean own?"),
        ("p, *, *, *, *, *, scale|restrat, deny", "did you mean restart?"),
        ("p, *, *, *, *, *, scale, dney", "did you mean deny?"),
        ("p, role:boss, *, *, *, *, scale, deny", "role:tech-lead, role:sre-admin"),
    ],
)
def test_a_misspelt_value_gets_a_suggestion_if_one_is_near(rule, ending):
    with pytest.raises(SetupError) as raised:
        allows(rule)
    assert str(raised.value).endswith(ending)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("model.conf", "[policy_effect]\ne = some(where (p.eft == allow))", "not a policy file"),
        ("freeze.yml", "", "not a policy file"),
        ("rules.csv", "", "no rules"),
        ("limits.yaml", "max_replica: 5", "max_replica: unknown key"),
        ("limits.yaml", "card_lifetime: soon", "card_lifetime: write a duration"),
        ("freezes.yaml", "- {name: x, from: '1:00', until: '2:00', clusters: [eu]}", "eu is not a configured cluster"),
        ("freezes.yaml", "- {name: x, from: '1:00', until: '2:00', services: [支付]}", "exact name"),
    ],
)
def test_a_policy_folder_that_would_mislead_does_not_load(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(SetupError, match=cause):
        load_policy(tmp_path, SITE, [ADMIN])


@pytest.mark.parametrize(("old", "new"), [("\n", "\r\n"), ("\n", ",,\n"), (",", ";"), (", ", "\t"), (", ", ",\t")])
def test_rules_saved_by_a_spreadsheet_read_the_same(tmp_path, old, new):
    (tmp_path / "rules.csv").write_bytes(DEFAULT.replace(old, new).encode("utf-8-sig"))
    assert load_policy(tmp_path, SITE, [ADMIN]) == load_policy(None, SITE, [ADMIN])


def test_threads_may_ask_at_once_even_when_a_collection_switches_between_them():
    rights = Rights(parse_rules(DEFAULT, "rules.csv", SITE, [ADMIN]).values(), [ADMIN])

    def ask(depth):
        return ask(depth - 1) if depth else all(rights.allows(ADMIN, "scale", SITE.places[0], "") for _ in range(20))

    thresholds = gc.get_threshold()
    gc.callbacks.append(lambda *_: time.sleep(0.0001))
    gc.set_threshold(50, 10**6, 10**6)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(ask, range(4)))
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.pop()


def test_people_share_a_verdict_only_if_no_rule_can_tell_them_apart(monkeypatch):
    lead = Person(id="denied", roles=("tech-lead",), teams=("payments",))
    others = [{"id": "first"}, {"id": "alike"}, {"id": "teamless", "teams": ()}, {"id": "viewer", "roles": ("viewer",)}]
    staff, asked = [lead, *(lead.but(**changes) for changes in others)], set()
    rules = parse_rules(DEFAULT + "\np, staff:denied, *, *, *, *, scale, deny", "rules.csv", SITE, staff)
    ask = Rights._ask_casbin
    monkeypatch.setattr(Rights, "_ask_casbin", lambda rights, who, *rest: asked.add(who) or ask(rights, who, *rest))
    rights, place = Rights(rules.values(), staff), Place(env="prod", cluster="eu.prod", namespace="db")
    assert [person.id for person in staff if rights.allows(person, "scale", place, "payments")] == ["first", "alike"]
    assert asked == {"staff:denied", "staff:first", "staff:teamless", "staff:viewer"}
