"""The tests break things, so they must not find their way to a cluster that matters."""

import pytest

from tests.support.sandbox import open_real_sandbox


def test_a_missing_cluster_fails_the_test_and_does_not_skip_it(monkeypatch):
    monkeypatch.delenv("KUBECONFIG", raising=False)

    with pytest.raises(pytest.fail.Exception, match="KUBECONFIG"), open_real_sandbox():
        pass


def test_a_context_that_nobody_offered_for_testing_is_refused(practice_sandbox, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(practice_sandbox.kubeconfig))
    monkeypatch.delenv("MUSTER_TEST_CONTEXT", raising=False)

    with pytest.raises(pytest.fail.Exception, match="MUSTER_TEST_CONTEXT=practice"), open_real_sandbox():
        pass
