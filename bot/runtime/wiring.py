"""Builds the app from a configuration. Adapters are found by entry point, and loaded only if they are configured."""

from collections.abc import Callable, Mapping
from pathlib import Path

from sqlalchemy.exc import ArgumentError

from bot.config.documents import validate
from bot.config.errors import SetupError, named
from bot.config.file import Config, adapter, adapter_names
from bot.config.llm import LlmSettings
from bot.config.site import Site
from bot.fleet.breaker import ClusterBehindBreaker
from bot.fleet.lookup import Fleet
from bot.gamedays.steps import GameDaySteps
from bot.guard.guard import Guard
from bot.incidents.task_links import IncidentLinks
from bot.ingress.api.calls import ApiChat
from bot.model.chat import Platform
from bot.model.errors import StoreUnavailable
from bot.model.message import API
from bot.model.ports import Access, Clock, Cluster, Engine, Metrics
from bot.nlu.llm.chain import Chain
from bot.nlu.llm.prompt import Prompt
from bot.nlu.reader import Reader
from bot.nlu.reading import understood
from bot.operations import OPERATIONS
from bot.requests import models, skills
from bot.requests.feedback import FeedbackToModels
from bot.requests.receive import Receiver
from bot.requests.request import RequestContext
from bot.runtime import policy_names, reloading
from bot.schedules import manage
from bot.schedules.runs import DRILLS, ScheduledRuns
from bot.skills.library import Library
from bot.skills.switches import SkillSet
from bot.store.database import Store
from bot.store.jobs import Job
from bot.tasks.waking import Waker


def build_app(config: Config, file: Path, guard: Guard, store: Store, now: Clock) -> RequestContext:
    clusters = {
        name: ClusterBehindBreaker.of(name, cluster, now) for name, cluster in open_clusters(config, file).items()
    }
    app = bare_app(config, config.own_skills, guard, store, now, clusters)
    app.engines, app.metrics = open_engines(), open_metrics(config, file)
    app.models = open_models(config, store, now)
    app.chats = {name: open_chat(app, file, name, settings) for name, settings in config.chat.items()}
    app.chats[API] = ApiChat()
    app.breakers = {cluster.breaker.name: cluster.breaker for cluster in clusters.values()}
    if config.llm and (candidate := config.llm.candidate):
        app.candidate = _chain(config.llm.with_candidate(candidate), config, store, now, candidate.version)
        try:
            models.register_candidate(app)
        except SetupError as error:
            raise SetupError(f"{file}: {error}") from None
    policy_names.accept(app, guard.policy, guard.staff)
    reloading.adopt(app, guard)
    skills.keep_current(app)
    check_drills(app, file)
    manage.adopt_entries(app, config.drills)
    with store.write() as tx:
        tx.jobs.bring_forward("card")  # whatever kept a card back may be what this start has cured
    return app


def bare_app(
    site: Site, own_skills: Path, guard: Guard, store: Store, now: Clock, clusters: Mapping[str, Cluster]
) -> RequestContext:
    """Build the app with no adapter but `clusters`. This writes nothing, so it is safe beside a running Muster."""
    fleet, skill_set = Fleet(site, clusters), SkillSet(Library(own_skills))
    reader, waker = Reader(site, fleet, now), Waker(store, clusters, now)
    app = RequestContext(
        site=site, store=store, now=now, fleet=fleet, reader=reader, waker=waker, guard=guard, skill_set=skill_set
    )
    app.extensions = GameDaySteps(app), IncidentLinks(app), ScheduledRuns(app), FeedbackToModels(app)
    return app


def check_drills(app: RequestContext, file: Path) -> None:
    """Check what needs no cluster in each configured drill. The rest is reported in the drill's own channel."""
    for index, entry in enumerate(app.site.drills):
        if entry.owner not in app.guard.staff:
            raise SetupError(f"{file}: drills.{index}.owner: {named(entry.owner)} is not on the staff list")
        intent = understood(app.reader.read(entry.request, patient=False))
        if intent and intent.action in OPERATIONS.keys() - set(DRILLS):
            raise SetupError(f"{file}: drills.{index}.request: this is a {intent.action}, and not a drill")


def store_at(config: Config, file: Path, now: Clock, enqueue: Callable[[Job], None] = lambda job: None) -> Store:
    """Make the store, without connecting to it or migrating it."""
    try:
        return Store(config.store_url, now, enqueue)
    except (ArgumentError, ValueError):  # their texts may quote a password
        raise SetupError(f"{file}: database_url: write it as postgresql://USER@HOST:PORT/NAME") from None


def open_store(config: Config, file: Path, now: Clock, enqueue: Callable[[Job], None] = lambda job: None) -> Store:
    key, store = "database_url" if config.database_url else "data_dir", store_at(config, file, now, enqueue)
    try:
        if not config.database_url:
            config.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        store.migrate()
    except (OSError, StoreUnavailable, SetupError) as error:
        raise SetupError(f"{file}: {key}: {error}") from None
    return store


def open_clusters(config: Config, file: Path) -> dict[str, Cluster]:
    return {name: open_cluster(config, file, name) for name in config.clusters}


def open_models(config: Config, store: Store, now: Clock) -> Chain | None:
    return _chain(config.llm, config, store, now) if config.llm else None


def _chain(settings: LlmSettings, config: Config, store: Store, now: Clock, name: str = "") -> Chain:
    endpoints = [adapter("llm", "openai")(model) for model in settings.models]
    return Chain(settings, endpoints, store, now, config.timezone, Prompt.load(settings.prompt), name)


def open_cluster(config: Config, file: Path, name: str) -> Access:
    settings = config.clusters[name]
    try:
        cluster: Access = adapter("cluster", "kubernetes")(name, settings.kubeconfig, settings.context)
    except SetupError as error:
        raise SetupError(f"{file}: clusters.{name}.kubeconfig: {error}") from None
    return cluster


def open_engines() -> dict[str, Engine]:
    """Open every installed engine, since a fault is recovered by the one that injected it."""
    return {name: adapter("engine", name)() for name in adapter_names("engine")}


def open_metrics(config: Config, file: Path) -> dict[str, Metrics]:
    metrics = {}
    for name, cluster in config.clusters.items():
        if not cluster.prometheus_url:
            continue
        try:
            metrics[name] = adapter("metrics", "prometheus")(
                cluster.prometheus_url.get_secret_value(),
                token=cluster.prometheus_token.get_secret_value() if cluster.prometheus_token else "",
                token_file=cluster.prometheus_token_file,
                headers={header: value.get_secret_value() for header, value in cluster.prometheus_headers.items()},
                ca_file=cluster.prometheus_ca_file,
            )
        except SetupError as error:
            raise SetupError(f"{file}: clusters.{name}.{error}") from None
    return metrics


def open_chat(app: RequestContext, file: Path, name: str, settings: object) -> Platform:
    platform: type[Platform] = adapter("chat", name)
    return platform(validate(platform.Settings, settings or {}, file, ("chat", name)), Receiver(app))
