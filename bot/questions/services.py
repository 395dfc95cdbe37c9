"""Lists the workloads that the asker may see, by place."""

from bot.model.action import PLACE, Frame
from bot.model.card import Card
from bot.model.phrase import say
from bot.questions.question import Asked, Question

MOST_PLACES = 12
MOST_NAMES = 30


class Services(Question):
    name = "services"
    takes = PLACE
    examples = ("example.services",)
    frames = (Frame("services", "list services"),)

    def answer(self, asked: Asked) -> Card:
        locale, seen = asked.locale, asked.guard.workloads_seen(asked.person, asked.names, places := asked.places())
        found = {place: names for place in places if (names := [name for name in seen if place in seen[name]])}
        lines = []
        for place, names in list(found.items())[:MOST_PLACES]:
            where = f"{place.env.upper()} · {place.cluster}/{place.namespace}"
            lines += [locale.line(say("services.at", where=where, names=", ".join(names[:MOST_NAMES])))]
            lines += locale.and_more(len(names), MOST_NAMES)
        lines += locale.and_more(len(found), MOST_PLACES)
        return Card(title=locale(say("services.title", count=len(seen))), lines=tuple(lines))
