"""Seeds and scenarios of the long campaign that each once showed a breach, of Muster or of the checks."""

from pathlib import Path

import pytest

from bot.rehearsal.campaign import run_campaign
from bot.rehearsal.scenario import ORDERS, generate, load_scenario
from bot.rehearsal.stage import rehearse

SEEDS = {
    "a fault container that arrives after its task": [1336, 3661],
    "a Retry-After that could not be stored": [2646, 4554, 8957],
    "a worker that goes on to send after its lease has run out": [7388],
    "an eviction that arrives after its card has expired": [2826],
    "a permanent scale to the size of a temporary one": [3148, 9861],
    "a late post that is the card itself": [3615],
    "a late post whose worker dies, or cannot record it": [3870, 4639, 6318],
}


@pytest.mark.parametrize("case", SEEDS)
def test_every_invariant_holds_through(case, tmp_path):
    assert run_campaign([generate(seed, ORDERS) for seed in SEEDS[case]], tmp_path, 1).failures == []


@pytest.mark.parametrize("file", sorted(Path(__file__).with_name("regressions").iterdir()), ids=lambda file: file.stem)
def test_every_invariant_holds_in(file):
    assert rehearse(load_scenario(file)).breaches == ()
