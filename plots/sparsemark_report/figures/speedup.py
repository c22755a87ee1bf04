"""The speed-up over peers: a bar an input, on a logarithmic axis so that a loss is as long as the same win."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..groups import extremes
from ..model import Run
from ..speedups import Speedup, mean, speedups
from ..suites import Plot
from ..text import elided, ratio_text, short_labels
from .palette import INK, Looks, colour, in_legend_order, variant_looks
from .points import LINE_HEIGHT, name_lines, remark
from .style import add_legend, canvas, fixed_ticks, key, line_axis, new_figure, panel_grid, swatch

CAPTION = (
    "A bar is the best peer's median time over ours, and a marker is the same ratio for one peer. A black whisker is a "
    "95% confidence interval over processes: where it crosses 1, the difference may be noise. A run of one process has "
    "grey whiskers, which show only the quartiles of its samples. A ratio far beyond the others stands at the edge, "
    "with its value."
)
MOST_BARS = 40
FAR = 3.0  # How far past the bars a marker may stretch the axis.
WHISKER_REACH = 1.5  # The same for a whisker.
WHISKERS: dict[bool, dict[str, Any]] = {
    True: {"label": "95% interval over processes", "color": INK, "linewidth": 1},
    False: {"label": "quartiles of one process", "color": "#888888", "linewidth": 1},
}

# A line of a panel. A heading has no speed-up.
Line = tuple[str, str, Speedup | None]


def sections(run: Run) -> list[list[Line]]:
    """For each kernel a heading, its inputs and their mean, as label, variant and speed-up."""
    found = speedups(run)
    labels = short_labels(row.input for rows in found.values() for row in rows if row.input)
    result = []
    for (kernel, variant), rows in found.items():
        heading, shown = elided(f"{kernel}, {variant}"), rows
        if len(rows) > MOST_BARS:
            heading += f": best and worst {MOST_BARS // 2}"
            shown = extremes(sorted(rows, key=lambda row: -row.over_best), MOST_BARS)
        lines: list[Line] = [(heading, variant, None)]
        lines += [(labels[row.input], variant, row) for row in shown if row.input]
        if len(rows) > 1:
            lines.append((f"geometric mean of {len(rows)}", variant, mean(rows)))
        result.append(lines)
    return result


def in_columns(parts: Sequence[Sequence[Line]]) -> list[list[Line]]:
    """One column, or the two most nearly equal that keep the sections whole and in order."""
    splits = [
        [[line for part in side for line in part] for side in (parts[:cut], parts[cut:]) if side]
        for cut in range(1, len(parts) + 1)
    ]
    return min(splits, key=lambda columns: max(map(len, columns)))


def draw(run: Run) -> Figure | None:
    if not (parts := sections(run)):
        return None
    columns = [[line for part in parts for line in part]] if canvas().stacked else in_columns(parts)
    rows = [row for column in columns for _, _, row in column if row]
    peers = variant_looks(peer for row in rows for peer in row.over_each)

    figure = new_figure("Speed-up over peers", run, 1.9 + LINE_HEIGHT * max(map(len, columns)))
    for axes, lines in zip(panel_grid(figure, len(columns), 2), columns, strict=True):
        low, reach, high = axis_range([row for _, _, row in lines if row])
        draw_axis(axes, low, high)
        draw_lines(axes, lines)
        draw_peers(axes, lines, peers, reach)
    ours = in_legend_order(variant for column in columns for _, variant, _ in column)
    bars = [swatch(f"{elided(name)} over the best peer", colour(name)) for name in ours]
    kinds = sorted({row.interval.across_processes for row in rows if row.interval})
    whiskers = [key(linestyle="-", **WHISKERS[kind]) for kind in kinds]
    add_legend(figure, [*bars, *whiskers, *(key(f"over {peer}", **look) for peer, look in peers.items())])
    return figure


def axis_range(rows: Sequence[Speedup]) -> tuple[float, float, float]:
    """Its start, the reach of the markers that stand in their place, and its end, past the values of the others.

    It holds every bar. A peer that is far slower, or a long whisker, must not press the bars together.
    """
    bars = [0.85, 1.2, *(row.over_best for row in rows)]
    ends = [end for row in rows if row.interval for end in (row.interval.low, row.interval.high)]
    ends = [min(max(end, min(bars) / WHISKER_REACH), max(bars) * WHISKER_REACH) for end in ends]
    markers = [ratio for row in rows for ratio in row.over_each.values()]
    near = [ratio for row in rows if row.input for ratio in row.over_each.values() if ratio <= FAR * max(bars)]
    low, high = min(bars + ends) / 1.08, max(bars + ends + near) * 1.08
    return low, high, high * ((high / low) ** 0.22 if max(markers) > high else 1)


def draw_axis(axes: Axes, low: float, high: float) -> None:
    if high / low < 3.5:
        ticks = [0.4, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3]
    elif high / low < 9:
        ticks = [0.2, 0.33, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7]
    else:
        step = math.ceil(math.log2(high / low) / 5)
        ticks = [2.0 ** (step * power) for power in range(-6, 7)]
    ticks = [tick for tick in ticks if low <= tick <= high]
    axes.set(xscale="log", xlim=(low, high), xlabel="Speed-up (×, peer's time / ours)")
    fixed_ticks(axes.xaxis, ticks, lambda tick: f"{tick:.3g}×" if tick < 1 else f"{tick:g}×")
    axes.axvspan(low, 1, color="#F3F3F3", zorder=0)
    axes.axvline(1, color=INK, linewidth=1.1, zorder=3)
    axes.spines["left"].set_visible(False)
    for text, offset, side in (("slower", -5, "right"), ("faster", 5, "left")):
        top = axes.get_xaxis_transform()
        axes.annotate(text, (1, 1), xycoords=top, xytext=(offset, 2), textcoords="offset points", ha=side, size=9)


def draw_lines(axes: Axes, lines: Sequence[Line]) -> None:
    name_lines(axes, [label for label, _, _ in lines])
    line_axis(axes, len(lines))
    for y, (tick, (_, variant, row)) in enumerate(zip(axes.get_yticklabels(), lines, strict=True)):
        if row is None:
            tick.set(weight="bold", size=10)
            if y > 0:
                axes.axhline(y - 0.3, color="#CCCCCC", linewidth=0.7)
            continue
        is_mean = row.input is None
        tick.set(style="italic" if is_mean else "normal")
        axes.barh(y, row.over_best - 1, left=1, height=0.66, color=colour(variant), alpha=1 if is_mean else 0.72)
        if row.interval:
            look = WHISKERS[row.interval.across_processes]
            axes.plot([row.interval.low, row.interval.high], [y, y], marker="|", markersize=4, zorder=3.5, **look)
        value = ratio_text(row.over_best)
        weight = "bold" if is_mean else "normal"
        remark(axes, y, f" {value}", weight=weight)


def draw_peers(axes: Axes, lines: Sequence[Line], peers: Looks, reach: float) -> None:
    edge = axes.get_xlim()[1]
    each = [row.over_each if row else {} for _, _, row in lines]
    for peer, look in peers.items():
        ratios = [edge if own.get(peer, 0) > reach else own.get(peer, math.nan) for own in each]
        axes.plot(ratios, range(len(lines)), ls="none", ms=6, mec="white", mew=0.5, clip_on=False, label=peer, **look)
    for y, own in enumerate(each):
        if beyond := [ratio for ratio in own.values() if ratio > reach]:
            value = ("≥" if len(beyond) > 1 else "") + ratio_text(min(beyond))
            axes.annotate(value, (edge, y), (-6, 0), textcoords="offset points", ha="right", va="center", size=8)


PLOT = Plot("speedup", "Speed-up over peers", draw, CAPTION, "No kernel was timed beside a peer.")
