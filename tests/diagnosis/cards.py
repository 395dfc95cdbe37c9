"""Asks for a diagnosis, and checks its card."""


def ask(shop, name, *user):
    return shop.say(f"what is wrong with {name}?", *user)


def require(card, cause, *words):
    assert (card.cause, [each for each in words if each not in card.text]) == (cause, []), card.text
    assert card.text.startswith("✅") == (cause == "healthy"), card.text


def condition(body, name):
    return next(each for each in body["status"]["conditions"] if each["type"] == name)
