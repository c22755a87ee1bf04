"""Gives the rows of release 0.1.0 the fields that later rows have.

Those rows say what they are only by their names, so this is the one place outside `suites` that knows any. It passes
over whatever is damaged, which the reader then reports.
"""

import json
from collections.abc import Iterable
from typing import Any

from .fields import LARGEST, Json
from .groups import grouped
from .model import CALL, GEMM, ITERATION, PROBE, PRODUCT, SOLUTION

OPERATIONS = {
    "spmv": PRODUCT,
    **dict.fromkeys(("cg", "cg-jacobi"), ITERATION),
    **dict.fromkeys(("cg-solve", "cg-jacobi-solve"), SOLUTION),
    **dict.fromkeys(("gemm", "gemm-stream", "gemm-split", "gemm-half"), GEMM),
}
# Rows that agree in these differ in their variant alone.
PROBLEM = ("suite", "kernel", "matrix", "size", "host_threads", "parameters")


def migrate(rows: Iterable[Any]) -> None:
    """In place. A row that states its operation is left as it is."""
    old = [row for row in rows if isinstance(row, dict) and "operation" not in row]
    for row in old:
        add_meaning(row)
    medians = [row for row in old if row.get("aggregate_name") == "median" and has_time(row)]
    for rivals in grouped(medians, lambda row: json.dumps([*map(row.get, PROBLEM)], sort_keys=True)).values():
        if peers := {str(row.get("variant")): row["real_time"] for row in rivals if row.get("peer")}:
            for row in rivals:
                row["speedups"] = {peer: time / row["real_time"] for peer, time in peers.items()}


def add_meaning(row: Json) -> None:
    suite, kernel, variant = (str(row.get(field)) for field in ("suite", "kernel", "variant"))
    row["operation"] = PROBE if suite == "ceilings" else OPERATIONS.get(kernel, CALL)
    if row["operation"] in (ITERATION, SOLUTION):
        row["preconditioner"] = "jacobi" if "jacobi" in kernel else "none"
    if row["operation"] == GEMM and kernel != "gemm":
        row["transfers"] = True
    if suite == "schedule" and variant.startswith("serial-"):
        row["baseline"] = True


def has_time(row: Json) -> bool:
    return isinstance(time := row.get("real_time"), int | float) and 1 / LARGEST < time < LARGEST
