"""Whether a scale is said to be temporary or permanent, where no duration says so."""

from collections.abc import Sequence

from bot.nlu.reading import Reading, ReadingDoubt
from bot.nlu.spans import Span, Words, wording


def with_lifetime(intent: Reading, spans: Sequence[Span], previous: Reading | None) -> Reading:
    if intent.doubt and intent.doubt.partial:
        partial = with_lifetime(intent.doubt.partial, spans, previous)
        return partial if partial.doubt else intent.but(doubt=intent.doubt.model_copy(update={"partial": partial}))
    words = Words(tuple(spans))
    temporary, permanent = words.may_have("temporary"), words.may_have("permanent")
    # As feedback, "make it permanent" gives no value and still changes the plan.
    only_that = intent.action == "none" and words.kinds <= {"filler", "set", "to", "of", "polite", "request", "close"}
    scale = previous if only_that else intent
    if scale is None or scale.action != "scale" or not (temporary or permanent):
        return intent
    if permanent and (temporary or words.has("duration", "not")):
        said = wording(span for span in spans if span.can_be("permanent"))
        return Reading(action="clarify", doubt=ReadingDoubt(kind="conflict", words=said))
    return scale.but(temporary=False, duration_s=None) if permanent else scale.but(temporary=True)
