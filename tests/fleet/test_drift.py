"""A card says who will put its change back, and what to commit."""

import pytest

from tests.support.api_calls import ask, container_of, decide, release, text_of
from tests.support.manifests import autoscaler
from tests.support.sandbox import IMAGE, NEXT_IMAGE

HELM = {"annotations": {"meta.helm.sh/release-name": "shop"}}
ARGO = {"annotations": {"argocd.argoproj.io/tracking-id": "shop:apps/Deployment:shop/cart"}}
FLUX = {"labels": {"helm.toolkit.fluxcd.io/name": "shop"}, **HELM}
MORE_CPU = {"action": "set-resources", "resource": "cpu", "bound": "limit", "factor": 2}


@pytest.fixture
def cart(practice_bot):
    practice_bot.sandbox.deploy("cart")
    return practice_bot


def managed(bot, metadata):
    bot.sandbox.patch("Deployment", "cart", {"metadata": metadata})
    return bot


@pytest.mark.parametrize(
    ("metadata", "said"),
    [
        (HELM, "The next upgrade of the Helm release shop"),
        (ARGO, "Managed by Argo CD (shop): its next sync or release puts back"),
        (FLUX, "Managed by Flux (shop): its next sync or release puts back"),
    ],
)
def test_the_card_names_the_owner_and_keeps_the_change_to_commit(cart, metadata, said):
    planned = ask(managed(cart, metadata), **MORE_CPU)
    assert said in text_of(planned)
    commit = 'commit to Deployment cart: containers[app].resources.limits.cpu: "400m"'
    assert commit in text_of(decide(cart, planned, "confirm"))


@pytest.mark.parametrize(
    ("fields", "change"),
    [
        ({"action": "scale", "replicas": 3}, "spec.replicas: 3"),
        ({"action": "set-image", "image": "v2"}, f"containers[app].image: {NEXT_IMAGE}"),
        ({"action": "set-variable", "variable": "PRINTS", "value": "20"}, 'containers[app].env[PRINTS].value: "20"'),
    ],
)
def test_each_change_is_written_as_its_field(cart, fields, change):
    assert f"commit to Deployment cart: {change}" in text_of(ask(managed(cart, ARGO), **fields))


def test_a_temporary_change_has_to_be_kept_too_or_its_end_would_undo_the_commit(cart):
    assert "tap “Keep for good” once it holds, and commit" in text_of(
        ask(managed(cart, HELM), **MORE_CPU, duration_s=600)
    )


def test_it_is_about_the_object_that_is_written(cart):
    cart.sandbox.create(autoscaler("cart", 2, 4, **ARGO))
    planned = text_of(ask(cart, "set-autoscaler", max_replicas=6))
    assert ("commit to HorizontalPodAutoscaler cart: spec.maxReplicas: 6" in planned, "minReplicas" in planned) == (
        True,
        False,
    )


@pytest.mark.parametrize("more", [{}, {"env": []}])
def test_a_rollback_gives_the_image_and_points_to_any_other_difference(cart, more):
    release(cart, [container_of(cart) | {"image": NEXT_IMAGE} | more])
    planned = text_of(ask(managed(cart, HELM), "rollback"))
    assert (f"containers[app].image: {IMAGE}" in planned, "the pod template of revision 1" in planned) == (
        True,
        bool(more),
    )


def test_nothing_is_said_of_a_restart_or_of_what_nobody_manages(cart):
    assert "commit" not in text_of(ask(cart, **MORE_CPU))
    assert "Argo" not in text_of(ask(managed(cart, ARGO), "restart"))
