"""Finds the hosts and ports that a workload names: in its variables, arguments and ConfigMaps, or in its log."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from bot.model.base import Json
from bot.model.kube import KubeObject, dig
from bot.model.redaction import redact

_LABEL = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_HOST = rf"(?:[a-z](?:[a-z0-9-]{{0,61}}[a-z0-9])?(?:\.{_LABEL}){{0,6}}|\d{{1,3}}(?:\.\d{{1,3}}){{3}})"
_PORT = r"(?P<port>[1-9]\d{1,4})(?![\w@-]|\.\d)"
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
_NEVER_CALLED = re.compile(r"(?i)no_proxy|allowed_hosts|cors|origin|(?:auth|login|credentials?)$")
# What nginx's errors and an access log tell of the request that came in.
_OF_THE_REQUEST = re.compile(r'\b(?:server|host|referr?er|request): "?[^,]*|(?<=" \d{3} ).*')
_NO_HOST = re.compile(
    r"localhost|127\.[\d.]+|0\.0\.0\.0|true|false|none|null"
    r"|.+\.(?:go|py|java|scala|groovy|clj|kt|[cm]?js|[jt]sx|ts|rb|rs|php|cs|c|cc|cpp|h|exs?|erl|lua)"
)
_REFERENCE = re.compile(r"\$[({]?(\w+)[)}]?")
_LISTENS_ON = re.compile(r"(?i)(?: -[lp]+ ?|port[= ]|listen\w{0,20}[= ](?:on )?|(?:0\.0\.0\.0|[= ]):)(\d{2,5})\b")
PROBES = ("readinessProbe", "livenessProbe", "startupProbe")
LONGEST_VALUE = 16384


class Address(NamedTuple):
    host: str
    port: int | None = None

    def __str__(self) -> str:
        return f"{self.host}:{self.port}" if self.port else self.host

    @property
    def is_numeric(self) -> bool:
        return self.host.replace(".", "").isdecimal()


class Setting(NamedTuple):
    """One value that a container is given."""

    key: str
    """The name of the variable or of the ConfigMap's key. Empty for a command line."""
    value: str
    config_map: str = ""
    by_name: bool = True
    """False if it came with a whole ConfigMap, which may hold settings for other workloads too."""
    item: str = ""
    """The ConfigMap's key, if it was picked by name."""

    @property
    def addresses(self) -> tuple[Address, ...]:
        return _configured(self.key, self.value)


@lru_cache(maxsize=16384)
def _configured(key: str, value: str) -> tuple[Address, ...]:
    if _NEVER_CALLED.search(key):
        return ()
    if _HOLDS_A_HOST.search(key) and re.fullmatch(_HOST, value):
        return () if _NO_HOST.fullmatch(value) else (Address(value),)
    if not addresses_in(value):
        return ()
    aliases = re.findall(r"\bupstream (\S+) ?\{", value)  # nginx's own names for groups of servers
    # Part of a password can look like an address, and addresses are shown.
    _, _, masked = redact(f"{key}={value}").partition("=")
    return tuple(address for address in addresses_in(masked) if address.host not in aliases or address.port)


def called_in(line: str) -> list[Address]:
    """The addresses in an error line, without those of the request that was being served."""
    is_of_a_server = "client: " in line or " HTTP/1." in line or " HTTP/2" in line
    return addresses_in(_OF_THE_REQUEST.sub("", line) if is_of_a_server else line)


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


def command_line(container: Json) -> str:
    return " ".join([*(container.get("command") or ()), *(container.get("args") or ())])


def declared_ports(container: Json) -> list[int]:
    return [port["containerPort"] for port in container.get("ports") or ()]


def ports_of(container: Json) -> list[int]:
    """The ports that a container declares, or that its command line or its `PORT` tells it to listen on."""
    variables = [
        f"port={each.get('value')}"
        for each in container.get("env") or ()
        if each["name"].upper() in ("PORT", "HTTP_PORT", "SERVER_PORT", "LISTEN_PORT")
    ]
    told = " ".join(["", command_line(container), *variables])
    return list(dict.fromkeys([*declared_ports(container), *_ports_told(told)]))


@lru_cache(maxsize=4096)
def _ports_told(command: str) -> tuple[int, ...]:
    return tuple(map(int, _LISTENS_ON.findall(command)))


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
            reference = variable.get("valueFrom", {}).get("configMapKeyRef") or {}
            key, name, item = variable["name"], reference.get("name", ""), reference.get("key", "")
            value = _expanded(variable.get("value") or data(name).get(item, ""), variables)
            variables[key] = Setting(key, value, name, item=item)
        yield from variables.values()
        yield Setting("", _expanded(command_line(container), variables))
    for name, keys in mounted_config_maps(spec):
        for key, value in data(name).items():
            if not keys or key in keys:
                yield Setting(key, value, name, by_name=bool(keys), item=key)


def mounted_config_maps(spec: Json) -> Iterator[tuple[str, list[str]]]:
    """Each ConfigMap's name, and its keys if only some are mounted."""
    for volume in spec.get("volumes") or ():
        for source in (volume, *(dig(volume, "projected", "sources") or ())):
            if mounted := source.get("configMap"):
                yield mounted.get("name", ""), [item["key"] for item in mounted.get("items") or ()]


def _expanded(text: str, variables: Mapping[str, Setting]) -> str:
    """Fill in `$(NAME)`, and a script's `$NAME`, where the variable is short enough to be part of an address."""

    def value(reference: re.Match[str]) -> str:
        known = variables.get(reference[1])
        return known.value if known and known.by_name and 0 < len(known.value) < 256 else reference[0]

    return _REFERENCE.sub(value, text) if "$" in text else text
