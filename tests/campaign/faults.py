"""What befalls an installation. Each fault returns once its cause is over."""

import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from redis import Redis

from bot.cards.locale import WORDING
from bot.store.jobs import LEASE_S
from tests.campaign.estate import PEOPLE, PROCESSES
from tests.campaign.traffic import deliver
from tests.support.process import eventually

POISONED = "poisoned"
CALL_FOR_HELP = WORDING["jammed"][0]


class Faults:
    def __init__(self, estate, dice, *, outage_s, burst):
        self.estate, self.dice, self.outage_s, self.burst_size = estate, dice, outage_s, burst
        self.kills, self.started_after, self.resumed_after = Counter(), [], []
        self.poisoned_task = self.burst_took = None

    def kill_one(self):
        self._kill(name := self.dice.choice(PROCESSES))
        self._restart(name)

    def kill_all(self):
        self._kill(*PROCESSES)
        self._restart(*PROCESSES)

    def kill_all_between_a_write_and_its_record(self):
        self._at_the_next_write(lambda: self._kill(*PROCESSES))
        self._restart(*PROCESSES)

    def freeze_all_but_one_at_a_write_past_their_lease(self):
        frozen = [self.estate.processes[name].process for name in self.dice.sample(PROCESSES, 2)]
        self._at_the_next_write(lambda: [process.send_signal(signal.SIGSTOP) for process in frozen])
        time.sleep(LEASE_S + 3)
        for process in frozen:
            process.send_signal(signal.SIGCONT)

    def empty_redis(self):
        Redis.from_url(self.estate.redis.url).flushall()

    def take_redis_away(self):
        self.estate.redis.close()
        time.sleep(self.outage_s)
        self.estate.redis.keep_running()

    def crash_the_database(self):
        self.estate.postgres.crash()
        time.sleep(self.outage_s / 4)
        self.estate.postgres.start()

    def time_out_after_applying_a_write(self):
        self._at_the_next_write(lambda: time.sleep(6))

    def refuse_writes(self):
        self.estate.api.refusals.extend(self.dice.choices([409, 429, 500], k=4))
        eventually(lambda: not self.estate.api.refusals, 120)

    def take_the_chat_platform_down(self):
        self.estate.slack.down = True
        time.sleep(self.outage_s / 4)
        self.estate.slack.down = False
        self.estate.slack.throttle(2, times=3)

    def poison_a_task(self):
        """Its worker crashes at each turn, once it has written. It has to call for help, and to finish when cured."""
        api, slack = self.estate.api, self.estate.slack
        self.estate.sandbox.deploy(POISONED, replicas=1)
        thread = deliver(self.estate, slack.mention(f"scale {POISONED} to 2 for 5s", PEOPLE[20]), self.dice)

        def showing(words):
            return next((card for card in slack.shown() if card.thread == thread and words in card.text), None)

        def confirm():
            if "confirm" in (card := showing("Asked by")).actions:
                self.estate.send(slack.tap(card, "confirm", PEOPLE[20]), self.dice)
            time.sleep(0.5)

        card = eventually(lambda: showing("Asked by"), 120)
        api.poison_after_a_write_to, self.poisoned_task = POISONED, card.task
        eventually(lambda: api.writes[POISONED] or confirm(), 120)
        eventually(lambda: showing(CALL_FOR_HELP), 120)
        api.poison_after_a_write_to = None
        eventually(lambda: showing("Asked by").state in ("done", "failed"), 120)
        assert api.writes[POISONED] == [2, 1]

    def send_a_burst(self):
        """Each of its messages has to be answered."""
        senders = PEOPLE[-50:]
        messages = [self.estate.slack.mention("whoami", senders[index % 50]) for index in range(self.burst_size)]
        self.dice.shuffle(messages)
        began = time.time()
        with ThreadPoolExecutor(8) as pool:
            threads = set(pool.map(lambda signed: deliver(self.estate, signed, self.dice), messages))
        eventually(lambda: time.sleep(1) or threads <= {card.thread for card in self.estate.slack.shown()}, 900)
        self.burst_took = time.time() - began

    def _at_the_next_write(self, mishap):
        over = threading.Event()
        self.estate.api.after_write.append(lambda: (mishap(), over.set()))
        eventually(over.is_set, 120)

    def _kill(self, *names):
        self.estate.kill(*names)
        self.kills.update(names)

    def _restart(self, *names):
        """Work has resumed once nothing waits that was due before the restart."""
        began = time.time()
        self.estate.start(*names)
        self.started_after.append(time.time() - began)

        def overdue():
            with self.estate.store.read() as tx:
                query = "SELECT count(*) FROM jobs WHERE kind IN ('message', 'task') AND due_at < %s"
                return tx.jobs._connection.exec_driver_sql(query, (began,)).scalar()

        eventually(lambda: time.sleep(0.2) or not overdue(), 120)
        self.resumed_after.append(time.time() - began)


NAMES = [name for name in vars(Faults) if not name.startswith("_")]
