"""Reads result files. Whatever is wrong with one is found here, before anything is written."""

import json
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from .errors import InputError, within
from .facts import describe
from .fields import FORMAT, Json, check_format, is_probe, number, optional, positive, result_bytes, text
from .groups import grouped
from .migration import migrate
from .model import FORMS, Ceilings, Finding, Pattern, Result, Roof, Run
from .rows import read_cases


def read_results(paths: Iterable[Path]) -> list[Result]:
    results = []
    for path, result in join_shards([(path, load(path)) for path in paths]):
        with within(path, "context"):
            results.append(Result(path, tuple(split_by_threads(path, result)), read_findings(result["context"])))
    return results


def load(path: Path) -> Json:
    try:
        result: Json = json.loads(result_bytes(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: truncated or not JSON: {error}") from error
    match result:
        case {"context": dict(context)}:
            check_format(context, path)
            if context.get("sparsemark_format") == FORMAT and isinstance(result.get("benchmarks"), list):
                migrate(result["benchmarks"])
                return result
    raise InputError(f"{path}: not a sparsemark result file")


def split_by_threads(path: Path, result: Json) -> list[Run]:
    context, settings = result["context"], result["context"]["settings"]
    cases = grouped(read_cases(path, result["benchmarks"]), lambda case: case.threads)
    patterns = {fingerprint: read_pattern(entry) for fingerprint, entry in context.get("matrices", {}).items()}
    ceilings = {int(number(entry, "host_threads")): read_ceilings(entry) for entry in context["ceilings"]}
    # A run that was stopped before its first case still has a machine to describe.
    thread_counts = sorted(cases.keys() | ceilings.keys()) or [int(n) for n in settings["threads"][:1]]
    if not thread_counts:
        raise ValueError("'threads' is empty")
    options = settings.get("suite_options", {})
    form = tuple(value for name, usual in FORMS.items() if (value := text(settings, name, usual)) != usual)
    form += (f"{number(context, 'ranks'):,.0f} ranks",) if "ranks" in context else ()
    return [
        Run(
            path=path,
            label=text(context, "label", ""),
            machine=text(context, "machine"),
            device=text(context["gpu"], "name") if context["gpu"] else text(context, "machine"),
            backend=text(context, "backend"),
            threads=threads,
            complete=bool(context["complete"]),
            command=shlex.join(context["command"]),
            facts=describe(context, threads),
            ceilings=ceilings.get(threads),
            cases=tuple(cases.get(threads, ())),
            date=text(context, "date"),
            form=form,
            cold=settings["cache"] == "cold",
            filtered=bool(settings.get("variant")),
            suite_options={name: text(options, name) for name in options},
            multiprocessors=int(number(context["gpu"], "multiprocessors")) if context["gpu"] else None,
            caches=read_caches(context, threads),
            patterns=patterns,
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
    launches = {kind: positive(entry["launch_seconds"], kind) for kind in entry.get("launch_seconds", {})}
    peak = optional(entry, "float_flops_per_second") or optional(entry, "flops_per_second")
    host = optional(entry, "host_bytes_per_second")
    return Ceilings(roofs, peak, curve, host, link, launches)


def read_caches(context: Json, threads: int) -> dict[str, float]:
    workers = [worker for worker in context["workers"] if worker["host_threads"] == threads]
    return {text(cache, "level"): number(cache, "bytes") for worker in workers for cache in worker["usable_caches"]}


def read_pattern(entry: Json) -> Pattern:
    thumbnail = tuple(entry["thumbnail"])
    if len(set(map(len, thumbnail))) > 1 or not all(re.fullmatch("[0-9]*", line) for line in thumbnail):
        raise ValueError("'thumbnail' is not lines of digits of one length")
    bins = [(number(each, "from"), number(each, "to"), number(each, "rows")) for each in entry["row_lengths"]]
    return Pattern(thumbnail, tuple(sorted((int(low), int(high), int(rows)) for low, high, rows in bins)))


# Joins the result files of one sweep that was split with --shard.

Loaded = tuple[Path, Json]


def shard_of(result: Json) -> str:
    match result:
        case {"context": {"settings": {"shard": str(shard)}}}:
            return shard
    return ""


def sweep_of(result: Json) -> str:
    """What the shards of one sweep have in common: hardware, build, settings and their number."""
    context = result["context"]
    settings = {**context["settings"], "shard": shard_of(result).partition("/")[2]}
    fields = ("machine", "backend", "commit", "sparsemark_commit", "label", "flags")
    return json.dumps([settings, *map(context.get, fields)])


def join_sweep(shards: list[Loaded]) -> Loaded:
    """The first shard gives the roofs to draw. Each row keeps the share of the roof that its own shard measured."""
    seen: dict[str, Path] = {}
    for path, result in shards:
        if (shard := shard_of(result)) in seen:
            raise InputError(f"{path}: shard {shard} of this sweep is also in {seen[shard]}")
        seen[shard] = path
    path, first = shards[0]
    contexts = [result["context"] for _, result in shards]
    all_present = shard_of(first).partition("/")[2].lstrip("0") == str(len(shards))
    context = {
        **first["context"],
        "complete": all_present and all(each.get("complete") for each in contexts),
        "findings": [finding for each in contexts for finding in each.get("findings") or []],
        "matrices": {key: entry for each in contexts for key, entry in each.get("matrices", {}).items()},
    }
    # Every shard measures the roofs; only a probe that went wrong is worth showing twice.
    later = [row for _, result in shards[1:] for row in result["benchmarks"] if not is_probe(row)]
    return path, {"context": context, "benchmarks": first["benchmarks"] + later}


def join_shards(results: list[Loaded]) -> list[Loaded]:
    """A sweep that lacks one of its shards counts as unfinished."""
    sweeps: dict[str | int, list[Loaded]] = {}
    for place, (path, result) in enumerate(results):
        sweeps.setdefault(sweep_of(result) if shard_of(result) else place, []).append((path, result))
    return [join_sweep(files) if shard_of(files[0][1]) else files[0] for files in sweeps.values()]
