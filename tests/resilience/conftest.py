import pytest

from bot.diagnosis.examiner import Examiner
from bot.model.intent import Intent
from bot.resilience.ranking import rank
from bot.resilience.score import assess
from tests.resilience.shop import Shop
from tests.support.recording import replayed
from tests.support.rig import Pipeline


@pytest.fixture
def shop(tmp_path):
    """Its objects can be changed until they are asked about."""
    shop = Shop()
    with replayed(shop, tmp_path) as sandbox:
        bot = Pipeline(sandbox, tmp_path, {"console": {}}, admin_channel=None)
        app = bot.app

        def examiner():
            return Examiner(app.site, app.fleet, app.store, app.now())

        def assessed(results=()):
            target = app.fleet.locate(Intent(action="status", service="shop-checkout"), None)
            return assess(examiner().snapshot(target), results)

        shop.assessed, shop.ranked, shop.english = assessed, lambda: rank(examiner(), app.site.places), app.locale("en")
        yield shop
        bot.close()
