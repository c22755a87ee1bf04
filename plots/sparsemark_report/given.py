"""Reads --ceilings: roofs that were measured elsewhere, typed or in a file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .babelstream import LineError, bandwidths, is_babelstream
from .errors import InputError
from .model import MEMORY
from .rates import BYTE_UNIT, FLOP_UNIT, parse_rate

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
    except OSError as error:
        raise InputError(f"{text}: cannot read: {error.strerror}") from error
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
    rates, source = read_rates(text)
    if not rates:
        raise InputError(f"{text}: there is no bandwidth in it")
    return Given(result, rates, source, Path(text) if Path(text).exists() else None)
