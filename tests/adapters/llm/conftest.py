import pytest

from tests.support.fake_model import FakeModel


@pytest.fixture
def model():
    with FakeModel() as fake:
        yield fake


@pytest.fixture
def bot(practice_bot, model):
    """With the models `first` and `second`, and cart in prod."""

    def use(first=None, **limits):
        chain = [model.settings("first", **first or {}), model.settings("second")]
        practice_bot.start(llm={"models": chain, **limits})
        practice_bot.back_offs = []
        practice_bot.app.models.sleep = practice_bot.back_offs.append

    practice_bot.sandbox.deploy("cart")
    practice_bot.use_models = use
    use()
    return practice_bot
