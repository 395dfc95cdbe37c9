"""Trains the scorer, and writes `bot/nlu/weights.json`. Whatever is random in it is seeded."""

import gc
import json
import math
from pathlib import Path

from bot.nlu.candidates import Beam
from bot.nlu.parser import Parser
from bot.nlu.scorer import Scorer
from bot.nlu.vocabulary import Vocabulary
from training import examples
from training.fitting import fit, is_a_wrong_write, lesson_of

WEIGHTS = Path(__file__).parent.parent / "bot/nlu/weights.json"
# The first round has no weights to choose candidates by, so it follows up every cue.
WIDE, NARROW = Beam(cues=30, fillings=24, reach=math.inf), Beam(cues=12, fillings=16, reach=math.inf)
MOST_ROUNDS = 5


def lessons_of(written, scorer, beam):
    """Each example that can be learnt from, with its lesson."""
    parser, forgetful = Parser(examples.catalogue(), scorer), Parser(examples.catalogue(), scorer)
    rare, rarely_worded = examples.rarely_worded(written, parser)
    forgetful.vocabulary = Vocabulary(parser.catalogue, without=rare)
    made = [*examples.commands(written), *examples.with_reasons(written, parser), *examples.answers(written, parser)]
    made += examples.repairs_with_reasons(written, parser)
    every = [(each, parser) for each in (*written, *made)] + [(each, forgetful) for each in rarely_worded]
    found = [(example, lesson) for example, reader in every if (lesson := lesson_of(example, reader, beam))]
    print(f"learning from {len(found)} of {len(every)} examples", flush=True)
    return found


def save(scorer, file):
    lines = (
        f"{json.dumps(label)}:{json.dumps(weights, ensure_ascii=False, separators=(',', ':'))}"
        for label, weights in scorer.weights.items()
    )
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    gc.disable()  # the lessons are millions of objects that all stay
    written = examples.written()
    scorer = Scorer(fit([lesson for _, lesson in lessons_of(written[::3], Scorer(), WIDE)]))
    lessons = lessons_of(written, scorer, NARROW)
    for _ in range(MOST_ROUNDS):
        scorer = Scorer(fit([lesson for _, lesson in lessons]))
        parser = Parser(examples.catalogue(), scorer)
        wrong = [example["text"] for example in written if "guards" in example and is_a_wrong_write(example, parser)]
        print(f"wrong writes: {wrong}", flush=True)
        if not wrong:
            break
        for example, lesson in lessons:
            lesson.weight *= 5 if example["text"] in wrong else 1
    else:
        raise SystemExit("a sentence of tests/nlu is still a wrong write, so the weights are left as they were")
    save(scorer, WEIGHTS)
