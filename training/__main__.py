"""Trains the scorer, and writes `bot/nlu/weights.json`. Whatever is random in it is seeded."""

import json
from pathlib import Path

from bot.nlu.candidates import Beam
from bot.nlu.parser import Parser
from bot.nlu.scorer import Scorer
from training import examples
from training.fitting import fit, is_a_wrong_write, lesson_of

WEIGHTS = Path(__file__).parent.parent / "bot/nlu/weights.json"
# The first round has no weights to choose candidates by, so it follows up every cue.
WIDE, NARROW = Beam(cues=30, fillings=24), Beam(cues=12, fillings=16)
MOST_ROUNDS = 5


def trained(written, scorer, beam):
    parser = Parser(examples.catalogue(), scorer)
    every = [
        *written,
        *examples.commands(written),
        *examples.with_reasons(written, parser),
        *examples.answers(written, parser),
    ]
    lessons = [lesson for example in every if (lesson := lesson_of(example, parser, beam))]
    print(f"learning from {len(lessons)} of {len(every)} examples", flush=True)
    return Scorer(fit(lessons))


def save(scorer, file):
    lines = (
        f"{json.dumps(label)}:{json.dumps(weights, ensure_ascii=False, separators=(',', ':'))}"
        for label, weights in scorer.weights.items()
    )
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    written = examples.written()
    scorer = trained(written[::3], Scorer(), WIDE)
    for _ in range(MOST_ROUNDS):
        scorer = trained(written, scorer, NARROW)
        parser = Parser(examples.catalogue(), scorer)
        wrong = [example for example in written if "guards" in example and is_a_wrong_write(example, parser)]
        print(f"wrong writes: {[example['text'] for example in wrong]}", flush=True)
        if not wrong:
            break
        for example in wrong:
            example["weight"] = example.get("weight", 1) * 5
    else:
        raise SystemExit("a sentence of tests/nlu is still a wrong write, so the weights are left as they were")
    save(scorer, WEIGHTS)
