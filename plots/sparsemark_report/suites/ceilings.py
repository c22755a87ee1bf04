"""The ceilings suite: the bandwidth curve that the roofs come from, and the kernels beside it."""

import math
from collections.abc import Sequence

from ..figures.palette import GREY, INK, roof_look, variant_looks
from ..figures.points import draw_points, point_keys, point_panels
from ..figures.style import Axes, Figure, add_legend, canvas, fixed_ticks, new_figure, panel_grid
from ..model import Ceilings, Measured, Run
from ..text import bytes_text, printable
from . import Plot, Suite

CAPTION = (
    "The curve is the fastest sample of the best streaming kernel at each size, and the roofs are read from it. "
    "A point is a kernel's median, counting the bytes of its own layout."
)
CURVE = "best streaming kernel"


def place(case: Measured) -> tuple[float, float]:
    return case.working_set_bytes, case.moved_bytes_per_second / 1e9


def draw(run: Run) -> Figure | None:
    cases = [case for case in run.measured if case.working_set_bytes > 0 and case.moved_bytes > 0]
    if not cases and not (run.ceilings and run.ceilings.curve):
        return None
    panels, looks = point_panels(cases), variant_looks(case.variant for case in cases)
    figure = new_figure("Bandwidth", run, 1.2 + (3 if canvas().print_width else 4) * math.ceil(len(panels) / 2))
    for axes, (title, own) in zip(panel_grid(figure, len(panels), 2), panels.items(), strict=True):
        axes.set_title(title if cases else "")
        draw_axes(axes, own, run.ceilings)
        draw_points(axes, own, place, 5.5, looks)
        if run.ceilings:
            draw_ceilings(axes, run.ceilings)
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.lines}
    roofs = [line for label, line in lines.items() if label == CURVE or " GB/s" in label]
    add_legend(figure, [*point_keys(cases), *roofs])
    return figure


def draw_axes(axes: Axes, cases: Sequence[Measured], ceilings: Ceilings | None) -> None:
    curve = [(size, rate / 1e9) for size, rate in ceilings.curve] if ceilings else []
    sizes, rates = zip(*curve, *map(place, cases), strict=True)
    left, right = min(sizes) / 2, max(sizes) * 2
    memory = ceilings.roofs[-1].bytes_per_second / 1e9 if ceilings else 0
    axes.set(xlabel="Working set (bytes)", ylabel="Bandwidth (GB/s moved)", xscale="log")
    axes.set(xlim=(left, right), ylim=(0, 1.12 * max(*rates, memory)))
    first, last = math.ceil(math.log2(left)), math.floor(math.log2(right))
    fixed_ticks(axes.xaxis, [2.0**power for power in range(first, last + 1, 1 + (last - first) // 11)], bytes_text)
    axes.grid(axis="y")


def draw_ceilings(axes: Axes, ceilings: Ceilings) -> None:
    if curve := [(size, rate / 1e9) for size, rate in ceilings.curve]:
        axes.plot(*zip(*curve, strict=True), ".-", color=INK, linewidth=0.8, label=CURVE)
    start, right = axes.get_xlim()
    for roof in ceilings.roofs:
        end = min(roof.capacity_bytes or right, right)
        if end > start:
            axes.plot([start, end], [roof.bytes_per_second / 1e9] * 2, **roof_look(ceilings, roof))
        if start < end < right:
            axes.axvline(end, color="#CCCCCC", linewidth=1, zorder=1)
            label = f"{printable(roof.level)} {bytes_text(end)} "
            axes.text(end, 0.99, label, transform=axes.get_xaxis_transform(), ha="right", va="top", color=GREY, size=9)
        start = max(start, end)


SUITE = Suite(name="ceilings", run_plots=(Plot("bandwidth", "Bandwidth", draw, CAPTION, "No bandwidth was measured."),))
