"""The performance page's figures for structured stencils, several vectors and the transpose."""

from . import Results, Rows, Tables, Values, mean_and_worst, ratios
from .performance import CSR, REGULAR, TILED, VENDORS, contests_of

MACHINES = VENDORS | {"H200": "cusparse.*"}


def stencils(results: Results) -> Rows:
    lines = [("H200", "cuSPARSE CSR", CSR)]
    for cpu in ("16 Xeon cores", "2 EPYC cores"):
        lines += [(cpu, "MKL's CSR", "mkl"), (cpu, "MKL's symmetric format", "mkl-symmetric")]
    kinds = {"Symmetric, with distinct values": "stencil", "Constant coefficients": "poisson"}
    rows = [["On", "Over", *kinds]]
    for machine, label, peer in lines:
        found = (ratios(contests_of(results, machine, "-stencils", "spmv", kind), peer) for kind in kinds.values())
        rows.append([machine, label, *map(mean_and_worst, found)])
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
