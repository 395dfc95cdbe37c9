import json
import socket
import sqlite3
import threading
import time
from contextlib import closing

import pytest
from redis import Redis

from bot.cli.doctor.findings import DoctorCheck, Finding, as_text, run_together
from bot.runtime.embedded_redis import EmbeddedRedis
from bot.runtime.permissions import permissions_of
from bot.store.database import Store
from tests.adapters.chat.conftest import PAIRS, workspace_of
from tests.cli.conftest import Report, run
from tests.support.fake_model import KEY, FakeModel, Status
from tests.support.postgres import running_postgres
from tests.support.process import free_port
from tests.support.prometheus import answering

STEPS = ("east/shop read", "east/shop operate", "east/shop drill")


def withhold(api_server, *steps, but=()):
    lacking = [each for each in permissions_of(*steps) if each.name not in but]
    api_server.withheld = {("shop", each.verb, each.resource) for each in lacking}


def migrated(install):
    (install.folder / "data").mkdir()
    with closing(Store(f"sqlite:///{install.folder}/data/muster.db", time.time)) as store:
        store.migrate()
    return install.folder / "data" / "muster.db"


def dump(database):
    with closing(sqlite3.connect(database)) as connection:
        return list(connection.iterdump())


def test_before_the_first_start_nothing_fails_and_nothing_is_made(install):
    report = install.doctor()
    assert report.statuses("store", "queue", *STEPS, "chat console", "listen", "skills") == ["ok"] * 8
    assert report.statuses("workers", "east nodes", "metrics", "fault image", "model") == ["off"] * 5
    assert sorted(each.name for each in install.folder.iterdir()) == ["kubeconfig", "muster.yaml"]


def test_a_store_at_rest_is_left_exactly_as_it_was(install):
    before = dump(database := migrated(install))
    report = install.doctor()
    assert (report["store"]["status"], report["workers"]["detail"]) == ("ok", "Muster is not running")
    assert dump(database) == before


def test_a_store_that_is_newer_damaged_or_cannot_be_made_fails(install):
    with closing(sqlite3.connect(database := migrated(install))) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = 'later'")
    assert "newer Muster" in install.doctor()["store"]["detail"]
    database.write_text("not a database" * 100)
    assert install.doctor().statuses("store", "workers") == ["failed", "unknown"]
    assert install.doctor(data_dir="kubeconfig/data").failed == ["store"]


def test_servers_that_are_away_fail_and_keep_their_passwords(install):
    address = f"muster:hunter2@127.0.0.1:{free_port()}"
    urls = {"database_url": f"postgresql://{address}/muster", "redis_url": f"redis://{address}"}
    report = install.doctor(east={"prometheus_url": f"http://{address}"}, **urls)
    assert (report.failed, report["workers"]["status"]) == (["store", "queue", "east metrics"], "unknown")
    assert "hunter2" not in report.output


def test_a_redis_that_answers_but_takes_no_writes_fails(install):
    with closing(EmbeddedRedis()) as embedded, Redis.from_url(embedded.url) as redis:
        embedded.keep_running()
        assert install.doctor(redis_url=embedded.url).failed == []
        redis.config_set("min-replicas-to-write", 1)
        assert install.doctor(redis_url=embedded.url).failed == ["queue"]


def test_a_port_that_something_else_has_taken_fails(install):
    with socket.create_server(("127.0.0.1", 0)) as other:
        assert install.doctor(listen=other.getsockname()[1]).failed == ["listen"]


def test_a_skill_that_would_be_left_out_fails(install):
    assert install.doctor(skills="mine").failed == ["skills"]
    (install.folder / "mine/pod-cpu").mkdir(parents=True)
    (install.folder / "mine/pod-cpu/SKILL.md").write_text("---\nname: [\n---\n")
    assert "pod-cpu/SKILL.md: line 2" in install.doctor(skills="mine")["skills"]["detail"]


def test_each_game_day_has_to_load(install):
    assert install.doctor(game_days="days").failed == ["game days"]
    (install.folder / "days").mkdir()
    (install.folder / "days/good.yaml").write_text("hypothesis: Nobody notices.\nsteps: [kill one cart pod]")
    assert install.doctor(game_days="days")["game days"]["detail"] == "good"
    (install.folder / "days/Bad One.yml").write_text("steps: []")
    detail = install.doctor(game_days="days")["game days"]["detail"]
    assert ("a name has only" in detail, "hypothesis: this key is required" in detail) == (True, True)


def test_an_adaptation_that_applies_to_no_skill_fails(install):
    rule = "- {skills: [pod-*, pod-memroy], when: true, second_person: true, why: {en: a, zh: a}}"
    (install.folder / "mine").mkdir()
    (install.folder / "mine/adaptations.yaml").write_text(rule)
    assert "no skill is called pod-memroy" in install.doctor(policies="mine")["policies"]["detail"]


def test_a_service_has_to_be_some_workload(practice_bot):
    def finding(name):
        practice_bot.write_config(chat={"console": {}}, admin_channel=None, services={name: {"team": "shop"}})
        result = run("doctor", "--json", "--config", practice_bot.file)
        return Report(result.stdout, result.exit_code)["services"]

    practice_bot.sandbox.deploy("cart")
    assert finding("cart")["status"] == "ok"
    assert finding("crat")["detail"] == "no listed namespace has crat; did you mean cart?"


@pytest.mark.postgres
def test_an_empty_postgresql_is_not_migrated_and_a_user_who_could_not_is_told(install):
    import psycopg

    with running_postgres() as server:
        url = server.new_database()
        assert install.doctor(database_url=url).statuses("store", "workers") == ["ok", "off"]
        with psycopg.connect(url.replace("+psycopg", ""), autocommit=True) as connection:
            assert connection.execute("SELECT * FROM pg_tables WHERE schemaname = 'public'").fetchall() == []
            connection.execute("CREATE USER guest; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
        assert "GRANT CREATE" in install.doctor(database_url=url.replace("muster@", "guest@"))["store"]["fix"]


def test_a_stopped_muster_with_a_change_in_force_is_a_failure(practice_bot):
    for name in practice_bot.app.site.services:
        practice_bot.sandbox.deploy(name)
    practice_bot.run("scale payment-gateway to 3 for 1h", until="holding")
    practice_bot.write_config(chat={"console": {}}, admin_channel=None)
    result = run("doctor", "--json", "--config", practice_bot.file)
    report = Report(result.stdout, result.exit_code)
    assert report.failed == ["workers"]
    assert "undo E1" in report["workers"]["detail"]


# `read` has them too.
SHARED = ["list endpointslices.discovery.k8s.io", "get persistentvolumeclaims", "list persistentvolumeclaims"]
# Both `operate` and `drill` have them.
FOR_REPAIRS_TOO = ["patch services", "create pods/eviction", "delete pods"]


@pytest.mark.parametrize(
    ("steps", "but", "expected"),
    [
        (["drill"], [*SHARED, *FOR_REPAIRS_TOO], ["ok", "ok", "off"]),
        (["operate", "drill"], SHARED, ["ok", "off", "off"]),
        (["operate", "drill"], [*SHARED, "create events"], ["ok", "off", "off"]),
        (["operate", "drill"], [*SHARED, "patch deployments.apps"], ["ok", "failed", "off"]),
        (["operate"], FOR_REPAIRS_TOO, ["ok", "failed", "ok"]),
        (["read", "operate", "drill"], [], ["failed", "off", "off"]),
    ],
)
def test_a_step_left_out_whole_is_a_choice_and_half_of_one_a_failure(install, api_server, steps, but, expected):
    withhold(api_server, *steps, but=but)
    assert install.doctor().statuses(*STEPS) == expected


def test_roles_from_before_the_cache_pass_and_are_told_what_to_add(install, api_server):
    api_server.withheld = {("shop", "watch", "pods"), ("shop", "list", "jobs")}
    report = install.doctor(east={"namespaces": ["shop"]})
    finding = report["east/shop read"]
    assert (report.failed, finding["status"], finding["missing"]) == ([], "off", ["watch pods", "list jobs.batch"])
    assert "with no cache, and a diagnosis cannot check everything" in finding["detail"]
    assert "deploy/role.yaml" in finding["fix"]


def test_a_missing_right_is_named_with_its_namespace_and_its_fix(install, api_server):
    api_server.withheld = {("shop", "patch", "pods/ephemeralcontainers")}
    report = install.doctor(east={"namespaces": ["shop", "cms"]})
    assert report.failed == ["east/shop drill"]
    assert report["east/shop drill"]["missing"] == ["patch pods/ephemeralcontainers"]
    assert "access.namespaces.shop=drill" in report["east/shop drill"]["fix"]


def test_a_cluster_that_is_away_leaves_its_rights_unknown(install, api_server):
    api_server.available = False
    report = install.doctor()
    assert report.statuses("cluster east", "east rights", "queue") == ["failed", "unknown", "ok"]
    assert not set(STEPS) & set(report)


def test_an_engine_needs_its_resources_and_its_rights_and_the_image_is_not_run_unasked(install, api_server):
    api_server.withheld = {("shop", "delete", "dnschaos")}
    report = install.doctor(faults={"engine": "chaosmesh", "image": "example/faults:1"})
    assert report.failed == ["east chaosmesh", "east/shop chaosmesh rights"]
    assert report["east/shop chaosmesh rights"]["missing"] == ["delete dnschaos.chaos-mesh.org"]
    assert report["east fault image"]["status"] == "unknown"
    assert install.doctor(faults={"engine": "litmus"}).failed == ["configuration"]


def test_a_probe_without_the_rights_is_unknown(install, api_server):
    api_server.withheld = {("shop", "delete", "pods")}
    probed = install.doctor("--probe-image", faults={"image": "example/faults:1"})["east fault image"]
    assert (probed["status"], "delete pods" in probed["detail"]) == ("unknown", True)


def test_each_bound_has_to_give_a_number(install):
    def answer(request):
        result = [] if "mistyped" in request.body else [{"value": [0, "1"]}]
        return 200, json.dumps({"status": "success", "data": {"resultType": "vector", "result": result}})

    halt = [{"name": name, "query": name, "max": 2} for name in ("errors", "mistyped")]
    unasked = install.doctor(services={"cart": {"halt": halt}})
    assert unasked.failed == ["services", "cart halt: errors", "cart halt: mistyped"]
    with answering(answer) as address:
        report = install.doctor(east={"prometheus_url": f"http://{address}"}, services={"cart": {"halt": halt}})
    assert report.failed == ["services", "cart halt: mistyped"]
    assert report.statuses("east metrics", "cart halt: errors") == ["ok", "ok"]


def test_each_model_is_asked_as_muster_would_ask_it(install):
    with FakeModel() as fake:
        fake.answers({"action": "help"}, model="good")
        fake.answers(Status(400, "response_format json_schema"), {"action": "help"}, model="plain")
        fake.answers(Status(401, f"bad key {KEY}"), model="locked")
        fake.answers(Status(429), model="busy")
        names = ("good", "plain", "locked", "busy", "absent")
        report = install.doctor(llm={"models": [fake.settings(name, timeout=8) for name in names]})
    assert report.statuses(*(f"model {name}" for name in names)) == ["ok", "ok", "failed", "unknown", "failed"]
    assert "api_key" in report["model locked"]["fix"]
    assert KEY not in report.output


@pytest.mark.platforms
@pytest.mark.parametrize(("platform", "mode"), PAIRS)
def test_a_platforms_keys_are_tried_with_no_post_and_no_socket(install, platform, mode):
    def statuses(**changed):
        report = install.doctor(chat={platform: workspace.settings | changed})
        assert "wrong-secret" not in report.output
        return [each["status"] for each in report.all if each["check"] == f"chat {platform}"]

    secrets = {"slack": ["bot_token", "app_token"], "feishu": ["app_secret"], "dingtalk": ["client_secret"]}
    with workspace_of(platform)(mode, time.time) as workspace:
        all_provable = mode == "socket" and platform != "dingtalk"
        assert statuses() == (["unknown"] if platform == "wecom" else ["ok"] if all_provable else ["ok", "unknown"])
        for key in workspace.settings.keys() & secrets.get(platform, ()):
            assert statuses(**{key: "wrong-secret"}) == ["failed"]
        assert (workspace.connections(), workspace.seen()) == (0, [])


def test_a_file_that_does_not_load_is_a_failure_in_the_same_form(install):
    assert "UNSET_TOKEN" in install.doctor(redis_url="${UNSET_TOKEN}")["configuration"]["detail"]
    keyless = install.doctor(chat={"slack": {}, "console": {}})
    assert keyless.failed == ["chat slack"]
    assert "bot_token - this key is required" in keyless["chat slack"]["detail"]
    missing = run("doctor", "--config", install.folder / "none.yaml")
    assert (missing.exit_code, "muster init" in missing.stdout) == (1, True)


def test_checks_run_side_by_side_and_one_that_hangs_or_breaks_is_unknown():
    both, never = threading.Barrier(2), threading.Event()

    def meets():
        both.wait(30)
        yield Finding("meets", "ok", "")

    def hangs():
        never.wait(30)
        yield Finding("hangs", "ok", "")

    checks = [DoctorCheck("meets", meets, 60)] * 2 + [
        DoctorCheck("hangs", hangs, 0.01),
        DoctorCheck("breaks", lambda: 1 / 0, 60),
    ]
    assert [each.status for each in run_together(checks)] == ["ok", "ok", "unknown", "unknown"]
    never.set()


def test_what_a_server_says_cannot_steer_the_terminal_or_pose_as_a_finding():
    assert as_text([Finding("a", "failed", "no\x1b[2J\nok  b  token=abc")]) == "FAILED   a  no ok b token=[redacted]"


def test_without_the_right_to_create_pods_drills_work_and_have_no_probe(install, api_server):
    api_server.withheld = {("shop", "create", "pods")}
    finding = install.doctor()[STEPS[-1]]
    assert (finding["status"], "works, but drills have no probe" in finding["detail"]) == ("off", True)
