"""The practice clusters with no server in front of them, for rehearsals."""

import json
import pickle
from collections.abc import Mapping

from adapters.practice.api import NODE_PATH, PATH, Api, Call, discovery
from adapters.practice.namespace import ApiError
from adapters.practice.seed import Seed
from bot.model.base import Json


class Bench:
    def __init__(self, start: float) -> None:
        seed = Seed.load("bench.yaml")
        self._namespaces = {name: cluster.namespace for name, cluster in seed.clusters.items()}
        self._apis = {name: Api(seed.images) for name in seed.clusters}
        for name, cluster in seed.clusters.items():
            cluster.populate(self._apis[name], start)
            self.objects(name, "Pod", start)  # simulates the history now, and not in every run
        self._initial_state = pickle.dumps(self._apis)
        clusters = {name: {"env": each.env, "namespaces": [each.namespace]} for name, each in seed.clusters.items()}
        self.site: Json = {"clusters": clusters, "services": seed.services, "faults": {"image": seed.fault_image}}

    def reset(self) -> None:
        self._apis = pickle.loads(self._initial_state)

    def serves(self, path: str) -> bool:
        return bool(PATH.fullmatch(path) or NODE_PATH.fullmatch(path))

    def answer(
        self, cluster: str, method: str, path: str, query: Mapping[str, object], body: Json | None, now: float
    ) -> tuple[int, bytes]:
        # Through JSON as on the wire, so that the caller and the cluster share no object.
        sent = json.loads(json.dumps(body)) if body else {}
        api = self._apis[cluster]
        try:
            listed = discovery(path, bool(api.nodes.zones))
            answer = listed or api.answer(Call.at(method, path, _options(query), sent), now)
        except ApiError as error:
            return error.code, json.dumps(error.status).encode()
        return 201 if method == "POST" else 200, (answer if isinstance(answer, str) else json.dumps(answer)).encode()

    def watch(
        self, cluster: str, path: str, query: Mapping[str, object], version: int, now: float
    ) -> tuple[list[bytes], int]:
        """The lines of a watch after `version`, and the version that they lead to."""
        try:
            events, version = self._apis[cluster].watch(Call.at("GET", path, _options(query), {}), version, now)
        except ApiError as error:
            events = [{"type": "ERROR", "object": error.status}]
        return [json.dumps(event).encode() for event in events], version

    def objects(self, cluster: str, kind: str, now: float) -> list[Json]:
        api = self._apis[cluster]
        if kind == "Node" and not api.nodes.zones:
            return []
        listed = api.answer(Call("GET", kind, "" if kind == "Node" else self._namespaces[cluster]), now)
        assert isinstance(listed, dict)
        return list(listed["items"])


def _options(query: Mapping[str, object]) -> dict[str, list[str]]:
    return {
        key: [str(each) for each in (value if isinstance(value, list) else [value])]
        for key, value in query.items()
        if value
    }
