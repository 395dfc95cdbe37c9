"""Jobs and CronJobs that run a line of shell."""

from tests.support.sandbox import IMAGE


def job_spec(script):
    container = {"name": "work", "image": IMAGE, "command": ["sh", "-c", script]}
    pod = {"restartPolicy": "Never", "terminationGracePeriodSeconds": 1, "containers": [container]}
    return {"backoffLimit": 0, "template": {"spec": pod}}


def job(name, script, of=None):
    metadata = {"name": name}
    if of:
        owner = {"apiVersion": "batch/v1", "kind": "CronJob", "controller": True}
        metadata["ownerReferences"] = [owner | {key: of["metadata"][key] for key in ("name", "uid")}]
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": job_spec(script)}


def add_cron_job(sandbox, name, script="true", **spec):
    spec |= {"schedule": "0 0 29 2 *", "jobTemplate": {"spec": job_spec(script)}}
    sandbox.create({"apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": name}, "spec": spec})
    return sandbox.get("CronJob", name)
