"""The `Metrics` port on Prometheus's HTTP API."""

import math

import httpx

from bot.model.errors import MetricsError, SetupError

TIMEOUT_S = 3


class Prometheus:
    def __init__(self, url: str) -> None:
        if not url.startswith(("http://", "https://")):
            raise SetupError("it has to begin with http:// or https://")
        self._http = httpx.Client(base_url=url, timeout=TIMEOUT_S)

    def query(self, promql: str) -> list[float]:
        try:
            answer = self._http.post("api/v1/query", data={"query": promql}).json()
            if answer["status"] != "success":
                raise MetricsError(answer["error"])
            result = answer["data"]["result"]
            pairs = [result] if answer["data"]["resultType"] == "scalar" else [series["value"] for series in result]
            values = [float(value) for _, value in pairs]
        except httpx.HTTPError as error:  # its text may hold the address, and that a password
            raise MetricsError(f"Prometheus did not answer ({type(error).__name__})") from None
        except (ValueError, LookupError, TypeError):
            raise MetricsError("the answer is not an instant vector") from None
        if not values or not all(map(math.isfinite, values)):
            raise MetricsError("the query gives no number")
        return values
