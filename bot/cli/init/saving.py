"""Reads the file, and replaces it in one step with a text that is known to load."""

import codecs
import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path

import tzlocal

from bot.cli.doctor.examine import app_beside
from bot.cli.init.editor import YamlEditor
from bot.config.documents import VARIABLE, read_text
from bot.config.errors import SetupError
from bot.config.file import Config, load_config
from bot.config.schema import config_schema
from bot.requests.request import RequestContext
from bot.runtime.wiring import open_chat

SCHEMA_FILE = "muster.schema.json"
SCHEMA_LINE = f"# yaml-language-server: $schema=./{SCHEMA_FILE}\n"
STAND_IN_LENGTH = 43  # some keys have to be that long


def variables_in(tree: object) -> list[str]:
    return list(dict.fromkeys(VARIABLE.findall(str(tree))))


class Draft:
    def __init__(self, file: Path) -> None:
        self._file = file
        if not file.parent.is_dir():
            raise SetupError(f"{file.parent}: there is no such folder")
        text = read_text(file) if file.exists() else ""
        self._original, self.is_new = self._on_disk(), not text.strip()
        self.document = YamlEditor(read_text(files("bot.cli.init") / "template.yaml") if self.is_new else text, file)
        if self.is_new:
            self.document.set(("timezone",), tzlocal.get_localzone_name() or "UTC")

    def load(self, typed: Mapping[str, str]) -> tuple[Config, RequestContext]:
        """Load the draft as `muster serve` would, with stand-ins for the variables that are neither set nor `typed`."""
        unset = [name for name in variables_in(self.document.get()) if name not in {**os.environ, **typed}]
        stand_ins = {name: hashlib.sha256(name.encode()).hexdigest()[:STAND_IN_LENGTH] for name in unset}
        with _temporary_beside(self._file, self.document.text.encode()) as trial, _environment({**stand_ins, **typed}):
            try:
                config = load_config(trial)
                app = app_beside(config, trial)
                for name, settings in config.chat.items():
                    open_chat(app, trial, name, settings)
            except SetupError as error:
                hint = f"\nIf that is for want of {', '.join(unset)}, set it here first." if unset else ""
                cause = str(error).replace(trial.name, self._file.name)
                raise SetupError(f"{cause}{hint}\nNothing was written, since the file would not load.") from None
        return config, app

    def save(self) -> None:
        if self._on_disk() != self._original:
            raise SetupError(f"{self._file} has changed meanwhile, so nothing was written")
        text = self.document.text
        text = text if "yaml-language-server:" in text else SCHEMA_LINE + text
        text = text.replace("\n", "\r\n") if b"\r\n" in self._original else text
        mark = codecs.BOM_UTF8 if self._original.startswith(codecs.BOM_UTF8) else b""
        _replace(self._file.with_name(SCHEMA_FILE), f"{json.dumps(config_schema(), indent=2)}\n".encode())
        if (data := mark + text.encode()) != self._original:
            _replace(self._file, data)

    def _on_disk(self) -> bytes:
        return self._file.read_bytes() if self._file.exists() else b""


def _replace(file: Path, data: bytes) -> None:
    target = file.resolve()  # a link stays a link
    with _temporary_beside(target, data) as written:
        written.replace(target)


@contextmanager
def _temporary_beside(file: Path, data: bytes) -> Iterator[Path]:
    """A temporary file with the same owner and mode, since the user's own lines may hold secrets."""
    temporary = file.with_name(f".{file.name}.{secrets.token_hex(4)}")
    try:
        with temporary.open("xb") as stream:
            if file.exists():
                shutil.copymode(file, temporary)
                with suppress(PermissionError):
                    os.chown(temporary, file.stat().st_uid, file.stat().st_gid)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        yield temporary
    except OSError as error:
        raise SetupError(f"{file} cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def _environment(unset: Mapping[str, str]) -> Iterator[None]:
    os.environ.update(unset)
    try:
        yield
    finally:
        for name in unset:
            del os.environ[name]
