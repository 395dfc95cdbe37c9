"""Frees the leases of processes that have died on this machine, so that a restart does not wait for them to run out.

Each process keeps a file locked. The kernel unlocks it when the process ends, and not when it is frozen or cut off.
"""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bot.store.database import Store
from bot.store.jobs import THIS_PROCESS

log = logging.getLogger(__name__)


@contextmanager
def present(data_dir: Path, store: Store) -> Iterator[None]:
    """Take over from the dead, and hold this process's own lock."""
    folder = data_dir / "processes"
    with ExitStack() as stack:
        try:
            data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(exist_ok=True)
            for file in folder.iterdir():
                _free_if_dead(file, store)
            fcntl.flock(stack.enter_context((folder / THIS_PROCESS).open("w")), fcntl.LOCK_EX)
        except OSError as error:  # with PostgreSQL, nothing else needs the folder
            log.info("after a crash, a restart will wait for this process's leases to run out: %s", error)
        yield


def _free_if_dead(file: Path, store: Store) -> None:
    with suppress(BlockingIOError, FileNotFoundError), file.open("r+") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        with store.write() as tx:
            tx.jobs.free_leases_of(file.name)
        file.unlink()
