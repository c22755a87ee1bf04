"""Joins the result files of one sweep that was split with --shard."""

import json
from pathlib import Path

from .errors import InputError
from .fields import Json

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


def join(shards: list[Loaded]) -> Loaded:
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
    later = [row for _, result in shards[1:] for row in result["benchmarks"] if not is_probe(row)]
    return path, {"context": context, "benchmarks": first["benchmarks"] + later}


def is_probe(row: object) -> bool:
    """Every shard measures the roofs; only a probe that went wrong is worth showing twice."""
    return isinstance(row, dict) and row.get("suite") == "ceilings" and row.get("status") == "ok"


def join_shards(results: list[Loaded]) -> list[Loaded]:
    """A sweep that lacks one of its shards counts as unfinished."""
    sweeps: dict[str | int, list[Loaded]] = {}
    for place, (path, result) in enumerate(results):
        sweeps.setdefault(sweep_of(result) if shard_of(result) else place, []).append((path, result))
    return [join(files) if shard_of(files[0][1]) else files[0] for files in sweeps.values()]
