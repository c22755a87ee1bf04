"""Reads Google Benchmark JSON, ours or any program's, as one time for each case and process."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from statistics import median

from ..errors import InputError, within
from ..fields import LARGEST, Json, check_format, is_probe, number, result_bytes, text
from ..migration import migrate
from ..text import bytes_text
from .benchmarks import benchmarks_of, find_document

SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
OK, SKIPPED = "ok", "skipped"
WRONG, FAILED = "wrong", "failed"  # A result that failed sparsemark's verification; and every other error.
ERRORS = (WRONG, FAILED)
NOT_COMPARABLE = "not comparable"  # It ran, but its time is 0 or not finite.


@dataclass(frozen=True)
class Samples:
    """One case. Repetitions inside a process share its luck, so each process counts once, by their median."""

    status: str
    message: str = ""
    seconds: tuple[float, ...] = ()
    solver_iterations: tuple[float, ...] = ()
    plan: str = ""
    fingerprint: str = ""
    identity: str = ""  # the name, with the fingerprint in place of the matrix

    def __add__(self, more: "Samples") -> "Samples":
        """An error in any process stands, and a time in any process outweighs a skip."""
        if self.status != OK or more.status != OK:
            return min(self, more, key=lambda samples: (*ERRORS, OK, NOT_COMPARABLE, SKIPPED).index(samples.status))
        return replace(
            self,
            seconds=self.seconds + more.seconds,
            solver_iterations=self.solver_iterations + more.solver_iterations,
        )


@dataclass(frozen=True)
class ResultSet:
    """The cases of one or more runs of one build on one machine. `source` names them in messages."""

    source: str
    hardware: dict[str, str]
    build: dict[str, str]
    commit: str
    date: str
    cases: dict[str, Samples]
    program: str = ""  # the file name of another project's program
    label: str = ""
    complete: bool = True
    warnings: tuple[str, ...] = ()

    def finished(self) -> "ResultSet":
        """The cases that an unfinished run lacks would go unjudged."""
        if not self.complete:
            raise InputError(f"{self.source}: the run did not finish (`complete` is false); resume it, or run it again")
        return self


def read_result_set(path: Path, clock: str) -> ResultSet:
    return parse_result_set(result_bytes(path), str(path), clock)


def parse_result_set(content: bytes, source: str, clock: str) -> ResultSet:
    """`clock` is real or cpu."""
    document = find_document(content, source)
    context = document["context"]
    ours = "sparsemark_format" in context
    check_format(context, source)
    with within(source):
        return ResultSet(
            source=source,
            hardware=hardware_of(context),
            build=build_of(context),
            commit=text(context, "commit", ""),
            date=text(context, "date", ""),
            cases=read_cases(document["benchmarks"], f"{clock}_time", ours),
            program="" if ours else PureWindowsPath(text(context, "executable", "")).name,  # takes / and \
            label=text(context, "label", ""),
            complete=context.get("complete") is not False,
            warnings=warnings_of(context),
        )


def warnings_of(context: Json) -> tuple[str, ...]:
    """sparsemark lists its own. Google Benchmark prints its own to the console, and stores only their causes."""
    listed = context.get("warnings") or []
    warnings = list(map(str, listed if isinstance(listed, list) else [listed]))
    if context.get("cpu_scaling_enabled") is True:
        warnings.append("CPU frequency scaling is enabled")
    if context.get("library_build_type") == "debug":
        warnings.append("Google Benchmark was built for debugging")
    return tuple(warnings)


def distinct(warnings: Iterable[str]) -> tuple[str, ...]:
    """The first of those that differ only in their figures, as the load does from run to run."""
    kinds: dict[str, str] = {}
    for warning in warnings:
        kinds.setdefault(re.sub(r"[\d.]+", "", warning), warning)
    return tuple(kinds.values())


def hardware_of(context: Json) -> dict[str, str]:
    """Not the host name, which CI changes for every job, nor the clock rate, which changes by itself."""
    caches = [cache for cache in context.get("caches", []) if cache["type"] != "Instruction"]
    return {
        "CPU": str(context.get("cpu", "")),
        "CPU count": str(context.get("num_cpus", "")),
        "caches": ", ".join(f"L{cache['level']} {bytes_text(number(cache, 'size'))}" for cache in caches),
        "GPU": text(context["gpu"], "name") if isinstance(context.get("gpu"), dict) else "",
    }


def build_of(context: Json) -> dict[str, str]:
    build = {field: str(context.get(field, "")) for field in ("backend", "compiler", "flags", "kokkos")}
    settings = context["settings"] if "sparsemark_format" in context else {}
    return build | {"cache setting": text(settings, "cache", "")}


def read_cases(rows: list[Json], time: str, ours: bool) -> dict[str, Samples]:
    if ours:
        migrate(rows)
        rows = [row for row in rows if not is_probe(row)]  # Probes measure the machine.
    return {name: read_samples(name, own, time, ours) for name, own in benchmarks_of(rows, ours).items()}


def is_measured(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value < LARGEST


def seconds_of(row: Json, time: str) -> float:
    """0 if the row has no usable time. JSON tools write null for a value that is not finite."""
    if (unit := text(row, "time_unit", "ns")) not in SECONDS:
        raise ValueError(f"the time unit '{unit}' is not one of {', '.join(SECONDS)}")
    if not isinstance(row[time], int | float | None):
        raise TypeError(f"'{time}' is not a number")
    return number(row, time) * SECONDS[unit] if is_measured(row[time]) else 0


def read_samples(name: str, rows: list[Json], time: str, ours: bool) -> Samples:
    for row in rows:
        status = text(row, "status") if ours else OK
        if row.get("error_occurred") or status not in (OK, SKIPPED):
            return Samples(WRONG if status == WRONG else FAILED, text(row, "error_message", status))
        if row.get("skipped") or status == SKIPPED:
            return Samples(SKIPPED, text(row, "skip_message", ""))

    by_process: dict[float, list[float]] = defaultdict(list)
    for row in rows:
        by_process[number(row, "process") if ours else 0].append(seconds_of(row, time))
    seconds = tuple(filter(None, map(median, by_process.values())))
    if not seconds:
        value = next(row[time] for row in rows if not seconds_of(row, time))
        return Samples(NOT_COMPARABLE, f"'{time}' is {'0' if value == 0 else 'not a positive, finite number'}")

    # Google Benchmark keeps the name `iterations` for itself, and writes a program's counters beside it.
    field = "iterations" if ours else "solver_iterations"
    counters = [row.get("counters", {}) if ours else row for row in rows]
    iterations = tuple(number(each, field) for each in counters if is_measured(each.get(field)))
    if not ours:
        return Samples(OK, "", seconds, iterations, identity=name)
    plan, fingerprint, matrix = (text(rows[0], field, "") for field in ("plan", "fingerprint", "matrix"))
    identity = name.replace(f"/{matrix}/", f"/{fingerprint}/", 1) if fingerprint else name
    return Samples(OK, "", seconds, iterations, plan, fingerprint, identity)
