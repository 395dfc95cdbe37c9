"""Sends requests to one API server, and renews its credentials as kubectl would find them."""

import json
import logging
import ssl
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlencode, urlsplit
from urllib.request import getproxies

import httpx
import urllib3
import websocket
from kubernetes import client, config
from kubernetes.client.rest import RESTClientObject, should_bypass_proxies

from adapters.kubernetes.credentials import Credentials, credentials_of
from adapters.kubernetes.kubeconfig import Context, Server, load_context
from adapters.kubernetes.replies import Reply
from bot.config.errors import SetupError
from bot.model.base import Json
from bot.model.errors import ClusterError

log = logging.getLogger(__name__)

# Together well under a lease, so that a hung API server cannot keep a task from its next worker.
CONNECT_TIMEOUT_S = 2
READ_TIMEOUT_S = 5
POOL_SIZE = 16
MAX_LOG_BYTES = 1_000_000
EXEC_PROTOCOL = "v4.channel.k8s.io"
EXEC_STATUS_CHANNEL = b"\x03"
LOOPBACK = "localhost,127.0.0.0/8,::1"


class Connection:
    """The default `Transport`. It reads credentials again when their files change or they expire, and after a 401."""

    def __init__(self, kubeconfig: Path | None, context: str | None) -> None:
        self._kubeconfig, self._lock = kubeconfig, threading.Lock()
        self._context = load_context(kubeconfig, context)
        self._versions = _versions(self._context)
        # A plug-in waits for the first request: one identity provider that is down must not stop the start.
        first = Credentials([], expires_at=0) if self._context.user.exec else None
        try:
            self._session = Session(self._context.server, first or credentials_of(self._context))
        except ClusterError as error:
            raise SetupError(f"{kubeconfig or 'the in-cluster credentials'} cannot be loaded: {error}") from None

    def __call__(self, method: str, path: str, query: Mapping[str, object], body: Json | None) -> Reply:
        target = target_of(path, query)
        if path.endswith("/exec") and "command" in query:
            return self._authenticated(lambda session: session.execute(target))
        read = _log_tail if path.endswith("/log") and "container" in query else _whole
        return self._authenticated(lambda session: session.request(method, target, body, read))

    def _authenticated(self, send: Callable[["Session"], Reply]) -> Reply:
        session = self.session()
        try:
            reply = send(session)
        except urllib3.exceptions.SSLError:
            session.expires_at = 0  # a gateway refuses an old certificate in the handshake
            raise
        # A 401 means that nothing was done, so even a write may be sent again.
        return send(self.session(refused=session)) if reply.code == 401 else reply

    def session(self, refused: "Session | None" = None) -> "Session":
        if not self._lock.acquire(timeout=READ_TIMEOUT_S):
            raise ClusterError("the plug-in has given no credentials yet")
        try:
            versions = _versions(self._context)
            if self._session is refused or versions != self._versions or time.time() >= self._session.expires_at:
                self._context = self._reloaded()
                self._session = Session(self._context.server, credentials_of(self._context))
                self._versions = versions
            return self._session
        finally:
            self._lock.release()

    def _reloaded(self) -> Context:
        """The context as its files have it now, unless they are broken or lead to another server."""
        try:
            context = load_context(self._kubeconfig, self._context.name)
        except SetupError as error:
            log.warning("the kubeconfig from before stays in use: %s", error)
            return self._context
        if context.server.server != self._context.server.server:
            log.warning("the context %s names another server, which is used only after a restart", context.name)
            return self._context
        return context


def target_of(path: str, query: Mapping[str, object]) -> str:
    return f"{path}?{urlencode({key: value for key, value in query.items() if value}, doseq=True)}".rstrip("?")


def _whole(response: urllib3.BaseHTTPResponse) -> bytes:
    return response.read()


def _log_tail(response: urllib3.BaseHTTPResponse) -> bytes:
    """Read the end of a log. The API server's own `limitBytes` would keep its oldest bytes."""
    deadline = time.monotonic() + READ_TIMEOUT_S

    def chunks() -> Iterator[bytes]:
        for chunk in response.stream():
            if time.monotonic() > deadline:
                response.close()
                raise ClusterError("the log is too large to read in time")
            yield chunk

    return newest_bytes(chunks(), MAX_LOG_BYTES)


def _versions(context: Context) -> dict[Path, tuple[int, int, int]]:
    versions = {}
    for file in context.files:
        with suppress(OSError):
            stat = file.stat()
            versions[file] = (stat.st_ino, stat.st_mtime_ns, stat.st_size)
    return versions


class Session:
    """The sockets of one set of credentials. A client certificate is presented only when a socket is opened."""

    def __init__(self, server: Server, credentials: Credentials) -> None:
        self.expires_at = credentials.expires_at
        self._headers = [*credentials.headers, ("User-Agent", "muster")]
        self._proxy = _proxy_for(server)
        self._settings = settings = _tls_settings(server, credentials)
        settings.proxy, settings.no_proxy = None, ""
        if proxy := self._proxy:
            settings.proxy = f"http://{proxy.netloc.rpartition('@')[2]}"
            login = _login(proxy)
            settings.proxy_headers = login and urllib3.make_headers(proxy_basic_auth=":".join(login))
        # A retry belongs to the caller, who reads the object again first. Nor is a redirect followed.
        settings.retries = False
        settings.connection_pool_maxsize = POOL_SIZE
        self._pool: urllib3.PoolManager = RESTClientObject(settings).pool_manager

    def request(
        self, method: str, target: str, body: Json | None, read: Callable[[urllib3.BaseHTTPResponse], bytes]
    ) -> Reply:
        headers = urllib3.HTTPHeaderDict(self._headers)
        if body:
            headers["Content-Type"] = "application/merge-patch+json" if method == "PATCH" else "application/json"
        response = self._pool.urlopen(
            method,
            self._settings.host + target,
            headers=headers,
            body=json.dumps(body).encode() if body else None,
            redirect=False,
            preload_content=False,
            timeout=urllib3.Timeout(connect=CONNECT_TIMEOUT_S, read=READ_TIMEOUT_S),
        )
        return Reply(response.status, read(response), response.headers)

    def stream_request(self, target: str, timeouts: Mapping[str, float | None]) -> httpx.Request:
        headers = [(name.encode(), value.encode("latin-1")) for name, value in self._headers]
        extensions = {"timeout": timeouts, "sni_hostname": self._settings.tls_server_name}
        return httpx.Request("GET", self._settings.host + target, headers=headers, extensions=extensions)

    @cached_property
    def tls(self) -> ssl.SSLContext:
        settings = self._settings
        context = ssl.create_default_context(cafile=settings.ssl_ca_cert)
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # the CAs of older clusters do not pass it
        if not settings.verify_ssl:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        if settings.cert_file:
            context.load_cert_chain(settings.cert_file, settings.key_file)
        return context

    @property
    def proxy_url(self) -> str | None:
        return self._proxy.geturl() if self._proxy else None

    def execute(self, target: str) -> Reply:
        """Run an exec, and reply with its final Status. The client's own WebSocket drops impersonation headers."""
        try:
            with closing(self._open_websocket(target)) as socket:
                deadline = time.monotonic() + READ_TIMEOUT_S
                while (left := deadline - time.monotonic()) > 0 and socket.connected:
                    socket.settimeout(left)
                    frame = socket.recv_data()[1]
                    if frame.startswith(EXEC_STATUS_CHANNEL) and frame[1:]:
                        return Reply(200, frame[1:])
        except websocket.WebSocketBadStatusException as error:
            if error.status_code < 300:
                raise ClusterError(f"HTTP {error.status_code} in place of a WebSocket") from None
            return Reply(error.status_code, error.resp_body or b"", urllib3.HTTPHeaderDict(error.resp_headers))
        except (websocket.WebSocketException, OSError) as error:
            raise ClusterError(str(error)) from error
        raise ClusterError("no answer in time")

    def _open_websocket(self, target: str) -> websocket.WebSocket:
        settings = self._settings
        tls = {
            "cert_reqs": ssl.CERT_REQUIRED if settings.verify_ssl else ssl.CERT_NONE,
            "ca_certs": settings.ssl_ca_cert,
            "certfile": settings.cert_file,
            "keyfile": settings.key_file,
            "server_hostname": settings.tls_server_name,
        }
        # Unless it is given a list of exceptions, the library goes by the environment again.
        route: dict[str, Any] = {"http_no_proxy": ["*"]}
        if proxy := self._proxy:
            route = {
                "http_proxy_host": proxy.hostname,
                "http_proxy_port": proxy.port or 80,
                "http_no_proxy": ["none.invalid"],
            }
            route["http_proxy_auth"] = _login(proxy)
        return websocket.create_connection(
            f"ws{settings.host.removeprefix('http')}{target}",
            timeout=READ_TIMEOUT_S,
            header=[f"{name}: {value.encode('latin-1').decode()}" for name, value in self._headers],
            subprotocols=[EXEC_PROTOCOL],
            redirect_limit=0,
            sslopt=tls,
            **route,
        )


def _tls_settings(server: Server, credentials: Credentials) -> Any:
    cluster = server.model_dump(mode="json", by_alias=True, exclude_none=True)
    document = {
        "contexts": [{"name": "only", "context": {"cluster": "only", "user": "only"}}],
        "clusters": [{"name": "only", "cluster": cluster}],
        "users": [{"name": "only", "user": credentials.certificate}],
    }
    settings = client.Configuration()
    try:
        config.load_kube_config_from_dict(document, "only", settings, persist_config=False)
    except (config.ConfigException, OSError, ValueError):
        raise ClusterError("a certificate or its key cannot be read") from None
    return settings


def _proxy_for(server: Server) -> SplitResult | None:
    """The proxy as in kubectl: `proxy-url`, or else the environment's, which never applies to this machine."""
    url, proxies = server.proxy_url, getproxies()
    if not url and not should_bypass_proxies(server.server, f"{LOOPBACK},{proxies.get('no', '')}"):
        url = proxies.get(urlsplit(server.server).scheme)
    if not url:
        return None
    source = "proxy-url" if server.proxy_url else "the environment's proxy"
    try:
        proxy = urlsplit(url if "://" in url else f"http://{url}")
        is_address = proxy.hostname and proxy.port != 0
    except ValueError:
        is_address = False
    if not is_address:
        raise ClusterError(f"{source} is not a URL")
    if proxy.scheme != "http":
        raise ClusterError(f"{source} is a {proxy.scheme.upper()} proxy, and Muster can only use an http:// one")
    return proxy


def _login(proxy: SplitResult) -> tuple[str, str] | None:
    return (unquote(proxy.username), unquote(proxy.password or "")) if proxy.username else None


def newest_bytes(chunks: Iterable[bytes], limit: int) -> bytes:
    """The end of a stream, in bounded memory. A line that was cut is dropped, unless it is the only one."""
    kept, was_cut = bytearray(), False
    for chunk in chunks:
        kept += chunk
        was_cut = was_cut or len(kept) > limit
        del kept[:-limit]
    # What is left of a line may be a secret without its label.
    whole_lines = kept.partition(b"\n")[2]
    return bytes(whole_lines if was_cut and whole_lines.strip() else kept)
