"""`muster skills`: lists, switches and installs skills. A running Muster follows within a second."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer
import yaml

from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile, OptionalConfigFile, printable
from bot.cli.stored import migrated_store
from bot.config.errors import SetupError
from bot.config.file import load_config
from bot.model.base import Json
from bot.model.redaction import redact
from bot.skills.library import Library
from bot.skills.repository import fetch
from bot.skills.skill import FILE_NAME, SkillFile
from bot.skills.switches import disabled_names, switch

COLUMNS = ("Skill", "What it does", "Parameters", "Risk", "Engines", "What the test cluster cannot show")
WHAT_ACTS = {"target", "risk", "words", "once", "parameters", "values", "radius", "steps", "measure", "engines"}


commands = typer.Typer(
    name="skills", help="List, switch and install the faults that drills can use.", no_args_is_help=True
)


@commands.command("list")
def list_skills(
    file: OptionalConfigFile = None,
    as_json: AsJson = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="The table of shipped skills, for the docs.")] = False,
) -> None:
    """List the skills, and whether each is enabled."""
    if markdown:
        print(as_markdown(_load(None)[0].documents.values()))
        return
    library, disabled = _load(_if_any(file))
    rows = [_summary(library, name, disabled) for name in library.documents]
    if as_json:
        print(json.dumps(rows, ensure_ascii=False, indent=2))
        return
    width = max(map(len, library.documents), default=0)
    for row in rows:
        state, origin = "enabled" if row["enabled"] else "disabled", "own" if row["own"] else "shipped"
        print(printable(f"{row['name']:<{width}}  {state:<8}  {origin:<7}  {row['risk']:<6}  {row['title']['en']}"))


@commands.command("show")
def show_skill(name: str, file: OptionalConfigFile = None, as_json: AsJson = False) -> None:
    """Print one skill in full."""
    library, disabled = _load(_if_any(file))
    document = _named(library, name)
    if as_json:
        whole = document.skill.model_dump(mode="json") | {"enabled": name not in disabled, "body": document.body}
        print(json.dumps(whole, ensure_ascii=False, indent=2))
    else:
        print(f"{name} is {'disabled' if name in disabled else 'enabled'}.\n{printable(document.text)}")


@commands.command("reload")
def reload_skills(file: OptionalConfigFile = None) -> None:
    """Read every skill's file. Exit 1 if one is broken."""
    library, _ = _load(_if_any(file))
    print(f"{len(library.documents)} skills load. A running Muster reads each change by itself, within a second.")
    if library.problems:
        raise typer.Exit(1)


@commands.command("enable")
def enable_skill(name: str, file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Offer a skill."""
    _set_enabled(file, name, enabled=True)


@commands.command("disable")
def disable_skill(name: str, file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Refuse new drills of a skill. One that is in force runs to its end."""
    _set_enabled(file, name, enabled=False)


def _set_enabled(file: Path, name: str, *, enabled: bool) -> None:
    config = load_config(file)
    library = Library(config.own_skills)
    # A running Muster may still have the last good version of a file that is broken now.
    if all(problem.file.parent.name != name for problem in library.problems):
        _named(library, name)
    with migrated_store(config, file) as store, store.write() as tx:
        switch(tx, name, _operator(), enabled=enabled)
    print(f"{name} is {'enabled' if enabled else 'disabled'}.")


@commands.command("install")
def install_skills(
    git_url: str,
    file: ConfigFile = DEFAULT_CONFIG,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Show what the skills of a Git repository would do, and install them disabled."""
    config = load_config(file)
    folder = config.own_skills
    try:
        commit, documents = fetch(git_url)
    except SetupError as error:
        raise SetupError(printable(str(error))) from None
    names = [document.skill.name for document in documents]
    _require_new(folder, names)
    print(f"At commit {commit}:", *map(preview, documents), sep="\n\n")
    if not (yes or typer.confirm(f"Install {', '.join(names)} in {folder}, disabled?")):
        print("Nothing was installed.")
        raise typer.Exit(1)
    _require_new(folder, names)
    # The switches come first, so that a running Muster never finds a file without its switch.
    with migrated_store(config, file) as store, store.write() as tx:
        for name in names:
            switch(tx, name, _operator(), enabled=False, installed_from=redact(git_url), commit=commit)
    for document in documents:
        _write(folder / document.skill.name, document)
        print(f"Installed, disabled. To offer it: muster skills enable {document.skill.name}")


def _if_any(file: Path | None) -> Path | None:
    return file or (DEFAULT_CONFIG if DEFAULT_CONFIG.is_file() else None)


def _load(file: Path | None) -> tuple[Library, set[str]]:
    """The library, and the names of the disabled skills. With no configuration, only the shipped skills."""
    config = load_config(file) if file else None
    library = Library(config.own_skills if config else None)
    for problem in library.problems:
        print(printable(f"muster: {problem.why}"), file=sys.stderr)
    if not (file and config) or config.lacks_database:
        return library, set()
    with migrated_store(config, file) as store, store.read() as tx:
        return library, disabled_names(tx)


def _summary(library: Library, name: str, disabled: set[str]) -> Json:
    document = library.documents[name]
    told = document.skill.model_dump(mode="json", include={"name", "title", "target", "risk", "parameters", "words"})
    return told | {"engines": document.engines, "enabled": name not in disabled, "own": library.is_own(name)}


def _named(library: Library, name: str) -> SkillFile:
    if name not in library.documents:
        raise SetupError(f"there is no skill called {name}; `muster skills list` names them")
    return library.documents[name]


def _require_new(folder: Path, names: Sequence[str]) -> None:
    existing = Library(folder).documents
    if taken := [name for name in names if name in existing or os.path.lexists(folder / name)]:
        raise SetupError(f"nothing was installed, since that would replace {', '.join(taken)}")


def _write(folder: Path, document: SkillFile) -> None:
    try:
        folder.mkdir(parents=True)
        draft = folder / f".{FILE_NAME}"
        draft.write_text(document.text, encoding="utf-8")
        draft.rename(folder / FILE_NAME)
    except OSError as error:
        raise SetupError(f"{folder}: {error.strerror}") from None


def _operator() -> str:
    """Who acts, for the audit record. Whoever can read the configuration has the database, so no role is needed."""
    return f"uid:{os.getuid()}"


class _ScriptDumper(yaml.SafeDumper):
    """Writes a script line by line, as its author did."""

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def preview(document: SkillFile) -> str:
    """All that a skill would run, set or create, from what was validated and not from how its file looks."""
    skill = document.skill
    acts = skill.model_dump(mode="json", include=WHAT_ACTS, exclude_defaults=True)
    return printable(yaml.dump({skill.name: acts}, Dumper=_ScriptDumper, allow_unicode=True, sort_keys=False))


def as_markdown(documents: Iterable[SkillFile]) -> str:
    rows = [COLUMNS, ("---",) * len(COLUMNS), *map(_cells, documents)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cells(document: SkillFile) -> tuple[str, ...]:
    skill = document.skill
    what = " ".join([f"**{skill.title.en}** ({skill.title.zh}).", *document.paragraphs("en")[:1]])
    cells = (f"`{skill.name}`", what, document.ranges, skill.risk, ", ".join(document.engines), skill.untested)
    return tuple(" ".join(cell.split()).replace("|", "\\|") or "–" for cell in cells)
