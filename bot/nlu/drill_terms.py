"""Reads a drill's dependency, bandwidth and container.

Each is cut out, and what is left is put as a plain drill on one service. The parser reads that, so every veto holds.
Which of two names is the caller is told by the wording alone, never by a score.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from bot.model.base import Json
from bot.model.peer import DEPENDENCY_FAULTS, Peer
from bot.nlu.reading import Reading, understood, unsure
from bot.nlu.sentence import NOTHING, PADDING, PLACES, Sentence, Span, kinds
from bot.nlu.text import fold
from bot.nlu.vetoes import NO_REQUEST, may_be_past

# A service's name with Chinese or spaces in it is masked with these.
_MASK = "§"
_NAME = rf"(?<![-a-z0-9.:{_MASK}])(?:{_MASK}+|[a-z][-a-z0-9]{{0,252}})(?![-a-z0-9{_MASK}]|\.[a-z0-9])"
_HOST = r"(?:[a-z0-9][-a-z0-9]{0,62}(?:\.[a-z0-9][-a-z0-9]{0,62}){0,9}|\[[0-9a-f:.]{2,45}\])"
_UNNAMED = "(?:(?:its|an?|one) )?(?:dependency|downstream|upstream)|数据库|缓存|消息队列|下游|上游|依赖"
_A = f"(?:the )?(?P<caller>{_NAME}|它|其)(?: service| ?服务)?"
# "Half of the staging checkout pods", "checkout in staging", 预发的 checkout.
_SHARE = "(?:half|all|one|two|three|an?|[0-9]{1,3}%?|of|the|pods?|prod|production|staging|test|dev) "
_PODS = rf"(?P<before>(?:{_SHARE}){{0,5}}){_A}(?P<after>(?:'s)?(?: pods?)?(?: in [-a-z0-9]+)?)"
_PLACED = rf"(?P<before>[\u3400-\u9fff]{{2,5}} ?)??{_A}"
_B = (
    rf"(?:the |its )?(?:(?P<unnamed>{_UNNAMED})|(?:port|端口) ?(?P<any_port>[0-9]+)|(?P<port_first>[0-9]+) ?端口"
    rf"|(?P<host>{_MASK}+|{_HOST}|(?=:[0-9]))"
    r"(?:(?::|(?: on)? port | ?的? ?(?=[0-9]+ ?端口))(?P<port>[0-9]+)(?: ?端口)?)?)"
    rf"(?![-a-z0-9/%{_MASK}]|[.:][a-z0-9])(?: service\b| ?服务)?"
)
_TRAFFIC = (
    "(?:(?:the|all|any|network|outgoing|outbound|egress) ){0,3}"
    "(?:traffic|connections?|connectivity|network|calls|requests|access|link|packets)"
)
_CUT = (
    r"\b(?:cut(?: off)?|block|sever|break|blackhole|disconnect|isolate|(?<!network )partition|deny"
    r"|drop(?= all| traffic)|kill(?= the connection| connection))"
)
_CUT_ZH = "(?:切断|断开|断掉|掐断|阻断|屏蔽|隔离|中断)"
_TO_ZH = " ?(?:到|至|访问|调用?|连接?|请求|对|->|→) ?"
_AND_ZH = " ?[和与跟同] ?"
_TRAFFIC_ZH = "(?: ?之间)?(?: ?的)?(?: ?(?:网络连接|网络|连接|流量|调用|访问|请求|链路|通信|依赖))?"

_CUT_OFF, _CUT_OFF_ZH = "inject a network partition into {}", "给 {} 注入网络隔离"
_REACHING = "(?:reaching|calling|accessing|talking to|connecting to)"
# Each form is replaced by its text, with the caller in it. The first that fits wins.
_ONE_WAY = (
    (rf"(?:{_CUT}|\b(?:stop|prevent|keep)) {_PODS} from {_REACHING} {_B}", _CUT_OFF),
    (rf"\b(?:cut(?: off)?|disconnect|isolate|partition|sever) {_PODS} (?:off )?from {_B}", _CUT_OFF),
    (rf"{_CUT} {_A}(?:'s)? {_TRAFFIC} (?:to|towards) {_B}", _CUT_OFF),
    (rf"{_CUT} (?:{_TRAFFIC} )?from {_PODS} (?:to|towards) {_B}", _CUT_OFF),
    (rf"{_CUT} {_TRAFFIC} to {_B} (?:from|for|on|in) {_PODS}", _CUT_OFF),
    (rf"\b(?:cut(?: off)?|block|blackhole)(?= port| \S+ (?:off )?for) {_B}(?: off)? (?:for|on) {_PODS}", _CUT_OFF),
    (rf"{_CUT} (?:{_TRAFFIC} )?{_A} ?(?:->|→) ?{_B}", _CUT_OFF),
    (rf"\bmake {_B} (?:unreachable|unavailable) (?:from|for|to) {_PODS}", _CUT_OFF),
    (rf"\bsimulate (?:an? )?{_B} (?:outage|(?:being |going )?(?:down|unreachable)) (?:for|from) {_PODS}", _CUT_OFF),
    (rf"(?<=\bif ){_A} (?:loses|lost|(?:can't|cannot|couldn't) reach|(?:is|was|were) cut off from) {_B}", _CUT_OFF),
    (rf"{_A} (?:is|was|gets|got) (?:cut off|isolated|partitioned) from {_B}", "{} is cut off from the network"),
    (rf"{_CUT_ZH}(?:一下)? ?{_PLACED}{_TO_ZH}{_B}{_TRAFFIC_ZH}", _CUT_OFF_ZH),
    (rf"[把将] ?{_PLACED}{_TO_ZH}{_B}{_TRAFFIC_ZH} ?给?{_CUT_ZH}掉?", _CUT_OFF_ZH),
    (rf"(?:让|模拟) ?{_PLACED} ?(?:连不上|访问不了|访问不到|无法访问|无法连接|调不通) ?{_B}", _CUT_OFF_ZH),
    (rf"\b(?:to|on|into|for) {_B} {_TRAFFIC} from {_A}", "into {}"),
    (rf"\b(?:slow down|delay) (?:{_TRAFFIC} )?from {_PODS} to {_B}(?: by)?", "inject latency into {}"),
    (rf"\b(?:slow down|delay) {_A}(?:'s)? {_TRAFFIC} to {_B}(?: by)?", "inject latency into {}"),
    (rf"\b(?:(?:to|on|into|for|in) {_TRAFFIC} )?from {_PODS} (?:to|towards) {_B}", "into {}"),
    (rf"\b(?:(?:to|on|into|for|in) {_TRAFFIC} )?(?:to|towards) {_B} from {_A}", "into {}"),
    (rf"{_A}(?:'s)?(?: (?:on|for|in))? {_TRAFFIC} (?:to|towards) {_B}", "{}"),
    (rf"{_A} (?:to|towards) {_B}", "{}"),
    (rf"{_A}{_TO_ZH}{_B}(?: ?的(?:调用|请求|链路|连接))?", "{} "),
    (rf"{_A}(?:,| -?-?| ?, )dependency[ =]{_B}", "{} "),
    (rf"{_CUT} (?:its )?{_TRAFFIC} to {_B}", _CUT_OFF),
    (rf"{_CUT_ZH} ?[到与和对] ?{_B}{_TRAFFIC_ZH}", _CUT_OFF_ZH),
)  # fmt: skip
_EITHER_WAY = (
    (rf"\bblock {_A} from {_B}", _CUT_OFF),
    (rf"{_CUT} (?:{_TRAFFIC} )?between {_A} and {_B}", _CUT_OFF),
    (rf"{_CUT_ZH}(?:一下)? ?{_A}{_AND_ZH}{_B}{_TRAFFIC_ZH}", _CUT_OFF_ZH),
    (rf"[把将] ?{_A}{_AND_ZH}{_B} ?(?=之间|的(?:连接|通信|链路)){_TRAFFIC_ZH} ?给?{_CUT_ZH}掉?", _CUT_OFF_ZH),
    (rf"\bbetween {_A} and {_B}", "into {}"),
    (rf"在 ?{_A}{_AND_ZH}{_B} ?之间", "给 {} "),
    (rf"{_A}{_AND_ZH}{_B} ?之间", "{} "),
)
_PAIRS = [(re.compile(form), text, forms is _EITHER_WAY) for forms in (_ONE_WAY, _EITHER_WAY) for form, text in forms]
# These may name a dependency, or only a reason: "add latency on checkout for redis".
_HINTS = [
    re.compile(form)
    for form in (
        rf",? (?:only )?(?:for|against|only|on(?= port)|when calling) (?![a-z]+ing\b){_B}(?: {_TRAFFIC})?(?: only)?",
        rf"\b{_B} (?=latency|delay|packet loss)",
        rf",? ?(?:[只仅]?针对|[只仅][对限]|目标是?|(?=端口)) ?{_B}{_TRAFFIC_ZH}",
        rf"的 ?{_B} ?(?:请求|调用|连接|流量)",
    )
]
_ANOTHER = re.compile(rf" ?(?:,|and|or|&|和|与|及|以及|还有) ?{_B}")
_ANSWER = re.compile(rf" *{_B}[ .;!]*")
_PRONOUNS = ("it", "它", "其")
_MAY_BE_A_HOST = kinds("service neighbour unknown stranger resource storage")
_NO_HOST = re.compile("internet|world|outside|cluster|everything|everyone|others?|rest|peers|(?:its |the )?network")

_RATE = re.compile(
    r"(?:\b(?:at|to|of) |[到为在至成] ?)?(?<![0-9.])(?P<n>[0-9]{1,6}(?:\.[0-9]{1,3})?) ?"
    r"(?P<prefix>[kmg])(?P<unit>bits?(?:/s(?:ec)?)?|bps|b/s)(?![a-z])"
)
_CAP = r"\b(?:cap|limit|throttle|restrict)"
_BANDWIDTH = "(?:(?:the|network|egress|outbound) ){0,2}bandwidth"
_PROCESS = "(?:the )?(?:main )?process(?:es)?"
_FREEZE = r"\b(?:freeze|pause|suspend|hang|sigstop)"
_FREEZING = {"freeze": "inject process freeze into", "冻结": "注入进程冻结 "}
_BESIDE_A_FREEZE = PADDING | PLACES | kinds("service duration for whatif")
_PHRASINGS = [
    (re.compile(form), text)
    for form, text in (
        (rf"{_CAP} {_BANDWIDTH} (?:of|on|for) {_A}", "inject bandwidth cap into {}"),
        (rf"{_CAP} {_A}(?:'s)? {_BANDWIDTH}", "inject bandwidth cap into {}"),
        (rf"{_CAP} {_A}(?= (?:at|to) [0-9.]+ ?[kmg]b(?:it|ps|/s))", "inject bandwidth cap into {}"),
        (rf"[把将给] ?{_A} ?的?(?:(?:网络|出口)?带宽 ?(?:限制|限|降低?|压)|限速)", "给 {} 注入带宽限制 "),
        (rf"限制 ?{_A} ?的?(?:网络|出口)?带宽", "给 {} 注入带宽限制 "),
        (rf"{_FREEZE} {_PROCESS} (?:of|in|on) {_A}", "inject process freeze into {}"),
        (rf"{_FREEZE} {_A}(?:'s)? {_PROCESS}", "inject process freeze into {}"),
        (rf"\bfreeze (?:the )?container (?:of|in|on) {_A}", "inject process freeze into {}"),
        (rf"\bfreeze(?= (?:{_SHARE}){{1,4}}(?:{_NAME} )?pods?\b)", "inject process freeze into"),
        (rf"(?:冻结|冻住)(?= ?(?:{_NAME} ?的? ?)?[一两三0-9]{{1,3}} ?个 ?pod)", "注入进程冻结 "),
        (rf"(?:冻结|冻住|挂起|暂停) ?{_A} ?的? ?主?进程", "给 {} 注入进程冻结"),
        (rf"[把将] ?{_A} ?的? ?主?进程给?(?:冻结|冻住|挂起|暂停)", "给 {} 注入进程冻结"),
    )
]  # fmt: skip
_CONTAINERS = [
    re.compile(form)
    for form in (
        rf"(?:(?<!\S)--?c(?:ontainer)?[ =]|, ?(?:container |容器 ?))(?P<name>{_NAME})(?P<is_sure>)",
        rf"(?:\b(?:in|into|on) )?(?:the |的 ?)?(?!init\b)(?P<name>{_NAME}) ?"
        r"(?:container\b|sidecar\b|容器[里中内]?)(?P<of> of\b)?",
        rf"(?:\b(?:in|into|on) )?(?:the )?(?:\bcontainer |容器 ?)(?P<name>{_NAME})(?P<of> of\b)?",
    )
]
_HARMS_A_CONTAINER = re.compile(r"(?<!container[ -])\b(?:kill|terminate|freeze(?= the| container))\b|杀|终止|干掉")


@dataclass
class _Cut:
    """A message as it is being cut down."""

    text: str
    scan: Callable[[str], Sentence]
    slots: Json = field(default_factory=dict)
    is_aimed: bool = False
    """It speaks of one dependency, perhaps without naming it."""
    swapped: str | None = None
    """If the words do not say who calls whom, the dependency as a service."""

    @property
    def folded(self) -> str:
        folded = fold(self.text)
        for span in self.scan(self.text).of_kind("service"):
            if not re.fullmatch("[!-~]+", folded[span.start : span.end]):
                folded = folded[: span.start] + _MASK * (span.end - span.start) + folded[span.end :]
        return folded

    def span_at(self, position: int) -> Span:
        return next((span for span in self.scan(self.text).spans if span.start <= position < span.end), NOTHING)

    def has_a_caller(self, match: re.Match[str]) -> bool:
        """A pronoun, or no word at all, is the service of the card or of the game day, or else is asked for."""
        caller = match.groupdict().get("caller", "it")
        return caller in _PRONOUNS or self.span_at(match.start("caller")).can_be("service", "pod", "stranger")

    def has_a_subject(self, match: re.Match[str]) -> bool:
        """Whether someone else does the cutting, as in "Dave cut …" and "the new rules block …"."""
        verb, sentence = self.span_at(match.start()), self.scan(self.text)
        is_told = sentence.before(verb).kind in ("unknown", "stranger", "neighbour", "service")
        return verb.text.isascii() and (is_told or may_be_past(verb, sentence)) and not sentence.has("whatif")

    def put(self, match: re.Match[str], text: str) -> None:
        """Replace a match by `text`, which holds its caller, and any words that stood around that."""
        said = {name: self.text[slice(*match.span(name))] for name in match.groupdict()}
        target = "".join(said.get(name, "") for name in ("before", "caller", "after"))
        is_named = "caller" in said and said["caller"].lower() not in _PRONOUNS
        filled = text.format(target) if is_named else re.sub(r"(?:into |给 )?\{\} ?", "", text)
        self.text = f"{self.text[: match.start()]}{filled}{self.text[match.end() :]}"


def read_with_drill_terms(
    text: str, previous: Reading | None, scan: Callable[[str], Sentence], read: Callable[[str], Reading]
) -> Reading:
    """Unless cutting the terms out leaves a drill, or plainly no order, the text is read whole."""
    cut = _Cut(text, scan)
    if previous and (answered := _as_an_answer(cut, previous)):
        return answered
    if frozen := _bare_freeze(scan(text), read):
        return frozen
    _cut_container(cut)
    _rephrase(cut)
    _cut_rate(cut)
    several = _cut_dependency(cut)
    if cut.text != text:
        reading = read(cut.text) if cut.text.strip(" ,，") else previous or read(text)
        if any(each and each.action == "inject" for each in (understood(reading), *reading.offers)):
            return unsure("several") if several else _completed(reading, cut)
        is_vetoed = reading.doubt is not None and reading.doubt.kind in NO_REQUEST
        if cut.is_aimed and (is_vetoed or reading.action == "recover"):
            return reading
    if cut.is_aimed:
        return _without_drills(read(text))
    whole = read(text).each(_narrowed)
    return _how_wide(whole, _Cut(text, scan), read) or whole


def _bare_freeze(sentence: Sentence, read: Callable[[str], Reading]) -> Reading | None:
    """Offer the drill for "freeze cart for 1m". It is not sure, as a freeze of cart's releases may be meant."""
    verb, *others = [span for span in sentence.spans if span.kind not in _BESIDE_A_FREEZE] or [NOTHING]
    if others or fold(verb.text) not in _FREEZING or not sentence.has("service") or sentence.may_have("job"):
        return None
    drill = read(f"{sentence.text[: verb.start]}{_FREEZING[fold(verb.text)]}{sentence.text[verb.end :]}")
    return unsure("guess", offers=(drill,)) if drill.action == "inject" else None


def _how_wide(whole: Reading, cut: _Cut, read: Callable[[str], Reading]) -> Reading | None:
    """Ask whether a fault on the network is meant for all of it, if the words hint at one dependency."""
    if not any(each.action == "inject" and each.fault in DEPENDENCY_FAULTS for each in (whole, *whole.offers)):
        return None
    folded = cut.folded
    for match in (match for pattern in _HINTS for match in pattern.finditer(folded)):
        rest, peer = f"{cut.text[: match.start()]} {cut.text[match.end() :]}", _peer(cut, match)
        if (peer or match["unnamed"]) and cut.scan(rest).has("service", "pod"):
            wide = read(rest)
            if wide.action == "inject" and wide.fault in DEPENDENCY_FAULTS:
                return unsure("guess", offers=(_narrowed(wide.but(dependency=peer), is_aimed=True), wide))
    return None


def _without_drills(whole: Reading) -> Reading:
    """Read whole, a sentence about one dependency could only give a wider drill, or one on the wrong service."""
    if whole.doubt and whole.offers:
        return whole.but(doubt=whole.doubt.but(offers=tuple(each for each in whole.offers if each.action != "inject")))
    return unsure("unread") if (understood(whole) or whole).action == "inject" else whole


def _completed(reading: Reading, cut: _Cut) -> Reading:
    def complete(each: Reading) -> Reading:
        return _narrowed(each.but(**cut.slots), cut.is_aimed) if each.action == "inject" else each

    reading = reading.each(complete)
    if cut.swapped is None or reading.action != "inject" or reading.service is None:
        return reading
    return unsure("guess", offers=(reading, reading.but(service=cut.swapped, pod=None, dependency=reading.service)))


def _narrowed(reading: Reading, is_aimed: bool = False) -> Reading:
    """With a dependency, a fault on the network is the one for a dependency."""
    is_aimed = is_aimed or "dependency" in reading.values
    return reading.but(fault=DEPENDENCY_FAULTS.get(reading.fault or "", reading.fault)) if is_aimed else reading


def _as_an_answer(cut: _Cut, previous: Reading) -> Reading | None:
    """A bare name, after "which dependency?". On a card that has one it may mean another caller, unless it cannot."""
    match = _ANSWER.fullmatch(cut.folded) if previous.fault in DEPENDENCY_FAULTS.values() else None
    if not (match and (peer := _peer(cut, match))):
        return None
    answered = previous.but(dependency=peer, corrected="", inexact=False, read_by="")
    span = cut.span_at(match.start("host"))
    if previous.service is None:
        return None
    if "dependency" in previous.values and span.kind == "service" and span.value == peer:
        return unsure("guess", offers=(answered, previous.but(service=peer, pod=None)))
    is_a_word = "dependency" in previous.values and span.kind == "unknown" and peer.isalpha()
    return None if is_a_word else answered


def _cut_dependency(cut: _Cut) -> bool:
    """Return whether a second dependency follows the first."""
    folded = cut.folded
    for pattern, text, either_way in _PAIRS:
        for match in pattern.finditer(folded):
            peer = _peer(cut, match)
            if not (cut.has_a_caller(match) and (peer or match["unnamed"])):
                continue
            if text == "{}" and cut.span_at(match.start("host")).kind == "unknown" and str(peer).isalpha():
                continue  # "add latency to cart to reproduce it"
            other = cut.span_at(match.start("host"))
            cut.swapped = other.value if either_way and other.kind == "service" and other.value == peer else None
            cut.slots["dependency"], cut.is_aimed = peer, True
            if text == _CUT_OFF and cut.has_a_subject(match):
                return False
            another = _ANOTHER.match(folded, match.end())
            is_several = bool(another and _peer(cut, another) and not another[0].startswith(","))
            cut.put(match, text)
            return is_several
    return False


def _peer(cut: _Cut, match: re.Match[str]) -> str | None:
    """The dependency of a match, unless that is only a word, as in "from staging" and "to see"."""
    host, port = match["host"] or "", match["port"] or match["any_port"] or match["port_first"]
    span = cut.span_at(match.start("host")) if host else NOTHING
    if span.kind == "service" and span.end == match.end("host") and not span.can_be("misspelt"):
        host = span.value
    elif re.fullmatch(r"[0-9]+\.[0-9]+[a-z]*|v[0-9.]+", host):
        return None  # an amount or a version
    elif not (port or re.search("[.:]", host) or _may_be_a_host(host, span)):
        return None
    with suppress(ValueError):
        return str(Peer.parse(f"{host}:{port}" if port else host))
    return None


def _may_be_a_host(word: str, span: Span) -> bool:
    return span.can_be(*_MAY_BE_A_HOST) and not span.can_be(*PLACES) and not _NO_HOST.fullmatch(word)


def _rephrase(cut: _Cut) -> None:
    folded = cut.folded
    for pattern, text in _PHRASINGS:
        if (match := pattern.search(folded)) and cut.has_a_caller(match):
            cut.put(match, text)
            return


def _cut_rate(cut: _Cut) -> None:
    if len(matches := list(_RATE.finditer(fold(cut.text)))) == 1:
        (match,) = matches
        bits = 8 if cut.text[slice(*match.span("unit"))] in ("B/s", "Bps") else 1
        cut.slots["bandwidth_kbps"] = round(float(match["n"]) * bits * 1000 ** "kmg".index(match["prefix"]))
        cut.put(match, " ")


def _cut_container(cut: _Cut) -> None:
    folded = fold(cut.text)
    for match in (match for pattern in _CONTAINERS for match in pattern.finditer(folded)):
        span, said = cut.span_at(match.start("name")), match.groupdict()
        has_another_target = any(each is not span for each in cut.scan(cut.text).of_kind("service", "pod"))
        is_a_name = span.kind in ("unknown", "stranger") or span.can_be("container")
        if "is_sure" in said or is_a_name or (span.kind in ("service", "neighbour") and has_another_target):
            cut.slots["container"] = match["name"]
            # In "kill the envoy container of cart", that word is a part of the fault's name.
            is_the_object = "is_sure" not in said and _HARMS_A_CONTAINER.search(folded)
            word = (" the container" if folded.isascii() else " 的容器") if is_the_object else ""
            cut.put(match, f"{word} on" if said.get("of") else f"{word} ")
            cut.text = re.sub(" {2,}", " ", cut.text)
            return
