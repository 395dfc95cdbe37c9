"""Runs every check of an installation, and prints the findings. The checks of its own files are here too."""

import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path

import typer

from bot.cli.doctor import findings, runtime
from bot.cli.doctor.clusters import check_envs, check_services, cluster_check, workloads_in
from bot.cli.doctor.endpoints import metrics_checks, model_checks, platform_check
from bot.cli.doctor.findings import DoctorCheck, Finding, misconfigured
from bot.config.errors import SetupError
from bot.config.file import Config, load_config
from bot.config.staff import load_staff
from bot.gamedays import files as game_days
from bot.guard.policy import Mention, MentionKind
from bot.model.base import Place
from bot.requests.request import RequestContext
from bot.runtime import policy_names, wiring
from bot.runtime.reloading import GuardLoader

POLICIES = "policies"


def examine(file: Path, *, as_json: bool, send: bool, to: str | None, wait: int, probe_image: bool) -> None:
    try:
        config = load_config(file)
        app = app_beside(config, file)
    except SetupError as error:
        found = [misconfigured("configuration", error)]
        if not file.exists():
            found = [found[0]._replace(fix="write one with muster init, or name yours with --config")]
        print(findings.as_json(found) if as_json else findings.as_text(found))
        raise typer.Exit(1) from None
    channel = runtime.channel_for(config, to) if send else None
    with closing(app.store):
        found = findings.run_together(_checks(config, file, app, probe_image))
        if not as_json:
            print(findings.as_text(found), flush=True)
        if channel:
            found.append(runtime.check_round_trip(app, channel, wait, found))
            if not as_json:
                print(findings.as_text(found[-1:]))
    print(findings.as_json(found) if as_json else f"\n{findings.summary(found)}")
    if not findings.passed(found):
        raise typer.Exit(1)


def app_beside(config: Config, file: Path) -> RequestContext:
    """Build an app that opens no adapter and writes nothing, for use beside a running Muster."""
    guard, store = GuardLoader(file, config).load(), wiring.store_at(config, file, time.time)
    return wiring.bare_app(config, config.own_skills, guard, store, time.time, {})


def _checks(config: Config, file: Path, app: RequestContext, probe_image: bool) -> list[DoctorCheck]:
    return [
        DoctorCheck.already_found(_configuration(config, file, app)),
        DoctorCheck(POLICIES, partial(_policies, config, file, app)),
        DoctorCheck("skills", partial(_skills, config, app)),
        *([DoctorCheck("game days", partial(_game_days, config.game_days))] if config.game_days else ()),
        DoctorCheck("store", partial(runtime.check_store, config)),
        DoctorCheck("queue", partial(runtime.check_queue, config)),
        DoctorCheck(runtime.WORKERS, partial(runtime.check_workers, config, app.store)),
        *(cluster_check(config, file, name, probe_image=probe_image) for name in config.clusters),
        DoctorCheck("envs", partial(check_envs, config, file)),
        *([DoctorCheck("services", partial(check_services, config, file))] if config.services else ()),
        *map(DoctorCheck.already_found, _left_out(config)),
        *_metrics(config, file),
        *(platform_check(app, file, name, settings) for name, settings in config.chat.items()),
        *(model_checks(config.llm) if config.llm else ()),
    ]


def _configuration(config: Config, file: Path, app: RequestContext) -> Finding:
    try:
        wiring.open_engines()
        wiring.check_drills(app, file)
    except SetupError as error:
        return misconfigured("configuration", error)
    return Finding("configuration", "ok", f"{file}, the policies and a staff list of {len(app.guard.staff)}")


def _skills(config: Config, app: RequestContext) -> Iterator[Finding]:
    """Check that every skill loads. Muster would start without a broken one, or with the shipped one in its place."""
    library = app.skill_set.library
    if config.skills and not config.skills.is_dir():
        yield Finding("skills", "failed", f"{config.skills} is not a folder", "correct skills, or make the folder")
    elif library.problems:
        yield Finding("skills", "failed", "; ".join(each.why for each in library.problems), "correct or remove each")
    else:
        yield Finding("skills", "ok", f"all {len(library.documents)} load")


def _game_days(folder: Path) -> Iterator[Finding]:
    if not folder.is_dir():
        yield Finding("game days", "failed", f"{folder} is not a folder", "correct game_days, or make the folder")
    elif problems := list(game_days.problems_in(folder)):
        yield Finding("game days", "failed", "; ".join(problems), "correct or remove each")
    else:
        yield Finding("game days", "ok", ", ".join(game_days.files_in(folder)) or "there are none")


def _left_out(config: Config) -> list[Finding]:
    left_out = []
    if not config.faults.image:
        left_out.append(Finding("fault image", "off", "no faults.image, so no CPU, memory, disk or network faults"))
    if config.faults.engine == "native":
        left_out.append(Finding("engine", "off", "Muster injects faults by itself"))
    if not config.llm:
        left_out.append(Finding("model", "off", "none is configured, and none is needed"))
    return left_out


def _metrics(config: Config, file: Path) -> list[DoctorCheck]:
    try:
        return metrics_checks(config, wiring.open_metrics(config, file))
    except SetupError as error:
        return [DoctorCheck.already_found(misconfigured("metrics", error))]


def _policies(config: Config, file: Path, app: RequestContext) -> Iterator[Finding]:
    """Check what was read of the staff list and the policies, and whether each name in them matches something."""
    if unread := load_staff(config.staff, file, config.chat).unread:
        yield Finding("staff list", "off", f"these columns are not understood, so not read: {', '.join(unread)}")
    policy = app.guard.policy
    if policy.unread:
        yield Finding("policy folder", "off", f"these are not policy files, so not read: {', '.join(policy.unread)}")
    existing: dict[MentionKind, Collection[str]] = {"staff": app.guard.staff, "skill": app.skill_set.library.documents}
    in_freezes = policy_names.unmatched(policy, {"workload": ()}, app.now())
    workloads = workloads_in(config, file, config.places) if in_freezes else None
    if workloads is not None:
        existing["workload"] = {name for listed in workloads.values() for name in listed.values()}
    idle = policy_names.unmatched(policy, existing, app.now())
    leavers = [mention for mention in idle if _has_left(config, app, mention)]
    if wrong := [mention for mention in idle if mention not in leavers]:
        detail = "; ".join(mention.problem(existing[mention.kind]) for mention in wrong)
        yield Finding(POLICIES, "failed", detail, "write each name exactly, or remove it")
    elif missed := list(_out_of_scope(config, app, workloads or {})):
        yield Finding(POLICIES, "failed", "; ".join(missed), "correct the freeze's envs or clusters")
    elif in_freezes and "workload" not in existing:
        yield Finding(
            POLICIES, "unknown", "the names in the freezes cannot be checked until every namespace can be read"
        )
    else:
        own = f"{', '.join(policy.own_files)} from {config.policies}" if policy.own_files else "the defaults"
        left = f"; a deny names {', '.join(sorted({each.name for each in leavers}))}, who left" if leavers else ""
        yield Finding(POLICIES, "ok", own + left)


def _out_of_scope(config: Config, app: RequestContext, workloads: Mapping[Place, Mapping[str, str]]) -> Iterator[str]:
    """Describe each service of a freeze that runs only where the freeze does not apply."""
    for freeze in app.guard.policy.freezes:
        for service in freeze.services if app.now() < freeze.over_at(config.timezone) else ():
            covered = [place for place in workloads if freeze.covers(place, service)]
            if covered and not any(service in workloads[place].values() for place in covered):
                yield f"the freeze {freeze.name} covers no place where {service} runs"


def _has_left(config: Config, app: RequestContext, mention: Mention) -> bool:
    if mention.kind != "staff" or not runtime.has_tables(config):
        return False
    with app.store.read() as tx:
        return policy_names.was_accepted(tx, mention)
