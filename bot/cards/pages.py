"""Writes what is handed over as a file: a page of HTML that needs nothing else, and JUnit XML."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, select_autoescape

from bot.model.card import Chart

CHART_WIDTH, CHART_HEIGHT = 640, 160
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def render(package: str, template: str, /, **values: object) -> str:
    """Fill in one of the package's `templates`. In HTML and SVG every value is escaped."""
    return _environment(package).get_template(template).render(values)


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("bot.cards")]),
        autoescape=select_autoescape(["html", "svg"]),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"points_of": _points, "width": CHART_WIDTH, "height": CHART_HEIGHT}
    return environment


def _points(chart: Chart) -> list[tuple[float, float, str]]:
    """Scale the samples to the chart, from zero up, so that a small change looks small."""
    first, highest = chart.samples[0].seconds, max(sample.value for sample in chart.samples) or 1
    span = (chart.samples[-1].seconds - first) or 1
    return [
        (CHART_WIDTH * (sample.seconds - first) / span, CHART_HEIGHT * (1 - sample.value / highest), sample.phase)
        for sample in chart.samples
    ]


class JUnitCase(NamedTuple):
    name: str
    result: Literal["passed", "failure", "error", "skipped"] = "passed"
    message: str = ""
    text: str = ""
    seconds: float | None = None


def junit(suite_name: str, class_name: str, cases: Sequence[JUnitCase], seconds: float) -> str:
    def count(result: str) -> str:
        return str(sum(case.result == result for case in cases))

    totals = {"tests": str(len(cases)), "failures": count("failure"), "errors": count("error"), "time": str(seconds)}
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name=suite_name, skipped=count("skipped"))
    for case in cases:
        time = {} if case.seconds is None else {"time": str(case.seconds)}
        test = ElementTree.SubElement(suite, "testcase", time, classname=class_name, name=case.name)
        if case.result != "passed":
            ElementTree.SubElement(test, case.result, message=case.message).text = case.text
        elif case.text:
            ElementTree.SubElement(test, "system-out").text = case.text
    ElementTree.indent(root)
    return _NOT_IN_XML.sub(" ", ElementTree.tostring(root, encoding="unicode", xml_declaration=True)) + "\n"
