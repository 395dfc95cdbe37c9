"""What `/metrics` says. All but the breakers of clusters and platforms is read from the store."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from bot.app import watchdog
from bot.app.breaker import Breaker as Own
from bot.app.context import App
from bot.nlu.llm import chain, look_ups
from bot.nlu.llm.prompt import Tool
from bot.store.breakers import Breaker as Shared
from bot.store.breakers import State
from bot.store.database import Transaction


@dataclass(frozen=True)
class Figures(Collector):
    app: App

    def text(self) -> bytes:
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        with self.app.store.read() as tx:
            yield from _model_calls(tx)
            yield from _breakers(self.app, tx)
            yield from _jobs(self.app, tx)


def _model_calls(tx: Transaction) -> Iterator[Metric]:
    helps = {"calls": "Calls to models", "tokens": "Tokens in and out", "cost": "Cost at the configured prices"}
    totals = tx.model_calls.totals()
    for figure, explained in helps.items():
        family = CounterMetricFamily(f"muster_model_{figure}", explained, labels=["model", "outcome"])
        for labels, usage in totals.items():
            family.add_metric(labels, getattr(usage, figure))
        yield family


def _breakers(app: App, tx: Transaction) -> Iterator[Metric]:
    states = GaugeMetricFamily("muster_breaker_state", "1 for the state that it is in", labels=["breaker", "state"])
    trips = CounterMetricFamily("muster_breaker_trips", "Times that it has opened", labels=["breaker"])
    models = [model for each in (app.models, app.candidate) if each for model in each.settings.models]
    names = [*(chain.breaker_of(model.label) for model in models), *map(look_ups.breaker_of, get_args(Tool))]
    shared = [tx.breakers.get(name) for name in names] if models else []
    for breaker in itertools.chain[Shared | Own](shared, list(app.breakers.values())):
        trips.add_metric([breaker.name], breaker.trips)
        for state in get_args(State):
            states.add_metric([breaker.name, state], state == breaker.state)
    yield from (states, trips)


def _jobs(app: App, tx: Transaction) -> Iterator[Metric]:
    # Not `job`, a label that Prometheus keeps for the scrape.
    ages = GaugeMetricFamily("muster_job_success_age_seconds", "Since it last succeeded, or began", labels=["name"])
    grades = GaugeMetricFamily("muster_job_grade", "1 for the grade that it has", labels=["name", "grade"])
    for watched, mark, grade in watchdog.grades(app, tx):
        ages.add_metric([watched.job], tx.now - (mark.succeeded_at or mark.expected_since))
        for each in get_args(watchdog.Grade):
            grades.add_metric([watched.job, each], each == grade)
    yield from (ages, grades)
