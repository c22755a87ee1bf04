"""Fields of a JSON object and lines of a text file, checked as they are read. An error names the field or line."""

import gzip
import zlib
from pathlib import Path
from typing import Any

from .errors import InputError, blaming
from .model import PROBE

Json = dict[str, Any]
FORMAT = 1
LARGEST = 1e40  # No machine gives a figure past this or its inverse, and ratios of such figures would overflow.


def check_format(context: Json, source: Path | str) -> None:
    if isinstance(version := context.get("sparsemark_format"), int) and version > FORMAT:
        raise InputError(f"{source}: format {version} is newer than format {FORMAT}; upgrade sparsemark-report")


def is_probe(row: object) -> bool:
    """Whether it is a row that measured a roof, and did not fail."""
    return isinstance(row, dict) and row.get("operation") == PROBE and row.get("status") == "ok"


def text(json: Json, field: str, default: str | None = None) -> str:
    value = json[field] if default is None else json.get(field, default)
    if not isinstance(value, str):
        raise TypeError(f"'{field}' is not text")
    return value


def finite(json: Json, field: str) -> float:
    value = json[field]
    if not isinstance(value, int | float) or not abs(value) < LARGEST:
        raise ValueError(f"'{field}' is not a finite number, or is out of range")
    return float(value)


def number(json: Json, field: str) -> float:
    value = json[field]
    if not isinstance(value, int | float) or not 0 <= value < LARGEST:
        raise ValueError(f"'{field}' is not a finite number from 0 to {LARGEST:g}")
    return float(value) if value > 1 / LARGEST else 0.0


def numbers(json: Json, field: str) -> list[float]:
    return [number({field: value}, field) for value in json[field]]


def positive(json: Json, field: str) -> float:
    if number(json, field) == 0:
        raise ValueError(f"'{field}' is 0")
    return float(json[field])


def optional(json: Json, field: str) -> float | None:
    return None if json.get(field) is None else number(json, field)


def count(json: Json, field: str) -> int | None:
    return int(number(json, field)) if field in json else None


def result_bytes(path: Path) -> bytes:
    """A file named .gz is inflated."""
    with blaming(path, "read"):
        content = path.read_bytes()
    try:
        return gzip.decompress(content) if path.suffix.lower() == ".gz" else content
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: truncated or not gzip: {error}") from error


def result_stem(path: Path) -> str:
    return path.with_suffix("").stem if path.suffix.lower() == ".gz" else path.stem


def numbered_lines(path: Path) -> list[tuple[int, str]]:
    try:
        with blaming(path, "read"):
            return list(enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1))
    except UnicodeDecodeError as error:
        line_number = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path}:{line_number}: not UTF-8 text") from error
