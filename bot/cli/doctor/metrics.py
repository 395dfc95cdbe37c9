"""Each Prometheus, and the queries that halt a drill."""

from collections.abc import Iterator, Mapping
from functools import partial

from bot.cli.doctor.findings import Check, Finding
from bot.config.site import Site
from bot.model.checks import Bound
from bot.model.errors import MetricsError
from bot.model.ports import Metrics


def metrics_checks(site: Site, sources: Mapping[str, Metrics]) -> list[Check]:
    checks = [Check(f"{name} metrics", partial(_answers, name, source)) for name, source in sources.items()]
    for service, settings in site.services.items():
        for bound in settings.halt:
            name = f"{service} halt: {bound.name}"
            checks.append(Check(name, partial(_gives_a_number, name, service, bound, sources)))
    return checks or [
        Check.settled(Finding("metrics", "off", "no prometheus_url; only bounds that halt a drill need one"))
    ]


def _answers(cluster: str, source: Metrics) -> Iterator[Finding]:
    try:
        source.query("vector(1)")
    except MetricsError as error:
        fix = (
            f"check clusters.{cluster}.prometheus_url, and whether the server needs a password in it, "
            "prometheus_token, a tenant in prometheus_headers, or prometheus_ca_file"
        )
        yield Finding(f"{cluster} metrics", "failed", str(error), fix)
    else:
        yield Finding(f"{cluster} metrics", "ok", "Prometheus answers")


def _gives_a_number(name: str, service: str, bound: Bound, sources: Mapping[str, Metrics]) -> Iterator[Finding]:
    """A service need not run in every cluster, so one is enough."""
    numbers, errors = [], []
    for cluster, source in sources.items():
        try:
            numbers.append(f"{max(source.query(bound.query), key=bound.excess):.4g} in {cluster}")
        except MetricsError as error:
            errors.append(f"{cluster}: {error}")
    if numbers:
        yield Finding(name, "ok", "; ".join([*numbers, *errors]))
    else:
        fix = f"correct the query in services.{service}.halt" if sources else "set prometheus_url on its cluster"
        yield Finding(name, "failed", "; ".join(["it has no data, which halts each drill", *errors]), fix)
