"""The measurements in docs/mesh.md, from results/studies/."""

from collections.abc import Mapping

from sparsemark_report.tables import percent
from sparsemark_report.text import duration_text

from . import Contest, Results, Rows, Tables, Values, giga, mean, ratios

XEON, H200, MDUAL = "xeon-16-cores-openmp-study-mesh", "h200-cuda-study-mesh", "h200-cuda-study-mdual"
OPERATORS = ("ldu-spmv", "integrate", "flux")
COLOUR = "diagonal-colour"


def strategies(results: Results, file: str) -> Rows:
    def cell(contest: Contest, name: str) -> str:
        if name not in contest:
            return ""
        case = contest[name]
        text = duration_text(case.seconds) + (f" ({percent(case.roof_share)})" if case.roof_share else "")
        best = min(other.seconds for other in contest.values() if other.variant != "csr")
        return f"**{text}**" if case.seconds == best else text

    contests = [contest for kernel in OPERATORS for contest in results.of(file, kernel)]
    rows = [[f"`{name}`", *(cell(contest, name) for contest in contests)] for name in contests[0]]
    return [["Strategy", *(f"`{kernel}`" for kernel in OPERATORS)], *rows]


def colouring(results: Results, files: Mapping[str, str]) -> Rows:
    published = {
        "SpMV": ("about 10× on average, 24× at best", "ldu-spmv", COLOUR),
        "Integration": ("10.2×", "integrate", COLOUR),
        "The face operator": ("6.8×", "flux", COLOUR),
        "Without the choice by density (ours: SpMV)": ("2.6×", "ldu-spmv", "diagonal-first-100"),
        "With a fixed block size (ours: SpMV)": ("1.8×", "ldu-spmv", "diagonal-fixed-block"),
    }
    rows = [["", "Published", *files]]
    for label, (figure, kernel, strategy) in published.items():
        ours = (mean(ratios(results.of(file, kernel), "serial", strategy)) for file in files.values())
        rows.append([label, figure, *ours])
    return rows


def values(results: Results) -> Values:
    def gain(contest: Contest, slower: str, faster: str) -> str:
        return mean(ratios([contest], slower, faster))

    (xeon,), (h200,) = (results.of(file, "ldu-spmv") for file in (XEON, H200))
    mdual = [case for case in results.cases[MDUAL] if case.kernel == "ldu-spmv"]
    numbered, renumbered = (
        {c.variant: c for c in mdual if ("reorder" in c.parameters) == rcm} for rcm in (False, True)
    )
    coloured = h200[COLOUR]
    return {
        **{
            f"mesh-{name}-roof": giga(results.ceilings(file).roofs[-1].bytes_per_second)
            for name, file in {"xeon": XEON, "h200": H200}.items()
        },
        "colour-gain": gain(xeon, "atomic", COLOUR),
        "xeon-stagings": f"{xeon[COLOUR].counters['stagings_per_cell']:.1f}",
        "density-gain": gain(numbered, "diagonal-first-100", COLOUR),
        "colour-loss": gain(h200, COLOUR, "atomic"),
        "colour-loss-mdual": gain(renumbered, COLOUR, "atomic"),
        **{name: f"{coloured.counters[name]:.0f}" for name in ("block_size", "order", "phases", "stagings_per_cell")},
        "remainder": percent(numbered[COLOUR].counters["remainder_share"]),
        "remainder-rcm": percent(renumbered[COLOUR].counters["remainder_share"]),
        "colour-setup": duration_text(coloured.setup_seconds),
        "colour-setup-products": f"{coloured.setup_seconds / coloured.seconds:.0f}",
    }


TABLES: Tables = {
    "mesh-h200": lambda results: strategies(results, H200),
    "mesh-xeon": lambda results: strategies(results, XEON),
    "colouring": lambda results: colouring(results, {"Xeon": XEON, "H200": H200}),
}
