"""Numbers, users' text and inputs' names, for people to read."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .model import Input


ENERGY_PARTS = {"gpu": "GPU board", "cpu": "CPU packages", "dram": "host memory"}


def printable(text: str) -> str:
    """Spells out control characters, which would break a line, an SVG file or a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def elided(text: str, longest: int = 40) -> str:
    """Printable, and without its middle if it is too long."""
    text, half = printable(text), longest // 2
    return text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"


def counted(count: int, noun: str) -> str:
    plural = "matrices" if noun == "matrix" else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def three_digits(value: float) -> str:
    """At least three significant digits, without an exponent."""
    rounded = f"{value:.2e}"
    return f"{value:.{max(0, 2 - int(rounded.partition('e')[2]))}f}" if value else "0"


def count_text(count: float) -> str:
    """At most three digits, then k, M or G."""
    steps = (("G", 1e9), ("M", 1e6), ("k", 1e3))
    suffix, scale = next(((suffix, scale) for suffix, scale in steps if count >= 0.9995 * scale), ("", 1))
    return f"{float(f'{count / scale:.3g}'):g}{suffix}"


def ratio_text(ratio: float) -> str:
    return f"{ratio:.2f}×" if 0.095 <= ratio < 10 else f"{three_digits(ratio)}×"


def duration_unit(seconds: float) -> tuple[str, float]:
    """The largest unit in which the duration rounds to at least 1, and its length in seconds."""
    units = (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6))
    return next(((unit, scale) for unit, scale in units if seconds >= 0.9995 * scale), ("ns", 1e-9))


def duration_text(seconds: float) -> str:
    unit, scale = duration_unit(seconds)
    return f"{three_digits(seconds / scale)} {unit}"


def energy_text(joules: float, parts: Iterable[str] = ()) -> str:
    """With the parts of the machine that it includes."""
    unit, scale = duration_unit(joules)
    included = " and ".join(ENERGY_PARTS.get(part, part) for part in parts)
    return f"{three_digits(joules / scale)} {unit[:-1]}J" + (f" ({included})" if included else "")


def bytes_text(size: float) -> str:
    for unit, scale in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if size >= scale:
            return f"{size / scale:.1f}".removesuffix(".0") + f" {unit}"
    return f"{size:g} B"


# Names for inputs. Different inputs get different names, and a tiled matrix is always called tiled.

FOLDERS = re.compile(r"(^|(?<=of=))[^,:]*/")
OUTER_FOLDERS = re.compile(r"(^|(?<=of=))[^,:]*/(?=[^,/]+/)")
# Every matrix of the spmv suite's sets has unsymmetric values, so the option tells a reader nothing.
NOISE = re.compile(r"\.mtx(\.\w+)?(?=,|$)|,values=unsymmetric(?=,|$)|^tile:of=|(?<=,)(layout|numbering)=")
# A tiled matrix is known by its source and its layout. The other options matter only to tell two apart.
TILE_OPTIONS = re.compile(r",(copies|entries|seed|shift|values)=[^,]*|,diagonal(?=,|$)")


def input_name(source: Input) -> str:
    return source.matrix if source.size is None else f"n = {source.size:,}"


def full_label(source: Input) -> str:
    return marked(source, input_name(source))


def marked(source: Input, name: str) -> str:
    return f"{name} (tiled)" if source.tiled else name


def candidates(source: Input) -> list[str]:
    """From the shortest to the fullest."""
    name = input_name(source)
    names = [NOISE.sub("", FOLDERS.sub("", name)), NOISE.sub("", OUTER_FOLDERS.sub("", name)), name]
    if source.tiled:
        names.insert(0, TILE_OPTIONS.sub("", names[0]))
    return [marked(source, elided(short or name)) for short in names]


def short_labels(inputs: Iterable[Input]) -> dict[Input, str]:
    """The shortest name that is each input's own. Those that clash even in full are numbered."""
    options = {source: candidates(source) for source in inputs}
    claims = Counter(name for names in options.values() for name in set(names))
    fullest_claims = Counter(names[-1] for names in options.values())
    labels = {}
    for place, (source, names) in enumerate(options.items(), start=1):
        fullest = names[-1] if fullest_claims[names[-1]] == 1 else f"{names[-1]} #{place}"
        labels[source] = next((name for name in names if claims[name] == 1), fullest)
    return labels
