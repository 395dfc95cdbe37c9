import pytest

from bot.model.peer import Peer


@pytest.mark.parametrize("text", ["redis", "redis.data:6379", "10.0.0.7", "[fd00::7]:443", ":5432"])
def test_a_peer_is_written_as_it_was_read(text):
    assert str(Peer.parse(text)) == text


@pytest.mark.parametrize(
    "text",
    ["", ":", "a b", "a\n", "-a", "a;b", "$(id)", "a}", "a,b", "*", "a:0", "a:65536", "1.2.3", "10.0.0.0/8", "[:::]"],
)
def test_nothing_else_can_reach_a_script(text):
    with pytest.raises(ValueError, match=r"write a Service|does not appear to be"):
        Peer.parse(text)
