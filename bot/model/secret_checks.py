"""Tells a secret from a harmless value in the same place, such as a word, a name, a tag or an order's number.

Each check takes the value that a shape in `secret_shapes.py` has matched, and the text just before it.
"""

import re

CONTEXT = 64
"""How many characters before a value a check is given."""


def either(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_NO_VALUE = re.compile(
    r"<?(?:null|nil|none|undefined|true|false)>?|\*+|\$\{\w+\}?|\[\]?|\{\}?|[|>][-+]?", re.IGNORECASE
)
_CAUSE = re.compile(
    either(
        r"yes no not ok set unset empty blank missing required optional invalid valid expired revoked denied failed "
        r"error wrong incorrect unknown unauthorized forbidden malformed signature context timeout connection secrets "
        r"token unable cannot could the a an is was has open enabled disabled mismatch rejected success <set \d+/\d+ "
        r"this it write put 错误 为空 无效 已?过期 不正确"
    )
    + "[.:!?]?",
    re.IGNORECASE,
)
_PLAIN_WORD = re.compile(r"\(?[A-Z]?[a-z]+(?:[-_/.'][a-z]+)*[.,:;?)]*")
_NAME = re.compile(r"[a-z0-9]{1,15}(?:[-_/.:][a-z0-9]{1,15})+\W*")
_TAG = re.compile(r"(?:v\d+|\d+\.\d+|latest\b|stable\b|\d{2,5}\b|sha256:).*")
_IMAGE = re.compile(r"[a-z0-9][-/](?:token|secret|password|credentials?):\Z")
_IMAGE_IN_REGISTRY = re.compile(r"\w/[\w.-]*:\Z")
_HARMLESS_KEY = re.compile(
    either("cache partition idempotenc[ey] sort primary foreign routing public pub object lock row group dedup redis "
            "message shard trace order biz unique config request") + r"[_. -]?keys?\W*\Z",
    re.IGNORECASE,
)  # fmt: skip
_OTHER_NUMBER = re.compile(
    r"(?:(?:order|trade|trace|span|txn?|transaction|invoice|tracking|serial|request|req|msg|message|event|job|sku)"
    r"[_ -]?(?:id|no|num|number|sn)?|bytes|size|offset|memory|limit|rss|seq|count|total|time|timestamp|duration"
    r"|bytes_[a-z]{1,12}|elapsed|version|[_-][nm]s|订单|单号|流水号?|交易号|编号|批次号?)"
    r"[号是为_\W]{0,4}\Z",
    re.IGNORECASE,
)


def is_given(value: str, before: str) -> bool:
    """False for the cause in `bad token: expired`, and for the tag in `auth-token:v2`."""
    if _IMAGE.search(before) and (_TAG.fullmatch(value) or _IMAGE_IN_REGISTRY.search(before)):
        return False
    return not _NO_VALUE.fullmatch(value) and (before.endswith(("=", '"', "'")) or not _CAUSE.fullmatch(value))


def is_no_word(value: str, before: str) -> bool:
    is_word = _PLAIN_WORD.fullmatch(value[:CONTEXT]) or not is_given(value, before)
    return len(value) >= 6 and not is_word and "=" not in value.rstrip("=")


def is_no_name(value: str, before: str) -> bool:
    """False also for what Kubernetes would call an object, and for a date."""
    return is_no_word(value, before) and not _NAME.fullmatch(value) and not re.match(r"\d{4}-\d\d-|\w+://|/", value)


def is_random(value: str, before: str) -> bool:
    if _HARMLESS_KEY.search(before):
        return False
    if len(value) >= 8 and all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]", "[0-9]", r"^[^:.]*$")):
        return True
    runs = re.findall(r"[A-Za-z0-9+=]{12,}", value)
    return any(sum(map(str.isupper, run)) > len(run) / 3 if run.isalpha() else not run.isdigit() for run in runs)


def is_key(value: str, before: str) -> bool:
    return is_random(value, before) or (is_no_name(value, before) and (value.isupper() or not value.isalpha()))


def is_mixed(value: str, before: str) -> bool:
    """For a value that is only near its label: it has small letters, digits, and capitals or signs."""
    kinds = ("[a-z]", "[0-9]", "[A-Z!@#$%^&*]")
    return is_no_name(value, before) and all(re.search(kind, value) for kind in kinds)


def is_credential(value: str, before: str) -> bool:
    """False for a cause of two words, such as `Access denied`."""
    scheme, _, rest = value.partition(" ")
    is_known = scheme.lower() in ("bearer", "basic", "token")
    return (is_known and is_given(rest, before)) or is_no_word(rest, before) or "=" in rest


def is_no_port(value: str, before: str) -> bool:
    return not re.match(r"\d{1,5}[/?,]", value)


def is_phone(value: str, before: str) -> bool:
    """A whole number of memory pages is a size: 16 GiB is 17179869184 bytes."""
    return not _OTHER_NUMBER.search(before) and not (value.isdigit() and int(value) % 4096 == 0)


def is_id_card(value: str, before: str) -> bool:
    """By the check digit of ISO 7064 MOD 11-2."""
    digits = [10 if digit in "xX" else int(digit) for digit in reversed(value)]
    return sum(digit << place for place, digit in enumerate(digits)) % 11 == 1 and not _OTHER_NUMBER.search(before)


def is_bank_card(value: str, before: str) -> bool:
    """By its issuer's prefix and length, and Luhn's check digit."""
    number = re.sub(r"\D", "", value)
    is_issued = re.fullmatch(r"(?:6[02]|9[45])\d{14,17}|(?:4\d|5[1-5]|35|65)\d{14}|4367\d{15}|3[47]\d{13}", number)
    total = sum(sum(divmod(int(digit) << place % 2, 10)) for place, digit in enumerate(reversed(number)))
    return bool(is_issued) and total % 10 == 0 and not _OTHER_NUMBER.search(before)
