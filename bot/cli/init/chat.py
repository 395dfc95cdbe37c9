"""The wizard's questions about the platform, the admin and the model."""

import re
from typing import get_args

from pydantic import BaseModel, SecretStr

from bot.cli.init.asking import Asker, Flags, filled, one_of, tell
from bot.cli.init.editor import YamlEditor
from bot.config.documents import VARIABLE, validate
from bot.config.errors import SetupError
from bot.config.file import adapter, adapter_names
from bot.config.llm import ModelSettings
from bot.model.kube import dig
from bot.model.redaction import redact

CONSOLE = "console"
ADMIN = "sre-admin"


def add_platform(document: YamlEditor, flags: Flags, asker: Asker) -> str:
    names, present = adapter_names("chat"), list(document.get("chat") or ())
    default = present[0] if len(present) == 1 else None if present else CONSOLE
    question = f"The chat platform: {', '.join(names)}"
    name = asker.ask(question, "--platform", flags.platform, default, one_of(names))
    model: type[BaseModel] = adapter("chat", name).Settings
    given, written = _given_settings(name, model, flags), document.get("chat", name) or {}
    if name not in present:
        document.set(("chat", name), {})
    needed = [key for key, field in model.model_fields.items() if field.is_required()]
    if modes := getattr(model, "SECRETS_OF_MODE", None):
        usual = written.get("mode", model.model_fields["mode"].default) if written else next(iter(modes))
        question = f"Its mode: {' or '.join(modes)} (a webhook needs a public address)"
        mode = asker.ask(question, "--set mode=…", given.get("mode"), usual, one_of(list(modes)))
        given, needed = {"mode": mode} | given, [*needed, *modes[mode]]
    for key in dict.fromkeys([*given, *needed]):
        if not _is_secret(model, key):
            value = asker.ask(f"Its {key}", f"--set {key}=…", given.get(key), written.get(key), _no_secret)
            document.set(("chat", name, key), value)
        elif not written.get(key):
            document.set(("chat", name, key), f"${{{_variable_for(name, key)}}}")
    return name


def _given_settings(platform: str, model: type[BaseModel], flags: Flags) -> dict[str, str]:
    given = {key: value for key, _, value in (each.partition("=") for each in flags.settings)}
    for key in given:
        if key not in model.model_fields:
            raise SetupError(f"--set takes KEY=VALUE, and the keys of {platform} are {', '.join(model.model_fields)}")
        if _is_secret(model, key):
            raise SetupError(f"--set: {key} is a secret; put it in the environment, as {_variable_for(platform, key)}")
    return given


def _is_secret(model: type[BaseModel], key: str) -> bool:
    def holds_secret(kind: object) -> bool:
        return kind is SecretStr or any(map(holds_secret, get_args(kind)))

    return holds_secret(model.model_fields[key].annotation)


def _no_secret(answer: str) -> str:
    if redact(answer) != answer and not VARIABLE.search(answer):
        raise SetupError("this holds a password or a key; put that in the environment, and write ${NAME} in its place")
    return filled(answer)


def _variable_for(platform: str, key: str) -> str:
    return re.sub(r"\W", "_", f"{platform}_{key}").upper()


def add_admin(document: YamlEditor, platform: str | None, flags: Flags, asker: Asker) -> None:
    people = document.get("staff") or []
    if not isinstance(people, list):
        raise SetupError(f"the staff list is in {people}; add the admin there")
    platforms = list(document.get("chat"))
    staff_id = asker.ask("The admin's staff id, such as E1001", "--admin", flags.admin, read=filled)
    index = next((index for index, each in enumerate(people) if dig(each, "id") == staff_id), len(people))
    if index == len(people):
        document.set(("staff", index), {"id": staff_id})
    if name := asker.ask("Their name", "--admin-name", flags.admin_name, document.get("staff", index, "name") or ""):
        document.set(("staff", index, "name"), name)
    document.add_to(("staff", index, "roles"), ADMIN)
    if platform is None:
        only, usual = platforms[0] if len(platforms) == 1 else None, None if flags.admin_account else platforms[-1]
        platform = asker.ask("The platform of their account", "--platform", only, usual, one_of(platforms))
    written = document.get("staff", index, platform) or ""
    given = flags.admin_account or ((written or staff_id) if platform == CONSOLE else None)
    if account := asker.ask(f"Their id on {platform}, if you know it", "--admin-account", given, written):
        document.set(("staff", index, platform), account)
    else:
        tell(f"  Once Muster runs, say whoami to it on {platform}. It answers with the id for --admin-account.")


def add_model(document: YamlEditor, flags: Flags, asker: Asker) -> None:
    models = document.get("llm", "models") or []
    model = asker.ask("The model's name", "--model", flags.model, read=_no_secret)
    index = next((index for index, each in enumerate(models) if dig(each, "model") == model), len(models))
    written = dig(models, index) or {}

    def read_url(url: str) -> str:
        validate(ModelSettings, {"model": model, "url": url}, "the model")
        return _no_secret(url)

    question = "Its OpenAI-compatible address, up to and with /v1"
    url = asker.ask(question, "--model-url", flags.model_url, written.get("url"), read_url)
    settings = {"model": model, "url": url}
    if flags.model_key_env or not written:
        # A second model must not be sent the first one's key.
        usual = f"MODEL_{index + 1}_API_KEY" if index else "MODEL_API_KEY"
        question = "The environment variable with its key, or none"
        variable = asker.ask(question, "--model-key-env", flags.model_key_env, usual, _variable_name)
        settings |= {} if variable == "none" else {"api_key": f"${{{variable}}}"}
    if not written:
        document.set(("llm", "models", index), settings)
    for key, value in settings.items():
        document.set(("llm", "models", index, key), value)


def _variable_name(answer: str) -> str:
    """Take capitals only, so that a pasted key is not taken for a name and written down."""
    if not re.fullmatch(r"none|[A-Z][A-Z0-9_]*", answer):
        raise SetupError("give the name of a variable, such as MODEL_API_KEY, and not the key itself")
    return answer
