import pytest
from playwright.sync_api import expect

from adapters.console.chat import ConsoleChat
from bot.model.card import Button, Card, Line, Stage
from tests.adapters.console.room import EXAMPLES, chart, plan, serving
from tests.support.browser import chromium_page

pytestmark = pytest.mark.browser


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def composer(page):
    return page.get_by_role("textbox", name="Message")


def say(page, text):
    composer(page).fill(text)
    composer(page).press("Enter")


def said(host):
    return [(message.sender.user_id, message.text) for message in host.entries.values()]


def tapped(host):
    return [(tap.sender.user_id, tap.action, tap.value, tap.feedback) for tap in host.taps.values()]


def fill_room(host):
    for number in range(12):
        host.show(f"old{number}", plan(f"E{number + 20}.1"))


def test_an_example_is_sent_with_one_click_and_ends_the_welcome(host, address, page):
    page.goto(address)
    welcome = page.get_by_role("heading", name="What should the cluster do?")
    expect(welcome).to_be_visible()
    button(page, EXAMPLES[0]).click()
    expect(page.get_by_role("log")).to_contain_text(EXAMPLES[0])
    expect(welcome).to_be_hidden()
    assert said(host) == [("sre", EXAMPLES[0])]


def test_the_examples_stay_within_reach_in_a_full_room(host, address, page):
    fill_room(host)
    page.goto(address)
    expect(button(page, EXAMPLES[0])).to_be_in_viewport()
    button(page, "Show all examples").click()
    expect(button(page, EXAMPLES[-1])).to_be_in_viewport()


def test_enter_sends_as_the_chosen_person_but_not_while_an_input_method_is_composing(host, address, page):
    page.goto(address)
    page.get_by_role("radio", name="Sam Developer").check()
    composer(page).fill("kuo rong")
    composer(page).dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    expect(composer(page)).to_have_value("kuo rong")
    say(page, "扩容")
    expect(page.get_by_role("log")).to_contain_text("扩容")
    assert said(host) == [("dev", "扩容")]


def test_a_double_click_on_confirm_is_one_tap(host, address, page):
    host.show("card", plan())
    page.goto(address)
    with page.expect_response("**/taps"):
        button(page, "Confirm").dblclick()
    expect(button(page, "Confirm")).to_be_enabled()
    assert tapped(host) == [("sre", "confirm", "E7.1", "")]


def test_enter_in_the_feedback_rejects_with_that_text_and_does_nothing_without_one(host, address, page):
    host.show("card", plan())
    page.goto(address)
    feedback = page.get_by_role("textbox", name="Feedback")
    feedback.press("Enter")
    feedback.fill("太多了，改成 3 个")
    feedback.press("Enter")
    expect(feedback).to_have_value("")
    assert tapped(host) == [("sre", "reject", "E7.1", "太多了，改成 3 个")]


def test_half_typed_feedback_and_its_focus_outlive_an_update(host, address, page):
    host.show("card", plan())
    page.goto(address)
    feedback = page.get_by_role("textbox", name="Feedback")
    feedback.fill("make it")
    host.show("card", plan("E7.2"))
    expect(page.get_by_role("article", name="E7.2")).to_be_visible()
    expect(feedback).to_be_focused()
    expect(feedback).to_have_value("make it")


def test_a_press_that_began_on_one_revision_does_not_confirm_the_next(host, address, page):
    host.show("card", plan())
    page.goto(address)
    button(page, "Confirm").hover()
    page.mouse.down()
    host.show("card", plan("E7.2"))
    expect(page.get_by_role("article", name="E7.2")).to_be_focused()
    expect(button(page, "Confirm")).to_be_enabled()
    page.mouse.up()
    page.keyboard.press("Enter")
    with page.expect_response("**/taps"):
        button(page, "Reject").click()
    assert tapped(host) == [("sre", "reject", "E7.2", "")]


def test_a_press_is_not_lost_when_the_chart_grows_under_it(host, address, page):
    host.show("card", plan(chart=chart(before=[10, 12])))
    page.goto(address)
    expect(button(page, "Confirm")).to_be_enabled()
    button(page, "Confirm").hover()
    page.mouse.down()
    host.show("card", plan(chart=chart(before=[10, 12], during=[400])))
    expect(page.get_by_role("img", name="CPU: before 10–12 m, during 400 m")).to_be_visible()
    with page.expect_response("**/taps"):
        page.mouse.up()
    assert tapped(host) == [("sre", "confirm", "E7.1", "")]


@pytest.mark.parametrize(
    ("values", "figures"),
    [([2, 1], ["0", "1", "2"]), ([12, 402.5], ["0", "200", "400", "600"]), ([0], ["0", "1"])],
)
def test_a_chart_has_round_figures_on_its_axis(host, address, page, values, figures):
    host.show("card", plan(chart=chart(before=values)))
    page.goto(address)
    expect(page.locator(".tick text")).to_have_text(figures)


def test_the_room_follows_new_cards_only_for_a_reader_at_the_bottom(host, address, page):
    fill_room(host)
    page.goto(address)
    expect(page.get_by_role("article").last).to_be_in_viewport()
    host.show("new", plan("E50.1"))
    expect(page.get_by_role("article", name="E50.1")).to_be_in_viewport(ratio=1)
    page.get_by_role("article").first.scroll_into_view_if_needed()
    host.show("newer", plan("E51.1"))
    expect(button(page, "New messages ↓")).to_be_visible()
    expect(page.get_by_role("article").first).to_be_in_viewport()
    button(page, "New messages ↓").click()
    expect(page.get_by_role("article", name="E51.1")).to_be_in_viewport(ratio=1)


def test_a_private_card_is_marked_and_leaves_with_its_person(host, address, page):
    host.show("logs", Card(title="Logs", excerpt="started"), private_to="sre")
    page.goto(address)
    expect(page.get_by_text("Only visible to you")).to_be_visible()
    page.get_by_role("radio", name="Sam").check()
    expect(page.get_by_role("article")).to_have_count(0)


def test_hostile_text_stays_text_and_nothing_overflows_a_phone(host, address, page):
    text = "<u onclick=alert(1)>&amp;</u>" + "W" * 90
    host.staff = [person.model_copy(update={"name": text}) for person in host.staff]
    card = Card(
        title=text,
        reference=text,
        lines=[Line(text=text, style="warning")],
        excerpt=text,
        chart=chart(text, text, before=[1, 2]),
        stages=[Stage(label=text, status="active")],
        feedback_hint=text,
        buttons=[Button(action="choose", label=text, value=text)],
    )
    host.show("card", card)
    page.goto(address)
    expect(page.get_by_role("article").get_by_text(text)).to_have_count(8)
    say(page, text)
    expect(page.locator(".bubble")).to_have_text(text)
    expect(page.locator("u")).to_have_count(0)
    too_wide = "nodes => nodes.filter(node => node.scrollWidth > node.clientWidth).map(node => node.outerHTML)"
    assert page.locator("html, #scroller, .card").evaluate_all(too_wide) == []


def test_the_page_speaks_the_language_of_the_browser(address):
    with chromium_page(locale="zh-CN") as page:
        page.goto(address)
        expect(page.get_by_role("radio", name="Sam 开发")).to_be_attached()
        expect(button(page, "发送")).to_be_visible()


def test_a_message_whose_answer_was_lost_is_kept_and_counts_once_when_sent_again(host, address):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    with chromium_page(failing_requests=True) as page:
        page.route("**/messages", lose_the_answer, times=1)
        page.goto(address)
        expect(page.get_by_role("radio", name="Lin")).to_be_checked()
        say(page, "restart accounting")
        expect(page.get_by_role("alert")).to_contain_text("may not have arrived")
        expect(composer(page)).to_have_value("restart accounting")
        button(page, "Send").click()
        expect(page.get_by_role("alert")).to_be_empty()
    assert said(host) == [("sre", "restart accounting")]


def test_a_notice_comes_and_goes_with_the_store_and_stays_when_the_server_is_gone(host, chat):
    with chromium_page(failing_requests=True) as page:
        with serving(chat) as address:
            host.store_is_up = False
            page.goto(address)
            expect(page.get_by_role("alert")).to_contain_text("cannot reach its database")
            host.store_is_up = True
            expect(page.get_by_role("alert")).to_be_empty()
        expect(page.get_by_role("alert")).to_contain_text("not answering")


def test_an_old_address_says_so_and_the_new_one_works_in_the_same_tab(host, address):
    earlier = ConsoleChat(ConsoleChat.Settings(), host)
    with chromium_page(failing_requests=True) as page:
        page.goto(earlier.entrance(address.partition("/console")[0]))
        expect(page.get_by_role("alert")).to_contain_text("no longer good")
        page.goto(address)
        expect(page.get_by_role("radio", name="Lin")).to_be_checked()


def test_a_staff_list_without_console_accounts_is_pointed_out(host, address, page):
    host.staff = host.staff[:1]
    page.goto(address)
    expect(page.get_by_role("alert")).to_contain_text("no one to speak as")
