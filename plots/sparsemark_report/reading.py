"""Reads result files. Whatever is wrong with one is found here, before anything is written."""

import json
import math
import shlex
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .errors import InputError
from .facts import describe
from .model import Case, Ceilings, Input, Measured, Roof, Run

FORMAT = 1
MICROSECOND = 1e-6

Json = dict[str, Any]


def read_runs(paths: Iterable[Path]) -> list[Run]:
    runs: list[Run] = []
    for path in paths:
        result = load(path)
        try:
            runs += split_by_threads(path, result)
        except KeyError as error:
            raise InputError(f"{path}: damaged result file: the field {error} is missing") from error
        except (TypeError, ValueError, AttributeError, OverflowError) as error:
            raise InputError(f"{path}: damaged result file: {error}") from error
    return runs


def load(path: Path) -> Json:
    try:
        result: Json = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot read: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: truncated or not JSON: {error}") from error
    match result:
        case {"context": {"sparsemark_format": int(version)}} if version > FORMAT:
            raise InputError(f"{path}: format {version} is newer than format {FORMAT}; upgrade sparsemark-report")
        case {"context": {"sparsemark_format": version}, "benchmarks": list()} if version == FORMAT:
            return result
    raise InputError(f"{path}: not a sparsemark result file")


def text(json: Json, field: str, default: str | None = None) -> str:
    value = json[field] if default is None else json.get(field, default)
    if not isinstance(value, str):
        raise TypeError(f"'{field}' is not text")
    return value


def number(json: Json, field: str) -> float:
    value = json[field]
    if not isinstance(value, int | float) or not 0 <= value < math.inf:
        raise ValueError(f"'{field}' is not a finite number of at least 0")
    return float(value)


def positive(json: Json, field: str) -> float:
    if number(json, field) == 0:
        raise ValueError(f"'{field}' is 0")
    return float(json[field])


def optional(json: Json, field: str) -> float | None:
    return None if json.get(field) is None else number(json, field)


def count(json: Json, field: str) -> int | None:
    return int(number(json, field)) if field in json else None


def split_by_threads(path: Path, result: Json) -> list[Run]:
    context = result["context"]
    samples: dict[str, list[float]] = defaultdict(list)
    cases: dict[int, list[Case]] = defaultdict(list)
    for row in result["benchmarks"]:
        if row["status"] == "ok" and row["run_type"] == "iteration":
            samples[row["run_name"]].append(positive(row, "real_time") * MICROSECOND)
    for row in result["benchmarks"]:
        if row["status"] != "ok" or row.get("aggregate_name") == "median":
            cases[int(number(row, "host_threads"))].append(read_case(row, samples[row["run_name"]]))
    ceilings = {int(number(entry, "host_threads")): read_ceilings(entry) for entry in context["ceilings"]}
    # A run that was stopped before its first case still has a machine to describe.
    thread_counts = sorted(cases.keys() | ceilings.keys()) or [int(n) for n in context["settings"]["threads"][:1]]
    return [
        Run(
            path=path,
            machine=text(context, "machine"),
            backend=text(context, "backend"),
            threads=threads,
            complete=bool(context["complete"]),
            command=shlex.join(context["command"]),
            facts=describe(context, threads),
            ceilings=ceilings.get(threads),
            cases=tuple(cases[threads]),
        )
        for threads in thread_counts
    ]


def read_ceilings(entry: Json) -> Ceilings:
    roofs = tuple(
        Roof(text(roof, "level"), optional(roof, "capacity_bytes"), positive(roof, "bytes_per_second"))
        for roof in entry["roofs"]
    )
    if not roofs:
        raise ValueError("'roofs' is empty")
    curve = tuple((positive(at, "working_set_bytes"), positive(at, "bytes_per_second")) for at in entry["curve"])
    return Ceilings(roofs, optional(entry, "flops_per_second"), curve)


def read_case(row: Json, samples: list[float]) -> Case:
    case = Case(
        suite=text(row, "suite"),
        kernel=text(row, "kernel"),
        variant=text(row, "variant"),
        peer=bool(row["peer"]),
        input=Input(text(row, "matrix"), count(row, "size"), bool(row.get("tiled"))),
        status=text(row, "status"),
        message=text(row, "error_message", "") or text(row, "skip_message", ""),
        entries=count(row, "entries"),
        fingerprint=text(row, "fingerprint", ""),
        plan=text(row, "plan", ""),
    )
    if case.status != "ok":
        return case
    seconds = positive(row, "real_time") * MICROSECOND
    return Measured(
        **vars(case),
        seconds=seconds,
        samples=tuple(samples or [seconds]),
        spread=number(row, "spread"),
        flops=number(row, "flops"),
        effective_bytes=number(row, "effective_bytes"),
        moved_bytes=number(row, "moved_bytes"),
        working_set_bytes=number(row, "working_set_bytes"),
        setup_seconds=number(row, "setup_seconds"),
        memory_level=text(row, "memory_level", ""),
        roof_share=optional(row, "roof_share"),
        roof_note=text(row, "roof_note", ""),
        best_peer=text(row, "best_peer", ""),
        speedup=optional(row, "speedup"),
        payback_calls=optional(row, "payback_calls"),
    )
