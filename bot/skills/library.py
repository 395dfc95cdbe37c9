"""Loads the shipped skills and an installation's own, and follows changes to their files."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from bot.config.documents import read_text
from bot.config.errors import SetupError
from bot.skills.skill import FILE_NAME, Skill, SkillFile, parse_skill_file

SHIPPED = Path(str(files("skills")))


@dataclass(frozen=True)
class BrokenFile:
    file: Path
    why: str
    text: str = ""
    """What the file held, so that each bad edit is a problem of its own."""


Contents = dict[Path, str | BrokenFile]


class Library:
    """The skills that load. A broken file never raises: it is listed in `problems`, and its last good version stays."""

    def __init__(self, own: Path | None = None, shipped: Path = SHIPPED) -> None:
        self.own = own
        self._folders = [shipped, own] if own else [shipped]
        self._good: dict[Path, SkillFile] = {}
        self._seen: Contents = {}
        self._loaded: Contents = {}
        self.documents: dict[str, SkillFile] = {}
        """By name. Replaced whole, so that other threads may read it."""
        self.problems: tuple[BrokenFile, ...] = ()
        self.reload()

    def reload(self) -> None:
        self._seen = self._contents()
        self._load(self._seen)

    def reload_if_changed(self) -> None:
        """Reload a change that two polls in a row have seen, since an editor may be halfway through saving it."""
        previous, self._seen = self._seen, self._contents()
        if self._seen == previous != self._loaded:
            self._load(self._seen)

    @property
    def is_changing(self) -> bool:
        return self._seen != self._loaded

    def is_own(self, name: str) -> bool:
        return self.own is not None and self.own / name / FILE_NAME in self._good

    def _contents(self) -> Contents:
        """Read every file. Texts are compared, and not times: the files are small, and a copy can keep its time."""
        contents: Contents = {}
        for folder in self._folders:
            try:
                found = sorted(folder.glob(f"[!.]*/{FILE_NAME}"))
            except OSError as error:
                contents[folder] = BrokenFile(folder, f"{folder}: {error.strerror}")
                found = [file for file in self._good if file.parent.parent == folder]
            contents |= {file: _text_of(file) for file in found}
        return contents

    def _load(self, contents: Contents) -> None:
        read = {file: _document_of(file, text) if isinstance(text, str) else text for file, text in contents.items()}
        latest = {
            file: result if isinstance(result, SkillFile) else self._good.get(file) for file, result in read.items()
        }
        self._good = {file: document for file, document in latest.items() if document}
        # An installation's own come last, and so replace the shipped ones.
        by_name = {document.skill.name: document for document in self._good.values()}
        self.documents = {name: by_name[name] for name in sorted(by_name)}
        self.problems = tuple(result for result in read.values() if isinstance(result, BrokenFile))
        self._loaded = contents


def load_skills() -> dict[str, Skill]:
    """The shipped skills by name, all of which have to be valid."""
    library = Library()
    if library.problems:
        raise SetupError(library.problems[0].why)
    return {name: document.skill for name, document in library.documents.items()}


def _text_of(file: Path) -> str | BrokenFile:
    try:
        return read_text(file)
    except SetupError as error:
        return BrokenFile(file, str(error))


def _document_of(file: Path, text: str) -> SkillFile | BrokenFile:
    try:
        return parse_skill_file(text, str(file), file.parent.name)
    except SetupError as error:
        return BrokenFile(file, str(error), text)
