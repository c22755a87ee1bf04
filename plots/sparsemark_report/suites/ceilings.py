"""The ceilings suite: the bandwidth curve that the roofs come from, and the kernels beside it."""

import math

from ..figures.palette import GREY, INK, roof_look
from ..figures.points import draw_points, point_keys
from ..figures.style import Figure, add_legend, fixed_ticks, new_figure
from ..model import Measured, Run
from ..text import bytes_text, printable
from . import Plot, Suite

CAPTION = (
    "The curve is the fastest sample of the best streaming kernel at each size, and the roofs are read from it. "
    "A point is a kernel's median, counting the bytes of its own layout."
)


def place(case: Measured) -> tuple[float, float]:
    return case.working_set_bytes, case.moved_bytes_per_second / 1e9


def draw(run: Run) -> Figure | None:
    cases = [case for case in run.measured if case.working_set_bytes > 0 and case.moved_bytes > 0]
    curve = [(size, rate / 1e9) for size, rate in run.ceilings.curve] if run.ceilings else []
    if not cases and not curve:
        return None
    sizes, rates = zip(*curve, *map(place, cases), strict=True)
    left, right = min(sizes) / 2, max(sizes) * 2
    memory = run.ceilings.roofs[-1].bytes_per_second / 1e9 if run.ceilings else 0

    figure = new_figure("Bandwidth", run, 5.2)
    axes = figure.subplots()
    axes.set(xlabel="Working set (bytes)", ylabel="Bandwidth (GB/s moved)", xscale="log")
    axes.set(xlim=(left, right), ylim=(0, 1.12 * max(*rates, memory)))
    first, last = math.ceil(math.log2(left)), math.floor(math.log2(right))
    fixed_ticks(axes.xaxis, [2.0**power for power in range(first, last + 1, 1 + (last - first) // 11)], bytes_text)
    axes.grid(axis="y")

    keys = point_keys(cases)
    if curve:
        keys += axes.plot(*zip(*curve, strict=True), ".-", color=INK, linewidth=0.8, label="best streaming kernel")
    if run.ceilings:
        start = left
        for roof in run.ceilings.roofs:
            end = min(roof.capacity_bytes or right, right)
            if end > start:
                keys += axes.plot([start, end], [roof.bytes_per_second / 1e9] * 2, **roof_look(run.ceilings, roof))
            if start < end < right:
                axes.axvline(end, color="#CCCCCC", linewidth=1, zorder=1)
                label = f"{printable(roof.level)} {bytes_text(end)} "
                axes.text(end, 0.99, label, transform=axes.get_xaxis_transform(), ha="right", va="top", color=GREY)
            start = max(start, end)
    draw_points(axes, cases, place, size=5.5)
    add_legend(figure, keys)
    return figure


SUITE = Suite(name="ceilings", run_plots=(Plot("bandwidth", "Bandwidth", draw, CAPTION, "No bandwidth was measured."),))
