import pytest

from adapters.feishu.payloads import Frame
from adapters.feishu.socket_mode import MAX_UNFINISHED, Parts


def part(message, position, count=2):
    return Frame(
        7, 1, {"message_id": message, "seq": str(position), "sum": str(count)}, f"{message}{position}".encode()
    )


def test_parts_are_joined_in_order_however_they_arrive():
    arrivals = [part("a", 1), part("b", 0), part("a", 1), part("a", 0), part("b", 1)]
    assert list(map(Parts().join, arrivals)) == [None, None, None, b"a0a1", b"b0b1"]


def test_unfinished_events_do_not_pile_up():
    parts = Parts()
    for number in range(MAX_UNFINISHED + 1):
        parts.join(part(str(number), 0))
    assert [parts.join(part(message, 1)) for message in "10"] == [b"1011", None]


@pytest.mark.parametrize(("position", "count"), [(2, 2), (-1, 2), (0, 10**9)])
def test_impossible_numbering_is_malformed(position, count):
    with pytest.raises(ValueError, match="out of range"):
        Parts().join(part("a", position, count))
