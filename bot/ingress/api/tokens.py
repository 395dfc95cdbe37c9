"""Personal tokens: giving one out, taking it back, and telling whose it is."""

import hashlib
from collections.abc import Mapping
from typing import TYPE_CHECKING

from bot.model.staff import Person
from bot.store.database import Transaction
from bot.store.tokens import Token

if TYPE_CHECKING:  # `muster token` has no use for the rest of Muster
    from bot.requests.request import RequestContext


class NoTokens(Exception):
    """None was ever given out, so the API is off."""


class BadToken(Exception):
    pass


def create(tx: Transaction, person: Person, name: str, lifetime_s: int | None) -> tuple[Token, str]:
    token, secret = tx.tokens.create(person.id, name, lifetime_s)
    tx.switches.set(_holder_key(person.id), " ".join(sorted(_traits(person))))
    tx.audit.record("token", person.id, action="create", token=token.id, name=name, expires_at=token.expires_at)
    return token, secret


def revoke(tx: Transaction, token: Token, **why: str) -> None:
    if token.revoked_at is None:
        tx.tokens.revoke(token)
        tx.audit.record("token", token.staff, action="revoke", token=token.id, name=token.name, **why)


def revoke_those_of_leavers(tx: Transaction, staff: Mapping[str, Person]) -> None:
    """Revoke for good the tokens of those who have left, since an id may come back or go to someone else.

    Nobody sees a leaver go if the id is given away in the same edit, or while Muster is down. So an id that has kept
    none of its name, email and accounts counts as another person's.
    """
    valid = [token for token in tx.tokens.all() if token.state(tx.now) == "valid"]
    for staff_id in dict.fromkeys(token.staff for token in valid):
        then = set((tx.switches.get(_holder_key(staff_id)) or "").split())
        now = _traits(staff[staff_id]) if staff_id in staff else set()
        if staff_id not in staff or (then and now and then.isdisjoint(now)):
            why = "the id is another person's" if now else "not on the staff list"
            for token in (token for token in valid if token.staff == staff_id):
                revoke(tx, token, why=why)
        elif now and now != then:
            tx.switches.set(_holder_key(staff_id), " ".join(sorted(now)))


def _traits(person: Person) -> set[str]:
    """Hashes of the person's name, email and accounts. An account that is just the id tells nothing."""
    traits = {person.name, person.email, *person.accounts.values()} - {"", person.id}
    return {hashlib.sha256(trait.casefold().encode()).hexdigest()[:16] for trait in traits}


def _holder_key(staff_id: str) -> str:
    return f"holder of tokens: {staff_id}"


def holder_of(app: "RequestContext", secret: str) -> Person:
    """Whose token this is. Nothing is cached, so a revocation or a new staff list counts from the next call."""
    with app.store.read() as tx:
        token = tx.tokens.find(secret)
        if token is None and not tx.tokens.exist():
            raise NoTokens
    if token is None:
        raise BadToken("the bearer token is missing or wrong")
    if (person := app.guard.staff.get(token.staff)) is None:
        raise BadToken(f"the token {token.id} belongs to {token.staff}, who is not on the staff list")
    if (state := token.state(tx.now)) != "valid":
        raise BadToken(f"the token {token.id} is {state}")
    return person
