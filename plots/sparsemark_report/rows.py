"""Turns a result file's rows into cases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from .errors import within
from .fields import Json, count, finite, number, numbers, optional, positive, text
from .model import Case, Input, Measured
from .suites import suite_named

MICROSECOND = 1e-6
AMOUNTS = (
    *("spread", "flops", "effective_bytes", "moved_bytes", "working_set_bytes", "setup_seconds"),
    *("flops_per_second", "bytes_per_second", "moved_bytes_per_second"),
)

Sample = tuple[float, int]  # its time and its process


def read_cases(path: Path, rows: Sequence[Json]) -> Iterator[Case]:
    samples: dict[str, list[Sample]] = defaultdict(list)
    for place, row in enumerate(rows):
        with within(path, f"benchmarks[{place}]"):
            if row["status"] == "ok" and row["run_type"] == "iteration":
                samples[row["run_name"]].append((positive(row, "real_time") * MICROSECOND, count(row, "process") or 0))
    for place, row in enumerate(rows):
        with within(path, f"benchmarks[{place}]"):
            if row["status"] != "ok" or row.get("aggregate_name") == "median":
                yield read_case(row, samples[row["run_name"]])


def read_residuals(row: Json) -> tuple[tuple[float, float], ...]:
    if "residuals" not in row:
        return ()
    iterations, relative = numbers(row["residuals"], "iterations"), numbers(row["residuals"], "relative")
    if len(iterations) != len(relative):
        raise ValueError("'residuals' has lists of different lengths")
    return tuple(zip(iterations, relative, strict=True))


def read_case(row: Json, samples: Sequence[Sample]) -> Case:
    parameters, counters = row.get("parameters", {}), row.get("counters", {})
    case = Case(
        suite=suite_named(text(row, "suite")),
        kernel=text(row, "kernel"),
        variant=text(row, "variant"),
        peer=bool(row["peer"]),
        input=Input(text(row, "matrix"), count(row, "size"), bool(row.get("tiled"))),
        threads=int(positive(row, "host_threads")),
        parameters={name: text(parameters, name) for name in parameters},
        status=text(row, "status"),
        message=text(row, "error_message", "") or text(row, "skip_message", ""),
        entries=count(row, "entries"),
        fingerprint=text(row, "fingerprint", ""),
        plan=text(row, "plan", ""),
        gains_from=text(row, "gains_from", ""),
        shape=(int(number(row, "rows")), int(number(row, "cols"))) if "rows" in row and "cols" in row else None,
        operation=text(row, "operation"),
        preconditioner=text(row, "preconditioner", ""),
        transfers=bool(row.get("transfers")),
        baseline=bool(row.get("baseline")),
    )
    if case.status != "ok":
        return case
    seconds = positive(row, "real_time") * MICROSECOND
    times, processes = zip(*(samples or [(seconds, 0)]), strict=True)
    amounts: Json = {name: number(row, name) for name in AMOUNTS}
    return Measured(
        **vars(case),
        **amounts,
        seconds=seconds,
        samples=times,
        memory_level=text(row, "memory_level", ""),
        roof_share=optional(row, "roof_share"),
        compute_share=optional(row, "compute_share"),
        roof_note=text(row, "roof_note", ""),
        best_peer=text(row, "best_peer", ""),
        speedup=optional(row, "speedup"),
        speedups={peer: positive(row["speedups"], peer) for peer in row.get("speedups", {})},
        payback_calls=optional(row, "payback_calls"),
        counters={name: finite(counters, name) for name in counters},
        own={name: value for name, read in case.suite.fields.items() if (value := read(row, name)) is not None},
        processes=processes,
        joules=positive(row["energy"], "joules") if "energy" in row else None,
        energy_parts=tuple(row["energy"]["watts"].keys()) if "energy" in row else (),
        residuals=read_residuals(row),
        kernel_seconds={name: number(row["kernel_seconds"], name) for name in row.get("kernel_seconds", {})},
        series={name: tuple(numbers(row["series"], name)) for name in row.get("series", {})},
    )
