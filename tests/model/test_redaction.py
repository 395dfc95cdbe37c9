import pytest

from bot.model.redaction import MASK, redact

SECRET = "s3cr3tV4lue"
KEY_LINES = f"{SECRET:A<64}\n{SECRET:B<64}\n{SECRET}==\n"


@pytest.mark.parametrize(
    "text",
    [
        f"postgres://app:{SECRET}@db:5432/orders",
        f"redis://:{SECRET}@cache",
        f"amqp://app:p@ss/{SECRET}@mq",
        f"app:{SECRET}@tcp(db:3306)/orders",
        f"Authorization: Basic {SECRET}",
        f'{{"authorization": "Bearer {SECRET}"}}',
        f"sent bearer {SECRET}",
        f"Set-Cookie: sid={SECRET}; Path=/",
        f"jwt eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{SECRET}",
        f"LTAI5t{SECRET}abc",
        f"ghp_{SECRET}{SECRET}",
        f"xoxb-1234-{SECRET}{SECRET}",
        f"https://hooks.slack.com/services/T0/B0/{SECRET}",
        f"https://bucket/x?X-Amz-Signature={SECRET}&a=1",
        f"password={SECRET}",
        f"DB_PASS={SECRET}",
        f"AWS_SECRET_ACCESS_KEY = {SECRET}",
        f"SECRET_KEY_BASE: {SECRET}",
        f'{{"clientSecret":"two words {SECRET}"}}',
        f'{{"msg":"{{\\"api_key\\":\\"{SECRET}\\"}}"}}',
        f"{{'token': '{SECRET}'}}",
        f"mysql --password {SECRET} orders",
        f"密码：{SECRET}",
        f"\x1b[36mpassword\x1b[0m={SECRET}",
        f"-----BEGIN RSA PRIVATE KEY-----\n{KEY_LINES}-----END RSA PRIVATE KEY-----",
        f"-----BEGIN PRIVATE KEY-----\n{KEY_LINES}",
        f"{KEY_LINES}-----END PRIVATE KEY-----\nstarted",
    ],
)
def test_a_secret_is_taken_out_and_a_second_pass_changes_nothing(text):
    redacted = redact(text)
    assert SECRET not in redacted
    assert MASK in redacted
    assert redact(redacted) == redacted


def test_an_aws_key_id_is_taken_out():
    assert redact("using AKIA" + "ABCDEFGH12345678.") == f"using {MASK}."


@pytest.mark.parametrize(
    "text",
    [
        "scale token-service to 3 for 1h, INC-4821",
        "registry.example.com:5000/shop/cart@sha256:0f1e2d3c",
        "http://cart:8080/health took 12 ms",
        "the password was wrong; 3 tests passed: 0 failed",
        "task-runner-with-a-very-long-name is ready",
        "PROD · prod-east/shop · cart: 2/2 ready",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text
