"""Personal tokens. Only a hash is kept, and a plain one is enough: 256 random bits cannot be guessed from it."""

import hashlib
import secrets
from dataclasses import dataclass, fields

from sqlalchemy import bindparam, insert, select, update

from bot.store.repository import Repository
from bot.store.tables import tokens

PREFIX = "muster_pat_"


@dataclass(frozen=True)
class Token:
    number: int
    staff: str
    name: str
    created_at: float
    expires_at: float | None
    revoked_at: float | None

    @property
    def id(self) -> str:
        return f"T{self.number}"

    def state(self, now: float) -> str:
        if self.revoked_at is not None:
            return "revoked"
        return "expired" if self.expires_at is not None and now >= self.expires_at else "valid"


_ALL = select(*(tokens.c[field.name] for field in fields(Token))).order_by(tokens.c.number)
_BY_HASH = _ALL.where(tokens.c.hash == bindparam("hash"))


class Tokens(Repository):
    def create(self, staff: str, name: str, lifetime_s: int | None) -> tuple[Token, str]:
        """The token and its secret, which cannot be had again."""
        secret = PREFIX + secrets.token_hex(32)
        expires_at = None if lifetime_s is None else self._now + lifetime_s
        self._connection.execute(
            insert(tokens).values(
                staff=staff, name=name, hash=_hash(secret), created_at=self._now, expires_at=expires_at
            )
        )
        return Token(*self._run(_BY_HASH, hash=_hash(secret))[0]), secret

    def find(self, secret: str) -> Token | None:
        row = self._first(_BY_HASH, hash=_hash(secret))
        return Token(*row) if row else None

    def exist(self) -> bool:
        return self._connection.scalar(select(tokens.c.number).limit(1)) is not None

    def all(self) -> list[Token]:
        return [Token(*row) for row in self._run(_ALL)]

    def revoke(self, token: Token) -> None:
        self._connection.execute(update(tokens).where(tokens.c.number == token.number).values(revoked_at=self._now))


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
