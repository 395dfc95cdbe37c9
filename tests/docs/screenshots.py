"""Takes the pictures of the guides from `muster demo`: python -m tests.docs.screenshots"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.docs.pages import ROOT
from tests.support.browser import chromium_page
from tests.support.process import Running

SENTENCES = {
    "en": ("why is order-export crashing", "scale checkout to 6 for 1h", "80% cpu on accounting for 2m"),
    "zh": ("order-export 咋回事", "checkout 扩容到 6 个，持续 1 小时", "给 accounting 注入 CPU 80%，持续 2 分钟"),
}
CONFIRM = {"en": "Confirm", "zh": "确认"}


def take(language):
    viewport = {"width": 390, "height": 1100}
    with (
        tempfile.TemporaryDirectory() as folder,
        Running(Path(folder), "demo") as demo,
        chromium_page(viewport=viewport, device_scale_factor=2) as page,
    ):

        def ask(text):
            cards = page.get_by_role("article")
            count = cards.count()
            page.get_by_role("textbox", name="Message").fill(text)
            page.get_by_role("button", name="Send", exact=True).click()
            expect(cards.nth(count)).to_be_visible()
            return cards.nth(count)

        def save(card, name):
            card.screenshot(path=ROOT / f"docs/images/{name}.{language}.png", animations="disabled")

        def confirm(card):
            card.get_by_role("button", name=CONFIRM[language]).click()
            expect(card).to_have_attribute("data-state", "holding")
            expect(card.get_by_role("button").first).to_be_enabled()

        page.goto(demo.address())
        expect.set_options(timeout=60_000)
        expect(page.get_by_role("article")).to_contain_text("INC-17")
        question, change, drill = SENTENCES[language]
        save(ask(question), "diagnosis")
        expect(page.get_by_text("Only visible to you")).to_be_visible()  # the log, which follows it
        save(card := ask(change), "plan")
        confirm(card)
        save(card, "holding")
        confirm(card := ask(drill))
        save(card, "drill")
        if language == "en":
            (card := ask("game day cart-basics")).get_by_role("button", name=CONFIRM[language]).click()
            expect(card).to_have_attribute("data-state", "done", timeout=180_000)
            save(card, "game-day")


if __name__ == "__main__":
    for language in SENTENCES:
        take(language)
