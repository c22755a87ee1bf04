"""The measurements in the performance page, on generated and tiled matrices."""

import csv
import re
from collections.abc import Callable, Iterator
from statistics import geometric_mean

from sparsemark_report.model import TUNED, Measured
from sparsemark_report.tables import percent
from sparsemark_report.text import duration_text, ratio_text

from . import Contest, Results, Rows, Tables, Values, giga, mean, mean_and_worst, name_of, ratios, span

MACHINES = {"H200": "h200-cuda", "16 Xeon cores": "xeon-16-cores-openmp", "2 EPYC cores": "epyc-2-cores-openmp"}
REGULAR, IRREGULAR, TILED = "banded|stencil", "fem|circuit|rmat|random", "tile"
CSR, KOKKOS, OURS = "cusparse-csr.*", "kokkos.*", "csr-.*|sliced|packed|swept|tuned"
CORE_ENTRIES = 20_000_000  # A GPU's default run has the core inputs beside its large sets.
VENDORS = {"H200": CSR, "16 Xeon cores": "mkl.*", "2 EPYC cores": "mkl.*"}


def contests_of(results: Results, machine: str, file: str, kernel: str = "spmv", matrices: str = "") -> list[Contest]:
    """`file` is what follows the machine in a result's name, and `matrices` matches the start of a SPEC."""
    contests = results.of(MACHINES[machine] + file, kernel)
    if (machine, file) == ("H200", ""):
        contests = [one for one in contests if not 0 < (one[TUNED].entries or 0) <= CORE_ENTRIES]
    return [one for one in contests if re.match(matrices, next(iter(one.values())).input.matrix)]


def memory_roof(results: Results, machine: str) -> float:
    return results.ceilings(MACHINES[machine]).roofs[-1].bytes_per_second


def read_probe(results: Results, machine: str) -> Measured:
    reads = (case for case in results.cases[MACHINES[machine]] if case.variant == "read")
    return max(reads, key=lambda case: case.working_set_bytes)


def generated(results: Results) -> Rows:
    rows = [["On", "SpMV, regular", "CG iteration, regular", "SpMV, irregular", "Tiled", "Tiled, interleaved"]]
    parts = [("", "spmv", REGULAR), ("", "cg", REGULAR), ("-tiled", "spmv", IRREGULAR)]
    parts += [("-tiled", "spmv", TILED), ("-interleaved", "spmv", TILED)]
    for machine, peer in VENDORS.items():
        rows.append([machine, *(mean_and_worst(ratios(contests_of(results, machine, *part), peer)) for part in parts)])
    return rows


def times(results: Results, machine: str, kernel: str, peers: dict[str, str]) -> Rows:
    rows = [["Matrix", "`tuned`", "Of the roof", *peers]]
    for contest in contests_of(results, machine, "", kernel):
        own = [duration_text(contest[TUNED].seconds), percent(contest[TUNED].roof_share or 0)]
        against = [mean(ratios([contest], peer)) for peer in peers.values()]
        rows.append([name_of(contest), *own, *against])
    means = {"Regular set": kernel, **({"The same with Jacobi": "cg-jacobi"} if kernel == "cg" else {})}
    for label, which in means.items():
        regular = contests_of(results, machine, "", which, REGULAR)
        share = percent(geometric_mean(contest[TUNED].roof_share or 0 for contest in regular))
        rows.append([label, "", share, *(mean(ratios(regular, peer)) for peer in peers.values())])
    return rows


def solves(results: Results) -> Rows:
    rows = [["Matrix", "Preconditioner", "H200", "H200, over a graph", "16 Xeon cores", "2 EPYC cores"]]
    gpu, *cpus = VENDORS.items()
    columns = [gpu, ("H200", "cusparse-graph.*"), *cpus]
    for preconditioner, kernel in {"none": "cg-solve", "Jacobi": "cg-jacobi-solve"}.items():
        for line in zip(*(contests_of(results, machine, "-solve", kernel) for machine, _ in columns), strict=True):
            against = (mean(ratios([contest], peer)) for contest, (_, peer) in zip(line, columns, strict=True))
            rows.append([name_of(line[0]), preconditioner, *against])
    return rows


def counted_over_moved(results: Results) -> Iterator[float]:
    """What the GPU's DRAM counters saw, over our count of moved bytes."""
    with (results.folder / "h200-cuda-dram.tsv").open(encoding="utf-8") as file:
        counts = {row["matrix"]: row for row in csv.DictReader(file, delimiter="\t")}
    for contest in contests_of(results, "H200", "", "spmv", REGULAR):
        count = counts[contest[TUNED].input.matrix]
        yield (int(count["bytes_read"]) + int(count["bytes_written"])) / contest[TUNED].moved_bytes


def bound(results: Results, machine: str) -> Values:
    """No lossless layout moves less than the values, x and y."""
    most, reached = [], []
    for contest in contests_of(results, machine, "", "spmv", REGULAR):
        mkl = contest["mkl"]
        least = (4 * mkl.flops + 8 * sum(mkl.shape or ())) / memory_roof(results, machine)
        most.append(mkl.seconds / least)
        reached.append(least / contest[TUNED].seconds)
    return {"most-speedup": span(most, ratio_text), "bound-reached": span(reached, percent)}


def vectors(results: Results) -> Rows:
    rows = [["Elements", "dot", "Over cuBLAS", "axpy", "Over cuBLAS"]]
    for pair in zip(contests_of(results, "H200", "", "dot"), contests_of(results, "H200", "", "axpy"), strict=True):
        cells = ((duration_text(one[TUNED].seconds), mean(ratios([one], "cublas"))) for one in pair)
        rows.append([f"{pair[0][TUNED].input.size:,}", *(cell for two in cells for cell in two)])
    return rows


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

    lines: dict[str, Callable[[str], str]] = {
        "Memory roof, GB/s": lambda machine: giga(memory_roof(results, machine)),
        "The `read` probe's median, GB/s": lambda machine: giga(read_probe(results, machine).moved_bytes_per_second),
        "Our best on unconverted CSR: regular set": unconverted("", REGULAR),
        "The same: irregular set": unconverted("-tiled", IRREGULAR),
        "The same: tiled set": unconverted("-tiled", TILED),
        "Interleaved set, sharing no indices between rows": unshared,
        "`tuned` over the best of our methods, at worst": choice,
        "Building `tuned`'s plan, in its products, at most": plans,
    }
    return [["", *MACHINES], *([label, *map(cell, MACHINES)] for label, cell in lines.items())]


def values(results: Results) -> Values:
    return {"dram-counters": span(counted_over_moved(results), percent), **bound(results, "16 Xeon cores")}


GPU_PRODUCTS = {"cuSPARSE CSR": CSR, "Its best format": "cusparse.*", "Kokkos Kernels": KOKKOS}
GPU_ITERATIONS = {"cuSPARSE CSR": CSR, "Its best, in a graph": "cusparse-graph.*", "Kokkos Kernels": KOKKOS}
TABLES: Tables = {
    "generated": generated,
    "overall": overall,
    "h200-spmv": lambda r: times(r, "H200", "spmv", GPU_PRODUCTS),
    "h200-cg": lambda r: times(r, "H200", "cg", GPU_ITERATIONS),
    "h200-vectors": vectors,
    "solves": solves,
}
