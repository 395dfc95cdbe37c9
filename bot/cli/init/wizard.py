"""Asks, saves, checks, and says what comes next. On a file that exists it changes only what it is asked to."""

import os
import shlex
import sys
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path

import typer

from bot.cli.doctor import findings
from bot.cli.doctor.clusters import cluster_check
from bot.cli.doctor.endpoints import model_check, platform_check
from bot.cli.doctor.findings import DoctorCheck, Finding
from bot.cli.init.asking import Asker, Flags, tell
from bot.cli.init.chat import add_admin, add_model, add_platform
from bot.cli.init.cluster import add_cluster
from bot.cli.init.editor import YamlEditor
from bot.cli.init.saving import Draft, variables_in
from bot.cli.options import DEFAULT_CONFIG
from bot.config.file import Config
from bot.model.kube import FieldPath
from bot.requests.request import RequestContext


def configure(file: Path, flags: Flags, asker: Asker) -> None:
    draft = Draft(file)
    document = draft.document
    _interview(document, file.absolute().parent, flags, asker)
    unset = [name for name in variables_in(document.get()) if name not in os.environ]
    typed = _secrets_to_check(unset) if asker.interactive else {}
    config, app = draft.load(typed)
    draft.save()  # even if a check fails, so that no answer is asked for twice
    print(f"\n{'Wrote' if draft.is_new else 'Changed' if document.changes else 'No value was changed in'} {file}")
    for change in () if draft.is_new else document.changes:
        print(f"  {change}")
    found = findings.run_together(list(_checks(document, config, file, app, set(unset) - typed.keys())))
    print(f"\n{findings.as_text(found)}\n")
    _say_what_next(file, unset, findings.passed(found))
    if not findings.passed(found):
        raise typer.Exit(1)


def _interview(document: YamlEditor, folder: Path, flags: Flags, asker: Asker) -> None:
    def is_due(key: str, question: str, *its_flags: object) -> bool:
        return not document.get(key) or any(its_flags) or asker.wants(question)

    of_cluster = (flags.kubeconfig, flags.context, flags.cluster, flags.env, flags.namespaces)
    if is_due("clusters", "Add or change a cluster?", *of_cluster):
        add_cluster(document, folder, flags, asker)
    platform = None
    if is_due("chat", "Add or change a chat platform?", flags.platform, flags.settings):
        platform = add_platform(document, flags, asker)
    if is_due("staff", "Add an admin, or an admin's account?", flags.admin, flags.admin_name, flags.admin_account):
        add_admin(document, platform, flags, asker)
    if flags.model or flags.model_url or flags.model_key_env or asker.wants("Add a language model? It is optional"):
        add_model(document, flags, asker)


def _secrets_to_check(names: list[str]) -> dict[str, str]:
    question = "{} is not set. Paste it to have it checked, or press Enter. It is not saved"
    typed = {name: typer.prompt(question.format(name), "", hide_input=True, show_default=False) for name in names}
    return {name: value for name, value in typed.items() if value}


def _checks(
    document: YamlEditor, config: Config, file: Path, app: RequestContext, unset: Collection[str]
) -> Iterator[DoctorCheck]:
    parts: list[tuple[str, FieldPath, Callable[[], DoctorCheck]]]
    parts = [
        (f"cluster {name}", ("clusters", name), partial(cluster_check, config, file, name)) for name in config.clusters
    ]
    for name, settings in config.chat.items():
        parts.append((f"chat {name}", ("chat", name), partial(platform_check, app, file, name, settings)))
    for index, model in enumerate(config.llm.models if config.llm else ()):
        wording = config.llm.prompt if config.llm else None
        parts.append((f"model {model.label}", ("llm", "models", index), partial(model_check, model, wording)))
    for name, path, make_check in parts:
        # A stand-in is never sent anywhere.
        wanting = ", ".join(each for each in variables_in(document.get(*path)) if each in unset)
        yield (
            DoctorCheck.already_found(Finding(name, "unknown", f"not tried without {wanting}"))
            if wanting
            else make_check()
        )


def _say_what_next(file: Path, unset: list[str], passed: bool) -> None:
    option = [] if file == DEFAULT_CONFIG else ["--config", str(file)]
    tell("Next:" if passed else "Fix what failed, and then:")
    for name in unset:
        print(f"  export {name}=…")
    for command in ("serve",) if passed and not unset else ("doctor", "serve"):
        print(f"  {shlex.join([_own_name(), command, *option])}")


def _own_name() -> str:
    """The command as it has to be typed, since a virtual environment is often not on PATH."""
    return "muster" if str(Path(sys.argv[0]).parent) in os.get_exec_path() else sys.argv[0]
