"""Which nodes Muster itself runs on. Each process says so in the store, so that no drill takes such a node out."""

import os
import socket

from bot.store.database import Store, Transaction

ANNOUNCE_EVERY_S = 40
_REMEMBERED_S = 3 * ANNOUNCE_EVERY_S


def announce(store: Store) -> None:
    """In a pod, `MUSTER_NODE` names the node. Elsewhere the machine itself may be one."""
    key = _key(os.environ.get("MUSTER_NODE") or socket.gethostname())
    with store.write("memo", key) as tx:
        tx.memos.put(key, "yes", _REMEMBERED_S)


def runs_muster(tx: Transaction, node: str) -> bool:
    return tx.memos.get(_key(node)) is not None


def _key(node: str) -> str:
    return f"runs on {node.lower()}"
