"""The distributed suite: its CG iterations by matrix and variant, as measured and as modelled."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ..figures.palette import GREY, INK, Looks, variant_looks
from ..figures.panels import MOST_MATRICES, by_variant, cut_note
from ..figures.style import (
    Axes,
    Figure,
    add_legend,
    fixed_ticks,
    key,
    new_figure,
    panel_grid,
    panel_places,
    plain_log_ticks,
    swatch,
)
from ..groups import grouped
from ..model import ITERATION, TUNED, Measured, Result
from ..text import duration_text, duration_unit, elided, short_labels
from . import Plot, Suite


@dataclass(frozen=True)
class Sweep:
    """The fewest ranks come first."""

    title: str
    strong: list[Measured]
    weak: list[Measured]  # on smaller forms of the matrix; the most ranks are in `strong` alone


def ranks(case: Measured) -> int:
    return int(case.parameters["ranks"])


def sweeps(result: Result) -> tuple[list[Sweep], list[str]]:
    """Those of the first MOST_MATRICES matrices, and notes for a figure's heading."""
    cases = [case for case in result.only(SUITE).timed if case.operation == ITERATION]
    cases = [case for case in cases if case.parameters.get("ranks", "").isdecimal() and ranks(case) > 0]
    named = grouped((case for case in cases if "weak_of" not in case.parameters), lambda case: case.input)
    found = [
        Sweep(
            label,
            sorted(named[source], key=ranks),
            sorted((case for case in cases if case.parameters.get("weak_of") == source.matrix), key=ranks),
        )
        for source, label in short_labels(list(named)[:MOST_MATRICES]).items()
    ]
    notes = [elided(line, 120) for heading, line in result.runs[0].facts if heading == "Ranks"]
    return found, notes + cut_note(len(named))


def rank_axis(axes: Axes, counts: Iterable[float]) -> None:
    ticks: Sequence[float] = sorted(set(counts))
    axes.set_xscale("log", base=2)
    fixed_ticks(axes.xaxis, ticks, "{:,.0f}".format)
    axes.set(xlabel="Ranks (count)", xlim=(ticks[0] / 1.15, ticks[-1] * 1.15))
    axes.grid()


# Strong and weak scaling of a CG iteration over ranks, and where its time goes.

SCALING_CAPTION = (
    "One CG iteration, timed on the slowest rank. Weak scaling shrinks the matrix with the ranks, and compares the "
    "entries that a rank gets through in a second. The shares are tuned's, from a separate run with a fence round "
    "each part; the halo and the sums include waiting for slower ranks."
)
IDEAL: dict[str, Any] = {"label": "ideal", "color": GREY, "linewidth": 1, "linestyle": "-."}
PARTS = {
    "compute_seconds": ("compute", "#117733"),
    "halo_seconds": ("halo", "#88CCEE"),
    "reduction_seconds": ("sums across ranks", "#882255"),
}


def draw_scaling(result: Result) -> Figure | None:
    rows, notes = sweeps(result)
    if not (rows := [row for row in rows if len({ranks(case) for case in row.strong}) > 1]):
        return None
    figure = new_figure("CG over ranks", result, 1.2 + 0.2 * len(notes) + 3 * len(rows), notes)
    looks = variant_looks(case.variant for row in rows for case in row.strong)
    columns = 2 + any(row.weak for row in rows)
    grid = panel_places(figure, [1] * len(rows), [1] * columns)
    for place, row in enumerate(rows):
        draw_strong(figure.add_subplot(grid[place * columns]), row, looks)
        if row.weak:
            draw_weak(figure.add_subplot(grid[place * columns + 1]), row, looks)
        if split := [case for case in row.strong if case.variant == TUNED and whole(case) > 0]:
            draw_shares(figure.add_subplot(grid[place * columns + 1 + bool(row.weak)]), split)
    lines = [key(name, linestyle="-", **look) for name, look in looks.items()] + [key(**IDEAL)]
    add_legend(figure, [*lines, *(swatch(label, colour) for label, colour in PARTS.values())])
    return figure


def whole(case: Measured) -> float:
    return sum(case.counters.get(part, 0) for part in PARTS)


def draw_strong(axes: Axes, row: Sweep, looks: Looks) -> None:
    counts = sorted({ranks(case) for case in row.strong})
    first = min(case.seconds for case in row.strong if ranks(case) == counts[0])
    unit, scale = duration_unit(first)
    axes.plot(counts, [first * counts[0] / count / scale for count in counts], **IDEAL)
    for name, own in by_variant(row.strong).items():
        axes.plot([ranks(case) for case in own], [case.seconds / scale for case in own], label=name, **looks[name])
    axes.set(title=f"Strong: {row.title}", ylabel=f"An iteration ({unit})", yscale="log")
    plain_log_ticks(axes.yaxis)
    rank_axis(axes, counts)


def draw_weak(axes: Axes, row: Sweep, looks: Looks) -> None:
    most = ranks(row.strong[-1])
    axes.axhline(100, **IDEAL)
    for name, smaller in by_variant(row.weak).items():
        own = [*smaller, *(case for case in row.strong if case.variant == name and ranks(case) == most)]
        rates = [(case.entries or 1) / ranks(case) / case.seconds for case in own]
        axes.plot([ranks(case) for case in own], [100 * rate / rates[0] for rate in rates], label=name, **looks[name])
    axes.set(title="Weak", ylabel="Efficiency (%)", ylim=(0, 1.08 * max(100, axes.dataLim.ymax)))
    rank_axis(axes, [*map(ranks, row.weak), most])


def draw_shares(axes: Axes, cases: Sequence[Measured]) -> None:
    below = [0.0] * len(cases)
    for part, (label, colour) in PARTS.items():
        shares = [100 * case.counters.get(part, 0) / whole(case) for case in cases]
        bars = axes.bar(range(len(cases)), shares, bottom=below, width=0.7, color=colour, label=label)
        below = [start + share for start, share in zip(below, shares, strict=True)]
    if len(cases) <= 6:
        axes.bar_label(bars, [duration_text(case.seconds) for case in cases], padding=2, size=8.5)
    axes.set_xticks(range(len(cases)), [f"{ranks(case):,}" for case in cases])
    axes.set(title="Where the time goes", xlabel="Ranks (count)", ylabel="Share of an iteration (%)", ylim=(0, 109))


# The model's time for a CG iteration on more ranks than were measured.

MODEL_CAPTION = (
    "Only the marked points were measured. The dashed lines are a model: the kernels' time shrinks with the part, the "
    "halos are counted on parts of that size, and every message costs what one cost among the measured ranks. It "
    "knows nothing of a slower network, of contention, or of parts that come to fit in a cache. The ideal is the "
    "kernels' time alone."
)


def modelled(row: Sweep) -> list[Measured]:
    """For each variant, the case on the most ranks that has a model."""
    cases = [
        case
        for case in row.strong
        if len(case.series.get("model_seconds", ())) == len(case.series.get("model_ranks", ())) > 0
    ]
    return [own[-1] for own in by_variant(cases).values()]


def draw_model(result: Result) -> Figure | None:
    rows, notes = sweeps(result)
    if not (rows := [row for row in rows if modelled(row)]):
        return None
    height = 1.2 + 0.2 * len(notes) + 3.2 * ((len(rows) + 1) // 2)
    figure = new_figure("A model, not a measurement", result, height, notes)
    looks = variant_looks(case.variant for row in rows for case in modelled(row))
    for axes, row in zip(panel_grid(figure, len(rows), 2), rows, strict=True):
        model_panel(axes, row, looks)
    keys = [key(f"{name}, measured", **look) for name, look in looks.items()]
    add_legend(figure, [*keys, key("model", color=INK, linestyle="--"), key(**IDEAL)])
    return figure


def model_panel(axes: Axes, row: Sweep, looks: Looks) -> None:
    bases = modelled(row)
    unit, scale = duration_unit(bases[0].seconds)
    for base in bases:
        own, look = by_variant(row.strong)[base.variant], looks[base.variant]
        times = [case.seconds / scale for case in own]
        axes.plot([ranks(case) for case in own], times, label=base.variant, linestyle="none", **look)
        times = [seconds / scale for seconds in base.series["model_seconds"]]
        axes.plot(base.series["model_ranks"], times, "--", label=f"{base.variant}, model", color=look["color"])
    counts = bases[0].series["model_ranks"]
    compute = bases[0].counters.get("compute_seconds", bases[0].seconds) * ranks(bases[0])
    axes.plot(counts, [compute / count / scale for count in counts], **IDEAL)
    axes.set(title=row.title, ylabel=f"A CG iteration ({unit})", yscale="log")
    plain_log_ticks(axes.yaxis)
    rank_axis(axes, [*(n for n in map(ranks, row.strong) if n & (n - 1) == 0), *counts])


SUITE = Suite(
    name="distributed",
    result_plots=(
        Plot("rank-scaling", "Scaling over ranks", draw_scaling, SCALING_CAPTION),
        Plot("rank-model", "A model of more ranks", draw_model, MODEL_CAPTION),
    ),
    shared_figures=False,
    one_machine=True,
    verdicts=False,
    colours={
        "single-reduction": "#FFB000",
        "petsc-aij": "#0072B2",
        "petsc-sell": "#56B4E9",
        "petsc-single-reduction": "#009E73",
    },
)
