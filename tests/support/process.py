"""The installed `muster` command, as a process of its own."""

import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

MUSTER = Path(sys.executable).with_name("muster")


def eventually(probe, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, f"still {found!r} after {seconds} s"
        time.sleep(0.05)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def muster(*arguments, **options):
    return subprocess.run(
        [MUSTER, *arguments], capture_output=True, encoding="utf-8", timeout=60, check=False, **options
    )


class Running:
    def __init__(self, folder, *arguments):
        self._output = folder / f"output-{time.monotonic_ns()}"
        with self._output.open("w") as output:
            self.process = subprocess.Popen([MUSTER, *arguments], stdout=output, stderr=output, cwd=folder)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        print(self.output)

    @property
    def output(self):
        return self._output.read_text(encoding="utf-8")

    def prints(self, pattern):
        def printed():
            assert self.process.poll() is None, self.output
            return re.search(pattern, self.output)

        return eventually(printed)

    def address(self):
        """The first that it prints, once it is ready."""
        printed = self.prints(r"(http://[\d.:]+)\S*\n")
        eventually(lambda: httpx.get(f"{printed[1]}/readyz", timeout=30).status_code == 200)
        return printed[0].strip()
