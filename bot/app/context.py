from dataclasses import dataclass, field

from bot.app.reader import Reader
from bot.cards.voice import Voice
from bot.guard.guard import Guard
from bot.model.base import Language
from bot.model.chat import Abilities, Chat
from bot.model.message import Conversation
from bot.model.ports import Clock
from bot.model.site import Site
from bot.planning.fleet import Fleet
from bot.skills.skill import Skill
from bot.store.database import Store


@dataclass
class App:
    """All that the use cases work with."""

    site: Site
    store: Store
    now: Clock
    fleet: Fleet
    skills: dict[str, Skill]
    reader: Reader
    guard: Guard
    """Replaced whole when the policy or the staff list changes."""
    simulated: bool = False
    chats: dict[str, Chat] = field(default_factory=dict)

    def abilities(self, conversation: Conversation) -> Abilities:
        """A task may outlive its platform's place in the configuration."""
        chat = self.chats.get(conversation.platform)
        return chat.abilities if chat else Abilities()

    def voice(self, language: Language, as_of: float | None = None) -> Voice:
        return Voice(language, self.site.timezone, self.now() if as_of is None else as_of)
