"""The options of `muster doctor`."""

from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, AsJson, ConfigFile, loading

commands = typer.Typer()


@commands.command()
def doctor(
    file: ConfigFile = DEFAULT_CONFIG,
    as_json: AsJson = False,
    send: Annotated[bool, typer.Option("--send", help="Have Muster post a test card, and wait for a tap.")] = False,
    to: Annotated[str | None, typer.Option(help="PLATFORM:ID for that card. By default, admin_channel.")] = None,
    wait: Annotated[int, typer.Option(min=1, max=3600, help="Seconds to wait for the tap.")] = 120,
    probe_image: Annotated[
        bool, typer.Option("--probe-image", help="Run the fault image in a short-lived pod on each cluster.")
    ] = False,
) -> None:
    """Check all that Muster depends on, and say how to fix what fails. Exit 1 if anything does."""
    if to and not send:
        raise typer.BadParameter("--to goes with --send")
    with loading():
        from bot.cli.doctor.examine import examine

    examine(file, as_json=as_json, send=send, to=to, wait=wait, probe_image=probe_image)
