"""`muster skills`: lists, switches and installs skills. A running Muster follows within a second."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import yaml

from bot.cli.options import printable
from bot.config.errors import SetupError
from bot.config.file import Config, load_config
from bot.model.base import Json
from bot.model.redaction import redact
from bot.runtime.wiring import open_store
from bot.skills.library import Library
from bot.skills.repository import fetch
from bot.skills.skill import FILE_NAME, SkillFile
from bot.skills.switches import disabled_names, switch
from bot.store.database import Store

COLUMNS = ("Skill", "What it does", "Parameters", "Risk", "Engines", "What the test cluster cannot show")
WHAT_ACTS = {"target", "risk", "words", "once", "parameters", "values", "radius", "steps", "measure", "engines"}


@dataclass
class Installation:
    file: Path

    @cached_property
    def config(self) -> Config:
        return load_config(self.file)

    @contextmanager
    def store(self) -> Iterator[Store]:
        with closing(open_store(self.config, self.file, time.time)) as store:
            yield store

    def library(self) -> Library:
        return Library(self.config.own_skills)

    def disabled(self) -> set[str]:
        if not self.config.database_url and not self.config.sqlite_file.is_file():
            return set()  # looking should not create a database
        with self.store() as store, store.read() as tx:
            return disabled_names(tx)


def print_list(file: Path | None, as_json: bool) -> None:
    library, disabled = _load(file)
    rows = [_summary(library, name, disabled) for name in library.documents]
    if as_json:
        print(json.dumps(rows, ensure_ascii=False, indent=2))
        return
    width = max(map(len, library.documents), default=0)
    for row in rows:
        state, origin = "enabled" if row["enabled"] else "disabled", "own" if row["own"] else "shipped"
        print(printable(f"{row['name']:<{width}}  {state:<8}  {origin:<7}  {row['risk']:<6}  {row['title']['en']}"))


def print_table() -> None:
    library, _ = _load(None)
    print(as_markdown(library.documents.values()))


def show(file: Path | None, name: str, as_json: bool) -> None:
    library, disabled = _load(file)
    document = _named(library, name)
    if as_json:
        whole = document.skill.model_dump(mode="json") | {"enabled": name not in disabled, "body": document.body}
        print(json.dumps(whole, ensure_ascii=False, indent=2))
    else:
        print(f"{name} is {'disabled' if name in disabled else 'enabled'}.\n{printable(document.text)}")


def reload(file: Path | None) -> bool:
    """Whether every file is valid."""
    library, _ = _load(file)
    print(f"{len(library.documents)} skills load. A running Muster reads each change by itself, within a second.")
    return not library.problems


def set_enabled(file: Path, name: str, enabled: bool) -> None:
    installation = Installation(file)
    library = installation.library()
    # A running Muster may still have the last good version of a file that is broken now.
    if all(problem.file.parent.name != name for problem in library.problems):
        _named(library, name)
    with installation.store() as store, store.write() as tx:
        switch(tx, name, _operator(), enabled=enabled)
    print(f"{name} is {'enabled' if enabled else 'disabled'}.")


def install(file: Path, url: str, agrees: Callable[[str], bool]) -> bool:
    installation = Installation(file)
    folder = installation.config.own_skills
    try:
        commit, documents = fetch(url)
    except SetupError as error:
        raise SetupError(printable(str(error))) from None
    names = [document.skill.name for document in documents]
    _require_new(installation, names)
    print(f"At commit {commit}:", *map(preview, documents), sep="\n\n")
    if not agrees(f"Install {', '.join(names)} in {folder}, disabled?"):
        print("Nothing was installed.")
        return False
    _require_new(installation, names)
    # The switches come first, so that a running Muster never finds a file without its switch.
    with installation.store() as store, store.write() as tx:
        for name in names:
            switch(tx, name, _operator(), enabled=False, installed_from=redact(url), commit=commit)
    for document in documents:
        _write(folder / document.skill.name, document)
        print(f"Installed, disabled. To offer it: muster skills enable {document.skill.name}")
    return True


def _load(file: Path | None) -> tuple[Library, set[str]]:
    installation = Installation(file) if file else None
    library = installation.library() if installation else Library()
    for problem in library.problems:
        print(printable(f"muster: {problem.why}"), file=sys.stderr)
    return library, installation.disabled() if installation else set()


def _summary(library: Library, name: str, disabled: set[str]) -> Json:
    document = library.documents[name]
    told = document.skill.model_dump(mode="json", include={"name", "title", "target", "risk", "parameters", "words"})
    return told | {"engines": document.engines, "enabled": name not in disabled, "own": library.is_own(name)}


def _named(library: Library, name: str) -> SkillFile:
    if name not in library.documents:
        raise SetupError(f"there is no skill called {name}; `muster skills list` names them")
    return library.documents[name]


def _require_new(installation: Installation, names: Sequence[str]) -> None:
    existing, folder = installation.library().documents, installation.config.own_skills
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
    what = " ".join([f"**{skill.title.en}** ({skill.title.zh}).", *document.paragraphs[:1]])
    cells = (f"`{skill.name}`", what, document.ranges, skill.risk, ", ".join(document.engines), skill.untested)
    return tuple(" ".join(cell.split()).replace("|", "\\|") or "–" for cell in cells)
