"""--ceilings: roofs that were measured elsewhere, typed or in a file, and the results under them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .errors import InputError, blaming
from .model import MEMORY, PROBE, Case, Ceilings, Measured, Result, Roof, Run
from .rates import BYTE_UNIT, FLOP_UNIT, LineError, bandwidths, is_babelstream, parse_rate
from .text import three_digits

COMPUTE = "compute"
LINK = "link"
NAMES = {name.lower(): name for name in (MEMORY, "L1", "L2", "L3", "L4", LINK, COMPUTE)}
# What can only be meant as typed numbers, and not as the name of a file that is missing.
TYPED = re.compile(r"\s*([a-z]\w*[:\s]+)?[-+.,\d]+(e[-+]?\d+)?\s*([a-z]+(\s*/\s*[a-z]+)?)?\s*([,;].*)?|.*=.*", re.I)
ITEM = re.compile(r"(?:([a-z]\w*)\s*[=:\s]\s*)?(.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Given:
    result: Path | None  # the file that they are for, if one was named
    rates: Mapping[str, float]  # bytes or flops a second, by one of NAMES
    source: str
    file: Path | None = None  # the file that they were read from


def parse_typed(text: str, rates: dict[str, float]) -> None:
    """Adds `memory=3.9TB/s, L2=5500` and the like to `rates`. A lone number is the memory's."""
    for item in filter(str.strip, re.split(r";|,(?!\d)", text)):
        word, rate = ITEM.findall(item.strip())[0]
        if (name := NAMES.get(word.lower() or MEMORY)) is None:
            raise ValueError(f"'{word}' is not one of {', '.join(NAMES.values())}")
        if name in rates:
            raise ValueError(f"{name} is given twice")
        rates[name] = parse_rate(rate, *((FLOP_UNIT, "GFLOP/s") if name == COMPUTE else (BYTE_UNIT, "GB/s")))


def parse_file(lines: Sequence[str], name: str) -> tuple[dict[str, float], str]:
    rates: dict[str, float] = {}
    if is_babelstream(lines):
        if found := list(bandwidths(lines)):
            kernel, rates[MEMORY] = max(found, key=lambda each: each[1])
            name = f"{kernel} in {name}"
        return rates, name
    for place, line in enumerate(lines, start=1):
        try:
            parse_typed(line.partition("#")[0], rates)
        except ValueError as error:
            raise LineError(place, f"neither BabelStream's output nor a ceiling: {error}") from error
    return rates, name


def read_rates(text: str) -> tuple[dict[str, float], str]:
    path = Path(text)
    try:
        if TYPED.fullmatch(text) and not path.exists():
            rates: dict[str, float] = {}
            parse_typed(text, rates)
            return rates, "the command line"
        return parse_file(path.read_text(encoding="utf-8-sig", errors="replace").split("\n"), path.name)
    except LineError as error:
        raise InputError(f"{text}:{error}") from error
    except ValueError as error:
        raise InputError(f"--ceilings {text}: {error}") from error


def read_given(argument: str, results: Sequence[Path]) -> Given:
    """`[RESULT:]CEILINGS`, where RESULT is one of the result files, by its path or its name."""
    named = [(path, prefix) for path in results if argument.startswith(prefix := f"{path}:")]
    named = named or [
        (path, prefix) for path in results if argument.removeprefix("./").startswith(prefix := f"{path.name}:")
    ]
    if len({path for path, _ in named}) > 1:
        raise InputError(f"--ceilings {argument}: several results have that name; give its path")
    result, prefix = named[0] if named else (None, "")
    text = argument.partition(prefix)[2] if prefix else argument
    with blaming(text, "read"):
        rates, source = read_rates(text)
    if not rates:
        raise InputError(f"{text}: there is no bandwidth in it")
    return Given(result, rates, source, Path(text) if Path(text).exists() else None)


# Puts results under the roofs of --ceilings, in place of those that they measured.

ABOVE = "the given ceiling is lower than this machine can reach"


def with_given(results: Sequence[Result], givens: Sequence[Given]) -> list[Result]:
    """One that names no file is for all, which must then be of one platform."""
    for given in givens:
        if given.result is None and len({result.runs[0].hardware for result in results}) > 1:
            example = f"--ceilings {results[0].path}:..."
            raise InputError(f"--ceilings: the results are of several platforms; say which is meant, as in {example}")
        if given.result not in (None, *(result.path for result in results)):
            raise InputError(f"--ceilings: {given.result} is joined to an earlier shard; name that one")
        results = [
            replace(result, runs=tuple(under_given(run, given) for run in result.runs))
            if given.result in (None, result.path)
            else result
            for result in results
        ]
    return list(results)


def under_given(run: Run, given: Given) -> Run:
    old = run.ceilings or Ceilings((), None, (), None, {})
    roofs = {roof.level: roof for roof in old.roofs}
    for level, rate in given.rates.items():
        if level == MEMORY or level in run.caches:
            roofs[level] = Roof(level, run.caches.get(level), rate)
        elif level == LINK and run.multiprocessors is None:
            raise InputError(f"{run.path}: --ceilings gives a link, but this result has no GPU")
        elif level not in (COMPUTE, LINK):
            raise InputError(
                f"{run.path}: --ceilings gives {level}, but its caches are {', '.join(run.caches) or 'unknown'}"
            )
    if MEMORY not in roofs:
        raise InputError(f"{run.path}: it has no memory roof, so --ceilings must give one")
    new = replace(
        old,
        roofs=tuple(sorted(roofs.values(), key=lambda roof: (roof.capacity_bytes is None, roof.capacity_bytes))),
        flops_per_second=given.rates.get(COMPUTE, old.flops_per_second),
        link={**old.link, "pinned": given.rates[LINK]} if LINK in given.rates else old.link,
        given=old.given | given.rates.keys(),
    )
    rates = (
        f"{name} {three_digits(rate / 1e9)} {'GFLOP' if name == COMPUTE else 'GB'}/s"
        for name, rate in given.rates.items()
    )
    fact = ("Given ceilings", f"{', '.join(rates)}, from {given.source}; used in place of any measured")
    return replace(
        run, ceilings=new, facts=(*run.facts, fact), cases=tuple(placed(case, run, new) for case in run.cases)
    )


def placed(case: Case, run: Run, ceilings: Ceilings) -> Case:
    """A case that fits in a cache with no roof gets no share, since the memory's roof does not bound it."""
    if not isinstance(case, Measured) or not case.working_set_bytes or case.operation == PROBE:
        return case
    roofs = {roof.level: roof for roof in ceilings.roofs}
    holding = [] if run.cold else [level for level, size in run.caches.items() if case.working_set_bytes <= size]
    level = case.memory_level or (holding[0] if holding else MEMORY)
    level = next((near for near in holding if near in roofs), level)
    if level not in roofs:
        return replace(case, memory_level=level)
    if not ceilings.given & {level, COMPUTE}:
        return case
    share, compute = case.roof_share or 0, case.compute_share or 0
    if level in ceilings.given:
        share = case.moved_bytes_per_second / roofs[level].bytes_per_second
        case = replace(case, memory_level=level, roof_share=share)
    if ceilings.flops_per_second and (COMPUTE in ceilings.given or not compute):
        compute = case.flops_per_second / ceilings.flops_per_second
    note = (case.roof_note or ABOVE) * (max(share, compute) > 1)
    return replace(case, compute_share=compute if compute > share > 0 else None, roof_note=note)
