"""What the core knows about one installation: its places, services and channels."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, SecretStr, model_validator

from bot.config.errors import did_you_mean, named
from bot.config.fields import HeaderValue, OneOrMore, Zone
from bot.model.base import Env, Frozen, Place, Seconds
from bot.model.checks import Bound
from bot.model.message import ChannelName, Conversation, conversation_of
from bot.model.probe import ProbeSettings
from bot.model.schedule import Cron, DrillEntry


def _namespace(name: str) -> str:
    if name in ("kube-system", "kube-public", "kube-node-lease"):
        raise ValueError(f"Muster never works in {name}")
    if not re.fullmatch(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?", name):
        raise ValueError("write each namespace's exact name, in small letters, digits and hyphens")
    return name


Namespace = Annotated[str, AfterValidator(_namespace)]


def _host(address: str) -> str:
    if not re.fullmatch(r"[a-z0-9]([-a-z0-9.]*[a-z0-9])?(:[0-9]{1,5})?", address):
        raise ValueError("write a Service's name or a host, with a port if you like: stock, db.data:5432")
    return address


Host = Annotated[str, AfterValidator(_host)]


class ClusterSettings(Frozen):
    env: Env
    namespaces: Annotated[OneOrMore[Namespace], Field(min_length=1)]
    aliases: OneOrMore[str] = ()
    kubeconfig: Path | None = None
    context: str | None = None
    node_faults: bool = True
    prometheus_url: SecretStr | None = None
    prometheus_token: HeaderValue | None = None
    prometheus_token_file: Path | None = None
    prometheus_headers: dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")], HeaderValue] = {}
    prometheus_ca_file: Path | None = None

    @model_validator(mode="after")
    def _prometheus_has_an_address(self) -> Self:
        given = [key for key, value in self if key.startswith("prometheus_") and value]
        if given and not self.prometheus_url:
            raise ValueError(f"{given[0]} needs prometheus_url")
        return self


class ServiceSettings(Frozen):
    aliases: OneOrMore[str] = ()
    team: str = ""
    depends_on: OneOrMore[Host] = ()
    halt: tuple[Bound, ...] = ()
    probe: ProbeSettings | None = None


class ChannelSettings(Frozen):
    cluster: str | None = None
    logs: bool = False


class FaultSettings(Frozen):
    image: str = ""
    engine: str = "native"


class AlertSettings(Frozen):
    token: Annotated[SecretStr, Field(min_length=1)]
    announce: ChannelName


class Site(Frozen):
    timezone: Zone = ZoneInfo("UTC")
    clusters: Annotated[dict[str, ClusterSettings], Field(min_length=1)]
    services: dict[str, ServiceSettings] = {}
    channels: dict[ChannelName, ChannelSettings] = {}
    admin_channel: ChannelName | None = None
    faults: FaultSettings = FaultSettings()
    drills: tuple[DrillEntry, ...] = ()
    game_days: Path | None = None
    alerts: AlertSettings | None = None
    keep_messages: Annotated[Seconds, Field(ge=7 * 86400)] = 30 * 86400
    digest: Cron = "0 9 * * mon"

    @model_validator(mode="after")
    def _channels_name_known_clusters(self) -> Self:
        for name, channel in self.channels.items():
            if channel.cluster is not None and channel.cluster not in self.clusters:
                near = did_you_mean(channel.cluster, self.clusters)
                raise ValueError(f"channels.{name}.cluster: {named(channel.cluster)} is not under clusters{near}")
        return self

    @property
    def places(self) -> list[Place]:
        return [
            Place(env=cluster.env, cluster=name, namespace=namespace)
            for name, cluster in self.clusters.items()
            for namespace in dict.fromkeys(cluster.namespaces)
        ]

    @property
    def admins(self) -> Conversation | None:
        return conversation_of(self.admin_channel) if self.admin_channel else None

    def channel(self, conversation: Conversation) -> ChannelSettings:
        return self.channels.get(f"{conversation.platform}:{conversation.channel}", ChannelSettings())

    def bounds_of(self, service: str) -> tuple[Bound, ...]:
        return self.services.get(service, ServiceSettings()).halt

    def probe_of(self, service: str) -> ProbeSettings | None:
        return self.services.get(service, ServiceSettings()).probe

    def dependencies_of(self, service: str) -> Sequence[str]:
        return self.services[service].depends_on if service in self.services else ()

    def team_of(self, service: str) -> str:
        return self.services.get(service, ServiceSettings()).team
