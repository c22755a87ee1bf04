"""Rewrites the measurements in the README and the docs, from results/.

The table after a line `<!-- table: NAME -->` is replaced, and so is the number or range just before `<!--=NAME-->`.
usage: doc_tables.py ROOT
"""

import re
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import doc_coschedule
import doc_dense
import doc_distributed
import doc_mesh
import doc_performance
import doc_residency
import doc_schedule
from doc_ratios import Rows, Studies, Values
from sparsemark_report.errors import InputError
from sparsemark_report.output import write_file

Tables = Mapping[str, Callable[[], Rows]]

MARK = re.compile(r"^(<!-- table: ([\w-]+) -->\n)(?:\|.*\n)*", re.MULTILINE)
NUMBER = r"\d(?:[\d.,]*\d)?(?:[%×]| [mµn]?s)?"
VALUE = re.compile(rf"(?:{NUMBER}(?: to {NUMBER})?)?(<!--=([\w-]+)-->)")


def measurements(results: Path) -> tuple[Tables, Values]:
    reference, studies = doc_performance.Reference(results), Studies(results / "studies")
    tables = {name: partial(table, reference) for name, table in doc_performance.TABLES.items()}
    values = doc_performance.values(reference)
    for page in (doc_coschedule, doc_dense, doc_distributed, doc_mesh, doc_residency, doc_schedule):
        tables |= {name: partial(table, studies) for name, table in page.TABLES.items()}
        values |= page.values(studies)
    return tables, values


def rewritten(text: str, tables: Tables, values: Values) -> str:
    def value(mark: re.Match[str]) -> str:
        if mark[2] not in values:
            raise InputError(f"there is no value named '{mark[2]}'; the values are {', '.join(values)}")
        return values[mark[2]] + mark[1]

    def table(mark: re.Match[str]) -> str:
        if mark[2] not in tables:
            raise InputError(f"there is no table named '{mark[2]}'; the tables are {', '.join(tables)}")
        headings, *rows = tables[mark[2]]()
        if any(len(row) != len(headings) for row in rows):
            raise InputError(f"results/ does not give every column of the table '{mark[2]}'")
        return mark[1] + "".join(f"| {' | '.join(row)} |\n" for row in (headings, ["---"] * len(headings), *rows))

    return VALUE.sub(value, MARK.sub(table, text))


def pages(root: Path) -> list[Path]:
    return [*root.glob("*.md"), *sorted(root.glob("docs/*.md"))]


def main(root: Path) -> None:
    tables, values = measurements(root / "results")
    for page in pages(root):
        write_file(page, rewritten(page.read_text(encoding="utf-8"), tables, values).encode())


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except InputError as error:
        print(f"doc_tables.py: {error}", file=sys.stderr)
        sys.exit(2)
