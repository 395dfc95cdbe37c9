"""The page keeps its person, its box and its links right as the conversation goes on."""

import pytest
from playwright.sync_api import expect

from bot.model.card import Button, Card, Line
from tests.adapters.console.room import plan
from tests.adapters.console.test_page import button, fill_room, said, say, tapped
from tests.support.browser import chromium_page

pytestmark = pytest.mark.browser

ANSWERS = (
    Button(action="choose", label="1 h", value="E7.1"),
    Button(action="answer", label="Answer", value="E7.1", takes_text=True),
    Button(action="reject", label="Cancel", value="E7.1"),
)
QUESTION = plan(state="asking", feedback_hint="Type your answer", buttons=ANSWERS)


def box(page):
    return page.get_by_role("textbox", name="Feedback")


def click(page, name):
    expect(button(page, name)).to_be_enabled()
    with page.expect_response("**/taps"):
        button(page, name).click()


@pytest.mark.parametrize("how", ["Answer", "1 h", "in the room"])
def test_what_was_typed_for_a_question_does_not_go_with_confirm(host, address, page, how):
    host.show("card", QUESTION)
    page.goto(address)
    box(page).fill("45 min")
    if how != "in the room":
        click(page, how)
    host.show("card", plan("E7.2"))
    click(page, "Confirm")
    assert tapped(host)[-1] == ("sre", "confirm", "E7.2", "")


def test_enter_answers_a_question_and_does_not_cancel_it(host, address, page):
    host.show("card", QUESTION)
    page.goto(address)
    box(page).fill("45 min")
    box(page).press("Enter")
    expect(box(page)).to_have_value("")
    assert tapped(host) == [("sre", "answer", "E7.1", "45 min")]


def test_enter_after_a_reason_to_break_glass_neither_rejects_nor_confirms(host, address, page):
    confirm, reject = plan().buttons
    host.show("card", plan(buttons=(confirm.model_copy(update={"takes_text": True}), reject)))
    page.goto(address)
    box(page).fill("orders are failing")
    box(page).press("Enter")
    click(page, "Confirm")
    assert tapped(host) == [("sre", "confirm", "E7.1", "orders are failing")]


def test_a_reload_keeps_the_person(host, address, page):
    page.goto(address)
    page.get_by_role("radio", name="Sam").check()
    page.reload()
    expect(page.get_by_role("radio", name="Sam")).to_be_checked()
    say(page, "whoami")
    expect(page.get_by_role("log")).to_contain_text("whoami")
    assert said(host) == [("dev", "whoami")]


def test_the_page_shows_who_speaks_after_its_person_has_left_the_staff_list(host, address):
    with chromium_page(failing_requests=True) as page:
        page.goto(address)
        page.get_by_role("radio", name="Sam").check()
        host.staff = [person for person in host.staff if person.name != "Sam"]
        expect(page.get_by_role("radio", name="Lin")).to_be_checked()
        expect(page.get_by_role("alert")).to_be_empty()


def test_a_reply_links_to_the_card_that_it_names(host, address, page):
    host.show("card", plan("E7.2"))
    for number in range(12):
        host.show(f"other{number}", plan(f"E{number + 20}.1", task=f"E{number + 20}"))
    host.show("reply", Card(title="Muster", lines=[Line(text="E7.2 is planned by Lin (E20). E99 is gone.")]))
    page.goto(address)
    card, links = page.get_by_role("article", name="E7.2"), page.get_by_role("link")
    expect(links).to_have_text(["E7.2"])
    expect(card).not_to_be_in_viewport()
    links.click()
    expect(card).to_be_in_viewport(ratio=1)
    expect(card).to_be_focused()


def test_an_alert_does_not_take_the_place_of_the_welcome(host, address, page):
    host.show("alert", Card(title="HighErrorRate", reference="INC-21", lines=[Line(text="5xx")] * 30))
    page.goto(address)
    welcome = page.get_by_role("heading", name="What should the cluster do?")
    expect(page.get_by_role("article")).to_be_attached()
    expect(welcome).to_be_in_viewport()
    fill_room(host)
    expect(welcome).to_be_hidden()
    expect(page.get_by_role("article").last).to_be_in_viewport()
