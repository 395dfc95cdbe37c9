"""The wizard's questions about a cluster."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import get_args

import yaml

from bot.cli.init.asking import Asker, Flags, filled, one_of, tell
from bot.cli.init.document import Document
from bot.model.base import Env
from bot.model.documents import read_text, validate
from bot.model.errors import ClusterError, SetupError
from bot.model.kube import WORKLOAD_KINDS, dig
from bot.model.ports import Cluster
from bot.model.site import Namespace
from bot.runtime.wiring import adapter

MOST_SHOWN = 20


def add_cluster(document: Document, folder: Path, flags: Flags, asker: Asker) -> None:
    entries = document.get("clusters") or {}
    name = flags.cluster or (next(iter(entries)) if len(entries) == 1 and not asker.interactive else "")
    if name not in entries or flags.context or flags.kubeconfig:
        name = _choose_context(document, folder, flags, asker)
    elif flags.env:
        document.set(("clusters", name, "env"), asker.ask("Env", "--env", flags.env, read=one_of(get_args(Env))))
    entry = document.get("clusters", name)
    cluster = _open(name, _kubeconfig_of(entry, folder), dig(entry, "context"))
    for namespace in _choose_namespaces(cluster, dig(entry, "namespaces"), flags, asker):
        document.add_to(("clusters", name, "namespaces"), namespace)
        if cluster:
            _show_workloads(cluster, namespace)


def _choose_context(document: Document, folder: Path, flags: Flags, asker: Asker) -> str:
    """Return the name of the entry, which now has all but its namespaces."""
    context, kubeconfig = _pick(_contexts(flags.kubeconfig), flags, asker)
    spellings = (context, None) if len(_contexts(str(kubeconfig))) == 1 else (context,)
    entries = document.get("clusters") or {}
    same = [
        name
        for name, entry in entries.items()
        if _kubeconfig_of(entry, folder) == kubeconfig.resolve() and dig(entry, "context") in spellings
    ]
    suggested = same[0] if same else re.sub(r"[^\w-]+", "-", context.rpartition("/")[2]).strip("-").lower()
    name = asker.ask("Its name on cards", "--cluster", flags.cluster, suggested or None, filled)
    if name in entries and name not in same and not flags.cluster:
        raise SetupError(f"{name} is already another cluster; give --cluster, with a new name or to replace that one")
    # An env is kept only for the very same context. It is never guessed from a name: the rules hang on it.
    default = entries[name].get("env") if name in same else "prod" if asker.interactive else None
    envs = get_args(Env)
    env = asker.ask(f"Its env, which the rules go by: {', '.join(envs)}", "--env", flags.env, default, one_of(envs))
    document.set(("clusters", name, "env"), env)
    if name not in same:
        home = Path.home()
        path = f"~/{kubeconfig.relative_to(home)}" if kubeconfig.is_relative_to(home) else str(kubeconfig)
        document.set(("clusters", name, "kubeconfig"), path)
    document.set(("clusters", name, "context"), context)
    return name


def _contexts(given: str | None) -> dict[str, Path]:
    """As kubectl finds them: of several files, the first that has a name wins."""
    listed = given or os.environ.get("KUBECONFIG") or "~/.kube/config"
    files = [Path(each).expanduser().absolute() for each in listed.split(os.pathsep) if each]
    found: dict[str, Path] = {}
    for file in filter(Path.exists, files):
        try:
            entries = dig(yaml.safe_load(read_text(file)), "contexts")
        except yaml.YAMLError:  # its text quotes the file, which holds credentials
            raise SetupError(f"{file}: it is not valid YAML") from None
        for entry in entries if isinstance(entries, list) else ():
            if name := dig(entry, "name"):
                found.setdefault(str(name), file)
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
    return (folder / Path(os.path.expandvars(str(written))).expanduser()).resolve() if written else None


def _open(name: str, kubeconfig: Path | None, context: str | None) -> Cluster | None:
    try:
        cluster: Cluster = adapter("cluster", "kubernetes")(name, kubeconfig, context)
    except SetupError:
        return None  # the checks at the end say why
    return cluster


def _choose_namespaces(cluster: Cluster | None, present: object, flags: Flags, asker: Asker) -> list[str]:
    offered = []
    if asker.interactive and not flags.namespaces and cluster:
        with suppress(ClusterError):  # a user with only Roles may not list them
            offered = [each.name for each in cluster.find("Namespace", "")]
            tell(f"Namespaces: {_some([name for name in offered if not name.startswith('kube-')])}")

    def read(answer: str) -> str:
        names = [validate(Namespace, each, each) for each in answer.replace(",", " ").split()]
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
