import pytest

from bot.model.card import Chart, Sample, head, sparkline, tail


@pytest.mark.parametrize(
    ("values", "drawn"),
    [
        ((), ""),
        ((3, 3), "CPU ▁▁ 3 m"),
        ((0.123, float("nan"), float("inf"), 9), "CPU ▁█ 0.12–9 m"),
        ((3,) * 31 + (2,) + (3,) * 28, "CPU " + "█" * 10 + "▁" + "█" * 9 + " 2–3 m"),
    ],
)
def test_a_chart_is_one_line_of_bars_that_keeps_a_short_dip(values, drawn):
    samples = tuple(Sample(phase="during", seconds=at, value=value) for at, value in enumerate(values))
    assert sparkline(Chart(label="CPU", unit="m", samples=samples)) == drawn


def utf8(text):
    return len(text.encode())


def test_text_is_cut_by_the_platforms_measure_and_never_inside_a_character():
    assert (head("重启服务", 12, utf8), head("重启服务", 11, utf8)) == ("重启服务", "重启…")


def test_a_log_keeps_its_newest_whole_lines():
    assert tail("first\nsecond\nthird", 12) == "…\nthird"
    assert tail("one long line", 6) == "…line"
