"""Loads the configuration file, and checks that its parts fit together."""

import os
import re
from collections.abc import Iterator
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr

from bot.config.documents import parse_yaml, read_text, validate
from bot.config.errors import SetupError, did_you_mean, is_typo_of, named
from bot.config.kubeconfig import join_files, split_files
from bot.config.llm import LlmSettings
from bot.config.site import Site
from bot.model.base import Json
from bot.model.redaction import redact

OWN_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")


def _address(value: object) -> tuple[str, int]:
    match = re.fullmatch(r"(?:\[?([^\s\[\]/]+?)\]?:)?(\d{1,5})", str(value))
    if not match or int(match[2]) > 65535:
        raise ValueError("write it as HOST:PORT, such as 127.0.0.1:8080")
    return match[1] or "127.0.0.1", int(match[2])


def _url(*schemes: str, ends_password: str = "@/?#") -> AfterValidator:
    def check(url: SecretStr) -> SecretStr:
        if re.split(r"\+|://", url.get_secret_value())[0] not in schemes:
            raise ValueError(f"it has to begin with {schemes[0]}://")
        # A piece of the password would be taken for the host or the port, and be shown in the error about that.
        if re.search(rf"://[^:/]*:[^@]*[{ends_password}].*@", url.get_secret_value()):
            escapes = ", ".join(f"{sign} as %{ord(sign):X}" for sign in ends_password)
            raise ValueError(f"in its password, write {escapes}")
        return url

    return AfterValidator(check)


Address = Annotated[tuple[str, int], BeforeValidator(_address, json_schema_input_type=str)]


class Config(Site):
    listen: Address = Field(default="127.0.0.1:8080", validate_default=True)
    data_dir: Path = Path("data")
    database_url: Annotated[SecretStr, _url("postgresql", "postgres", ends_password="@")] | None = None
    redis_url: Annotated[SecretStr, _url("redis", "rediss", "unix")] | None = None
    heartbeat_url: Annotated[SecretStr, _url("https", "http")] | None = None
    workers: int = Field(2, ge=1, le=16)
    policies: Path | None = None
    skills: Path | None = None
    llm: LlmSettings | None = None
    staff: Any
    """A list of people or the path of a CSV file, which `staff.py` checks."""
    chat: dict[str, Json | None]
    """Each adapter checks its own part."""

    @property
    def own_skills(self) -> Path:
        return self.skills or self.data_dir / "skills"

    @property
    def sqlite_file(self) -> Path:
        return self.data_dir / "muster.db"

    @property
    def lacks_database(self) -> bool:
        """Whether the SQLite file is yet to be made. Connecting to it would create it."""
        return not self.database_url and not self.sqlite_file.is_file()

    @property
    def store_url(self) -> str:
        return self.database_url.get_secret_value() if self.database_url else f"sqlite:///{self.sqlite_file}"


def load_config(file: Path) -> Config:
    tree = parse_yaml(read_text(file), file, os.environ)
    if not isinstance(tree, dict):
        raise SetupError(f"{file}: this should hold keys such as clusters, staff and chat")
    # A key with nothing after it, as when all its entries are commented out, counts as absent.
    config = validate(Config, {key: value for key, value in tree.items() if value is not None}, file)
    _check(config, file)
    return _with_paths_beside(config, file)


def _check(config: Config, file: Path) -> None:
    if problems := list(_unknown_adapters(config)) or [*_bad_references(config), *_contents_for_paths(config, file)]:
        raise SetupError("\n".join(f"{file}: {key}: {cause}" for key, cause in problems))


def _unknown_adapters(config: Config) -> Iterator[tuple[str, str]]:
    if not config.chat:
        yield "chat", "configure at least one platform"
    platforms = adapter_names("chat")
    for name in sorted(config.chat.keys() - platforms):
        there_are = f"; there are: {', '.join(platforms)}"
        yield f"chat.{name}", f"no such adapter is installed{did_you_mean(name, platforms) or there_are}"
    engines = ["native", *adapter_names("engine")]
    if config.faults.engine not in engines:
        yield "faults.engine", f"it is one of {', '.join(engines)}{did_you_mean(config.faults.engine, engines)}"


def _bad_references(config: Config) -> Iterator[tuple[str, str]]:
    channels = {f"channels.{name}": name for name in config.channels} | {"admin_channel": config.admin_channel}
    channels |= {f"drills.{index}.announce": entry.announce for index, entry in enumerate(config.drills)}
    channels["alerts.announce"] = config.alerts.announce if config.alerts else None
    for key, channel in channels.items():
        if channel and (platform := channel.partition(":")[0]) not in config.chat:
            # What stands before a colon in a token or an address is a piece of it.
            is_platform = is_typo_of(platform, adapter_names("chat"))
            shown = platform if is_platform else "its platform"
            yield key, f"{shown} is not configured under chat{did_you_mean(platform, config.chat)}"
    names = [entry.name.lower() for entry in config.drills]
    for index, name in enumerate(names):
        if name in names[:index]:
            yield f"drills.{index}.name", f"two are called {named(name)}"
    own = OWN_NAMESPACE.read_text().strip() if OWN_NAMESPACE.is_file() else None
    for name, cluster in config.clusters.items():
        if cluster.kubeconfig is None and own in cluster.namespaces:
            yield f"clusters.{name}.namespaces", f"Muster never works in its own namespace, {own}"


def _contents_for_paths(config: Config, file: Path) -> Iterator[tuple[str, str]]:
    """Find a file's content where its path belongs, which the error about the missing file would show."""
    given = {"staff": config.staff, "policies": config.policies, "llm.prompt": config.llm and config.llm.prompt}
    for name, cluster in config.clusters.items():
        given |= {f"clusters.{name}.{key}": value for key, value in cluster if isinstance(value, Path)}
    for key, value in given.items():
        text = str(value) if isinstance(value, str | Path) else ""
        is_content = re.search(r"\n|[\w+=]{100}", text) or redact(text) != text
        if is_content and not any(map(os.path.exists, split_files(text, file.parent))):
            yield key, "write the path of a file here, and not what it holds"


def _with_paths_beside(config: Config, file: Path) -> Config:
    """Resolve relative paths against the file's folder, so that the working directory makes no difference."""

    def beside(path: Path | None) -> Path | None:
        return path and file.absolute().parent / path.expanduser()

    clusters = {}
    for name, cluster in config.clusters.items():
        files = {key: beside(value) for key, value in cluster if isinstance(value, Path)}
        files["kubeconfig"] = cluster.kubeconfig and join_files(split_files(cluster.kubeconfig, file.parent))
        clusters[name] = cluster.model_copy(update=files)
    staff = beside(Path(config.staff)) if isinstance(config.staff, str) else config.staff
    paths = {key: beside(getattr(config, key)) for key in ("data_dir", "policies", "skills", "game_days")}
    if llm := config.llm:
        candidate = llm.candidate and llm.candidate.model_copy(update={"prompt": beside(llm.candidate.prompt)})
        llm = llm.model_copy(update={"prompt": beside(llm.prompt), "candidate": candidate})
    return config.model_copy(update={"clusters": clusters, "staff": staff, "llm": llm, **paths})


def adapter_names(group: str) -> list[str]:
    return sorted(entry_points(group=f"muster.{group}").names)


@cache
def adapter(group: str, name: str) -> Any:
    """Import an adapter by its entry point."""
    installed = entry_points(group=f"muster.{group}")
    if name not in installed.names:
        raise SetupError(f"no such adapter is installed; there are: {', '.join(sorted(installed.names))}")
    return installed[name].load()
