"""The spmm suite: how more vectors move a product along the roofline."""

from ..figures.palette import roof_look, variant_looks
from ..figures.style import Figure, add_legend, fixed_ticks, key, new_figure, panel_grid
from ..groups import grouped
from ..model import Measured, Run
from ..text import short_labels
from . import Plot, Suite

TITLE = "Products with several vectors"
CAPTION = (
    "A line is one variant with ever more vectors, whose counts stand beside the best rates. They share one read of "
    "the matrix, so each byte does more arithmetic. The memory roof is drawn if the run measured it."
)
MOST_PANELS = 12
TICKS = [factor * 10.0**power for power in range(-2, 6) for factor in (1, 2, 5)]


def intensity(case: Measured) -> float:
    return case.flops / case.moved_bytes


def draw(run: Run) -> Figure | None:
    cases = [case for case in run.only(SUITE).measured if case.flops]
    if not (matrices := grouped(cases, lambda case: case.input)):
        return None
    labels = short_labels(list(matrices)[:MOST_PANELS])
    looks = variant_looks(case.variant for case in cases)
    notes = [f"The first {MOST_PANELS} of {len(matrices):,} matrices"] if len(matrices) > MOST_PANELS else []
    figure = new_figure(TITLE, run, 1.4 + 2.6 * -(-len(labels) // 2), notes)
    roofs = [(roof, roof_look(run.ceilings, roof)) for roof in run.ceilings.roofs[-1:]] if run.ceilings else []
    for axes, (source, label) in zip(panel_grid(figure, len(labels), 2), labels.items(), strict=True):
        own = sorted(matrices[source], key=lambda case: case.flops)
        for variant, line in grouped(own, lambda case: case.variant).items():
            rates = [case.flops_per_second / 1e9 for case in line]
            axes.plot(list(map(intensity, line)), rates, linestyle="-", label=variant, **looks[variant])
        for kernel, rivals in grouped(own, lambda case: case.kernel).items():
            best = min(rivals, key=lambda case: case.seconds)
            place = (intensity(best), best.flops_per_second / 1e9)
            count = kernel.removeprefix("spmm-")
            axes.annotate(count, place, (4, -4), textcoords="offset points", va="top")  # The roof is just above.
        xs = [min(map(intensity, own)) / 1.6, max(map(intensity, own)) * 1.6]
        ys = [case.flops_per_second / 1e9 for case in own]
        for roof, look in roofs:
            axes.plot(xs, [x * roof.bytes_per_second / 1e9 for x in xs], **look)
        limits = [min(ys) / 1.6, max(ys) * 2.5]
        axes.set(xscale="log", yscale="log", xlim=xs, ylim=limits)
        axes.set(xlabel="Arithmetic intensity (flop/byte)", ylabel="Rate (GFLOP/s)")
        for axis, (low, high) in ((axes.xaxis, xs), (axes.yaxis, limits)):
            fixed_ticks(axis, [tick for tick in TICKS if low <= tick <= high], "{:g}".format)
        axes.set_title(label, size=9)
        axes.grid()
    keys = [key(variant, linestyle="-", **look) for variant, look in looks.items()]
    add_legend(figure, [*keys, *(key(linestyle="-", **look) for _, look in roofs)])
    return figure


SUITE = Suite(name="spmm", run_plots=(Plot("spmm", TITLE, draw, CAPTION),))
