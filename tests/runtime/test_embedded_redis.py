import os
import socket
import sys
from contextlib import closing

from bot.runtime.embedded_redis import EmbeddedRedis

SLOW_TO_LISTEN = f"""#!{sys.executable}
import socket, sys, time
server = socket.socket(socket.AF_UNIX)
server.bind(sys.argv[sys.argv.index("--unixsocket") + 1])
time.sleep(0.5)
server.listen()
time.sleep(60)
"""


def test_a_start_waits_until_the_server_takes_connections(tmp_path, monkeypatch):
    program = tmp_path / "valkey-server"
    program.write_text(SLOW_TO_LISTEN)
    program.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with closing(EmbeddedRedis()) as redis, socket.socket(socket.AF_UNIX) as client:
        redis.keep_running()
        assert client.connect_ex(redis.url.removeprefix("unix://")) == 0
