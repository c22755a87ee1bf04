"""The performance page's figures for structured stencils, several vectors and the transpose."""

from . import Results, Rows, Tables, Values, mean_and_worst, ratios
from .performance import REGULAR, TILED, contests_of

MACHINES = {"H200": "cusparse.*", "2 EPYC cores": "mkl.*"}


def stencils(results: Results) -> Rows:
    columns = {
        "H200, over cuSPARSE CSR": ("H200", "cusparse-csr.*"),
        "2 EPYC cores, over MKL's CSR": ("2 EPYC cores", "mkl"),
        "The same, over its symmetric format": ("2 EPYC cores", "mkl-symmetric"),
    }
    rows = [["Stencils", *columns]]
    for label, matrices in {"symmetric, with distinct values": "stencil", "constant coefficients": "poisson"}.items():
        found = (ratios(contests_of(results, on, "-stencils", "spmv", matrices), peer) for on, peer in columns.values())
        rows.append([label, *map(mean_and_worst, found)])
    return rows


def other_products(results: Results) -> Rows:
    lines = {
        **{f"{count} vectors, regular": ("-vectors", f"spmm-{count}", REGULAR) for count in (4, 8, 32)},
        "8 vectors, tiled": ("-tiled-vectors", "spmm-8", TILED),
        "The transpose, regular": ("-transpose", "spmv-transpose", REGULAR),
        "The transpose, tiled": ("-transpose", "spmv-transpose", TILED),
    }
    rows = [["Product and set", *MACHINES]]
    for label, part in lines.items():
        found = (ratios(contests_of(results, machine, *part), peers) for machine, peers in MACHINES.items())
        rows.append([label, *map(mean_and_worst, found)])
    return rows


def values(results: Results) -> Values:
    return {}


TABLES: Tables = {"stencils": stencils, "other-products": other_products}
