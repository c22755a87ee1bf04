"""The roofline: every kernel under the measured roofs, and SpMV enlarged so that its matrices can be named."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..labels import short_labels
from ..model import TUNED, Ceilings, Input, Measured, Roof, Run
from ..text import three_digits
from .points import draw_points, point_keys
from .style import INK, add_legend, new_figure, plain_log_ticks, roof_look

CAPTION = (
    "A point is a median, placed by the least bytes that its variant's layout must move. A case that fits in a cache "
    "is held against that cache's roof, and the table explains each point above its roof. Cases with no arithmetic "
    "are left out."
)
MOST_NAMES = 30
LEADER = {"arrowstyle": "-", "color": "#999999", "linestyle": ":", "relpos": (0, 0.5), "patchA": None, "shrinkA": 4}


def place(case: Measured) -> tuple[float, float]:
    return case.flops / case.moved_bytes, case.flops / case.seconds / 1e9


def draw(run: Run) -> Figure | None:
    contests = [[case for case in cases if case.flops > 0 and case.moved_bytes > 0] for cases in run.contests()]
    cases = [case for contest in contests for case in contest]
    if not cases and run.ceilings is None:
        return None
    pairs = [lead_and_rival(contest) for contest in contests if contest and contest[0].suite == "spmv"]
    figure = new_figure("Roofline", run, max(5.6, 2.2 + 0.19 * min(len(pairs), MOST_NAMES)))
    panels = figure.subplots(1, 2 if pairs else 1, squeeze=False)[0]
    for axes in panels:
        axes.set(xlabel="Arithmetic intensity (flop per byte moved)", ylabel="Performance (GFLOP/s)")
        axes.grid()
    draw_overview(panels[0], cases, run.ceilings)
    if pairs:
        draw_zoom(panels[1], pairs, run.ceilings)
    if cases:
        add_legend(figure, point_keys(cases))
    return figure


def lead_and_rival(contest: Sequence[Measured]) -> list[Measured]:
    """`tuned` or else the fastest, then the best peer or else the next fastest."""
    lead, *others = sorted(contest, key=lambda case: (case.variant != TUNED, case.peer, case.seconds))
    return [lead, *sorted(others, key=lambda case: (not case.peer, case.seconds))[:1]]


def draw_roof(axes: Axes, ceilings: Ceilings, roof: Roof, left: float, right: float) -> Line2D:
    rate = roof.bytes_per_second / 1e9
    return axes.plot([left, right], [rate * left, rate * right], **roof_look(ceilings, roof))[0]


def draw_overview(axes: Axes, cases: Sequence[Measured], ceilings: Ceilings | None) -> None:
    xs, ys = [place(case)[0] for case in cases] or [0.1], [place(case)[1] for case in cases]
    left, right = min(xs) / 1.8, max(xs) * 1.8
    if ceilings:
        peak = (ceilings.flops_per_second or math.inf) / 1e9
        rates = [roof.bytes_per_second / 1e9 for roof in ceilings.roofs]
        right = max(right, 3 * peak / min(rates) if ceilings.flops_per_second else 2)
        if ceilings.flops_per_second:
            axes.plot([peak / max(rates), right], [peak, peak], color=INK)
            label = f"compute {three_digits(peak)} GFLOP/s"
            axes.annotate(label, (right, peak), xytext=(-2, 4), textcoords="offset points", ha="right", size=9.5)
        lines = [
            draw_roof(axes, ceilings, roof, left, min(peak / rate, right))
            for roof, rate in zip(ceilings.roofs, rates, strict=True)
        ]
        axes.legend(handles=lines, loc="lower right", title="Measured roofs", alignment="left", handlelength=2.8)
        ys += [min(rates) * left, min(peak, max(rates) * right)]
    axes.set(xscale="log", yscale="log", xlim=(left, right), ylim=(min(ys) / 1.5, max(ys) * 1.8))
    axes.set_title("All kernels" if ceilings else "All kernels (no roofs were measured)")
    plain_log_ticks(axes.xaxis)
    plain_log_ticks(axes.yaxis)
    draw_points(axes, cases, place, size=4.5)


def draw_zoom(axes: Axes, pairs: Sequence[Sequence[Measured]], ceilings: Ceilings | None) -> None:
    cases = [case for pair in pairs for case in pair]
    xs, ys = zip(*map(place, cases), strict=True)
    margin = max(0.08 * (max(xs) - min(xs)), 0.04 * max(xs))
    left, right, top = max(0, min(xs) - margin), max(xs) + margin, max(ys)
    levels = {case.memory_level for case in cases}
    if ceilings:
        # A roof far overhead would press the points together, and the other panel shows it.
        highest = 1.7 * top
        roofs = [
            roof for roof in ceilings.roofs if roof.level in levels and roof.bytes_per_second / 1e9 * left < highest
        ]
        if lines := [draw_roof(axes, ceilings, roof, left, right) for roof in roofs]:
            axes.legend(handles=lines, loc="upper left", handlelength=2.8)
        top = min(highest, max([top, *(roof.bytes_per_second / 1e9 * right for roof in roofs)]))
    top *= 1.08
    axes.set(xlim=(left, right), ylim=(0, top))
    axes.locator_params(axis="x", nbins=6)
    for pair in pairs:
        axes.plot(*zip(*map(place, pair), strict=True), color="#999999", linewidth=0.9, zorder=2)
    draw_points(axes, cases, place, size=6.5)

    leads = sorted((pair[0] for pair in pairs), key=lambda case: place(case)[1])
    named = leads if len(leads) <= MOST_NAMES else leads[: MOST_NAMES // 2] + leads[-MOST_NAMES // 2 :]
    title = "SpMV, enlarged"
    if all(len(pair) == 2 and pair[0].variant == TUNED and pair[1].peer for pair in pairs):
        title += ": tuned, joined to the best peer"
    axes.set_title(title + ("" if named == leads else f"\n(the slowest and fastest of {len(leads)} are named)"))
    name_points(axes, named, short_labels(case.input for case in leads), top)


def name_points(axes: Axes, named: Sequence[Measured], labels: Mapping[Input, str], top: float) -> None:
    """Names stand in a column beside the panel, in the order of their points, so that none can cover another."""
    heights = spread_out([place(case)[1] / top for case in named], gap=min(0.052, 0.96 / len(named)))
    for case, height in zip(named, heights, strict=True):
        axes.annotate(
            labels[case.input],
            place(case),
            xytext=(1.05, height),
            textcoords="axes fraction",
            va="center",
            size=9,
            arrowprops=LEADER,
        )


def spread_out(heights: Sequence[float], gap: float) -> list[float]:
    """Moves ascending heights in (0, 1) until they are `gap` apart, as much up as down."""
    steps = gap * np.arange(len(heights))
    bases = np.array(heights) - steps
    pushed_up, pushed_down = np.maximum.accumulate(bases), np.minimum.accumulate(bases[::-1])[::-1]
    return [float(height) for height in np.clip((pushed_up + pushed_down) / 2, 0.02, 0.98 - steps[-1]) + steps]
