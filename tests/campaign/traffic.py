"""People who keep asking for changes, each on a workload of their own, and who check what became of each."""

import json
import random
import threading
import time
from collections import Counter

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
        # A crash between a post and its record leaves a second copy of a card, which is not kept up to date.
        cards = [card for card in self.estate.slack.shown() if card.thread == thread and "Asked by" in card.text]
        final = next((card for card in cards if card.state in FINAL), None)
        for card in () if final else cards:
            if "confirm" in card.actions:
                self.estate.send(self.estate.slack.tap(card, action, self.user), self.dice)
        return final

    def _deployment(self):
        return self.estate.sandbox.get("Deployment", self.workload)
