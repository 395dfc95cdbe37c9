"""`--send`: has the running Muster post a card, and waits for a tap on it."""

import json
import sys

from bot.cli.doctor.findings import Finding, within
from bot.config.errors import SetupError
from bot.config.file import Config
from bot.model.message import Conversation, conversation_of
from bot.requests import round_trip
from bot.requests.request import RequestContext

CHECK = "round trip"
POSTED_WITHIN_S = 20


def channel_for(config: Config, given: str | None) -> Conversation:
    name = given or config.admin_channel or ("console:room" if list(config.chat) == ["console"] else "")
    channel = conversation_of(name)
    if channel.platform not in config.chat or not channel.channel:
        where = f"PLATFORM is {' or '.join(config.chat)}, and `whoami` in a channel gives its ID"
        raise SetupError(f"say where the test card goes, with --to PLATFORM:ID; {where}")
    return channel


def send_and_wait(app: RequestContext, channel: Conversation, wait_s: int) -> Finding:
    def is_posted() -> bool:
        with app.store.read() as tx:
            return tx.outbox.first_shown_at(key) is not None

    def tapper() -> round_trip.Tapper | None:
        with app.store.read() as tx:
            return round_trip.tapper(tx, key)

    where, posted_within_s = f"{channel.platform}:{channel.channel}", min(wait_s, POSTED_WITHIN_S)
    key = round_trip.send(app, channel, posted_within_s + wait_s)
    if not within(posted_within_s, is_posted):
        fix = f"check the id, and that the bot is in that channel; the log of muster serve has the cause, at {key}"
        return Finding(CHECK, "failed", f"{where} did not take the card in {posted_within_s} s", fix)
    if not round_trip.can_be_tapped(app, channel):
        detail = f"{where} took the card, but cannot show its button in this mode"
        return Finding(CHECK, "unknown", detail, "say whoami to the bot there, and see that it answers")
    print(f"A test card is in {where}. Tap it within {wait_s} s.", file=sys.stderr, flush=True)
    if tapped := within(wait_s, tapper):
        return _who(channel.platform, tapped)
    fix = f"if someone did tap, check the app's card callbacks against docs/{channel.platform}.md"
    return Finding(CHECK, "failed", f"{where} took the card, but no tap came in {wait_s} s", fix)


def _who(platform: str, tapped: round_trip.Tapper) -> Finding:
    account, person = f"{platform}:{tapped.sender.user_id}", tapped.person
    if person:
        return Finding(CHECK, "ok", f"{account} tapped, as {person.label}: {', '.join(person.roles) or 'no role'}")
    if tapped.sender.external:
        detail = f"the tap arrived, but {account} belongs to another organisation"
        return Finding(
            CHECK, "failed", detail, f"tap as one of your own; if that was one, check the ids under chat.{platform}"
        )
    fix = f"add this to the person's entry under staff: {platform}: {json.dumps(tapped.sender.user_id)}"
    return Finding(CHECK, "failed", f"the tap arrived, but {account} is not on the staff list", fix)
