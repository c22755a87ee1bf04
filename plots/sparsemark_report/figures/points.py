"""Cases as points.

On a plane, colour is the variant, shape the kernel, hollow means in cache and a ring means above the roof. In print,
each kernel has a panel of its own, and shape is the variant too.
"""

import math
from collections.abc import Callable, Mapping, Sequence

from ..groups import grouped
from ..model import TUNED, Measured
from ..text import elided
from .palette import GREY, INK, Looks, colour, kernel_marker, variant_looks
from .style import ASIDE, Axes, Line2D, canvas, key, line_axis, plain_log_ticks

CROWD = 100  # Past so many inputs, points are small and translucent, so that their density shows.


def point_panels(cases: Sequence[Measured]) -> dict[str, list[Measured]]:
    """By title."""
    panels = grouped(cases, lambda case: elided(case.kernel)) if canvas().print_width else {}
    return panels or {"All kernels": list(cases)}


def draw_points(
    axes: Axes, cases: Sequence[Measured], place: Callable[[Measured], tuple[float, float]], size: float, looks: Looks
) -> None:
    groups: dict[tuple[str, str, bool, bool], list[tuple[float, float]]] = {}
    for case in cases:
        groups.setdefault((case.variant, case.kernel, case.in_cache, bool(case.roof_note)), []).append(place(case))
    cloud = len({case.input for case in cases}) > CROWD
    for (variant, kernel, in_cache, above_roof), points in groups.items():
        xs, ys = zip(*points, strict=True)
        tuned = variant == TUNED
        diameter = 3 if cloud else size * (1.25 if tuned else 1)
        axes.plot(
            xs,
            ys,
            linestyle="none",
            marker=looks[variant]["marker"] if canvas().print_width else kernel_marker(kernel),
            markersize=diameter + (0 if in_cache else 0.8),
            markerfacecolor="white" if in_cache else colour(variant),
            markeredgecolor=colour(variant) if in_cache else "white",
            markeredgewidth=(1.4 if in_cache else 0.4) * (0.5 if cloud else 1),
            alpha=0.55 if cloud else 1,
            rasterized=cloud,
            zorder=5 if tuned else 4,
            label=variant,
            clip_on=False,
        )
        if above_roof:
            axes.plot(xs, ys, "o", markersize=diameter + 5, fillstyle="none", color=INK, markeredgewidth=0.6, zorder=3)


def point_keys(cases: Sequence[Measured]) -> list[Line2D]:
    looks = variant_looks(case.variant for case in cases)
    if canvas().print_width:
        keys = [key(name, **look) for name, look in looks.items()]
    else:
        keys = [key(name, color=colour(name), linestyle="-", linewidth=7, solid_capstyle="butt") for name in looks]
        kernels = dict.fromkeys(case.kernel for case in cases)
        keys += [key(name, color=INK, marker=kernel_marker(name)) for name in kernels]
    if any(case.in_cache for case in cases):
        keys.append(key("hollow: fits in cache", color=GREY, marker="o", fillstyle="none", markeredgewidth=1.4))
    if any(case.roof_note for case in cases):
        keys.append(key("ringed: above its roof", color=GREY, marker="o", fillstyle="none", markersize=11, mew=0.6))
    return keys


# Dot plots: a line for each matrix and a marker for each variant, on a logarithmic axis.

MOST_LINES = 64
LINE_HEIGHT = 0.24  # inches


def name_lines(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), labels, size=9)


def draw_dots(
    axes: Axes,
    lines: Sequence[Mapping[str, float]],
    looks: Looks,
    spelled: Callable[[float], str],
) -> None:
    """Each line has a positive value for some of the variants. Each variant is a little above or below the next."""
    for place, (variant, look) in enumerate(looks.items()):
        lift = 0.4 * ((place + 0.5) / len(looks) - 0.5)
        if points := [(line[variant], y + lift) for y, line in enumerate(lines) if variant in line]:
            axes.plot(*zip(*points, strict=True), ls="none", ms=6.5, mec="white", mew=0.4, label=variant, **look)
    values = [value for line in lines for value in line.values()]
    margin = max(1.3, math.sqrt(6 * min(values) / max(values)))
    axes.set_xlim(min(values) / margin, max(values) * margin)
    axes.set(xscale="log", yticks=[])
    line_axis(axes, len(lines))
    axes.hlines(range(len(lines)), *axes.get_xlim(), color="#EAEAEA", linewidth=0.8, zorder=1)
    plain_log_ticks(axes.xaxis, spelled, dense_below=100)


def remark(axes: Axes, y: float, text: str, weight: str = "normal") -> None:
    """To the right of a line."""
    axes.text(1.02, y, text, transform=axes.get_yaxis_transform(), va="center", size=9, weight=weight, gid=ASIDE)
