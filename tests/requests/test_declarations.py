"""What the API, the flags and the model's schema rely on in the declared operations and questions."""

import pytest

from bot.model.action import plain_type
from bot.model.intent import Intent
from bot.nlu.reading import Reading
from bot.operations import OPERATIONS
from bot.operations.scale import Scale
from bot.questions import QUESTIONS
from bot.requests.order import SLOTS


@pytest.mark.parametrize("action", [*OPERATIONS.values(), *QUESTIONS.values()], ids=lambda action: action.name)
def test_a_slot_is_described_has_one_type_and_hides_no_field_of_an_intent(action):
    assert action.model_fields.keys().isdisjoint(Intent.model_fields)
    assert action.takes <= Intent.model_fields.keys()
    for name, slot in action.public_slots().items():
        assert (bool(slot.description), plain_type(slot)) == (True, plain_type(SLOTS[name])), name


def test_slots_survive_storing_and_the_parser_whether_it_knows_them_or_not():
    intent = Intent(action="scale", service="cart").but(replicas=0, image="v2")
    stored = Intent.model_validate_json(Reading.of(intent).but(env="prod").model_dump_json())
    assert stored.slots() == {"action": "scale", "service": "cart", "env": "prod", "replicas": 0, "image": "v2"}
    assert (Scale.of(stored).replicas, Scale.of(stored.but(replicas=None)).replicas) == (0, None)
