import pytest

from bot.skills.library import load_skills


@pytest.mark.parametrize(
    ("text", "command", "name"),
    [
        ("skills", "list", None),
        ("Skills list", "list", None),
        ("show skills", "list", None),
        ("技能列表", "list", None),
        ("有哪些技能？", "list", None),
        ("skills show pod-cpu", "show", "pod-cpu"),
        ("查看技能pod-cpu", "show", "pod-cpu"),
        ("skill dependency-cut", "show", "dependency-cut"),
        ("技能 pod-memory", "show", "pod-memory"),
        ("skills reload", "reload", None),
        ("重新加载技能", "reload", None),
        ("skills enable not-there-yet", "enable", "not-there-yet"),
        ("請啟用技能 pod-dns。", "enable", "pod-dns"),
        ("please disable skill pod-kill", "disable", "pod-kill"),
        ("禁用 pod-kill 技能", "disable", "pod-kill"),
        ("技能 停用 pod-kill", "disable", "pod-kill"),
    ],
)
def test_a_command_about_skills_is_read_in_both_languages(read, text, command, name):
    intent = read(text)
    assert (intent.action, intent.command, intent.fault) == ("skills", command, name)


@pytest.mark.parametrize(
    "text",
    ["don't disable skill pod-cpu", "不要禁用技能 pod-cpu", "skills disabled", "restart skills", "skills enable a b"],
)
def test_what_only_resembles_one_is_not(read, text):
    assert read(text).action != "skills"


def test_each_word_of_each_shipped_skill_asks_for_that_skill(read):
    def asks_for(name, word, target):
        return name in (read(text).fault for text in (f"inject {word} on {target}", f"{word} a pod of {target}"))

    missed = [
        (name, word)
        for name, skill in load_skills().items()
        for word in skill.entry.words
        if not asks_for(name, word, "node-1" if skill.on_nodes else "cart")
    ]
    assert missed == []
