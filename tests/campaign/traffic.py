"""People who keep asking for changes, most on a workload of their own, and who check what became of each."""

import json
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.support.process import eventually

FINAL = ("done", "failed", "refused", "rejected", "expired")
PATIENCE_S = 900


def deliver(estate, signed, dice):
    """As Slack does, until it is acknowledged, and now and then twice more. Return the thread of its answers."""
    for _ in range(dice.choice([1, 1, 3])):
        eventually(lambda: estate.send(signed, dice) or time.sleep(0.5), PATIENCE_S)
    return json.loads(signed.body)["event"]["ts"]


class Engineer(threading.Thread):
    def __init__(self, estate, user, workload, seed):
        super().__init__(daemon=True)
        self.estate, self.user, self.workload = estate, user, workload
        self.dice = random.Random(f"{seed} {user}")
        self.stopping, self.endings, self.breaches, self.threads = threading.Event(), Counter(), [], []

    def run(self):
        try:
            while not self.stopping.wait(self.dice.uniform(1, 3)):
                self._one_request()
        except Exception as error:  # noqa: BLE001 - a thread's failure has to reach the test
            self.breaches.append(f"{self.workload}: {error!r}")

    def _one_request(self):
        size, written = self._deployment()["spec"]["replicas"], self.estate.api.writes[self.workload]
        step = 1 if size < 4 else -1
        text, effects = self.dice.choice([
            (f"scale {{}} {'up' if step > 0 else 'down'} by 1", [size + step]),
            (f"scale {{}} to {size + 2} for 8s", [size + 2, size]),
            ("restart {}", ["rollout"]),
            ("kill one {} pod", ["eviction"]),
            ("inject 50% cpu into {} for 8s", ["ephemeralcontainers"]),
        ])  # fmt: skip
        text, action, already = text.format(self.workload), self.dice.choice(["confirm"] * 5 + ["reject"]), len(written)
        thread = deliver(self.estate, self.estate.slack.mention(text, self.user), self.dice)
        self.threads.append(thread)
        card = eventually(lambda: self._decide(thread, action), PATIENCE_S)
        self.endings[card.state] += 1
        allowed = {"done": [effects], "failed": [[], effects]}.get(card.state, [[]]) if action == "confirm" else [[]]
        if written[already:] not in allowed:
            self.breaches.append(f"{card.task} ({text}, {action}) is {card.state}, and wrote {written[already:]}")
        if left := [key for key in self._deployment()["metadata"].get("annotations", {}) if "muster/undo" in key]:
            self.breaches.append(f"{card.task} ({text}) is {card.state}, and left {left}")
        self.estate.sandbox.settle(self.workload)

    def _decide(self, thread, action):
        """Tap for as long as the card asks, as someone does who sees no reaction. Return it once it is final."""
        time.sleep(0.5)
        cards = self._cards(thread)
        final = next((card for card in cards if card.state in FINAL), None)
        for card in () if final else cards:
            if "confirm" in card.actions:
                self.estate.send(self.estate.slack.tap(card, action, self.user), self.dice)
        return final

    def _cards(self, thread):
        """A crash between a post and its record leaves a second copy of a card, which is not kept up to date."""
        return [card for card in self.estate.slack.shown() if card.thread == thread and "Asked by" in card.text]

    def _deployment(self):
        return self.estate.sandbox.get("Deployment", self.workload)


class Rivals(Engineer):
    """People who each want another size for one workload, and all confirm at the same moment, through any replica."""

    def __init__(self, estate, users, workload, seed):
        super().__init__(estate, users[0], workload, seed)
        self.users = users

    def _one_request(self):
        slack, written = self.estate.slack, self.estate.api.writes[self.workload]
        others = [size for size in range(4, 8) if size != self._deployment()["spec"]["replicas"]]
        asked, already = dict(zip(self.users, others, strict=True)), len(written)
        mentions = [slack.mention(f"scale {self.workload} to {size}", user) for user, size in asked.items()]
        threads = [deliver(self.estate, mention, self.dice) for mention in mentions]
        self.threads += threads
        cards = [eventually(lambda thread=thread: self._cards(thread), PATIENCE_S)[-1] for thread in threads]
        planned = [(card, user) for card, user in zip(cards, asked, strict=True) if "confirm" in card.actions]
        taps = [slack.tap(card, "confirm", user) for card, user in planned]
        with ThreadPoolExecutor(len(asked)) as pool:
            list(pool.map(lambda tap: self.estate.send(tap, self.dice), taps))
        time.sleep(1)
        ends = [
            eventually(lambda thread=thread: self._decide(thread, "reject"), PATIENCE_S).state for thread in threads
        ]
        self.endings.update(ends)
        sizes = Counter(written[already:])
        for size, end in zip(others, ends, strict=True):
            if sizes[size] not in {"done": (1,), "failed": (0, 1)}.get(end, (0,)):
                self.breaches.append(f"{[card.task for card in cards]} are {ends}, and wrote {written[already:]}")
        self.estate.sandbox.settle(self.workload)
