"""The measurements in docs/distributed.md, from results/studies/."""

from statistics import geometric_mean

from sparsemark_report.groups import grouped
from sparsemark_report.model import TUNED, Measured
from sparsemark_report.tables import percent
from sparsemark_report.text import duration_text

from . import Results, Rows, Tables, Values, giga, mean, name_of, ratios, span

ONE_PROCESS, ALL_RANKS = "xeon-16-cores-openmp-study-one-process", "xeon-16-cores-openmp-study-all-ranks"
FOUR_RANKS = "xeon-16-cores-openmp-study-4-ranks"
PETSC = "epyc-2-cores-openmp-study-petsc"


def ranks(case: Measured) -> int:
    return int(case.parameters["ranks"])


def one_process(results: Results) -> dict[str, float]:
    return {name_of(one): one[TUNED].seconds for one in results.of(ONE_PROCESS, "cg")}


def rate_kept(results: Results, file: str) -> str:
    threads = one_process(results)
    return percent(geometric_mean(threads[name_of(one)] / one[TUNED].seconds for one in results.of(file, "cg")))


def ranks_and_threads(results: Results) -> Rows:
    threads = one_process(results)
    rows = [["Matrix", "One process", "16 ranks", "Rate kept", "Compute, halo, sums", "`single-reduction`"]]
    for contest in results.of(ALL_RANKS, "cg"):
        alone, ranks = threads[name_of(contest)], contest[TUNED]
        parts = [ranks.counters[f"{part}_seconds"] for part in ("compute", "halo", "reduction")]
        shares = ", ".join(percent(part / sum(parts)) for part in parts)
        times = [duration_text(alone), duration_text(ranks.seconds), percent(alone / ranks.seconds)]
        rows.append([name_of(contest), *times, shares, duration_text(contest["single-reduction"].seconds)])
    return rows


def petsc(results: Results) -> Rows:
    rows = [["Matrix", "`tuned`", "PETSc's best", "CG speed-up", "With `single-reduction`", "SpMV speed-up"]]
    for cg, spmv in zip(*(results.of(PETSC, kernel) for kernel in ("cg", "spmv")), strict=True):
        times = cg[TUNED].seconds, min(case.seconds for case in cg.values() if case.peer)
        sides = (cg, TUNED), (cg, "single-reduction"), (spmv, TUNED)
        gains = (mean(ratios([contest], "petsc.*", own)) for contest, own in sides)
        rows.append([name_of(cg), *map(duration_text, times), *gains])
    return rows


def memory(results: Results) -> Rows:
    products = (case for case in results.cases["epyc-2-cores-openmp-study-memory"] if case.kernel == "spmv")
    rows = [["Matrix", "1 rank", "2", "4", "8"]]
    for name, cases in grouped(products, lambda case: name_of({TUNED: case})).items():
        rows.append([name, *(f"{case.counters['peak_host_bytes'] / 1e6:.0f}" for case in sorted(cases, key=ranks))])
    return rows


def model(results: Results) -> Rows:
    rows = [["Matrix, from 16 Xeon cores", "Halo values on 1,024 ranks", "Neighbours", "Modelled iteration"]]
    for contest in results.of(ALL_RANKS, "cg"):
        last = {name: values[-1] for name, values in contest[TUNED].series.items()}
        halo = f"{last['model_halo_values']:,.0f}", f"{last['model_neighbours']:.0f}"
        rows.append([name_of(contest), *halo, duration_text(last["model_seconds"])])
    return rows


def values(results: Results) -> Values:
    sixteen = results.of(ALL_RANKS, "cg")
    (total,), (short, long) = (
        [case for case in results.cases[ALL_RANKS] if case.kernel == kernel] for kernel in ("reduction", "exchange")
    )
    regular = results.of(PETSC, "cg")[:5]
    grid, whole = (results.of(file, "cg")[2][TUNED] for file in (ALL_RANKS, ONE_PROCESS))
    shared = (case for case in results.cases["h200-cuda-study-2-ranks"] if case.input.matrix.startswith("stencil"))
    return {
        "rate-kept": rate_kept(results, ALL_RANKS),
        "rate-kept-by-4": rate_kept(results, FOUR_RANKS),
        "rank-spreads": span((one[TUNED].spread for one in sixteen), percent),
        "halo-bytes": percent(grid.moved_bytes / whole.moved_bytes - 1),
        "sum-time": duration_text(total.seconds),
        "ring-latency": duration_text(short.seconds),
        "ring-rate": giga(long.moved_bytes_per_second),
        "over-petsc": mean(ratios(regular, "petsc.*")),
        **{f"gpu-on-{ranks(c)}": duration_text(c.seconds) for c in shared if (c.kernel, c.variant) == ("cg", TUNED)},
    }


TABLES: Tables = {
    "ranks-and-threads": ranks_and_threads,
    "petsc": petsc,
    "rank-memory": memory,
    "rank-model": model,
}
