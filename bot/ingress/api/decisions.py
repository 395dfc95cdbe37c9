"""A card's buttons. Each but `recover` is bound to a revision, so a repeated call does nothing twice."""

from fastapi import APIRouter

from bot.ingress.api import calls
from bot.ingress.api.gate import Admitted, Caller
from bot.ingress.api.problems import documented
from bot.ingress.api.tasks import Number
from bot.model.api import Answer, Confirm, Extend, Recover, Reject, TaskView
from bot.model.message import CardAction
from bot.model.task import Pointer

router = APIRouter(prefix="/tasks/{id}", responses=documented(400, 404, 409, 413, 429))


@router.post("/confirm")
async def confirm(number: Number, body: Confirm, caller: Caller) -> TaskView | None:
    """Set the plan of this revision going."""
    return await _tap(caller, "confirm", Pointer(number=number, revision=body.revision), body.glass)


@router.post("/reject")
async def reject(number: Number, body: Reject, caller: Caller) -> TaskView | None:
    """Drop the plan, or with feedback ask for another."""
    return await _tap(caller, "reject", Pointer(number=number, revision=body.revision), body.feedback)


@router.post("/answer")
async def answer(number: Number, body: Answer, caller: Caller) -> TaskView | None:
    """Answer the task's question."""
    pointer = Pointer(number=number, revision=body.revision, choice=body.choice or 0)
    return await _tap(caller, "answer" if body.text else "choose", pointer, body.text)


@router.post("/extend")
async def extend(number: Number, body: Extend, caller: Caller) -> TaskView | None:
    """Hold a temporary change for longer."""
    return await _tap(caller, "extend", Pointer(number=number, revision=body.revision), body.glass, body.duration_s)


@router.post("/recover")
async def recover(number: Number, caller: Caller, body: Recover | None = None) -> TaskView | None:
    """End a drill or a temporary change now."""
    return await _tap(caller, "recover", Pointer(number=number), body.glass if body else "")


async def _tap(
    caller: Admitted, action: CardAction, pointer: Pointer, text: str, duration_s: int | None = None
) -> TaskView | None:
    return await caller.core(calls.decide, caller.person, action, pointer, text, duration_s)
