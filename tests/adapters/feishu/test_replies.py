import json

import httpx
import pytest

from adapters.feishu.api import Sent, read
from bot.model.errors import CardGone, DeliveryError


def failure(status, body, **headers):
    with pytest.raises(DeliveryError) as raised:
        read(
            httpx.Response(
                status, headers=headers, content=body if isinstance(body, bytes) else json.dumps(body).encode()
            ),
            Sent,
            "a message",
        )
    return raised.value


@pytest.mark.parametrize("status", [200, 400])
@pytest.mark.parametrize(("code", "fix"), [(230002, "add the bot"), (99991672, "scopes"), (99991403, "this month")])
def test_what_an_admin_has_to_mend_is_final_and_names_the_fix(status, code, fix):
    error = failure(status, {"code": code, "msg": "hunter2"})
    assert error.permanent
    assert fix in str(error)
    assert "hunter2" not in str(error)


@pytest.mark.parametrize(
    ("status", "code", "reset", "wait"),
    [(429, 99991400, "52", 52), (400, 99991400, "0", 1), (400, 230020, "", 1), (429, 7, "soon", 1)],
)
def test_a_throttled_call_waits_as_long_as_feishu_says(status, code, reset, wait):
    assert failure(status, {"code": code}, **{"x-ogw-ratelimit-reset": reset}).retry_after == wait


@pytest.mark.parametrize("code", [230011, 230031, 230110])
def test_a_recalled_old_or_deleted_card_is_gone(code):
    assert isinstance(failure(400, {"code": code}), CardGone)


@pytest.mark.parametrize(("status", "body"), [(502, b"<html>"), (200, b"\xff"), (200, {"code": 0}), (400, {"code": 7})])
def test_anything_else_is_tried_again(status, body):
    error = failure(status, body)
    assert (type(error), error.permanent, error.retry_after) == (DeliveryError, False, None)
