"""A shop of five namespaces in which most workloads are broken, each in its own way. Its cases are model-labelled.

`python -m tests.diagnosis.broken_shop` records it again, from the disposable cluster in `KUBECONFIG`.
"""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.fake_slack import CHANNEL, FakeSlack
from tests.support.recording import Recording
from tests.support.rig import ADMINS_CHANNEL, Rig
from tests.support.sandbox import open_real_sandbox

FOLDER = Path(__file__).parent / "shop"
RECORDED = FOLDER / "recorded.json.gz"
CASES = [json.loads(line) for line in (FOLDER / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
NAMESPACES = list(dict.fromkeys(case["namespace"] for case in CASES))


def set_up(phase):
    subprocess.run([FOLDER / "setup.sh", phase], check=True, timeout=600)


@contextmanager
def bot_for(sandbox, folder):
    """A pipeline that lists the shop's namespaces, in a channel that may see logs."""
    with FakeSlack(sandbox.now, (CHANNEL, ADMINS_CHANNEL)) as slack:
        bot = Rig(sandbox, folder, slack)
        (folder / "policies" / "limits.yaml").write_text("requests_per_minute: 1000\n")
        east = {"env": "prod", "kubeconfig": str(sandbox.kubeconfig), "namespaces": NAMESPACES}
        bot.start(clusters={"east": east}, services={}, channels={f"slack:{CHANNEL}": {"logs": True}})
        yield bot
        bot.close()


def misdiagnosed(bot, cases=CASES):
    """The cards that give another cause than their case, lack its culprit, or are green for a broken workload."""
    cards = [(case, bot.say(f"what is wrong with {case['workload']}?")) for case in cases]
    return [
        f"{case['note']}\n{card.text}"
        for case, card in cards
        if card.cause not in (case["cause"], *case["also"])
        or not any(culprit.lower() in card.text.lower() for culprit in case["culprit"] or [""])
        or (card.text.startswith("✅") and case["cause"] != "healthy")
    ]


if __name__ == "__main__":
    with open_real_sandbox() as real:
        set_up("all")
        real.sleep(60)  # so that the logs have a past
        Recording.take(real.cluster, NAMESPACES).save(RECORDED)
        set_up("clean")
