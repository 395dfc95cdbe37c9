"""Converts between an incident and a row of an imported or exported file."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from bot.config.spreadsheet import Headings
from bot.model.base import Json
from bot.model.incident import Incident, RemedyAttempt, RemedyResult, number_in
from bot.model.redaction import one_line
from bot.operations import remedy_named

_USUAL = {
    "id": ("id", "incident", "incidentid", "编号"),
    "ref": ("ref",),
    "started_at": ("startedat", "started", "start", "time", "开始时间", "时间"),
    "started_on": ("date", "日期"),
    "ended_at": ("endedat", "ended", "end", "resolvedat", "结束时间"),
    "ended_on": (),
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
_OTHERS = {
    "id": ("incidentno", "incidentnumber", "ticket", "ticketid", "故障编号", "事件编号", "故障id", "工单号"),
    "started_at": ("starttime", "datetime", "timestamp", "occurredat", "openedat", "发生时间", "故障时间", "告警时间"),
    "started_on": ("startdate", "incidentdate", "开始日期", "发生日期", "故障日期"),
    "ended_at": ("endtime", "resolvedtime", "closedat", "恢复时间", "解决时间"),
    "ended_on": ("enddate", "resolveddate", "结束日期", "恢复日期", "解决日期"),
    "service": ("servicename", "affectedservice", "app", "application", "服务名", "服务名称", "影响服务",
                "受影响服务", "故障服务", "应用", "应用名", "应用名称"),
    "cluster": ("clustername", "集群名", "集群名称", "所属集群"),
    "namespace": ("ns", "名称空间"),
    "alert": ("alarm", "告警名", "告警名称", "告警规则", "报警", "报警名称"),
    "summary": ("symptoms", "标题", "摘要", "故障现象", "故障描述", "问题描述", "故障标题", "告警内容"),
    "actions": ("actiontaken", "actionstaken", "mitigation", "remediation", "fix", "处置措施", "处置方式",
                "处理方法", "处理动作", "处理方案", "解决方案", "解决方法", "解决措施", "恢复措施"),
    "result": ("results", "处理结果", "处置结果", "执行结果", "效果", "是否有效", "是否解决"),
    "cause": ("notes", "rca", "故障原因", "根本原因", "原因分析", "根因分析"),
}  # fmt: skip
HEADINGS = Headings(_USUAL, _OTHERS, required=[["started_at", "started_on"], ["actions"]])
COLUMNS = [key for key in _USUAL if key not in ("started_on", "ended_on", "result")]
LONGEST_NAME = 100

_RESULTS: dict[RemedyResult, tuple[str, ...]] = {
    "worked": (
        "worked",
        "helped",
        "success",
        "yes",
        "true",
        "resolved",
        "fixed",
        "是",
        "有效",
        "成功",
        "已恢复",
        "已解决",
    ),
    "failed": ("failed", "failure", "no", "false", "unresolved", "否", "无效", "失败", "未恢复", "未解决"),
    "unjudged": ("unjudged", "unknown", "", "未知"),
}
_ACTION = re.compile(r"(?P<action>.*?)(?:[:：=](?P<result>[^:：=]*?)(?:\((?P<task>E[0-9]+)\))?)?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})(?:日|(?:日 ?|[ T])(.+))?")
_TIME = re.compile(r"(?P<zh>[上下]午)? ?(?P<hour>\d{1,2})(?P<rest>:.+?) ?(?P<en>[AP]M)?", re.IGNORECASE)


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
    """Parse a record, or raise `ValueError` with the cause. A time with no offset is in `zone`."""
    given = _keyed(record)
    texts = {key: _text(given.get(key), key) for key in _USUAL if key != "actions"}
    started, ended = _period(texts, zone)
    if not (texts["alert"] or texts["summary"]):
        raise ValueError("give an alert or a summary, or nothing could ever recall it")
    if texts["synthetic"].lower() not in ("", "true", "false", "yes", "no", "1", "0"):
        raise ValueError(f"synthetic is true or false, not {texts['synthetic']}")
    number = number_in(texts["id"]) or 0
    return Incident(
        number=number,
        ref=texts["ref"] or ("" if number else texts["id"]),
        started_at=int(started.timestamp()),
        ended_at=int(ended.timestamp()) if ended else None,
        service=unicodedata.normalize("NFKC", texts["service"]).lower(),
        cluster=texts["cluster"],
        namespace=texts["namespace"],
        alert=texts["alert"],
        summary=texts["summary"],
        attempts=_attempts(given.get("actions") or [], texts["result"]),
        cause=texts["cause"],
        synthetic=texts["synthetic"].lower() in ("true", "yes", "1"),
    )


def _keyed(record: Json) -> Json:
    return {key or name: record[name] for name, key in zip(record, HEADINGS.keys_of(record), strict=True)}


def _text(value: object, key: str) -> str:
    if isinstance(value, dict | list):
        raise ValueError(f"{key} has to be text")
    return "" if value is None else one_line(str(value))


def _written(moment: int) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat()


def _period(texts: dict[str, str], zone: ZoneInfo) -> tuple[datetime, datetime | None]:
    """Parse the start and the end, whose dates may have their own columns. An undated end is the next such time."""
    if not (texts["started_on"] or texts["started_at"]):
        raise ValueError("started_at is missing")
    started = _moment(texts["started_on"], texts["started_at"], "started_at", zone)
    if not (texts["ended_on"] or texts["ended_at"]):
        return started, None
    ended = _moment(texts["ended_on"] or str(started.date()), texts["ended_at"], "ended_at", zone)
    undated = not texts["ended_on"] and _TIME.fullmatch(texts["ended_at"])
    return started, ended + timedelta(days=1) if undated and ended < started else ended


def _moment(date: str, time: str, key: str, zone: ZoneInfo) -> datetime:
    """Parse a date and a time, which may hold the date. The year comes first, since 01/02/2026 is ambiguous."""
    date, time = (unicodedata.normalize("NFKC", text) for text in (date, time))
    if dated := _YEAR_FIRST.fullmatch(date if _TIME.fullmatch(time) else time or date):
        year, month, day, own_time = dated.groups()
        clock = time if _TIME.fullmatch(time) else own_time or "0:00"
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2} {_on_24_hours(clock)}")
            if 1970 <= moment.year < 3000:
                return moment.replace(tzinfo=moment.tzinfo or zone)
    text = f"{date} {time}".strip()
    raise ValueError(f"{key}: write {text} with the year first, as 2026-01-31 or 2026-01-31 22:00")


def _on_24_hours(clock: str) -> str:
    if (match := _TIME.fullmatch(clock)) is None:
        raise ValueError
    hour = int(match["hour"])
    if (half := match["zh"] or match["en"]) and hour <= 12:
        hour = hour % 12 + 12 * (half.upper() in ("下午", "PM"))
    return f"{hour:02}{match['rest']}"


def _attempts(actions: object, result: str) -> list[RemedyAttempt]:
    """Parse the actions that were tried. `result` is from its own column, and can judge only a single action."""
    if isinstance(actions, str):
        actions = [part for part in re.split(r"[;；|\n]", actions) if part.strip()]
    if not isinstance(actions, list):
        raise ValueError("write actions as a list, or as restart: failed; rollback: worked")
    if result and len(actions) > 1:
        raise ValueError("one result cannot judge several actions; write them as restart: failed; rollback: worked")
    return [_attempt(action, result) for action in actions]


def _attempt(entry: object, otherwise: str) -> RemedyAttempt:
    # Redacted only once it is split, or the result of "fix the password: worked" would pass for a secret.
    if isinstance(entry, str) and (match := _ACTION.fullmatch(" ".join(entry.split()))):
        entry = match.groupdict()
        if re.search("[:：=]", match["action"]):
            raise ValueError(f"put a semicolon between the actions in {one_line(match[0])}")
    fields = _keyed(entry) if isinstance(entry, dict) else {}
    # These signs separate the actions of a cell.
    action = one_line(re.sub(r"[;；|:：=]", " ", _text(fields.get("actions"), "action")), LONGEST_NAME).lower()
    if not action:
        raise ValueError("an action has no name")
    said, task = _text(fields.get("result"), "result") or otherwise, _text(fields.get("task"), "task")
    if (result := next((known for known, words in _RESULTS.items() if said.lower() in words), None)) is None:
        raise ValueError(f"the result of {action} is worked, failed or unjudged, not {said}")
    if task and not re.fullmatch("E[0-9]+", task):
        raise ValueError(f"the task of {action} is an id such as E7, not {task}")
    return RemedyAttempt(action=remedy_named(action) or action, result=result, task=task)
