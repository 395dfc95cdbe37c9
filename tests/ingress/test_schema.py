import subprocess

from tests.support.process import MUSTER, eventually
from tests.support.served import ADMIN

# That a valid request is accepted cannot be checked: the schema does not know which fields an action takes.
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,"
    "negative_data_rejection,ignored_auth"
)


def test_generated_calls_get_only_the_answers_that_the_document_promises(served, tmp_path):
    """Each call meets a task that it can act on. The one that is followed has ended, so that its stream does."""
    http = served.http()

    def scale(key, **fields):
        intent = {"action": "scale", "service": served.workload(), **fields}
        return http.post("/requests", json={"intent": intent}, headers={"idempotency-key": key}).json()["task"]["id"]

    def task(task_id):
        return http.get(f"/tasks/{task_id}").json()

    held, ended = scale("held", replicas=2, duration_s=3600), scale("ended", replicas=51)
    confirmed, rejected = scale("confirmed", replicas=2), scale("rejected", replicas=2)
    http.post(f"/tasks/{held}/confirm", json={"revision": 1})
    eventually(lambda: task(held)["state"] == "holding")
    ids = {"read_result": "held", "read_task": held, "follow_task": ended, "extend": held, "recover": held}
    ids |= {"confirm": confirmed, "reject": rejected, "answer": scale("asking")}
    (tmp_path / "schemathesis.toml").write_text(
        "".join(
            f'[[operations]]\ninclude-operation-id = "{call}"\nparameters.id = "{its}"\n' for call, its in ids.items()
        )
    )

    options = f"--checks {CHECKS} --seed 1 --max-examples 10 --phases examples,fuzzing --generation-database none"
    fuzzing = subprocess.run(
        [
            MUSTER.with_name("schemathesis"),
            *("run", f"{served.url}/api/v1/openapi.json", *options.split(), "--no-color"),
            *("--header", f"Authorization: Bearer {served.tokens[ADMIN]}"),
        ],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        check=False,
    )

    print(fuzzing.stdout)
    assert fuzzing.returncode == 0, fuzzing.stderr
    assert "Tested: 12" in fuzzing.stdout
    assert "Traceback" not in served.server.output
    assert "planned" not in (task(confirmed)["state"], task(rejected)["state"])
    assert (task(held)["revision"], task(held)["altered_by"]) == (2, ["On-call (E1001)"])
