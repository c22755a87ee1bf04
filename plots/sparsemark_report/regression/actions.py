"""What compare, gate and history do. Each returns the text to print."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from ..errors import CheckFailed, InputError
from ..output import claim, write_files
from ..report_folder import report_folder
from .gate import Command, CommandPair, gate, looks, named_files
from .history import read_trends
from .outcome import decide, read_waivers
from .sides import read_side, result_files, side_files
from .verdicts import INCONCLUSIVE, Comparison, Policy, compare
from .writing import junit, markdown


def say(message: str) -> None:
    print(f"sparsemark-report: {message}", file=sys.stderr)


def conclude(
    arguments: argparse.Namespace, inputs: Sequence[Path], compare_under: Callable[[Policy], Comparison]
) -> str:
    waivers = read_waivers(arguments.waivers) if arguments.waivers else []
    policy = Policy(arguments.threshold, arguments.iteration_tolerance, arguments.allow_different_hardware)
    outputs = [(path, writer) for path, writer in ((arguments.markdown, markdown), (arguments.junit, junit)) if path]
    with claim([path for path, _ in outputs], [*inputs, *filter(None, [arguments.waivers])]):
        outcome = decide(compare_under(policy), waivers, policy.threshold, strict=arguments.fail_on == INCONCLUSIVE)
        write_files([(path, writer(outcome).encode()) for path, writer in outputs])
    if outcome.failed:
        raise CheckFailed(markdown(outcome))
    return markdown(outcome)


def compare_action(arguments: argparse.Namespace) -> str:
    base, new = read_side(arguments.base, arguments.clock), read_side(arguments.new, arguments.clock)
    inputs = side_files(arguments.base) + side_files(arguments.new)
    return conclude(arguments, inputs, lambda policy: compare(base, new, policy, arguments.noise))


def gate_action(arguments: argparse.Namespace) -> str:
    if len(arguments.base) != len(arguments.new):
        raise InputError("each --base needs its own --new")
    most, clock = arguments.max_pairs or 8 * arguments.pairs, arguments.clock

    def run(policy: Policy) -> Comparison:
        lines = zip(arguments.base, arguments.new, strict=True)
        commands = [
            CommandPair(Command("--base", base, clock), Command("--new", new, clock), policy) for base, new in lines
        ]
        return gate(commands, looks(arguments.pairs, most), say)

    return conclude(arguments, [file for line in arguments.base + arguments.new for file in named_files(line)], run)


def history_action(arguments: argparse.Namespace) -> str:
    from .history_page import write_history  # Importing matplotlib takes most of a second.

    trends = read_trends(arguments.folder, arguments.order, arguments.threshold, arguments.clock)
    inputs = [*result_files(arguments.folder), *filter(None, [arguments.order])]
    with report_folder(arguments.out, "history", inputs) as folder:
        return write_history(trends, folder)


ACTIONS = {"compare": compare_action, "gate": gate_action, "history": history_action}
