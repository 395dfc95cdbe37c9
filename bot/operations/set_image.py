"""Rolls a container out with another tag or digest of the repository that it already runs."""

import re
from typing import Annotated

from pydantic import Field

from bot.fleet.lookup import Target
from bot.model.action import InWordsOnly, Name
from bot.model.errors import Refusal
from bot.model.kube import TEMPLATE, FieldPath
from bot.model.phrase import Phrase, say, verbatim
from bot.model.plan import Fact, FieldChange, Plan
from bot.model.task import Choice, Unclear
from bot.model.workload import Workload
from bot.operations.operation import Operation, Planning, Remedy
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
        container = self._container(target, planning)
        path = _image_paths(workload)[container]
        before, after = workload[path], _same_repository(workload[path], self.image)
        if after == before:
            raise Refusal(say("refuse.same_image", container=container, image=before))
        return plan_rollout(
            self.name,
            target,
            FieldChange(path=path, before=before, after=after),
            facts=[Fact(target=workload.ref, path=path, value=after)],
            headline=say("set_image", container=container, before=before, after=after),
            undo=say("undo.set_image", before=before),
            kubectl=f"set image {workload.kubectl_name} {container}={after}",
        )

    def _container(self, target: Target, planning: Planning) -> str:
        """Choose the container that is named, or that runs the image's repository, or the service's own. Else ask."""
        workload, paths = target.workload, _image_paths(target.workload)
        main, wanted = workload.main_container, _repository(self.image or "")
        running_it = [name for name, path in paths.items() if _repository(workload[path]) == wanted]
        if self.container in paths:
            return self.container
        if self.container is None and len(running_it) == 1:
            return running_it[0]
        if self.container is None and not main.doubt and (main.name in running_it or not running_it):
            return main.name
        pinned = target.pin(planning.intent)
        choices = [Choice(label=verbatim(name), intent=pinned.but(container=name)) for name in paths]
        raise Unclear(say("ask.image_container", service=workload.name, containers=", ".join(paths)), *choices)


def _image_paths(workload: Workload) -> dict[str, FieldPath]:
    return {
        container["name"]: (*TEMPLATE, "spec", section, index, "image")
        for section in ("containers", "initContainers")
        for index, container in enumerate(workload.template["spec"].get(section) or ())
    }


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
