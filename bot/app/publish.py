"""Stores a task together with its card and its next appointment, so that the three never disagree."""

import logging
from collections.abc import Callable
from functools import partial

from bot.app import tracing
from bot.app.context import App
from bot.cards.fitting import fitted
from bot.cards.task_card import notice_card, task_card, updated_notice
from bot.model.base import Language
from bot.model.card import Card, CardWithAside, Line, Tone
from bot.model.chat import Posted
from bot.model.incident import Incident, IncidentPointer
from bot.model.message import API, Conversation
from bot.model.phrase import Phrase, say
from bot.model.task import ACTIVE, WAITING, Pointer, Task
from bot.store.agenda import AT_ONCE, STUCK, card_lane
from bot.store.database import Transaction
from bot.store.templates import without_templates

log = logging.getLogger(__name__)

PASSING_FOR_S = 0.15


def save(app: App, tx: Transaction, task: Task, wake_at: float | None) -> None:
    before = tx.tasks.get(task.number)
    # A change that is done is looked at again for a while, and compared with its templates.
    if task.plan and task.outcome and not (task.state == "done" and task.progress and wake_at is not None):
        task.plan = without_templates(task.plan)
    tx.tasks.save(task)
    tracing.record(app, tx, before, task)
    tx.after_commit.append(tracing.log_change(before, task))
    if wake_at is not None:
        lane = STUCK if task.state in ACTIVE and cluster_hangs(app, task) else "task"
        tx.agenda.schedule("task", task.number, wake_at, _undo_at(task, tx.now), lane)
    card = _drawn(lambda: task_card(task, app.voice(task.language, task.revised_at)))
    if card is None and task.state in WAITING:  # nobody may confirm a plan that they cannot see
        task.finish("failed", say("internal_error"), tx.now)
        save(app, tx, task, None)
        return
    card = card or _bare_card(app, task)
    _put(app, tx, Posted(key=task.mark, conversation=task.conversation, card=card), task.language, task.pointer())
    if task.conversation.platform == API and task.state == "planned" and task.verdict.approvers:
        _call_approvers(app, tx, task)
    if (
        before
        and before.progress
        and task.is_temporary
        and (before.state, before.revision) != (task.state, task.revision)
    ):
        _update_notices(app, tx, task)


def _update_notices(app: App, tx: Transaction, task: Task) -> None:
    """Take dead buttons off the task's notices. Where a message cannot be edited, that would only post another."""
    voice = app.voice(task.language)
    for posted in tx.outbox.starting_with(f"{task.mark}:"):
        is_reminder = posted.key.startswith(f"{task.mark}:reminder:")
        update = partial(updated_notice, posted.card, task, voice, is_reminder=is_reminder)
        if app.abilities(posted.conversation).edits and (card := _drawn(update)):
            _queue(tx, posted.model_copy(update={"card": card}), replace=True)


def _drawn(draw: Callable[[], Card | None]) -> Card | None:
    """None if drawing fails. The task is saved all the same, since its undo may depend on that."""
    try:
        return draw()
    except Exception:
        log.exception("a card could not be drawn")
        return None


def _bare_card(app: App, task: Task) -> Card:
    what = say("undrawable", task=task.id, state=say(f"state.{task.state}"))
    card = app.voice(task.language).notice(what)
    return card.model_copy(update={"reference": task.reference, "task": task.id, "state": task.state})


def _call_approvers(app: App, tx: Transaction, task: Task) -> None:
    """No chat shows a card of the API, so they would never know."""
    assert task.plan is not None
    who, approvers = task.authors[-1].label, ", ".join(task.verdict.approvers)
    what = say("api.waits", who=who, plan=task.plan.headline, approvers=approvers, at=task.expires_at, task=task.id)
    announce(app, tx, task, f"approval:{task.revision}", what, "waiting", admins=True)


def _undo_at(task: Task, now: float) -> float | None:
    if task.progress is None or task.plan is None or task.outcome:
        return None
    if task.state != "undoing":
        return task.progress.deadline
    called_off = task.progress.ended_by or task.progress.halted
    return AT_ONCE if called_off and len(task.progress.released) < len(task.plan.steps) else now


def cluster_hangs(app: App, task: Task) -> bool:
    """Whether the last call to its cluster timed out. A quick refusal does not count, as it costs a worker nothing."""
    breaker = app.breakers.get(f"cluster:{task.plan.place.cluster}") if task.plan else None
    return breaker is not None and breaker.hangs


def notify(app: App, tx: Transaction, key: str, conversation: Conversation, card: Card, language: Language) -> None:
    """Tell a channel something that nobody asked for, once for each key. Unlike an answer, it outlasts an outage."""
    _put(app, tx, Posted(key=key, conversation=conversation, card=card, lasting=True), language)


def tell_admins(app: App, tx: Transaction, key: str, what: Phrase, tone: Tone) -> None:
    """Once for each key, if they have a channel."""
    if admins := app.site.admins:
        notify(app, tx, key, admins, app.voice("en").notice(what, tone), "en")


def follow(app: App, tx: Transaction, incident: Incident, card: Card) -> None:
    assert incident.alerting is not None
    posted = Posted(key=incident.mark, conversation=incident.alerting.conversation, card=card, lasting=True)
    _put(app, tx, posted, incident.alerting.language, incident.pointer())


def post(
    app: App,
    tx: Transaction,
    key: str,
    conversation: Conversation,
    card: Card,
    language: Language,
    private_to: str | None = None,
) -> None:
    """Send a card that is never updated, once for each key."""
    private_to = None if conversation.direct else private_to
    whispers = app.abilities(conversation).whispers
    if private_to and whispers != "in_place":
        pointer = app.voice(language).notice(say(f"private.{whispers}"), "neutral")
        _put(app, tx, Posted(key=f"{key}:pointer", conversation=conversation, card=pointer), language)
    if private_to:
        whisper(app, tx, key, conversation, card, language, private_to)
    else:
        _put(app, tx, Posted(key=key, conversation=conversation, card=card), language)
    if isinstance(card, CardWithAside):
        whisper(app, tx, f"{key}:aside", conversation, card.aside, language, card.reader)


def whisper(
    app: App, tx: Transaction, key: str, conversation: Conversation, card: Card, language: Language, to: str
) -> None:
    """Tell one person, and the group nothing."""
    if conversation.direct or app.abilities(conversation).whispers != "never":
        private_to = None if conversation.direct else to
        _put(app, tx, Posted(key=key, conversation=conversation, card=card, private_to=private_to), language)


def announce(
    app: App, tx: Transaction, task: Task, occasion: str, what: Phrase, tone: Tone, *, admins: bool = False
) -> None:
    """Call on the people of a task, once for each occasion."""
    card = _drawn(lambda: notice_card(task, what, tone, app.voice(task.language))) or _bare_card(app, task)
    post(app, tx, f"{task.mark}:{occasion}", task.conversation, card, task.language)
    if admins and app.site.admins and app.site.admins != task.conversation:
        post(app, tx, f"{task.mark}:{occasion}:admins", app.site.admins, card, task.language)


def send_again(tx: Transaction, card_id: int, platform: str) -> None:
    """For when it is no longer known what the platform shows."""
    tx.outbox.mark_unsent(card_id)
    tx.agenda.schedule("card", card_id, tx.now, lane=card_lane(platform))


def _put(
    app: App, tx: Transaction, posted: Posted, language: Language, of: Pointer | IncidentPointer | None = None
) -> None:
    """With `of`, this is that task's or incident's own card, and replaces its earlier states."""
    voice = app.voice(language)
    card = fitted(posted.card, app.abilities(posted.conversation), of, voice)
    if app.simulated:
        card = card.model_copy(update={"lines": (*card.lines, Line(text=voice(say("simulated")), style="muted"))})
    _queue(tx, posted.model_copy(update={"card": card}), replace=of is not None)


def _queue(tx: Transaction, posted: Posted, *, replace: bool) -> None:
    if card_id := tx.outbox.put(posted, replace=replace):
        # A state that passes at once need never be sent.
        due_at = tx.now + (PASSING_FOR_S if posted.card.passing else 0)
        tx.agenda.schedule("card", card_id, due_at, lane=card_lane(posted.conversation.platform))
