"""The measurements in the README and the performance page, from the reference results."""

import csv
import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import geometric_mean

from doc_ratios import Contest, Rows, Values, giga, mean, name_of, ratios, span
from sparsemark_report.errors import InputError
from sparsemark_report.model import TUNED, Measured
from sparsemark_report.reading import read_runs
from sparsemark_report.tables import percent
from sparsemark_report.text import duration_text, ratio_text

MACHINES = {"H200": "h200-cuda", "16 cores": "xeon-16-cores-openmp", "2 cores": "cpu-2-cores-openmp"}
REGULAR, IRREGULAR, TILED = "banded|stencil", "fem|circuit|rmat|random", "tile"
CSR, KOKKOS, OURS = "cusparse-csr.*", "kokkos.*", "csr-.*|sliced|packed|swept|tuned"
VENDORS = {"H200": CSR, "16 cores": "mkl", "2 cores": "mkl"}


def mean_and_worst(values: Sequence[float]) -> str:
    return f"{mean(values)}; at worst {ratio_text(min(values))}"


class Reference:
    """The reference results."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.runs = {run.path.stem: run for run in read_runs(sorted(folder.glob("*-*.json")))}

    def of(self, machine: str, file: str, kernel: str = "spmv", matrices: str = "") -> list[Contest]:
        contests = self.runs[MACHINES[machine] + file].contests()
        wanted = (
            cases for cases in contests if cases[0].kernel == kernel and re.match(matrices, cases[0].input.matrix)
        )
        return [{case.variant: case for case in cases} for cases in wanted]

    def roof(self, machine: str) -> float:
        ceilings = self.runs[MACHINES[machine]].ceilings
        if ceilings is None:
            raise InputError(f"results/{MACHINES[machine]}.json has no roofs")
        return ceilings.roofs[-1].bytes_per_second

    def read_probe(self, machine: str) -> Measured:
        cases = self.runs[MACHINES[machine]].cases
        reads = [case for case in cases if isinstance(case, Measured) and case.variant == "read"]
        return max(reads, key=lambda case: case.working_set_bytes)

    def share(self, machine: str, contest: Contest) -> float:
        return contest[TUNED].moved_bytes / contest[TUNED].seconds / self.roof(machine)

    def sample(self) -> Rows:
        (contest,) = self.of("H200", "", "spmv", "stencil:points=7")
        rows = [["Variant", "Time", "GB/s", "Of the roof", "Over the best peer"]]
        for name, case in contest.items():
            rates = giga(case.effective_bytes / case.seconds), percent(case.roof_share or 0)
            rows.append([f"`{name}`", duration_text(case.seconds), *rates, ratio_text(case.speedup or 0)])
        return rows

    def headline(self) -> Rows:
        rows = [["On", "Against", "SpMV, regular", "SpMV, the rest", "CG iteration, regular"]]
        for machine, peer in VENDORS.items():
            spmv, cg = (mean(ratios(self.of(machine, "", kernel, REGULAR), peer)) for kernel in ("spmv", "cg"))
            rest = mean_and_worst(ratios(self.of(machine, "-tiled", "spmv", f"{IRREGULAR}|{TILED}"), peer))
            rows.append([machine, "cuSPARSE CSR, with cuBLAS" if peer == CSR else "MKL", spmv, rest, cg])
        return rows

    def times(self, machine: str, kernel: str, peers: dict[str, str]) -> Rows:
        rows = [["Matrix", "`tuned`", "Spread", "Of the roof", *peers]]
        for contest in self.of(machine, "", kernel):
            own = [duration_text(contest[TUNED].seconds), percent(contest[TUNED].spread)]
            against = [mean(ratios([contest], peer)) for peer in peers.values()]
            rows.append([name_of(contest), *own, percent(self.share(machine, contest)), *against])
        means = {"Regular set": kernel, **({"The same with Jacobi": "cg-jacobi"} if kernel == "cg" else {})}
        for label, which in means.items():
            regular = self.of(machine, "", which, REGULAR)
            share = percent(geometric_mean(self.share(machine, contest) for contest in regular))
            rows.append([label, "", "", share, *(mean(ratios(regular, peer)) for peer in peers.values())])
        return rows

    def solves(self, machine: str, peers: dict[str, str]) -> Rows:
        rows = [["Matrix", "Preconditioner", "Iterations", "`tuned`", *peers]]
        for preconditioner, kernel in {"none": "cg-solve", "Jacobi": "cg-jacobi-solve"}.items():
            for contest in self.of(machine, "-solve", kernel):
                own = [f"{contest[TUNED].iterations:,}", duration_text(contest[TUNED].seconds)]
                against = [mean(ratios([contest], peer)) for peer in peers.values()]
                rows.append([name_of(contest), preconditioner, *own, *against])
        return rows

    def dram(self) -> Rows:
        with (self.folder / "h200-cuda-dram.tsv").open(encoding="utf-8") as file:
            counts = {row["matrix"]: row for row in csv.DictReader(file, delimiter="\t")}
        rows = [["Matrix", "Moved bytes, MB", "DRAM counters, MB", "Counters over moved"]]
        for contest in self.of("H200", "", "spmv", REGULAR):
            count, moved = counts[contest[TUNED].input.matrix], contest[TUNED].moved_bytes
            counted = int(count["bytes_read"]) + int(count["bytes_written"])
            rows.append([name_of(contest), f"{moved / 1e6:,.0f}", f"{counted / 1e6:,.0f}", percent(counted / moved)])
        return rows

    def bound(self, machine: str) -> Rows:
        """No lossless layout moves less than the values, x and y."""
        rows = [["Matrix", "MKL, counted as CSR, of the roof", "Most speed-up at the roof", "`tuned` reaches"]]
        for contest in self.of(machine, "", "spmv", REGULAR):
            mkl, roof = contest["mkl"], self.roof(machine)
            least = (4 * mkl.flops + 8 * sum(mkl.shape or ())) / roof
            shares = percent(mkl.moved_bytes / mkl.seconds / roof), percent(least / contest[TUNED].seconds)
            rows.append([name_of(contest), shares[0], ratio_text(mkl.seconds / least), shares[1]])
        return rows

    def vectors(self) -> Rows:
        rows = [["Elements", "dot", "Over cuBLAS", "axpy", "Over cuBLAS"]]
        for pair in zip(self.of("H200", "", "dot"), self.of("H200", "", "axpy"), strict=True):
            cells = ((duration_text(one[TUNED].seconds), mean(ratios([one], "cublas"))) for one in pair)
            rows.append([f"{pair[0][TUNED].input.size:,}", *(cell for two in cells for cell in two)])
        return rows

    def across(self, matrices: str, files: dict[str, str]) -> Rows:
        columns = {
            machine + label: (
                sorted(self.of(machine, file, "spmv", matrices), key=lambda one: name_of(one).lower()),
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

    def overall(self) -> Rows:
        def unshared(machine: str) -> str:
            return mean(ratios(self.of(machine, "-interleaved"), VENDORS[machine], "packed|csr-vector"))

        def unconverted(file: str, matrices: str) -> Callable[[str], str]:
            return lambda machine: mean(ratios(self.of(machine, file, "spmv", matrices), VENDORS[machine], "csr-.*"))

        def choice(machine: str) -> str:
            # Against `tuned`'s own method, the ratio would be noise.
            found = []
            for contest in self.of(machine, "-tiled"):
                others = {name: case for name, case in contest.items() if not contest[TUNED].plan.startswith(name)}
                found += ratios([others], OURS)
            return ratio_text(min(found))

        def reading(machine: str) -> float:
            return self.read_probe(machine).moved_bytes / self.read_probe(machine).seconds

        def plans(machine: str) -> str:
            own = [contest[TUNED] for file in ("", "-tiled", "-interleaved") for contest in self.of(machine, file)]
            return f"{max(case.setup_seconds / case.seconds for case in own):.0f}"

        def commits(machine: str) -> str:
            files = (run.path for stem, run in self.runs.items() if stem.startswith(MACHINES[machine]))
            found = {json.loads(file.read_bytes())["context"]["commit"] for file in files}
            return ", ".join(f"`{commit}`" for commit in sorted(found))

        lines: dict[str, Callable[[str], str]] = {
            "Measured at commit": commits,
            "Memory roof, GB/s": lambda machine: giga(self.roof(machine)),
            "The `read` probe's median, GB/s": lambda machine: giga(reading(machine)),
            "Our best on unconverted CSR: regular set": unconverted("", REGULAR),
            "The same: irregular set, near 20 million entries": unconverted("-tiled", IRREGULAR),
            "The same: tiled set": unconverted("-tiled", TILED),
            "Interleaved set, sharing no indices between rows": unshared,
            "`tuned` over the best of our methods, at worst": choice,
            "Building `tuned`'s plan, in its products, at most": plans,
        }
        return [["", *MACHINES], *([label, *map(cell, MACHINES)] for label, cell in lines.items())]


def values(reference: Reference) -> Values:
    read = reference.read_probe("2 cores")
    return {"2-cores-reads": span((read.moved_bytes / seconds for seconds in read.samples), giga)}


CPU_PEERS = {"MKL": "mkl", "Kokkos Kernels": KOKKOS}
GPU_PRODUCTS = {
    "cuSPARSE CSR": CSR,
    "Sliced ELL": "cusparse-sell",
    "Best format": "cusparse.*",
    "Kokkos Kernels": KOKKOS,
}
GRAPHS = {"CSR in a graph": "cusparse-graph(-alg2)?", "Sliced ELL in a graph": "cusparse-graph-sell"}
TABLES: dict[str, Callable[[Reference], Rows]] = {
    "sample": Reference.sample,
    "headline": Reference.headline,
    "overall": Reference.overall,
    "h200-spmv": lambda r: r.times("H200", "spmv", GPU_PRODUCTS),
    "h200-cg": lambda r: r.times(
        "H200", "cg", {"CSR": CSR, "Sliced ELL": "cusparse-sell", **GRAPHS, "Kokkos Kernels": KOKKOS}
    ),
    "h200-solves": lambda r: r.solves(
        "H200", {"cuSPARSE with cuBLAS": CSR, "The faster in a graph": "cusparse-graph.*"}
    ),
    "h200-dram": Reference.dram,
    "16-cores-bound": lambda r: r.bound("16 cores"),
    "h200-vectors": Reference.vectors,
    "16-cores-spmv": lambda r: r.times("16 cores", "spmv", CPU_PEERS),
    "16-cores-cg": lambda r: r.times("16 cores", "cg", CPU_PEERS),
    "16-cores-solves": lambda r: r.solves("16 cores", {"MKL": "mkl"}),
    "2-cores-spmv": lambda r: r.times("2 cores", "spmv", CPU_PEERS),
    "2-cores-cg": lambda r: r.times("2 cores", "cg", CPU_PEERS),
    "2-cores-solves": lambda r: r.solves("2 cores", {"MKL": "mkl"}),
    "irregular": lambda r: r.across(IRREGULAR, {"": "-tiled"}),
    "tiled": lambda r: r.across(TILED, {"": "-tiled", ", interleaved": "-interleaved"}),
}
