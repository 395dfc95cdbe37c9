from datetime import UTC, datetime, timedelta
from importlib.resources import files

import pytest

from bot.model.message import Conversation, Sender, Tap
from bot.requests.receive import Receiver
from tests.support.rig import ADMIN, ADMINS_CHANNEL, DEVELOPER, LEAD, OTHER_ADMIN, STAFF, STRANGER, VIEWER

GATEWAY = "payment-gateway"
DEFAULT_RULES = files("policies").joinpath("rules.csv").read_text()


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy(GATEWAY, replicas=4)
    practice_bot.sandbox.deploy("accounting", namespace=practice_bot.staging)
    return practice_bot


def freeze(bot, scope="envs: prod"):
    now = datetime.fromtimestamp(bot.sandbox.now(), UTC)
    window = f"from: {now - timedelta(hours=1):%F %R}, until: {now + timedelta(hours=5):%F %R}, timezone: UTC"
    bot.set_policy("freezes.yaml", f"- {{name: 大促封网, {window}, {scope}}}")


def without(staff_id):
    return [person for person in STAFF if person["id"] != staff_id]


def test_a_viewer_is_refused_with_the_rule_and_whom_to_ask(bot):
    card = bot.say("restart accounting", VIEWER)
    assert card.state == "refused"
    assert "your roles (viewer) do not allow it. Ask On-call (E1001)" in card.text


def test_a_developer_changes_staging_alone(bot):
    bot.run("scale accounting to 3", user=DEVELOPER)
    assert bot.replicas("accounting", bot.staging) == 3


def test_a_developers_prod_request_waits_for_someone_with_the_right(bot):
    card = bot.say("scale payment-gateway to 5", DEVELOPER)
    assert "Who can confirm: On-call (E1001), Payments lead (E1002), Second on-call (E1005)" in card.text
    for user in (DEVELOPER, VIEWER, STRANGER):
        assert bot.tap(card, "confirm", user).state == "planned"
        assert bot.whispered(user)
    assert "confirmed by Payments lead" in bot.reaches(bot.tap(card, "confirm", LEAD), "done").text


def test_a_tech_lead_confirms_only_their_own_teams_services_in_prod(bot):
    bot.sandbox.deploy("cart")
    assert bot.tap(bot.say("restart cart", LEAD), "confirm", LEAD).state == "planned"


@pytest.mark.parametrize(("size", "second_person"), [(0, True), (1, True), (2, False)])
def test_removing_more_than_half_in_prod_takes_a_second_person(bot, size, second_person):
    card = bot.tap(bot.say(f"scale payment-gateway to {size}"), "confirm")
    assert (card.state == "planned") == second_person


def test_whoever_amends_a_plan_is_not_its_second_person(bot):
    card = bot.tap(bot.say("scale payment-gateway to 0"), "reject", OTHER_ADMIN, "make it 1")
    for author in (ADMIN, OTHER_ADMIN):
        assert bot.tap(card, "confirm", author).state == "planned"
    bot.reaches(bot.tap(card, "confirm", LEAD), "done")


def test_a_second_account_is_not_a_second_person(bot):
    card = bot.say("scale payment-gateway to 0")
    elsewhere = {"sender": Sender(user_id="oncall"), "conversation": Conversation(platform="console", channel="room")}
    Receiver(bot.app).tap(Tap(key="1", action="confirm", value=card.buttons[0]["value"], **elsewhere))
    bot.drain()
    assert "someone else has to" in bot.audit(kind="tap")[-1]["refused"]
    assert bot.replicas() == 4


def test_the_replica_limit_binds_an_admin_and_names_itself(bot):
    assert bot.say("scale payment-gateway to 50").state == "planned"
    card = bot.say("scale payment-gateway to 51")
    assert card.state == "refused"
    assert "limit of 50 (max_replicas)" in card.text


@pytest.mark.parametrize(
    "text", ["restart coredns in kube-system", "kubectl -n kube-system rollout restart deploy/payment-gateway"]
)
def test_a_namespace_that_is_not_listed_is_refused(bot, text):
    bot.sandbox.deploy("coredns", namespace="kube-system")
    card = bot.say(text)
    assert card.state == "refused"
    assert "kube-system is not one" in card.text


def test_ending_a_temporary_change_takes_the_right(bot):
    card = bot.run("scale payment-gateway to 5 for 1h", until="holding", user=DEVELOPER, confirmer=LEAD)
    for button in ("recover", "extend", "keep"):
        assert bot.tap(card, button, DEVELOPER).text == card.text


def test_prolonging_takes_the_second_person_that_the_change_took(bot):
    card = bot.run("scale payment-gateway to 0 for 10m", until="holding", confirmer=OTHER_ADMIN)
    for button in ("extend", "keep"):
        assert bot.tap(card, button, ADMIN).text == card.text
    bot.reaches(bot.tap(card, "recover", ADMIN), "done")


def test_an_extension_stays_within_the_limit(bot):
    bot.run("scale payment-gateway to 5 for 1h", until="holding")
    assert "outside the limits" in bot.say("extend E1 168h").text


def test_a_freeze_refuses_by_name_and_only_where_it_applies(bot):
    freeze(bot)
    card = bot.say("restart payment-gateway", LEAD)
    assert card.state == "refused"
    assert "大促封网" in card.text
    assert bot.say("restart accounting", LEAD).state == "planned"


def test_an_admin_breaks_glass_with_a_reason_that_is_announced_and_audited(bot):
    freeze(bot)
    card = bot.say("scale payment-gateway to 6")
    assert bot.tap(card, "confirm", LEAD, "I am sure").state == "planned"
    assert bot.tap(card, "confirm").state == "planned"
    bot.reaches(bot.tap(card, "confirm", feedback="checkout is down, INC-9"), "done")
    assert "checkout is down, INC-9" in bot.slack.shown(ADMINS_CHANNEL)[-1].text
    assert [(entry["staff"], entry["reason"]) for entry in bot.audit(kind="break-glass")] == [
        ("E1001", "checkout is down, INC-9")
    ]


def test_glass_can_be_broken_by_typing(bot):
    freeze(bot)
    card = bot.say("scale payment-gateway to 6")
    bot.say("confirm E1.1 break glass: checkout is down, INC-9")
    assert "broke glass during a freeze: checkout is down, INC-9" in bot.reaches(card, "done").text


@pytest.mark.parametrize(
    "text",
    [
        "scale payment-gateway to 6, break glass: orders are failing",
        "紧急破例：scale payment-gateway to 6, orders are failing",
    ],
)
def test_the_reason_to_break_glass_can_come_with_the_request(bot, text):
    freeze(bot)
    assert bot.say(text, LEAD).state == "refused"
    bot.run(text)
    assert [entry["reason"] for entry in bot.audit(kind="break-glass")] == ["orders are failing"]


def test_nobody_breaks_glass_for_a_drill(bot):
    freeze(bot, "services: accounting")
    assert "No drill runs in a freeze" in bot.say("kill one accounting pod").text


def test_a_freeze_that_begins_after_the_card_still_stops_it(bot):
    of_lead, of_admin = bot.say("restart payment-gateway", LEAD), bot.say("restart payment-gateway")
    freeze(bot)
    assert bot.tap(of_lead, "confirm", LEAD).state == "refused"
    assert "break glass" in bot.tap(of_admin, "confirm").text
    assert bot.audit(kind="write") == []


def test_the_worker_checks_again_before_its_first_write(bot):
    card = bot.say("scale payment-gateway to 6", LEAD)
    bot.deliver(bot.slack.tap(card, "confirm", LEAD))
    freeze(bot)
    assert (bot.now_showing(card).state, bot.replicas()) == ("refused", 4)


def test_an_undo_that_is_due_is_held_back_by_nothing(bot):
    card = bot.run("scale payment-gateway to 6 for 60s", until="holding", user=LEAD)
    freeze(bot)
    assert bot.tap(card, "recover", LEAD).state == "holding"
    bot.write_config(staff=without("E1002"))
    bot.reload()
    bot.reaches(card, "done")
    assert bot.replicas() == 4


def test_removing_someone_stops_their_open_cards(bot):
    theirs, other = bot.say("scale payment-gateway to 5", DEVELOPER), bot.say("restart accounting")
    bot.write_config(staff=without("E1003"))
    bot.reload()
    assert (bot.now_showing(theirs).state, bot.now_showing(other).state) == ("refused", "planned")
    bot.tap(theirs, "confirm")
    assert bot.replicas() == 4


def test_a_new_deny_is_in_force_without_a_restart_and_is_named(bot):
    card = bot.say("restart accounting")
    bot.set_policy("rules.csv", f"{DEFAULT_RULES}p, *, staging, *, *, *, restart, deny\n")
    assert bot.tap(card, "confirm").state == "planned"
    assert "denied by “*, staging, *, *, *, restart, deny”" in bot.say("restart accounting", DEVELOPER).text


def test_a_bad_policy_leaves_the_last_good_one_and_tells_the_admins_once(bot):
    bot.set_policy("limits.yaml", "max_replicas: 5")
    bot.set_policy("limits.yaml", "max_replicas: lots")
    bot.reload()
    (notice,) = bot.slack.shown(ADMINS_CHANNEL)
    assert "limits.yaml: line 1: max_replicas" in notice.text
    assert "limit of 5 " in bot.say("scale payment-gateway to 6").text


def test_a_file_that_is_still_being_written_is_not_loaded(bot):
    guard = bot.app.guard
    for length in (10, 20, 30):
        (bot.folder / "policies" / "limits.yaml").write_text("max_replicas: 5".ljust(length))
        bot.rulebook.reload_if_changed(bot.app)
    assert bot.app.guard is guard


def test_the_pace_is_limited_for_each_person_but_a_drill_can_always_be_ended(bot):
    drill = bot.run("inject 50% cpu into accounting for 5m", until="holding", user=DEVELOPER)
    answers = [bot.say("whoami", VIEWER) for _ in range(32)]
    assert "E1004" in answers[29].text
    assert "more than 30 requests" in answers[30].text
    assert answers[31] is None
    assert "E1001" in bot.say("whoami").text
    bot.say("recover E1", VIEWER)
    bot.reaches(drill, "done")
    bot.sandbox.sleep(60)
    assert "E1004" in bot.say("whoami", VIEWER).text


def test_the_record_tells_who_asked_who_confirmed_and_what_was_written(bot):
    card = bot.say("scale payment-gateway to 5 for 30s", DEVELOPER)
    bot.tap(card, "confirm", STRANGER)
    bot.tap(card, "confirm", DEVELOPER)
    bot.reaches(bot.tap(card, "confirm", LEAD), "done")
    entries = bot.audit()
    assert [(entry["kind"], entry["staff"]) for entry in entries] == [
        ("request", "E1003"),
        ("verdict", "E1003"),
        ("tap", f"slack:{STRANGER}"),
        ("tap", "E1003"),
        ("tap", "E1002"),
        ("write", "E1002"),
        ("undo", "muster"),
        ("outcome", "muster"),
    ]
    assert entries[0]["text"] == "scale payment-gateway to 5 for 30s"
    assert (entries[5]["before"], entries[5]["after"]) == ({"spec.replicas": 4}, {"spec.replicas": 5})
    assert (entries[6]["before"], entries[6]["after"]) == ({"spec.replicas": 5}, {"spec.replicas": 4})


def test_a_secret_that_someone_pastes_is_never_stored(bot):
    bot.tap(bot.say("restart accounting"), "reject", feedback="not with token=abc123")
    bot.say("why does token=abc123 fail?")
    assert bot.audit(kind="request")[-1]["text"] == "why does token=[redacted] fail?"
    assert b"abc123" not in b"".join(file.read_bytes() for file in (bot.folder / "data").iterdir())


@pytest.mark.parametrize("size", [0, 1])
def test_a_cut_that_took_two_people_is_not_made_permanent_by_one(bot, size):
    bot.run(f"scale payment-gateway to {size} for 60s", until="holding", confirmer=OTHER_ADMIN)
    assert bot.tap(bot.say(f"scale payment-gateway to {size}"), "confirm").state == "planned"
    bot.wait(70)
    assert bot.replicas() == 4


@pytest.mark.parametrize("change", [{"namespaces": ["other"]}, {"env": "prod"}])
def test_a_card_from_before_its_cluster_was_reconfigured_runs_nothing(bot, change):
    card = bot.say("scale accounting to 0", DEVELOPER)
    bot.config["clusters"]["staging"] |= change
    bot.start()
    assert bot.tap(card, "confirm", DEVELOPER).state == "refused"


def test_a_first_write_that_had_to_wait_is_judged_again(bot):
    card = bot.say("scale payment-gateway to 6")
    bot.deliver(bot.slack.tap(card, "confirm"))
    bot.step("task")
    with bot.sandbox.outage():
        freeze(bot)
    assert "大促封网" in bot.reaches(card, "failed").text
    assert bot.replicas() == 4


@pytest.mark.parametrize("text", ["tasks", "abort the drill", "restart", "restart payment-gatway", "help"])
def test_someone_who_may_not_see_prod_learns_none_of_its_names(bot, text):
    bot.run("scale payment-gateway to 5 for 1h", until="holding")
    bot.set_policy("rules.csv", f"{DEFAULT_RULES}p, staff:E1004, prod, *, *, *, *, deny")
    assert GATEWAY not in bot.say(text, VIEWER).text
