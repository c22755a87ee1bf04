"""The table of all cases: rounded for people, or exact as CSV."""

from collections.abc import Iterator, Sequence

from .latex import as_latex
from .model import PROBE, TUNED, Case, Measured, Run
from .suites import SUITES
from .tables import Cell, Table, as_csv, as_markdown, markdown_text, number, percent
from .text import counted, duration_text, energy_text, full_label, printable, ratio_text, three_digits

FIGURES = ("Time", "Spread", "GB/s", "GFLOP/s", "Of roof", "Vs best peer", "Set-up")
HEADINGS = ("Kernel", "Input", "Variant", *FIGURES, "Notes")
INCOMPLETE = "This run did not finish, so cases are missing."

CSV_COLUMNS = (
    *("file", "machine", "backend", "host_threads", "complete", "suite", "kernel", "matrix", "size", "tiled"),
    *("entries", "fingerprint", "variant", "peer", "status", "seconds", "spread", "bytes_per_second"),
    *("moved_bytes_per_second", "flops_per_second", "flops", "effective_bytes", "moved_bytes", "working_set_bytes"),
    *("memory_level", "roof_share", "roof_note", "best_peer", "speedup", "setup_seconds", "payback_calls"),
    *("plan", "message", "parameters"),
    *(name for suite in SUITES.values() for name in suite.fields),
    *("label", "joules", "energy_parts"),
)


def parameters_text(case: Case) -> str:
    return ", ".join(f"{name}={value}" for name, value in sorted(case.parameters.items()))


def notes(case: Measured) -> Iterator[str]:
    if case.iterations is not None:
        yield counted(case.iterations, "iteration")
    if case.joules:
        yield energy_text(case.joules, case.energy_parts)
    if case.gains_from:
        yield f"gains from {case.gains_from}"
    if case.plan:
        yield case.plan
    yield from case.suite.notes(case)
    if case.roof_note:
        yield f"above the roof: {case.roof_note}"


def cells(case: Case) -> list[Cell]:
    """One cell for each of HEADINGS."""
    variant = f"{case.variant} ({parameters_text(case)})" if case.parameters else case.variant
    names = [case.kernel, full_label(case.input), variant]
    if not isinstance(case, Measured):
        return [*names, *[""] * len(FIGURES), f"{case.status}: {case.message}"]
    return [
        *names,
        number(case.seconds, duration_text),
        number(case.spread if len(case.samples) > 1 else None, percent),
        number(case.bytes_per_second / 1e9 or None, three_digits),
        number(case.flops_per_second / 1e9 or None, three_digits),
        number(case.share, lambda share: f"{percent(share)} {case.roof}"),
        number(case.speedup, ratio_text),
        number(case.setup_seconds if case.input.matrix else None, duration_text),
        "; ".join(notes(case)),
    ]


def style(case: Case) -> str:
    if case.status == "ok":
        return TUNED if case.variant == TUNED else ""
    return "skipped" if case.status == "skipped" else "problem"


def case_table(cases: Sequence[Case]) -> Table:
    return Table(HEADINGS, list(map(cells, cases)), list(map(style, cases)))


def split_probes(run: Run) -> tuple[list[Case], list[Case]]:
    """The cases that a reader came for, and the many that only measured the roofs."""
    parts: tuple[list[Case], list[Case]] = ([], [])
    for case in run.cases:
        parts[case.operation == PROBE and isinstance(case, Measured)].append(case)
    return parts


def markdown(runs: Sequence[Run]) -> str:
    blocks = []
    for run in runs:
        blocks.append(f"## {markdown_text(run.title)} ({markdown_text(run.path.name)})")
        if not run.complete:
            blocks.append(INCOMPLETE)
        blocks += [as_markdown(case_table(cases)) for cases in split_probes(run) if cases]
    return "\n\n".join(blocks) + "\n"


def latex(runs: Sequence[Run]) -> str:
    """Without the probes of the roofs. A comment names each run."""
    blocks = []
    for run in runs:
        comment = f"% {printable(run.title)}" + ("" if run.complete else f". {INCOMPLETE}")
        blocks.append(f"{comment}\n{as_latex(case_table(split_probes(run)[0]))}")
    return "\n\n".join(blocks) + "\n"


def csv_fields(run: Run, case: Case) -> dict[str, object]:
    row = {"file": str(run.path), "host_threads": run.threads, **vars(run), **vars(case), **vars(case.input)}
    row |= {"suite": case.suite.name, "parameters": parameters_text(case)}
    if isinstance(case, Measured):
        row |= {"energy_parts": " ".join(case.energy_parts)}
        row |= {**case.own, **{f"counters.{name}": value for name, value in case.counters.items()}}
    return row


def comma_separated(runs: Sequence[Run]) -> str:
    rows = [csv_fields(run, case) for run in runs for case in run.cases]
    columns = [*CSV_COLUMNS, *sorted({name for row in rows for name in row if name.startswith("counters.")})]
    return as_csv(columns, (map(row.get, columns) for row in rows))
