"""Google Benchmark's JSON: finds it in what a program printed, and sorts its rows into benchmarks."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..errors import InputError
from ..fields import Json, number, text
from ..groups import grouped

OBJECT = re.compile(r'\{\s*"(?:(context|benchmarks)"\s*:)?')
# A value as the C library prints it, which older versions of Google Benchmark pass on: nan, -inf, -nan(ind), 1.#INF.
NOT_FINITE = re.compile(
    r'(?<=[^\\]":)[ \t]*[-+]?(?:nan(?:\(\w*\))?|inf(?:inity)?|1\.#[\w+]+)(?=\s*[,}])', re.IGNORECASE
)
DECODER = json.JSONDecoder(strict=False)  # The library leaves most control characters in a name unescaped.


def find_document(content: bytes, source: str) -> Json:
    """The one object that has `context` and `benchmarks`. Text before and after it is the program's own."""
    try:
        text = NOT_FINITE.sub(" NaN", content.decode(json.detect_encoding(content), "surrogateescape"))
        documents = documents_in(text)
        if not documents:
            DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source}: truncated or not JSON: {error}") from error
    if not documents:
        raise InputError(f"{source}: not Google Benchmark JSON, which has `context` and `benchmarks`")
    (_, document), *more = documents
    if more:
        line = text.count("\n", 0, more[0][0]) + 1
        raise InputError(f"{source}:{line}: a second set of results starts here; give each run a file of its own")
    return document


def documents_in(text: str) -> list[tuple[int, Json]]:
    """Each with the place where it starts."""
    documents, place = [], 0
    while start := OBJECT.search(text, place):
        try:
            value, place = DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            if start[1]:
                hint = "; --benchmark_out keeps a program's own text out" if "\n" in text[error.pos :].strip() else ""
                raise ValueError(f"{error}{hint}") from error
            place = start.end()
            continue
        if isinstance(value.get("context"), dict) and isinstance(value.get("benchmarks"), list):
            documents.append((start.start(), value))
    return documents


# Sorts the rows of Google Benchmark JSON into benchmarks, which may share a name.

AGGREGATE = re.compile(r"(.*)_(mean|median|stddev|cv|min|max|BigO|RMS)", re.DOTALL)
POSITION = re.compile(r" \(\d+ of \d+\)$")
INDICES = ("family_index", "per_family_instance_index")


@dataclass
class Benchmark:
    repetitions: list[Json] = field(default_factory=list)
    aggregates: dict[str, Json] = field(default_factory=dict)

    def rows(self) -> list[Json]:
        """--benchmark_report_aggregates_only leaves no repetitions. A fit of complexity has no rows, and is no case."""
        return self.repetitions or [self.aggregates[name] for name in ("median", "mean") if name in self.aggregates][:1]


def registered_name(name: str) -> str:
    """The program's own name for a case."""
    return POSITION.sub("", name)


def with_run_names(rows: Sequence[Json]) -> Iterator[Json]:
    """Before version 1.5 only its name marks an aggregate, and a benchmark's own name may end in _mean too."""
    by_name = grouped((row for row in rows if "run_name" not in row), lambda row: text(row, "name"))

    def is_summarised(stem: str) -> bool:
        """The library always writes a mean and a deviation, and gives both one count of iterations."""
        mean, deviation = (by_name.get(f"{stem}_{ending}") for ending in ("mean", "stddev"))
        if not mean or not deviation:
            return False
        return stem in by_name or mean[0].get("iterations") == deviation[0].get("iterations")

    def has_aggregate(stem: str, ending: str) -> bool:
        if ending in ("BigO", "RMS"):
            return f"{stem}_BigO" in by_name and f"{stem}_RMS" in by_name
        repeated = len(by_name.get(stem, ())) > 1 or is_summarised(stem)
        return repeated and not is_summarised(f"{stem}_{ending}")

    for row in rows:
        if "run_name" in row:
            yield row
            continue
        parts = AGGREGATE.fullmatch(row["name"])
        if parts and (row["run_type"] == "aggregate" if "run_type" in row else has_aggregate(*parts.groups())):
            yield row | {"run_name": parts[1], "run_type": "aggregate", "aggregate_name": parts[2]}
        else:
            yield row | {"run_name": row["name"]}


def split_namesakes(rows: Sequence[Json]) -> Iterator[Benchmark]:
    """Of rows that agree in name and indices. The library writes a benchmark's repetitions, and then its aggregates."""
    benchmarks, seen = [Benchmark()], set[float]()
    for row in rows:
        if row.get("run_type") == "aggregate":
            if (name := text(row, "aggregate_name", "")) in benchmarks[-1].aggregates:
                benchmarks.append(Benchmark())
            benchmarks[-1].aggregates[name] = row
            continue
        if benchmarks[-1].aggregates or row.get("repetition_index") in seen:
            benchmarks.append(Benchmark())
            seen.clear()
        if "repetition_index" in row:
            seen.add(row["repetition_index"])
        benchmarks[-1].repetitions.append(row)
    for benchmark in benchmarks:
        if benchmark.aggregates or any(map(may_be_repetition, benchmark.repetitions)):
            yield benchmark
        else:
            yield from (Benchmark([row]) for row in benchmark.repetitions)


def may_be_repetition(row: Json) -> bool:
    return "repetition_index" in row or "family_index" in row or row.get("repetitions", 1) != 1


def benchmarks_of(rows: Sequence[Json], ours: bool) -> dict[str, list[Json]]:
    """The rows that time each benchmark. Namesakes are numbered in the order in which they were registered.

    The name holds their count too, so that sides with different counts are never matched by a guess.
    """
    groups: dict[str, dict[tuple[float, ...], list[Json]]] = defaultdict(lambda: defaultdict(list))
    for row in with_run_names(rows):
        groups[text(row, "run_name")][tuple(number(row, index) for index in INDICES if index in row)].append(row)
    found = {}
    for name, by_index in groups.items():
        split = one_benchmark if ours else split_namesakes
        namesakes = [own for index in sorted(by_index) for each in split(by_index[index]) if (own := each.rows())]
        for place, own in enumerate(namesakes, 1):
            found[f"{name} ({place} of {len(namesakes)})" if len(namesakes) > 1 else name] = own
    return found


def one_benchmark(rows: Sequence[Json]) -> Iterator[Benchmark]:
    """Our own files hold the repetitions of several processes, and never two cases with one name and index."""
    aggregates = {text(row, "aggregate_name", ""): row for row in rows if row.get("run_type") == "aggregate"}
    yield Benchmark([row for row in rows if row.get("run_type") != "aggregate"], aggregates)
