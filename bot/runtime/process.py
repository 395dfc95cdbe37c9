"""The processes that the commands start, from their first log line to a clean stop."""

import gc
import logging
import secrets
import signal
import socket
import sys
import tempfile
import time
from importlib.resources import files
from pathlib import Path

import tzlocal
import yaml

from bot.config.errors import SetupError
from bot.config.file import adapter, load_config
from bot.ingress.api.routes import api_app
from bot.ingress.web import ALERTS_MOUNT, AlertHook, web_app
from bot.model.base import Json
from bot.model.states import ACTIVE
from bot.runtime import logs
from bot.runtime.http_server import HttpServer
from bot.runtime.metrics import MetricsCollector
from bot.runtime.service import Service, running

log = logging.getLogger(__name__)

# At Python's 700, a burst of messages is searched for garbage again and again while it is still in use.
NEW_OBJECTS_PER_COLLECTION = 10_000


def prepare_process() -> None:
    logs.set_up()
    gc.set_threshold(NEW_OBJECTS_PER_COLLECTION)
    # An exit unwinds every `with`, which is the clean stop. uvicorn passes the signal on once it has drained.
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, lambda *_: sys.exit(0))


def serve(file: Path, *, simulated: bool = False) -> None:
    config = load_config(file)
    with _listen(*config.listen) as listener, running(config, file, connect=True, simulated=simulated) as service:
        host, port = listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
        print("Muster has started. Ctrl-C stops it.", flush=True)
        for name, chat in service.app.chats.items():
            print(f"  {name}: {chat.entrance(f'http://{host}:{port}')}", flush=True)
        if config.alerts and not simulated:
            print(f"  alerts: http://{host}:{port}{ALERTS_MOUNT}", flush=True)
        app = service.app
        api = api_app(app, stopping=lambda: server.should_exit)
        figures = MetricsCollector(app, service.readiness).text
        web = web_app(app.chats.values(), service.readiness, figures, AlertHook(app), api, app.store.changes)
        server: HttpServer = HttpServer(web, app.store.changes)
        try:
            server.run([listener])
        finally:
            _warn_of_unfinished(service)


def work_only(file: Path) -> None:
    with running(load_config(file), file, connect=False):
        print("The workers are ready. Ctrl-C stops them.", flush=True)
        signal.pause()


def demo(port: int) -> None:
    """Serve the practice cluster, from a temporary configuration."""
    with tempfile.TemporaryDirectory(prefix="muster-demo-") as name:
        folder = Path(name)
        with adapter("practice", "practice")(folder, time.time) as practice:
            people_and_chat = yaml.safe_load(files("bot.runtime").joinpath("demo.yaml").read_bytes())
            file = folder / "muster.yaml"
            here: Json = {"listen": f"127.0.0.1:{port}", "timezone": tzlocal.get_localzone_name() or "UTC"}
            here |= {"alerts": {"token": secrets.token_urlsafe(), "announce": "console:room"}}
            here |= {"game_days": str(files("bot.gamedays") / "examples")}
            file.write_text(yaml.safe_dump(here | practice | people_and_chat))
            serve(file, simulated=True)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise SetupError(f"cannot listen on {host}:{port}: {cause}; choose another address or port") from None


def _warn_of_unfinished(service: Service) -> None:
    with service.app.store.read() as tx:
        unfinished = [task.id for task in tx.tasks.in_states(ACTIVE)]
    if unfinished and not service.app.simulated:
        log.warning("stopping with %s unfinished: an undo waits until Muster runs again", ", ".join(unfinished))
