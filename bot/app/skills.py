"""Keeps the skills on offer in step with their files and their switches, and answers `skills …` in chat."""

import hashlib
import logging
from collections.abc import Callable

from bot.app import publish
from bot.app.context import App
from bot.cards import skills as cards
from bot.model.base import Language
from bot.model.card import Card
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.message import Conversation
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.nlu.amending import understood
from bot.nlu.spans import Words
from bot.skills.document import Document
from bot.skills.library import Problem
from bot.store.database import Transaction

log = logging.getLogger(__name__)

SWITCH = "skill disabled: "


def disabled_names(tx: Transaction) -> set[str]:
    return {key.removeprefix(SWITCH) for key in tx.switches.all() if key.startswith(SWITCH)}


def switch(tx: Transaction, name: str, by: str, *, enabled: bool, **details: str) -> None:
    tx.switches.set(SWITCH + name, None if enabled else by)
    tx.audit.record("skill", by, skill=name, enabled=enabled, **details)


def require_enabled(tx: Transaction, intent: Intent) -> None:
    """By the switch alone: whatever happens to a skill's file, a plan keeps the steps that it showed."""
    if intent.fault and tx.switches.get(SWITCH + intent.fault) is not None:
        raise Refusal(say("refuse.skill_disabled", name=intent.fault))


def unsimulated_fault(app: App, intent: Intent, words: Words) -> str | None:
    """The fault that is asked for, if the demo cannot run it. The demo has no nodes, so a node's name stays unread."""
    if (known := understood(intent)) and known.fault in app.unsimulated:
        return known.fault
    if intent.action != "clarify" or not any((span.kind, span.value) == ("label", "node") for span in words.spans):
        return None
    named = (name for span in words.spans if span.can_be("fault") for name in sorted(span.taken_as("fault").value))
    return next((name for name in named if name in app.unsimulated), None)


def not_simulated(fault: str) -> Phrase:
    return say("refuse.requirement", why=say("skill.unsimulated", name=fault))


def keep_current(app: App, *, at_once: bool = False) -> None:
    with app.shelf.lock:
        if at_once:
            app.shelf.library.reload()
        else:
            app.shelf.library.reload_if_changed()
        follow_switches(app)
        problems = set(app.shelf.library.problems)
        for problem in problems - app.shelf.reported:
            _report(app, problem)
        app.shelf.reported = problems


def follow_switches(app: App) -> None:
    shelf = app.shelf
    with shelf.lock:
        # An installation sets the switch and then writes the file, so in this order it is never seen enabled.
        skills = {name: document.skill for name, document in shelf.library.documents.items()}
        with app.store.read() as tx:
            disabled = disabled_names(tx)
        if (skills, disabled) != (shelf.skills, shelf.disabled):
            shelf.skills, shelf.disabled = skills, disabled
            app.skills = {name: skill for name, skill in skills.items() if name not in disabled}
            app.reader.learn(app.skills, {name: skills[name] for name in skills.keys() & disabled})


def _report(app: App, problem: Problem) -> None:
    """Each process finds the same problem, and the admins hear of it once."""
    log.error("a skill was not loaded, and its last good version stays if there is one: %s", problem.why)
    key = hashlib.sha256(repr(problem).encode()).hexdigest()
    if app.site.admins:
        with app.store.write() as tx:
            publish.tell_admins(app, tx, key, say("bad_skill", why=problem.why), "bad")


def run_command(
    app: App, intent: Intent, person: Person, conversation: Conversation, language: Language
) -> Card | Callable[[Transaction], Phrase]:
    """An answer, or what is to be done in the message's own transaction."""
    library, voice = app.shelf.library, app.voice(language)
    if intent.command == "list":
        return cards.list_card(library, app.shelf.disabled, app.unsimulated, voice)
    if intent.command == "show":
        return cards.skill_card(
            _named(app, intent), intent.fault in app.shelf.disabled, intent.fault in app.unsimulated, voice
        )
    app.require_sure_sender(conversation)
    app.guard.require_everywhere(person, "manage")
    if intent.command == "reload":
        keep_current(app, at_once=True)
        return cards.reloaded_card(len(library.documents), library.problems, voice)
    name, enabled = _named(app, intent).skill.name, intent.command == "enable"

    def flip(tx: Transaction) -> Phrase:
        switch(tx, name, person.id, enabled=enabled)
        return say("skill.enabled", name=name) if enabled else say("skill.disabled", name=name)

    return flip


def _named(app: App, intent: Intent) -> Document:
    if intent.fault is None:
        raise Refusal(say("skill.which", command=intent.command or "show"))
    if document := app.shelf.library.documents.get(intent.fault):
        return document
    raise Refusal(say("skill.unknown", name=intent.fault))
