"""The roofline: every kernel under the measured roofs, beside an enlarged view of SpMV."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..groups import extremes
from ..model import TUNED, Ceilings, Input, Measured, Roof, Run
from ..suites import Plot
from ..text import elided, printable, short_labels, three_digits
from .palette import INK, LINK_COLOUR, compute_label, origin, roof_look
from .points import CROWD, draw_points, point_keys
from .style import add_legend, new_figure, plain_log_ticks

CAPTION = (
    "A point is a median, placed by the least bytes that its variant's layout must move. A case that fits in a cache "
    "is held against that cache's roof, and the table explains each point above its roof. Cases with no arithmetic "
    "are left out, as are dense products timed with their transfers. The link's roofs would bound a kernel whose every "
    "byte crossed it."
)


def place(case: Measured) -> tuple[float, float]:
    return case.flops / case.moved_bytes, case.flops_per_second / 1e9


def draw_roof(axes: Axes, ceilings: Ceilings, roof: Roof, left: float, right: float) -> Line2D:
    rate = roof.bytes_per_second / 1e9
    return axes.plot([left, right], [rate * left, rate * right], **roof_look(ceilings, roof))[0]


def draw(run: Run) -> Figure | None:
    contests = [[case for case in cases if case.flops > 0 and case.moved_bytes > 0] for cases in run.contests()]
    contests = [contest for contest in contests if contest and not contest[0].transfers]
    cases = [case for contest in contests for case in contest]
    if not cases and run.ceilings is None:
        return None
    pairs = [lead_and_rival(contest) for contest in contests if contest[0].suite.enlarged]
    figure = new_figure("Roofline", run, max(5.6, 2.2 + 0.19 * name_count(len(pairs))))
    panels = figure.subplots(1, 2 if pairs else 1, squeeze=False)[0]
    for axes in panels:
        axes.set(xlabel="Arithmetic intensity (flop per byte moved)", ylabel="Performance (GFLOP/s)")
        axes.grid()
    draw_overview(panels[0], cases, run.ceilings, has_link=run.multiprocessors is not None)
    if pairs:
        draw_zoom(panels[1], pairs, run.ceilings)
    if cases:
        add_legend(figure, point_keys(cases))
    return figure


def draw_overview(axes: Axes, cases: Sequence[Measured], ceilings: Ceilings | None, has_link: bool) -> None:
    xs, ys = [place(case)[0] for case in cases] or [0.1], [place(case)[1] for case in cases]
    left, right = min(xs) / 1.8, max(xs) * 1.8
    if ceilings:
        peak = (ceilings.flops_per_second or math.inf) / 1e9
        rates = [roof.bytes_per_second / 1e9 for roof in ceilings.roofs]
        right = max(right, 3 * peak / min(rates) if ceilings.flops_per_second else 2)
        if ceilings.flops_per_second:
            axes.plot([peak / max(rates), right], [peak, peak], color=INK)
            axes.annotate(
                compute_label(ceilings), (right, peak), xytext=(-2, 4), textcoords="offset points", ha="right", size=9.5
            )
        lines = [
            draw_roof(axes, ceilings, roof, left, min(peak / rate, right))
            for roof, rate in zip(ceilings.roofs, rates, strict=True)
        ]
        if has_link:
            lines += draw_link(axes, ceilings, peak, left, right)
            ys += [rate / 1e9 * left for rate in ceilings.link.values()]
        axes.legend(handles=lines, loc="lower right", handlelength=2.4, fontsize=9, frameon=True, edgecolor="none")
        ys += [min(rates) * left, min(peak, max(rates) * right)]
    axes.set(xscale="log", yscale="log", xlim=(left, right), ylim=(min(ys) / 1.5, max(ys) * 1.8))
    axes.set_title("All kernels" if ceilings else "All kernels (no roofs were measured)")
    plain_log_ticks(axes.xaxis, dense_below=1000)
    plain_log_ticks(axes.yaxis)
    draw_points(axes, cases, place, size=4.5)


def draw_link(axes: Axes, ceilings: Ceilings, peak: float, left: float, right: float) -> list[Line2D]:
    lines = []
    for buffers, rate in sorted(ceilings.link.items(), key=lambda roof: -roof[1]):
        ends = [left, min(peak / (rate / 1e9), right)]
        label = f"link, {elided(buffers)} {three_digits(rate / 1e9)} GB/s"
        label += origin(ceilings, "link") if buffers == "pinned" else ""
        dashes = "--" if buffers == "pageable" else "-"
        lines += axes.plot(ends, [end * rate / 1e9 for end in ends], dashes, color=LINK_COLOUR, lw=1.1, label=label)
    return lines


# The roofline's second panel: SpMV, enlarged so that its matrices can be named.

MOST_NAMES = 30
NAMES_IN_CROWD = 16
LEADER = {"arrowstyle": "-", "color": "#999999", "linestyle": ":", "relpos": (0, 0.5), "patchA": None, "shrinkA": 4}


def lead_and_rival(contest: Sequence[Measured]) -> list[Measured]:
    """`tuned` or else the fastest, then the best peer or else the next fastest."""
    lead, *others = sorted(contest, key=lambda case: (case.variant != TUNED, case.peer, case.seconds))
    return [lead, *sorted(others, key=lambda case: (not case.peer, case.seconds))[:1]]


def name_count(matrices: int) -> int:
    return NAMES_IN_CROWD if matrices > CROWD else min(matrices, MOST_NAMES)


def draw_zoom(axes: Axes, pairs: Sequence[Sequence[Measured]], ceilings: Ceilings | None) -> None:
    cases = [case for pair in pairs for case in pair]
    xs, ys = zip(*map(place, cases), strict=True)
    margin = max(0.08 * (max(xs) - min(xs)), 0.04 * max(xs))
    left, right, top = max(0, min(xs) - margin), max(xs) + margin, max(ys)
    levels = {case.memory_level for case in cases}
    notes = []
    if ceilings:
        # A roof far overhead would press the points together, and the other panel shows and names them all.
        highest = 1.8 * top
        own = [roof for roof in ceilings.roofs if roof.level in levels]
        roofs = [roof for roof in own if roof.bytes_per_second / 1e9 * np.median(xs) < highest]
        for roof in roofs:
            draw_roof(axes, ceilings, roof, left, right)
        if above := [printable(roof.level) for roof in own if roof not in roofs]:
            notes.append(f"(roofs above this panel: {', '.join(above)})")
        top = min(highest, max([top, *(roof.bytes_per_second / 1e9 * right for roof in roofs)]))
    top *= 1.08
    axes.set(xlim=(left, right), ylim=(0, top))
    axes.locator_params(axis="x", nbins=6)
    crowded = len(pairs) > CROWD
    for pair in () if crowded else pairs:
        axes.plot(*zip(*map(place, pair), strict=True), color="#999999", linewidth=0.9, zorder=2)
    draw_points(axes, cases, place, size=6.5)

    leads = sorted((pair[0] for pair in pairs), key=lambda case: place(case)[1])
    named = extremes(leads, name_count(len(leads)))
    title = "SpMV, enlarged"
    if all(len(pair) == 2 and pair[0].variant == TUNED and pair[1].peer for pair in pairs):
        title += ": tuned and the best peer" if crowded else ": tuned, joined to the best peer"
    if named != leads:
        notes.append(f"(the slowest and fastest of {len(leads):,} are named)")
    axes.set_title("\n".join((title, *notes)))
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


PLOT = Plot("roofline", "Roofline", draw, CAPTION, "No roofs and no arithmetic were measured.")
