"""Asks a question by its fields, and gives the practice cluster the lists that it does not simulate."""

import json
from contextlib import contextmanager
from pathlib import Path

import httpx
import yaml

import policies
from bot.model.message import Conversation
from bot.model.staff import Person
from bot.questions import answer
from bot.requests.order import Order
from bot.tasks.context import Speaker
from bot.tasks.propose import asked
from tests.support.prometheus import answering

ON_CALL, VIEWER = Person(id="E1001", roles=("sre-admin",)), Person(id="E1004", roles=("viewer",))


def ask(bot, action, person=ON_CALL, language="en", **fields):
    """The card, which is never green: only a diagnosis may say that a service is well."""
    speaker = Speaker(person, Conversation(platform="slack", channel="C0ANY"), language)
    card = answer(asked(bot.app, Order(action=action, **fields).intent, speaker, ""))
    assert card.tone != "good"
    return card


def texts(card, style=None):
    return [line.text for line in card.lines if style in (None, line.style)]


def hide_payments_from_viewers(bot):
    rules = Path(policies.__file__).with_name("rules.csv").read_text()
    bot.set_policy("rules.csv", f"{rules}p, role:viewer, *, *, *, payments, status, deny\n")


@contextmanager
def also_listing(bot, lists):
    """Restart the bot behind a gateway that answers these paths itself: with their items, or for None with a 403."""
    kubeconfig = yaml.safe_load(bot.sandbox.kubeconfig.read_text())
    cluster = kubeconfig["clusters"][0]["cluster"]
    server = cluster["server"]

    def reply(request):
        if (path := request.path.partition("?")[0]) not in lists:
            passed = httpx.get(server + request.path, headers=dict(request.headers))
            return passed.status_code, passed.text
        if lists[path] is None:
            return 403, json.dumps({"kind": "Status", "reason": "Forbidden", "message": "it is forbidden"})
        return 200, json.dumps({"kind": "List", "metadata": {}, "items": lists[path]})

    with answering(reply) as address:
        cluster["server"] = f"http://{address}"
        (bot.folder / "gateway").write_text(yaml.safe_dump(kubeconfig))
        bot.start(clusters={name: each | {"kubeconfig": "gateway"} for name, each in bot.config["clusters"].items()})
        yield


def node(name, ready="True", **spec):
    status = {
        "allocatable": {"cpu": "2", "memory": "4Gi", "pods": "110"},
        "conditions": [{"type": "Ready", "status": ready}],
    }
    return {"metadata": {"name": name, "uid": name}, "spec": spec, "status": status}
