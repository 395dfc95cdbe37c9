"""Makes a scenario from a seed."""

from random import Random

from bot.rehearsal.scenario import POINTS, PortFault, Press, Scenario, ScriptedRequest, Who

SERVICES = ("checkout", "accounting")
# A drill in prod needs a second person.
CONFIRMERS: tuple[Who, ...] = ("second-admin", "second-admin", "second-admin", "admin")
ORDERS = {
    "scale {service} to {size} for {seconds}s": 6,
    "scale {service} to {size}": 2,
    "add 1 replica to {service}": 2,
    "restart {service}": 1,
    "roll back {service}": 1,
    "kill one {service} pod": 2,
    "inject 80% cpu into {service} for {seconds}s": 2,
    "status {service}": 1,
}
# How often each point is picked, and about how many calls one request makes there.
WEIGHT_AND_CALLS = {
    "cluster": (2, 30),
    "cluster.read": (5, 30),
    "cluster.dry-run": (1, 1),
    "cluster.write": (8, 2),
    "cluster.event": (1, 1),
    "cluster.exec": (1, 1),
    "chat": (1, 3),
    "chat.post": (2, 1),
    "chat.update": (2, 2),
    "store": (1, 60),
    "store.read": (1, 20),
    "store.write": (5, 40),
    "delivery.message": (2, 1),
    "delivery.tap": (2, 1),
}
OUTAGES = ("timeout-before", "reset", "429", "5xx", "malformed", "stale")


def generate(seed: int) -> Scenario:
    chance = Random(seed)
    requests = [_request(chance, index) for index in range(chance.choice([1, 1, 1, 1, 2, 2, 3]))]
    faults = [_fault(chance, len(requests)) for _ in range(chance.randint(2, 6))]
    return Scenario(seed=seed, idempotent_posts=chance.random() < 0.5, requests=tuple(requests), faults=tuple(faults))


def _request(chance: Random, index: int) -> ScriptedRequest:
    (order,) = chance.choices(list(ORDERS), list(ORDERS.values()))
    text = order.format(service=chance.choice(SERVICES), size=chance.choice([1, 3, 4]), seconds=chance.choice([8, 12]))
    confirmer = chance.choice(CONFIRMERS)
    # The last two fall on either side of the card's expiry.
    confirm = Press(press="confirm", by=confirmer, after=chance.choice([1] * 12 + [5, 20, 596, 610]))
    others = [
        (0.15, confirm),
        (0.1, Press(press="confirm", by="viewer")),
        (0.05, Press(press="reject", after=1)),
        (0.2, Press(press="recover", after=chance.choice([1, 3]))),
        (0.05, Press(press="extend", after=1)),
    ]
    taps = [confirm] * (chance.random() < 0.95) + [tap for odds, tap in others if chance.random() < odds]
    return ScriptedRequest(say=text, at=index * chance.choice([1, 6, 20]), taps=tuple(taps))


def _fault(chance: Random, requests: int) -> PortFault:
    (point,) = chance.choices(list(WEIGHT_AND_CALLS), [weight for weight, _ in WEIGHT_AND_CALLS.values()])
    what = chance.choice(POINTS[point])
    outage = what in OUTAGES and chance.random() < (0.15 if "." in point and what != "stale" else 0.8)
    return PortFault(
        at=point,
        do=what,
        call=chance.randint(1, WEIGHT_AND_CALLS[point][1] * requests),
        seconds=chance.choice([1, 3, 12, 40]),  # a lease is 10 s
        lasting=chance.choice([5, 20, 70]) if outage else None,
    )
