"""Rewrites the measurements in the README and the docs, from results/.

The table after a line `<!-- table: NAME -->` is replaced, and so is the number or range just before `<!--=NAME-->`.
usage: PYTHONPATH=plots python docs/tools/tables.py ROOT
"""

import re
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import manual
from manual import Results, Rows, Values, pages, run_tool

from sparsemark_report.errors import InputError
from sparsemark_report.output import write_file

Tables = Mapping[str, Callable[[], Rows]]

MARK = re.compile(r"^(<!-- table: ([\w-]+) -->\n)(?:\|.*\n)*", re.MULTILINE)
NUMBER = r"\d(?:[\d.,]*\d)?(?:[%×]| [mµn]?s)?"
VALUE = re.compile(rf"(?:{NUMBER}(?: to {NUMBER})?)?(<!--=([\w-]+)-->)")


def measurements(folder: Path) -> tuple[Tables, Values]:
    results = Results(folder)
    modules = [import_module(f"manual.{module.name}") for module in iter_modules(manual.__path__)]
    tables = {name: partial(table, results) for module in modules for name, table in module.TABLES.items()}
    return tables, {name: value for module in modules for name, value in module.values(results).items()}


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


def main(root: Path) -> None:
    tables, values = measurements(root / "results")
    for page in pages(root):
        write_file(page, rewritten(page.read_text(encoding="utf-8"), tables, values).encode())


if __name__ == "__main__":
    run_tool(main)
