"""`muster chat`: each line is a message, and cards are printed as they change."""

import readline
import sys
import threading
import uuid
from collections.abc import Iterator
from contextlib import suppress

import typer

from bot.cli.client.connection import Connection, Declined, OutOfReach
from bot.cli.client.run import Exit
from bot.cli.client.terminal import Screen, choice_typed
from bot.cli.options import DEFAULT_URL, Url
from bot.config.documents import validate
from bot.config.errors import SetupError
from bot.model.api import RawRequest, TaskView
from bot.model.card import Card
from bot.model.task import Pointer

PROMPT = "> "
CLEAR_LINE = "\r\x1b[K"

commands = typer.Typer()


@commands.command("chat")
def converse(url: Url = DEFAULT_URL) -> None:
    """Talk to Muster in this terminal, as the holder of MUSTER_TOKEN."""
    chat = _Chat(url)
    try:
        chat.muster.check()
        chat.screen.say("Say what you need, or “help”. Ctrl-D leaves, and tasks go on.")
        for line in filter(None, chat.lines()):
            chat.handle_line(line)
    except OutOfReach as error:
        chat.screen.say(str(error))
        raise typer.Exit(Exit.OUT_OF_REACH) from None
    except KeyboardInterrupt:
        raise typer.Exit(Exit.INTERRUPTED) from None


class _Chat:
    def __init__(self, url: str) -> None:
        self.screen = Screen(self._write)
        self.muster = Connection(url, self.screen.say)
        self._conversation = uuid.uuid4().hex
        self._live = sys.stdin.isatty() and sys.stdout.isatty()
        self._prompting = False
        self._followed: set[str] = set()
        self._asking: TaskView | None = None
        """The question that was shown last, while it is open."""

    def lines(self) -> Iterator[str]:
        with suppress(EOFError):
            while True:
                self._prompting = self._live
                try:
                    line = input(PROMPT if self._live else "")
                except UnicodeError:
                    line = ""
                    self.screen.say("That line is not UTF-8 text.")
                finally:
                    self._prompting = False
                yield line.strip()

    def handle_line(self, line: str) -> None:
        try:
            if task := self._send(line):
                self._watch(task)
        except (Declined, SetupError) as error:
            self.screen.say(str(error))

    def _send(self, line: str) -> TaskView | None:
        if (asking := self._asking) and (choice := choice_typed(asking, line)):
            self._asking = None
            self.muster.decide(asking, "answer", choice)
            return asking
        request = validate(RawRequest, {"text": line, "conversation": self._conversation}, "that line")
        result = self.muster.ask(request, uuid.uuid4().hex)
        if result.card:
            self.screen.card(result.card)
            self._offer(result.card)
        return result.task

    def _watch(self, task: TaskView) -> None:
        if not self._live:
            self._follow(task)  # the next line of a script has to find this card at rest
        elif task.id not in self._followed:
            self._followed.add(task.id)
            threading.Thread(target=self._follow, args=[task], daemon=True).start()

    def _follow(self, task: TaskView) -> None:
        try:
            for latest in self.muster.follow(task):
                if latest.question or (self._asking and self._asking.id == latest.id):
                    self._asking = latest if latest.question else None
                at_rest = latest.waits or latest.final or latest.state == "holding"
                if self.screen.task(latest) and at_rest:
                    self._offer(latest.card, confirmable=latest.may_confirm)
                if at_rest and not self._live:
                    return
        except (Declined, OutOfReach, SetupError) as error:
            self.screen.say(f"{task.id} is no longer followed: {error}")
        finally:
            self._followed.discard(task.id)

    def _offer(self, card: Card, *, confirmable: bool = True) -> None:
        """Print what to type in place of each button."""
        options = []
        for button in card.buttons:
            pointer = Pointer.parse(button.value)
            if button.action in ("choose", "answer"):
                options.append("a number" if button.action == "choose" else "an answer in words")
            elif button.typed:
                options.append(button.typed)
            elif pointer and (confirmable or button.action != "confirm"):
                options.append(f"{button.action} E{pointer.number}.{pointer.revision}")
        if options:
            self.screen.say(f"  Type: {' · '.join(dict.fromkeys(options))}")

    def _write(self, text: str) -> None:
        """Print above the line that is being typed."""
        if self._prompting:
            typed = readline.get_line_buffer()
            print(f"{CLEAR_LINE}{text}\n{PROMPT}{'' if typed.endswith(chr(10)) else typed}", end="", flush=True)
        else:
            print(text, flush=True)
