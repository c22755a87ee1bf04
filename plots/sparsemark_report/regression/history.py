"""Follows each case over the commits in a folder of results."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..fields import numbered_lines
from ..groups import grouped
from .estimates import Change, Estimate, noise_within
from .samples import ERRORS, OK, ResultSet, Samples, read_result_set
from .sides import result_files, shared_names, with_program
from .verdicts import RISK


@dataclass(frozen=True)
class Point:
    """The runs of one commit that have one label."""

    commit: str
    label: str
    samples: Samples


@dataclass(frozen=True)
class Trend:
    """One case on one platform and one matrix. `steps` is by the place, among `points`, where a new level begins."""

    name: str
    platform: str
    points: list[Point]
    steps: dict[int, Change]

    def timed(self) -> dict[int, tuple[float, ...]]:
        return {place: point.samples.seconds for place, point in enumerate(self.points) if point.samples.status == OK}


def commit_of(results: ResultSet) -> str:
    """Google Benchmark records one only if given --benchmark_context=commit=..."""
    return Path(results.source).stem if results.commit in ("", "unknown") else results.commit


def version_of(results: ResultSet) -> tuple[str, str]:
    return commit_of(results), results.label


def platform_of(results: ResultSet) -> str:
    """A new compiler or Kokkos continues the same trend, since a step there is worth seeing."""
    parts = results.hardware | {name: results.build[name] for name in ("backend", "cache setting")}
    return "; ".join(f"{name}: {value}" for name, value in parts.items() if value)


def start_of(results: ResultSet) -> float:
    try:
        return datetime.fromisoformat(results.date.replace("Z", "+00:00")).timestamp()
    except ValueError as error:
        raise InputError(f"{results.source}: the date '{results.date}' is not ISO 8601; --order needs none") from error


def in_order(sets: list[ResultSet], order: Path | None) -> list[ResultSet]:
    if not order:
        return sorted(sets, key=start_of)
    listed = [words[0].lower() for _, line in numbered_lines(order) if (words := line.split())]

    def place_of(results: ResultSet) -> int:
        commit = commit_of(results).lower().removesuffix("-dirty")
        for place, entry in enumerate(listed):
            short, long = sorted((entry, commit), key=len)
            if short == long or (re.fullmatch("[0-9a-f]{7,}", short) and long.startswith(short)):
                return place
        raise InputError(f"{order}: does not list {commit}, the commit of {results.source}")

    return sorted(sets, key=lambda results: (place_of(results), results.date))


def read_trends(folder: Path, order: Path | None, threshold: float, clock: str) -> list[Trend]:
    sets = in_order([read_result_set(file, clock) for file in result_files(folder)], order)
    versions = grouped(sets, version_of)
    shared = {name for own in versions.values() for name in shared_names(own)}
    found: dict[tuple[str, str, str], dict[tuple[str, str], Samples]] = defaultdict(dict)
    latest_matrix: dict[str, str] = {}
    for results in sets:
        version = version_of(results)
        for name, samples in with_program(results, shared).cases.items():
            if samples.status == OK:
                latest_matrix[name] = samples.fingerprint
            if samples.status in (OK, *ERRORS):
                known = found[platform_of(results), name, latest_matrix.get(name, "")]
                known[version] = known[version] + samples if version in known else samples

    trends = [
        Trend(name, platform, [Point(*version, known[version]) for version in versions if version in known], {})
        for (platform, name, _), known in found.items()
    ]
    trends = [trend for trend in trends if trend.timed()]
    if not trends:
        raise InputError(f"{folder}: no case has a time")
    return [with_steps(trend, threshold, RISK / len(trends)) for trend in trends]


def with_steps(trend: Trend, threshold: float, risk: float) -> Trend:
    return replace(trend, steps=find_steps(trend.timed(), threshold, risk))


# Finds the commits at which a case's time stepped up or down.

Logs = NDArray[np.float64]
MOST_STEPS = 20


def best_cut(logs: Logs, start: int, end: int) -> tuple[float, int]:
    """How far one cut of this stretch can lower its sum of squares, and where."""
    before = np.arange(1, end - start)
    sums = np.cumsum(logs[start:end] - logs[start:end].mean())[:-1]
    gains = sums**2 * (end - start) / (before * (end - start - before))
    return float(gains.max()), start + 1 + int(gains.argmax())


def candidate_edges(logs: Logs) -> list[int]:
    """Binary segmentation, taken too far on purpose: a change that is later undone shows only with both of its cuts."""
    edges = [0, len(logs)]
    for _ in range(min(len(logs) // 3, MOST_STEPS)):
        _, cut = max(best_cut(logs, start, end) for start, end in pairwise(edges) if end - start > 1)
        edges = sorted([*edges, cut])
    return edges


def step_estimates(logs: Logs, edges: Sequence[int], least_variance: float) -> list[Estimate]:
    stretches = [logs[start:end] for start, end in pairwise(edges)]
    freedom = len(logs) - len(stretches)
    variance = max(sum(len(each) * float(each.var()) for each in stretches) / freedom, least_variance)
    return [
        Estimate(float(b.mean() - a.mean()), math.sqrt(variance * (1 / len(a) + 1 / len(b))), freedom)
        for a, b in pairwise(stretches)
    ]


def sure_steps(commits: Sequence[Sequence[float]], threshold: float, risk: float) -> dict[int, Change]:
    """From each commit's times, one a process: the places at which a new level begins.

    Commits are measured at different hours, so the noise is their scatter about their level, and never less than their
    own processes imply. The weakest step is dropped until all that remain are surely larger than the threshold.
    """
    logs = np.array([np.log(seconds).mean() for seconds in commits])
    least_variance = noise_within(commits).variance * float(np.mean([1 / len(seconds) for seconds in commits]))
    risk /= len(logs) * max(1, len(logs) - 1)  # A stretch may begin and end anywhere, and go either way.
    edges = candidate_edges(logs)
    while len(edges) > 2:
        steps = step_estimates(logs, edges, least_variance)
        if all(abs(step.centre) - step.margin(risk) > math.log1p(threshold) for step in steps):
            return {edge: step.change(risk, threshold) for edge, step in zip(edges[1:-1], steps, strict=True)}
        strengths = [(abs(step.centre) - math.log1p(threshold)) / (step.error or 1) for step in steps]
        del edges[1 + int(np.argmin(strengths))]
        for place in range(1, len(edges) - 1):  # Its neighbours may now lie better elsewhere.
            edges[place] = best_cut(logs, edges[place - 1], edges[place + 1])[1]
    return {}


def find_steps(commits: Mapping[int, Sequence[float]], threshold: float, risk: float) -> dict[int, Change]:
    """By the commits' keys. A step that the very next commit undoes is taken for a disturbed run, and left out."""
    keys = list(commits)
    steps = sure_steps(list(commits.values()), threshold, risk)
    spikes = [keys[at] for at in steps if at + 1 in steps and steps[at].estimate * steps[at + 1].estimate < 0]
    if spikes:
        return find_steps({key: commits[key] for key in keys if key != spikes[0]}, threshold, risk)
    return {keys[at]: change for at, change in steps.items()}
