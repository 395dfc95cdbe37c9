"""Asks for a repair as the API and `muster run --action` do, and follows it."""

import uuid

from bot.ingress.api import calls, views
from bot.model.task import Pointer, task_number
from bot.requests.order import NewRequest
from tests.support.sandbox import CONTAINER

ADMIN, DEVELOPER = "E1001", "E1003"


def _submit(bot, who, request):
    person, key = bot.app.guard.staff[who], uuid.uuid4().hex
    calls.submit(bot.app, person, key, request)
    bot.drain()
    return calls.result_of(bot.app, person, key).task


def ask(bot, action, who=ADMIN, **fields):
    return _submit(bot, who, NewRequest(intent={"action": action, "service": "cart", **fields}))


def undo(bot, task):
    return _submit(bot, ADMIN, NewRequest(text=f"undo {task.id}"))


def text_of(task):
    return "\n".join(line.text for line in task.card.lines)


def tap(bot, task, action, choice=0, text=""):
    pointer = Pointer(number=task_number(task.id), revision=task.revision, choice=choice)
    calls.decide(bot.app, bot.app.guard.staff[ADMIN], action, pointer, text)


def decide(bot, task, action, choice=0, text=""):
    """Tap, and return the task once it waits, holds or has ended."""
    tap(bot, task, action, choice, text)
    return _once(bot, task, lambda now: now.final or now.waits or now.state == "holding")


def finish(bot, task):
    return _once(bot, task, lambda now: now.final)


def _once(bot, task, test):
    def found():
        bot.drain()
        now = views.find(bot.app, bot.app.guard.staff[ADMIN], task_number(task.id))
        return test(now) and now

    return bot.sandbox.until(found, 120)


def container_of(bot, name=CONTAINER, kind="Deployment"):
    containers = bot.sandbox.get(kind, "cart")["spec"]["template"]["spec"]["containers"]
    return next(each for each in containers if each["name"] == name)


def release(bot, containers):
    bot.sandbox.patch("Deployment", "cart", {"spec": {"template": {"spec": {"containers": containers}}}})
    bot.sandbox.settle("cart")
