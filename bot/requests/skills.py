"""Keeps the skills on offer in step with their files and their switches, and answers `skills …` in chat."""

import hashlib
import logging
from collections.abc import Collection, Sequence

from bot.cards import posting
from bot.cards.locale import Locale
from bot.cards.posting import ChatContext
from bot.model.card import Card
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.phrase import Bilingual, Phrase, say, verbatim
from bot.model.staff import Person
from bot.nlu.reading import Reading, understood
from bot.nlu.sentence import Words
from bot.operations import command_of
from bot.requests.request import RequestContext
from bot.skills.library import BrokenFile, Library
from bot.skills.skill import Skill, SkillFile
from bot.skills.switches import disabled_names, switch
from bot.store.database import Transaction
from bot.tasks.context import Deferred, Speaker, TaskContext

log = logging.getLogger(__name__)
GROUPS = {"pod": "skills.pod", "workload": "skills.workload", "node": "skills.node", "zone": "skills.node"}
MOST_PARAGRAPHS = 4
MOST_PROBLEMS = 5
MOST_WORDS = 8
EXAMPLE_S = 60
TARGET = "{target}"


def keep_current(ctx: RequestContext, *, at_once: bool = False) -> None:
    with ctx.skill_set.lock:
        if at_once:
            ctx.skill_set.library.reload()
        else:
            ctx.skill_set.library.reload_if_changed()
        follow_switches(ctx)
        problems = set(ctx.skill_set.library.problems)
        for problem in problems - ctx.skill_set.reported:
            _report(ctx, problem)
        ctx.skill_set.reported = problems


def follow_switches(ctx: RequestContext) -> None:
    skill_set = ctx.skill_set
    with skill_set.lock:
        # An installation sets the switch and then writes the file, so in this order it is never seen enabled.
        skills = {name: document.skill for name, document in skill_set.library.documents.items()}
        with ctx.store.read() as tx:
            disabled = disabled_names(tx)
        if (skills, disabled) != (skill_set.skills, skill_set.disabled):
            skill_set.skills, skill_set.disabled = skills, disabled
            ctx.skills = {name: skill for name, skill in skills.items() if name not in disabled}
            ctx.reader.learn(ctx.skills, {name: skills[name] for name in skills.keys() & disabled})


def _report(ctx: ChatContext, problem: BrokenFile) -> None:
    """Each process finds the same problem, and the admins hear of it once."""
    log.error("a skill was not loaded, and its last good version stays if there is one: %s", problem.why)
    key = hashlib.sha256(repr(problem).encode()).hexdigest()
    if ctx.site.admins:
        with ctx.store.write() as tx:
            posting.tell_admins(ctx, tx, key, say("bad_skill", why=problem.why), "bad")


def unsimulated_fault(ctx: TaskContext, intent: Reading, words: Words) -> str | None:
    """The fault that is asked for, if the demo cannot run it. The node that is named need not exist."""
    if (known := understood(intent)) and known.fault in ctx.unsimulated:
        return known.fault
    if intent.action != "clarify" or not any(label.value == "node" for label in words.of_kind("label")):
        return None
    return next(
        (name for span in words.spans for name in span.meanings.get("fault", ()) if name in ctx.unsimulated), None
    )


def run_command(ctx: RequestContext, intent: Reading, speaker: Speaker) -> Card | Deferred:
    """An answer, or what is to be done in the message's own transaction."""
    library, locale = ctx.skill_set.library, ctx.locale(speaker.language)
    if intent.command == "list":
        return _list_card(library, ctx.skill_set.disabled, ctx.unsimulated, locale)
    if intent.command == "show":
        return _skill_card(ctx, _named(ctx, intent), speaker.person, locale)
    ctx.require_sure_sender(speaker.conversation)
    ctx.guard.require_everywhere(speaker.person, "manage")
    if intent.command == "reload":
        keep_current(ctx, at_once=True)
        return _reloaded_card(len(library.documents), library.problems, locale)
    name, enabled = _named(ctx, intent).skill.name, intent.command == "enable"

    def flip(tx: Transaction) -> Phrase:
        switch(tx, name, speaker.person.id, enabled=enabled)
        return say("skill.enabled", name=name) if enabled else say("skill.disabled", name=name)

    return flip


def _named(ctx: RequestContext, intent: Reading) -> SkillFile:
    if intent.fault is None:
        raise Refusal(say("skill.which", command=intent.command or "show"))
    if document := ctx.skill_set.library.documents.get(intent.fault):
        return document
    raise Refusal(say("skill.unknown", name=intent.fault))


def _list_card(library: Library, disabled: Collection[str], unsimulated: Collection[str], locale: Locale) -> Card:
    """A line for each kind of target, so that dozens of skills fit a phone."""
    documents = library.documents
    groups: dict[str, list[str]] = {key: [] for key in (*GROUPS.values(), "skills.unsimulated", "skills.off")}
    for name, document in documents.items():
        group = "skills.unsimulated" if name in unsimulated else GROUPS[document.skill.target]
        groups["skills.off" if name in disabled else group].append(name)
    count = say("skills.count", enabled=len(documents) - len(groups["skills.off"]), total=len(documents))
    lines = [locale.line(count, "lead")]
    lines += [locale.line(say(key, names=", ".join(names))) for key, names in groups.items() if names]
    if library.problems:
        lines.append(locale.line(say("skills.broken", count=len(library.problems)), "warning"))
    lines.append(locale.line(say("skills.hint", name=next(iter(documents), "NAME")), "muted"))
    return Card(title=locale(say("skills.title")), lines=tuple(lines))


def _skill_card(ctx: RequestContext, document: SkillFile, person: Person, locale: Locale) -> Card:
    skill = document.skill
    rows = [
        say("skill.example", example=example_of(skill, _some_target(ctx, skill, person))),
        say("skill.about", risk=say(f"risk.{skill.risk}"), engines=", ".join(document.engines)),
        *([say("skill.takes", parameters=document.ranges)] if skill.parameters else ()),
        say("skill.words", words=", ".join(_words_in(skill.words, locale)[:MOST_WORDS])),
        *(verbatim(each.replace("`", "")) for each in document.paragraphs(locale.language)[:MOST_PARAGRAPHS]),
    ]
    lines = [locale.line(skill.title.phrase, "lead")]
    if skill.name in ctx.skill_set.disabled:
        lines.append(locale.line(say("refuse.skill_disabled", name=skill.name), "warning"))
    if skill.name in ctx.unsimulated:
        lines.append(locale.line(say("skill.unsimulated", name=skill.name), "warning"))
    return Card(title=skill.name, lines=(*lines, *(locale.line(row) for row in rows)))


def example_of(skill: Skill, target: str) -> Phrase:
    """A sentence that asks for the skill: its own, or else one made of its name."""
    if own := skill.example:
        return Bilingual(en=own.en.replace(TARGET, target), zh=own.zh.replace(TARGET, target)).phrase
    strengths = {name: (parameter.suggest or (parameter.min,))[0] for name, parameter in skill.parameters.items()}
    intent = Intent(action="inject", duration_s=None if skill.once else EXAMPLE_S)
    return command_of(intent.but(fault=skill.name, **{"node" if skill.on_nodes else "service": target}, **strengths))


def _some_target(ctx: TaskContext, skill: Skill, person: Person) -> str:
    """A workload that the person may see, or a node of its cluster."""
    seen = ctx.guard.workloads_seen(person, ctx.reader.names, ctx.site.places)
    if not skill.on_nodes:
        return next(iter(seen), "checkout")
    clusters = {place.cluster for places in seen.values() for place in places}
    return min((node for cluster in clusters for node in ctx.reader.known.nodes.get(cluster, ())), default="node-1")


def _reloaded_card(count: int, problems: Sequence[BrokenFile], locale: Locale) -> Card:
    lines = [locale.line(say("skills.reloaded", count=count), "lead")]
    lines += [locale.line(say("bad_skill", why=problem.why), "warning") for problem in problems[:MOST_PROBLEMS]]
    lines += locale.and_more(len(problems), MOST_PROBLEMS)
    return Card(title=locale(say("skills.title")), tone="warning" if problems else "good", lines=tuple(lines))


def _words_in(words: Sequence[str], locale: Locale) -> list[str]:
    """Those of the reader's language first."""
    return sorted(words, key=lambda word: word.isascii() != (locale.language == "en"))
