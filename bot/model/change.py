"""One entry of the journal: a field of an object that changed while Muster watched."""

from bot.model.base import Frozen, Place


class Change(Frozen):
    place: Place
    kind: str
    name: str
    field: str
    """As people write it: `replicas`, `selector`, `data.POOL_SIZE`, `containers[cart].resources.limits.memory`."""
    before: str | None
    """None if the field was absent."""
    after: str | None
    at: float
    manager: str = ""
    """The field manager that wrote it, such as `helm` or `kubectl-edit`."""
