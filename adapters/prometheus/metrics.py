"""The `Metrics` port on Prometheus's HTTP API, which Thanos, Mimir and VictoriaMetrics also speak."""

import math
import ssl
from collections.abc import Mapping
from pathlib import Path

import httpx

from bot.config.errors import SetupError
from bot.model.errors import MetricsError
from bot.model.kube import dig
from bot.model.redaction import MASK, one_line

TIMEOUT_S = 3


class Prometheus:
    def __init__(
        self,
        url: str,
        token: str = "",
        token_file: Path | None = None,
        headers: Mapping[str, str] | None = None,
        ca_file: Path | None = None,
    ) -> None:
        """A `SetupError` begins with the key of the cluster's entry that is wrong."""
        address, self._token, self._token_file = _address(url), token, token_file
        if sum(map(bool, (address.userinfo, token, token_file))) > 1:
            raise SetupError("prometheus_url: give only one of a password in it, a token and a token file")
        try:
            self._bearer()
        except MetricsError as error:
            raise SetupError(str(error)) from None
        # httpx logs the URL of each request, so the password travels apart from it.
        auth = (address.username, address.password) if address.userinfo else None
        prefix = address.path.rstrip("/").removesuffix("/api/v1/query").removesuffix("/api/v1")
        self._url = address.copy_with(userinfo=b"", path=f"{prefix}/api/v1/query")
        verify = _trusting(ca_file) if ca_file else True
        self._http = httpx.Client(auth=auth, headers=headers, verify=verify, timeout=TIMEOUT_S)

    def query(self, promql: str) -> list[float]:
        values = [value for _, value in self._series(promql)]
        if not values or not all(map(math.isfinite, values)):
            raise MetricsError("the query gives no number")
        return values

    def query_by(self, promql: str, *labels: str) -> dict[tuple[str, ...], float]:
        return {
            tuple(str(dig(metric, label) or "") for label in labels): value
            for metric, value in self._series(promql)
            if math.isfinite(value)
        }

    def _series(self, promql: str) -> list[tuple[object, float]]:
        """The labels and the value of each series."""
        token = self._bearer()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            response = self._http.post(self._url, data={"query": promql}, headers=headers)
        except httpx.HTTPError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise MetricsError("Prometheus's certificate is not trusted; see prometheus_ca_file") from None
            raise MetricsError(f"Prometheus did not answer ({type(error).__name__})") from None
        try:
            answer = response.json()
        except ValueError:  # a proxy in front of it answers in HTML
            answer = None
        if problem := _problem(response, answer):
            # A gateway may quote the token that it refuses.
            raise MetricsError(one_line(problem.replace(token, MASK) if token else problem))
        return _series_in(dig(answer, "data"))

    def _bearer(self) -> str:
        """The token. Its file is read each time, since a service account's token rotates."""
        try:
            return self._token_file.read_text("ascii", "ignore").strip() if self._token_file else self._token
        except OSError as error:
            raise MetricsError(f"prometheus_token_file: {error.strerror}") from None


def _address(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:  # its text may quote a password
        raise SetupError("prometheus_url: it is not a valid URL; percent-encode any password in it") from None
    if address.scheme not in ("http", "https") or not address.host:
        raise SetupError("prometheus_url: it has to begin with http:// or https://, and a host")
    return address


def _trusting(ca_file: Path) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except ssl.SSLError:
        raise SetupError("prometheus_ca_file: it holds no certificate in PEM form") from None
    except OSError as error:
        raise SetupError(f"prometheus_ca_file: {error.strerror}") from None


def _problem(response: httpx.Response, answer: object) -> str | None:
    if dig(answer, "status") == "error" and (error := dig(answer, "error")):
        return str(error)
    if not response.is_success:
        return f"Prometheus answered HTTP {response.status_code}"
    # With a store down, Thanos warns and VictoriaMetrics sets isPartial. Some versions list mere hints as warnings.
    warnings = [str(each) for each in dig(answer, "warnings") or () if not str(each).startswith("PromQL info")]
    if warnings or dig(answer, "isPartial"):
        return ": ".join(["the answer covers only part of the data", *warnings[:1]])
    return None


def _series_in(data: object) -> list[tuple[object, float]]:
    result = dig(data, "result")
    try:
        vector = [{"value": result}] if dig(data, "resultType") == "scalar" else result
        pairs = [(dig(series, "metric"), series["value"]) for series in vector]
        return [(labels, float(value)) for labels, (_, value) in pairs]
    except (ValueError, LookupError, TypeError):
        raise MetricsError("the answer is not an instant vector") from None
