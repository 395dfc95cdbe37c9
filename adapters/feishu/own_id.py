"""The bot's own open_id, which tells a mention of it from any other. No event says what it is."""

import logging
import threading
from collections.abc import Callable

from adapters.feishu.settings import PLATFORM
from bot.model.chat import Host
from bot.model.errors import DeliveryError, StoreUnavailable

log = logging.getLogger(__name__)

PATIENCE_S = 1.5  # of the 3 s in which an event has to be acknowledged
ASK_AGAIN_AFTER_S = 10  # Feishu's first retry comes after 15 s
SHARED_FOR_S = 30 * 24 * 3600


class OwnIdUnknown(Exception):
    """The event cannot be judged yet, so it must not be acknowledged."""


class OwnId:
    def __init__(self, app_id: str, ask: Callable[[], str], host: Host, patience_s: float = PATIENCE_S) -> None:
        self._ask, self._host, self._patience_s = ask, host, patience_s
        self._memo_key = f"{PLATFORM}:open_id:{app_id}"
        self._known: str | None = None
        self._lock = threading.Lock()
        self._asking: threading.Thread | None = None
        self._asked_at = float("-inf")

    def __call__(self) -> str:
        if self._known is None and (shared := self._host.memos.get(self._memo_key)):
            self._known = shared
        if self._known is None:
            self._enquiry().join(self._patience_s)
        if self._known is None:
            raise OwnIdUnknown("the bot's own open_id is not known yet")
        return self._known

    def _enquiry(self) -> threading.Thread:
        """It runs on when the caller gives up, so that the answer is there for the retry."""
        with self._lock:
            now = self._host.now()
            if self._asking is None or (not self._asking.is_alive() and now >= self._asked_at + ASK_AGAIN_AFTER_S):
                self._asking, self._asked_at = threading.Thread(target=self._learn, daemon=True), now
                self._asking.start()
            return self._asking

    def _learn(self) -> None:
        try:
            self._known = self._ask()
            self._host.memos.put(self._memo_key, self._known, SHARED_FOR_S)
        except (DeliveryError, StoreUnavailable) as error:
            log.warning("feishu: the bot's own open_id was not stored: %s", error)
