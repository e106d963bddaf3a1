import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from ops.metrics.catalogue import Metric
from ops.metrics.scraping import Scraper
from tests.support import debian, post

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "ops/deploy/monitoring"
RULES = yaml.safe_load((FOLDER / "alerts.yml").read_text())["groups"][0]["rules"]
CASES = yaml.safe_load((FOLDER / "alerts.test.yml").read_text())["tests"]
DASHBOARD = json.loads((FOLDER / "dashboard.json").read_text())
TARGETS = [target for panel in DASHBOARD["panels"] for target in panel.get("targets", [])]
LABELS = {metric.published_name: set(metric.labels) for metric in Metric}
#: What Prometheus adds.
TARGET_LABELS = {"job", "instance", "pod"}


@pytest.fixture(scope="module")
def promtool():
    # Up to Debian 12 it comes with the server, whose web pages depend on far more than it does.
    program = shutil.which("promtool") or debian.unpacked("promtool", "prometheus", alone=True) / "usr/bin/promtool"

    def run(*arguments, given=b""):
        done = subprocess.run([program, *arguments], cwd=FOLDER, input=given, capture_output=True)
        return "" if done.returncode == 0 else f"exit {done.returncode}: {(done.stdout + done.stderr).decode()}"

    return run


def unknown_words(expression, template=""):
    """The metrics that do not exist, and the labels that none of the expression's metrics has."""
    names = set(re.findall(r"postroom_\w+", expression))
    used = set(re.findall(r'(\w+)[!=]~?=?"', expression)) | set(re.findall(r"{{ ?(?:\$labels\.)?(\w+)", template))
    for listed in re.findall(r"(?:by|without|ignoring) \((.*?)\)", expression):
        used |= set(listed.split(", "))
    return (names - LABELS.keys()) | (used - TARGET_LABELS.union(*(LABELS.get(name, ()) for name in names)))


def test_the_alerts_fire_when_they_should_and_not_before(promtool):
    assert promtool("check", "config", "prometheus.yml") == ""
    assert promtool("test", "rules", "alerts.test.yml") == ""


def test_every_alert_has_a_case_and_a_runbook_entry():
    names = [rule["alert"] for rule in RULES]
    fired = {check["alertname"] for case in CASES for check in case["alert_rule_test"] if check.get("exp_alerts")}
    assert fired == set(names)
    assert re.findall(r"^## (Postroom\w+)$", (ROOT / "docs/runbook.md").read_text(), re.MULTILINE) == names
    assert [rule["annotations"]["runbook"] for rule in RULES] == [f"docs/runbook.md#{name.lower()}" for name in names]


def test_the_rules_their_cases_and_the_dashboard_use_only_metrics_and_labels_that_exist():
    assert unknown_words('postroom_gone + postroom_queue_depth{stage="x"}') == {"postroom_gone", "stage"}
    uses = [(rule["expr"], rule["annotations"]["summary"]) for rule in RULES]
    uses += [(series["series"], "") for case in CASES for series in case["input_series"]]
    uses += [(target["expr"], target["legendFormat"]) for target in TARGETS]
    uses += [(variable["query"], "") for variable in DASHBOARD["templating"]["list"]]
    assert {use: unknown for use in uses if (unknown := unknown_words(*use))} == {}


def test_the_dashboards_queries_parse(promtool, tmp_path):
    rules = [{"record": f"panel:{place}", "expr": target["expr"]} for place, target in enumerate(TARGETS)]
    (tmp_path / "rules.yml").write_text(yaml.safe_dump({"groups": [{"name": "dashboard", "rules": rules}]}))
    assert promtool("check", "rules", tmp_path / "rules.yml") == ""


def test_a_real_page_of_metrics_passes_the_lint(promtool, office, tmp_path):
    office.receive(post.mail())
    office.run(office.due()[0])
    assert promtool("check", "metrics", given=Scraper(office.runtime, f"unix://{tmp_path}/none").scrape()) == ""


def test_the_manual_lists_every_metric():
    listed = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/monitoring.md").read_text(), re.MULTILINE)
    assert {f"postroom_{name}" for name in listed} == LABELS.keys()
