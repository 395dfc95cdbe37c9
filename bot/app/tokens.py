"""Personal tokens: giving one out, taking it back, and telling whose it is."""

from bot.app.context import App
from bot.model.staff import Person
from bot.store.database import Transaction
from bot.store.tokens import Token


class NoTokens(Exception):
    """None was ever given out, so the API is off."""


class BadToken(Exception):
    pass


def create(tx: Transaction, person: Person, name: str, lifetime_s: int | None) -> tuple[Token, str]:
    token, secret = tx.tokens.create(person.id, name, lifetime_s)
    tx.audit.record("token", person.id, action="create", token=token.id, name=name, expires_at=token.expires_at)
    return token, secret


def revoke(tx: Transaction, token: Token) -> None:
    if token.revoked_at is None:
        tx.tokens.revoke(token)
        tx.audit.record("token", token.staff, action="revoke", token=token.id, name=token.name)


def holder_of(app: App, secret: str) -> Person:
    """Nothing is cached, so a revocation or a new staff list counts from the next call."""
    with app.store.read() as tx:
        token = tx.tokens.find(secret)
        if token is None and not tx.tokens.exist():
            raise NoTokens
    if token is None:
        raise BadToken("the bearer token is missing or wrong")
    if (state := token.state(tx.now)) != "valid":
        raise BadToken(f"the token {token.id} is {state}")
    if (person := app.guard.staff.get(token.staff)) is None:
        raise BadToken(f"the token {token.id} belongs to {token.staff}, who is not on the staff list")
    return person
