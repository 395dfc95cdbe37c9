"""Finds what has to be taken letter for letter: an image's tag, and a variable with its value.

They are cut out before the rest is scanned, so the `error` of `LOG_LEVEL=error` is no symptom.
"""

import re
from collections.abc import Iterator

from bot.model.redaction import MASK
from bot.nlu.numerals import ENGLISH
from bot.nlu.sentence import NAMES, Meanings, Span, kinds
from bot.nlu.text import key_of
from bot.nlu.vocabulary import Vocabulary

MOST_ASSIGNMENTS = 6

_HASH = "(?=[0-9a-f]{0,39}[a-f])(?=[a-f]{0,39}[0-9])[0-9a-f]{7,40}"
_RELEASE = (
    r"(?:[vV]?[0-9]{1,4}\.[0-9]{1,4}\.[0-9]{1,6}|[vV][0-9]{1,4}\.[0-9]{1,4})(?:[-+_][\w.-]{0,60}\w|[a-z]\w{0,9})?"
)
_BUILD = (
    r"(?:(?:main|master|sha|git|release|hotfix|build|nightly|pr|rc)-(?=[a-z]{0,9}[0-9])|20[0-9]{6}[-.])[\w.-]{0,60}\w"
)
_DIGEST = "sha256:[0-9a-f]{64}"
_TAG = f"(?:{_RELEASE}|{_BUILD}|{_HASH})"
_IMAGE = re.compile(
    r"(?<![\w./@#-])(?:(?P<registry>(?:[a-z0-9][\w.:-]{0,99}/){1,4})?(?P<name>[a-z][\w-]{0,62})"
    rf"(?:(?::(?P<tag>{_TAG}|v[0-9]+|[0-9]+\.[0-9]+(?:-\w+)?|latest|stable))(?:@{_DIGEST})?|@{_DIGEST})"
    rf"|@?{_DIGEST}|{_TAG})(?!\w|[./-]\w)",
    re.ASCII,
)
_ABOUT_AN_IMAGE = re.compile(r"(?<![\w-])(?:image|tag)(?![\w-])|镜像", re.ASCII | re.IGNORECASE)
_OF_A_TAG = (
    r"(?<![\w./:-])(?:[a-z]{1,12}-?[0-9][\w.-]{0,40}|[0-9.]{1,9}-[a-z]\w{0,20}|latest|stable|nightly)(?![\w./:-])"
)
_BESIDE_AN_IMAGE = re.compile(
    rf"(?:\b(?:image|img|tag) |镜像 ?)({_OF_A_TAG})|({_OF_A_TAG})(?= ?(?:这个|的)? ?(?:(?:image|tag)\b|镜像))", re.ASCII
)
_VARIABLE = re.compile(
    r"(?P<label>(?i:\benv(?:ironment)?[ -]var(?:iable)?|\bvariable) (?:called |named )?|变量叫? ?)"
    r"(?P<labelled>[A-Za-z_][\w.-]{0,99}\w)"
    r"|(?<![\w./-])(?:[A-Za-z][A-Za-z0-9]{0,40}(?:_[A-Za-z0-9]{1,40}){1,9}"
    r"|[A-Z]{4}[A-Z0-9]{1,30}|(?<=[Ss]et )[A-Z]{2,4}|[A-Z]{2,4}(?==| ?(?:环境)?变量| ?(?:设[成为]|等于)))(?![\w-])"
    r"(?P<labelled_after>(?= variable| env var| ?(?:环境)?变量))?",
    re.ASCII,
)
_TO = (
    r"(?i: to (?!be )| with (?:(?:the |a )?value (?:of )?)?| (?:should|to) be | the value | become |\bmake it )|=>|->|→"
)
_TO += "|[成城为為到倒至]|指向|[改换換][回用]|[改设](?=[ -~])"
_NO_OTHER_ORDER = r"(?!(?i:\b(?:and|then|so|scale|roll|rollback|revert)\b)|[扩缩]|回[滚退])"
_BEFORE_A_VALUE = re.compile(
    r" ?[=＝](?!>) ?| (?=(?:[0-9]|true\b|false\b|latest\b|stable\b|nightly\b|rc-))(?!\S+ ?(?:->|=>|→))"
    rf"|(?:{_NO_OTHER_ORDER}[^,，。;；:：=\]】\n]){{0,60}}?(?:{_TO}) ?"
    r"|[^\n]{0,40}?(?:(?i:(?<!scale )\b(?:it|that)(?: back| up| down)? to |\bmake it )|[改设换][成为]|[改调][到成]"
    r"|值[是为]) ?"
    r"|(?: env var| variable)?(?:(?: on | in | for )[a-z0-9-]{1,63})? (?:(?:needs|has|ought) to |should |must |can )?"
    r"(?:be|as|at|read|equal|too) | of (?=[0-9])"
    r"| ?[\u3400-\u9fff]{0,8}?(?:[填写寫给給切设設选選用变變改换換配置做]|等于|取值|[该就]是)一?下? ?(?=[!-~])",
    re.ASCII,
)
_VALUE = re.compile(
    r"""["“「`](?P<quoted>[^"”」`\n]{1,300})["”」`]|'(?P<also_quoted>[^'\n]{1,300})'"""
    r"|(?!(?i:the|its|what|an?|be|it)\b)(?P<word>[!-~]{0,299}[^\x00- ,.;:!?)\x7f-\U0010ffff])",
    re.ASCII,
)
_NEXT_WORD = re.compile(r" ([!-~]{0,99}[^\x00- ,.;:!?)\x7f-\U0010ffff])| ?(?:[毫分]?秒|分钟|小时|[万千百兆天])")
_AFTER_A_VALUE = re.compile(
    "on|in|for|at|of|to|and|but|so|then|because|since|until|please|pls|plz|thanks|thx|now|asap|instead|temporarily"
    r"|no|sorry|-|-n|-c|--[\w=-]+|\(.*|[a-z_]+=.*"
)
# After one of these, the next word is no part of the value, unless it is a unit or could not be English.
_WHOLE_VALUE = re.compile(r"(?i:[0-9.]+[a-z]{0,3}|true|false|on|off|debug|info|warn|error|trace)")
_UNIT = re.compile(r"(?i:[kmg]i?b?|[mn]?s|(?:milli)?sec\w*|min\w*|h|hours?|days?|percent|or|.*[^a-z'].*)")
_AN_ANSWER = re.compile(r"(?i:(?:no|nope|sorry|actually|不对|不)[ ,，]*)?(?P<lead>(?i:make it|use|try|set it to|"
                        r"change it to) |[改换设调][成为到] ?|用 ?|还是用? ?)?")  # fmt: skip
_HESITATIONS = ("like", "um", "uh", "er", "erm", "say", "just", "maybe", "about", "around")
_USUAL_VARIABLES = ("TIMEOUT", "REGION", "LOG_LEVEL", "log_level")
_SET_TO = re.compile(r" to | ?(?:[改设换][成为]|设置[成为])")
_NO_VARIABLE = NAMES | kinds(
    "compute bound autoscaler most least image piece pods fault version label resource suspend"
)
_MAY_BE_A_VARIABLE = kinds("metric neighbour")
_NO_VALUE = NAMES | kinds("permanent temporary withdraw reject stop excess confirm polite")


def literals_in(text: str, vocabulary: Vocabulary) -> list[Span]:
    """In the order of the text. Of two that overlap, a variable's comes first."""
    taken: list[Span] = []
    for span in (*_variables(text, vocabulary), *_images(text, vocabulary), *_tags_by_their_place(text, vocabulary)):
        if len(taken) < 50 and all(span.end <= other.start or span.start >= other.end for other in taken):
            taken.append(span)
    return sorted(taken, key=lambda span: span.start)


def bare_value(text: str, vocabulary: Vocabulary, *, was_asked_for: bool) -> str | None:
    """The `debug` of "make it debug". If a value was asked for, "debug" alone will do."""
    text = text.strip().rstrip("吧。.!！ ")
    opening = _AN_ANSWER.match(text)
    if not (opening and (opening["lead"] or was_asked_for) and (match := _VALUE.fullmatch(text, opening.end()))):
        return None
    value = match[match.lastgroup or 0]
    is_a_word = match["word"] and (vocabulary.meanings(key_of(value)).keys() & _NO_VALUE or value.lower() == "no")
    return None if is_a_word or MASK in value else value


def core_of(value: str) -> str:
    """A loose value without the words that may have slipped in: the 2 of "like 2", the db-2 of "db-2 there"."""
    words = value.split()
    return next((word for word in words if word.lower() not in _HESITATIONS), words[-1])


def _span(text: str, start: int, end: int, meanings: Meanings) -> Span:
    return Span(meanings, start, end, text[start:end])


def _images(text: str, vocabulary: Vocabulary) -> Iterator[Span]:
    """`cart:2.8.1` names a service too."""
    for match in _IMAGE.finditer(text):
        if service := vocabulary.meanings(key_of(match["name"] or "")).get("service"):
            is_whole = match["registry"] or "@" in match[0]
            yield _span(text, match.start(), match.end("name"), {"service": service})
            yield _span(text, match.end("name"), match.end(), {"tag": match[0] if is_whole else match["tag"]})
        else:
            yield _span(text, *match.span(), {"tag": match[0]})


def _tags_by_their_place(text: str, vocabulary: Vocabulary) -> Iterator[Span]:
    """As in "set the image of cart to blue" and "the pr-12 tag"."""
    for word in list(_ABOUT_AN_IMAGE.finditer(text))[-MOST_ASSIGNMENTS:]:
        if (span := _assigned(text, word.end(), "tag", vocabulary)) and re.fullmatch(r"[\w.:/@-]+", span.text):
            is_a_word = vocabulary.meanings(key_of(span.text)) and span.text not in ("latest", "stable")
            yield from () if is_a_word else [span]
    for match in list(_BESIDE_AN_IMAGE.finditer(text))[-MOST_ASSIGNMENTS:]:
        tag = match[match.lastindex or 0]
        is_a_name = vocabulary.spoken_name([tag]) or vocabulary.derived(tag) or vocabulary.misspelt_name(tag)
        yield from () if is_a_name else [_span(text, *match.span(match.lastindex or 0), {"tag": tag})]


def _variables(text: str, vocabulary: Vocabulary) -> Iterator[Span]:
    """A name such as POOL_SIZE is a variable anywhere. TIMEOUT and pool_size are one only where they get a value."""
    for match in list(_VARIABLE.finditer(text))[-4 * MOST_ASSIGNMENTS :]:
        name = match["labelled"] or match[0]
        known = next(iter(vocabulary.meanings(key_of(name))), None)
        is_a_word = known and known not in _MAY_BE_A_VARIABLE and name not in _USUAL_VARIABLES
        is_assigned = name.isupper() and (text.startswith("=", match.end()) or _SET_TO.match(text, match.end()))
        is_a_word = is_a_word and not (
            is_assigned and vocabulary.meanings(key_of(name)).keys().isdisjoint(_NO_VARIABLE)
        )
        is_shouted = "_" not in name and text.isascii() and text.isupper()
        if is_a_word or is_shouted or vocabulary.spoken_name([name]):
            continue
        value = _assigned(text, match.end(), "literal", vocabulary)
        is_beside = value and (value.start - match.end() < 14 or text.startswith(" is ", match.end()))
        is_set = bool(
            re.search(r"(?i:\b(?:set|change|env) |[\u3400-\u9fff] ?)$", text[max(0, match.start() - 8) : match.start()])
        )
        is_labelled = match["label"] or match["labelled_after"] is not None
        if is_labelled or ("_" in name and name.isupper()) or (value and (is_set or (is_beside and name.isupper()))):
            yield _span(text, match.end() - len(name), match.end(), {"variable": name})
            yield from [value] if value else []


def _assigned(text: str, position: int, kind: str, vocabulary: Vocabulary) -> Span | None:
    """The value that follows "to" or 改成. It is `loose` if it is not plain where it ends, or what it is."""
    lead = _BEFORE_A_VALUE.match(text, position)
    if not (lead and (match := _VALUE.match(text, lead.end()))) or MASK in match[0]:
        return None
    value, end = match[match.lastgroup or 0], match.end()
    if match["word"]:
        while (word := _NEXT_WORD.match(text, end)) and end - match.end() < 60:
            if word[1] and (
                (_WHOLE_VALUE.fullmatch(value) and not _UNIT.fullmatch(word[1]))
                or _AFTER_A_VALUE.fullmatch(word[1].lower())
                or vocabulary.meanings(key_of(word[1])).keys() & NAMES
            ):
                break
            end = word.end()
        value = text[match.start() : end]
    is_loose = match["word"] and (re.search("""[ ,;"'\u3400-\u9fff]""", value) or value.lower() in ENGLISH)
    # A number stays one, since it may be meant for another order.
    number = {"number": float(value)} if re.fullmatch("[0-9]{1,9}", value) else {}
    return _span(text, match.start(), end, number | {kind: value} | ({"loose": None} if is_loose else {}))
