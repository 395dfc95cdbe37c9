"""Carries a task through crashes. A crash is a BaseException, which no handler tidies up after."""

import itertools
from functools import partial

from bot.model.states import ACTIVE


class Killed(BaseException):
    pass


def confirm_and_crash(bot, card, *, at=0, written=True, meanwhile=lambda: None):
    """Confirm, die before or after write number `at`, and start afresh after every job. Return the last card."""
    writes = itertools.count()

    def fatal(real, *arguments, **options):
        if options.get("dry_run") or next(writes) != at:
            return real(*arguments, **options)
        if written:
            real(*arguments, **options)
        raise Killed

    def has_ended():
        bot.start()
        for cluster in bot.app.fleet.clusters.values():
            cluster.write, cluster.create = partial(fatal, cluster.write), partial(fatal, cluster.create)
        try:
            bot.step("task")
        except Killed:
            return False
        finally:
            meanwhile()
        with bot.app.store.read() as tx:
            return tx.tasks.latest(1)[0].state not in ACTIVE

    bot.deliver(bot.slack.tap(card, "confirm"))
    bot.sandbox.until(has_ended, 120)
    assert next(writes) > at, "it never crashed"
    bot.start()
    bot.drain()
    return bot.now_showing(card)
