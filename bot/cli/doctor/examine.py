"""Runs every check of an installation, and prints the findings."""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from bot.cli.doctor import findings, policies, runtime, sending
from bot.cli.doctor.clusters import check_envs, check_services, cluster_check
from bot.cli.doctor.endpoints import metrics_checks, model_checks, platform_check
from bot.cli.doctor.findings import DoctorCheck, Finding, misconfigured
from bot.config.errors import SetupError
from bot.config.file import Config, load_config
from bot.model.message import Conversation
from bot.requests.request import RequestContext
from bot.runtime import wiring
from bot.runtime.reloading import GuardLoader


def doctor(file: Path, *, as_json: bool, probe_image: bool, send: bool, to: str | None, wait_s: int) -> bool:
    """Return whether nothing failed."""
    try:
        config = load_config(file)
        app = app_beside(config, file)
    except SetupError as error:
        found = [misconfigured("configuration", error)]
        if not file.exists():
            found = [found[0]._replace(fix="write one with muster init, or name yours with --config")]
        print(findings.as_json(found) if as_json else findings.as_text(found))
        return False
    channel = sending.channel_for(config, to) if send else None
    with closing(app.store):
        found = findings.run_together(_checks(config, file, app, probe_image))
        if not as_json:
            print(findings.as_text(found), flush=True)
        if channel:
            found.append(_round_trip(app, channel, wait_s, found))
            if not as_json:
                print(findings.as_text(found[-1:]))
    print(findings.as_json(found) if as_json else f"\n{findings.summary(found)}")
    return findings.passed(found)


def app_beside(config: Config, file: Path) -> RequestContext:
    """Build an app that opens no adapter and writes nothing, for use beside a running Muster."""
    return wiring.bare_app(
        config, GuardLoader(file, config).load(), wiring.store_at(config, file, time.time), time.time, {}
    )


def _checks(config: Config, file: Path, app: RequestContext, probe_image: bool) -> list[DoctorCheck]:
    return [
        DoctorCheck.already_found(_configuration(config, file, app)),
        DoctorCheck(policies.CHECK, partial(policies.check_policies, config, file, app)),
        DoctorCheck("skills", partial(_skills, config, app)),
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


def _left_out(config: Config) -> list[Finding]:
    left_out = []
    if not config.faults.image:
        left_out.append(Finding("fault image", "off", "no faults.image, so no CPU, memory, disk or network faults"))
    if config.faults.engine == "native":
        left_out.append(Finding("engine", "off", "Muster injects faults by itself"))
    if not config.llm:
        left_out.append(Finding("model", "off", "none is configured, so the grammar reads alone"))
    return left_out


def _metrics(config: Config, file: Path) -> list[DoctorCheck]:
    try:
        return metrics_checks(config, wiring.open_metrics(config, file))
    except SetupError as error:
        return [DoctorCheck.already_found(misconfigured("metrics", error))]


def _round_trip(app: RequestContext, channel: Conversation, wait_s: int, found: list[Finding]) -> Finding:
    is_running = any(each.check == runtime.WORKERS and each.status == "ok" for each in found)
    if is_running and channel.platform in app.chats:
        return sending.send_and_wait(app, channel, wait_s)
    detail = f"no card was sent, since that takes a Muster that is running with {channel.platform}"
    return Finding(sending.CHECK, "failed", detail, f"{runtime.START}, and then run this beside it")
