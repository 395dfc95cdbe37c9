"""Masks the values of settings. They are stored, so more counts as a secret here than in a sentence or a log."""

import re

from bot.model.redaction import MASK, redact

_SECRET_WORDS = {
    "pass", "passwd", "password", "passwords", "passphrase", "pwd", "secret", "secrets", "token", "tokens",
    "credential", "credentials", "key", "keys", "salt", "pepper", "dsn",
}  # fmt: skip
# A name that ends like this is about a secret, and holds none.
_HARMLESS_ENDINGS = {
    "url", "uri", "endpoint", "host", "port", "name", "file", "path", "dir", "prefix", "ttl", "timeout", "seconds",
    "ms", "length", "size", "enabled",
}  # fmt: skip
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SETTING = re.compile(r"""(?<![\w./-])([\w.-]{1,100}+)["']?[ \t]*+[:=][ \t]*+("[^"\n]*+"|[^\s{\[][^\n]*+)""")
_LONG_WORD = re.compile(r"[A-Za-z0-9+]{20,}+[A-Za-z0-9+/=_-]*+")
_NEW_VALUE = re.compile(
    r"(?<![\w.-])([A-Z][A-Z0-9_]{2,100}+)(?: (?:on|of|in|for) [\w.-]{1,100}+)?"
    r"""(?: to | ?= ?| ?(?:的值)?[改换设置调整修更新]{1,2}[成为到] ?)("[^"\n]*+"|'[^'\n]*+'|[!-~]++)""",
    re.ASCII,
)


def masked_variables(sentence: str) -> str:
    """Mask the value that a sentence gives to a variable whose name sounds secret, as in "set SENTRY_DSN to …"."""

    def masked(found: re.Match[str]) -> str:
        return sentence[found.start() : found.start(2)] + MASK if _sounds_secret(found[1]) else found[0]

    return _NEW_VALUE.sub(masked, sentence)


def masked_setting(name: str, value: str) -> str:
    """Mask all of a value whose name sounds secret, and of any other the parts that look so."""
    if _sounds_secret(name) or redact(f"{name}=x1").endswith(f"={MASK}"):
        return MASK
    return _LONG_WORD.sub(_masked_if_random, _masked_by_name(redact(value)))


def _sounds_secret(name: str) -> bool:
    words = [word.lower() for word in _WORD.findall(name)]
    return bool(_SECRET_WORDS.intersection(words)) and words[-1] not in _HARMLESS_ENDINGS


def _masked_by_name(text: str) -> str:
    """Mask what follows each name that sounds secret, in a file of settings or a list of flags."""
    pieces, done, position = [], 0, 0
    while setting := _SETTING.search(text, position):
        position = setting.end(1)
        if _sounds_secret(setting[1]):
            pieces += [text[done : setting.start(2)], MASK]
            done = position = setting.end()
    return "".join([*pieces, text[done:]])


def _masked_if_random(word: re.Match[str]) -> str:
    """A long name in camel case has few digits, if any."""
    digits = sum(map(str.isdigit, word[0]))
    return MASK if 2 <= digits < len(word[0]) else word[0]
