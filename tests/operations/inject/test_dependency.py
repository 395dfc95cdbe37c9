"""Faults on the way to one dependency. Each real drill is judged by requests that Muster has no part in."""

import pytest

from tests.support.drills import confirmed, ends_by_itself, run_drill
from tests.support.manifests import add_caller
from tests.support.network import Pod

CUT = "cut accounting off from redis for 5m"
ECHO = "httpd -p 8080; httpd -p 8081; exec nc -ll -p 7000 -e cat"


def add_service(bot, name, namespace=None, selects=None, **spec):
    """Its port 80 is the pods' 8080."""
    ports = [{"name": "web", "port": 80, "targetPort": 8080}, {"name": "echo", "port": 7000}]
    spec = {"selector": {"app": selects or name}, "ports": ports} | spec
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec}
    bot.sandbox.create(service, namespace or bot.staging)
    return bot.sandbox.get("Service", name, namespace or bot.staging)["spec"].get("clusterIP")


@pytest.fixture
def caller(real_bot):
    return Pod(real_bot, "accounting")


@pytest.fixture
def redis(real_bot):
    pod = Pod(real_bot, "redis", command=ECHO)
    pod.cluster_ip = add_service(real_bot, "redis")
    return pod


@pytest.mark.every_skill
def test_a_cut_takes_one_service_and_nothing_else_and_ends_by_itself(real_bot, caller, redis):
    other = Pod(real_bot, "peer")
    real_bot.sandbox.until(lambda: caller.reaches("redis", 80))
    caller.run("(while sleep 0.2; do echo; done | nc redis 7000 >/tmp/echoed) >/dev/null 2>&1 &")

    def open_connection_flows():
        before, after = caller.run("wc -l </tmp/echoed; sleep 1; wc -l </tmp/echoed").split()
        return after != before

    def is_cut():
        if caller.reaches("redis", 80):
            return False
        if not seen:
            seen.update(
                endpoint=caller.reaches(redis.address),
                open_connection=open_connection_flows(),
                other_port=caller.reaches(redis.address, 8081),
                other_pod=caller.reaches(other.address),
                dns=caller.resolves(),
                other_caller=other.reaches("redis", 80),
                called_back=redis.reaches(caller.address),
            )
        return True

    seen = {}
    assert open_connection_flows()
    done = ends_by_itself(real_bot, "cut accounting off from redis for 30s", is_cut)
    assert [name for name, works in seen.items() if not works] == ["endpoint", "open_connection"]
    assert "Handshakes unanswered" in done.text
    assert caller.run("nft list tables") == ""
    real_bot.sandbox.until(open_connection_flows)


@pytest.mark.every_skill
@pytest.mark.parametrize("headless", [False, True])
def test_a_cut_follows_a_pod_that_is_replaced_in_another_namespace(real_bot, caller, headless):
    bot, namespace = real_bot, real_bot.sandbox.namespace
    database, port = Pod(bot, "db", namespace, command=ECHO), 8080 if headless else 80
    add_service(bot, "db", namespace, **({"clusterIP": "None"} if headless else {}))
    bot.sandbox.until(lambda: caller.reaches(f"db.{namespace}", port))
    card = bot.reaches(confirmed(bot, f"cut accounting off from db.{namespace}:{port} for 5m"), "holding")
    database.replace()
    bot.sandbox.until(lambda: database.reaches("db", port))
    if headless:
        bot.sandbox.until(lambda: not caller.reaches(database.address), 40)
    assert not caller.reaches(f"db.{namespace}", port)
    bot.reaches(bot.tap(card, "recover"), "done")
    assert caller.reaches(f"db.{namespace}", port)


@pytest.mark.every_skill
@pytest.mark.parametrize("dependency", ["alias", ":80"])
def test_an_external_name_or_a_port_is_cut(real_bot, caller, redis, dependency):
    alias = f"redis.{real_bot.staging}.svc.cluster.local"
    add_service(real_bot, "alias", type="ExternalName", externalName=alias, selector=None)
    real_bot.sandbox.until(lambda: caller.reaches("alias", 80))

    def is_cut():
        assert caller.resolves()
        assert caller.reaches(redis.address, 8081)
        return not caller.reaches("alias", 80)

    run_drill(real_bot, f"cut accounting off from {dependency} for 5m", is_cut)


@pytest.mark.every_skill
def test_every_port_of_an_ipv6_address_is_cut_and_it_can_still_call(real_bot, caller, redis):
    for pod, address in ((caller, "fd00::1"), (redis, "fd00::2")):
        assert pod.run(f"/bin/ip address add {address}/64 dev eth0 nodad 2>&1") == ""

    def is_cut():
        assert caller.reaches(redis.address)
        assert redis.reaches("fd00::1")
        return not (caller.reaches("fd00::2") or caller.reaches("fd00::2", 8081))

    run_drill(real_bot, "cut accounting off from [fd00::2] for 5m", is_cut)


@pytest.mark.every_skill
@pytest.mark.parametrize("meshed", [False, True])
def test_a_loss_takes_its_share_once_and_its_measure_opens_no_connection(real_bot, redis, meshed):
    caller = Pod(real_bot, "accounting", sidecar="istio-proxy" if meshed else None)
    if meshed:
        behind_a_proxy(caller, redis)

    def accepted():
        return int(redis.run("awk '/^Tcp: [0-9]/ { print $7 }' /proc/net/snmp"))

    def loses_about_half():
        # Only the answer to a SYN decides whether a connection is made within a second.
        script = f"for i in $(seq 100); do nc -w 1 {redis.cluster_ip} 80 -e true 2>&1 & done | grep -c 'timed out'"
        lost = int(caller.run(script))
        assert lost < 68
        return lost > 32

    real_bot.sandbox.until(lambda: caller.reaches("redis", 80))
    before = accepted()
    card = real_bot.reaches(confirmed(real_bot, "drop 50% of packets from accounting to redis for 25s"), "holding")
    assert accepted() == before
    assert loses_about_half()
    real_bot.sandbox.until(lambda: real_bot.sandbox.sleep(2) or not caller.tables())
    assert not loses_about_half()
    assert "Recovery: recovered" in real_bot.reaches(card, "done").text


def behind_a_proxy(caller, redis):
    """As a mesh does it: NAT hands the connection to a proxy in the pod, which calls an endpoint."""
    caller.run(f"nc -ll -p 15001 -e nc {redis.address} 8080 >/dev/null 2>&1 &", "istio-proxy")
    redirect = f"ip daddr {redis.cluster_ip} tcp dport 80 redirect to :15001"
    caller.add_rules(f"chain mesh {{ type nat hook output priority -100; {redirect}; }}")


@pytest.mark.every_skill
def test_a_cut_holds_behind_a_proxy_whatever_endpoint_that_calls(real_bot, redis):
    caller = Pod(real_bot, "accounting", sidecar="istio-proxy")
    behind_a_proxy(caller, redis)
    assert "mesh's own fault injection" in real_bot.say("add 200ms latency from accounting to redis").text
    run_drill(real_bot, CUT, lambda: not caller.reaches("redis", 80))


@pytest.mark.every_skill
def test_a_delay_without_netem_says_so_and_leaves_nothing_behind(real_bot, caller, redis):
    if "added" in caller.run("/bin/tc qdisc add dev lo root netem && echo added"):
        pytest.skip("this kernel has netem")
    real_bot.sandbox.until(lambda: caller.reaches("redis", 80))
    before, card = caller.qdiscs(), confirmed(real_bot, "add 200ms latency from accounting to redis for 5m")
    assert "kernel lacks netem" in real_bot.reaches(card, "failed").text
    assert (caller.run("nft list tables"), caller.qdiscs()) == ("", before)


@pytest.mark.every_skill
def test_a_dependency_that_does_not_answer_is_not_reported_as_cut(real_bot, caller, redis):
    redis.add_rules("chain deaf { type filter hook input priority filter; tcp dport 8080 drop; }")
    assert "does not answer on port 80" in real_bot.reaches(confirmed(real_bot, CUT), "failed").text
    assert caller.run("nft list tables") == ""


@pytest.fixture
def shop(practice_bot):
    add_caller(practice_bot.sandbox, "redis", None, practice_bot.staging)
    add_caller(practice_bot.sandbox, "accounting", "redis", practice_bot.staging)
    return practice_bot


@pytest.fixture
def endpoints(shop):
    """The pods of redis, at known addresses of both families."""
    pods = [pod["metadata"] for pod in shop.sandbox.pods("redis", shop.staging)]
    for family, network in (("IPv4", "192.0.2."), ("IPv6", "2001:db8::")):
        listed = [
            {"addresses": [f"{network}{n}"], "targetRef": {"kind": "Pod", "name": pod["name"], "uid": pod["uid"]}}
            for n, pod in enumerate(pods, 1)
        ]
        metadata = {"name": f"redis-{family.lower()}", "labels": {"kubernetes.io/service-name": "redis"}}
        body = {"metadata": metadata, "addressType": family, "ports": [{"port": 6379}], "endpoints": listed}
        shop.sandbox.create({"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice"} | body, shop.staging)
    return pods


def test_the_card_shows_each_address_and_port(shop, endpoints):
    text, service = shop.say(CUT).text, shop.sandbox.get("Service", "redis", shop.staging)
    assert f"redis.{shop.staging}.svc: {service['spec']['clusterIP']}, port 8080" in text
    assert "endpoints: 192.0.2.1, 192.0.2.2, port 6379" in text
    assert "endpoints: 2001:db8::1, 2001:db8::2, port 6379" in text
    assert "do not name" not in text


def test_a_tap_is_void_once_a_pod_of_the_dependency_has_gone(shop, endpoints):
    card = shop.say(CUT)
    shop.sandbox.delete("Pod", endpoints[0]["name"], shop.staging)
    assert shop.tap(card, "confirm").state == "planned"


def test_a_game_day_cuts_its_own_service_off(shop):
    card = shop.say("game day on accounting: kill one pod, then cut it off from redis for 1m, then 80% cpu for 2m")
    assert (card.state, "Dependency cut off → redis for 1 min" in card.text) == ("planned", True), card.text


def test_the_card_warns_if_the_two_may_be_the_wrong_way_round(shop):
    assert "The settings of redis do not name accounting" in shop.say("cut redis off from accounting").text


@pytest.mark.parametrize("text", ["inject a dependency outage into accounting", "cut accounting off from the database"])
def test_a_dependency_that_is_not_named_or_not_known_is_asked_for(shop, text):
    card = shop.say(text)
    assert card.state == "asking"
    assert "→ redis:8080" in shop.tap(card, "redis:8080").text


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("cut accounting off from redis:6379", "It has: 8080/TCP"),
        ("cut accounting off from 192.0.2.1:53", "spares DNS"),
        ("cut accounting off from port 5432", "no host with port 5432"),
        ("inject 80% cpu into accounting → redis", "not aimed at one dependency"),
    ],
)
def test_what_cannot_be_aimed_at_is_refused(shop, text, why):
    card = shop.say(text)
    assert (card.state, why in card.text) == ("refused", True), card.text
