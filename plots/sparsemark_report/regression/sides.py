"""Pools the runs of one side of a comparison, and finds each base case on the other side."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from .samples import OK, ResultSet, Samples, distinct, read_result_set


def result_files(folder: Path) -> list[Path]:
    files = sorted(
        path for path in folder.rglob("*") if path.name.lower().endswith((".json", ".json.gz")) and path.is_file()
    )
    if not files:
        raise InputError(f"{folder}: {'holds no .json file' if folder.is_dir() else 'is not a folder'}")
    return files


def side_files(path: Path) -> list[Path]:
    return result_files(path) if path.is_dir() else [path]


def read_side(path: Path, clock: str) -> ResultSet:
    sets = [read_result_set(file, clock).finished() for file in side_files(path)]
    shared = shared_names(sets)
    return replace(pool([with_program(results, shared) for results in sets]), source=str(path))


def shared_names(sets: Iterable[ResultSet]) -> set[str]:
    """Those that several programs give to a case. Such cases are not runs of one benchmark."""
    programs = defaultdict(set)
    for results in sets:
        for name in results.cases:
            programs[name].add(results.program)
    return {name for name in programs if len(programs[name]) > 1}


def with_program(results: ResultSet, names: Collection[str]) -> ResultSet:
    cases = {f"{name} ({results.program})" if name in names else name: own for name, own in results.cases.items()}
    return replace(results, cases=cases)


def differences(one: Mapping[str, str], other: Mapping[str, str]) -> str:
    unlike = [name for name in one if one[name] != other[name]]
    return "; ".join(f"{name} {one[name] or 'none'} against {other[name] or 'none'}" for name in unlike)


def pool(sets: Sequence[ResultSet]) -> ResultSet:
    """Further runs add processes to a case, and shards add cases."""
    first = sets[0]
    cases: dict[str, Samples] = {}
    for results in sets:
        if unlike := differences(results.hardware | results.build, first.hardware | first.build):
            raise InputError(f"{results.source}: cannot be pooled with {first.source}: {unlike}")
        for name, samples in results.cases.items():
            known = cases.get(name)
            if known and known.status == samples.status == OK and known.fingerprint != samples.fingerprint:
                raise InputError(f"{results.source}: {name} has another matrix than in the runs pooled with it")
            cases[name] = known + samples if known else samples
    return replace(first, cases=cases, warnings=distinct(each for results in sets for each in results.warnings))


def check_comparable(base: ResultSet, new: ResultSet, any_hardware: bool) -> list[str]:
    """Returns what a reader should know of how the sides differ."""
    if not any(samples.status == OK for samples in base.cases.values()):
        cause = next((f" ({name}: {samples.message})" for name, samples in base.cases.items() if samples.message), "")
        raise InputError(f"{base.source}: no case has a time, so there is nothing to compare with{cause}")
    hardware, build = differences(new.hardware, base.hardware), differences(new.build, base.build)
    if hardware and not any_hardware:
        raise InputError(
            f"{new.source}: measured on other hardware than {base.source} ({hardware}); "
            "--allow-different-hardware compares them anyway"
        )
    kinds = (("hardware", hardware), ("build", build))
    return [f"The new {kind} differs: {unlike}." for kind, unlike in kinds if unlike]


def warning_lines(base: Sequence[str], new: Sequence[str]) -> list[str]:
    base, new = distinct(base), distinct(new)
    sides = dict.fromkeys(base, "the base") | {each: "both sides" if each in base else "the new side" for each in new}
    return [f"Warning from {side}: {warning}" for warning, side in sides.items()]


def match_cases(base: ResultSet, new: ResultSet) -> dict[str, tuple[Samples | None, Samples | None]]:
    """By name; or by fingerprint, if a matrix has moved to another path. Then it goes by its new name."""
    moved = {new.cases[name].identity: name for name in new.cases if name not in base.cases}
    moved.pop("", None)
    matched: dict[str, tuple[Samples | None, Samples | None]] = {}
    for name, samples in base.cases.items():
        new_name = name if name in new.cases else moved.pop(samples.identity, name)
        matched[new_name] = (samples, new.cases.get(new_name))
    return matched | {name: (None, samples) for name, samples in new.cases.items() if name not in matched}
