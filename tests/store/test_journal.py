"""The journal keeps each change once, and stays within its bounds."""

from concurrent.futures import ThreadPoolExecutor

from bot.model.base import Place
from bot.model.change import Change, Release
from bot.store import journal

SHOP = Place(env="prod", cluster="east", namespace="shop")
CART = [("Deployment", "cart")]


def change(at, since, version, field="replicas", after="3", name="cart"):
    where = {"place": SHOP, "kind": "Deployment", "name": name}
    return Change(**where, field=field, before="2", after=after, at=at, versions=(2**40 + since, 2**40 + version))


def release(at, title="Tidy"):
    return Release(place=SHOP, kind="Deployment", name="cart", title=title, commit="", files=("a",), at=at, staff="E1")


def add(store, *changes):
    with store.write("journal") as tx:
        tx.journal.add(changes)


def read(store, objects=CART, since=0):
    with store.read() as tx:
        return tx.journal.about(SHOP, objects, since)


def test_changes_come_back_whole_and_newest_first_for_the_objects_that_are_asked_for(store):
    first, second = change(10, 1, 2).but(exact=({"app": "cart"}, None), manager="helm"), change(20, 2, 3, after=None)
    add(store, first, second, change(30, 3, 4, name="stock"), change(30, 4, 5).but(kind="Service"))
    assert (read(store), read(store, since=15), read(store, [])) == ([second, first], [second], [])
    assert len(read(store, None)) == 4


def test_processes_that_see_one_change_record_it_once(store):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda since: add(store, change(10 + since, since, 9)), range(4)))
    assert len(read(store)) == 1


def test_a_process_that_listed_again_adds_only_what_the_others_missed(store):
    add(store, change(10, 1, 2, after="3"), change(11, 4, 5, after="4"))
    add(store, change(20, 0, 9, after="4"), change(20, 0, 9, "paused", "true"))
    add(store, change(21, 6, 7, "paused", "true"), change(22, 9, 10, after="3"))
    assert [each.after for each in read(store)] == ["3", "true", "4", "3"]


def test_a_field_that_changes_all_the_time_pushes_out_only_its_own_past(store):
    add(store, change(0, 0, 1, "containers[app].image"))
    for second in range(1, 30):
        add(store, change(second, second, second + 1, after=str(second)))
    assert [each.at for each in read(store)] == [*range(29, 19, -1), 0]


def test_an_object_and_the_whole_journal_have_their_bounds(store, monkeypatch):
    add(store, *(change(each, each, each + 1, f"data.{each}") for each in range(250)))
    assert [each.at for each in read(store)] == list(range(249, 49, -1))
    monkeypatch.setattr(journal, "MOST_CHANGES", 5)
    add(store, change(300, 300, 301, name="stock"))
    assert [each.at for each in read(store, None)] == [300, 249, 248, 247, 246]


def test_old_changes_and_releases_are_pruned_and_a_workload_keeps_its_latest_releases(store, clock, monkeypatch):
    now = clock()
    monkeypatch.setattr(journal, "MOST_RELEASES_EACH", 3)
    add(store, change(now - 31 * 86400, 1, 2), change(now - 29 * 86400, 2, 3))
    with store.write() as tx:
        for days in (400, 300, 1, 500):
            tx.releases.add(release(now - days * 86400))
        assert len(tx.releases.about(SHOP, CART, 0)) == 3
        tx.pruning.older_than(now)
        assert tx.releases.about(SHOP, CART, 0) == [release(now - 86400), release(now - 300 * 86400)]
    assert [each.at for each in read(store)] == [now - 29 * 86400]
