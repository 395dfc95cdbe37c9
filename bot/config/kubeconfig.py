"""Lists of kubeconfig files, written and merged as in KUBECONFIG."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from bot.model.kube import dig


class KubeconfigEntry(NamedTuple):
    """A context, a cluster or a user."""

    settings: object
    file: Path

    def text(self, key: str) -> str:
        return str(dig(self.settings, key) or "")


def split_files(listed: Path | str, folder: Path = Path()) -> list[Path]:
    """Split the list into absolute paths. A relative one starts at `folder`."""
    return [(folder / Path(each).expanduser()).absolute() for each in str(listed).split(os.pathsep) if each]


def join_files(files: Iterable[Path | str]) -> Path:
    return Path(os.pathsep.join(map(str, files)))


def merged(documents: Mapping[Path, object], section: str) -> dict[str, KubeconfigEntry]:
    """The entries of one section, by name. The first file that has a name wins."""
    entries: dict[str, KubeconfigEntry] = {}
    for file, document in documents.items():
        listed = dig(document, f"{section}s")
        for entry in listed if isinstance(listed, list) else ():
            if name := dig(entry, "name"):
                entries.setdefault(str(name), KubeconfigEntry(dig(entry, section) or {}, file))
    return entries
