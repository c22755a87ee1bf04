"""The command line of compare, gate and history."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path


def percentage(text: str) -> float:
    """Returns a share."""
    value = float(text.strip().removesuffix("%"))
    if not 0 <= value < math.inf:
        raise ValueError(text)
    return value / 100


def pair_count(text: str) -> int:
    if int(text) < 3:
        raise argparse.ArgumentTypeError("a verdict takes at least 3 pairs")
    return int(text)


def act(name: str) -> Callable[[argparse.Namespace], str]:
    def run(arguments: argparse.Namespace) -> str:
        from .actions import ACTIONS  # Importing SciPy takes most of a second, which no other command needs.

        return ACTIONS[name](arguments)

    return run


def add_percentage(command: argparse.ArgumentParser, option: str, default: str, meaning: str) -> None:
    command.add_argument(
        option, metavar="PERCENT", type=percentage, default=default, help=f"{meaning}; default: %(default)s"
    )


def add_judging(command: argparse.ArgumentParser) -> None:
    add_percentage(command, "--iteration-tolerance", "5", "the rise in a solver's iterations that is accepted")
    command.add_argument(
        "--fail-on",
        type=str.lower,
        choices=("slower", "inconclusive"),
        default="slower",
        help="inconclusive also fails a case whose slowdown is not ruled out; default: %(default)s",
    )
    command.add_argument("--waivers", metavar="FILE", type=Path, help="accept the known changes that it lists")
    command.add_argument("--allow-different-hardware", action="store_true", help="compare across machines")
    command.add_argument("--markdown", metavar="FILE", type=Path, help="also write the printed Markdown there")
    command.add_argument("--junit", metavar="FILE", type=Path, help="write JUnit XML, a test for each case")


def add_commands(add_command: Callable[[str, str, str], argparse.ArgumentParser]) -> None:
    def add(name: str, summary: str, example: str) -> argparse.ArgumentParser:
        command = add_command(name, summary, f"sparsemark-report {name} {example}")
        command.set_defaults(action=act(name))
        add_percentage(command, "--threshold", "5", "the change in time that is accepted")
        command.add_argument(
            "--clock",
            type=str.lower,
            choices=("real", "cpu"),
            default="real",
            help="cpu leaves out other programs' turns, and also every wait; default: %(default)s",
        )
        return command

    command = add("compare", "give each case a verdict, and exit 1 on a regression", "old.json new.json")
    for side in ("base", "new"):
        command.add_argument(side, metavar=side.upper(), type=Path, help="a result file, or a folder of them")
    add_percentage(command, "--noise", "10", "the deviation between processes to assume if each side has only one")
    add_judging(command)

    example = "--base 'old/bench' --new 'new/bench'"
    command = add("gate", "run two commands in turn, and exit 1 on a regression", example)
    for side in ("base", "new"):
        command.add_argument(
            f"--{side}",
            metavar="CMD",
            action="append",
            required=True,
            help="a shell command that prints Google Benchmark JSON, or writes it to {out}; may be repeated",
        )
    command.add_argument("--pairs", metavar="N", type=pair_count, default=10, help="for each case; default: 10")
    command.add_argument("--max-pairs", metavar="N", type=pair_count, help="for a doubtful case; default: 8 × --pairs")
    add_judging(command)

    command = add("history", "plot each case over commits, and mark where it changed", "runs --out history")
    command.add_argument("folder", metavar="DIR", type=Path, help="a folder of result files")
    command.add_argument("--out", metavar="DIR", required=True, type=Path, help="the folder to write; made if missing")
    command.add_argument(
        "--order",
        metavar="FILE",
        type=Path,
        help="a list of commits, oldest first; default: the order of the runs",
    )
