"""Shows examples of what can be said, taken from the declared questions and operations."""

from collections.abc import Iterable

from bot.model.action import Action, Frame, declared_in
from bot.model.card import Card
from bot.model.phrase import say
from bot.operations import OPERATIONS
from bot.operations.game_day import GameDay
from bot.operations.inject import Inject
from bot.questions.question import Asked, Question
from bot.questions.weak_spots import WeakSpots

DRILLS = (Inject, GameDay, WeakSpots)


class Help(Question):
    name = "help"
    frames = (Frame("help|greeting", "what can you do"),)

    def answer(self, asked: Asked) -> Card:
        locale, questions = asked.locale, declared_in("bot.questions", Question).values()
        service = next(iter(asked.guard.workloads_seen(asked.person, asked.names, asked.guard.site.places)), "checkout")

        def examples(actions: Iterable[type[Action]]) -> str:
            return " · ".join(locale(say(key, service=service)) for action in actions for key in action.examples)

        rows = [
            say("help.ask", examples=examples(each for each in questions if each.takes and not each.refines)),
            say("help.closer", examples=examples(each for each in questions if each.refines and each not in DRILLS)),
            say("help.change", examples=examples(each for each in OPERATIONS.values() if each not in DRILLS)),
            say("help.repair", service=service),
            say("help.drill", examples=examples(DRILLS), count=len(asked.skills)),
            say("help.decide"),
            say("help.more", examples=examples(each for each in questions if not each.takes), service=service),
        ]
        lines = (locale.line(say("help.lead"), "lead"), *(locale.line(row) for row in rows))
        return Card(title="Muster", lines=lines)
