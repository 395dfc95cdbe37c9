"""Which nodes Muster itself runs on. Each process says so in the store, so that no drill takes such a node out."""

import os
import socket
from collections.abc import Iterable

from bot.model.errors import Refusal
from bot.model.phrase import say
from bot.store.database import Store, Transaction

ANNOUNCE_EVERY_S = 40
_REMEMBERED_S = 3 * ANNOUNCE_EVERY_S


def announce(store: Store) -> None:
    """In a pod, `MUSTER_NODE` names the node. Elsewhere the machine itself may be one."""
    key = _key(os.environ.get("MUSTER_NODE") or socket.gethostname())
    with store.write("memo", key) as tx:
        tx.memos.put(key, "yes", _REMEMBERED_S)


def require_elsewhere(tx: Transaction, nodes: Iterable[str]) -> None:
    """Refuse if Muster runs on one of these nodes."""
    for node in nodes:
        if tx.memos.get(_key(node)) is not None:
            raise Refusal(say("refuse.own_node", node=node))


def _key(node: str) -> str:
    return f"runs on {node.lower()}"
