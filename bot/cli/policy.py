"""`muster policy diff`: the recorded requests, judged under the policy in force and under a candidate."""

import json
import time
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.cards.locale import Locale
from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile, loading
from bot.cli.stored import audit_entries, existing_store
from bot.config.file import Config, load_config
from bot.config.site import Site
from bot.config.staff import load_staff
from bot.fleet.lookup import places_left_open
from bot.guard.guard import Guard
from bot.guard.policy import MentionKind, load_policy
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.phrase import counted
from bot.model.staff import Person
from bot.model.task import Task, task_number
from bot.operations import OPERATIONS, command_of
from bot.questions import QUESTIONS
from bot.store.audit import Entry, timestamp

commands = typer.Typer(name="policy", help="Try a policy before it is put in force.", no_args_is_help=True)


@dataclass(frozen=True)
class Ruling:
    """A verdict. Only `gist` is compared, since `why` also names rules and people, which may differ."""

    gist: str
    why: str = ""


@dataclass(frozen=True)
class Difference:
    at: str
    task: str
    staff: str
    request: str
    now: Ruling
    candidate: Ruling


@commands.command("diff")
def policy_diff(
    folder: Annotated[Path, typer.Argument(help="The candidate, in place of the configured folder of policies.")],
    file: ConfigFile = DEFAULT_CONFIG,
    days: Annotated[int, typer.Option(min=1, max=3650, help="How far back to go.")] = 30,
    as_json: AsJson = False,
) -> None:
    """List each recorded verdict that a candidate policy would change. Exit 1 if there is any."""
    with loading():
        from bot.cli.doctor.clusters import workload_names
        from bot.runtime import policy_names

    config = load_config(file)
    staff = load_staff(config.staff, file, config.chat).people
    now, candidate = (
        Guard(config, staff, load_policy(policies, config, staff)) for policies in (config.policies, folder)
    )
    existing: dict[MentionKind, Collection[str]] = {"staff": candidate.staff}
    names_workloads = policy_names.unmatched(candidate.policy, {"workload": config.services}, time.time())
    if names_workloads and (workloads := workload_names(config, file)) is not None:
        existing["workload"] = {*workloads, *config.services}
    with existing_store(config) as store, store.read() as tx:
        policy_names.require_no_misspelling(tx, candidate.policy, existing)
    locale, judged, differences = Locale("en", config.timezone, time.time()), 0, []
    for entry, intent, task in _requests(config, days):
        if (person := now.staff.get(entry.staff)) is None:
            continue
        judged += 1
        rulings = [_ruling(guard, config, locale, person, intent, task) for guard in (now, candidate)]
        if rulings[0].gist != rulings[1].gist:
            differences.append(Difference(entry.at, entry.task, entry.staff, locale(command_of(intent)), *rulings))
    unjudged = now.adaptations != candidate.adaptations
    if as_json:
        print(json.dumps({"judged": judged, "changed": list(map(asdict, differences)), "adaptations_differ": unjudged}))
    else:
        for difference in differences:
            print(f"{difference.at[:16]}  {difference.task or '-':<6} {difference.staff}: {difference.request}")
            print(f"    {difference.now.gist} → {difference.candidate.gist}. {difference.candidate.why}".rstrip())
        verdicts, period = counted(judged, "verdict", "verdicts"), counted(days, "day", "days")
        print(f"{len(differences)} of {verdicts} of the last {period} would change.")
        if unjudged:
            print("The adaptations differ too. They shape a plan, so they cannot be replayed.")
    if differences:
        raise typer.Exit(1)


def _requests(config: Config, days: int) -> Iterator[tuple[Entry, Intent, Task | None]]:
    """Yield each recorded question, and each task as it was last revised."""
    since, seen = timestamp(datetime.fromtimestamp(time.time() - days * 86400).astimezone()), set()
    with existing_store(config) as store:
        for entry in audit_entries(config, since=since):
            if entry.kind not in ("request", "verdict") or entry.task in seen:
                continue
            if entry.task:
                seen.add(entry.task)
                with store.read() as tx:
                    task = tx.tasks.get(task_number(entry.task))
                if task and task.intent.target:
                    yield entry, task.intent, task
            elif question := json.loads(entry.details).get("question"):
                yield entry, Intent.model_validate(question), None


def _ruling(guard: Guard, site: Site, locale: Locale, person: Person, intent: Intent, task: Task | None) -> Ruling:
    try:
        if task is None or task.plan is None:
            return _by_rights(guard, site, person, intent)
        at = None if intent.cron else task.progress.started_at if task.progress else task.revised_at
        plan, progress = task.plan, task.progress
        if progress and progress.deadline:  # with any extension
            plan = plan.model_copy(update={"hold_s": round(progress.deadline - progress.started_at)})
        verdict = guard.judge(plan, task.authors, at)
    except Refusal as refusal:
        return Ruling("refused", locale(refusal.why))
    terms = [
        "needs a second person" if verdict.approvers else "allowed",
        *(["breaks a freeze"] if verdict.freeze else ()),
    ]
    if task.confirmation and (confirmer := guard.staff.get(task.confirmation.by.id)):
        try:
            guard.admit(task, confirmer, task.confirmation.broke_glass_because, at)
        except Refusal as refusal:
            return Ruling(", ".join([*terms, f"{confirmer.id} could not confirm"]), locale(refusal.why))
    return Ruling(", ".join(terms))


def _by_rights(guard: Guard, site: Site, person: Person, intent: Intent) -> Ruling:
    """Judge a request that has no plan by the rights alone, in each place that it left open."""
    allowed = []
    for place in places_left_open(site, intent):
        try:
            if intent.action in OPERATIONS:
                guard.require_to_ask(person, intent.action, place, intent.target or "")
            else:
                right = QUESTIONS[intent.action].right if intent.action in QUESTIONS else "status"
                guard.require(person, right, place, intent.service or "")
        except Refusal:
            continue
        allowed.append(f"{place.cluster}/{place.namespace}")
    return Ruling(f"may ask in {', '.join(allowed)}" if allowed else "refused")
