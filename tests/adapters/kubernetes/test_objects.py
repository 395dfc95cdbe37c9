"""Reading and writing objects. No test here needs a pod."""

import pytest

from adapters.practice.namespace import KINDS
from bot.model.errors import ClusterError, Conflict
from tests.support.sandbox import deployment


def idle(sandbox, name="web"):
    sandbox.deploy(name, replicas=0)
    return sandbox.cluster.get("Deployment", sandbox.namespace, name)


def with_spec(seen, **fields):
    return seen.body | {"spec": seen.body["spec"] | fields}


def with_annotations(seen, annotations):
    return seen.body | {"metadata": seen.body["metadata"] | {"annotations": annotations}}


def test_a_namespace_holds_only_what_was_put_in_it(sandbox):
    elsewhere = sandbox.another_namespace()
    idle(sandbox)

    assert sandbox.cluster.get("Deployment", elsewhere, "web") is None
    found = [each.name for kind in KINDS for each in sandbox.cluster.find(kind, elsewhere)]
    assert found in ([], ["kube-root-ca.crt"])  # which Kubernetes puts in every namespace
    assert sandbox.cluster.find("Pod", f"{elsewhere}-never-made") == []


def test_selectors_choose_by_label_and_by_field(sandbox):
    for name, labels in {"a": {"tier": "web", "canary": "yes"}, "b": {"tier": "db"}, "c": {}}.items():
        sandbox.create(deployment(name, replicas=0) | {"metadata": {"name": name, "labels": labels}})

    def chosen(**selector):
        return "".join(found.name for found in sandbox.cluster.find("Deployment", sandbox.namespace, **selector))

    expected = {
        "": "abc",
        "tier=web": "a",
        "tier==db": "b",
        "tier!=web": "bc",
        "tier in (web, db)": "ab",
        "tier notin (db,cache)": "ac",
        "tier": "ab",
        "!tier": "c",
        "tier in (web,db),!canary": "b",
    }
    assert {labels: chosen(labels=labels) for labels in expected} == expected
    assert chosen(fields="metadata.name=b") == "b"
    assert chosen(fields="metadata.name!=b", labels="tier") == "a"
    for selector in ({"labels": "tier in web"}, {"fields": "spec.paused=true"}):
        with pytest.raises(ClusterError) as refused:
            chosen(**selector)
        assert refused.value.permanent


def test_a_write_moves_the_generation_and_the_controller_follows(sandbox):
    seen = idle(sandbox)

    written = sandbox.cluster.write(seen, with_spec(seen, minReadySeconds=3))

    assert written.uid == seen.uid
    assert written["metadata", "generation"] == seen["metadata", "generation"] + 1
    assert written["status", "observedGeneration"] == seen["metadata", "generation"]
    assert sandbox.settle("web")["spec"]["minReadySeconds"] == 3


def test_a_write_that_changes_nothing_keeps_the_resource_version(sandbox):
    seen = idle(sandbox)

    written = sandbox.cluster.write(seen, seen.body)

    assert written["metadata", "resourceVersion"] == seen["metadata", "resourceVersion"]


def test_a_write_over_someone_elses_change_conflicts(sandbox):
    seen = idle(sandbox)
    sandbox.patch("Deployment", "web", {"metadata": {"labels": {"owner": "someone"}}})

    with pytest.raises(Conflict):
        sandbox.cluster.write(seen, with_spec(seen, replicas=1))
    assert sandbox.get("Deployment", "web")["spec"]["replicas"] == 0


def test_a_dry_run_shows_the_result_and_stores_nothing(sandbox):
    seen = idle(sandbox)

    assert sandbox.cluster.write(seen, with_spec(seen, replicas=3), dry_run=True)["spec", "replicas"] == 3
    assert sandbox.get("Deployment", "web") == seen.body


def test_an_annotation_is_copied_to_the_replica_set_and_outlives_its_removal_there(sandbox):
    seen = idle(sandbox)

    noted = sandbox.cluster.write(seen, with_annotations(seen, seen.annotations | {"note": "kept"}))
    assert noted["metadata", "generation"] == seen["metadata", "generation"] + 1
    sandbox.settle("web")
    noted = sandbox.cluster.get("Deployment", sandbox.namespace, "web")
    cleared = sandbox.cluster.write(noted, with_annotations(noted, seen.annotations))
    sandbox.settle("web")

    assert "note" not in cleared.annotations
    [replica_set] = sandbox.cluster.find("ReplicaSet", sandbox.namespace)
    assert replica_set.annotations["note"] == "kept"


def test_an_invalid_write_fails_for_good(sandbox):
    seen = idle(sandbox)

    for field, value in {
        "replicas": -1,
        "selector": {"matchLabels": {"app": "other"}},
        "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "lots"}},
    }.items():
        with pytest.raises(ClusterError, match=r"is invalid: .*spec\.") as refused:
            sandbox.cluster.write(seen, with_spec(seen, **{field: value}))
        assert refused.value.permanent
    with pytest.raises(ClusterError) as refused:
        sandbox.cluster.write(seen, with_spec(seen, replicas="many"))
    assert refused.value.permanent
    assert sandbox.get("Deployment", "web") == seen.body


def test_a_name_is_taken_until_its_object_is_deleted_and_then_gets_a_new_uid(sandbox):
    first = idle(sandbox)
    with pytest.raises(Conflict, match="already exists"):
        sandbox.create(deployment("web", replicas=0))

    sandbox.delete("Deployment", "web")

    with pytest.raises(ClusterError, match="not found") as gone:
        sandbox.cluster.write(first, with_spec(first, replicas=1))
    assert gone.value.permanent
    sandbox.until(lambda: not sandbox.cluster.find("ReplicaSet", sandbox.namespace))
    assert idle(sandbox).uid != first.uid
