"""The wizard's questions about a cluster."""

import itertools
import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import get_args

from bot.cli.init.asking import Asker, Flags, filled, one_of, tell
from bot.cli.init.editor import YamlEditor
from bot.config.documents import load_as_written, read_text, validate
from bot.config.errors import SetupError
from bot.config.fields import OneOrMore
from bot.config.file import adapter
from bot.config.kubeconfig import join_files, merged, split_files
from bot.config.site import Namespace
from bot.model.base import Env
from bot.model.errors import ClusterError
from bot.model.kinds import WORKLOAD_KINDS
from bot.model.kube import dig
from bot.model.ports import Cluster

MOST_SHOWN = 20


def add_cluster(document: YamlEditor, folder: Path, flags: Flags, asker: Asker) -> None:
    """Add or extend a cluster's entry. The rules go by its env, so another env gets an entry of its own."""
    entries = document.get("clusters") or {}
    name = flags.cluster or (next(iter(entries)) if len(entries) == 1 and not asker.interactive else "")
    if name not in entries or flags.context or flags.kubeconfig:
        name = _choose_context(document, folder, flags, asker)
    elif flags.env and (env := _ask_env(flags, asker, None)) != dig(entries, name, "env"):
        way_in = {key: value for key in ("kubeconfig", "context") if (value := dig(entries, name, key))}
        name = flags.cluster or _free_name(name, env, entries)
        _set_env(document, name, env)
        for key, value in way_in.items():
            document.set(("clusters", name, key), value)
    entry = document.get("clusters", name)
    cluster = _open(name, _kubeconfig_of(entry, folder), dig(entry, "context"))
    taken = _namespaces_under_other_envs(document, folder, name)
    for namespace in _choose_namespaces(cluster, _namespaces_of(entry), taken, flags, asker):
        document.add_to(("clusters", name, "namespaces"), namespace)
        if cluster:
            _show_workloads(cluster, namespace)


def _choose_context(document: YamlEditor, folder: Path, flags: Flags, asker: Asker) -> str:
    """Ask for a context, write its entry without the namespaces, and return the entry's name."""
    context, kubeconfig = _pick(_contexts(flags.kubeconfig), flags, asker)
    spellings = (context, None) if len(_contexts(str(kubeconfig))) == 1 else (context,)
    entries = document.get("clusters") or {}
    same = {
        name: dig(entry, "env")
        for name, entry in entries.items()
        if _kubeconfig_of(entry, folder) == _resolved(kubeconfig, folder) and dig(entry, "context") in spellings
    }
    suggested = re.sub(r"[^\w-]+", "-", context.rpartition("/")[2]).strip("-").lower()
    name = _ask_name(flags, asker, next(iter(same), suggested), entries.keys() - same)
    # An env is kept only for the very same context. It is never guessed from a name: the rules hang on it.
    is_meant = name in same and (flags.cluster or asker.interactive or len(set(same.values())) == 1)
    env = _ask_env(flags, asker, same[name] if is_meant else "prod" if asker.interactive else None)
    if name in same and same[name] != env and not flags.cluster:
        tell(f"{name} stays {same[name]}.")
        suggested = next((other for other in same if same[other] == env), _free_name(name, env, entries))
        name = _ask_name(flags, asker, suggested, entries.keys() - same)
    _set_env(document, name, env)
    if name not in same:
        home = Path.home()
        files = (
            f"~/{file.relative_to(home)}" if file.is_relative_to(home) else file for file in split_files(kubeconfig)
        )
        document.set(("clusters", name, "kubeconfig"), str(join_files(files)))
    document.set(("clusters", name, "context"), context)
    return name


def _ask_name(flags: Flags, asker: Asker, suggested: str, of_other_clusters: Collection[str]) -> str:
    name = asker.ask("Its name on cards", "--cluster", flags.cluster, suggested or None, filled)
    if name in of_other_clusters and not flags.cluster:
        raise SetupError(f"{name} is already another cluster; give --cluster, with a new name or to replace that one")
    return name


def _ask_env(flags: Flags, asker: Asker, default: str | None) -> str:
    envs = get_args(Env)
    return asker.ask(f"Its env, which the rules go by: {', '.join(envs)}", "--env", flags.env, default, one_of(envs))


def _set_env(document: YamlEditor, name: str, env: str) -> None:
    if (present := document.get("clusters", name, "env")) not in (None, env):
        raise SetupError(
            f"{name} is {present}, and init never changes an entry's env. "
            f"Give --cluster a new name to add one for {env}, or edit clusters.{name}.env yourself"
        )
    document.set(("clusters", name, "env"), env)


def _free_name(name: str, env: str, entries: Collection[str]) -> str:
    names = (f"{name}-{env}{f'-{number}' if number > 1 else ''}" for number in itertools.count(1))
    return next(each for each in names if each not in entries)


def _namespaces_under_other_envs(document: YamlEditor, folder: Path, name: str) -> dict[str, str]:
    """The namespaces listed under another env on the same API server, each with its entry's name and env."""
    entries = document.get("clusters")
    server, env = _server_of(entries[name], folder), dig(entries[name], "env")
    return {
        namespace: f"{other}, which is {dig(entry, 'env')}"
        for other, entry in entries.items()
        if dig(entry, "env") != env and _server_of(entry, folder) == server
        for namespace in _namespaces_of(entry)
    }


def _namespaces_of(entry: object) -> tuple[str, ...]:
    names: tuple[str, ...] = validate(OneOrMore[str], dig(entry, "namespaces") or [], "namespaces")
    return names


def _server_of(entry: object, folder: Path) -> object:
    """The API server's address, since two contexts or two files may lead to one. Failing that, its file and context."""
    listed, name = _kubeconfig_of(entry, folder), dig(entry, "context")
    trees = _read_kubeconfigs(listed or "")
    contexts = merged(trees, "context")
    context = contexts.get(name or next(iter(contexts), ""))
    cluster = merged(trees, "cluster").get(context.text("cluster")) if context else None
    return cluster.text("server").rstrip("/") if cluster else (listed, name)


def _read_kubeconfigs(listed: Path | str) -> dict[Path, object]:
    trees = {}
    for file in filter(Path.exists, split_files(listed)):
        try:
            trees[file] = load_as_written(read_text(file))
        except ValueError as error:
            raise SetupError(f"{file}: it is {error}") from None
    return trees


def _contexts(given: str | None) -> dict[str, Path]:
    """Each context as kubectl finds it, with the files that hold it, its cluster and its user."""
    listed = given or os.environ.get("KUBECONFIG") or "~/.kube/config"
    trees, found = _read_kubeconfigs(listed), {}
    clusters, users = merged(trees, "cluster"), merged(trees, "user")
    for name, context in merged(trees, "context").items():
        parts = (context, clusters.get(context.text("cluster")), users.get(context.text("user")))
        found[name] = join_files(file for file in trees if any(part and part.file == file for part in parts))
    if not found:
        raise SetupError(f"there is no context in {listed}; give --kubeconfig, or try muster demo, which needs none")
    return found


def _pick(contexts: dict[str, Path], flags: Flags, asker: Asker) -> tuple[str, Path]:
    numbered = {str(number): name for number, name in enumerate(contexts, 1)}
    if flags.context is None:
        tell("Contexts:")
        for number, name in numbered.items():
            tell(f"  {number}. {name}")

    def read(answer: str) -> str:
        by_number = flags.context is None and answer not in contexts
        return one_of(list(contexts))(numbered.get(answer, answer) if by_number else answer)

    # Not the current context, which is whatever someone last switched to.
    only = numbered["1"] if len(contexts) == 1 else None
    context = asker.ask("The context to use", "--context", flags.context, only, read)
    return context, contexts[context]


def _kubeconfig_of(entry: object, folder: Path) -> Path | None:
    written = dig(entry, "kubeconfig")
    return _resolved(os.path.expandvars(str(written)), folder) if written else None


def _resolved(listed: Path | str, folder: Path) -> Path:
    return join_files(file.resolve() for file in split_files(listed, folder))


def _open(name: str, kubeconfig: Path | None, context: str | None) -> Cluster | None:
    try:
        cluster: Cluster = adapter("cluster", "kubernetes")(name, kubeconfig, context)
    except SetupError:
        return None  # the checks at the end say why
    return cluster


def _choose_namespaces(
    cluster: Cluster | None, present: Collection[str], taken: Mapping[str, str], flags: Flags, asker: Asker
) -> list[str]:
    def require_one_env(names: Collection[str]) -> None:
        if name := next((name for name in names if name in taken), None):
            raise SetupError(f"{name} is already listed under {taken[name]}, and a namespace has only one env")

    require_one_env(present)
    offered = []
    if asker.interactive and not flags.namespaces and cluster:
        with suppress(ClusterError):  # a user with only Roles may not list them
            offered = [each.name for each in cluster.find("Namespace", "")]
            tell(f"Namespaces: {_some([name for name in offered if not name.startswith('kube-')])}")

    def read(answer: str) -> str:
        names = [validate(Namespace, each, each) for each in answer.replace(",", " ").split()]
        require_one_env(names)
        if offered and (absent := [name for name in names if name not in offered]):
            raise SetupError(f"the cluster has no namespace {', '.join(absent)}")
        return " ".join(names) if present else filled(" ".join(names))

    question = "Namespaces to add, if any" if present else "The namespaces to work in, with spaces between"
    return asker.ask(question, "--namespace", " ".join(flags.namespaces) or None, "" if present else None, read).split()


def _show_workloads(cluster: Cluster, namespace: str) -> None:
    try:
        names = sorted(each.name for kind in WORKLOAD_KINDS for each in cluster.find(kind, namespace))
    except ClusterError as error:
        tell(f"  The workloads in {namespace} cannot be read: {error}")
    else:
        tell(f"  Workloads in {namespace}: {_some(names)}")


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MOST_SHOWN} more" if len(names) > MOST_SHOWN else ""
    return ", ".join(names[:MOST_SHOWN]) + more if names else "none"
