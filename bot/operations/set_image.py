"""Rolls a container out with another tag or digest of the repository that it already runs.

An image that an earlier revision had is a rollback to that revision, with the plan and the right of a rollback.
"""

import re
from collections.abc import Collection
from typing import Annotated

from pydantic import Field

from bot.fleet.lookup import Target
from bot.fleet.revisions import Revision, current_revision, other_versions, revisions_of
from bot.model.action import InWordsOnly, Name
from bot.model.checks import Fact
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.phrase import Phrase, say
from bot.model.plan import FieldChange, Plan
from bot.model.task import MOST_CHOICES, Choice, Unclear
from bot.model.workload import images_of
from bot.operations.containers import choose_container, container_paths, field_of
from bot.operations.operation import Operation, Planning, Remedy
from bot.operations.rollback import Rollback
from bot.operations.rollout import plan_rollout, require_rolling

_TAG = r"\w[\w.-]{0,127}"
_DIGEST = "sha256:[0-9a-f]{64}"
_VERSION = re.compile(rf"(?::{_TAG})?(?:@{_DIGEST})?$", re.ASCII)


class SetImage(Operation):
    name = "set-image"
    also_needs = ("restart",)
    replaces_pods = True
    remedies = {"set-image": Remedy("set[ -]?image|更?换镜像", has_button=False)}

    image: str | None = Field(
        None,
        pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.:/@-]*$",
        max_length=400,
        description="A tag, a digest or a whole image.",
    )
    container: Name | None = Field(None, description="One of the pod's containers. By default, the service's own.")
    back: Annotated[bool, InWordsOnly] = False
    """It was asked for as a rollback ("roll back cart to 2.13.4"), so a tag that no revision had is a mistake."""

    def command(self, target: str | Phrase) -> Phrase:
        key = "command.back_to_image" if self.back else "command.set-image"
        command = say(key, target=target, image=self.image or "TAG")
        return say("command.container", command=command, container=self.container) if self.container else command

    def plan(self, target: Target, planning: Planning) -> Plan:
        if self.image is None:
            raise Refusal(say("refuse.no_image"))
        workload = require_rolling(target)
        images = images_of(workload.template)
        running_it = [name for name, image in images.items() if _repository(image) == _repository(self.image)]
        container = choose_container(target, planning.intent, self.container, running_it)
        before, earlier = images[container], _earlier_images(target, container)
        after = self.image if self.image in earlier else _same_repository(before, self.image)
        if after == before:
            raise Refusal(say("refuse.same_image", container=container, image=before))
        if after in earlier:
            return Rollback(revision=earlier[after].number).plan(target, planning)
        self._require_likely(after, before, earlier, target.pin(planning.intent).but(container=container))
        path = (*container_paths(workload)[container], "image")
        return plan_rollout(
            self.name,
            target,
            FieldChange(path=path, before=before, after=after, restore=before),
            facts=[Fact(target=workload.ref, path=path, value=after)],
            headline=say("set_image", container=container, before=before, after=after),
            undo=say("undo.set_image", before=before),
            kubectl=f"set image {workload.kubectl_name} {container}={after}",
            warnings=[say("warn.new_image")],
        ).but(left_revision=current_revision(target))

    def way_back(self, plan: Plan) -> Intent | None:
        container, _, image = field_of(plan)
        return Intent(action=self.name).but(image=image, container=container)

    def _require_likely(self, after: str, before: str, earlier: Collection[str], request: Intent) -> None:
        """Ask about an image that no revision had, if it was meant as a rollback or its `v` is out of line."""
        known = [image for image in earlier if image != before]
        repository, version, usual = _repository(after), _version(after), _style(_version(before))
        if self.back:
            if not known:
                raise Refusal(say("refuse.no_earlier_image", image=after))
            known.sort(key=lambda image: _version(image).lstrip("vV") != version.lstrip("vV"))
            prompt, offered = say("ask.earlier_image", image=after), known[:MOST_CHOICES]
        elif self.image == version and None not in (usual, _style(version)) and usual != _style(version):
            prompt, offered = say("ask.tag_style", image=before), [f"{repository}:{usual}{version.lstrip('vV')}", after]
        else:
            return
        choices = (
            Choice(label=say("choice.image", image=_version(each) or each), intent=request.but(image=each))
            for each in offered
        )
        raise Unclear(prompt, *choices)


def _earlier_images(target: Target, container: str) -> dict[str, Revision]:
    """Each image of this repository that the container had, newest first, with the latest revision that had it."""
    repository, found = _repository(images_of(target.workload.template)[container]), dict[str, Revision]()
    for revision in other_versions(target.workload, revisions_of(target)):
        if (image := images_of(revision.template).get(container)) and _repository(image) == repository:
            found.setdefault(image, revision)
    return found


def _version(image: str) -> str:
    return image[len(_repository(image)) + 1 :]


def _style(version: str) -> str | None:
    """What comes before the digits of a version number: "v" or nothing. None for any other tag."""
    found = re.match(r"([vV]?)\d+(?:\.|$)", version)
    return found[1] if found else None


def _repository(image: str) -> str:
    return _VERSION.sub("", image, count=1)


def _same_repository(running: str, given: str) -> str:
    """The whole image that `given` means. Refuse any other repository, and one with no version."""
    repository = _repository(running)
    if re.fullmatch(_DIGEST, given):
        return f"{repository}@{given}"
    if re.fullmatch(rf"{_TAG}(?:@{_DIGEST})?", given) and _repository(given) != repository:
        return f"{repository}:{given}"
    if _repository(given) != repository or given == repository:
        raise Refusal(say("refuse.other_repository", image=given, repository=repository))
    return given
