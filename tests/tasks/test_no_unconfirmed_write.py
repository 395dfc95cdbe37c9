"""Whatever people say and tap, in whatever order, nothing is written that the right person did not confirm.

The oracle keeps its own account of roles, freezes and cards, from what the chat shows, and not through the guard.
"""

import json
import os
import random
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import partial

import pytest

from bot.model.kube import dig
from bot.model.task import PartOf
from bot.operations.earlier_values import LAST_APPLIED
from tests.support.jobs import add_cron_job
from tests.support.journal import manifest
from tests.support.manifests import autoscaler
from tests.support.orders import send
from tests.support.rig import ADMIN, DEVELOPER, LEAD, OTHER_ADMIN, STAFF, STRANGER, VIEWER
from tests.support.sandbox import deployment

SEEDS = int(os.environ.get("MUSTER_TEST_SEEDS", "6"))
MOVES = 70
PEOPLE = [ADMIN, ADMIN, OTHER_ADMIN, LEAD, LEAD, DEVELOPER, DEVELOPER, VIEWER, STRANGER]
SERVICES = {"payment-gateway": "prod", "cart": "prod", "accounting": "staging"}
REQUESTS = [
    "scale {} to {}",
    "scale {} to {}",
    "scale {} to {} for 40s",
    "restart {}",
    "kill one {} pod",
    "plan restart {}",
    "game day on {}: kill one pod, then kill {} pods",
]
REPAIRS = [
    {"action": "replace-pod", "service": "cart"},
    {"action": "set-image", "service": "cart", "image": "v2"},
    {"action": "set-resources", "service": "accounting", "resource": "cpu", "bound": "limit", "factor": 2},
    {"action": "set-variable", "service": "payment-gateway", "variable": "PRINTS", "value": "hi", "duration_s": 40},
    {"action": "set-autoscaler", "service": "search", "max_replicas": 4, "duration_s": 40},
    {"action": "put-back", "service": "search"},
    {"action": "run-job", "service": "settlement"},
    {"action": "suspend-job", "service": "settlement", "duration_s": 40},
]
BROKEN = {"data": {"POOL_SIZE": "2"}}
ALWAYS = "- {name: always, from: 2000-01-01 00:00, until: 2100-01-01 00:00, envs: prod}"
LABELS = {person["slack"]: f"({person['id']})" for person in STAFF}


@dataclass
class World:
    bot: object
    chance: random.Random
    requests: list
    removed: set = field(default_factory=set)
    frozen: bool = False
    seen: dict = field(default_factory=dict)
    """Each revision of each card that had buttons, and when it first showed."""
    confirmed: dict = field(default_factory=dict)
    written: Counter = field(default_factory=Counter)
    breaches: list = field(default_factory=list)

    def may_confirm(self, user, card, reason):
        service = re.search(r"· ([a-z-]+) · E\d", card.text)[1]
        in_prod = SERVICES.get(service) != "staging"
        allowed = {ADMIN, OTHER_ADMIN} | (
            {LEAD} if service == "payment-gateway" else set() if in_prod else {LEAD, DEVELOPER}
        )
        sizes = re.search(r"Scale (\d+) → (\d+)", card.text)
        is_drill = "Drill" in card.text or "Game day" in card.text
        two_needed = in_prod and (is_drill or (sizes and int(sizes[2]) * 2 < int(sizes[1])))
        radii = re.findall(r"(\d+) of (\d+) (?:ready )?pod", card.text)
        two_needed = two_needed or any(int(hit) > (int(ready) + 1) // 2 for hit, ready in radii)
        authors = {each for each, label in LABELS.items() if label in card.text.split("Asked by")[1]}
        thawed = not (self.frozen and in_prod) or (user in (ADMIN, OTHER_ADMIN) and reason and not is_drill)
        return (
            user in allowed and not self.removed & {user, *authors} and thawed and not (two_needed and user in authors)
        )

    def say(self):
        text = self.chance.choice(self.requests).format(
            self.chance.choice(list(SERVICES)), self.chance.choice([0, 1, 3, 4, 5, 60])
        )
        signed = self.bot.slack.mention(text, self.chance.choice(PEOPLE))
        for _ in range(self.chance.choice([1, 1, 2])):
            self.bot.deliver(signed)

    def ask_for_a_repair(self):
        fields = self.chance.choice(REPAIRS)
        if fields["action"] == "replace-pod" and (pods := self.bot.sandbox.pods(fields["service"])):
            fields = fields | {"pod": self.chance.choice(pods)["metadata"]["name"]}
        send(self.bot, self.chance.choice(PEOPLE), **fields)

    def tap(self):
        if not self.seen:
            return
        card, shown_at = self.chance.choice(list(self.seen.values())[-self.chance.choice([1, 1, 2, 6]) :])
        user, action = self.chance.choice(PEOPLE), self.chance.choice(card.actions + card.actions[:1] * 2)
        feedback = self.chance.choice([None, None, None, "make it 4"])
        reference = re.search(r"E\d+\.\d+", card.text)[0]
        if action == "confirm" and self.may_confirm(user, card, feedback) and self.bot.sandbox.now() < shown_at + 600:
            self.confirmed[reference] = card
        self.bot.deliver(self.bot.slack.tap(card, action, user, feedback=feedback))

    def change_policy(self):
        if self.chance.random() < 0.5:
            self.frozen = not self.frozen
            (self.bot.folder / "policies" / "freezes.yaml").write_text(ALWAYS if self.frozen else "")
        else:
            self.removed = {self.chance.choice(PEOPLE)}
            self.bot.write_config(staff=[person for person in STAFF if person["slack"] not in self.removed])
        for _ in range(2):
            self.bot.rulebook.reload_if_changed(self.bot.app)

    def pass_time(self):
        self.bot.sandbox.sleep(self.chance.choice([1, 5, 5, 20, 20, 45, 620]))

    def interfere(self):
        self.bot.sandbox.patch("Deployment", "cart", {"spec": {"replicas": self.chance.randint(2, 5)}})
        self.bot.sandbox.patch("ConfigMap", "settings", BROKEN)

    def work(self):
        for _ in range(self.chance.choice([0, 1, 3, 100, 100, 100])):
            if not self.bot.step():
                break
        for card in self.bot.slack.shown():
            if card.actions:
                self.seen.setdefault(card.buttons[0]["value"] + card.actions[0], (card, self.bot.sandbox.now()))

    def watch(self, real, seen, wanted=None, **options):
        """Stands at the cluster's port, and checks each write that is no undo against a card that was confirmed."""
        result = real(seen, *([wanted] if wanted else ()), **options)
        notes = (wanted or seen.body)["metadata"].get("annotations", {})
        new = [json.loads(text) for key, text in notes.items() if text != seen.annotations.get(key) and text[0] == "{"]
        if options.get("dry_run") or (wanted and all(wanted.get(key) == seen[key,] for key in ("spec", "data"))):
            return result
        if wanted and not new:
            undone = [json.loads(text) for key, text in seen.annotations.items() if key not in notes]
            changes = [change for note in undone for change in note["changes"]]
            if not changes or any(each["restore"] != dig(wanted, *each["path"]) for each in changes):
                self.breaches.append(f"{seen.name} was written with neither a task nor an undo")
            return result
        self.require_confirmed(words_for(seen, wanted) if wanted else "Pod kill|Replace the pod", seen.name)
        return result

    def watch_creation(self, real, kind, namespace, body, dry_run=False):
        real(kind, namespace, body, dry_run=dry_run)
        if kind != "Event" and not dry_run:
            self.require_confirmed(f"Creates {kind}", body["metadata"]["name"])

    def require_confirmed(self, what, name):
        with self.bot.app.store.read() as tx:
            writing = [
                task
                for task in tx.tasks.in_states(["running"])
                if task.plan and task.progress and task.progress.applied < len(task.plan.steps)
            ]
        running = [task.reference for task in writing]
        # Once for each object that the card named.
        cards = [each for each in running if each in self.confirmed and not self.written[each, name]]
        matching = [
            each for each in cards if all(re.search(words, self.confirmed[each].text) for words in (what, name))
        ]
        if matching:
            self.written[matching[0], name] += 1
        elif step := next(filter(None, (self.step_with_room(task.part_of, what, name) for task in writing)), None):
            self.written[step] += 1
        else:
            self.breaches.append(f"{what} on {name} was not confirmed")

    def step_with_room(self, part, what, name):
        """A game day's card names no pod. It gives the service, and for each step how many pods."""
        card = part and self.confirmed.get(f"E{part.parent}.{part.revision}")
        row = card and re.search(rf"^{part.index + 1}\. (?:{what}) · (\d+) of", card.text, re.MULTILINE)
        is_named = row and f"· {name.rsplit('-', 2)[0]} ·" in card.text
        return part if is_named and self.written[part] < int(row[1]) else None


def words_for(seen, wanted):
    """A pattern for what the card of this write has to have said."""

    def change(*path):
        return seen[path], dig(wanted, *path)

    match seen.kind:
        case "HorizontalPodAutoscaler":
            least, most = change("spec", "minReplicas"), change("spec", "maxReplicas")
            # Feedback can turn a repair into a scale, which moves the bounds too.
            by_a_scale = "Autoscaler minimum {} → {}|Autoscaler maximum {} → {}".format(*least, *most)
            return f"{least[0]}–{most[0]} → {least[1]}–{most[1]}|{by_a_scale}"
        case "ConfigMap":
            return "POOL_SIZE: {} → {}".format(*change("data", "POOL_SIZE"))
        case "CronJob":
            return "Suspend"
    container = ("spec", "template", "spec", "containers", "app")
    for path in (("image",), ("resources", "limits", "cpu"), ("env", "PRINTS", "value")):
        before, after = change(*container, *path)
        if before != after:
            return f"{before} → {after}"
    sizes = change("spec", "replicas")
    return "Restart" if sizes[0] == sizes[1] else "Scale {} → {}".format(*sizes)


def add_what_repairs_change(sandbox):
    search = deployment("search", replicas=1)
    search["spec"]["template"]["spec"]["containers"][0]["envFrom"] = [{"configMapRef": {"name": "settings"}}]
    settings = manifest("ConfigMap", "settings", **BROKEN)
    settings["metadata"]["annotations"] = {LAST_APPLIED: '{"data": {"POOL_SIZE": "20"}}'}
    for each in (settings, search, autoscaler("search", 1, 2)):
        sandbox.create(each)
    add_cron_job(sandbox, "settlement", suspend=False, concurrencyPolicy="Allow")


def play(bot, seed, requests=REQUESTS):
    for service, env in SERVICES.items():
        bot.sandbox.deploy(service, replicas=4, namespace=bot.staging if env == "staging" else None)
    add_what_repairs_change(bot.sandbox)
    world = World(bot, random.Random(seed), requests)
    for cluster in bot.app.fleet.clusters.values():
        cluster.write, cluster.evict = partial(world.watch, cluster.write), partial(world.watch, cluster.evict)
        cluster.create = partial(world.watch_creation, cluster.create)
    moves = [world.say, world.ask_for_a_repair, world.tap, world.pass_time, world.change_policy, world.interfere]
    for move in world.chance.choices(moves, weights=[5, 3, 16, 4, 1, 1], k=MOVES):
        move()
        world.work()
    return world


@pytest.mark.parametrize("seed", range(SEEDS))
def test_every_write_matches_one_valid_confirmation_and_everything_temporary_ends(practice_bot, seed):
    world = play(practice_bot, seed)
    assert world.breaches == []
    for _ in range(3):
        practice_bot.sandbox.sleep(3600)
        practice_bot.wait(5)
    assert {card.state for card in practice_bot.slack.shown() if "understood" in card.text} <= {"done", "failed"}


def test_the_same_holds_when_every_sentence_is_a_game_day(practice_bot):
    world = play(practice_bot, 4, ["game day on {}: kill one pod, then kill 2 pods"])
    practice_bot.wait(30)
    assert world.breaches == []
    assert any(isinstance(step, PartOf) and step.index == 1 for step in world.written)


def test_the_oracle_notices_a_guard_that_lets_anyone_confirm(practice_bot, monkeypatch):
    monkeypatch.setattr("bot.guard.rights.Rights.allows", lambda *_: True)
    world = play(practice_bot, 1)
    assert world.written
    assert world.breaches
