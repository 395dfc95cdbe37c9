from functools import cached_property

from bot.nlu.clauses import clauses_of
from bot.nlu.grammar import Grammar
from bot.nlu.scanning import scan
from bot.nlu.spans import Words


class Sentence:
    """A message as the grammar sees it, whether or not it could settle it."""

    def __init__(self, text: str, grammar: Grammar) -> None:
        self.text, self.grammar = text.encode(errors="replace").decode(), grammar
        self.spans = scan(self.text, grammar.vocabulary)
        self.clauses = clauses_of(self.spans)
        self.words = Words(tuple(self.spans))

    @cached_property
    def ordered(self) -> frozenset[str]:
        return frozenset(action for clause in self.clauses if clause.mood == "order" for action in clause.actions)

    @property
    def is_negated(self) -> bool:
        return any(clause.mood in ("denial", "withdrawal") for clause in self.clauses)

    @property
    def may_ask_in_other_words(self) -> bool:
        """It has words that the grammar lacks, and is neither a negation nor something pasted."""
        return self.words.has("unknown") and not self.is_negated and not any(clause.pasted for clause in self.clauses)
