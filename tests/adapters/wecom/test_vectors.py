from urllib.parse import parse_qsl

import pytest

from adapters.wecom.webhook import Cipher
from bot.model.chat import WebRequest
from tests.support.wecom_bench import VECTORS

CRYPTO = VECTORS["crypto"]


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=[case["name"] for case in cases])


@each(CRYPTO["cases"])
def test_known_ciphertexts_are_read_and_reproduced(case, monkeypatch):
    cipher = Cipher(CRYPTO["token"], CRYPTO["encoding_aes_key"], case["receive_id"])
    monkeypatch.setattr("secrets.token_bytes", lambda _: case["random16"].encode())
    assert cipher.verifies(case["msg_signature"], case["timestamp"], case["nonce"], case["encrypt"])
    assert cipher.decrypt(case["encrypt"]).decode() == case["plaintext"]
    assert cipher.encrypt(case["plaintext"].encode()) == case["encrypt"]


def test_the_sample_that_tencent_publishes_is_read():
    case = VECTORS["published_url_verification"]
    cipher = Cipher(case["token"], case["encoding_aes_key"], case["receive_id"])
    assert cipher.verifies(case["msg_signature"], case["timestamp"], case["nonce"], case["echostr"])
    assert cipher.decrypt(case["echostr"]).decode() == case["plaintext"]


@each(VECTORS["must_reject"]["cases"])
def test_what_was_tampered_with_or_is_for_another_receiver_is_refused(case, chat, host):
    host.time = int(case["timestamp"])
    query = {key: case[key] for key in ("msg_signature", "timestamp", "nonce")}
    response = chat.handle(WebRequest("POST", "", {}, f'{{"encrypt": "{case["encrypt"]}"}}'.encode(), query))
    assert response.status == (401 if case["wechatpy_error"] == "InvalidSignatureException" else 400)
    assert host.messages == []


def test_the_check_of_the_address_gets_the_bare_plaintext(chat):
    case = CRYPTO["cases"][0]
    response = chat.handle(WebRequest("GET", "", {}, query=dict(parse_qsl(case["query_string"]))))
    assert (response.status, response.body.decode()) == (200, case["plaintext"])
