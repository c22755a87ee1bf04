"""Reads result files. Whatever is wrong with one is found here, before anything is written."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from .errors import InputError
from .facts import describe
from .fields import Json, count, finite, number, optional, positive, text
from .model import Case, Ceilings, Finding, Input, Measured, Result, Roof, Run
from .shards import join_shards

FORMAT = 1
MICROSECOND = 1e-6


def read_runs(paths: Iterable[Path]) -> list[Run]:
    return [run for result in read_results(paths) for run in result.runs]


def read_results(paths: Iterable[Path]) -> list[Result]:
    results = []
    for path, result in join_shards([(path, load(path)) for path in paths]):
        try:
            results.append(Result(path, tuple(split_by_threads(path, result)), read_findings(result["context"])))
        except KeyError as error:
            raise InputError(f"{path}: damaged result file: the field {error} is missing") from error
        except (TypeError, ValueError, AttributeError, OverflowError) as error:
            raise InputError(f"{path}: damaged result file: {error}") from error
    return results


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
    if not thread_counts:
        raise ValueError("'threads' is empty")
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


def read_findings(context: Json) -> tuple[Finding, ...]:
    entries = context.get("findings", [])
    return tuple(Finding(text(entry, "suite"), text(entry, "matrix"), text(entry, "text")) for entry in entries)


def read_ceilings(entry: Json) -> Ceilings:
    roofs = tuple(
        Roof(text(roof, "level"), optional(roof, "capacity_bytes"), positive(roof, "bytes_per_second"))
        for roof in entry["roofs"]
    )
    if not roofs:
        raise ValueError("'roofs' is empty")
    curve = tuple((positive(at, "working_set_bytes"), positive(at, "bytes_per_second")) for at in entry["curve"])
    link: dict[str, float] = {}
    for rates in entry.get("link_bytes_per_second", {}).values():
        link |= {buffers: max(positive(rates, buffers), link.get(buffers, 0)) for buffers in rates}
    return Ceilings(roofs, optional(entry, "flops_per_second"), curve, optional(entry, "host_bytes_per_second"), link)


def read_case(row: Json, samples: list[float]) -> Case:
    parameters, counters = row.get("parameters", {}), row.get("counters", {})
    case = Case(
        suite=text(row, "suite"),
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
        counters={name: finite(counters, name) for name in counters},
        parallel_speedup=optional(row, "parallel_speedup"),
        parallel_efficiency=optional(row, "parallel_efficiency"),
        saturation_threads=count(row, "saturation_threads"),
        payback_iterations=count(row, "payback_iterations"),
    )
