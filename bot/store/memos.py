"""Strings that all processes share: memos, which expire, and switches, which people set."""

from sqlalchemy import Integer, bindparam, delete, func, insert, select, update

from bot.store.changes import topic
from bot.store.repository import Repository
from bot.store.tables import memos, switches

_IS, _LIVE = memos.c.key == bindparam("key"), memos.c.expires_at > bindparam("now")
_VALUE = select(memos.c.value).where(_IS, _LIVE)
_MAKE_ROOM = delete(memos).where(_IS | ~_LIVE)
_REMOVE = delete(memos).where(_IS)
_ADD = insert(memos)
# Not LIKE, which ignores case on SQLite.
_UNDER = func.substr(memos.c.key, 1, bindparam("length", type_=Integer)) == bindparam("key")
_FIRST_UNDER = select(memos).where(_UNDER, _LIVE).order_by(memos.c.expires_at).limit(1)


class MemoTable(Repository):
    takes_own_locks = True

    def get(self, key: str) -> str | None:
        value: str | None = self._scalar(_VALUE, key=key, now=self._now)
        return value

    def put(self, key: str, value: str, keep_s: float) -> None:
        self._locks.take("memo", key)
        # An expired memo's row may be what another writer needs.
        self._run(_REMOVE if self._locks.beside_others else _MAKE_ROOM, key=key, now=self._now)
        self._run(_ADD, key=key, value=value, expires_at=self._now + keep_s)
        self._changed.add(topic("memo", key))

    def setdefault(self, key: str, value: str, keep_s: float) -> str:
        self._locks.take("memo", key)
        if (kept := self.get(key)) is not None:
            return kept
        self.put(key, value, keep_s)
        return value

    def take(self, prefix: str) -> str | None:
        self._locks.take("memo", prefix)
        row = self._first(_FIRST_UNDER, key=prefix, length=len(prefix), now=self._now)
        if row is None:
            return None
        self._run(_REMOVE, key=row.key)
        return str(row.value)

    def set_back(self, seconds: float) -> None:
        """Follow a clock that was set back, so that no memo outlives its time."""
        self._connection.execute(update(memos).values(expires_at=memos.c.expires_at - seconds))

    def hold(self, key: str, holder: str, for_s: float) -> bool:
        """Take or renew a lease, unless someone else has it. Renewing it for no time gives it up."""
        self._locks.take("memo", key)
        if self.get(key) not in (None, holder):
            return False
        self.put(key, holder, for_s)
        return True


_ALL = select(switches)
_SWITCH = select(switches.c.value).where(switches.c.name == bindparam("name"))


class Switches(Repository):
    takes_own_locks = True

    def get(self, name: str) -> str | None:
        value: str | None = self._scalar(_SWITCH, name=name)
        return value

    def all(self) -> dict[str, str]:
        return {row.name: row.value for row in self._run(_ALL)}

    def set(self, name: str, value: str | None) -> None:
        self._locks.take_all()  # so that nobody has to lock a switch to rely on it
        self._connection.execute(delete(switches).where(switches.c.name == name))
        if value is not None:
            self._connection.execute(insert(switches).values(name=name, value=value))
