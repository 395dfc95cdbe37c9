import re
import subprocess
from pathlib import Path

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from bot.runtime.metrics import MetricsCollector

ROOT = Path(__file__).parents[2]
RULES_FILE, CASES_FILE = ROOT / "deploy/prometheus-alerts.yaml", Path(__file__).with_name("alert_cases.yaml")
RULES = yaml.safe_load(RULES_FILE.read_text())["groups"][0]["rules"]
MANUAL = (ROOT / "docs/monitoring.md").read_text(encoding="utf-8")


def promtool(*arguments, **options):
    done = subprocess.run(["promtool", *arguments], capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.alertmanager
def test_prometheus_takes_the_rules_and_each_fires_when_it_should():
    promtool("check", "rules", "--lint-fatal", RULES_FILE)
    promtool("test", "rules", CASES_FILE)
    cases = yaml.safe_load(CASES_FILE.read_text())["tests"]
    assert {case["alert_rule_test"][0]["alertname"] for case in cases} == {rule["alert"] for rule in RULES}


@pytest.mark.alertmanager
def test_prometheus_finds_no_fault_with_a_scrape(practice_bot):
    promtool("check", "metrics", input=MetricsCollector(practice_bot.app).text().decode())


def test_the_rules_and_the_manual_name_only_what_is_exported(practice_bot):
    text = MetricsCollector(practice_bot.app).text().decode()
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    for rule in RULES:
        for name, selector in re.findall(r"(muster_\w+)(?:\{(.*?)\})?", rule["expr"]):
            labels = [sample.labels for sample in samples if sample.name == name]
            assert labels, f"{rule['alert']} names {name}"
            assert set(re.findall(r"\$labels\.(\w+)", str(rule))) <= {"instance", *labels[0]}
            for label, pattern in re.findall(r'(\w+)=~?"(.*?)"', selector):
                assert set(pattern.split("|")) <= {each[label] for each in labels}
    assert set(re.findall(r"`(muster_\w+)`", MANUAL)) == set(re.findall(r"# TYPE (\w+)", text))
    assert set(re.findall(r"`(Muster[A-Z]\w+)`", MANUAL)) == {rule["alert"] for rule in RULES}
