"""Every phrase that the grammar knows: the lexicon, the catalogue's names, and the skills' fault words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files

import yaml
from rapidfuzz import fuzz, process

from bot.model.intent import Catalogue
from bot.model.kube import LONGEST_NAME_STEM
from bot.nlu.spans import EVIDENCE, VERBS, Meaning, kinds
from bot.nlu.text import key_of

_YIELDS_TO_NAMES = EVIDENCE | kinds("elsewhere plea polite")
_SELDOM_FAULTS = frozenset(map(Meaning, kinds("complaint deleting exclaiming")))
_OWNERS = kinds("kind label pods env past")
_MAY_END_IN_S = EVIDENCE | kinds("diagnose time")
_HARMS = re.compile(r"\b(kill|delete|cordon|partition|throttle|stop|disable|prevent|block|keep)\b|[杀封摘禁停切]|干 掉")
_INFLECTED = re.compile(r"([a-z]{2,20}?)(([a-z])\3|[a-z])(?:(?P<past>ed)|ing)")
# What Kubernetes appends to a workload's name: a template hash and a suffix, a suffix alone, or an ordinal.
_RANDOM = "[bcdfghjklmnpqrstvwxz0-9]"
_POD_SUFFIXES = [
    re.compile(rf"-(?:{shape})$")
    for shape in ("(?=[a-z]*[0-9])[a-z0-9]{6,10}-[a-z0-9]{5}", f"{_RANDOM}{{5}}", r"\d{1,3}")
]


class Phrases:
    def __init__(self, entries: Iterable[tuple[str, Meaning]]) -> None:
        self.meanings: dict[str, tuple[Meaning, ...]] = {}
        self.beginnings: set[str] = set()
        for phrase, meaning in entries:
            key = key_of(phrase)
            self.meanings[key] = (*self.meanings.get(key, ()), meaning)
            while key := key.rpartition(" ")[0]:
                self.beginnings.add(key)


class Vocabulary:
    def __init__(self, catalogue: Catalogue) -> None:
        self._words = _lexicon()
        self._names = Phrases(_names(catalogue))
        self._faults = Phrases(_fault_words(catalogue))
        self._services = {
            spelling.lower(): name for name, entry in catalogue.services.items() for spelling in (name, *entry.aliases)
        }
        self._spellings = list(self._services)

    def meanings(self, key: str) -> tuple[Meaning, ...]:
        """What a phrase can mean, likeliest first."""
        faults, words = self._faults.meanings.get(key, ()), self._words.meanings.get(key, ())
        words = words + faults if not _SELDOM_FAULTS.isdisjoint(words) else faults + words
        names = self._names.meanings.get(key, ())
        return names + words if words and words[0].kind in _YIELDS_TO_NAMES else words + names

    def continues(self, key: str) -> bool:
        return key in self._words.beginnings or key in self._names.beginnings or key in self._faults.beginnings

    def derived(self, word: str) -> tuple[Meaning, ...]:
        """The meanings of a word that is not listed, but made from one that is."""
        for suffix in _POD_SUFFIXES:
            if (owner := suffix.sub("", word)) != word and owner in self._services:
                return (Meaning("pod", self._services[owner]),)
        if service := self._owner_of_cut_name(word):
            return (Meaning("pod", service),)
        if word.endswith("'s"):
            return self._before_apostrophe(word[:-2])
        if not (match := _INFLECTED.fullmatch(word)):
            return ()
        stem = match[1] + match[2]
        verbs = [meaning for base in (stem, stem + "e", stem[:-1]) for meaning in self.meanings(base)[:1]]
        form = (Meaning("inflected"), Meaning("participle")) if match["past"] else (Meaning("inflected"),)
        if verb := next((meaning for meaning in verbs if meaning.kind in VERBS), None):
            return verb, *form
        # An unknown -ing word is as likely a name: billing, shipping.
        return (Meaning("unknown"), *form) if match["past"] else ()

    def _owner_of_cut_name(self, word: str) -> str | None:
        """A pod of a workload with a long name has lost part of its template hash, or even of that name."""
        stem, suffix = word[:LONGEST_NAME_STEM], word[LONGEST_NAME_STEM:]
        if not re.fullmatch(f"{_RANDOM}{{5}}", suffix):
            return None
        before_hash = re.sub(f"-{_RANDOM}{{0,10}}$", "", stem)
        owners = {name for name in self._services.values() if name == before_hash or name.startswith(stem)}
        return owners.pop() if len(owners) == 1 else None

    def _before_apostrophe(self, word: str) -> tuple[Meaning, ...]:
        """The 's of "the deployment's replicas" owns, and that of "backlog's at 90k" is "is"."""
        if owners := self._names.meanings.get(word):
            return owners
        nouns = self._words.meanings.get(word, ())
        if nouns and nouns[0].kind in _MAY_END_IN_S:
            return nouns[0], Meaning("copula")
        return nouns if nouns and nouns[0].kind in _OWNERS else ()

    def services_like(self, words: str) -> tuple[str, ...]:
        """The services that a mistyped or shortened name may have meant, closest first."""
        words = words.lower()[:100]
        close = process.extract(words, self._spellings, scorer=fuzz.ratio, score_cutoff=72, limit=5)
        longer = [spelling for spelling in self._spellings if words in spelling] if len(words) > 1 else []
        spellings = [*sorted(longer, key=len)[:5], *(spelling for spelling, _, _ in close)]
        return tuple(dict.fromkeys(self._services[spelling] for spelling in spellings))[:5]


@cache
def _lexicon() -> Phrases:
    listed: dict[str, str] = yaml.load(files("bot.nlu").joinpath("lexicon.yaml").read_bytes(), yaml.CSafeLoader)
    return Phrases(
        (phrase, Meaning(key.partition("=")[0], key.partition("=")[2] or None))
        for key, phrases in listed.items()
        for phrase in phrases.split(",")
    )


def _names(catalogue: Catalogue) -> Iterator[tuple[str, Meaning]]:
    for name, service in catalogue.services.items():
        yield from ((spelling, Meaning("service", name)) for spelling in (name, *service.aliases))
    for name, cluster in catalogue.clusters.items():
        yield from ((spelling, Meaning("cluster", name)) for spelling in (name, *cluster.aliases))
    yield from ((name, Meaning("namespace", name)) for name in catalogue.namespaces)
    yield from ((name, Meaning("node", name)) for name in catalogue.nodes)


def _fault_words(catalogue: Catalogue) -> Iterator[tuple[str, Meaning]]:
    """One word may name several faults: `cpu` is pod-cpu or node-cpu, and the target decides."""
    faults: dict[str, set[str]] = defaultdict(set)
    for name, fault in catalogue.faults.items():
        # ChaosBlade writes pod-network-delay as `pod-network delay`.
        for word in (name, " ".join(name.rsplit("-", 1)) if name.count("-") > 1 else name, *fault.words):
            faults[key_of(word)].add(name)
    own_names = set(map(key_of, catalogue.faults))
    for word, names in faults.items():
        yield word, Meaning("fault", frozenset(names))
        # "Packet loss" is also what someone complains of. "Kill" is not.
        if word not in own_names and not _HARMS.search(word) and word not in _lexicon().meanings:
            yield word, Meaning("symptom")
