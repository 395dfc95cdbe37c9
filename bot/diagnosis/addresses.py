"""Finds the hosts and ports that a workload names: in its variables, arguments and ConfigMaps, or in its log."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bot.model.base import Json
from bot.model.kube import KubeObject, dig

_LABEL = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_HOST = rf"(?:[a-z](?:[a-z0-9-]{{0,61}}[a-z0-9])?(?:\.{_LABEL}){{0,6}}|\d{{1,3}}(?:\.\d{{1,3}}){{3}})"
_PORT = r"(?P<port>[1-9]\d{1,4})(?![\w-]|\.\d)"
_NAMED = rf"(?P<host>{_HOST})"
_WORDS_FOR_A_HOST = "host(?:name)?|addr(?:ess)?|server|endpoint|upstream|backend"
_OPTIONS = r"(?: -\w+(?: \d+)?){0,4}"
_FORMS = [
    re.compile(form)
    for form in (
        rf"://(?:[^/\s@]{{0,200}}@)?{_NAMED}(?::{_PORT})?(?![\w$-])",
        # Java writes an address as `stock/10.0.0.7:8080`.
        rf"(?<![\w./$-]){_NAMED}(?:/[\d.]{{7,15}}|/<unresolved>)?:{_PORT}",
        rf"(?<![\w.-])(?P<host>{_LABEL}(?:\.{_LABEL}){{1,2}}\.svc)\b",
        rf"(?i:{_WORDS_FOR_A_HOST})s?[\"']? ?[=:] ?[\"']?{_NAMED}(?![\w:/$-])",
        rf"(?:\b(?:nc|ping){_OPTIONS}|nslookup|getent hosts| -h| --host) {_NAMED}(?![\w$-])",
    )
]
_NOT_RESOLVED = [
    re.compile(form)
    for form in (
        r"(?:lookup|bad address|ENOTFOUND|EAI_AGAIN|UnknownHostException:|resolve(?: host(?:name)?)?:?"
        rf"|host name|can't find|in upstream) \\?[\"']?{_NAMED}(?![\w-])",
        rf"(?<![\w.-]){_NAMED}:? (?:Name or service not known|could not be resolved)",
    )
]
_HOLDS_A_HOST = re.compile(rf"(?i)(?:{_WORDS_FOR_A_HOST}|url|uri|svc|service)s?$")
_OWN_ADDRESS = re.compile(r"(?i)no_proxy|allowed_hosts|cors|origin")
_NO_HOST = re.compile(
    r"localhost|127\.[\d.]+|0\.0\.0\.0|true|false|none|null|.+\.(?:go|py|java|js|ts|rb|rs|php|kt|cs|c|cc)"
)
_REFERENCE = re.compile(r"\$[({]?(\w+)[)}]?")
_LISTENS_ON = re.compile(r"(?i)(?: -[lp]+ ?|port[= ]|listen\w*[= ](?:on )?|(?:0\.0\.0\.0|[= ]):)(\d{2,5})\b")
PROBES = ("readinessProbe", "livenessProbe", "startupProbe")
LONGEST_VALUE = 16384


class Address(NamedTuple):
    host: str
    port: int | None = None

    def __str__(self) -> str:
        return f"{self.host}:{self.port}" if self.port else self.host


class Setting(NamedTuple):
    """One value that a container is given."""

    key: str
    """The name of the variable or of the ConfigMap's key. Empty for a command line."""
    value: str
    config_map: str = ""
    by_name: bool = True
    """False if it came with a whole ConfigMap, which may hold settings for other workloads too."""

    @property
    def addresses(self) -> list[Address]:
        if _OWN_ADDRESS.search(self.key):
            return []
        is_a_host = (
            _HOLDS_A_HOST.search(self.key) and re.fullmatch(_HOST, self.value) and not _NO_HOST.fullmatch(self.value)
        )
        if is_a_host:
            return [Address(self.value)]
        aliases = re.findall(r"\bupstream (\S+) ?\{", self.value)  # nginx's own names for groups of servers
        return [address for address in addresses_in(self.value) if address.host not in aliases or address.port]


def addresses_in(text: str) -> list[Address]:
    found = [_address(match) for form in _FORMS for match in form.finditer(text[:LONGEST_VALUE])]
    with_port = {address.host for address in found if address.port}
    useful = [each for each in found if not _NO_HOST.fullmatch(each.host) and (each.port or each.host not in with_port)]
    return list(dict.fromkeys(useful))


def unresolved_in(line: str) -> Address | None:
    """The name that a resolver's error is about."""
    matches = (match for form in _NOT_RESOLVED for match in form.finditer(line))
    return next((address for address in map(_address, matches) if not _NO_HOST.fullmatch(address.host)), None)


def _address(match: re.Match[str]) -> Address:
    port = match.groupdict().get("port")
    return Address(match["host"], int(port) if port else None)


def containers_of(spec: Json) -> list[Json]:
    return [*spec["containers"], *(spec.get("initContainers") or ())]


def declared_ports(container: Json) -> list[int]:
    return [port["containerPort"] for port in container.get("ports") or ()]


def ports_of(container: Json) -> list[int]:
    """The ports that a container declares, or that its command line or its `PORT` tells it to listen on."""
    variables = [
        f"port={each.get('value')}"
        for each in container.get("env") or ()
        if each["name"].upper() in ("PORT", "HTTP_PORT", "SERVER_PORT", "LISTEN_PORT")
    ]
    told = " ".join(["", *(container.get("command") or ()), *(container.get("args") or ()), *variables])
    return list(dict.fromkeys([*declared_ports(container), *map(int, _LISTENS_ON.findall(told))]))


def probed_port(probe: Json | None) -> int | str | None:
    return next(filter(None, (dig(probe, kind, "port") for kind in ("httpGet", "tcpSocket", "grpc"))), None)


def settings_of(spec: Json, config_maps: Mapping[str, KubeObject]) -> Iterator[Setting]:
    """All that a pod's containers are given, except what comes from Secrets."""

    def data(name: str | None) -> dict[str, str]:
        return (config_maps[name].body.get("data") or {}) if name and name in config_maps else {}

    for container in containers_of(spec):
        variables: dict[str, Setting] = {}
        for source in container.get("envFrom") or ():
            name = dig(source, "configMapRef", "name")
            variables |= {key: Setting(key, value, name, by_name=False) for key, value in data(name).items()}
        for variable in container.get("env") or ():
            reference = dig(variable, "valueFrom", "configMapKeyRef") or {}
            value = variable.get("value") or data(reference.get("name")).get(reference.get("key", ""), "")
            variables[variable["name"]] = Setting(
                variable["name"], _expanded(value, variables), reference.get("name", "")
            )
        yield from variables.values()
        yield Setting(
            "", _expanded(" ".join([*(container.get("command") or ()), *(container.get("args") or ())]), variables)
        )
    for name, keys in mounted_config_maps(spec):
        yield from (
            Setting(key, value, name, by_name=bool(keys)) for key, value in data(name).items() if key in (keys or [key])
        )


def mounted_config_maps(spec: Json) -> Iterator[tuple[str, list[str]]]:
    """Each ConfigMap's name, and its keys if only some are mounted."""
    for volume in spec.get("volumes") or ():
        for source in (volume, *(dig(volume, "projected", "sources") or ())):
            if mounted := source.get("configMap"):
                yield mounted["name"], [item["key"] for item in mounted.get("items") or ()]


def _expanded(text: str, variables: Mapping[str, Setting]) -> str:
    """Fill in `$(NAME)`, and a script's `$NAME`, where the variable is short enough to be part of an address."""

    def value(reference: re.Match[str]) -> str:
        known = variables.get(reference[1])
        return known.value if known and known.by_name and 0 < len(known.value) < 256 else reference[0]

    return _REFERENCE.sub(value, text)
