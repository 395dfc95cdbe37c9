import subprocess

from tests.api.served import VIEWER, serving
from tests.support.process import MUSTER

# That a valid request is accepted cannot be checked: the schema does not know which fields an action takes.
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,"
    "negative_data_rejection,ignored_auth"
)


def test_generated_calls_get_only_the_answers_that_the_document_promises(tmp_path):
    """As a viewer, and with cards that expire at once, so that every event stream ends."""
    with serving(tmp_path, card_lifetime="2s") as served:
        served.http(VIEWER).post("/requests", json={"intent": {"action": "restart", "service": served.workload()}})
        options = f"--checks {CHECKS} --seed 1 --max-examples 10 --phases examples,fuzzing --generation-database none"
        fuzzing = subprocess.run(
            [
                MUSTER.with_name("schemathesis"),
                *("run", f"{served.url}/api/v1/openapi.json", *options.split(), "--no-color"),
                *("--header", f"Authorization: Bearer {served.tokens[VIEWER]}"),
            ],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
        )
        print(fuzzing.stdout)
        assert fuzzing.returncode == 0, fuzzing.stderr
        assert "Tested: 10" in fuzzing.stdout
        assert "Traceback" not in served.server.output
