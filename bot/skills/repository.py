"""Reads the skills of a Git repository. Nothing is checked out, so no hook, filter, link or submodule takes effect."""

import os
import subprocess
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from bot.config.errors import SetupError
from bot.model.redaction import redact
from bot.skills.skill import FILE_NAME, SkillFile, parse_skill_file

TRANSPORTS = "file:git:http:https:ssh"
ORDINARY_FILE_MODES = ("100644", "100755")
LARGEST_FILE = 64 * 1024
TIMEOUT_S = 120


def fetch(url: str) -> tuple[str, list[SkillFile]]:
    """The commit of the default branch, and its skills, all valid."""
    if url.startswith("-"):
        raise SetupError(f"{url} is not the address of a repository")
    with TemporaryDirectory(prefix="muster-skills-") as folder:
        clone = Path(folder)
        _git(clone, "clone", "--quiet", "--bare", "--no-local", "--depth=1", "--template=", "--", url, folder)
        commit = _git(clone, "rev-parse", "--verify", "HEAD").decode().strip()
        # The names of other files are no concern, in whatever encoding they are.
        listing = _git(clone, "ls-tree", "-r", "-z", "--long", commit).decode(errors="replace")
        entries = [entry.partition("\t") for entry in listing.split("\0")]
        documents = [_read(clone, about, path) for about, _, path in entries if PurePosixPath(path).name == FILE_NAME]
    names = [document.skill.name for document in documents]
    if not names:
        raise SetupError(f"the repository has no {FILE_NAME}")
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise SetupError(f"the repository has more than one skill called {', '.join(repeated)}")
    return commit, documents


def _read(clone: Path, about: str, path: str) -> SkillFile:
    mode, _, blob, size = about.split()
    if mode not in ORDINARY_FILE_MODES:
        raise SetupError(f"{path}: this is a link or a submodule, and not a file")
    if int(size) > LARGEST_FILE:
        raise SetupError(f"{path}: this is larger than {LARGEST_FILE // 1024} KiB")
    try:
        text = _git(clone, "cat-file", "blob", blob).decode("utf-8-sig")
    except UnicodeError:
        raise SetupError(f"{path}: this is not UTF-8 text") from None
    return parse_skill_file(text, path)


def _git(clone: Path, verb: str, *arguments: str) -> bytes:
    command = ["git", "-c", f"core.hooksPath={os.devnull}", f"--git-dir={clone}", verb, *arguments]
    environment = os.environ | {"GIT_ALLOW_PROTOCOL": TRANSPORTS}
    try:
        # Standard input is kept for the answer to "Install?".
        done = subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT_S, check=False
        )
    except FileNotFoundError:
        raise SetupError("installing skills needs git, which is not on the PATH") from None
    except subprocess.TimeoutExpired:
        raise SetupError(f"git {verb} took more than {TIMEOUT_S} s") from None
    if done.returncode:
        raise SetupError(f"git {verb}: {redact(done.stderr.decode(errors='replace').strip())}")
    return done.stdout
