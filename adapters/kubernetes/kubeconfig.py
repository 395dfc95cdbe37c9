"""Reads one context from kubeconfig files as kubectl does, and refuses what Muster cannot honour."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, model_validator
from urllib3.util import parse_url

from bot.config.documents import load_as_written
from bot.config.errors import SetupError, is_name
from bot.config.kubeconfig import merged, split_files
from bot.model.base import Json
from bot.model.redaction import redact

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


def _existing_file(path: Path, info: ValidationInfo) -> Path:
    assert isinstance(info.context, Path)
    if not os.access(file := info.context / path, os.R_OK) or file.is_dir():
        # A token or a key is easily pasted where its file's name belongs.
        is_path = all(map(is_name, path.parts))
        raise ValueError(f"{file if is_path else 'the file that it names'} cannot be read")
    return file


File = Annotated[Path, AfterValidator(_existing_file)]
"""Relative to the kubeconfig that names it."""


def _address(url: str) -> str:
    try:
        parse_url(url)
    except ValueError:  # its text quotes the address, which may hold a password
        raise ValueError("this is not a valid address; in a password, write / as %2F, ? as %3F and # as %23") from None
    return url


class _Section(BaseModel):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"), coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, section: Any) -> Any:
        """Drop blank keys. kubectl writes `env: null` and `token: ""` for what is not set."""
        if not isinstance(section, dict):
            return section
        return {key: value for key, value in section.items() if value not in (None, "")}


class Server(_Section):
    server: Annotated[str, Field(pattern=r"^https?://"), AfterValidator(_address)]
    certificate_authority: File | None = None
    certificate_authority_data: str | None = None
    insecure_skip_tls_verify: bool = False
    tls_server_name: str | None = None
    proxy_url: Annotated[str, AfterValidator(_address)] | None = None
    extensions: list[Json] = []


class Variable(_Section):
    name: str
    value: str = ""


class Plugin(_Section):
    command: str
    args: list[str] = []
    env: list[Variable] = []
    api_version: str = Field(alias="apiVersion")
    interactive_mode: str = Field("", alias="interactiveMode")
    provide_cluster_info: bool = Field(False, alias="provideClusterInfo")
    install_hint: str = Field("", alias="installHint")

    @model_validator(mode="after")
    def _can_be_run(self, info: ValidationInfo) -> "Plugin":
        assert isinstance(info.context, Path)
        if os.sep in self.command:
            self.command = str(info.context / self.command)
        if shutil.which(self.command) is None:
            missing = f"the plug-in {redact(self.command)} is not installed."
            raise ValueError(" ".join([missing, *self.install_hint.split()]))
        if self.interactive_mode == "Always":
            raise ValueError(f"the plug-in {self.command} needs a terminal, and Muster runs without one")
        return self


class User(_Section):
    token: str | None = None
    token_file: File | None = Field(None, alias="tokenFile")
    username: str | None = None
    password: str = ""
    client_certificate: File | None = None
    client_certificate_data: str | None = None
    client_key: File | None = None
    client_key_data: str | None = None
    exec: Plugin | None = None
    auth_provider: Json | None = None
    as_user: str | None = Field(None, alias="as")
    as_uid: str | None = None
    as_groups: list[str] = []
    as_user_extra: dict[str, list[str]] = {}

    @property
    def has_certificate(self) -> bool:
        return bool(self.client_certificate or self.client_certificate_data)

    @model_validator(mode="after")
    def _can_be_honoured(self) -> "User":
        if self.auth_provider:
            raise ValueError("auth-provider is not supported; use its exec plug-in, a token or a certificate")
        if (self.as_uid or self.as_groups or self.as_user_extra) and not self.as_user:
            raise ValueError("as-uid, as-groups and as-user-extra need `as`, the user to impersonate")
        if self.has_certificate and not (self.client_key or self.client_key_data):
            raise ValueError("its client certificate has no client-key")
        return self


@dataclass(frozen=True, repr=False)
class Context:
    name: str | None
    server: Server
    user: User
    sources: tuple[Path, ...] = ()
    """The kubeconfig files that it was read from."""

    @property
    def files(self) -> list[Path]:
        """Every file that a rotation of its credentials may replace."""
        user = self.user
        named = (self.server.certificate_authority, user.token_file, user.client_certificate, user.client_key)
        return [*self.sources, *filter(None, named)]


def load_context(kubeconfig: Path | None, name: str | None) -> Context:
    """Read a context from one file, or several as in KUBECONFIG. With none, use the pod's service account."""
    try:
        return _in_cluster() if kubeconfig is None else _from_files(kubeconfig, name)
    except ValueError as error:
        source = kubeconfig or "no kubeconfig is set, and the in-cluster credentials"
        raise SetupError(f"{source} cannot be loaded: {error}") from None


def _in_cluster() -> Context:
    host, port = os.environ.get("KUBERNETES_SERVICE_HOST"), os.environ.get("KUBERNETES_SERVICE_PORT")
    if not (host and port):
        raise ValueError("Service host/port is not set.")
    server = {"server": f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}"}
    return Context(
        None,
        _validated(Server, server | {"certificate-authority": "ca.crt"}, SERVICE_ACCOUNT, "the service account"),
        _validated(User, {"tokenFile": "token"}, SERVICE_ACCOUNT, "the service account"),
    )


def _from_files(kubeconfig: Path, name: str | None) -> Context:
    sources = tuple(split_files(kubeconfig))
    # As in KUBECONFIG, a file that is absent is passed over.
    documents = {file: _read(file) for file in [file for file in sources if file.exists()] or sources}
    contexts, servers, users = (merged(documents, section) for section in ("context", "cluster", "user"))
    if not contexts:
        raise ValueError("it has no context")
    # Never the current context: that is whatever someone last switched to, and could make "staging" mean prod.
    if name is None and len(contexts) == 1:
        (name,) = contexts
    if name not in contexts:
        raise SetupError(f"set `context` to one of those in {kubeconfig}: {', '.join(contexts)}")
    server, user = contexts[name].text("cluster"), contexts[name].text("user")
    if server not in servers:
        raise ValueError(f"it has no cluster {server}, which the context {name} names")
    if user and user not in users:
        raise ValueError(f"it has no user {user}, which the context {name} names")
    return Context(
        name,
        _validated(Server, servers[server].settings, servers[server].file.parent, f"cluster {server}"),
        _validated(User, users[user].settings, users[user].file.parent, f"user {user}")
        if user
        else User.model_validate({}),
        sources,
    )


def _read(file: Path) -> object:
    try:
        return load_as_written(file.read_bytes())
    except OSError as error:
        raise ValueError(f"{file.name}: {error.strerror}") from None
    except ValueError as error:
        raise ValueError(f"{file.name} is {error}") from None


S = TypeVar("S", bound=_Section)


def _validated(shape: type[S], section: object, folder: Path, label: str) -> S:
    try:
        return shape.model_validate(section, context=folder)
    except ValidationError as error:
        first = error.errors()[0]
        key, cause = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
        raise ValueError(": ".join(filter(None, (label, key, cause)))) from None
