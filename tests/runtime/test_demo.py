"""`muster demo` in a real browser, at phone width."""

import re
from importlib.resources import files

import pytest
import yaml
from playwright.sync_api import expect

from tests.support.browser import chromium_page
from tests.support.process import Running

pytestmark = pytest.mark.browser

SCALE = "帮我把华东生产集群的 payment-gateway 服务临时扩容到 20 个副本，持续 1 小时"
DRILL = "给 cms-demo 命名空间的 accounting 服务注入 CPU 压力 80%，持续 5 分钟"


@pytest.fixture
def room(tmp_path):
    with Running(tmp_path, "demo") as demo, chromium_page() as page:
        page.goto(demo.address())
        expect.set_options(timeout=45_000)
        yield page


def send(room, text):
    room.get_by_role("textbox", name="Message").fill(text)
    room.get_by_role("button", name="Send", exact=True).click()


def reaches(room, state, task="E1"):
    card = room.locator(f'article[data-task="{task}"]')
    expect(card).to_have_attribute("data-state", state)
    return card


def test_a_developer_asks_for_a_temporary_scale_and_an_sre_confirms_it(room):
    room.get_by_role("radio", name="Developer").check()
    room.get_by_role("button", name=SCALE, exact=True).first.click()
    card = reaches(room, "planned")
    expect(card).to_contain_text("6 → 20")
    expect(card).to_contain_text("simulated")
    card.get_by_role("button", name="确认").click()
    expect(room.get_by_text("Only visible to you")).to_be_visible()
    room.get_by_role("radio", name="SRE admin").check()
    card.get_by_role("button", name="确认").click()
    expect(reaches(room, "holding")).to_contain_text("20/20")
    card.get_by_role("button", name="立即恢复").click()
    expect(reaches(room, "done")).to_contain_text("6/6")


def test_a_cpu_drill_draws_its_metric_and_recovers(room):
    room.get_by_role("button", name=DRILL, exact=True).first.click()
    reaches(room, "planned").get_by_role("button", name="确认").click()
    card = reaches(room, "holding")
    expect(card.get_by_role("img", name=re.compile("CPU"))).to_be_visible()
    card.get_by_role("button", name="立即恢复").click()
    expect(reaches(room, "done")).to_contain_text("恢复已验证")


def test_every_example_gets_a_real_answer(room):
    examples = yaml.safe_load(files("bot.runtime").joinpath("demo.yaml").read_bytes())["chat"]["console"]["examples"]
    count = 1  # the alert
    for example in examples:
        send(room, example)
        count += 2 if "wishlist" in example else 1  # a diagnosis sends its log lines apart
        expect(room.get_by_role("article")).to_have_count(count)
    expect(room.locator('article[data-state="planned"]')).to_have_count(7)
    expect(room.locator('article[data-state="asking"]')).to_have_count(1)
    expect(room.get_by_role("log")).to_contain_text("CrashLoopBackOff")
    expect(room.get_by_role("log")).to_contain_text("its dependency stock has no ready pod")
    expect(room.get_by_role("group", name="Log lines").last).to_contain_text("[redacted]")


def test_an_alert_brings_what_worked_before_and_resolves_once_that_is_done(room):
    alert = room.get_by_role("article", name=re.compile("INC-21"))
    expect(alert).to_contain_text("payment-gateway:2.13.4 → payment-gateway:2.14.0")
    expect(alert).to_contain_text("rollback worked 3/4 (the other was a connection leak, INC-14)")
    expect(alert).to_contain_text("synthetic")
    alert.get_by_role("button", name="Try rollback").click()
    card = reaches(room, "planned")
    expect(alert).to_have_attribute("data-tone", "bad")
    card.get_by_role("button", name="Confirm").click()
    reaches(room, "done")
    expect(alert).to_contain_text("Resolved at")
    alert.get_by_role("button", name="E1 worked").click()
    expect(alert).to_contain_text("Tried: rollback E1 · worked")
