"""What counts as an error in a log, and which host it is about."""

import pytest

from bot.diagnosis.addresses import Setting, addresses_in, unresolved_in
from bot.diagnosis.error_lines import is_error


@pytest.mark.parametrize(
    "line",
    [
        "ERROR could not reserve stock",
        '{"level":"error","msg":"authorize"}',
        "java.lang.IllegalStateException: closed",
        "WARN retrying: connection refused",
        "wget: server returned error: HTTP/1.1 503 Service Unavailable",
        "INFO POST /pay 500 12ms",
        '10.0.0.1 - - "GET /cart HTTP/1.1" 502 157',
        "调用库存服务失败",
        "E0102 13:00:00.000001       1 reflector.go:138] cannot sync",
        '{"level":50,"msg":"charge"}',
        '{"msg":"cannot render INFO page","level":"critical"}',
        "2027-01-02T13:00:00.000Z\terror\tcharge\tdeclined",
        "fail: Shop.Orders[0]",
        "INFO stock returned 503 for sku 7",
    ],
)
def test_errors(line):
    assert is_error(line)


@pytest.mark.parametrize(
    "line",
    [
        "INFO error budget is 99.9%",
        "batch done: errors=0 failed=0",
        "12 passed, 0 failed",
        "GET /error 200 503ms",
        "WARN the cache is stale",
        "ERROR status=404 no such coupon",
        "connection timeout=30",
        "I0102 13:00:00.000001       1 leaderelection.go:250] failed to acquire lease",
        '{"level":30,"msg":"payment failed"}',
        '{"msg":"done","error":""}',
        "INFO query returned 500 rows",
        "http: TLS handshake error from 10.0.0.7:41234: read: connection reset by peer",
        "对账完成 成功=128 失败=0 错误数: 0",
    ],
)
def test_not_errors(line):
    assert not is_error(line)


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        ("postgres://app:[redacted]@orders-db.data:5432/orders", ["orders-db.data:5432"]),
        ("kafka-0.kafka:9092,kafka-1.kafka:9092", ["kafka-0.kafka:9092", "kafka-1.kafka:9092"]),
        ("Connection refused: stock/10.0.0.7:8080", ["stock:8080"]),
        ("until nc -z -w 2 redis 6379; do sleep 1; done", ["redis"]),
        ("http://localhost:8080 at main.go:57, 12:30", []),
    ],
)
def test_addresses(text, addresses):
    assert list(map(str, addresses_in(text))) == addresses


@pytest.mark.parametrize(
    ("key", "value", "addresses"),
    [
        ("DSN", "app:12345@tcp(db:3306)/shop", ["db:3306"]),
        ("DB_PASSWORD", "abc:1234", []),
        ("BASIC_AUTH", "admin:12345", []),
        ("DATABASE_URL", "postgres://app:p@ss@db:5432/shop", ["db:5432"]),
        ("AUTH_URL", "http://auth:80", ["auth:80"]),
    ],
)
def test_no_part_of_a_password_is_an_address(key, value, addresses):
    assert list(map(str, Setting(key, value).addresses)) == addresses


def test_a_bare_name_is_a_host_only_under_a_name_that_says_so():
    assert [bool(Setting(key, "redis").addresses) for key in ("CACHE_HOST", "CACHE_KIND")] == [True, False]


@pytest.mark.parametrize(
    "line",
    [
        "wget: bad address 'stock:8080'",
        "dial tcp: lookup stock on 10.96.0.10:53: no such host",
        "java.net.UnknownHostException: stock",
        'could not translate host name "stock" to address',
        'host not found in upstream "stock"',
    ],
)
def test_the_name_that_did_not_resolve(line):
    assert unresolved_in(line).host == "stock"
