"""A card in each state that a task goes through, drawn by the real core, for snapshots."""

from zoneinfo import ZoneInfo

from bot.cards.locale import Locale
from bot.cards.posting import fitted
from bot.cards.task_card import task_card
from bot.model.base import Place
from bot.model.card import Sample
from bot.model.checks import Metric, Risen, Watch
from bot.model.intent import Intent
from bot.model.kube import ObjectRef
from bot.model.message import Conversation
from bot.model.phrase import Bilingual, say
from bot.model.plan import Evict, Plan
from bot.model.progress import Progress
from bot.model.staff import Actor
from bot.model.states import Reason
from bot.model.task import Ask, Choice, Confirmation, Task

NOW = 1_800_000_000
ASKER = Actor(id="E1001", label="On-call (E1001)")
POD = ObjectRef(cluster="staging", kind="Pod", namespace="cms-demo", name="accounting-1", uid="1")
METRIC = Metric(hosts=(POD,), label=Bilingual(en="CPU", zh="CPU"), unit="m", rise=160, ceiling=200, tolerance=0.4)
PLAN = Plan(
    action="inject",
    place=Place(env="staging", cluster="staging", namespace="cms-demo"),
    workload=POD.model_copy(update={"kind": "Deployment", "name": "accounting"}),
    steps=(Evict(target=POD),),
    checks=(Risen(metric=METRIC),),
    premises=(),
    hold_s=300,
    watch=Watch(),
    headline=say("drill.held", fault="CPU 压力", strength=" 80%", hold=300),
    undo=say("undo.fault"),
)
SAMPLES = [Sample(phase="before", seconds=0, value=3), Sample(phase="during", seconds=1, value=161)]


def _under_way(**progress):
    started = Progress(started_at=NOW, deadline=NOW + 300, moved_at=NOW, applied=1, **progress)
    return {"plan": PLAN, "confirmation": Confirmation(by=ASKER), "progress": started}


INTENT = Intent(action="inject", service="accounting")
STATES = {
    "asking": {"ask": Ask(prompt=say("ask.fault"), choices=(Choice(label=say("choice.once"), intent=INTENT),) * 2)},
    "planned": {"plan": PLAN},
    "running": _under_way(),
    "holding": _under_way(verified=True, samples=SAMPLES),
    "undoing": _under_way(verified=True, trouble=say("gone", name="x")),
    "done": _under_way(verified=True, samples=SAMPLES) | {"reason": Reason.UNDONE, "outcome": say("outcome.recovered")},
    "failed": _under_way(failure=say("failed.too_late"))
    | {"reason": Reason.WRITE_TOO_LATE, "outcome": say("failed.too_late")},
    "refused": {"reason": Reason.FORBIDDEN, "outcome": say("refuse.replicas", asked=2000, limit=50)},
    "rejected": {"plan": PLAN, "reason": Reason.REJECTED, "outcome": say("outcome.rejected", who=ASKER.label)},
    "expired": {"plan": PLAN, "reason": Reason.EXPIRED, "outcome": say("outcome.expired")},
}


def card_in(state, abilities):
    task = Task(
        number=7,
        nonce="abc123",
        state=state,
        conversation=Conversation(platform="any", channel="any"),
        language="zh",
        authors=[ASKER],
        intent=INTENT,
        revised_at=NOW,
        expires_at=NOW + 600,
        **STATES[state],
    )
    locale = Locale("zh", ZoneInfo("Asia/Shanghai"), NOW)
    return fitted(task_card(task, locale), abilities, task.pointer(), locale)
