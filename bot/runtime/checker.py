"""Runs the dead-man's switch in a thread of its own, which needs neither Redis nor a worker."""

import logging

import httpx

from bot.requests import canary
from bot.requests.request import RequestContext
from bot.runtime import watchdog
from bot.runtime.worker import run_job
from bot.store.jobs import card_queue

log = logging.getLogger(__name__)

CHECK_EVERY_S = 20
HEARTBEAT_TIMEOUT_S = 5


def check(app: RequestContext, heartbeat_url: str | None) -> None:
    if app.candidate:
        with app.store.write() as tx:
            canary.judge(app, tx)  # a window may end, or a correction come, with no new reading
    alive, cards = watchdog.check(app)
    # The workers that send cards may be among the dead. A platform with one connection has to wait for its holder.
    ours = {card_queue(name) for name, chat in app.chats.items() if not chat.abilities.one_connection}
    for job in cards:
        if job.queue in ours:
            run_job(app, job.kind, job.subject)
    if alive and heartbeat_url:
        _send_heartbeat(heartbeat_url)


def _send_heartbeat(url: str) -> None:
    """The address is a secret, so no error's text is logged."""
    try:
        status = httpx.get(url, timeout=HEARTBEAT_TIMEOUT_S).status_code
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        log.warning("heartbeat_url did not answer (%s)", type(error).__name__)
    else:
        log.log(logging.DEBUG if status < 300 else logging.WARNING, "heartbeat_url answered HTTP %d", status)
