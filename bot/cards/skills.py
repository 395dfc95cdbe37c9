"""The cards about the skills themselves."""

from collections.abc import Collection, Sequence

from bot.cards.voice import Voice
from bot.model.card import Card, Line
from bot.model.phrase import say, verbatim
from bot.skills.document import Document
from bot.skills.library import Library, Problem

GROUPS = {"pod": "skills.pod", "workload": "skills.workload", "node": "skills.node"}
MOST_PARAGRAPHS = 4
MOST_PROBLEMS = 5
MOST_WORDS = 8


def list_card(library: Library, disabled: Collection[str], unsimulated: Collection[str], voice: Voice) -> Card:
    """A line for each kind of target, so that dozens of skills fit a phone."""
    documents = library.documents
    groups: dict[str, list[str]] = {key: [] for key in (*GROUPS.values(), "skills.unsimulated", "skills.off")}
    for name, document in documents.items():
        group = "skills.unsimulated" if name in unsimulated else GROUPS[document.skill.target]
        groups["skills.off" if name in disabled else group].append(name)
    count = say("skills.count", enabled=len(documents) - len(groups["skills.off"]), total=len(documents))
    lines = [Line(text=voice(count), style="lead")]
    lines += [Line(text=voice(say(key, names=", ".join(names)))) for key, names in groups.items() if names]
    if library.problems:
        lines.append(Line(text=voice(say("skills.broken", count=len(library.problems))), style="warning"))
    lines.append(Line(text=voice(say("skills.hint", name=next(iter(documents), "NAME"))), style="muted"))
    return Card(title=voice(say("skills.title")), lines=tuple(lines))


def skill_card(document: Document, disabled: bool, unsimulated: bool, voice: Voice) -> Card:
    skill = document.skill
    rows = [
        say("skill.about", risk=say(f"risk.{skill.risk}"), engines=", ".join(document.engines)),
        *([say("skill.takes", parameters=document.ranges)] if skill.parameters else ()),
        say("skill.words", words=", ".join(_words_in(skill.words, voice)[:MOST_WORDS])),
        *map(verbatim, document.paragraphs[:MOST_PARAGRAPHS]),
    ]
    lines = [Line(text=voice(skill.title.phrase), style="lead")]
    if disabled:
        lines.append(Line(text=voice(say("refuse.skill_disabled", name=skill.name)), style="warning"))
    if unsimulated:
        lines.append(Line(text=voice(say("skill.unsimulated", name=skill.name)), style="warning"))
    return Card(title=skill.name, lines=(*lines, *(Line(text=voice(row)) for row in rows)))


def reloaded_card(count: int, problems: Sequence[Problem], voice: Voice) -> Card:
    lines = [Line(text=voice(say("skills.reloaded", count=count)), style="lead")]
    lines += [
        Line(text=voice(say("bad_skill", why=problem.why)), style="warning") for problem in problems[:MOST_PROBLEMS]
    ]
    lines += voice.and_more(len(problems), MOST_PROBLEMS)
    return Card(title=voice(say("skills.title")), tone="warning" if problems else "good", lines=tuple(lines))


def _words_in(words: Sequence[str], voice: Voice) -> list[str]:
    """Those of the reader's language first."""
    return sorted(words, key=lambda word: word.isascii() != (voice.language == "en"))
