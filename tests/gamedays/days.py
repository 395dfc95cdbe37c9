"""What the tests of game days share."""


def until_between_steps(bot):
    """Work until the first step has ended, and its parent does not know yet."""

    def has_ended():
        while not (ended := (child := bot.task(2)) and child.outcome) and bot.step():
            pass
        return ended

    bot.sandbox.until(has_ended, 120)
    assert bot.task(3) is None
