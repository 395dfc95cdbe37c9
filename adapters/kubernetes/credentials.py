"""Turns a kubeconfig's user into what a request presents: headers, and a client certificate."""

import json
import math
import os
import subprocess
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import quote

from adapters.kubernetes.kubeconfig import Context, Plugin, Server, User
from bot.model.base import Json
from bot.model.errors import ClusterError
from bot.model.kube import dig, epoch
from bot.model.redaction import redact

PLUGIN_TIMEOUT_S = 20
CERTIFICATE_FIELDS = {"client_certificate", "client_certificate_data", "client_key", "client_key_data"}

Headers = list[tuple[str, str]]


@dataclass(frozen=True, repr=False)
class Credentials:
    headers: Headers
    certificate: Json = field(default_factory=dict)
    """Under the keys of a kubeconfig's user."""
    expires_at: float = math.inf


def credentials_of(context: Context) -> Credentials:
    """Pick credentials in kubectl's order: a token file, a token, a password, and only then the plug-in."""
    user = context.user
    certificate = user.model_dump(mode="json", by_alias=True, exclude_none=True, include=CERTIFICATE_FIELDS)
    if user.token_file or user.token:
        return Credentials([_bearer(_token_of(user)), *_impersonation(user)], certificate)
    if user.username:
        basic = b64encode(f"{user.username}:{user.password}".encode()).decode()
        return Credentials([("Authorization", f"Basic {basic}"), *_impersonation(user)], certificate)
    if user.exec and not user.has_certificate:
        return _from_plugin(user.exec, context)
    return Credentials(_impersonation(user), certificate)


def _token_of(user: User) -> str:
    try:
        return user.token_file.read_text(errors="replace") if user.token_file else user.token or ""
    except OSError as error:
        raise ClusterError(f"{user.token_file}: {error.strerror}") from None


def _bearer(token: str) -> tuple[str, str]:
    # The API server takes an empty token for none, and http.client quotes a header that it refuses.
    if len(token.split()) != 1 or not token.isascii():
        raise ClusterError("the token is empty, or is not one word")
    return "Authorization", f"Bearer {token.strip()}"


def _impersonation(user: User) -> Headers:
    wanted = [("User", user.as_user), ("Uid", user.as_uid), *(("Group", group) for group in user.as_groups)]
    wanted += [(f"Extra-{quote(key, safe='')}", each) for key, values in user.as_user_extra.items() for each in values]
    # A header is sent as Latin-1, and the API server reads UTF-8.
    return [(f"Impersonate-{key}", value.encode().decode("latin-1")) for key, value in wanted if value]


def _from_plugin(plugin: Plugin, context: Context) -> Credentials:
    try:
        status = json.loads(_run(plugin, context.server))["status"]
        token, expiry = status.get("token"), status.get("expirationTimestamp")
        pems = {"client-certificate-data": "clientCertificateData", "client-key-data": "clientKeyData"}
        # It has to give a token or a certificate. With neither, requests would go out as anonymous.
        has_certificate = not token or status.get("clientCertificateData")
        return Credentials(
            [*([_bearer(token)] if token else ()), *_impersonation(context.user)],
            {key: b64encode(status[name].encode()).decode() for key, name in pems.items() if has_certificate},
            epoch(expiry) if expiry else math.inf,
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ClusterError(f"the plug-in {plugin.command} printed no valid ExecCredential") from None


def _run(plugin: Plugin, server: Server) -> bytes:
    spec = {"interactive": False} | ({"cluster": _cluster_info(server)} if plugin.provide_cluster_info else {})
    request = json.dumps({"apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": spec})
    variables = os.environ | {each.name: each.value for each in plugin.env} | {"KUBERNETES_EXEC_INFO": request}
    try:
        ended = subprocess.run(
            [plugin.command, *plugin.args],
            env=variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=PLUGIN_TIMEOUT_S,
        )
    except subprocess.TimeoutExpired:
        raise ClusterError(f"the plug-in {plugin.command} gave no credentials in {PLUGIN_TIMEOUT_S} s") from None
    except OSError as error:
        raise ClusterError(f"the plug-in {plugin.command} cannot be run: {error.strerror}") from None
    if ended.returncode:
        said = " ".join(redact(ended.stderr.decode(errors="replace")).split())[-200:]
        raise ClusterError(f"the plug-in {plugin.command} failed: {said or f'exit code {ended.returncode}'}")
    return ended.stdout


def _cluster_info(server: Server) -> Json:
    info = server.model_dump(by_alias=True, exclude_none=True, exclude={"certificate_authority", "extensions"})
    if server.certificate_authority:
        info["certificate-authority-data"] = b64encode(server.certificate_authority.read_bytes()).decode()
    for extension in server.extensions:
        if dig(extension, "name") == "client.authentication.k8s.io/exec":
            info["config"] = extension.get("extension")
    return info
