"""What can be known of the Compose file and the manifests with no engine and no cluster."""

import re
import subprocess
from pathlib import Path

import kubernetes_validate
import pytest
import yaml
from sqlalchemy import text

from models.states import Stage
from pipeline.core.errors import Retryable
from pipeline.core.programs import provide
from pipeline.core.settings.load import load_settings, unknown_variables
from pipeline.ledger import sweep
from pipeline.ledger.queues import set_paused
from tests.support import post

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "ops/deploy"
PROCFILE = {
    name.removesuffix(":"): arguments
    for name, _, *arguments in map(str.split, (ROOT / "Procfile").read_text().splitlines())
}
IMAGE_VARIABLES = dict(re.findall(r"(POSTROOM_\w+)=(\S+)", (FOLDER / "Dockerfile").read_text()))
SERVICES = yaml.safe_load((FOLDER / "compose.yaml").read_text())["services"]


@pytest.fixture(scope="module")
def built():
    kustomize = provide("kustomize-5", "kustomize 5.*") / "bin" / "kustomize"
    return list(yaml.load_all(subprocess.check_output([kustomize, "build", FOLDER / "kubernetes"]), yaml.SafeLoader))


def of_kind(built, kind):
    return {each["metadata"]["name"].removeprefix("postroom-"): each for each in built if each["kind"] == kind}


def test_compose_runs_and_probes_each_process_of_the_procfile_after_the_migration():
    ours = {name: service for name, service in SERVICES.items() if service["image"] == "postroom"}
    assert ours.pop("migrate")["command"][0] == "migrate"
    assert {name: service["command"] for name, service in ours.items()} == PROCFILE
    for name, service in ours.items():
        assert service["healthcheck"]["test"] == ["CMD", "postroom", "health", name]
        assert service["depends_on"]["migrate"] == {"condition": "service_completed_successfully"}


def test_the_settings_of_both_deployments_load_and_name_no_unknown_variable(tmp_path):
    example = dict(re.findall(r"^#?(\w+)=(.*)", (FOLDER / "env.example").read_text(), re.MULTILINE))
    variables = IMAGE_VARIABLES | example | SERVICES["web"]["environment"]
    assert unknown_variables(variables) == []
    variables |= {"POSTROOM_HOME": str(tmp_path), "POSTROOM_WEBHOOK_SECRET": "whsec_c2VjcmV0"}
    variables["DATABASE_URL"] = re.sub(r"\${.*}", "password", variables["DATABASE_URL"])
    assert load_settings(variables, file=FOLDER / "postroom.toml").validation.clamd_url == "tcp://clamd:3310"
    settings = load_settings({"POSTROOM_HOME": str(tmp_path)}, file=FOLDER / "kubernetes/postroom.toml")
    assert settings.validation.clamd_url == "tcp://postroom-clamd:3310"


def test_both_scanners_have_the_limits_that_the_manual_asks_for(built):
    manual = re.search(r"```\n(StreamMaxLength.*?)```", (ROOT / "docs/validation.md").read_text(), re.DOTALL)[1]
    asked = {f"CLAMD_CONF_{name}": value for name, value in map(str.split, manual.splitlines())}
    [clamd] = of_kind(built, "Deployment")["clamd"]["spec"]["template"]["spec"]["containers"]
    assert SERVICES["clamd"]["environment"] == {each["name"]: each["value"] for each in clamd["env"]} == asked


def test_the_manifests_fit_the_schemas_of_kubernetes(built):
    # Reading the schemas is dear, and the pools are alike but for their names and sizes.
    alike = {f"postroom-{name}" for name in (*list(Stage)[1:], "graph")}
    own = [each for each in built if "keda.sh" not in each["apiVersion"] and each["metadata"]["name"] not in alike]
    assert {each["kind"] for each in own} == {"ConfigMap", "Deployment", "NetworkPolicy", "Service"}
    for each in own:
        kubernetes_validate.validate(each, "1.33", strict=True)


def test_each_pod_migrates_first_and_probes_the_process_that_it_runs(built):
    deployments = of_kind(built, "Deployment")
    assert deployments.keys() - {"clamd"} == PROCFILE.keys() - {"folder"}
    for name in deployments.keys() - {"clamd"}:
        template = deployments[name]["spec"]["template"]
        [first], [main] = template["spec"]["initContainers"], template["spec"]["containers"]
        assert (first["args"][0], main["args"]) == ("migrate", PROCFILE[name])
        assert first["image"] == main["image"] != "postroom"
        assert first["volumeMounts"] == main["volumeMounts"]
        assert template["metadata"]["labels"]["app.kubernetes.io/component"] == name
        assert "--live" in main["livenessProbe"]["exec"]["command"][-1]
        assert template["spec"]["enableServiceLinks"] is False


def test_each_service_leads_to_the_port_on_which_its_process_listens(built):
    expected = {"clamd": "3310", "lmtp": "2424", "sweeper": IMAGE_VARIABLES["POSTROOM_METRICS_PORT"]}
    expected |= {name: IMAGE_VARIABLES[f"POSTROOM_{name.upper()}_PORT"] for name in ("web", "flower")}
    for name, service in of_kind(built, "Service").items():
        template = of_kind(built, "Deployment")[name]["spec"]["template"]
        [port] = template["spec"]["containers"][0]["ports"]
        assert service["spec"]["selector"] == template["metadata"]["labels"]
        assert port == {"name": service["spec"]["ports"][0]["targetPort"], "containerPort": int(expected.pop(name))}
    assert expected == {}


def test_each_queues_scaler_counts_only_the_work_that_more_pods_could_do(built, office):
    scalers = of_kind(built, "ScaledObject")
    assert scalers.keys() == set(Stage)
    queries = {name: scaler["spec"]["triggers"][0]["metadata"]["query"] for name, scaler in scalers.items()}
    for name, scaler in scalers.items():
        assert scaler["spec"]["scaleTargetRef"] == {"name": f"postroom-{name}"}
        assert "replicas" not in of_kind(built, "Deployment")[name]["spec"]
        assert queries[name] == queries["ingestion"].replace("ingestion", name)

    def demand():
        sweep.publish_due(office.runtime.ledger)
        return {name: count for name, query in queries.items() if (count := office.query(text(query))[0][0])}

    def wait_long(*_):
        raise Retryable("disk_full", "no room", retry_after=3000)

    office.configure("[ledger]\nbatch_size = 2")
    for number in range(6):
        office.receive(post.mail(f"Mail {number}"))
    assert demand() == {"ingestion": 6}
    office.run(office.due()[0], wait_long)
    assert demand() == {"ingestion": 5}
    office.execute(text("UPDATE jobs SET stage = 'validation', lane = 'ocr', published_at = NULL"))
    assert demand() == {"validation": 2}
    with office.engine.begin() as connection:
        set_paused(connection, Stage.VALIDATION, True)
    assert demand() == {}
