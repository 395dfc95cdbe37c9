"""Label and field selectors, as text in a query and as objects in a spec."""

import re

from adapters.practice.namespace import bad_request
from bot.model.base import Json
from bot.model.kube import dig

COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^(]*\))")
EXISTENCE = re.compile(r"(!?)\s*([\w./-]+)")
COMPARISON = re.compile(r"([\w./-]+)\s*(==|=|!=)\s*([\w.-]*)")
MEMBERSHIP = re.compile(r"([\w./-]+)\s+(in|notin)\s*\(([\w.,\s-]*)\)")

SELECTABLE_FIELDS = {
    "Event": {"type", "reason", *(f"involvedObject.{key}" for key in ("kind", "name", "namespace", "uid"))},
    "Pod": {"spec.nodeName", "status.phase"},
}


def parse_labels(text: str) -> Json:
    terms = COMMA_OUTSIDE_BRACKETS.split(text) if text else []
    return {"matchExpressions": [_requirement(term.strip()) for term in terms]}


def matches_labels(selector: Json, body: Json) -> bool:
    labels = body["metadata"].get("labels", {})
    exact = selector.get("matchLabels", {}).items() <= labels.items()
    return exact and all(_holds(term, labels.get(term["key"])) for term in selector.get("matchExpressions", ()))


def parse_fields(kind: str, text: str) -> list[Json]:
    terms: list[Json] = parse_labels(text)["matchExpressions"]
    for term in terms:
        if term["key"] not in {"metadata.name", "metadata.namespace", *SELECTABLE_FIELDS.get(kind, ())}:
            raise bad_request(f"field label not supported: {term['key']}")
    return terms


def matches_fields(terms: list[Json], body: Json) -> bool:
    return all(_holds(term, dig(body, *term["key"].split("."))) for term in terms)


def _requirement(term: str) -> Json:
    if found := EXISTENCE.fullmatch(term):
        return {"key": found[2], "operator": "DoesNotExist" if found[1] else "Exists"}
    if found := COMPARISON.fullmatch(term) or MEMBERSHIP.fullmatch(term):
        operator = "NotIn" if found[2] in ("!=", "notin") else "In"
        return {"key": found[1], "operator": operator, "values": [value.strip() for value in found[3].split(",")]}
    raise bad_request(f"unable to parse requirement: {term!r}")


def _holds(term: Json, value: str | None) -> bool:
    listed = value in term.get("values", ())
    outcomes = {"In": listed, "NotIn": not listed, "Exists": value is not None, "DoesNotExist": value is None}
    return outcomes[term["operator"]]
