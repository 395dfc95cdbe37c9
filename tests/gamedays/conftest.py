import json

import pytest

from tests.support.prometheus import answering


@pytest.fixture
def bot(practice_bot):
    """With cart and stock in staging, payment-gateway in prod, and a folder for game days."""
    bot = practice_bot
    bot.sandbox.deploy("cart", replicas=4, namespace=bot.staging)
    bot.sandbox.deploy("stock", namespace=bot.staging)
    bot.sandbox.deploy("payment-gateway", replicas=4)
    (bot.folder / "days").mkdir()
    bot.start(game_days="days")

    def task(number):
        with bot.app.store.read() as tx:
            return tx.tasks.get(number)

    bot.task = task
    bot.begin = lambda text, **who: bot.tap(bot.say(text), "confirm", **who)
    bot.writes = lambda: [(entry["task"], entry["step"]) for entry in bot.audit(kind="write")]
    return bot


@pytest.fixture
def errors(bot):
    """The values that Prometheus gives for cart's bound."""
    values = [0.01]

    def query(_request):
        result = [{"metric": {}, "value": [0, str(value)]} for value in values]
        return 200, json.dumps({"status": "success", "data": {"resultType": "vector", "result": result}})

    with answering(query) as address:
        bot.config["clusters"]["staging"]["prometheus_url"] = f"http://{address}"
        bot.start(services={"cart": {"halt": [{"name": "error ratio", "query": "errors", "max": 0.05}]}})
        yield values
