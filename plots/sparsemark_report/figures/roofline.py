"""The roofline: every kernel under the measured roofs, beside an enlarged view of SpMV."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from ..groups import extremes
from ..model import TUNED, Ceilings, Input, Measured, Roof, Run
from ..suites import Plot
from ..text import elided, printable, short_labels, three_digits
from .palette import INK, LINK_COLOUR, Looks, compute_label, origin, roof_look, variant_looks
from .points import CROWD, draw_points, point_keys, point_panels
from .style import NAME, add_legend, canvas, fixed_ticks, new_figure, panel_places, plain_log_ticks

CAPTION = (
    "A point is a median, placed by the least bytes that its variant's layout must move. A case that fits in a cache "
    "is held against that cache's roof, and the table explains each point above its roof. Cases with no arithmetic "
    "are left out, as are dense products timed with their transfers. The link's roofs would bound a kernel whose every "
    "byte crossed it."
)


def place(case: Measured) -> tuple[float, float]:
    return case.flops / case.moved_bytes, case.flops_per_second / 1e9


def draw_roof(axes: Axes, ceilings: Ceilings, roof: Roof, left: float, right: float) -> None:
    rate = roof.bytes_per_second / 1e9
    axes.plot([left, right], [rate * left, rate * right], **roof_look(ceilings, roof))


def draw(run: Run) -> Figure | None:
    contests = [[case for case in cases if case.flops > 0 and case.moved_bytes > 0] for cases in run.contests()]
    contests = [contest for contest in contests if contest and not contest[0].transfers]
    cases = [case for contest in contests for case in contest]
    if not cases and run.ceilings is None:
        return None
    pairs = [lead_and_rival(contest) for contest in contests if contest[0].suite.enlarged]
    if canvas().print_width:  # A kernel gets one panel, and an enlarged one needs no other.
        rest = [case for case in cases if not case.suite.enlarged]
        overviews = point_panels(rest) if rest or not pairs else {}
        cases = [*rest, *(case for pair in pairs for case in pair)]
    else:
        overviews = point_panels(cases)
    figure, panels = make_panels(run, len(overviews), len(pairs))
    looks = variant_looks(case.variant for case in cases)
    for axes in panels:
        axes.set(xlabel="Arithmetic intensity (flop per byte moved)", ylabel="Performance (GFLOP/s)")
        axes.grid()
    for axes, (title, own) in zip(panels, overviews.items(), strict=False):
        axes.set_title(title if run.ceilings else f"{title} (no roofs were measured)")
        draw_overview(axes, own, run.ceilings, has_link=run.multiprocessors is not None)
        draw_points(axes, own, place, 4.5, looks)
    if pairs:
        draw_zoom(panels[-1], pairs, run.ceilings, looks)
    roofs = {str(line.get_label()): line for axes in panels for line in axes.lines if " GB/s" in str(line.get_label())}
    if keys := [*point_keys(cases), *roofs.values()]:
        add_legend(figure, keys)
    return figure


def make_panels(run: Run, overviews: int, matrices: int) -> tuple[Figure, list[Axes]]:
    """The enlarged panel comes last, and is as tall as its names need."""
    tall = max(3.4 if canvas().print_width else 4.6, 1.2 + 0.17 * name_count(matrices))
    heights = [3.0] * overviews + [tall] * bool(matrices)
    columns = 1 if canvas().stacked else min(2, len(heights))
    rows = [max(heights[first : first + columns]) for first in range(0, len(heights), columns)]
    figure = new_figure("Roofline", run, 1 + max(tall, sum(rows)))
    return figure, [figure.add_subplot(place) for place in panel_places(figure, rows, [1] * columns, len(heights))]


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
        for roof, rate in zip(ceilings.roofs, rates, strict=True):
            draw_roof(axes, ceilings, roof, left, min(peak / rate, right))
        if has_link:
            draw_link(axes, ceilings, peak, left, right)
            ys += [rate / 1e9 * left for rate in ceilings.link.values()]
        ys += [min(rates) * left, min(peak, max(rates) * right)]
    axes.set(xscale="log", yscale="log", xlim=(left, right), ylim=(min(ys) / 1.5, max(ys) * 2.5))
    plain_log_ticks(axes.xaxis, dense_below=1000)
    plain_log_ticks(axes.yaxis)


def draw_link(axes: Axes, ceilings: Ceilings, peak: float, left: float, right: float) -> None:
    for buffers, rate in sorted(ceilings.link.items(), key=lambda roof: -roof[1]):
        ends = [left, min(peak / (rate / 1e9), right)]
        label = f"link, {elided(buffers)} {three_digits(rate / 1e9)} GB/s"
        label += origin(ceilings, "link") if buffers == "pinned" else ""
        dashes = "--" if buffers == "pageable" else "-"
        axes.plot(ends, [end * rate / 1e9 for end in ends], dashes, color=LINK_COLOUR, lw=1.1, label=label)


# The roofline's second panel: SpMV, enlarged so that its matrices can be named.

MOST_NAMES = 40
WIDE_RANGE = 10  # Rates that differ by more take logarithmic axes.
NAMES_IN_CROWD = 16
LEADER = {"arrowstyle": "-", "color": "#999999", "linestyle": ":", "relpos": (0, 0.5), "patchA": None, "shrinkA": 4}


def lead_and_rival(contest: Sequence[Measured]) -> list[Measured]:
    """`tuned` or else the fastest, then the best peer or else the next fastest."""
    lead, *others = sorted(contest, key=lambda case: (case.variant != TUNED, case.peer, case.seconds))
    return [lead, *sorted(others, key=lambda case: (not case.peer, case.seconds))[:1]]


def name_count(matrices: int) -> int:
    return NAMES_IN_CROWD if matrices > CROWD else min(matrices, MOST_NAMES)


def draw_zoom(axes: Axes, pairs: Sequence[Sequence[Measured]], ceilings: Ceilings | None, looks: Looks) -> None:
    cases = [case for pair in pairs for case in pair]
    scale_zoom(axes, cases, ceilings)
    crowded = len(pairs) > CROWD
    for pair in () if crowded else pairs:
        axes.plot(*zip(*map(place, pair), strict=True), color="#999999", linewidth=0.9, zorder=2)
    draw_points(axes, cases, place, 6.5, looks)

    leads = sorted((pair[0] for pair in pairs), key=lambda case: place(case)[1])
    named = extremes(leads, name_count(len(leads)))
    title = "SpMV" if canvas().print_width else "SpMV, enlarged"
    if all(len(pair) == 2 and pair[0].variant == TUNED and pair[1].peer for pair in pairs):
        title += ": tuned and the best peer" if crowded else ": tuned, joined to the best peer"
    labels, levels = short_labels(case.input for case in leads), {case.memory_level for case in leads}
    if len(levels) > 1:
        labels = {case.input: f"{labels[case.input]} ({printable(case.memory_level or 'no roof')})" for case in leads}
    elif leads[0].in_cache:
        title += f", all in {printable(leads[0].memory_level)}"
    axes.set_title(title + f"\n(the slowest and fastest of {len(leads):,} are named)" * (named != leads))
    name_points(axes, named, labels)


def scale_zoom(axes: Axes, cases: Sequence[Measured], ceilings: Ceilings | None) -> None:
    """So that it shows each case, and the roof of each level that holds one."""
    xs, ys = map(list, zip(*map(place, cases), strict=True))
    margin = max(1.04, (max(xs) / min(xs)) ** 0.07)
    left, right = min(xs) / margin, max(xs) * margin
    for roof in ceilings.roofs if ceilings else ():
        if ceilings and (held := [place(case)[0] for case in cases if case.memory_level == roof.level]):
            draw_roof(axes, ceilings, roof, left, right)
            ys.append(roof.bytes_per_second / 1e9 * max(held))
    if max(ys) > WIDE_RANGE * min(ys):
        axes.set(xscale="log", yscale="log", ylim=(min(ys) / 1.3, max(ys) * 1.15))
        ticks = LogLocator(subs=(1, 1.5, 2, 3, 5, 7)) if right > 3 * left else MaxNLocator(6)
        fixed_ticks(axes.xaxis, list(ticks.tick_values(left, right)), "{:.3g}".format)
        plain_log_ticks(axes.yaxis)
    else:
        axes.set_ylim(0, 1.08 * max(ys))
        axes.locator_params(axis="x", nbins=6)
    axes.set_xlim(left, right)


def name_points(axes: Axes, named: Sequence[Measured], labels: Mapping[Input, str]) -> None:
    """Names stand in a column beside the panel, in the order of their points, so that none can cover another."""
    shares = (axes.transScale + axes.transLimits).transform(list(map(place, named)))[:, 1]
    gap = 0.96 / len(named) if canvas().print_width else min(0.052, 0.96 / len(named))
    for case, height in zip(named, spread_out(list(shares), gap), strict=True):
        axes.annotate(
            labels[case.input],
            place(case),
            xytext=(1.05, height),
            textcoords="axes fraction",
            va="center",
            size=9,
            arrowprops=LEADER,
            gid=NAME,
        )


def spread_out(heights: Sequence[float], gap: float) -> list[float]:
    """Moves ascending heights in (0, 1) until they are `gap` apart, as much up as down."""
    steps = gap * np.arange(len(heights))
    bases = np.array(heights) - steps
    pushed_up, pushed_down = np.maximum.accumulate(bases), np.minimum.accumulate(bases[::-1])[::-1]
    return [float(height) for height in np.clip((pushed_up + pushed_down) / 2, 0.02, 0.98 - steps[-1]) + steps]


PLOT = Plot("roofline", "Roofline", draw, CAPTION, "No roofs and no arithmetic were measured.")
