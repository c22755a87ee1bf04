"""The measurements in the README and the performance page, on generated and tiled matrices."""

import csv
import re
from collections.abc import Callable, Sequence
from statistics import geometric_mean

from sparsemark_report.model import TUNED, Measured
from sparsemark_report.tables import percent
from sparsemark_report.text import duration_text, ratio_text

from . import Contest, Results, Rows, Tables, Values, giga, mean, name_of, ratios, span

MACHINES = {"H200": "h200-cuda", "16 cores": "xeon-16-cores-openmp", "2 cores": "cpu-2-cores-openmp"}
PARTS = "", "-tiled", "-interleaved", "-solve"
REGULAR, IRREGULAR, TILED = "banded|stencil", "fem|circuit|rmat|random", "tile"
CSR, KOKKOS, OURS = "cusparse-csr.*", "kokkos.*", "csr-.*|sliced|packed|swept|tuned"
VENDORS = {"H200": CSR, "16 cores": "mkl", "2 cores": "mkl"}


def mean_and_worst(values: Sequence[float]) -> str:
    return f"{mean(values)}; at worst {ratio_text(min(values))}"


def contests_of(results: Results, machine: str, file: str, kernel: str = "spmv", matrices: str = "") -> list[Contest]:
    """`file` is what follows the machine in a result's name, and `matrices` matches the start of a SPEC."""
    contests = results.of(MACHINES[machine] + file, kernel)
    return [one for one in contests if re.match(matrices, next(iter(one.values())).input.matrix)]


def memory_roof(results: Results, machine: str) -> float:
    return results.ceilings(MACHINES[machine]).roofs[-1].bytes_per_second


def read_probe(results: Results, machine: str) -> Measured:
    reads = (case for case in results.cases[MACHINES[machine]] if case.variant == "read")
    return max(reads, key=lambda case: case.working_set_bytes)


def sample(results: Results) -> Rows:
    (contest,) = contests_of(results, "H200", "", "spmv", "stencil:points=7")
    rows = [["Variant", "Time", "GB/s", "Of the roof", "Over the best peer"]]
    for name, case in contest.items():
        rates = giga(case.bytes_per_second), percent(case.roof_share or 0)
        rows.append([f"`{name}`", duration_text(case.seconds), *rates, ratio_text(case.speedup or 0)])
    return rows


def generated(results: Results) -> Rows:
    rows = [["On", "Against", "SpMV, regular", "SpMV, the rest", "CG iteration, regular"]]
    for machine, peer in VENDORS.items():
        spmv, cg = (mean(ratios(contests_of(results, machine, "", kernel, REGULAR), peer)) for kernel in ("spmv", "cg"))
        rest = mean_and_worst(ratios(contests_of(results, machine, "-tiled", "spmv", f"{IRREGULAR}|{TILED}"), peer))
        rows.append([machine, "cuSPARSE CSR, with cuBLAS" if peer == CSR else "MKL", spmv, rest, cg])
    return rows


def times(results: Results, machine: str, kernel: str, peers: dict[str, str]) -> Rows:
    rows = [["Matrix", "`tuned`", "Spread", "Of the roof", *peers]]
    for contest in contests_of(results, machine, "", kernel):
        own = [duration_text(contest[TUNED].seconds), percent(contest[TUNED].spread)]
        against = [mean(ratios([contest], peer)) for peer in peers.values()]
        rows.append([name_of(contest), *own, percent(contest[TUNED].roof_share or 0), *against])
    means = {"Regular set": kernel, **({"The same with Jacobi": "cg-jacobi"} if kernel == "cg" else {})}
    for label, which in means.items():
        regular = contests_of(results, machine, "", which, REGULAR)
        share = percent(geometric_mean(contest[TUNED].roof_share or 0 for contest in regular))
        rows.append([label, "", "", share, *(mean(ratios(regular, peer)) for peer in peers.values())])
    return rows


def solves(results: Results, machine: str, peers: dict[str, str]) -> Rows:
    rows = [["Matrix", "Preconditioner", "Iterations", "`tuned`", *peers]]
    for preconditioner, kernel in {"none": "cg-solve", "Jacobi": "cg-jacobi-solve"}.items():
        for contest in contests_of(results, machine, "-solve", kernel):
            own = [f"{contest[TUNED].iterations:,}", duration_text(contest[TUNED].seconds)]
            against = [mean(ratios([contest], peer)) for peer in peers.values()]
            rows.append([name_of(contest), preconditioner, *own, *against])
    return rows


def dram(results: Results) -> Rows:
    with (results.folder / "h200-cuda-dram.tsv").open(encoding="utf-8") as file:
        counts = {row["matrix"]: row for row in csv.DictReader(file, delimiter="\t")}
    rows = [["Matrix", "Moved bytes, MB", "DRAM counters, MB", "Counters over moved"]]
    for contest in contests_of(results, "H200", "", "spmv", REGULAR):
        count, moved = counts[contest[TUNED].input.matrix], contest[TUNED].moved_bytes
        counted = int(count["bytes_read"]) + int(count["bytes_written"])
        rows.append([name_of(contest), f"{moved / 1e6:,.0f}", f"{counted / 1e6:,.0f}", percent(counted / moved)])
    return rows


def bound(results: Results, machine: str) -> Rows:
    """No lossless layout moves less than the values, x and y."""
    rows = [["Matrix", "MKL, counted as CSR, of the roof", "Most speed-up at the roof", "`tuned` reaches"]]
    for contest in contests_of(results, machine, "", "spmv", REGULAR):
        mkl, roof = contest["mkl"], memory_roof(results, machine)
        least = (4 * mkl.flops + 8 * sum(mkl.shape or ())) / roof
        shares = percent(mkl.moved_bytes_per_second / roof), percent(least / contest[TUNED].seconds)
        rows.append([name_of(contest), shares[0], ratio_text(mkl.seconds / least), shares[1]])
    return rows


def vectors(results: Results) -> Rows:
    rows = [["Elements", "dot", "Over cuBLAS", "axpy", "Over cuBLAS"]]
    for pair in zip(contests_of(results, "H200", "", "dot"), contests_of(results, "H200", "", "axpy"), strict=True):
        cells = ((duration_text(one[TUNED].seconds), mean(ratios([one], "cublas"))) for one in pair)
        rows.append([f"{pair[0][TUNED].input.size:,}", *(cell for two in cells for cell in two)])
    return rows


def across(results: Results, matrices: str, files: dict[str, str]) -> Rows:
    columns = {
        machine + label: (
            sorted(contests_of(results, machine, file, "spmv", matrices), key=lambda one: name_of(one).lower()),
            peer,
        )
        for machine, peer in VENDORS.items()
        for label, file in files.items()
    }
    peers = [peer for _, peer in columns.values()]
    rows = [["Matrix", *columns]]
    for line in zip(*(contests for contests, _ in columns.values()), strict=True):
        (name,) = {name_of(contest) for contest in line}
        rows.append([name, *(mean(ratios([one], peer)) for one, peer in zip(line, peers, strict=True))])
    return [*rows, ["Geometric mean", *(mean(ratios(*column)) for column in columns.values())]]


def overall(results: Results) -> Rows:
    def unshared(machine: str) -> str:
        return mean(ratios(contests_of(results, machine, "-interleaved"), VENDORS[machine], "packed|csr-vector"))

    def unconverted(file: str, matrices: str) -> Callable[[str], str]:
        return lambda machine: mean(
            ratios(contests_of(results, machine, file, "spmv", matrices), VENDORS[machine], "csr-.*")
        )

    def choice(machine: str) -> str:
        # Against `tuned`'s own method, the ratio would be noise.
        found = []
        for contest in contests_of(results, machine, "-tiled"):
            others = {name: case for name, case in contest.items() if not contest[TUNED].plan.startswith(name)}
            found += ratios([others], OURS)
        return ratio_text(min(found))

    def plans(machine: str) -> str:
        own = [
            contest[TUNED] for file in ("", "-tiled", "-interleaved") for contest in contests_of(results, machine, file)
        ]
        return f"{max(case.setup_seconds / case.seconds for case in own):.0f}"

    def commits(machine: str) -> str:
        found = {results.context(file)["commit"] for file in (MACHINES[machine] + part for part in PARTS)}
        return ", ".join(f"`{commit}`" for commit in sorted(found))

    lines: dict[str, Callable[[str], str]] = {
        "Measured at commit": commits,
        "Memory roof, GB/s": lambda machine: giga(memory_roof(results, machine)),
        "The `read` probe's median, GB/s": lambda machine: giga(read_probe(results, machine).moved_bytes_per_second),
        "Our best on unconverted CSR: regular set": unconverted("", REGULAR),
        "The same: irregular set, near 20 million entries": unconverted("-tiled", IRREGULAR),
        "The same: tiled set": unconverted("-tiled", TILED),
        "Interleaved set, sharing no indices between rows": unshared,
        "`tuned` over the best of our methods, at worst": choice,
        "Building `tuned`'s plan, in its products, at most": plans,
    }
    return [["", *MACHINES], *([label, *map(cell, MACHINES)] for label, cell in lines.items())]


def values(results: Results) -> Values:
    read = read_probe(results, "2 cores")
    return {"2-cores-reads": span((read.moved_bytes / seconds for seconds in read.samples), giga)}


CPU_PEERS = {"MKL": "mkl", "Kokkos Kernels": KOKKOS}
GPU_PRODUCTS = {
    "cuSPARSE CSR": CSR,
    "Sliced ELL": "cusparse-sell",
    "Best format": "cusparse.*",
    "Kokkos Kernels": KOKKOS,
}
GRAPHS = {"CSR in a graph": "cusparse-graph(-alg2)?", "Sliced ELL in a graph": "cusparse-graph-sell"}
TABLES: Tables = {
    "sample": sample,
    "generated": generated,
    "overall": overall,
    "h200-spmv": lambda r: times(r, "H200", "spmv", GPU_PRODUCTS),
    "h200-cg": lambda r: times(
        r, "H200", "cg", {"CSR": CSR, "Sliced ELL": "cusparse-sell", **GRAPHS, "Kokkos Kernels": KOKKOS}
    ),
    "h200-solves": lambda r: solves(
        r, "H200", {"cuSPARSE with cuBLAS": CSR, "The faster in a graph": "cusparse-graph.*"}
    ),
    "h200-dram": dram,
    "16-cores-bound": lambda r: bound(r, "16 cores"),
    "h200-vectors": vectors,
    "16-cores-spmv": lambda r: times(r, "16 cores", "spmv", CPU_PEERS),
    "16-cores-cg": lambda r: times(r, "16 cores", "cg", CPU_PEERS),
    "16-cores-solves": lambda r: solves(r, "16 cores", {"MKL": "mkl"}),
    "2-cores-spmv": lambda r: times(r, "2 cores", "spmv", CPU_PEERS),
    "2-cores-cg": lambda r: times(r, "2 cores", "cg", CPU_PEERS),
    "2-cores-solves": lambda r: solves(r, "2 cores", {"MKL": "mkl"}),
    "irregular": lambda r: across(r, IRREGULAR, {"": "-tiled"}),
    "tiled": lambda r: across(r, TILED, {"": "-tiled", ", interleaved": "-interleaved"}),
}
