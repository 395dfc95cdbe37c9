import shutil

import pytest

from bot.config.file import load_config
from bot.runtime.service import running
from bot.skills.library import SHIPPED, Library
from tests.support.process import eventually
from tests.support.rig import ADMIN, ADMINS_CHANNEL

POD_CPU = (SHIPPED / "pod-cpu" / "SKILL.md").read_text(encoding="utf-8")


def complaints(bot):
    return [card.text for card in bot.slack.shown(ADMINS_CHANNEL)]


def test_an_own_skill_replaces_the_shipped_one_until_it_is_removed(bot, save, look):
    file = save("pod-cpu", POD_CPU.replace("max: 100", "max: 50"))
    assert "1–50%" in bot.say("inject 80% cpu into cart").text
    shutil.rmtree(file.parent)
    look()
    assert bot.say("inject 80% cpu into cart").state == "planned"


def test_the_words_of_an_edited_skill_are_understood_and_its_old_ones_are_not(bot, save, example):
    save("lone-replica", example.replace("[lone replica,", "[hermitage,"))
    assert bot.app.reader.read("inject hermitage into cart").fault == "lone-replica"
    save("lone-replica", example.replace("[lone replica,", "[solitude,"))
    assert bot.say("inject solitude into cart").state == "planned"
    assert bot.app.reader.read("inject hermitage into cart").fault is None


def test_a_broken_edit_leaves_the_last_good_version_and_is_reported_once(bot, save, look, example, caplog):
    save("lone-replica", example)
    save("lone-replica", example.replace("risk: medium", "risk: tiny"))
    look()
    assert bot.say("inject lone replica into cart").state == "planned"
    assert caplog.text.count("lone-replica/SKILL.md: line 6: risk") == 1
    bot.start()
    look()
    (complaint,) = complaints(bot)
    assert "SKILL.md: line 6: risk" in complaint


def test_a_broken_skill_at_the_start_does_not_hold_back_an_undo(bot, save, example):
    file = save("lone-replica", example)
    card = bot.run("inject lone replica into cart for 6s", until="holding")
    file.write_text("---\nname: [\n---\n")
    bot.start()
    assert "lone-replica" not in bot.app.skills
    bot.reaches(card, "done")
    assert bot.replicas("cart", bot.staging) == 2
    assert len(complaints(bot)) == 1


@pytest.mark.parametrize("fate", ["edited", "deleted"])
def test_a_plan_keeps_the_steps_that_it_showed_whatever_happens_to_the_file(bot, save, look, example, fate):
    file = save("lone-replica", example)
    card = bot.say("inject lone replica into cart for 6s")
    bot.deliver(bot.slack.tap(card, "confirm", ADMIN))
    if fate == "edited":
        file.write_text(example.replace("{replicas: 1}", "{replicas: 0}"), encoding="utf-8")
    else:
        file.unlink()
    look()
    bot.reaches(card, "holding")
    assert bot.replicas("cart", bot.staging) == 1
    bot.reaches(card, "done")
    assert bot.replicas("cart", bot.staging) == 2


def test_the_key_skills_names_a_folder_beside_the_configuration(bot):
    shutil.copytree(SHIPPED / "pod-cpu", bot.folder / "ours" / "pod-cpu")
    bot.start(skills="ours")
    assert bot.app.skill_set.library.is_own("pod-cpu")


def test_a_running_process_follows_files_and_switches_by_itself(bot, command):
    with running(load_config(bot.file), bot.file, connect=False) as service:
        file = bot.folder / "data" / "skills" / "burn" / "SKILL.md"
        file.parent.mkdir(parents=True)
        file.write_text(POD_CPU.replace("name: pod-cpu", "name: burn"), encoding="utf-8")
        eventually(lambda: "burn" in service.app.skills)
        command("disable", "burn")
        eventually(lambda: "burn" not in service.app.skills)


@pytest.fixture
def shipped_file(tmp_path):
    return shutil.copytree(SHIPPED / "pod-cpu", tmp_path / "pod-cpu") / "SKILL.md"


def test_a_shipped_file_is_read_again_once_it_has_stopped_changing(tmp_path, shipped_file):
    library = Library(shipped=tmp_path)
    for text in (POD_CPU[:100], POD_CPU.replace("max: 100", "max: 50")):
        shipped_file.write_text(text, encoding="utf-8")
        library.reload_if_changed()
        assert library.problems == ()
    library.reload_if_changed()
    assert library.documents["pod-cpu"].ranges == "percent 1–50"


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "front matter"),
        (b"---\n- a list\n---\n", "front matter"),
        (b"---\nname: 2027-13-45\n---\n", "line 2: this is not a valid date"),
        (b"---\nname: !!python/name:os.getcwd\n---\n", "line 2: put quotes round"),
        (POD_CPU.encode("gbk"), "not UTF-8"),
        (POD_CPU.replace("name: pod-cpu", "name: pod-kill").encode(), "that of its folder"),
        (POD_CPU.replace("cpu_limit or 1000", "cpu_limit or").encode(), "values.capacity"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_kind_of_broken_file_is_explained(tmp_path, shipped_file, content, why):
    library = Library(shipped=tmp_path)
    good = library.documents
    shipped_file.write_bytes(content)
    library.reload()
    assert why in library.problems[0].why
    assert library.documents == good
