"""The speed-up over peers: a bar an input, on a logarithmic axis so that a loss is as long as the same win."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator

from ..labels import elided, short_labels
from ..model import Run
from ..speedups import Speedup, mean, speedups
from ..text import printable
from .style import INK, add_legend, colour, in_legend_order, key, new_figure

CAPTION = (
    "A bar is the best peer's median time over ours, and a marker is the same ratio for one peer. A whisker sets each "
    "side's lower quartile against the other's upper one: where it crosses 1, the difference is within the noise."
)
MOST_BARS = 40
PEER_MARKERS = "osD^vPX"

# A line of a panel. A heading has no speed-up.
Line = tuple[str, str, Speedup | None]


def sections(run: Run) -> list[list[Line]]:
    """For each kernel a heading, its inputs and their mean, as label, variant and speed-up."""
    found = speedups(run)
    labels = short_labels(row.input for rows in found.values() for row in rows if row.input)
    result = []
    for (kernel, variant), rows in found.items():
        heading, shown = elided(printable(f"{kernel}, {variant}")), rows
        if len(rows) > MOST_BARS:
            ranked = sorted(rows, key=lambda row: -row.over_best)
            heading += f": best and worst {MOST_BARS // 2}"
            shown = ranked[: MOST_BARS // 2] + ranked[-MOST_BARS // 2 :]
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
    columns = in_columns(parts)
    rows = [row for column in columns for _, _, row in column if row]
    peers = in_legend_order(peer for row in rows for peer in row.over_each)
    markers = {peer: PEER_MARKERS[index % len(PEER_MARKERS)] for index, peer in enumerate(peers)}

    figure = new_figure("Speed-up over peers", run, 1.7 + 0.25 * max(map(len, columns)))
    for axes, lines in zip(figure.subplots(1, len(columns), squeeze=False)[0], columns, strict=True):
        draw_axis(axes, [row for _, _, row in lines if row])
        draw_lines(axes, lines, markers)
    ours = in_legend_order(variant for column in columns for _, variant, _ in column)
    bars = [Patch(color=colour(name), label=f"{elided(printable(name))} over the best peer") for name in ours]
    dots = [key(f"over {peer}", color=colour(peer), marker=markers[peer]) for peer in peers]
    add_legend(figure, [*bars, key("quartile range", color=INK, linestyle="-", linewidth=1), *dots])
    return figure


def draw_axis(axes: Axes, rows: Sequence[Speedup]) -> None:
    ratios = [ratio for row in rows for ratio in (*row.over_each.values(), *(row.spread or ()), row.over_best)]
    low, high = min(0.85, *ratios) / 1.08, max(1.2, *ratios) * 1.08
    if high / low < 3.5:
        ticks = [0.33, 0.4, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 2.5, 3]
    elif high / low < 9:
        ticks = [0.2, 0.33, 0.5, 0.75, 1, 1.5, 2, 3, 5, 7]
    else:
        step = math.ceil(math.log2(high / low) / 6)
        ticks = [2.0 ** (step * power) for power in range(-6, 7)]
    ticks = [tick for tick in ticks if low <= tick <= high]
    axes.set(xscale="log", xlim=(low, high), xlabel="Speed-up (peer's time / ours)")
    axes.set_xticks(ticks, [f"{tick:.3g}×" if tick < 1 else f"{tick:g}×" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(axis="x")
    axes.axvspan(low, 1, color="#F3F3F3", zorder=0)
    axes.axvline(1, color=INK, linewidth=1.1, zorder=3)
    axes.spines["left"].set_visible(False)
    for text, offset, side in (("slower", -5, "right"), ("faster", 5, "left")):
        top = axes.get_xaxis_transform()
        axes.annotate(text, (1, 1), xycoords=top, xytext=(offset, 2), textcoords="offset points", ha=side, size=9)


def draw_lines(axes: Axes, lines: Sequence[Line], markers: dict[str, str]) -> None:
    axes.set_yticks(range(len(lines)), [label for label, _, _ in lines], size=9)
    axes.set_ylim(len(lines) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    for y, (tick, (_, variant, row)) in enumerate(zip(axes.get_yticklabels(), lines, strict=True)):
        if row is None:
            tick.set(weight="bold", size=10)
            if y > 0:
                axes.axhline(y - 0.3, color="#CCCCCC", linewidth=0.7)
            continue
        is_mean = row.input is None
        tick.set(style="italic" if is_mean else "normal")
        axes.barh(y, row.over_best - 1, left=1, height=0.66, color=colour(variant), alpha=1 if is_mean else 0.72)
        if row.spread:
            axes.plot(row.spread, [y, y], color=INK, linewidth=0.9, marker="|", markersize=4, zorder=4)
        value = f"{row.over_best:.2f}×"
        weight = "bold" if is_mean else "normal"
        axes.text(1.015, y, value, transform=axes.get_yaxis_transform(), va="center_baseline", size=9, weight=weight)
    for peer, marker in markers.items():
        ratios = [row.over_each.get(peer, math.nan) if row else math.nan for _, _, row in lines]
        axes.plot(ratios, range(len(lines)), marker, color=colour(peer), markersize=6, mec="white", mew=0.5, zorder=5)
