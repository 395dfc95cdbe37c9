from tests.support.jobs import add_cron_job, job
from tests.support.questions import VIEWER, ask, hide_payments_from_viewers, texts
from tests.support.service_account import confine


def test_each_has_its_last_result_with_the_failures_first(real_bot):
    sandbox = real_bot.sandbox
    report = add_cron_job(sandbox, "report")
    add_cron_job(sandbox, "cleanup", suspend=True)
    for manifest in (job("migrate", "true"), job("import", "sleep 600"), job("report-1", "exit 1", of=report)):
        sandbox.create(manifest)

    def rows():
        return texts(ask(real_bot, "jobs", env="prod"))

    sandbox.until(lambda: rows()[0] == "4 jobs: 1 failed, 1 running")
    _, failed, running, succeeded, suspended = rows()
    leap_day = "on day 29 of each month at 00:00, only in February"
    assert (failed.startswith(f"report ({leap_day}): failed"), "BackoffLimitExceeded" in failed) == (True, True)
    assert (running.startswith("import: running"), succeeded.startswith("migrate: succeeded")) == (True, True)
    assert suspended == f"cleanup ({leap_day}): suspended · has never run"
    assert texts(ask(real_bot, "jobs", grep="MIGR"))[0] == "1 job: 0 failed, 0 running"


def test_what_is_withheld_or_unreadable_is_said(real_bot):
    for name in ("payment-gateway-settle", "cart-expiry"):
        add_cron_job(real_bot.sandbox, name)
    hide_payments_from_viewers(real_bot)
    theirs = " ".join(texts(ask(real_bot, "jobs", VIEWER)))
    assert ("cart-expiry" in theirs, "payment" in theirs, "left out" in theirs) == (True, False, True)
    confine(real_bot, without="cronjobs")
    card = ask(real_bot, "jobs", env="prod")
    assert (card.tone, "forbidden" in texts(card, "warning")[0]) == ("warning", True)
