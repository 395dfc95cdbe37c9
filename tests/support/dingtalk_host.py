"""The core as the DingTalk adapter sees it, keeping what it is handed."""

from bot.model.chat import TapResult


class RecordingHost:
    def __init__(self):
        self.time, self.memos, self.error = 1767225600, self, None
        self.messages, self.taps, self._kept = [], [], {}
        self.result = TapResult(accepted=True, notice="Noted")

    def now(self):
        return self.time

    def receive(self, message):
        self._check()
        self.messages.append(message)

    def tap(self, tap):
        self._check()
        self.taps.append(tap)
        return self.result

    def get(self, key):
        self._check()
        value, expiry = self._kept.get(key, (None, 0))
        return value if expiry > self.time else None

    def put(self, key, value, keep_s):
        self._check()
        self._kept[key] = value, self.time + keep_s

    def setdefault(self, key, value, keep_s):
        if self.get(key) is None:
            self.put(key, value, keep_s)
        return self.get(key)

    def _check(self):
        if self.error:
            raise self.error
