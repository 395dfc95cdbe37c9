import pytest

from adapters.console.chat import ConsoleChat
from tests.adapters.console.room import EXAMPLES, MemoryHost, serving
from tests.support.browser import page  # noqa: F401


@pytest.fixture
def host():
    return MemoryHost()


@pytest.fixture
def chat(host):
    return ConsoleChat(ConsoleChat.Settings(examples=EXAMPLES), host)


@pytest.fixture
def address(chat):
    with serving(chat) as entrance:
        yield entrance
