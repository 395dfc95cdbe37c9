"""Writes a task's entries in the audit record, each in the transaction that allows the act."""

import json

from pydantic import JsonValue

from bot.cards.drill_result import probe_figures
from bot.cards.posting import ChatContext
from bot.model.base import Json
from bot.model.held import final_held
from bot.model.kube import TEMPLATE, FieldPath, dig
from bot.model.plan import Create, MovePods, RunFault, SetFields, Step
from bot.model.redaction import redact
from bot.model.task import Task
from bot.model.workload import images_of
from bot.store.database import Transaction


def verdict(ctx: ChatContext, tx: Transaction, task: Task) -> None:
    english, plan = ctx.locale("en"), task.plan
    family: Json = {"steps": [english(each.headline) for each in task.plans]} if task.parts else {}
    said = task.outcome or (task.ask and task.ask.prompt) or task.verdict.second_person
    tx.audit.record(
        "verdict",
        task.authors[-1].id,
        task.id,
        revision=task.revision,
        state=task.state,
        intent=task.intent.slots(),
        target=plan and plan.workload,
        plan=plan and english(plan.headline),
        rule=said and english(said),
        **family,
        **_parent_of(task),
    )


def writes(tx: Transaction, task: Task) -> None:
    assert task.plan and task.confirmation
    for step in task.plan.steps:
        details = described(step) | _parent_of(task)
        tx.audit.record("write", task.confirmation.by.id, task.id, revision=task.revision, **details)
    for probe in task.plan.watch.probes if task.plan.watch else ():
        call = {
            "step": "probe",
            "namespace": probe.place.namespace,
            "service": probe.service,
            "path": redact(probe.path),
        }
        tx.audit.record("write", task.confirmation.by.id, task.id, revision=task.revision, **call, **_parent_of(task))


def _parent_of(task: Task) -> Json:
    """For a child, the revision that was confirmed."""
    return {"parent": f"E{task.part_of.parent}.{task.part_of.revision}"} if task.part_of else {}


def undos(tx: Transaction, task: Task) -> None:
    assert task.plan and task.progress
    staff = task.progress.ended_by.id if task.progress.ended_by else "muster"
    for step in task.plan.steps:
        tx.audit.record("undo", staff, task.id, **described(step, undoing=True))


def outcome(ctx: ChatContext, tx: Transaction, task: Task) -> None:
    assert task.outcome
    english, progress = ctx.locale("en"), task.progress
    findings = (*progress.readings, *progress.vitals, *progress.side_effects, *progress.remarks) if progress else ()
    measured = list(map(english, (*findings, *probe_figures(task))))
    details: Json = {"state": task.state, "outcome": english(task.outcome), "measured": measured}
    details |= {"steps": [child.id for child in task.children]} if task.parts else {}
    tx.audit.record("outcome", "muster", task.id, **details, **({"held": held} if (held := final_held(task)) else {}))


def described(step: Step, undoing: bool = False) -> Json:
    """A step as the audit record and the trace show it."""
    described: Json = {"step": step.do, "target": step.target}
    if isinstance(step, RunFault):
        described |= {"image": step.image, "command": step.command}
    if isinstance(step, MovePods):
        described |= {"owners": [move.owner for move in step.moves]}
    if isinstance(step, Create):
        template = dig(step.body, *TEMPLATE)
        described |= {"spec": _safe(template) if template else step.body.get("spec")}
    if isinstance(step, SetFields):
        described["before"] = {
            _dotted(change.path): _safe(change.after if undoing else change.before) for change in step.changes
        }
        described["after"] = {
            _dotted(change.path): _safe(change.restore if undoing else change.after) for change in step.changes
        }
    return described


def _dotted(path: FieldPath) -> str:
    return ".".join(map(str, path))


def _safe(value: JsonValue) -> object:
    """A value without its secrets. Of a pod template, only the images are kept."""
    if isinstance(value, list):
        return redact(json.dumps(value, ensure_ascii=False))
    return {"images": images_of(value)} if isinstance(value, dict) else value
