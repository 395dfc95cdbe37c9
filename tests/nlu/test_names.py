import pytest

from bot.model.intent import Catalogue
from bot.nlu.parser import Parser

AWKWARD = Catalogue(
    services={name: {} for name in ("web", "api", "status", "scale", "redis", "shop", "queue", "app", "east", "logs")},
    clusters={"staging": {"env": "staging"}, "east": {"env": "prod"}},
    namespaces=("shop", "prod"),
    faults={"pod-clock-skew": {"target": "pod", "words": ["clock skew", "时钟偏移"]}},
)


@pytest.mark.parametrize(
    ("text", "action", "slots"),
    [
        ("restart web", "restart", {"service": "web"}),
        ("restart status", "restart", {"service": "status"}),
        ("restart queue", "restart", {"service": "queue"}),
        ("restart app", "restart", {"service": "app"}),
        ("status status", "status", {"service": "status"}),
        ("status of scale", "status", {"service": "scale"}),
        ("status api", "status", {"service": "api"}),
        ("scale scale to 3", "scale", {"service": "scale", "replicas": 3}),
        ("scale redis to 3", "scale", {"service": "redis", "replicas": 3}),
        ("scale to 3", "clarify", {}),
        ("restart shop", "restart", {"service": "shop"}),
        ("restart web in shop", "restart", {"service": "web", "namespace": "shop"}),
        ("restart shop in shop", "restart", {"service": "shop", "namespace": "shop"}),
        ("重启 shop 的 web", "restart", {"service": "web", "namespace": "shop"}),
        ("restart web on east", "restart", {"service": "web", "cluster": "east"}),
        ("restart web and shop", "clarify", {}),
        ("restart web and app", "clarify", {}),
        ("restart web and logs", "clarify", {}),
        ("restart web in staging", "restart", {"service": "web", "env": "staging"}),
        ("restart web --context staging", "restart", {"service": "web", "cluster": "staging"}),
        ("restart web -n prod", "restart", {"service": "web", "namespace": "prod"}),
    ],
)
def test_a_name_may_be_an_ordinary_word_or_the_name_of_a_place(text, action, slots):
    assert Parser(AWKWARD).read(text).slots() == {"action": action, **slots}


@pytest.mark.parametrize(
    "text", ["inject clock skew into web for 1m", "给web注入时钟偏移，一分钟", "pod-clock-skew web 60s"]
)
def test_a_new_skill_can_be_asked_for_by_its_words_alone(text):
    wanted = {"action": "inject", "service": "web", "fault": "pod-clock-skew", "duration_s": 60}
    assert Parser(AWKWARD).read(text).slots() == wanted
