import json
import os
import subprocess
import sys

from bot.rehearsal.scenario import POINTS, generate, load_scenario
from bot.rehearsal.stage import rehearse

SEEDS = range(4)
ELSEWHERE = f"""
from bot.rehearsal.scenario import generate
from bot.rehearsal.stage import rehearse
for seed in reversed({SEEDS}):
    print(rehearse(generate(seed)).trace_sha256)
"""


def test_a_seed_gives_the_same_run_in_another_process_and_after_other_seeds():
    here = [rehearse(generate(seed)) for seed in SEEDS]
    environment = os.environ | {"PYTHONHASHSEED": "random"}
    there = subprocess.run([sys.executable, "-c", ELSEWHERE], env=environment, capture_output=True, check=True)
    assert there.stdout.decode().split()[::-1] == [result.trace_sha256 for result in here]
    assert [result.breaches for result in here] == [()] * len(SEEDS)
    assert {"fault", "cluster.write", "chat.update"} <= {
        json.loads(line)["event"] for result in here for line in result.trace.splitlines()
    }


def test_the_seeds_reach_every_fault_at_every_point():
    made = {(fault.at, fault.do) for seed in range(2000) for fault in generate(seed).faults}
    assert made == {(point, do) for point, kinds in POINTS.items() for do in kinds}


def test_a_scenario_reads_back_as_it_was_written(tmp_path):
    for scenario in map(generate, range(20)):
        (tmp_path / "scenario.yaml").write_text(scenario.to_yaml(), encoding="utf-8")
        assert load_scenario(tmp_path / "scenario.yaml") == scenario
