"""How each repair is asked for, and the rules that tell one from the drill that has the same words."""

from typing import ClassVar

from bot.model.action import Action, Frame
from bot.model.base import Json
from bot.model.intent import Catalogue
from bot.nlu.sentence import QUANTITIES, TARGETS, Sentence, Span, Words
from bot.operations.cordon import Cordon
from bot.operations.drain import Drain
from bot.operations.put_back import PutBack
from bot.operations.replace_pod import ReplacePod
from bot.operations.run_job import RunJob
from bot.operations.set_autoscaler import SetAutoscaler
from bot.operations.set_image import SetImage
from bot.operations.set_resources import SetResources
from bot.operations.set_variable import SetVariable
from bot.operations.suspend_job import ResumeJob, SuspendJob
from bot.operations.uncordon import Uncordon

FOR_SCHEDULES = (SuspendJob.name, ResumeJob.name)
"""Beside these, "don't run it" may be about the job, and no what-if."""
FOR_JOBS = (RunJob.name, *FOR_SCHEDULES)
FOR_NODES = (Cordon.name, Drain.name, Uncordon.name)
UNDOING = ("undo", "undoing", "reverting")
_SETTING = "set|scale|step|lifting"
_ALSO_A_BREAKDOWN = ("fault", "faults", "故障")


class Repair(Action):
    """What the reader has to know of a repair, beside its slots."""

    signs: ClassVar[str] = ""
    """With a word of one of these kinds it may be meant, though no frame fits."""
    terms: ClassVar[dict[str, str]] = {}
    """The slots that a word fills, each with the kind of that word."""
    needs: ClassVar[tuple[str, ...]] = ()
    """The slots of which a request has to give one."""
    words: ClassVar[str] = ""
    """Kinds of word that belong to the order, beside those of its frames and terms."""
    akin: ClassVar[tuple[str, ...]] = ()
    """Labels under which it shares the scorer's weights with repairs that are worded alike."""


class SayReplacePod(Repair, ReplacePod):
    frames = (
        Frame("restart|replacing|blunt pod", "restart pod cart-7d9c-x2k4q"),
        Frame("restart|replacing|blunt lone", "把购物车那个报错的 pod 重启"),
        Frame("replacing pods", "one of cart's pods is stuck, replace it"),
    )
    terms = {"pod": "pod"}
    signs = "pod lone"


class SaySetImage(Repair, SetImage):
    frames = (
        Frame("deploying|rollback|roll tag", "deploy v2.8.1 of checkout"),
        Frame(f"{_SETTING}|back|run tag", "购物车的镜像换成 2.13.4"),
        Frame("deploying|rollback decimal", "upgrade redis-cache to 7.2"),
        Frame("to|request|resetting tag", "cart -> v2.8.1"),
        Frame("tag", "cart image v2.8.1", alone=True),
    )
    quantities = {"image": "tag"}
    terms = {"container": "container"}
    needs = ("image",)
    words = "image"
    signs = "tag"


class SaySetResources(Repair, SetResources):
    frames = (
        Frame(f"{_SETTING}|factor compute|bound", "double cart's cpu limit for 2h"),
        Frame(f"{_SETTING}|to|request size", "支付网关内存给到 1Gi"),
        Frame("times|factor compute", "购物车内存上限 2 倍"),
        Frame("bound|compute size|number", "cart memory limit 1Gi", alone=True),
    )
    quantities = {"amount": "amount", "factor": "factor"}
    terms = {"resource": "compute", "bound": "bound", "container": "container"}
    needs = ("amount", "factor")
    words = "resources"
    signs = "compute"


class SaySetVariable(Repair, SetVariable):
    frames = (
        Frame(f"{_SETTING}|deploying|resetting|to variable", "set POOL_SIZE to 20 on checkout"),
        Frame("literal", "checkout POOL_SIZE=20", alone=True),
    )
    quantities = {"variable": "variable", "value": "literal"}
    terms = {"container": "container"}
    needs = ("value",)
    words = "env_var label"
    signs = "variable"


class SaySetAutoscaler(Repair, SetAutoscaler):
    frames = (
        Frame(f"{_SETTING}|to autoscaler|most|least", "购物车 HPA 上限调到 20"),
        Frame("autoscaler number|count", "cart hpa max 20 for 3h"),
        Frame("most|least number|count", "cart max replicas 20", alone=True),
    )
    quantities = {"min_replicas": "least", "max_replicas": "most"}
    needs = ("min_replicas", "max_replicas")
    words = "range"
    signs = "autoscaler"


class SayPutBack(Repair, PutBack):
    frames = (
        Frame("rollback|undo|recover|resetting piece|config_map|item", "revert cart's config"),
        Frame("set|roll|deploying|back back piece|config_map|item", "put cart's selector back"),
        Frame("set|resetting back|resetting edit", "把购物车的改动改回去"),
    )
    terms = {"part": "piece", "config_map": "config_map", "item": "item"}
    signs = "piece"


class SayCordon(Repair, Cordon):
    frames = (Frame("cordon", "cordon node-2, its disk is failing"),)
    words = "fault"
    signs = "node"
    akin = ("closing",)


class SayUncordon(Repair, Uncordon):
    frames = (Frame("uncordon", "uncordon node-2"),)
    signs = "node"
    akin = ("reopening",)


class SayDrain(Repair, Drain):
    frames = (
        Frame("drain", "排空 node-2"),
        Frame("emptying node", "empty node-2"),
        Frame("moving|blunt|set node away|pods|all", "move all pods off node-2"),
    )
    words = "cordon"
    signs = "node"


class SayRunJob(Repair, RunJob):
    frames = (
        Frame("rerun", "rerun the settlement job"),
        Frame("run|starting", "手动触发 settlement"),
        Frame("restart job", "restart the settlement job"),
    )
    signs = "job"


class SaySuspendJob(Repair, SuspendJob):
    frames = (Frame("suspend", "pause settlement for 2h"), Frame("stop|ending|holding job", "停掉 settlement 定时任务"))
    signs = "job"
    akin = ("closing",)


class SayResumeJob(Repair, ResumeJob):
    frames = (Frame("unsuspend", "resume settlement"), Frame("back job", "turn the settlement cronjob back on"))
    signs = "job"
    akin = ("reopening",)


class Undo(Repair):
    """Asks for the way back from the latest change, or the latest of one operation. It is no operation itself."""

    name = "undo"
    takes = frozenset({"service", "env", "cluster", "namespace"})
    frames = (
        Frame("undo|reverting|undoing undone", "撤销刚才的回滚"),
        Frame("undoing", "undo that"),
        Frame("undo|reverting", "reverse the last operation"),
    )
    terms = {"undone": "undone"}
    words = "edit"


REPAIRS = {repair.name: repair for repair in Repair.__subclasses__()}
_OWN_KINDS = {
    name: {*repair.terms.values(), *repair.words.split(), "container_word"}.union(
        *(frame.pattern.replace("|", " ").split() for frame in repair.frames)
    )
    - {"number", "count", "decimal", "size", "tag", "literal", "variable", "times", "factor", "pod", "node"}
    for name, repair in REPAIRS.items()
}


def is_of(action: str, span: Span) -> bool:
    """Whether the word is one of those that this repair is asked for with."""
    return span.can_be(*_OWN_KINDS.get(action, ()))


def targets_for(action: str, sentence: Sentence) -> list[Span]:
    """The names that this change could be for. Beside a CronJob or a named pod, other services only tell the story."""
    if action not in REPAIRS:
        return sentence.targets
    named = [span for span in sentence.targets if (span.kind == "node") == (action in FOR_NODES)]
    kind = "job" if action in FOR_JOBS else "pod" if action == "replace-pod" else ""
    owners = {span.value for span in named if span.can_be(kind)}
    return [span for span in named if span.value in owners] or named


def is_founded(slots: Json, sentence: Sentence, cue: Span, catalogue: Catalogue) -> bool:
    """Whether a new request has what its verb alone does not give: "run cart" is for no job, and "kill" is a drill."""
    action, clause = slots["action"], sentence.clauses[cue.clause]
    if action in FOR_JOBS and not (sentence.may_have("job") or cue.can_be("rerun")):
        entry = catalogue.services.get(slots.get("service", ""))
        return entry is not None and (entry.is_job or not catalogue.jobs)
    others = Words([span for span in clause.spans if span is not cue]) if sentence.may_have(*UNDOING) else Words([])
    if action == "rollback" and cue.can_be("undoing"):
        return not others.may_have("undone", "edit")  # "undo the last scale"
    if action == "undo":
        # "Revert cart" is a rollback, and "revert cart's config" puts that back.
        is_of_a_change = any(span.can_be("undone", "edit") for span in sentence.spans if span is not cue)
        is_of_a_change |= not (sentence.targets or cue.can_be("reject", "ending", "stop"))
        is_of_a_change &= not clause.may_have("piece")
        is_of_a_drill = clause.may_have("drill") or _speaks_of_a_drill(sentence)
        return (is_of_a_change or cue.can_be("undoing")) and not is_of_a_drill
    if action in ("rollback", "scale", "drain") and others.may_have("undoing") and cue.can_be("undone", "version"):
        return clause.has(*QUANTITIES) or not clause.may_have("undone", "edit")  # 把那次回滚撤销
    pods = (span for span in sentence.targets if span.text.lower() == slots.get("pod"))
    if any(pod.value != slots.get("service", pod.value) for pod in pods):
        return False
    if action == "restart" and not clause.has(*TARGETS):  # "restart that pod" is about one
        leads = (sentence.before(span).text.lower() for span in clause.spans if span.can_be("lone"))
        return not any(lead in ("that", "this", "那个", "这个") for lead in leads)
    if action == "inject" and not sentence.may_have("staged", "drill"):  # "set the CPU request to 2" is no load
        resources = (span for span in clause.spans if span.can_be("compute"))
        return all(sentence.after(span).meanings.get("bound") != "request" for span in resources)
    if action == "set-resources":
        is_of_a_bound = sentence.may_have("bound") and (
            sentence.may_have("compute") or slots.keys() >= {"bound", "factor"}
        )
        is_of_it = "factor" in slots and sentence.may_have("compute") and not clause.has("pods", "scale", *TARGETS)
        return is_of_a_bound or is_of_it or clause.may_have("compute") or sentence.has("size")
    if action == "replace-pod" and cue.can_be("blunt"):
        return "pod" in slots or sentence.may_have("symptom")
    return True


def drill_or_repair(slots: Json, sentence: Sentence, cue: Span, previous: Json | None) -> Json:
    """Decide by rule between the readings that share their words.

    A cordon, and the kill of a named pod, are drills only with a duration or a word for a drill.
    """
    action, fault = slots["action"], slots.get("fault")
    if action not in ("cordon", "uncordon", "recover", "inject"):
        return slots
    rest = {slot: value for slot, value in slots.items() if slot != "fault"}
    is_a_drill = "duration_s" in slots or (previous or {}).get("action") == "inject" or _speaks_of_a_drill(sentence)
    if action == "cordon" or fault == "node-cordon":
        return rest | ({"action": "inject", "fault": "node-cordon"} if is_a_drill else {"action": "cordon"})
    lifts_a_cordon = cue.can_be("uncordon") or ("node" in slots and sentence.may_have("cordon"))
    if action == "uncordon" or (action == "recover" and lifts_a_cordon):
        return rest | {"action": "recover" if is_a_drill else "uncordon"}
    if is_a_drill:
        return slots
    pods = [span.text.lower() for span in sentence.of_kind("pod") if span.value == slots.get("service")]
    if fault == "pod-kill" and len(pods) == 1 and slots.keys().isdisjoint({"pods", "pods_percent"}):
        return rest | {"action": "replace-pod", "pod": pods[0]}
    is_bare = (
        slots == {"action": "recover"} and cue.can_be("undoing") and not sentence.may_have("fault", "drill", "all")
    )
    return {"action": "undo"} if is_bare and not sentence.may_have("undone") else slots


def _speaks_of_a_drill(sentence: Sentence) -> bool:
    words = (span for span in sentence.spans if span.can_be("drill", "staged") or "node-cordon" in span.text)
    return any(
        word.text.lower() not in _ALSO_A_BREAKDOWN and sentence.before(word, ("article", "copula")).kind != "not"
        for word in words
    ) or any(span.text.startswith("blade") for span in sentence.of_kind("inject", "recover"))
