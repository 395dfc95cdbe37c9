"""The skills that take a pod's memory, disk and CPU time, on a real cluster."""

import re

import pytest

from tests.support.drills import confirmed, run_drill, shell
from tests.support.sandbox import deployment

MIB = 2**20
RESIDENT_KIB = "cat /proc/[0-9]*/status | awk '/^RssAnon:/ { sum += $2 } END { print sum }'"
LONGEST_WAIT_NS = "cat /proc/[0-9]*/schedstat | awk '{ print $2 }' | sort -n | tail -1"


def deploy(bot, **limits):
    """One pod of accounting in staging, by name."""
    manifest = deployment("accounting", replicas=1)
    manifest["spec"]["template"]["spec"]["containers"][0]["resources"]["limits"] |= limits
    bot.sandbox.create(manifest, bot.staging)
    bot.sandbox.settle("accounting", bot.staging)
    return bot.sandbox.pods("accounting", bot.staging)[0]["metadata"]["name"]


def as_fault_user(bot, pod, script):
    """Only the fault's own user may look at its open files."""
    return shell(bot, pod, f"echo nobody:x:65534:0::/:/bin/sh >/etc/passwd; su nobody -c '{script}'")


def nameless_mib(bot, pod):
    """The disk space of the deleted files that are still open in the pod."""
    listing = as_fault_user(bot, pod, 'stat -Lc "%h %i %b" /proc/[0-9]*/fd/*')
    return sum(map(int, dict(re.findall(r"^0 (\d+) (\d+)$", listing, re.MULTILINE)).values())) * 512 / MIB


@pytest.mark.every_skill
def test_memory_use_reaches_its_share_of_the_limit(real_bot):
    pod = deploy(real_bot, memory="128Mi")
    run_drill(
        real_bot,
        "给 accounting 注入 50% 内存压力，持续 5 分钟",
        lambda: 56 < int(shell(real_bot, pod, RESIDENT_KIB)) / 1024 < 80,
    )


@pytest.mark.every_skill
def test_memory_that_the_application_holds_counts_towards_the_level(real_bot):
    pod = deploy(real_bot, memory="128Mi")
    shell(real_bot, pod, "(dd if=/dev/zero bs=48M count=1 | sleep 600) >/dev/null 2>&1 &")
    real_bot.sandbox.until(lambda: int(shell(real_bot, pod, RESIDENT_KIB)) > 48 * 1024)
    card = real_bot.reaches(confirmed(real_bot, "inject 50% memory into accounting for 5m"), "holding", 120)
    real_bot.sandbox.until(lambda: 56 < int(shell(real_bot, pod, RESIDENT_KIB)) / 1024 < 80)
    assert "OOM" not in real_bot.reaches(real_bot.tap(card, "recover"), "done").text


@pytest.mark.every_skill
def test_a_disk_fill_takes_its_share_of_the_storage_limit(real_bot):
    pod = deploy(real_bot, **{"ephemeral-storage": "200Mi"})
    run_drill(real_bot, "fill the disk of accounting to 50% for 5m", lambda: 99 < nameless_mib(real_bot, pod) < 105)


@pytest.mark.every_skill
def test_disk_io_reaches_the_device_at_its_rate(real_bot):
    pod = deploy(real_bot)

    def is_writing():
        counts = as_fault_user(real_bot, pod, "cat /proc/[0-9]*/io; sleep 2; echo then; cat /proc/[0-9]*/io")
        first, second = (
            sum(map(int, re.findall(r"^write_bytes: (\d+)", half, re.MULTILINE))) for half in counts.split("then")
        )
        return second - first >= 2 * MIB

    done = run_drill(real_bot, "给 accounting 注入 2% 磁盘 IO 压力，持续 5 分钟", is_writing)
    assert max(map(int, re.findall(r"(\d+)MiB/s", done.text))) <= 3
    assert nameless_mib(real_bot, pod) == 0


@pytest.mark.every_skill
def test_throttling_keeps_runnable_work_waiting(real_bot):
    pod = deploy(real_bot, cpu="100m")

    def is_throttled():
        first, second = map(int, shell(real_bot, pod, f"{LONGEST_WAIT_NS}; sleep 3; {LONGEST_WAIT_NS}").split())
        return second - first > 2e9

    run_drill(real_bot, "inject cpu throttling into accounting for 5m", is_throttled)


def test_throttling_needs_a_cpu_limit(practice_bot):
    practice_bot.sandbox.deploy("accounting", cpu_limit=None, namespace=practice_bot.staging)
    card = practice_bot.say("inject cpu throttling into accounting")
    assert card.state == "refused"
    assert "has no CPU limit" in card.text


@pytest.mark.parametrize(
    ("limits", "fault", "effect"),
    [
        ({"memory": "1000Mi"}, "80% memory", "reaches 800 MiB: 80% of the 1000 MiB limit"),
        ({"memory": "200Mi"}, "90% memory", "reaches 140 MiB: 70% of the 200 MiB limit"),
        ({}, "25% memory", "Adds 256 MiB of memory use: 25% of 1 GiB"),
        ({}, "25% disk fill", "Adds 256 MiB to the disk under the pod: 25% of 1 GiB"),
    ],
)
def test_the_card_says_what_a_percentage_is_of(practice_bot, limits, fault, effect):
    deploy(practice_bot, **limits)
    assert effect in practice_bot.say(f"inject {fault} into accounting").text


@pytest.mark.every_skill
def test_a_disk_fill_that_is_killed_fails_and_frees_its_space(real_bot):
    pod = deploy(real_bot)
    card = real_bot.reaches(confirmed(real_bot, "inject 5% disk fill into accounting for 5m"), "holding", 120)
    assert nameless_mib(real_bot, pod) > 30
    holder = as_fault_user(real_bot, pod, "ls -l /proc/[0-9]*/root/tmp/muster.held")
    shell(real_bot, pod, f"kill -9 {re.search(r'-> /proc/([0-9]+)/', holder)[1]}")
    assert "ended by itself" in real_bot.reaches(card, "failed").text
    assert nameless_mib(real_bot, pod) == 0
