"""Whatever `muster demo` offers as an example, in its welcome or in help, works as it stands."""

import uuid

import httpx
import pytest

from tests.support.process import Running, eventually


class Room:
    def __init__(self, address):
        page, _, token = address.partition("#token=")
        self._http = httpx.Client(base_url=f"{page}api/", headers={"authorization": f"Bearer {token}"}, timeout=30)

    def close(self):
        self._http.close()

    def read(self, account="sre"):
        return self._http.get("room", params={"account": account}).json()

    def cards(self, account="sre"):
        return {entry["key"]: entry["card"] for entry in self.read(account)["entries"] if entry["kind"] == "card"}

    def say(self, text, account):
        before = self.cards(account)
        self._http.post("messages", json={"key": uuid.uuid4().hex, "account": account, "text": text}).raise_for_status()

        def answers():
            """A diagnosis may send its log lines beside its answer."""
            return [card for key, card in self.cards(account).items() if key not in before and ":aside" not in key]

        (card,) = eventually(answers)
        return card


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Running(tmp_path_factory.mktemp("demo"), "demo") as demo:
        opened = Room(demo.address())
        eventually(opened.cards)  # its alert
        yield opened
        opened.close()


def works(card):
    """A refusal and "I did not understand" are both notices with a warning."""
    if card["task"]:
        return card["state"] in ("planned", "done") or any(button["action"] == "choose" for button in card["buttons"])
    return (card["title"], card["tone"]) != ("Muster", "warning")


@pytest.mark.parametrize(("word", "account"), [("help", "sre"), ("帮助", "dev")])
def test_every_example_in_help_works(room, word, account):
    rows = [line["text"].replace("：", ": ").partition(": ")[2] for line in room.say(word, account)["lines"][1:-1]]
    # E7 stands for a task of the reader's own.
    examples = [example for row in rows for example in row.split(" · ") if "E7" not in example]
    assert len(examples) >= 14
    assert [example for example in examples if not works(room.say(example, account))] == []


def test_every_example_in_the_welcome_works(room):
    examples = room.read()["examples"]
    assert len(examples) >= 9
    assert [example for example in examples if not works(room.say(example, "lead"))] == []
