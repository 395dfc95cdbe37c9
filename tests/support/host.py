"""The core as an adapter sees it, keeping what it is handed. With `error` set, each call fails with it."""

from bot.model.chat import TapResult


class RecordingHost:
    def __init__(self, time=1767225600, card=None):
        self.time, self.error, self.memos = time, None, _Memos(self)
        self.messages, self.taps, self.posted, self.cards = [], [], [], {}
        self.result = TapResult(accepted=True, notice="Noted", card=card)

    def now(self):
        return self.time

    def check(self):
        if self.error:
            raise self.error

    def receive(self, message, *memos):
        self.check()
        if all(earlier.key != message.key for earlier in self.messages):
            for memo in memos:
                self.memos.put(*memo)
        self.messages.append(message)

    def tap(self, tap):
        self.check()
        self.taps.append(tap)
        return self.result

    def card_at(self, platform, handle):
        self.check()
        return self.cards.get((platform, handle))

    def history(self, platform, limit):
        self.check()
        return [*self.messages, *self.posted][-limit:]


class _Memos:
    def __init__(self, host):
        self._host, self._kept = host, {}

    def get(self, key):
        return self._live().get(key, (0, None))[1]

    def put(self, key, value, keep_s):
        self._host.check()
        self._kept[key] = self._host.time + keep_s, value

    def setdefault(self, key, value, keep_s):
        if self.get(key) is None:
            self.put(key, value, keep_s)
        return self.get(key)

    def take(self, prefix):
        live = self._live()
        keys = sorted((key for key in live if key.startswith(prefix)), key=lambda key: live[key][0])
        return self._kept.pop(keys[0])[1] if keys else None

    def _live(self):
        self._host.check()
        return {key: kept for key, kept in self._kept.items() if kept[0] > self._host.time}
