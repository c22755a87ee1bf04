"""Rates as people and BabelStream write them."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

BYTE_UNIT = r"[kmgt]i?b(?:ytes?)?(?:/s(?:ec)?|_per_sec)"
FLOP_UNIT = r"[kmgt]flops?(?:/s)?"
LOWEST, HIGHEST = 1e6, 1e17  # a second


def prefix_scale(unit: str) -> float:
    return float((1024 if unit[1] in "iI" else 1000) ** ("kmgt".index(unit[0].lower()) + 1))


def parse_number(word: str) -> float:
    if "," in word:
        raise ValueError(f"the comma in '{word}' could mark decimals or thousands; write a point, or nothing")
    if not re.fullmatch(r"\+?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", word) or not 0 < float(word) < math.inf:
        raise ValueError(f"'{word}' is not a positive number")
    return float(word)


def parse_rate(text: str, unit_pattern: str, usual_unit: str) -> float:
    """A number, and a unit that matches the pattern or else is the usual one."""
    number, unit = re.split(r"\s*(?=[a-df-z]|$)", text.strip(), maxsplit=1, flags=re.IGNORECASE)
    unit = unit.replace(" ", "") or usual_unit
    value = parse_number(number or text.strip())
    if not re.fullmatch(unit_pattern, unit, re.IGNORECASE):
        raise ValueError(f"'{unit}' is not a unit like {usual_unit}")
    if re.fullmatch(r"[KMGT]i?b/s", unit):
        raise ValueError(f"'{unit}' would be bits; write {usual_unit} for bytes")
    if not LOWEST <= (rate := value * prefix_scale(unit)) <= HIGHEST:
        raise ValueError(f"'{text.strip()}' is no machine's ceiling; a number with no unit is in {usual_unit}")
    return rate


# Reads the bandwidths in BabelStream's output: its table, its CSV, or the line of a triad-only run.

KERNELS = ("copy", "mul", "scale", "add", "triad", "dot", "nstream")
BANNER = re.compile(r"\s*babelstream\b", re.IGNORECASE)
HEADING = re.compile(r'(^|[,;\t])[\s"]*function(["\s,;]|$)', re.IGNORECASE)
FAILED = re.compile(r"validation\W+failed|failed\W+validation", re.IGNORECASE)
TRIAD_ONLY = re.compile(rf"\s*bandwidth \(({BYTE_UNIT})\):\s*(\S+)", re.IGNORECASE)


class LineError(ValueError):
    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"{line}: {cause}")


@dataclass(frozen=True)
class Columns:
    separator: str  # empty for white space
    count: int
    kernel: int
    rate: int
    scale: float  # the bytes a second of the rate's unit


def is_babelstream(lines: Sequence[str]) -> bool:
    """A run that fails its check stops before its table, and with --csv has no banner either."""
    marks = (HEADING.search, TRIAD_ONLY.match, BANNER.match, FAILED.match)
    return any(mark(line) for line in lines for mark in marks)


def split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) if separator else line.split()
    return [cell.strip().lower() for cell in cells]


def read_heading(line: str) -> Columns:
    separator = next((mark for mark in ";,\t" if mark in line), "")
    names = [name for name in split(line, separator) if name not in ("best", "rate")]  # STREAM's has three words.
    for place, name in enumerate(names):
        if "function" in names and re.fullmatch(BYTE_UNIT, unit := name.replace(" ", "_").removeprefix("max_")):
            return Columns(separator, len(names), names.index("function"), place, prefix_scale(unit))
    raise ValueError("this heading has no column of bandwidth, such as MBytes/sec")


def read_row(line: str, columns: Columns) -> Iterator[tuple[str, float]]:
    """Nothing if the line is not a kernel's, as those of the Init and Read phases are not."""
    cells = split(line, columns.separator)
    if len(cells) <= columns.kernel or (kernel := cells[columns.kernel].removesuffix(":")) not in KERNELS:
        return
    # A time follows the bandwidth, so a row that ends there may have lost digits.
    if len(cells) <= min(columns.rate + 1, columns.count - 1):
        raise ValueError("this row is cut short")
    if columns.separator and any(cells[columns.count :]):
        raise ValueError("this row has more cells than the heading")
    # Spreadsheets that write a decimal comma separate cells with semicolons.
    number = cells[columns.rate].replace(",", ".") if columns.separator == ";" else cells[columns.rate]
    yield kernel, parse_number(number) * columns.scale


def bandwidths(lines: Sequence[str]) -> Iterator[tuple[str, float]]:
    """Each kernel's bytes a second."""
    columns = None
    for place, line in enumerate(lines, start=1):
        try:
            if FAILED.search(line):
                raise ValueError("BabelStream's own check failed, so its bandwidths are in doubt")
            if found := TRIAD_ONLY.match(line):
                yield "triad", parse_number(found[2]) * prefix_scale(found[1])
            elif HEADING.search(line):
                columns = read_heading(line)
            elif columns:
                yield from read_row(line, columns)
        except (ValueError, csv.Error) as error:
            raise LineError(place, error) from error
