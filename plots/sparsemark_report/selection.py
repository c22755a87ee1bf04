"""Keeps the cases that --matrix, --kernel and --variant choose."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from .errors import InputError
from .model import PROBE, Case, Measured, Result
from .text import input_name

NAMES: dict[str, Callable[[Case], str]] = {
    "matrix": lambda case: input_name(case.input),
    "kernel": lambda case: case.kernel,
    "variant": lambda case: case.variant,
}
MOST_LISTED = 20


def selected(results: Sequence[Result], option: str, text: str) -> list[Result]:
    """As in `sparsemark run`, a name need only contain a match, in any letter case. The roofs are always kept."""
    try:
        pattern = re.compile(text, re.IGNORECASE)
    except re.error as error:
        raise InputError(f"--{option} {text}: not a regular expression: {error}") from error
    name = NAMES[option]
    cases = [case for result in results for run in result.runs for case in run.cases if case.operation != PROBE]
    if not any(pattern.search(name(case)) for case in cases):
        names = sorted(set(map(name, cases)))
        listed = ", ".join(names[:MOST_LISTED]) + (", ..." if len(names) > MOST_LISTED else "")
        raise InputError(f"--{option} {text}: matches none of {listed or 'the cases, since there are none'}")

    def kept(cases: Sequence[Case]) -> tuple[Case, ...]:
        own = (case for case in cases if case.operation != PROBE and pattern.search(name(case)))
        return tuple(among_peers(case, pattern) if option == "variant" else case for case in own)

    fact = ("Shown", f"only --{option} {text}")
    return [
        replace(
            result,
            runs=tuple(
                replace(run, cases=kept(run.cases), filtered=True, facts=(*run.facts, fact)) for run in result.runs
            ),
            # A suite's finding weighs all the kernels and variants on its matrix.
            findings=tuple(each for each in result.findings if option == "matrix" and pattern.search(each.matrix)),
        )
        for result in results
    ]


def among_peers(case: Case, pattern: re.Pattern[str]) -> Case:
    """Its best peer becomes the best of those that are shown."""
    if not isinstance(case, Measured):
        return case
    speedups = {peer: ratio for peer, ratio in case.speedups.items() if pattern.search(peer)}
    best = min(speedups, key=speedups.__getitem__, default="")
    return replace(case, speedups=speedups, best_peer=best, speedup=speedups.get(best))
