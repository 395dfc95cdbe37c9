"""Takes secrets out of text that is about to reach a chat, the store or a log."""

import re

MASK = "[redacted]"

_SECRET_NAME = (
    r"pass(?:word|wd|phrase)|pwd|secret|token|credentials?|(?:api|access|private|account|signing)[_-]?key"
    r"|密码|口令|密钥"
)
_QUOTED_OR_BARE = r"""\[redacted\]|\\"(?:(?!\\").)*|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|[^\s"'，。]+"""
_KEY_LINE = r"[A-Za-z0-9+/]{64,76}={0,2}"

# Each pattern keeps its first group and loses the rest. Repeats that can fail are bounded or anchored to the
# start of a word, so the time is linear in the text.
_PATTERNS = [
    re.compile(pattern, flags)
    for pattern, flags in [
        (r"()-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----.*?(?:-----END [A-Z ]{1,50}-----|\Z)", re.DOTALL),
        # The tail of a log may begin in the middle of a key.
        (rf"\A()(?:{_KEY_LINE}\r?\n){{0,100}}[A-Za-z0-9+/=]*\r?\n?-----END [A-Z ]{{0,30}}PRIVATE KEY-----", 0),
        (r"(://[^\s/:@]{0,200}:)[^\s]{1,300}(?=@)", 0),
        (r"(\b[\w.-]{1,64}:)\S{1,200}(?=@(?:tcp|unix)\()", 0),
        (r"""(\b(?:authorization|cookie)\\?["']?\s{0,3}[:=]\s{0,3}\\?["']?)[^\n"']+""", re.IGNORECASE),
        (r"(\bbearer\s{1,3})[\w.~+/=-]{6,}", re.IGNORECASE),
        (r"()(?<![\w-])eyJ[\w-]{5,}\.[\w-]{2,}\.[\w-]*", 0),
        (r"()(?<![A-Za-z0-9])(?:(?:AKIA|ASIA)[A-Z0-9]{16}|(?:LTAI|AKID)[A-Za-z0-9]{12,}|AIza[\w-]{30,})", 0),
        (r"()(?<![\w-])(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|[sr]k_(?:live|test)_|sk-)[\w-]{16,}", 0),
        (r"()muster_pat_[0-9a-f]+", 0),
        (r"(hooks\.slack\.com/|[?&](?:sig|signature|x-amz-signature|key)=)[^\s&\"']+", re.IGNORECASE),
        (rf"""((?:{_SECRET_NAME}|(?<![a-z])pass)(?:[_-]?(?:key|base|hash))*\\?["']?"""
         rf"[ \t]{{0,3}}(?:=>|[:=：])[ \t]{{0,3}})(?:{_QUOTED_OR_BARE})", re.IGNORECASE),
        (rf"(--[\w-]{{0,30}}(?:{_SECRET_NAME}) )(?:{_QUOTED_OR_BARE})", re.IGNORECASE),
    ]
]  # fmt: skip
# Colour codes can split a key from its value, and direction marks can make a line read as something else.
_CONTROLS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def redact(text: str) -> str:
    text = _CONTROLS.sub("", text)
    for pattern in _PATTERNS:
        text = pattern.sub(rf"\1{MASK}", text)
    return text


def one_line(text: str, limit: int = 300) -> str:
    """Redacted before it is cut, so that a cut cannot part a secret from what marks it as one."""
    return " ".join(redact(text).split())[:limit].rstrip()
