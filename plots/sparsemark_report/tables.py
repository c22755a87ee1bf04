"""A table, and how it is written as Markdown or CSV. The page writes it as HTML."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from .text import printable


@dataclass(frozen=True)
class Number:
    """A cell that holds a number: rounded for people, and exact for sorting and for CSV."""

    text: str
    value: float | None

    def __str__(self) -> str:
        return self.text


Cell = str | Number


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    styles: Sequence[str] = ()  # each row's classes on the page

    @property
    def numeric(self) -> list[bool]:
        return [any(isinstance(row[column], Number) for row in self.rows) for column in range(len(self.headings))]

    def without_empty_columns(self) -> "Table":
        kept = [place for place in range(len(self.headings)) if any(str(row[place]) for row in self.rows)]
        headings = [self.headings[place] for place in kept]
        return Table(headings, [[row[place] for place in kept] for row in self.rows], self.styles)


def number(value: float | None, spelled: Callable[[float], str], absent: str = "") -> Number:
    return Number(absent if value is None else spelled(value), value)


def percent(share: float) -> str:
    return f"{share:.0%}"


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", printable(text))


def as_markdown(table: Table) -> str:
    headings, *rows = ([markdown_text(str(cell)) for cell in row] for row in (table.headings, *table.rows))
    rule = ["---:" if numeric else "---" for numeric in table.numeric]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows))


def csv_cell(value: object) -> object:
    if isinstance(value, Number):
        return value.value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        # A spreadsheet would take such text for a formula. After an apostrophe it stays text.
        return ("'" if value.lstrip(" ").startswith(("=", "+", "-", "@")) else "") + printable(value)
    return value


def as_csv(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(csv_cell, row) for row in (headings, *rows))
    return out.getvalue()
