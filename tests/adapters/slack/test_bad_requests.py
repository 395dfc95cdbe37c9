import json
import logging
from functools import reduce
from operator import getitem
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.model.chat import WebRequest

VECTORS = json.loads(Path(__file__).with_name("vectors.json").read_text(encoding="utf-8"))["requests"]
WRONG_VALUES = [None, True, 7, "", "id", "\x00", "\ud800", [], ["id"], [{}], {}, {"id": []}]
MISSING = object()

seeded = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
keys = st.sampled_from(
    ["type", "event", "actions", "action_id", "command", "user", "team", "view", "authorizations", "response_urls"]
)
kinds = st.sampled_from(["event_callback", "block_actions", "url_verification", "message", "view_submission"])
trees = st.recursive(
    kinds | st.sampled_from(WRONG_VALUES) | st.floats(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=8,
)


def decoded(body):
    return json.loads(body if body.startswith("{") else dict(parse_qsl(body))["payload"])


def paths(tree):
    children = tree.items() if isinstance(tree, dict) else enumerate(tree) if isinstance(tree, list) else ()
    for key, child in children:
        yield (key,)
        if key != "blocks":
            yield from ((key, *rest) for rest in paths(child))


def spoiled(body, path, value):
    tree = decoded(body)
    parent = reduce(getitem, path[:-1], tree)
    if value is MISSING:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return json.dumps(tree) if body.startswith("{") else urlencode({"payload": json.dumps(tree)})


@pytest.mark.parametrize("header", ["x-slack-signature", "x-slack-request-timestamp"])
@pytest.mark.parametrize("value", [MISSING, "", "v0=é", "nan", "9" * 400])
def test_a_missing_or_odd_signature_header_gets_401(deliver, slack, host, header, value):
    signed = slack.mention("status")
    del signed.headers[header]
    if value is not MISSING:
        signed.headers[header] = value
    assert deliver(signed).status == 401
    assert not host.messages


@pytest.mark.parametrize("body", [b"{", b"\xff", b"ssl_check=1"])
def test_the_signature_is_checked_before_the_body_is_read(deliver, slack, body):
    assert deliver(slack.sign(body, secret="another")).status == 401


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"{}",
        b"[]",
        b'{"type": "\xff"}',
        b'{"type": "url_verification"}',
        b'{"type": "event_callback"}',
        pytest.param(b'{"a":' * 5000, id="deep"),
        b"payload=%5B%5D",
        b"command=/muster&text=status",
        b"command=/muster&user_id=U1&channel_id=C1&trigger_id=1&text=%FF",
    ],
)
def test_a_signed_but_malformed_body_gets_400(deliver, slack, body):
    assert deliver(slack.sign(body)).status == 400


@pytest.mark.parametrize("value", [MISSING, None, 7, [], "\x00"])
@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("dm", ("event", "user")),
        ("dm", ("event", "text")),
        ("dm", ("event", "ts")),
        ("dm", ("authorizations",)),
        ("click_reject_with_feedback", ("user", "id")),
        ("click_reject_with_feedback", ("container", "channel_id")),
        ("click_reject_with_feedback", ("actions",)),
    ],
)
def test_a_needed_field_that_is_missing_or_wrong_gets_400(deliver, slack, host, name, path, value):
    assert deliver(slack.sign(spoiled(VECTORS[name]["body"], path, value))).status == 400
    assert host.messages == host.taps == []


@pytest.mark.parametrize("name", [name for name in VECTORS if name != "slash_command"])
def test_no_wrong_value_at_any_depth_gives_a_server_error(deliver, slack, name):
    body = VECTORS[name]["body"]
    for path in paths(decoded(body)):
        for value in (MISSING, *WRONG_VALUES):
            assert deliver(slack.sign(spoiled(body, path, value))).status in (200, 400), (path, value)


@settings(seeded, max_examples=200)
@given(kind=kinds, tree=st.dictionaries(keys, trees, max_size=4), raw=st.binary(max_size=40))
def test_no_signed_body_gives_a_server_error(deliver, slack, kind, tree, raw):
    form = urlencode({key: json.dumps(value).strip('"') for key, value in {"type": kind, **tree}.items()})
    for body in (raw, form, json.dumps(tree), json.dumps(tree | {"type": kind})):
        assert deliver(slack.sign(body)).status in (200, 400)


def test_no_request_body_reaches_a_log(deliver, slack, host, caplog):
    caplog.set_level(logging.DEBUG)
    marker = "hunter2"
    requests = [
        slack.mention(marker),
        slack.mention(marker, ts=marker),
        slack.mention(marker, type=marker),
        slack.sign(marker, secret="another"),
    ]
    assert [deliver(signed).status for signed in requests] == [200, 400, 200, 401]
    host.error = RuntimeError(marker)
    assert deliver(slack.command(marker)).status == 500
    assert "RuntimeError" in caplog.text
    assert marker not in caplog.text


def test_only_a_post_to_the_mount_itself_is_taken(chat, slack):
    body, headers = slack.mention("status")
    assert chat.handle(WebRequest("GET", "", headers, body)).status == 405
    assert chat.handle(WebRequest("POST", "/other", headers, body)).status == 404
