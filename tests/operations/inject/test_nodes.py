"""The skills that strain a node, and the rules for any fault on one, on a real cluster."""

import re
import subprocess

import pytest

from bot.fleet.surroundings import quantity
from tests.support.drills import confirmed, run_drill
from tests.support.manifests import add_budget
from tests.support.rig import ADMIN, DEVELOPER, LEAD, OTHER_ADMIN
from tests.support.sandbox import deployment

NODE = "node1"
SMALL_BURN = f"inject 5% cpu into node {NODE}"
MIB = 2**20


def deploy_on_node(bot, name, namespace, replicas=1):
    manifest = deployment(name, replicas=replicas)
    manifest["spec"]["template"]["spec"]["nodeName"] = NODE
    bot.sandbox.create(manifest, namespace)
    bot.sandbox.settle(name, namespace)


def fault_pods(bot):
    return bot.sandbox.cluster.find("Pod", bot.sandbox.namespace, labels="muster/task")


def on_node(bot, script):
    """What a script prints in the fault's pod, or nothing if none is running on the node."""
    for pod in fault_pods(bot):
        if pod["spec", "nodeName"] == NODE and pod["status", "phase"] == "Running":
            command = ["kubectl", "--kubeconfig", bot.sandbox.kubeconfig, "-n", bot.sandbox.namespace, "exec", pod.name]
            return subprocess.run(
                [*command, "--", "sh", "-c", script], capture_output=True, text=True, timeout=60, check=False
            ).stdout
    return ""


def growth(bot, counter):
    """Over two seconds."""
    readings = on_node(bot, f"{counter}; sleep 2; {counter}").split()
    return float(readings[1]) - float(readings[0]) if len(readings) == 2 else 0


def capacity_mib(bot, resource):
    return float(quantity(bot.sandbox.cluster.get("Node", "", NODE)["status", "capacity", resource])) / MIB


def replace_step(bot, name, **changes):
    skill = bot.app.skills[name]
    bot.app.skills[name] = skill.model_copy(update={"steps": (skill.steps[0].model_copy(update=changes),)})


def test_a_cpu_burn_runs_on_the_node(real_bot):
    demand_ns = "cat /proc/[0-9]*/schedstat | awk '{ sum += $1 + $2 } END { print sum }'"
    run_drill(real_bot, f"inject 10% cpu into node {NODE} for 5m", lambda: growth(real_bot, demand_ns) > 2e8)


@pytest.mark.every_skill
def test_a_share_of_the_nodes_memory_is_held(real_bot):
    resident = "cat /proc/[0-9]*/status | awk '/^RssAnon:/ { sum += $2 } END { print sum / 1024 }'"
    share = capacity_mib(real_bot, "memory") / 100
    run_drill(
        real_bot,
        f"给节点 {NODE} 注入 1% 内存压力，持续 5 分钟",
        lambda: 0.9 * share < float(on_node(real_bot, resident) or 0) < share + 32,
    )


@pytest.mark.every_skill
def test_a_share_of_the_nodes_disk_is_filled(real_bot):
    share = capacity_mib(real_bot, "ephemeral-storage") / 10

    def is_filled():
        blocks = on_node(real_bot, "stat -Lc %b /proc/[0-9]*/fd/3").split()
        return share <= max(map(int, blocks), default=0) * 512 / MIB < share + 5

    run_drill(real_bot, f"inject 10% disk fill into node {NODE} for 5m", is_filled)


@pytest.mark.every_skill
def test_a_disk_fill_stops_short_and_is_judged_by_what_it_could_take(real_bot):
    """The script is told that the disk has 40 MiB to spare, less what it has taken: the real one is shared."""
    nearly_full = "stat() { echo $((240 - size)) 1000 1048576; }\n"
    script = real_bot.app.skills["node-disk-fill"].steps[0].script
    replace_step(real_bot, "node-disk-fill", script=nearly_full + script)
    card = real_bot.reaches(confirmed(real_bot, f"inject 10% disk fill into node {NODE} for 5m"), "holding", 120)
    done = real_bot.reaches(real_bot.tap(card, "recover"), "done", 120)
    assert 24 <= int(re.search(r"(\d+)MiB during", done.text)[1]) <= 40
    assert "to leave room for others" in done.text


@pytest.mark.every_skill
def test_the_nodes_disk_is_written_to(real_bot):
    written = "cat /proc/[0-9]*/io | awk '/^write_bytes:/ { sum += $2 } END { print sum }'"
    run_drill(
        real_bot, f"给节点 {NODE} 注入 2% 磁盘 IO 压力，持续 5 分钟", lambda: growth(real_bot, written) >= 2 * MIB
    )


@pytest.mark.parametrize(("asker", "refused", "confirmer"), [(ADMIN, ADMIN, DEVELOPER), (DEVELOPER, LEAD, OTHER_ADMIN)])
def test_a_node_fault_takes_an_sre_admin_and_a_second_person(real_bot, asker, refused, confirmer):
    card = real_bot.say(f"{SMALL_BURN} for 5m", asker)
    assert "needs an sre-admin and a second person" in card.text
    assert real_bot.tap(card, "confirm", refused).state == "planned"
    assert not fault_pods(real_bot)
    real_bot.tap(card, "confirm", confirmer)
    assert len(fault_pods(real_bot)) == 1


def test_a_node_is_prod_if_any_entry_that_has_it_is_and_its_workloads_are_listed(real_bot):
    deploy_on_node(real_bot, "accounting", real_bot.staging)
    card = real_bot.say(f"{SMALL_BURN} in staging")
    assert card.state == "planned", card.text
    assert "prod-east" in card.text
    assert "Ready pods on this node: accounting 1/1" in card.text


def test_a_deny_on_a_workload_stops_a_fault_on_the_node_under_it(real_bot):
    deploy_on_node(real_bot, "cart", real_bot.staging)
    real_bot.set_policy("rules.csv", "p, *, *, *, *, *, *, allow\np, *, *, *, *, storefront, inject, deny\n")
    assert "it is denied by" in real_bot.say(SMALL_BURN).text


def test_a_node_with_the_last_ready_pod_of_a_prod_workload_is_refused(real_bot):
    deploy_on_node(real_bot, "cart", real_bot.sandbox.namespace)
    card = real_bot.say(SMALL_BURN)
    assert card.state == "refused"
    assert "never takes the last ready pod" in card.text


def test_a_node_fault_names_an_overlap_and_respects_the_budget_of_each_workload(real_bot):
    bot = real_bot
    deploy_on_node(bot, "accounting", bot.staging, replicas=2)
    deploy_on_node(bot, "cart", bot.staging)
    assert bot.say(SMALL_BURN).state == "planned"
    bot.run("inject 20% cpu into cart for 5m", until="holding")
    assert "overlaps with drill E2" in bot.say(SMALL_BURN).text
    add_budget(bot.sandbox, "accounting", 1, bot.staging)
    assert "disruption budget" in bot.say(SMALL_BURN).text


@pytest.mark.every_skill
def test_a_node_fault_reports_what_became_of_the_pods_there(real_bot):
    bot = real_bot
    deploy_on_node(bot, "accounting", bot.staging)
    card = bot.reaches(confirmed(bot, f"{SMALL_BURN} for 5m"), "holding", 120)
    bot.sandbox.patch("Deployment", "accounting", {"spec": {"replicas": 0}}, bot.staging)
    bot.shows(card, "Service held: no")
    assert "1 fewer ready pod" in bot.reaches(bot.tap(card, "recover"), "done").text


@pytest.mark.every_skill
def test_a_node_burn_that_burns_nothing_fails(real_bot):
    replace_step(real_bot, "node-cpu", command=("sleep", "600"))
    assert "had no effect" in real_bot.reaches(confirmed(real_bot, f"{SMALL_BURN} for 5m"), "failed", 120).text
    assert not fault_pods(real_bot)


def test_a_node_fault_ends_by_itself_with_the_bot_dead(real_bot):
    card = confirmed(real_bot, f"inject 10% cpu into node {NODE} for 20s")
    real_bot.sandbox.until(lambda: [pod["status", "phase"] for pod in fault_pods(real_bot)] == ["Succeeded"], 90)
    real_bot.start()
    assert re.search(r"\d+m before → \d+m during → \d+m after", real_bot.reaches(card, "done").text)
    assert not fault_pods(real_bot)


def test_a_node_fault_and_a_pod_fault_add_up_in_prod(real_bot):
    bot = real_bot
    manifest = deployment("cart", replicas=2)
    apart = {"topologyKey": "kubernetes.io/hostname", "labelSelector": manifest["spec"]["selector"]}
    affinity = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [apart]}}
    manifest["spec"]["template"]["spec"]["affinity"] = affinity
    bot.sandbox.create(manifest)
    bot.sandbox.settle("cart")
    assert bot.say(SMALL_BURN).state == "planned"
    bot.reaches(confirmed(bot, "inject 20% cpu into cart in prod for 5m"), "holding", 120)
    assert "hits 2 of 2" in bot.say(SMALL_BURN).text
