"""The table of all cases: rounded for people, or exact as CSV."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence

from .labels import full_label
from .model import Case, Measured, Run
from .text import counted, duration_text, printable, three_digits

NAMES = ("Kernel", "Input", "Variant")
FIGURES = ("Time", "Spread", "GB/s", "GFLOP/s", "Of roof", "Vs best peer", "Set-up")
HEADINGS = (*NAMES, *FIGURES, "Notes")
INCOMPLETE = "This run did not finish, so cases are missing."

CSV_COLUMNS = (
    *("file", "machine", "backend", "host_threads", "complete", "suite", "kernel", "matrix", "size", "tiled"),
    *("entries", "fingerprint", "variant", "peer", "status", "seconds", "spread", "bytes_per_second"),
    *("moved_bytes_per_second", "flops_per_second", "flops", "effective_bytes", "moved_bytes", "working_set_bytes"),
    *("memory_level", "roof_share", "roof_note", "best_peer", "speedup", "setup_seconds", "payback_calls"),
    *("plan", "message", "parameters", "parallel_speedup", "parallel_efficiency", "saturation_threads"),
    "payback_iterations",
)


def parameters_text(case: Case) -> str:
    return ", ".join(f"{name}={value}" for name, value in sorted(case.parameters.items()))


def notes(case: Measured) -> Iterator[str]:
    if case.plan:
        yield case.plan
    if case.parallel_speedup is not None:
        efficiency = "" if case.parallel_efficiency is None else f", efficiency {case.parallel_efficiency:.0%}"
        yield f"{case.parallel_speedup:.2f}× serial{efficiency}"
    measures = [measure for measure in ("entries", "time") if f"imbalance_{measure}" in case.counters]
    if measures:
        yield "imbalance " + ", ".join(f"{case.counters[f'imbalance_{name}']:.2f} in {name}" for name in measures)
    if case.saturation_threads is not None:
        yield f"saturates at {counted(case.saturation_threads, 'thread')}"
    if case.payback_iterations is not None:
        yield f"pays off after {counted(case.payback_iterations, 'iteration')}"
    if case.roof_note:
        yield f"above the roof: {case.roof_note}"


def cells(case: Case) -> list[str]:
    """One cell for each of HEADINGS."""
    variant = f"{case.variant} ({parameters_text(case)})" if case.parameters else case.variant
    names = [case.kernel, full_label(case.input), variant]
    if not isinstance(case, Measured):
        return [*names, *[""] * len(FIGURES), f"{case.status}: {case.message}"]
    return [
        *names,
        duration_text(case.seconds),
        f"{case.spread:.0%}",
        three_digits(case.effective_bytes / case.seconds / 1e9),
        three_digits(case.flops / case.seconds / 1e9),
        "" if case.roof_share is None else f"{case.roof_share:.0%} {case.memory_level}",
        "" if case.speedup is None else f"{case.speedup:.2f}×",
        duration_text(case.setup_seconds) if case.input.matrix else "",
        "; ".join(notes(case)),
    ]


def split_probes(run: Run) -> tuple[list[Case], list[Case]]:
    """The cases that a reader came for, and the many that only measured the roofs."""
    parts: tuple[list[Case], list[Case]] = ([], [])
    for case in run.cases:
        parts[case.suite == "ceilings" and isinstance(case, Measured)].append(case)
    return parts


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", printable(text))


def markdown(runs: Sequence[Run]) -> str:
    rule = ["---:" if heading in FIGURES else "---" for heading in HEADINGS]
    blocks = []
    for run in runs:
        blocks.append(f"## {markdown_text(run.title)} ({markdown_text(run.path.name)})")
        if not run.complete:
            blocks.append(INCOMPLETE)
        for cases in filter(None, split_probes(run)):
            rows = [list(HEADINGS), rule, *([markdown_text(cell) for cell in cells(case)] for case in cases)]
            blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    return "\n\n".join(blocks) + "\n"


def csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        # A spreadsheet would take such text for a formula. After an apostrophe it stays text.
        return ("'" if value.lstrip(" ").startswith(("=", "+", "-", "@")) else "") + printable(value)
    return value


def comma_separated(runs: Sequence[Run]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    counters = {name for run in runs for case in run.cases if isinstance(case, Measured) for name in case.counters}
    columns = [*CSV_COLUMNS, *(f"counters.{name}" for name in sorted(counters))]
    writer.writerow(map(csv_cell, columns))
    for run in runs:
        for case in run.cases:
            row = {"file": str(run.path), "host_threads": run.threads, **vars(run), **vars(case), **vars(case.input)}
            row["parameters"] = parameters_text(case)
            if isinstance(case, Measured):
                row |= {f"counters.{name}": value for name, value in case.counters.items()}
                row["bytes_per_second"] = case.effective_bytes / case.seconds
                row["moved_bytes_per_second"] = case.moved_bytes / case.seconds
                row["flops_per_second"] = case.flops / case.seconds
            writer.writerow(csv_cell(row.get(column)) for column in columns)
    return out.getvalue()


FORMATS: dict[str, Callable[[Sequence[Run]], str]] = {"markdown": markdown, "csv": comma_separated}
