"""How a running Muster writes its log: JSON lines for a collector, or plain text for a terminal."""

import logging
import math
import os
import sys
import threading
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from pythonjsonlogger.core import RESERVED_ATTRS
from pythonjsonlogger.json import JsonFormatter

from bot.model import log_context
from bot.model.redaction import MASK, redact, redact_value

log = logging.getLogger(__name__)

LEVELS = ("debug", "info", "warning", "error")
# uvicorn adds a coloured copy of each message.
NOT_FIELDS = [*RESERVED_ATTRS, "color_message"]


class _Json(JsonFormatter):
    def __init__(self) -> None:
        super().__init__(reserved_attrs=NOT_FIELDS, rename_fields={"exc_info": "traceback"}, json_ensure_ascii=False)

    def add_fields(self, log_data: dict[str, Any], record: logging.LogRecord, message_dict: dict[str, Any]) -> None:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        log_data |= {"time": time, "level": record.levelname, "logger": record.name, "message": ""}
        log_data |= log_context.current()
        super().add_fields(log_data, record, message_dict)

    def process_log_record(self, log_data: dict[str, Any]) -> dict[str, Any]:
        """Redact value by value, since redacting the finished line could take a quote with it."""
        return _redacted(log_data)


class _Text(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")

    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802 - the library's name
        extra = {name: value for name, value in vars(record).items() if name not in NOT_FIELDS}
        fields = " ".join(f"{name}={value}" for name, value in {**log_context.current(), **extra}.items())
        return super().formatMessage(record) + (f" [{fields}]" if fields else "")

    def format(self, record: logging.LogRecord) -> str:
        # Indented, so that no text can pass for an entry of its own.
        return redact(super().format(record)).replace("\n", "\n  ")


def _redacted(fields: Mapping[Any, object]) -> dict[str, Any]:
    return {redact_value(str(name)): _safe(str(name), value) for name, value in fields.items()}


def _safe(name: str, value: object) -> object:
    if redact_value(f"{name}=x") != f"{name}=x":  # the name alone marks it as a secret
        return MASK
    if isinstance(value, Mapping):
        return _redacted(value)
    plain = value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    return value if plain else redact_value(str(value))


def set_up() -> None:
    form = _choice("MUSTER_LOG_FORMAT", ("json", "text"), "text" if sys.stderr.isatty() else "json")
    level = logging.getLevelNamesMapping()[_choice("MUSTER_LOG_LEVEL", LEVELS, "info").upper()]
    handler = logging.StreamHandler()
    handler.setFormatter(_Json() if form == "json" else _Text())
    # Below warnings, libraries log whole requests.
    logging.basicConfig(level=max(level, logging.WARNING), handlers=[handler])
    for ours in ("bot", "adapters"):
        logging.getLogger(ours).setLevel(level)
    # Python would print each of these as it is, past the redaction.
    logging.captureWarnings(True)
    sys.excepthook = lambda kind, error, trace: log.critical("Muster has crashed", exc_info=error)
    threading.excepthook = lambda crash: log.critical("a thread has crashed", exc_info=crash.exc_value)


def _choice(variable: str, choices: tuple[str, ...], default: str) -> str:
    chosen = os.environ.get(variable, "").strip().lower() or default
    if chosen not in choices:
        sys.exit(f"muster: {variable}: it is one of {', '.join(choices)}")
    return chosen
