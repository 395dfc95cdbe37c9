"""Lists the differences between two versions of an object, or two pod templates, with their secrets masked."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from bot.model.base import Json
from bot.model.change import Difference
from bot.model.kube import CUT_MARK, RESTARTED_AT, TEMPLATE, KubeObject, cut_value, dig
from bot.model.masking import masked_setting

LONGEST_VALUE = 500
RESTART = "restartedAt"
"""The field that `kubectl rollout restart` sets."""
_BOOKKEEPING = (
    "muster/", "kubectl.kubernetes.io/last-applied", "meta.helm.sh/", "argocd.argoproj.io/", "field.cattle.io/",
    "cloud.google.com/neg-status",
)  # fmt: skip
# The keys below these are chosen by people, and so may say that the value is a secret.
_NAMED_BY_PEOPLE = ("env", "data", "annotations", "httpHeaders")
_LIST_KEYS = ("mountPath", "name")


class Field(NamedTuple):
    name: str
    """As people write it."""
    path: tuple[str, ...]
    """As `managedFields` writes it."""
    key: str = ""
    """The last part of its name. Empty for an item of a list."""
    label: str = ""
    """The name that people gave it, if it is a variable or the like."""

    def below(self, key: str) -> "Field":
        label = key if self.key in _NAMED_BY_PEOPLE else ""
        return Field(f"{self.name}.{key}".removeprefix("."), (*self.path, f"f:{key}"), key, label)

    def item(self, list_key: str, name: str) -> "Field":
        path = (*self.path, "k:" + json.dumps({list_key: name}, separators=(",", ":")))
        label = name if self.key in _NAMED_BY_PEOPLE else ""
        return Field(f"{self.name}.{name}" if self.key == "env" else f"{self.name}[{name}]", path, "", label)


Found = tuple[Field, Difference]


def object_differences(old: KubeObject, new: KubeObject) -> Iterator[Found]:
    """Compare what people set. Labels and annotations count only where they do something: on pods and on a Service."""
    specs = ({key: value for key, value in (each["spec",] or {}).items() if key != "template"} for each in (old, new))
    yield from _compare(Field("", ("f:spec",)), *specs)
    yield from _compare_templates(old[TEMPLATE], new[TEMPLATE])
    yield from _compare(Field("data", ("f:data",), "data"), old["data",], new["data",])
    if new.kind == "Service":
        annotations = Field("annotations", ("f:metadata", "f:annotations"), "annotations")
        yield from _compare(annotations, _of_people(old.annotations), _of_people(new.annotations))


def template_differences(old: Json, new: Json) -> list[Difference]:
    return [difference for _, difference in _compare_templates(old, new)]


def _compare_templates(old: Json | None, new: Json | None) -> Iterator[Found]:
    template = Field("template", ("f:spec", "f:template"))
    yield from _compare(template.below("spec")._replace(name=""), dig(old, "spec"), dig(new, "spec"))
    metadata = template.below("metadata")._replace(name=template.name)
    labels = [dig(each, "metadata", "labels") for each in (old, new)]
    annotations = [_of_people(dig(each, "metadata", "annotations")) for each in (old, new)]
    restarts = [each.pop(RESTARTED_AT, None) for each in annotations]
    yield from _compare(metadata.below("labels"), *labels)
    yield from _compare(metadata.below("annotations"), *annotations)
    yield from _compare(metadata.below("annotations").below(RESTARTED_AT)._replace(name=RESTART), *restarts)


def _of_people(annotations: dict[str, str] | None) -> dict[str, str]:
    return {key: text for key, text in (annotations or {}).items() if not key.startswith(_BOOKKEEPING)}


def _compare(field: Field, old: Any = None, new: Any = None) -> Iterator[Found]:
    if old == new or (old in (None, {}, []) and new in (None, {}, [])):
        return
    if _is_one_value(field, old, new):
        yield field, _difference(field, old, new)
    elif isinstance(old or new, dict):
        for key in (old or {}) | (new or {}):
            yield from _compare(field.below(key), dig(old, key), dig(new, key))
    elif list_key := _list_key(old or [], new or []):
        before, after = ({item[list_key]: item for item in items or ()} for items in (old, new))
        for name in before | after:
            yield from _compare(field.item(list_key, name), before.get(name), after.get(name))
    else:
        yield field, _difference(field, old, new)


def _is_one_value(field: Field, old: Any, new: Any) -> bool:
    """Whether a field is shown whole. So is a probe, or an item such as a container, that has come or gone."""
    if None in (old, new) and (field.path[-1].startswith("k:") or field.key.endswith("Probe")):
        return True
    return bool(field.label) or field.key in ("selector", "ports") or not isinstance(old or new, dict | list)


def _list_key(*lists: list[Any]) -> str | None:
    """The key that tells the items of each list apart, if there is one."""
    for key in _LIST_KEYS:
        if all(len({dig(item, key) for item in items} - {None}) == len(items) for items in lists):
            return key
    return None


def _difference(field: Field, old: Any, new: Any) -> Difference:
    plain = [None if value is None else _text(field, value) for value in (old, new)]
    before, after = shown = [text and _masked(field, text) for text in plain]
    if before and after and "\n" in before + after and before != after:
        before, after = _differing_lines(before, after)
    before, after = near_difference(before, after, LONGEST_VALUE)
    can_be_put_back = field.name in ("selector", "ports") or field.path[0] == "f:data"
    exact = (old, new) if can_be_put_back and shown == plain else None
    return Difference(field=field.name, before=before, after=after, exact=exact)


def _masked(field: Field, text: str) -> str:
    if field.key == "image" and not field.label:  # its digest would pass for a secret
        return text
    # The digest of a cut value might give a secret away.
    kept, was_cut, _ = (text if CUT_MARK in text else cut_value(text)).partition(CUT_MARK)
    return masked_setting(field.label, kept) + ("\n…" if was_cut else "")


def _text(field: Field, value: Any) -> str:
    if isinstance(value, str):
        return value
    if field.name == "selector":
        return ",".join(f"{key}={label}" for key, label in value.items())
    if field.name == "ports":
        return ", ".join(map(_port, value))
    if field.label:
        return _variable(value)
    if isinstance(image := dig(value, "image"), str):  # a whole container
        return image
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " ".join(value)
    if field.key == "env":  # with a name twice
        return "\n".join(f"{variable['name']}={_variable(variable)}" for variable in value)
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)


def _port(port: Json) -> str:
    """As `http 80:8080`, and whatever else is not the default."""
    rest = {key: value for key, value in port.items() if value != "TCP"}
    name, number = rest.pop("name", ""), rest.pop("port", "")
    numbers = f"{number}:{rest.pop('targetPort', number)}"
    return " ".join([name, numbers, *(f"{key}={value}" for key, value in rest.items())]).strip()


def _variable(variable: Json) -> str:
    """Its value, or where that comes from, as `(configMapKeyRef cart pool)`."""
    for source, reference in (variable.get("valueFrom") or {}).items():
        names = [reference[key] for key in ("name", "key", "fieldPath", "resource") if key in reference]
        return f"({' '.join([source, *names])})"
    return str(variable.get("value", ""))


def _differing_lines(before: str, after: str) -> tuple[str, str]:
    old, new = before.split("\n"), after.split("\n")
    edits = [edit for edit in SequenceMatcher(None, old, new).get_opcodes() if edit[0] != "equal"]
    removed = [line for _, start, end, _, _ in edits for line in old[start:end]]
    added = [line for _, _, _, start, end in edits for line in new[start:end]]
    return "\n".join(removed), "\n".join(added)


def near_difference(before: str | None, after: str | None, longest: int) -> tuple[str | None, str | None]:
    """Cut two long values to the part where they begin to differ."""
    old, new = before or "", after or ""
    shared = next((index for index in range(len(old) + 1) if old[index : index + 1] != new[index : index + 1]), 0)
    start = max(0, shared - longest // 3) if max(len(old), len(new)) > longest else 0

    def cut(text: str) -> str:
        return f"{'…' if start else ''}{text[start : start + longest]}{'…' if text[start + longest :] else ''}"

    return before and cut(before), after and cut(after)
