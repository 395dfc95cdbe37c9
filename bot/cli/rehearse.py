"""`muster rehearse`: plays scenarios, and writes their reports."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import AsJson, loading

commands = typer.Typer()


@commands.command()
def rehearse(
    scenario: Annotated[Path | None, typer.Argument(help="A YAML scenario. With none, each seed makes one.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="The first seed. By default 0, or the scenario's.")] = None,
    seeds: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many seeds to run, counting up.")] = 1,
    jobs: Annotated[int, typer.Option(min=1, max=64, help="How many processes to run them in.")] = 1,
    out: Annotated[Path, typer.Option(help="The folder for failures.")] = Path("rehearsal-failures"),
    as_json: AsJson = False,
    html: Annotated[Path | None, typer.Option(help="Write a one-page report here.")] = None,
    junit: Annotated[Path | None, typer.Option(help="Write JUnit XML here.")] = None,
    sarif: Annotated[Path | None, typer.Option(help="Write SARIF 2.1.0 here.")] = None,
    badge: Annotated[Path | None, typer.Option(help="Write an SVG badge here.")] = None,
    show: Annotated[bool, typer.Option("--show", help="Print the first seed's scenario, and run nothing.")] = False,
) -> None:
    """Run the real pipeline under seeded faults, offline and on a virtual clock. Exit with 1 on a breach."""
    with loading():
        from bot.config.errors import SetupError
        from bot.rehearsal import reports
        from bot.rehearsal.campaign import run_campaign
        from bot.rehearsal.scenario import generate, load_scenario

    forms = [(html, reports.as_html), (junit, reports.as_junit), (sarif, reports.as_sarif), (badge, reports.as_badge)]
    try:
        given = load_scenario(scenario) if scenario else None
        first = seed if seed is not None else given.seed if given else 0
        scenarios = [
            given.model_copy(update={"seed": each}) if given else generate(each) for each in range(first, first + seeds)
        ]
        if show:
            print(scenarios[0].to_yaml(), end="")
            return
        report = run_campaign(scenarios, out, jobs)
        print(reports.as_json(report) if as_json else reports.as_text(report), end="")
        for file, form in forms:
            if file:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(form(report), encoding="utf-8")
    except (SetupError, OSError) as error:
        print(f"muster: {error}", file=sys.stderr)
        raise typer.Exit(2) from None
    raise typer.Exit(0 if report.passed else 1)
