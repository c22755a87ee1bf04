"""Follows each case over the commits in a folder of results."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from ..errors import InputError
from ..groups import grouped
from .estimates import Change
from .lines import numbered_lines
from .samples import ERRORS, OK, Samples, Sheet, read_sheet
from .sides import result_files, shared_names, with_program
from .steps import find_steps
from .verdicts import RISK


@dataclass(frozen=True)
class Point:
    """The runs of one commit that have one label."""

    commit: str
    label: str
    samples: Samples


@dataclass(frozen=True)
class Track:
    """One case on one platform and one matrix. `steps` is by the place, among `points`, where a new level begins."""

    name: str
    platform: str
    points: list[Point]
    steps: dict[int, Change]

    def timed(self) -> dict[int, tuple[float, ...]]:
        return {place: point.samples.seconds for place, point in enumerate(self.points) if point.samples.status == OK}


def commit_of(sheet: Sheet) -> str:
    """Google Benchmark records one only if given --benchmark_context=commit=..."""
    return Path(sheet.source).stem if sheet.commit in ("", "unknown") else sheet.commit


def version_of(sheet: Sheet) -> tuple[str, str]:
    return commit_of(sheet), sheet.label


def platform_of(sheet: Sheet) -> str:
    """A new compiler or Kokkos stays on the same track, since a step there is worth seeing."""
    parts = sheet.hardware | {name: sheet.build[name] for name in ("backend", "cache setting")}
    return "; ".join(f"{name}: {value}" for name, value in parts.items() if value)


def start_of(sheet: Sheet) -> float:
    try:
        return datetime.fromisoformat(sheet.date.replace("Z", "+00:00")).timestamp()
    except ValueError as error:
        raise InputError(f"{sheet.source}: the date '{sheet.date}' is not ISO 8601; --order needs none") from error


def in_order(sheets: list[Sheet], order: Path | None) -> list[Sheet]:
    if not order:
        return sorted(sheets, key=start_of)
    listed = [words[0].lower() for _, line in numbered_lines(order) if (words := line.split())]

    def place_of(sheet: Sheet) -> int:
        commit = commit_of(sheet).lower().removesuffix("-dirty")
        for place, entry in enumerate(listed):
            short, long = sorted((entry, commit), key=len)
            if short == long or (re.fullmatch("[0-9a-f]{7,}", short) and long.startswith(short)):
                return place
        raise InputError(f"{order}: does not list {commit}, the commit of {sheet.source}")

    return sorted(sheets, key=lambda sheet: (place_of(sheet), sheet.date))


def read_tracks(folder: Path, order: Path | None, threshold: float, clock: str) -> list[Track]:
    sheets = in_order([read_sheet(file, clock) for file in result_files(folder)], order)
    versions = grouped(sheets, version_of)
    shared = {name for own in versions.values() for name in shared_names(own)}
    found: dict[tuple[str, str, str], dict[tuple[str, str], Samples]] = defaultdict(dict)
    latest_matrix: dict[str, str] = {}
    for sheet in sheets:
        version = version_of(sheet)
        for name, samples in with_program(sheet, shared).cases.items():
            if samples.status == OK:
                latest_matrix[name] = samples.fingerprint
            if samples.status in (OK, *ERRORS):
                known = found[platform_of(sheet), name, latest_matrix.get(name, "")]
                known[version] = known[version] + samples if version in known else samples

    tracks = [
        Track(name, platform, [Point(*version, known[version]) for version in versions if version in known], {})
        for (platform, name, _), known in found.items()
    ]
    tracks = [track for track in tracks if track.timed()]
    if not tracks:
        raise InputError(f"{folder}: no case has a time")
    return [with_steps(track, threshold, RISK / len(tracks)) for track in tracks]


def with_steps(track: Track, threshold: float, risk: float) -> Track:
    return replace(track, steps=find_steps(track.timed(), threshold, risk))
