"""Lists the nodes, with the room that the pods' requests leave on each."""

from collections.abc import Iterator, Sequence

from bot.cards.amounts import amount
from bot.cards.locale import Styled
from bot.fleet.room import Room, count_room
from bot.model.action import PLACE
from bot.model.card import Card
from bot.model.errors import ClusterError, Refusal
from bot.model.phrase import Phrase, say
from bot.questions.question import MOST_LISTED, Asked, Question


class Nodes(Question):
    name = "nodes"
    rank = 20
    takes = PLACE | {"node"}
    examples = ("example.nodes",)
    refines = "status"
    words = (
        r"\bnodes\b|\b(?:which|any|each|every) node\b|(?:^|,)node (?:list|status|capacity)\b",
        r"\b(?:headroom|allocatable|(?:cluster|node|spare|free) capacity|room (?:is )?(?:left|in|on|for))\b",
        r"¤[^,]{0,12}(?:\b(?:cpu|memory|room|capacity|usage)\b|内存|资源|余量|容量|剩)|\b(?:cpu|memory)\b[^,]{0,16}¤",
        r"^[^¤]*?(?:节点|列出的?node|集群[^,]{0,6}(?:余量|容量|资源|还能放))[^¤]*$",
    )

    def answer(self, asked: Asked) -> Card:
        places, locale = asked.places(), asked.locale
        clusters = list(dict.fromkeys(place.cluster for place in places))
        rooms, notes = dict[str, Room](), list[Styled]()
        for cluster in clusters:
            try:
                notes.append((count_room(asked.fleet, asked.guard.site, cluster, rooms), "warning"))
            except ClusterError as error:
                notes.append((say("nodes.unreadable", cluster=cluster, why=str(error)), "warning"))
        found = [room for room in rooms.values() if asked.intent.node in (None, room.node.name)]
        if asked.intent.node and rooms and not found:
            raise Refusal(say("refuse.not_found", service=asked.intent.node, searched=", ".join(clusters)))
        found.sort(key=lambda room: (not room.troubles, -room.fullness, room.node.name))
        with_cluster = len({room.node.cluster for room in found}) > 1
        rows: list[Styled] = [(lead, "lead") for lead in _totals(found, with_cluster)]
        rows += [(_row(room, with_cluster), "warning" if room.stands_out else "plain") for room in found[:MOST_LISTED]]
        notes.append((say("nodes.by_requests") if found else None, "muted"))
        return Card(
            title=locale(say("nodes.title", clusters=", ".join(clusters))),
            tone="warning" if not found or any(room.stands_out for room in found) else "neutral",
            lines=(*locale.lines(rows), *locale.and_more(len(found), MOST_LISTED), *locale.lines(notes)),
        )

    def answer_on_node(self, asked: Asked) -> Card:
        return self.answer(asked)


def _totals(rooms: Sequence[Room], with_cluster: bool) -> Iterator[Phrase]:
    """For each cluster, the room on the nodes that take any pod."""
    for cluster in dict.fromkeys(room.node.cluster for room in rooms):
        here = [room for room in rooms if room.node.cluster == cluster]
        usable = [room for room in here if not (room.troubles or room.taints)]
        cpu, memory = (amount(each, sum(room.free(each) for room in usable)) for each in ("cpu", "memory"))
        total = say("nodes.total", usable=len(usable), count=len(here), cpu=cpu, memory=memory)
        yield say("status.at", place=cluster, ready=total) if with_cluster else total


def _row(room: Room, with_cluster: bool) -> Phrase:
    node = room.node
    cpu, memory = (
        f"{amount(each, room.free(each))}/{amount(each, room.allocatable(each))}" for each in ("cpu", "memory")
    )
    name = f"{node.cluster}/{node.name}" if with_cluster else node.name
    pods = f"{len(room.pods)}/{room.allocatable('pods'):.0f}"
    row = say("nodes.row", node=name, cpu=cpu, memory=memory, pods=pods)
    if room.troubles:
        return say("pods.marked", row=row, marks=", ".join(room.troubles))
    return say("nodes.tainted", row=row, taints=", ".join(room.taints)) if room.taints else row
