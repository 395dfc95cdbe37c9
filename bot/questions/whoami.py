"""Shows who Muster takes the asker for, and their rights in each place."""

from collections.abc import Iterator

from bot.model.action import Frame
from bot.model.card import Card
from bot.model.phrase import say
from bot.questions.question import Asked, Question


class Whoami(Question):
    name = "whoami"
    examples = ("example.whoami",)
    frames = (Frame("whoami", "who am I"),)

    def answer(self, asked: Asked) -> Card:
        person, conversation = asked.person, asked.conversation
        account, channel = (f"{conversation.platform}:{name}" for name in (asked.user_id, conversation.channel))
        rows = [
            say("whoami.account", account=account, staff=person.id, channel=channel),
            say("whoami.roles", roles=", ".join(person.roles) or "–", teams=", ".join(person.teams) or "–"),
            *(say("whoami.rights", where=where, rights=", ".join(held) or "–") for where, held in _rights(asked)),
        ]
        return Card(title=person.label, lines=tuple(asked.locale.line(row) for row in rows))


def _rights(asked: Asked) -> Iterator[tuple[str, list[str]]]:
    """The rights in each place, and those for a team of the person's where they differ."""
    for place in asked.guard.site.places:
        where = f"{place.env.upper()} · {place.cluster}/{place.namespace}"
        general = asked.guard.rights_of(asked.person, place, "")
        yield where, general
        for team in asked.person.teams:
            if (held := asked.guard.rights_of(asked.person, place, team)) != general:
                yield f"{where} · {team}", held
