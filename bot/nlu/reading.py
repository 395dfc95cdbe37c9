"""What the grammar makes of a sentence: an intent, with a field for each slot that the grammar can fill."""

from typing import Literal, get_args

from bot.model.intent import Doubt, Intent

WorkloadQuestion = Literal["status", "logs", "events", "diagnose"]
WORKLOAD_QUESTIONS: tuple[WorkloadQuestion, ...] = get_args(WorkloadQuestion)
Decision = Literal["confirm", "reject", "recover", "extend", "keep", "run", "resume", "skip", "postpone"]
SkillsCommand = Literal["list", "show", "reload", "enable", "disable"]
SchedulesCommand = Literal["list", "pause", "resume", "run", "delete"]
IncidentsCommand = Literal["show", "try", "worked", "failed", "note", "close"]


class ReadingDoubt(Doubt):
    partial: "Reading | None" = None


class Reading(Intent):
    doubt: ReadingDoubt | None = None

    replicas: int | None = None
    replicas_delta: int | None = None
    replicas_factor: float | None = None
    direction: Literal["up", "down"] | None = None
    to_or_by: int | None = None
    replicas_said_now: int | None = None
    revision: int | None = None
    fault: str | None = None
    percent: int | None = None
    latency_ms: int | None = None
    pods: int | None = None
    pods_percent: int | None = None
    log_lines: int | None = None
    container: str | None = None
    grep: str | None = None
    since_s: int | None = None
    previous: bool = False

    task: str | None = None
    """The task that a decision names: `E7`."""
    task_revision: int | None = None
    everything: bool = False
    """The bare word "stop": every drill, and none after them."""
    cancels: bool = False
    """The `reason` of this `reject` came after "cancel", so it amends nothing."""
    command: SkillsCommand | SchedulesCommand | IncidentsCommand | None = None
    """What `skills` is to do with the skill that `fault` names, `schedules` with `schedule`, and so on."""
    incident: int | None = None
    remedy: str | None = None
    schedule: str | None = None

    @classmethod
    def of(cls, intent: Intent) -> "Reading":
        return intent if isinstance(intent, Reading) else cls.model_validate(intent.stated())
