"""An incident as a record of a file, and back."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from bot.model.base import Json
from bot.model.incident import Attempt, Incident, Result, number_in, remedy_named
from bot.model.redaction import one_line
from bot.model.spreadsheet import heading

HEADINGS = {
    "id": ("id", "incident", "incidentid", "编号"),
    "ref": ("ref",),
    "started_at": ("startedat", "started", "start", "date", "time", "开始时间", "时间", "日期"),
    "ended_at": ("endedat", "ended", "end", "resolvedat", "结束时间"),
    "service": ("service", "workload", "服务"),
    "cluster": ("cluster", "集群"),
    "namespace": ("namespace", "命名空间"),
    "alert": ("alert", "alertname", "告警"),
    "summary": ("summary", "title", "symptom", "description", "现象", "描述"),
    "actions": ("actions", "action", "措施", "操作", "处理措施", "处理方式", "处理", "处置", "动作"),
    "result": ("result", "outcome", "结果"),
    "cause": ("cause", "rootcause", "note", "原因", "根因"),
    "synthetic": ("synthetic",),
}
KEYS = {spelling: key for key, spellings in HEADINGS.items() for spelling in spellings}
COLUMNS = [key for key in HEADINGS if key != "result"]
LONGEST_NAME = 100

_RESULTS: dict[Result, tuple[str, ...]] = {
    "worked": ("worked", "helped", "success", "yes", "true", "有效", "成功"),
    "failed": ("failed", "failure", "no", "false", "无效", "失败"),
    "unjudged": ("unjudged", "unknown", "", "未知"),
}
_ACTION = re.compile(r"(?P<action>.*?)(?:[:：=](?P<result>[^:：=]*?)(?:\((?P<task>E[0-9]+)\))?)?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})日?(?:[ T](\d{1,2})(:.*))?")


def record_of(incident: Incident) -> Json:
    record = incident.model_dump(include=set(COLUMNS)) | {
        "id": incident.id,
        "started_at": _written(incident.started_at),
        "ended_at": "" if incident.ended_at is None else _written(incident.ended_at),
        "actions": [attempt.model_dump() for attempt in incident.attempts],
    }
    return {key: record[key] for key in COLUMNS}


def actions_cell(incident: Incident) -> str:
    return "; ".join(
        f"{attempt.action}: {attempt.result}{f' ({attempt.task})' if attempt.task else ''}"
        for attempt in incident.attempts
    )


def incident_of(record: Json, zone: ZoneInfo) -> Incident:
    """Raise `ValueError` with the cause. A time with no offset is in `zone`."""
    given = {KEYS[heading(key)]: value for key, value in record.items() if heading(key) in KEYS}
    texts = {key: _text(given.get(key), key) for key in HEADINGS if key != "actions"}
    if not texts["started_at"]:
        raise ValueError("started_at is missing")
    if not (texts["alert"] or texts["summary"]):
        raise ValueError("give an alert or a summary, or nothing could ever recall it")
    if texts["synthetic"].lower() not in ("", "true", "false", "yes", "no", "1", "0"):
        raise ValueError(f"synthetic is true or false, not {texts['synthetic']}")
    number = number_in(texts["id"]) or 0
    return Incident(
        number=number,
        ref=texts["ref"] or ("" if number else texts["id"]),
        started_at=_moment(texts["started_at"], "started_at", zone),
        ended_at=_moment(texts["ended_at"], "ended_at", zone) if texts["ended_at"] else None,
        service=unicodedata.normalize("NFKC", texts["service"]).lower(),
        cluster=texts["cluster"],
        namespace=texts["namespace"],
        alert=texts["alert"],
        summary=texts["summary"],
        attempts=_attempts(given.get("actions") or [], texts["result"]),
        cause=texts["cause"],
        synthetic=texts["synthetic"].lower() in ("true", "yes", "1"),
    )


def _text(value: object, key: str) -> str:
    if isinstance(value, dict | list):
        raise ValueError(f"{key} has to be text")
    return "" if value is None else one_line(str(value))


def _written(moment: int) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat()


def _moment(text: str, key: str, zone: ZoneInfo) -> int:
    """Only with the year first, since 01/02/2026 is two different days."""
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day, hour, rest = match.groups()
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2} {hour or 0:0>2}{rest or ':00'}")
            if 1970 <= moment.year < 3000:
                return int(moment.replace(tzinfo=moment.tzinfo or zone).timestamp())
    raise ValueError(f"{key}: write {text} with the year first, as 2026-01-31 or 2026-01-31 22:00")


def _attempts(actions: object, result: str) -> list[Attempt]:
    """`result` is from a column of its own, which can speak of only one action."""
    if isinstance(actions, str):
        actions = [part for part in re.split(r"[;；|\n]", actions) if part.strip()]
    if not isinstance(actions, list):
        raise ValueError("write actions as a list, or as restart: failed; rollback: worked")
    if result and len(actions) > 1:
        raise ValueError("one result cannot judge several actions; write them as restart: failed; rollback: worked")
    return [_attempt(action, result) for action in actions]


def _attempt(entry: object, otherwise: str) -> Attempt:
    # Redacted only once it is split, or the result of "fix the password: worked" would pass for a secret.
    if isinstance(entry, str) and (match := _ACTION.fullmatch(" ".join(entry.split()))):
        entry = match.groupdict()
        if re.search("[:：=]", match["action"]):
            raise ValueError(f"put a semicolon between the actions in {one_line(match[0])}")
    fields = {KEYS.get(heading(key), key): value for key, value in entry.items()} if isinstance(entry, dict) else {}
    # These marks part the actions of a cell.
    action = one_line(re.sub(r"[;；|:：=]", " ", _text(fields.get("actions"), "action")), LONGEST_NAME).lower()
    if not action:
        raise ValueError("an action has no name")
    said, task = _text(fields.get("result"), "result") or otherwise, _text(fields.get("task"), "task")
    if (result := next((known for known, words in _RESULTS.items() if said.lower() in words), None)) is None:
        raise ValueError(f"the result of {action} is worked, failed or unjudged, not {said}")
    if task and not re.fullmatch("E[0-9]+", task):
        raise ValueError(f"the task of {action} is an id such as E7, not {task}")
    return Attempt(action=remedy_named(action) or action, result=result, task=task)
