import re

import pytest
from kubernetes import client, config

from tests.support.drills import confirmed, ends_by_itself, objects, run_drill
from tests.support.network import Pod
from tests.support.sandbox import deployment

LOSS = "inject 30% packet loss into accounting for 5m"
DELAY = "inject 200ms latency into accounting for 5m"
PARTITION = "inject a network partition into accounting for 5m"
DNS = "inject dns failure into accounting for 5m"
PROBE = {"tcpSocket": {"port": 8080}, "periodSeconds": 10}


@pytest.fixture
def victim(real_bot):
    """Its gateway answers nothing, as under Calico."""
    pod = Pod(real_bot, "accounting")
    gateway = pod.run("ip route show default").split()[2]
    pod.add_rules(f"chain incoming {{ type filter hook input priority filter; ip saddr {gateway} drop; }}")
    assert pod.loss_to(gateway, pings=2) == 100
    return pod


@pytest.fixture
def peer(real_bot):
    return Pod(real_bot, "peer")


def test_a_peer_loses_the_share_of_round_trips_that_was_asked_for(real_bot, victim, peer):
    def loses_about_30_percent():
        if (loss := peer.loss_to(victim.address, pings=600)) < 5:
            return False
        assert victim.loss_to("127.0.0.1") == 0
        return 20 < loss < 40

    done = run_drill(real_bot, "预发 accounting 丢包 30%，持续 5 分钟", loses_about_30_percent)
    assert "往返丢包率" in done.text
    assert peer.loss_to(victim.address) == 0
    assert victim.tables() == []


@pytest.mark.every_skill
def test_a_partition_cuts_both_directions_and_spares_loopback(real_bot, victim, peer):
    def icmp_received():
        return int(peer.run("awk '/^Icmp: [0-9]/ { print $2 }' /proc/net/snmp"))

    def is_cut_off():
        if peer.loss_to(victim.address) < 100:
            return False
        received = icmp_received()
        victim.run(f"ping -c 1 -W 1 {peer.address}")
        assert icmp_received() == received
        assert victim.loss_to("127.0.0.1") == 0
        return True

    run_drill(real_bot, PARTITION, is_cut_off)
    assert victim.tables() == []


@pytest.mark.every_skill
def test_a_dns_failure_hits_only_the_lookups_of_its_pod(real_bot, victim, peer):
    def cannot_resolve():
        assert peer.resolves()
        assert victim.loss_to(peer.address) == 0
        return not victim.resolves()

    run_drill(real_bot, "给预发 accounting 注入 DNS 解析失败，持续 5 分钟", cannot_resolve)
    assert victim.tables() == []


@pytest.mark.every_skill
def test_a_delay_without_netem_says_so_and_leaves_nothing_behind(real_bot, victim):
    if "added" in victim.run("/bin/tc qdisc add dev lo root netem && echo added"):
        pytest.skip("this kernel has netem")
    before = objects(real_bot), victim.qdiscs()
    assert "kernel lacks netem" in real_bot.reaches(confirmed(real_bot, DELAY), "failed").text
    assert (objects(real_bot), victim.qdiscs()) == before
    assert victim.tables() == []


@pytest.mark.every_skill
def test_a_delay_leaves_someone_elses_root_qdisc_alone(real_bot, victim):
    victim.run("/bin/tc qdisc add dev eth0 root tbf rate 100mbit burst 64kb latency 50ms")
    before = victim.qdiscs()
    assert "tbf" in before
    card = confirmed(real_bot, "给预发 accounting 注入 200ms 延迟，持续 5 分钟")
    assert "root qdisc of its own" in real_bot.reaches(card, "failed").text
    assert victim.qdiscs() == before


@pytest.mark.every_skill
@pytest.mark.parametrize("fault", ["100% packet loss", "a network partition", "dns failure"])
def test_rules_expire_in_the_kernel_when_the_fault_container_is_killed(real_bot, fault):
    victim = Pod(real_bot, "accounting", shareProcessNamespace=True)

    def fault_container():
        (pod,) = real_bot.sandbox.pods("accounting", real_bot.staging)
        return pod["status"]["ephemeralContainerStatuses"][0]["state"]

    card = real_bot.reaches(confirmed(real_bot, f"inject {fault} into accounting for 45s"), "holding")
    victim.kill_fault_container()
    assert not victim.resolves()
    assert real_bot.sandbox.until(lambda: fault_container().get("terminated"))["exitCode"] == 137
    assert "Recovery: failed" in real_bot.shows(card, "network rules stay").text
    real_bot.sandbox.until(victim.resolves, 90)  # the bot does no work meanwhile
    assert len(victim.tables()) == 1
    assert "Recovery: unverified" in real_bot.reaches(card, "failed").text


@pytest.mark.every_skill
def test_a_partition_can_still_be_ended_after_it_has_had_the_application_restarted(real_bot):
    bot, manifest = real_bot, deployment("accounting", replicas=1, cpu_limit="500m")
    manifest["spec"]["template"]["spec"]["containers"][0]["livenessProbe"] = PROBE | {"failureThreshold": 1}
    bot.sandbox.create(manifest, bot.staging)
    bot.sandbox.settle("accounting", bot.staging)

    def restarts():
        return bot.sandbox.pods("accounting", bot.staging)[0]["status"]["containerStatuses"][0]["restartCount"]

    card = bot.reaches(confirmed(bot, PARTITION), "holding", 120)
    bot.sandbox.until(lambda: bot.drain() or restarts(), 90)
    done = bot.reaches(bot.tap(bot.now_showing(card), "recover"), "done", 120)
    for answer in ("Service held: no", "Recovery: recovered"):
        assert answer in done.text
    assert re.search(r"\d restarts?\b", done.text)


@pytest.mark.every_skill
def test_ending_one_of_two_drills_on_a_pod_leaves_the_others_rules(real_bot, victim, peer):
    bot = real_bot
    first = bot.reaches(confirmed(bot, LOSS), "holding")
    (first_table,) = victim.tables()
    second = bot.reaches(confirmed(bot, "inject 50% packet loss into accounting for 5m"), "holding", 120)
    (second_table,) = set(victim.tables()) - {first_table}
    bot.tap(first, "recover")
    bot.sandbox.until(lambda: bot.drain() or first_table not in victim.tables())
    assert victim.tables() == [second_table]
    assert 38 < peer.loss_to(victim.address, pings=600) < 62
    assert "Recovery: unverified" in bot.reaches(first, "done").text
    bot.reaches(bot.tap(second, "recover"), "done")
    assert victim.tables() == []


@pytest.mark.every_skill
def test_nothing_is_injected_where_the_effect_could_not_be_measured(real_bot, victim):
    victim.add_rules("chain answers { type filter hook input priority filter; udp sport 53 drop; }")
    assert "DNS server does not answer" in real_bot.reaches(confirmed(real_bot, LOSS), "failed").text
    assert victim.tables() == []


@pytest.mark.every_skill
def test_a_loss_that_has_been_taken_away_is_not_reported_as_in_force(real_bot, victim):
    victim.run("""(while sleep 0.1; do
        nft list tables | awk '/muster/ { print "delete", $0 }' | nft -f -
    done) >/dev/null 2>&1 &""")
    assert "Took effect: not shown" in real_bot.reaches(confirmed(real_bot, LOSS), "failed").text


@pytest.mark.every_skill
def test_a_peer_downloads_no_faster_than_the_cap_which_ends_by_itself(real_bot, victim, peer):
    victim.run("head -c 500000 /dev/zero >/tmp/large; httpd -p 8081 -h /tmp")
    before = victim.qdiscs()

    def kbps():
        took = peer.run(f"time -f %e wget -qO /dev/null {victim.address}:8081/large 2>&1")
        return 4000 / max(float(took), 0.01)

    ends_by_itself(real_bot, "cap the bandwidth of accounting at 1 Mbit/s for 40s", lambda: 500 < kbps() < 1050)
    assert kbps() > 5000
    assert (victim.tables(), victim.qdiscs()) == ([], before)


def test_pod_security_baseline_refuses_network_faults_before_the_card(real_bot):
    bot = real_bot
    bot.sandbox.deploy("accounting", replicas=1, namespace=bot.staging)
    core = client.CoreV1Api(config.new_client_from_config(str(bot.sandbox.kubeconfig), persist_config=False))
    core.patch_namespace(bot.staging, {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "baseline"}}})
    bot.say_until(LOSS, lambda said: said.state == "refused")
    for request in (LOSS, DELAY, PARTITION, DNS):
        card = bot.say(request)
        assert card.state == "refused"
        assert re.search("PodSecurity.*baseline.*NET_ADMIN", card.text), card.text


def test_a_pod_on_its_nodes_network_is_refused(practice_bot):
    manifest = deployment("accounting")
    manifest["spec"]["template"]["spec"]["hostNetwork"] = True
    practice_bot.sandbox.create(manifest, practice_bot.staging)
    practice_bot.sandbox.settle("accounting", practice_bot.staging)
    for request in (LOSS, DELAY, PARTITION, DNS):
        card = practice_bot.say(request)
        assert card.state == "refused"
        assert "would hit the whole node" in card.text


def test_the_card_warns_of_both_probes(practice_bot):
    manifest = deployment("accounting")
    manifest["spec"]["template"]["spec"]["containers"][0]["livenessProbe"] = PROBE
    practice_bot.sandbox.create(manifest, practice_bot.staging)
    practice_bot.sandbox.settle("accounting", practice_bot.staging)
    for request in (LOSS, DELAY, PARTITION, DNS):
        text = practice_bot.say(request).text
        assert re.search(r"readiness probe.* 3 s", text), text
        assert re.search(r"liveness probe.* 30 s", text), text
