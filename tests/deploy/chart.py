"""The Helm chart, through the real helm."""

import subprocess
from pathlib import Path

import yaml

DEPLOY = Path(__file__).parents[2] / "deploy"
SHARED_STORE = {"database_url": "${DATABASE_URL}", "redis_url": "${REDIS_URL}"}


def example(*, access=(), config=(), **values):
    """The example's values, with some keys replaced."""
    shipped = yaml.safe_load((DEPLOY / "values.example.yaml").read_bytes())
    return shipped | values | {"access": shipped["access"] | dict(access), "config": shipped["config"] | dict(config)}


def helm(verb, values, namespace="muster"):
    command = ["helm", verb, "muster", DEPLOY / "helm" / "muster", "--namespace", namespace, "--values", "-"]
    return subprocess.run(
        command, input=yaml.safe_dump(values), capture_output=True, encoding="utf-8", timeout=60, check=False
    )


def render(**changes):
    done = helm("template", example(**changes))
    assert done.returncode == 0, done.stderr
    return [each for each in yaml.safe_load_all(done.stdout) if each]


def of_kind(objects, kind):
    return [each for each in objects if each["kind"] == kind]
