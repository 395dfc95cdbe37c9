"""Gets each answer: from its flag, from the person at the terminal, or from its default."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import typer

from bot.config.errors import SetupError
from bot.model.redaction import one_line


@dataclass(frozen=True)
class Flags:
    kubeconfig: str | None
    context: str | None
    cluster: str | None
    env: str | None
    namespaces: Sequence[str]
    admin: str | None
    admin_name: str | None
    admin_account: str | None
    platform: str | None
    settings: Sequence[str]
    model: str | None
    model_url: str | None
    model_key_env: str | None


@dataclass(frozen=True)
class Asker:
    interactive: bool

    def ask(
        self,
        question: str,
        flag: str,
        given: str | None,
        default: str | None = None,
        read: Callable[[str], str] = str,
    ) -> str:
        """Get one answer. If `read` raises `SetupError` at it, a person is asked again."""
        while given is None and self.interactive:
            try:
                return read(_printable(typer.prompt(question, default=default, show_default=bool(default))))
            except SetupError as error:
                tell(f"  {error}")
        if (answer := default if given is None else given) is None:
            raise SetupError(f"give {flag} ({question[0].lower()}{question[1:]})")
        try:
            return read(_printable(answer))
        except SetupError as error:
            raise SetupError(f"{flag}: {error}") from None

    def wants(self, question: str) -> bool:
        return self.interactive and typer.confirm(question)


def one_of(choices: Sequence[str]) -> Callable[[str], str]:
    def read(answer: str) -> str:
        if answer not in choices:
            raise SetupError(f"it is one of {', '.join(choices)}")
        return answer

    return read


def filled(answer: str) -> str:
    if not answer:
        raise SetupError("it cannot be empty")
    return answer


def tell(line: str) -> None:
    """Print a line with its controls escaped, since names come from files and clusters."""
    print(f"{'  ' * line.startswith(' ')}{one_line(line, 2000)}", flush=True)


def _printable(answer: str) -> str:
    if not answer.strip().isprintable():
        raise SetupError("it holds a control character")
    return answer.strip()
