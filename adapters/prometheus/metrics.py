"""The `Metrics` port on Prometheus's HTTP API."""

import math

import httpx

from bot.model.errors import MetricsError, SetupError
from bot.model.kube import dig

TIMEOUT_S = 3


class Prometheus:
    def __init__(self, url: str) -> None:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL:  # its text may quote a password
            raise SetupError("it is not a valid URL; percent-encode any password in it") from None
        if address.scheme not in ("http", "https") or not address.host:
            raise SetupError("it has to begin with http:// or https://, and a host")
        # httpx logs the URL of each request, so the password travels apart from it.
        auth = (address.username, address.password) if address.userinfo else None
        self._http = httpx.Client(base_url=address.copy_with(userinfo=b""), auth=auth, timeout=TIMEOUT_S)

    def query(self, promql: str) -> list[float]:
        try:
            response = self._http.post("api/v1/query", data={"query": promql})
        except httpx.HTTPError as error:
            raise MetricsError(f"Prometheus did not answer ({type(error).__name__})") from None
        values = _values(_data(response))
        if not values or not all(map(math.isfinite, values)):
            raise MetricsError("the query gives no number")
        return values


def _data(response: httpx.Response) -> object:
    try:
        answer = response.json()
    except ValueError:  # a proxy in front of it answers in HTML
        answer = None
    if dig(answer, "status") == "error" and dig(answer, "error"):
        raise MetricsError(str(answer["error"]))
    if not response.is_success:
        raise MetricsError(f"Prometheus answered HTTP {response.status_code}")
    return dig(answer, "data")


def _values(data: object) -> list[float]:
    result = dig(data, "result")
    try:
        pairs = [result] if dig(data, "resultType") == "scalar" else [series["value"] for series in result]
        return [float(value) for _, value in pairs]
    except (ValueError, LookupError, TypeError):
        raise MetricsError("the answer is not an instant vector") from None
