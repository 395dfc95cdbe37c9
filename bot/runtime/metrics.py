"""What `/metrics` says. A scrape reads what is unfinished or new, so its cost does not grow with the history."""

import itertools
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from importlib.metadata import version
from typing import get_args

from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from bot.fleet.breaker import HangBreaker
from bot.model.errors import StoreUnavailable
from bot.model.states import ACTIVE, WAITING, FinalState
from bot.model.task import Task
from bot.nlu.llm import chain, look_ups
from bot.nlu.llm.prompt import Tool
from bot.requests.request import RequestContext
from bot.runtime import housekeeping, watchdog
from bot.store.database import Transaction
from bot.store.figures import Waiting
from bot.store.llm import BreakerState, SharedBreaker

MODEL_FIGURES = {"calls": "Calls to models", "tokens": "Tokens in and out", "cost": "Cost at the configured prices"}


class MetricsCollector(Collector):
    def __init__(self, app: RequestContext, readiness: Callable[[], dict[str, bool]] = dict) -> None:
        self._app, self._readiness = app, readiness
        self._version = version("musterbot")
        # Two scrapes at once would each count what is new.
        self._counting = threading.Lock()
        self._finished: Counter[str] = Counter()
        self._model_totals: Counter[tuple[str, str, str]] = Counter()
        self._last_model_call = 0
        with app.store.read() as tx:
            self._bookmark = tx.figures.bookmark()

    def text(self) -> bytes:
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        """Yield the metrics, even without the store: that is when `muster_up` is needed."""
        parts = self._readiness()
        stored = self._stored() if parts.get("store", True) else []
        yield _gauge("muster_build_info", "The version that runs", "version", {self._version: 1})
        yield _gauge("muster_up", "1 if this replica can use the part", "part", parts | {"store": bool(stored)})
        yield from stored

    def _stored(self) -> list[Metric]:
        app = self._app
        try:
            with app.store.read() as tx:
                with self._counting:
                    counted = [self._finished_tasks(tx), *self._model_calls(tx)]
                return [
                    *counted,
                    *_tasks(tx),
                    *_backlogs(app, tx),
                    *_breakers(app, tx),
                    *_jobs(app, tx),
                    _unwatched(app),
                ]
        except StoreUnavailable:
            return []

    def _finished_tasks(self, tx: Transaction) -> Metric:
        finished, self._bookmark = tx.figures.finished_since(self._bookmark)
        self._finished.update(finished)
        family = CounterMetricFamily("muster_tasks_finished", "Since this replica started", labels=["outcome"])
        for outcome in get_args(FinalState):
            family.add_metric([outcome], self._finished[outcome])
        return family

    def _model_calls(self, tx: Transaction) -> Iterator[Metric]:
        new, self._last_model_call = tx.figures.model_calls_after(self._last_model_call)
        for (model, outcome), usage in new.items():
            self._model_totals.update({(figure, model, outcome): getattr(usage, figure) for figure in MODEL_FIGURES})
        families = {
            figure: CounterMetricFamily(f"muster_model_{figure}", explained, labels=["model", "outcome"])
            for figure, explained in MODEL_FIGURES.items()
        }
        for (figure, *labels), total in self._model_totals.items():
            families[figure].add_metric(labels, total)
        yield from families.values()


def _gauge(name: str, explained: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(name, explained, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def _tasks(tx: Transaction) -> Iterator[Metric]:
    unfinished = dict.fromkeys((*WAITING, *ACTIVE), 0) | tx.figures.unfinished()
    yield _gauge("muster_tasks", "Tasks that have not finished", "state", unfinished)
    due = [_undo_due_at(tx, task) for number in tx.figures.owing_an_undo() if (task := tx.tasks.get(number))]
    overdue = tx.now - min(due, default=tx.now)
    yield GaugeMetricFamily("muster_undo_overdue_seconds", "Since the oldest unfinished undo fell due", overdue)


def _undo_due_at(tx: Transaction, task: Task) -> float:
    """When the undo fell due: at the deadline, or when the task was ended or halted before that."""
    began = [event.at for event in tx.traces.of(task.number) if event.state == "undoing"]
    return min(tx.now, (task.progress and task.progress.deadline) or tx.now, *began)


def _backlogs(app: RequestContext, tx: Transaction) -> Iterator[Metric]:
    queues = dict.fromkeys(housekeeping.queues(app).values(), Waiting()) | tx.figures.queues()
    yield _gauge("muster_lane_backlog", "Jobs that are due", "lane", {name: each.jobs for name, each in queues.items()})
    waits = {name: each.longest_s for name, each in queues.items()}
    yield _gauge("muster_lane_wait_seconds", "Since the oldest of them fell due", "lane", waits)
    cards = dict.fromkeys(app.chats, Waiting()) | tx.figures.undelivered_cards()
    counts = {name: each.jobs for name, each in cards.items()}
    yield _gauge("muster_cards_undelivered", "Cards that are due to be sent, or were not taken", "platform", counts)
    ages = {name: each.longest_s for name, each in cards.items()}
    yield _gauge("muster_card_wait_seconds", "How long the oldest of them has waited", "platform", ages)


def _breakers(app: RequestContext, tx: Transaction) -> Iterator[Metric]:
    states = GaugeMetricFamily("muster_breaker_state", "1 for the state that it is in", labels=["breaker", "state"])
    trips = CounterMetricFamily("muster_breaker_trips", "Times that it has opened", labels=["breaker"])
    models = [model for each in (app.models, app.candidate) if each for model in each.settings.models]
    names = [*(chain.breaker_of(model.label) for model in models), *map(look_ups.breaker_of, get_args(Tool))]
    shared = [tx.breakers.get(name) for name in names] if models else []
    for breaker in itertools.chain[SharedBreaker | HangBreaker](shared, list(app.breakers.values())):
        trips.add_metric([breaker.name], breaker.trips)
        for state in get_args(BreakerState):
            states.add_metric([breaker.name, state], state == breaker.state)
    yield from (states, trips)


def _unwatched(app: RequestContext) -> Metric:
    counts = dict.fromkeys(app.site.clusters, 0)
    for place in app.site.places:
        counts[place.cluster] += not app.fleet.is_watched(place)
    return _gauge("muster_unwatched_namespaces", "Namespaces whose workloads are not cached", "cluster", counts)


def _jobs(app: RequestContext, tx: Transaction) -> Iterator[Metric]:
    # Not `job`, a label that Prometheus keeps for the scrape.
    ages = GaugeMetricFamily("muster_job_success_age_seconds", "Since it last succeeded, or began", labels=["name"])
    grades = GaugeMetricFamily("muster_job_grade", "1 for the grade that it has", labels=["name", "grade"])
    for watched, beat, grade in watchdog.grades(app, tx):
        ages.add_metric([watched.job], tx.now - (beat.succeeded_at or beat.expected_since))
        for each in get_args(watchdog.Grade):
            grades.add_metric([watched.job, each], each == grade)
    yield from (ages, grades)
