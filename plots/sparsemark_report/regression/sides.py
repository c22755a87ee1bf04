"""Pools the runs of one side of a comparison, and finds each base case on the other side."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from .samples import OK, Samples, Sheet, distinct, read_sheet


def result_files(folder: Path) -> list[Path]:
    files = sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".json" and path.is_file())
    if not files:
        raise InputError(f"{folder}: {'holds no .json file' if folder.is_dir() else 'is not a folder'}")
    return files


def side_files(path: Path) -> list[Path]:
    return result_files(path) if path.is_dir() else [path]


def read_side(path: Path, clock: str) -> Sheet:
    sheets = [read_sheet(file, clock).finished() for file in side_files(path)]
    shared = shared_names(sheets)
    return replace(pool([with_program(sheet, shared) for sheet in sheets]), source=str(path))


def shared_names(sheets: Iterable[Sheet]) -> set[str]:
    """Those that several programs give to a case. Such cases are not runs of one benchmark."""
    programs = defaultdict(set)
    for sheet in sheets:
        for name in sheet.cases:
            programs[name].add(sheet.program)
    return {name for name in programs if len(programs[name]) > 1}


def with_program(sheet: Sheet, names: Collection[str]) -> Sheet:
    cases = {f"{name} ({sheet.program})" if name in names else name: own for name, own in sheet.cases.items()}
    return replace(sheet, cases=cases)


def differences(one: Mapping[str, str], other: Mapping[str, str]) -> str:
    unlike = [name for name in one if one[name] != other[name]]
    return "; ".join(f"{name} {one[name] or 'none'} against {other[name] or 'none'}" for name in unlike)


def pool(sheets: Sequence[Sheet]) -> Sheet:
    """Further runs add processes to a case, and shards add cases."""
    first = sheets[0]
    cases: dict[str, Samples] = {}
    for sheet in sheets:
        if unlike := differences(sheet.hardware | sheet.build, first.hardware | first.build):
            raise InputError(f"{sheet.source}: cannot be pooled with {first.source}: {unlike}")
        for name, samples in sheet.cases.items():
            known = cases.get(name)
            if known and known.status == samples.status == OK and known.fingerprint != samples.fingerprint:
                raise InputError(f"{sheet.source}: {name} has another matrix than in the runs pooled with it")
            cases[name] = known + samples if known else samples
    return replace(first, cases=cases, warnings=distinct(each for sheet in sheets for each in sheet.warnings))


def check_comparable(base: Sheet, new: Sheet, any_hardware: bool) -> list[str]:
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


def match_cases(base: Sheet, new: Sheet) -> dict[str, tuple[Samples | None, Samples | None]]:
    """By name; or by fingerprint, if a matrix has moved to another path. Then it goes by its new name."""
    moved = {new.cases[name].identity: name for name in new.cases if name not in base.cases}
    moved.pop("", None)
    matched: dict[str, tuple[Samples | None, Samples | None]] = {}
    for name, samples in base.cases.items():
        new_name = name if name in new.cases else moved.pop(samples.identity, name)
        matched[new_name] = (samples, new.cases.get(new_name))
    return matched | {name: (None, samples) for name, samples in new.cases.items() if name not in matched}
