"""Checks the outside services: chat platforms, language models and Prometheus.

Adapters are made before the threads start, since that imports SDKs.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from bot.cli.doctor.findings import DoctorCheck, Finding, misconfigured
from bot.config.errors import SetupError
from bot.config.file import adapter
from bot.config.llm import LlmSettings, ModelSettings
from bot.config.site import Site
from bot.model.chat import Platform
from bot.model.checks import Bound
from bot.model.errors import DeliveryError, MetricsError
from bot.model.llm import Cause, Llm, LlmError, Turn
from bot.model.ports import Metrics
from bot.nlu.llm import prompt
from bot.requests.request import RequestContext
from bot.runtime.wiring import open_chat

MODEL_FIXES: dict[Cause, str] = {
    "authentication": "set its api_key to a key of this endpoint that may use this model",
    "billing": "add credit to the account of its api_key",
    "refused": "check its model against the endpoint's list, and that its url ends just before /chat/completions",
    "unavailable": "check its url, and that this machine may reach it",
    "timeout": "raise its timeout, which may be 8s, turn its thinking off in options, or use a quicker model",
    "overflow": "use a model with a larger context",
    "no_schema": "use an endpoint that takes response_format",
}


def platform_check(app: RequestContext, file: Path, name: str, settings: object) -> DoctorCheck:
    try:
        app.chats[name] = platform = open_chat(app, file, name, settings)
    except SetupError as error:
        return DoctorCheck.already_found(misconfigured(f"chat {name}", error))
    return DoctorCheck(f"chat {name}", partial(_try_platform, name, platform))


def _try_platform(name: str, platform: Platform) -> Iterator[Finding]:
    check = f"chat {name}"
    try:
        keys = platform.check()
    except DeliveryError as error:
        cause, _, fix = str(error).partition("): ") if error.permanent else (str(error), "", "")
        if error.retry_after is not None:
            yield Finding(check, "unknown", cause, f"its rate limit was reached; try again in {error.retry_after:g} s")
        else:
            general = f"check the keys under chat.{name}, and that this machine may reach the platform (HTTPS_PROXY)"
            yield Finding(check, "failed", f"{cause})" if fix else cause, fix or general)
        return
    if keys.accepted or not keys.untried:
        yield Finding(check, "ok", f"it accepts {', '.join(keys.accepted)}" if keys.accepted else "it needs no keys")
    if keys.next_step:
        yield Finding(check, "unknown", "its set-up at the platform is not finished", keys.next_step)
    if keys.untried:
        fix = f"while Muster runs: muster doctor --send --to {name}:CHANNEL"
        yield Finding(check, "unknown", f"only real traffic can prove {', '.join(keys.untried)}", fix)


def model_checks(settings: LlmSettings) -> list[DoctorCheck]:
    chains = [settings, *([settings.with_candidate(settings.candidate)] if settings.candidate else ())]
    return [model_check(model, chain.prompt) for chain in chains for model in chain.models]


def model_check(model: ModelSettings, wording: Path | None) -> DoctorCheck:
    name = f"model {model.label}"
    try:
        turns = [*prompt.Prompt.load(wording).opening({}), prompt.question("help", (), None, ())]
    except SetupError as error:
        return DoctorCheck.already_found(misconfigured(name, error))
    endpoint = adapter("llm", "openai")(model)
    return DoctorCheck(name, partial(_try_model, name, model, endpoint, turns), limit_s=2 * model.timeout + 5)


def _try_model(name: str, model: ModelSettings, endpoint: Llm, turns: Sequence[Turn]) -> Iterator[Finding]:
    try:
        prompt.parse(_ask(model, endpoint, turns))
    except LlmError as error:
        if fix := MODEL_FIXES.get(error.cause):
            yield Finding(name, "failed", f"{error.cause}: {error}", f"under llm, {fix}")
        else:  # a busy moment, or one stray answer
            yield Finding(name, "unknown", f"{error.cause}: {error}", "try again; if it stays so, use another model")
    else:
        yield Finding(name, "ok", "it answers in the form that Muster asks for")


def _ask(model: ModelSettings, endpoint: Llm, turns: Sequence[Turn]) -> str:
    """Ask as Muster does: without the schema, if the endpoint takes none."""
    try:
        return endpoint.complete(turns, None if model.json_mode else prompt.SCHEMA, model.timeout).text
    except LlmError as error:
        if error.cause != "no_schema" or model.json_mode:
            raise
        return endpoint.complete(turns, None, model.timeout).text


def metrics_checks(site: Site, sources: Mapping[str, Metrics]) -> list[DoctorCheck]:
    checks = [DoctorCheck(f"{name} metrics", partial(_answers, name, source)) for name, source in sources.items()]
    for service, settings in site.services.items():
        for bound in settings.halt:
            name = f"{service} halt: {bound.name}"
            checks.append(DoctorCheck(name, partial(_gives_a_number, name, service, bound, sources)))
    return checks or [
        DoctorCheck.already_found(
            Finding("metrics", "off", "no prometheus_url; only bounds that halt a drill need one")
        )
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
    """Check a halting query. Data in one cluster is enough, since a service need not run in all."""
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
