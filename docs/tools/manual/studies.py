"""The measurements in docs/studies.md: the schedule and residency studies."""

from collections.abc import Iterable
from statistics import median

from sparsemark_report.groups import grouped
from sparsemark_report.model import TUNED, Measured
from sparsemark_report.suites.residency import contenders
from sparsemark_report.tables import percent
from sparsemark_report.text import duration_text, ratio_text

from . import Results, Rows, Tables, Values, giga, mean, name_of, ratios, span

SCHEDULE, RESIDENCY = "xeon-16-cores-openmp-study-schedule", "h200-cuda-study-residency"
TEAMS = ("128", "256", "512")

Cases = list[Measured]


def policies(results: Results) -> Rows:
    serial = {"serial-unoptimised": "`-O0`", "serial-scalar": "scalar", "serial-vectorised": "vectorised"}
    shared = ("static", "dynamic", "guided", "nnz-balanced", "merge")
    rows = [["Matrix", *serial.values(), *(f"`{name}`" for name in shared)]]
    for contest in results.of(SCHEDULE, "spmv"):
        cases = (contest[name] for name in (*serial, *shared))
        rows.append([name_of(contest), *(f"{case.bytes_per_second / 1e9:.1f}" for case in cases)])
    return rows


def schedule_values(results: Results) -> Values:
    named = {name_of(contest).strip("`").partition(":")[0]: contest for contest in results.of(SCHEDULE, "spmv")}
    roofs = {threads: one.roofs[-1].bytes_per_second for threads, one in results.files[SCHEDULE].ceilings.items()}
    return {
        "o3-gain": span(ratios(named.values(), "serial-unoptimised", "serial-vectorised"), ratio_text),
        **{
            f"vector-gain-{name}": mean(ratios([named[name]], "serial-scalar", "serial-vectorised"))
            for name in ("bcsstk14", "banded")
        },
        "guided-imbalance": ratio_text(named["rmat"]["guided"].counters["imbalance_entries"]),
        **{f"roof-on-{threads}": giga(roofs[threads]) for threads in (12, 16)},
    }


def by_matrix(results: Results, kernel: str) -> dict[str, Cases]:
    """Under such names as `bcsstk14` and `banded-1000000`."""
    cases = (case for case in results.cases[RESIDENCY] if case.kernel == kernel)
    return grouped(cases, lambda case: name_of({TUNED: case}))


def band(results: Results, kernel: str) -> Cases:
    return by_matrix(results, kernel)["banded-1000000"]


def in_mode(cases: Cases, mode: str, buffers: str = "", teams: Iterable[str] = ("", *TEAMS)) -> Cases:
    alike = (case for case in cases if (case.variant, case.parameters.get("buffers", "")) == (mode, buffers))
    return [case for case in alike if case.parameters.get("team_size", "") in teams]


def best(cases: Cases, threads: int | None = None) -> Measured:
    return min((case for case in cases if threads in (None, case.threads)), key=lambda case: case.seconds)


def link_rates(results: Results) -> dict[int, dict[str, float]]:
    """Pinned, by thread count and direction. The report's model keeps only the faster direction."""
    ceilings = results.context(RESIDENCY)["ceilings"]
    return {
        entry["host_threads"]: {way: rates["pinned"] for way, rates in entry["link_bytes_per_second"].items()}
        for entry in ceilings
    }


def iterations(results: Results) -> Rows:
    offloads = [(mode, buffers) for mode in ("offload-all", "offload-spmv") for buffers in ("pageable", "pinned")]
    headings = ["`host`", *(f"`{mode}`, {buffers}" for mode, buffers in offloads), "`resident`"]
    rows = [["Matrix", *headings, "`resident`, tuned", "which pays off at iteration"]]
    for name, cases in by_matrix(results, "cg").items():
        tuned = best(in_mode(cases, "resident", teams=[TUNED]))
        modes = [best(in_mode(cases, *mode)) for mode in (("host", ""), *offloads, ("resident", ""))]
        payback = contenders(cases)["resident"].own["payback_iterations"]
        rows.append([name, *(duration_text(case.seconds) for case in (*modes, tuned)), str(payback)])
    return rows


def link(results: Results) -> Rows:
    links = link_rates(results)

    def shares(cases: Cases, threads: int) -> str:
        counters = [case.counters for case in cases if case.threads == threads]
        return " / ".join(
            percent(median(one[f"{copy}_bytes_per_second"] for one in counters) / links[threads][way])
            for copy, way in (("to_device", "upload"), ("to_host", "download"))
        )

    rows = [["Host threads", *map(str, links)]]
    for mode, buffers in (("offload-all", "pinned"), ("offload-spmv", "pinned"), ("offload-spmv", "pinned-demoted")):
        cases = in_mode(band(results, "cg"), mode, buffers, (*TEAMS, TUNED))
        rows.append([f"`{mode}`, `{buffers}`", *(shares(cases, threads) for threads in links)])
    return rows


def team_sizes(results: Results) -> Rows:
    lines = {
        "Pinned `offload-spmv` CG on the band": (band(results, "cg"), "offload-spmv", "pinned"),
        "The resident product on the band": (band(results, "spmv"), "resident", ""),
        "The same on bcsstk14": (by_matrix(results, "spmv")["bcsstk14"], "resident", ""),
    }
    rows = [
        [label, *(duration_text(best(in_mode(*line, [team])).seconds) for team in TEAMS)]
        for label, line in lines.items()
    ]
    return [["Team size", *TEAMS], *rows]


def values(results: Results) -> Values:
    products, cg = by_matrix(results, "spmv").values(), band(results, "cg")
    offload, sent = in_mode(cg, "offload-spmv", "pinned"), best(in_mode(band(results, "spmv"), "offload-all", "pinned"))
    others = {
        "resident-gain": best(in_mode(cg, "resident")),
        "resident-tuned-gain": best(in_mode(cg, "resident", teams=[TUNED])),
    }
    return {
        **schedule_values(results),
        **{name: ratio_text(best(offload).seconds / case.seconds) for name, case in others.items()},
        "pageable-rates": span(
            (best(in_mode(one, "offload-all", "pageable")).bytes_per_second for one in products), giga
        ),
        "one-core-rates": span((best(in_mode(one, "host"), 1).bytes_per_second for one in products), giga),
        "pinned-rate": giga(sent.bytes_per_second),
        "pinned-product": duration_text(sent.seconds),
        "resident-product": duration_text(best(in_mode(band(results, "spmv"), "resident")).seconds),
        "band-iterations": f"{offload[0].counters['iterations']:.0f}",
        **{f"offload-on-{n}": ratio_text(best(offload, 1).seconds / best(offload, n).seconds) for n in (8, 16)},
        "reading-share": span((c.counters["read_seconds"] / c.counters["total_seconds"] for c in offload), percent),
        **{way: span((one[way] for one in link_rates(results).values()), giga) for way in ("upload", "download")},
        "pinned-iteration": duration_text(best(offload).seconds),
        "demoted-iteration": duration_text(best(in_mode(cg, "offload-spmv", "pinned-demoted")).seconds),
    }


TABLES: Tables = {"schedule": policies, "residency": iterations, "link": link, "team-sizes": team_sizes}
