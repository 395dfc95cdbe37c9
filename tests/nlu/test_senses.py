from importlib.resources import files

import yaml

from bot.nlu.scanning import spans_in
from bot.nlu.senses import Message, rule_for, rules
from bot.nlu.vocabulary import Vocabulary

RULES = [rule for listed in rules().values() for rule in listed]


def test_each_rule_is_the_one_that_reads_its_example(catalogue):
    vocabulary = Vocabulary(catalogue)

    def reads_its_example(rule):
        message = Message(tuple(spans_in(rule.as_in, vocabulary)))
        return any(rule_for(message, index) is rule for index in range(len(message.spans)))

    assert [rule.as_in for rule in RULES if not reads_its_example(rule)] == []


def test_rules_speak_only_of_kinds_that_exist():
    lexicon = yaml.safe_load(files("bot.nlu").joinpath("lexicon.yaml").read_text(encoding="utf-8"))
    names = {"service", "pod", "node", "namespace", "cluster", "fault", "unknown", "nothing", "quote"}
    shapes = {"number", "count", "percent", "times", "duration", "latency", "revision", "lines", "volume", "task"}
    known = (
        {key.partition("=")[0] for key in lexicon} | names | shapes | {"lifetime", "pointing", "edition", "participle"}
    )
    patterns = [
        pattern
        for rule in RULES
        for pattern in (*rule.last, *rule.next, rule.is_, rule.with_, rule.without, rule.only, rule.opening)
    ]
    used = {kind for pattern in patterns for term in pattern for kind in term.first | term.second}
    assert (used | {rule.means.kind for rule in RULES}) - known == set()
