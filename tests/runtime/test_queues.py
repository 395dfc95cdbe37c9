"""The dispatcher wakes workers through a real Redis, and lets no backlog pile up there."""

from contextlib import closing

from redis import Redis

from bot.runtime.embedded_redis import EmbeddedRedis
from bot.runtime.queues import MOST_WAITING, Dispatcher
from bot.store.jobs import Job


def test_a_full_queue_takes_no_more_until_it_has_room_and_holds_up_no_other():
    with closing(EmbeddedRedis()) as redis:
        redis.keep_running()
        dispatcher, messages = Dispatcher(redis.url), [Job("message", number, "message") for number in range(20)]
        assert sum(dispatcher.enqueue([message]) for message in messages) == MOST_WAITING
        assert dispatcher.enqueue([*messages, Job("task", 1, "undo")]) == 1
        Redis.from_url(redis.url).flushall()
        assert dispatcher.enqueue(messages) == MOST_WAITING
