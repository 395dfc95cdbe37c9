"""Tells whether a line of a log reports a failure, and of what kind."""

import re


class Signature:
    """The ways in which programs word one thing. The forms are in lower case, and match in either."""

    def __init__(self, *forms: str) -> None:
        self._pattern = re.compile("|".join(forms))  # several times as fast as with IGNORECASE

    def is_in(self, line: str) -> bool:
        return bool(self._pattern.search(line.lower()))


_5XX = r"5(?:0[0-8]|2[0-4])\b"
NO_SUCH_NAME = Signature(
    "bad address|no such host|name or service not known|failure in name resolution|name does not resolve",
    "enotfound|eai_again|unknownhost|nxdomain|servfail|host not found|nodename nor servname|server misbehaving",
    "could not be resolved|nameresolutionerror|no servers could be reached|域名解析失败|无法解析(?:域名|主机)",
    "(?:could not|couldn't|cannot|can't|unable to|failed to) (?:resolve|translate host)",
    r"lookup \S+ (?:on \S+:53|i/o timeout)",
)
REFUSED = Signature(
    "connection (?:refused|reset|failed|error)|econnrefused|econnreset|ehostunreach|no route to host|unreachable",
    "(?:could not|couldn't|cannot|can't|unable to|failed to) (?:connect|reach|establish|dial)|connect(?:ing)? failed",
    "no (?:healthy|live) upstream|communications link failure|connectexception|连接失败|连接被拒|拒绝连接|无法连接",
)
TIMED_OUT = Signature(
    r"timed out|i/o timeout|connect(?:ion)? ?timeout\b(?![=:] ?\d)|read ?timeout\b(?![=:] ?\d)",
    "deadline exceeded|etimedout|超时",
)
SERVER_ERROR = Signature(
    # Each form begins with a word, which lets the search skip ahead.
    *(rf"{word}[\"':= ]{{1,4}}{_5XX}(?!\s?ms)" for word in ("status", "code", r"http(?:/[\d.]+)?")),
    *(rf"{word}:? {_5XX}(?! ?(?!from|for|on|after|error|status)[a-z])" for word in ("returned", "got", "responded")),
    *(rf"{method} /\S* (?:-> )?{_5XX}(?!\s?ms)" for method in ("get", "post", "put", "delete", "patch")),
    "internal server error|bad gateway|service (?:temporarily )?unavailable|gateway time-?out",
)
NO_SPACE = Signature(
    "no space left|enospc|disk quota exceeded|disk (?:is )?full|not enough space|磁盘(?:已满|空间不足)"
)
PORT_TAKEN = Signature(r"address (?:already )?in use|eaddrinuse|port \d+ (?:is |was )?already in use|端口.{0,8}被占用")
FORBIDDEN = Signature(r"system:serviceaccount:.{0,200}cannot \w+|403 forbidden|\(403\)")
NO_CONNECTION = (NO_SUCH_NAME, REFUSED, TIMED_OUT)
_FAILURES = (*NO_CONNECTION, SERVER_ERROR, NO_SPACE, PORT_TAKEN, FORBIDDEN)
GRAVE = Signature(r"fatal|panic|caused by|emerg|(?<=\w)error:|(?<=\w)exception(?::|$)")

_LEVELS = {
    "quiet": ("trace", "debug", "info", "notice", "information", "I", "10", "20", "30"),
    "warning": ("warn", "warning", "W", "40"),
    "error": ("err", "error", "severe", "crit", "critical", "emerg", "fatal", "panic", "fail", "E", "F", "50", "60"),
}
_LEVEL_OF = {word.lower(): level for level, words in _LEVELS.items() for word in words}
_LEVEL_WORDS = "|".join(word for word in _LEVEL_OF if len(word) > 2)
# The surest first: a field, as in JSON and logfmt, then klog's letter, then a word that stands out.
_LEVEL_FORMS = [
    re.compile(form)
    for form in (
        rf"(?:level|lvl|severity|Level)\"?[=:] ?\"?((?i:{_LEVEL_WORDS})|[1-6]0)\b",
        r"\A([IWEF])\d{4} ",
        rf"\A((?i:{_LEVEL_WORDS}))\b",
        rf"\b({_LEVEL_WORDS.upper()})\b|[\[\t]((?i:{_LEVEL_WORDS}))\b",
    )
]
_ERROR_WORD = Signature(
    r"(?<![/\w-])(?<!\b0 )(?<!no )(?:\w*(?:error|exception)|fatal|panic|failed|traceback|denied)(?![\w/-])"
    r"(?!\"?[=:] ?(?:(?:0|null|nil|none|false)\b|\"\"|<nil>))",
    r"(?<![无0])(?<!没有)(?<!0 [个条次])(?:错误|异常|失败)(?![数率次]{0,2} ?[=:：]? ?0\b)",
)
_CLIENT_LEFT = Signature("client (?:closed|disconnected|timed out|prematurely)|broken pipe|tls handshake error from")
_CLIENT_ERRED = Signature(r"(?:status|code|http(?:/[\d.]+)?)[\"':= ]{1,4}4\d\d\b")
_GO_FRAME = re.compile(r"goroutine \d|created by |[\w./*()\[\]-]+\([^()]*\)$")


def level_of(line: str) -> str:
    """One of `quiet`, `warning` and `error`, or empty for a line that states none."""
    for form in _LEVEL_FORMS:
        if found := form.search(line):
            return _LEVEL_OF.get(found[found.lastindex or 0].lower(), "")
    return ""


def failure_in(line: str) -> Signature | None:
    return next((failure for failure in _FAILURES if failure.is_in(line)), None)


def is_a_frame(line: str) -> bool:
    """Whether it only continues an entry, as the frames of a stack trace do."""
    is_shaped_so = line[0].isspace() or _GO_FRAME.match(line)
    return bool(is_shaped_so) and not (level_of(line) or failure_in(line))


def is_error(line: str) -> bool:
    """Whether a line reports a failure of the service, by its level if it has one, and otherwise by its words."""
    level = level_of(line)
    if level == "quiet":
        return SERVER_ERROR.is_in(line)
    if failure_in(line):
        return not _CLIENT_LEFT.is_in(line)
    is_said = level == "error" or (not level and _ERROR_WORD.is_in(line))
    return is_said and not (_CLIENT_LEFT.is_in(line) or _CLIENT_ERRED.is_in(line))
