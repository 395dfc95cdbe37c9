"""Every phrase that is known: the lexicon, the catalogue's names and the skills' words, as spelt and as mistyped."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files

import yaml
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from bot.model.intent import Catalogue
from bot.model.kube import LONGEST_NAME_STEM
from bot.nlu.numerals import ENGLISH
from bot.nlu.sentence import ASKING, NAMES, VERBS, Meanings, kinds
from bot.nlu.text import blurred, key_of, sound_of

MOST_CANDIDATES = 5
SHORTEST_TYPO = 4
COMMONEST = 4

# Only a word that carries a request is worth correcting to.
_CORRECTED_TO = VERBS - kinds("set unsupported") | ASKING - {"which", "whether"}
_CORRECTED_TO |= kinds("pods drill env version whatif autoscaler piece bound compute image env_var most least cordon")
_DIGITS = ENGLISH | dict(zip("一二三四五六七八九", range(1, 10), strict=True)) | {"dash": "", "vee": "v"}
YIELDS_TO_NAMES = kinds("symptom metric resource occasion strain elsewhere plea polite neighbour")
YIELDS_TO_NAMES |= kinds("storage piece job autoscaler resources away range edit env_var")
_HARMING = "kill|delete|cordon|partition|throttle|stop|disable|prevent|block|keep|isolate|cut|sever"
_HARMS = re.compile(rf"\b(?:{_HARMING})\b|[杀封摘禁停切]|干 掉")
_INFLECTED = re.compile(r"((?:re-|un-)?[a-z]{2,20}?)(([a-z])\3|[a-z])(?:(?P<past>ed)|ing|s)")
# What Kubernetes appends to a workload's name: a template hash and a suffix, a suffix alone, or an ordinal.
_RANDOM = "[bcdfghjklmnpqrstvwxz0-9]"
_POD_SUFFIXES = [
    re.compile(rf"-(?:{shape})$")
    for shape in ("(?=[a-z]*[0-9])[a-z0-9]{4,10}-[a-z0-9]{5}", f"{_RANDOM}{{5}}", r"\d{1,3}")
]
_RUN_OF_A_JOB = re.compile(f"(.+)-[0-9]{{5,10}}(?:-{_RANDOM}{{5}})?")


class Phrases:
    def __init__(self, entries: Iterable[tuple[str, str, object]]) -> None:
        """Each entry is a phrase, its kind and its value."""
        self.meanings: dict[str, Meanings] = {}
        self.beginnings: set[str] = set()
        self.by_sound: dict[str, str] = {}
        """The Chinese phrases that may be corrected to, by their pinyin."""
        self.spellings: list[str] = []
        """The English ones."""
        listed: Counter[tuple[str, object]] = Counter()
        for phrase, kind, value in entries:
            key = key_of(phrase)
            listed[kind, value] += 1
            # A short word is a slip away from many others, so only the commonest of each kind are corrected to.
            is_distinct = len(key) > SHORTEST_TYPO + 1 or (listed[kind, value] <= COMMONEST and kind != "whatif")
            self.meanings.setdefault(key, {}).setdefault(kind, value)
            if (
                kind in _CORRECTED_TO
                and key.isascii()
                and key.count(" ") < 2
                and len(key) >= SHORTEST_TYPO
                and is_distinct
            ):
                self.spellings.append(key)
            elif kind in _CORRECTED_TO | NAMES and " " in key and not key.isascii():
                self.by_sound.setdefault("".join(map(sound_of, key.split())), key)
            while key := key.rpartition(" ")[0]:
                self.beginnings.add(key)


class Vocabulary:
    def __init__(self, catalogue: Catalogue, without: frozenset[str] = frozenset()) -> None:
        """Training leaves phrases out, to meet words that are not known."""
        jobs = [(name, "job", None) for name in catalogue.jobs]
        self._words, self._names = _lexicon(without), Phrases([*_names(catalogue), *jobs])
        self._faults = Phrases(entry for entry in _fault_words(catalogue) if entry[0] not in without)
        self._all = self._names, self._faults, self._words
        self._services = {
            spelling.lower(): name for name, entry in catalogue.services.items() for spelling in (name, *entry.aliases)
        }
        self._spellings = list(self._services)
        self._typos = list(dict.fromkeys(self._words.spellings + self._faults.spellings))
        self._spoken: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for spelling, kind, name in (*_names(catalogue), *_labels(catalogue)):
            self._spoken[_squashed(spelling)].add((kind, name))
        self._spoken_forms = list(self._spoken)

    def meanings(self, key: str) -> Meanings:
        """What a phrase can mean. A service may be called `cache` or `scale`, and only the first is likelier a name."""
        words = self._words.meanings.get(key, {})
        if fault := self._faults.meanings.get(key):
            words = fault | words
        if names := self._names.meanings.get(key):
            return names | words if next(iter(words), "") in YIELDS_TO_NAMES else words | names
        return words

    def continues(self, key: str) -> bool:
        return key in self._words.beginnings or key in self._names.beginnings or key in self._faults.beginnings

    def homophone(self, sounds: str) -> str | None:
        """The phrase that is pronounced so: 扩容, for the pinyin of 扩融."""
        sounds = sounds.replace("diaodu", "tiaodu")  # 调 is listed under its other reading
        return next((phrases.by_sound[sounds] for phrases in self._all if sounds in phrases.by_sound), None)

    def spoken_name(self, words: Iterable[str]) -> tuple[str, str] | None:
        """The kind and the name that "payment gateway", "node one" or a label stands for, if there is just one."""
        found = self._spoken.get(_squashed("".join(str(_DIGITS.get(word, word)) for word in words)), ())
        return next(iter(found)) if len(found) == 1 else None

    def misspelt_name(self, words: str) -> tuple[str, str] | None:
        """The one name that is a slip of the thumb away. Another digit is another name."""
        typed = _squashed(words)
        close = process.extract(typed, self._spoken_forms, scorer=OSA.distance, score_cutoff=1 + (len(typed) > 11))
        found = {name for form, _, _ in close if _digits(form) == _digits(typed) for name in self._spoken[form]}
        return found.pop() if len(found) == 1 and len(typed) > SHORTEST_TYPO else None

    def respelt(self, words: str) -> str | None:
        """The phrase that is typed in pinyin, or is a slip of the thumb away. The first letter is seldom missed."""
        if phrase := self.homophone(blurred(words)):
            return phrase
        close = process.extract(words, self._typos, scorer=OSA.distance, score_cutoff=1 + (len(words) > 11), limit=3)
        return next((form for form, _, _ in close if form[0] == words[0] and form.count(" ") <= words.count(" ")), None)

    def derived(self, word: str) -> Meanings:
        """The meanings of a word that is not listed, but made from one that is: a pod's name, "cart's", "scaled"."""
        if service := self._owner_of_pod(word):
            return {"pod": service}
        if (run := _RUN_OF_A_JOB.fullmatch(word)) and "job" in (meanings := self.meanings(key_of(run[1]))):
            return meanings
        if word.endswith("'s"):
            return self.meanings(word[:-2])
        if not (match := _INFLECTED.fullmatch(word)):
            return {}
        stem = match[1] + match[2]
        forms = (self.meanings(base) for base in (stem, stem + "e", stem[:-1]))
        verb = next((meanings for meanings in forms if next(iter(meanings), "") in VERBS), None)
        return verb | {"participle" if match["past"] else "inflected": None} if verb else {}

    def _owner_of_pod(self, word: str) -> str | None:
        for suffix in _POD_SUFFIXES:
            if (owner := suffix.sub("", word)) != word and owner in self._services:
                return self._services[owner]
        # A pod of a workload with a long name has lost part of its template hash, or even of that name.
        stem, ending = word[:LONGEST_NAME_STEM], word[LONGEST_NAME_STEM:]
        if not re.fullmatch(f"{_RANDOM}{{5}}", ending):
            return None
        before_hash = re.sub(f"-{_RANDOM}{{0,10}}$", "", stem)
        owners = {name for name in self._services.values() if name == before_hash or name.startswith(stem)}
        return owners.pop() if len(owners) == 1 else None

    def services_like(self, words: str) -> tuple[str, ...]:
        """The services that a mistyped or shortened name may have meant, closest first."""
        words = words.lower()[:100].replace(" ", "-")
        close = process.extract(words, self._spellings, scorer=fuzz.ratio, score_cutoff=72, limit=MOST_CANDIDATES)
        longer = [spelling for spelling in self._spellings if words in spelling] if len(words) > 1 else []
        slips = [spelling for spelling, _, _ in close if OSA.distance(words, spelling) == 1]
        spellings = [*sorted(longer, key=len), *(slips or [spelling for spelling, _, _ in close])]
        return tuple(dict.fromkeys(self._services[spelling] for spelling in spellings[: 2 * MOST_CANDIDATES]))[
            :MOST_CANDIDATES
        ]


def _squashed(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "").replace(" ", "")


def _digits(name: str) -> list[str]:
    return re.findall("[0-9]+", name)


@cache
def _lexicon(without: frozenset[str]) -> Phrases:
    listed: dict[str, str] = yaml.load(files("bot.nlu").joinpath("lexicon.yaml").read_bytes(), yaml.CSafeLoader)
    entries = ((*key.partition("="), phrases) for key, phrases in listed.items())
    return Phrases(
        (phrase, kind, float(value) if value[:1].isdigit() else value or None)
        for kind, _, value, phrases in entries
        for phrase in phrases.split(",")
        if not without or key_of(phrase) not in without
    )


def _names(catalogue: Catalogue) -> Iterator[tuple[str, str, str]]:
    for name, service in catalogue.services.items():
        yield from ((spelling, "service", name) for spelling in (name, *service.aliases))
    for name, cluster in catalogue.clusters.items():
        yield from ((spelling, "cluster", name) for spelling in (name, *cluster.aliases))
    yield from ((name, "namespace", name) for name in catalogue.namespaces)
    yield from ((name, "node", name) for name in catalogue.nodes)


def _labels(catalogue: Catalogue) -> Iterator[tuple[str, str, str]]:
    for name, service in catalogue.services.items():
        yield from ((label, "service", name) for label in service.labels if label not in catalogue.services)


def _fault_words(catalogue: Catalogue) -> Iterator[tuple[str, str, object]]:
    """One word may name several faults: `cpu` is pod-cpu or node-cpu, and the target decides."""
    faults: dict[str, set[str]] = defaultdict(set)
    for name, fault in catalogue.faults.items():
        # ChaosBlade writes pod-network-delay as `pod-network delay`.
        for word in (name, " ".join(name.rsplit("-", 1)) if name.count("-") > 1 else name, *fault.words):
            faults[key_of(word)].add(name)
    for word, names in faults.items():
        yield word, "fault", tuple(sorted(names))
        # "Packet loss" is also what someone complains of. "Kill" is not.
        if word in catalogue.faults or _HARMS.search(word) or "blunt" in _lexicon(frozenset()).meanings.get(word, ()):
            yield word, "harm", None
