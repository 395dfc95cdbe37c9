import pytest

from bot.model.drill_result import DrillResult, Trial
from tests.resilience.shop import NOW


def drill(held, days_ago=0, fault="pod-cpu", **slots):
    return DrillResult(Trial(fault=fault, **slots), held, NOW - days_ago * 86400, 1)


@pytest.mark.parametrize(
    ("results", "score"),
    [
        ([drill("yes")], 70),
        ([drill("yes", 45)], 65),
        ([drill("yes", 91)], 60),
        ([drill("no")], 40),
        ([drill("no", 45)], 50),
        ([drill("unknown")], 60),
        ([drill("yes", duration_s=60)], 70),
        ([drill("yes", duration_s=59)], 60),
        ([drill("no", duration_s=5)], 40),
        ([drill("no", 9, duration_s=60), drill("yes", duration_s=5)], 42),
        ([drill("yes", 9, duration_s=60), drill("yes", duration_s=5)], 69),
        ([drill("yes"), drill("yes", 1, percent=50)], 70),
        ([drill("yes", 9), drill("unknown")], 69),
        ([drill("no", 9), drill("unknown")], 42),
        ([drill("yes", 9, percent=100), drill("no", percent=50)], 40),
        ([drill("no", 9, percent=80), drill("yes", percent=80)], 70),
        ([drill("no", 9, percent=80), drill("yes", percent=10)], 42),
        ([drill("no", 9, bandwidth_kbps=100), drill("yes", bandwidth_kbps=9000)], 42),
        ([drill("no", 9, bandwidth_kbps=100), drill("yes", bandwidth_kbps=50)], 70),
        ([drill("no", 9), drill("yes", container="log-shipper")], 42),
        ([drill("no", 9, pods=2), drill("yes")], 42),
        ([drill("no", 9), drill("yes", pods=1)], 70),
        ([drill("no", 9), drill("yes", fault="pod-kill")], 52),
        ([drill("yes", fault=f"fault-{n}") for n in range(7)], 100),
        ([drill("no"), *(drill("yes", fault=f"fault-{n}") for n in range(7))], 80),
        ([drill("no", fault=f"fault-{n}") for n in range(7)], 0),
    ],
)
def test_the_score_of_a_sound_workload_by_its_drills(shop, results, score):
    assert shop.assessed(results).score == score


@pytest.mark.parametrize(
    ("aim", "held", "score"),
    [
        ("shop-redis", "yes", 70),
        ("redis", "yes", 70),
        ("shop-redis.shop.svc.cluster.local:8080", "yes", 70),
        (":8080", "yes", 70),
        ("shop-redis", "no", 40),
        ("shop-redis", "unknown", 55),
        ("shop-redis:9121", "yes", 65),
    ],
)
def test_a_dependency_is_drilled_once_a_fault_on_it_has_had_a_verdict(shop, aim, held, score):
    shop.calls("redis")
    assert shop.assessed([drill(held, fault="dependency-cut", dependency=aim)]).score == score


def test_two_names_of_one_dependency_are_one_drill(shop):
    shop.calls("redis")
    cuts = [
        drill(held, ago, "dependency-cut", dependency=aim)
        for held, ago, aim in (("yes", 1, "redis"), ("no", 0, ":8080"))
    ]
    assert shop.assessed(cuts).score == 40
