"""Each way in which an engine's own status misleads."""

import pytest

from adapters.chaosblade.engine import ChaosBlade
from adapters.chaosmesh.engine import ChaosMesh
from bot.model.kube import KubeObject
from bot.model.ports import Aim

PODS = Aim(namespace="shop", pods=("cart-1", "cart-2"), container="app", seconds=60)


def status_of(engine, fault, status, aim, deleted):
    body = engine.manifest("drill", fault, aim) | ({"status": status} if status else {})
    body["metadata"] |= {"deletionTimestamp": "2027-01-01T00:00:00Z"} if deleted else {}
    found = engine.status(KubeObject("staging", body["kind"], body))
    return found.phase, found.detail


def blade(phase, *resources, aim=PODS, deleted=False):
    status = phase and {"phase": phase, "expStatuses": [{"resStatuses": list(resources)}]}
    return status_of(ChaosBlade(), {"target": "cpu", "action": "fullload"}, status, aim, deleted)


def resource(pod, state="Success", error=""):
    identifier = f"shop/node1/{pod}/app/0a1b/containerd"
    return {"identifier": identifier, "state": state, "success": not error, "error": error}


BOTH = (resource("cart-1"), resource("cart-2"))
ONE_FAILED = (resource("cart-1"), resource("cart-2", "Error", "no tc"))


def test_blade_is_injected_when_it_runs_on_every_name():
    assert blade("Running", *BOTH) == ("injected", "")
    node = Aim(namespace="shop", node="node1", seconds=60)
    assert blade("Running", {"identifier": "/node1/", "state": "Success"}, aim=node) == ("injected", "")


def test_blade_is_starting_until_an_operator_has_tried():
    assert blade(None) == ("starting", "no operator has answered")
    assert blade("Initialized") == ("starting", "Initialized")


@pytest.mark.parametrize("phase", ["Running", "Error"])
def test_blade_has_failed_if_one_pod_has_whatever_its_phase(phase):
    assert blade(phase, *ONE_FAILED) == ("failed", "no tc")


@pytest.mark.parametrize(
    "second",
    [(), (resource("cart-1"),), (resource("cart-2", "Destroyed"),)],
    ids=["skipped in silence", "another hit twice", "destroyed with success"],
)
def test_blade_running_does_not_mean_on_every_pod(second):
    assert blade("Running", resource("cart-1"), *second) == ("failed", "it is not in force on cart-2")


def test_blade_that_was_edited_or_has_timed_out_is_not_the_fault_on_the_card():
    assert blade("Updating", *BOTH) == ("failed", "someone has edited the experiment")
    assert blade("Destroyed", *BOTH) == ("failed", "its phase is Destroyed")


def test_blade_destroying_means_that_the_destroy_has_failed():
    assert blade("Destroying", *ONE_FAILED, deleted=True) == ("stuck", "no tc")


@pytest.mark.parametrize("phase", ["Running", "Error", "Destroyed"])
def test_a_deleted_blade_is_recovering_for_as_long_as_it_exists(phase):
    assert blade(phase, *ONE_FAILED, deleted=True)[0] == "recovering"


def mesh(*records, true=("Selected",), desired="Run", deleted=False):
    types = ("Paused", "AllRecovered", "Selected", "AllInjected")
    conditions = [{"type": each, "status": str(each in true)} for each in types]
    experiment = {"desiredPhase": desired, "containerRecords": list(records) or None}
    status = desired and {"conditions": conditions, "experiment": experiment}
    return status_of(ChaosMesh(), {"kind": "StressChaos", "spec": {}}, status, PODS, deleted)


def record(pod, phase="Injected", *events):
    return {"id": f"shop/{pod}", "phase": phase, "events": list(events)}


def failed(operation):
    return {"type": "Failed", "operation": operation, "message": "no daemon"}


APPLIED = {"type": "Succeeded", "operation": "Apply"}


def test_mesh_is_injected_when_every_pod_is_even_at_a_second_try():
    retried = record("cart-2/app", "Injected", failed("Apply"), APPLIED)
    assert mesh(record("cart-1"), retried, true=("Selected", "AllInjected")) == ("injected", "")
    assert mesh(retried, deleted=True) == ("recovering", "")


def test_mesh_with_no_status_has_no_controller():
    assert mesh(desired=None) == ("starting", "no controller has answered")


def test_mesh_all_recovered_is_also_true_when_it_found_no_pod():
    assert mesh(true=("AllRecovered",)) == ("starting", "it is not in force on cart-1, cart-2")


@pytest.mark.parametrize("second", [(), (record("cart-2", "Not Injected/Wait"),), (record("cart-2", "Injected/Wait"),)])
def test_mesh_all_injected_does_not_mean_on_every_pod(second):
    status = mesh(record("cart-1"), *second, true=("Selected", "AllInjected"))
    assert status == ("starting", "it is not in force on cart-2")


def test_mesh_keeps_its_errors_in_events_and_retries():
    assert mesh(record("cart-1"), record("cart-2", "Not Injected", failed("Apply"))) == ("starting", "no daemon")


def test_mesh_keeps_an_object_that_was_paused_or_has_ended():
    assert mesh(record("cart-1"), record("cart-2"), true=("AllInjected", "Paused"), desired="Stop")[0] == "failed"


@pytest.mark.parametrize(("phase", "operation"), [("Injected", "Recover"), ("Not Injected/Wait", "Apply")])
def test_mesh_is_stuck_on_a_failure_that_holds_its_finalizer(phase, operation):
    assert mesh(record("cart-1", phase, failed(operation)), deleted=True) == ("stuck", "no daemon")


def test_mesh_is_not_stuck_on_a_pod_that_it_never_injected():
    never = record("cart-2", "Not Injected", failed("Apply"))
    assert mesh(record("cart-1"), never, deleted=True) == ("recovering", "")
