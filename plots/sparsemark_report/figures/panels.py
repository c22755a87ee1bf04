"""Figures that any suite can fill: throughput against size, with a panel for each kernel, and sweeps over threads."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..groups import grouped
from ..model import PRODUCT, Ceilings, Measured, Result, Run
from ..text import count_text, elided, short_labels
from .palette import Looks, in_legend_order, roof_look, variant_looks
from .points import CROWD
from .style import Axes, Figure, add_legend, fixed_ticks, integer_ticks, key, new_figure, panel_grid, plain_log_ticks

Size = Callable[[Measured], int | None]
LEAST_RESIDUAL = 1e-17  # A residual of exactly 0 is drawn here.


def rate(case: Measured) -> float:
    return case.bytes_per_second / 1e9


def size_figure(title: str, run: Run, size: Size, xlabel: str, joined: bool) -> Figure | None:
    """Points are `joined` by lines where inputs differ in size alone. A kernel with one size has no panel."""
    tasks = grouped((case for case in run.measured if size(case) and rate(case)), lambda case: case.task)
    if not (tasks := {task: own for task, own in tasks.items() if len(set(map(size, own))) > 1}):
        return None
    looks = variant_looks(case.variant for own in tasks.values() for case in own)
    figure = new_figure(title, run, 1 + 4 * math.ceil(len(tasks) / 2))
    roofs: dict[str, dict[str, Any]] = {}
    for axes, (task, own) in zip(panel_grid(figure, len(tasks), 2), tasks.items(), strict=True):
        axes.set(title=elided(task), xlabel=xlabel, ylabel="Effective bandwidth (GB/s)")
        draw_variants(axes, own, size, looks, joined)
        if run.ceilings:
            roofs |= draw_roofs(axes, own, run.ceilings)
        axes.set_ylim(0, 1.08 * axes.dataLim.ymax)
    keys = [key(variant, **look) for variant, look in looks.items()]
    add_legend(figure, [*keys, *(key(**{"linestyle": "-", **look}) for look in roofs.values())])
    return figure


def draw_variants(axes: Axes, cases: Sequence[Measured], size: Size, looks: Looks, joined: bool) -> None:
    sizes = [size(case) or 0 for case in cases]
    crowded = len(set(sizes)) > CROWD
    style = {"markersize": 3, "mew": 0, "alpha": 0.55, "rasterized": True} if crowded else {"mec": "white", "mew": 0.4}
    for variant, own in grouped(cases, lambda case: case.variant).items():
        xs, ys = zip(*sorted((size(case), rate(case)) for case in own), strict=True)
        axes.plot(xs, ys, linestyle="-" if joined else "none", linewidth=1.2, label=variant, **style, **looks[variant])
    if max(sizes) > 4 * min(sizes):
        axes.set(xscale="log", xlim=(min(sizes) / 1.3, max(sizes) * 1.3))
        plain_log_ticks(axes.xaxis, count_text, dense_below=300)
    else:
        axes.set_xlim(axes.get_xlim())  # The roofs must not widen it.
        integer_ticks(axes.xaxis, 5)
        axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid()


def draw_roofs(axes: Axes, cases: Sequence[Measured], ceilings: Ceilings) -> dict[str, dict[str, Any]]:
    """Those that some case is held against, unless they are so high that they would press the points together."""
    levels, highest = {case.memory_level for case in cases}, 3 * max(map(rate, cases))
    drawn = {}
    for roof in ceilings.roofs:
        if roof.level in levels and (height := roof.bytes_per_second / 1e9) < highest:
            drawn[roof.level] = roof_look(ceilings, roof)
            axes.plot(axes.get_xlim(), [height, height], **drawn[roof.level])
    return drawn


def residual_axis(axes: Axes) -> None:
    """Logarithmic, over the whole decades that hold what has been drawn."""
    low, high = math.floor(math.log10(axes.dataLim.ymin)), math.ceil(math.log10(axes.dataLim.ymax))
    low = min(low, high - 1)
    axes.set(yscale="log", ylim=(10.0**low, 1.3 * 10.0**high), ylabel="Residual (‖r‖ / ‖b‖)")
    step = math.ceil((high - low) / 5)
    ticks = {10.0**power: f"1e{power}" if power else "1" for power in range(low, high + 1) if power % step == 0}
    fixed_ticks(axes.yaxis, list(ticks), ticks.__getitem__)
    axes.grid()


# What the figures that span a file's thread counts share: a row of panels for each matrix.

MOST_MATRICES = 8


@dataclass(frozen=True)
class Subject:
    """One kernel on one matrix, at every thread count."""

    title: str
    cases: list[Measured]  # the fewest threads first


def subjects(cases: Sequence[Measured]) -> list[Subject]:
    """Those of the first MOST_MATRICES matrices. A title names the kernel unless all are sparse products."""
    labels = short_labels(list(dict.fromkeys(case.input for case in cases))[:MOST_MATRICES])
    kernels = dict.fromkeys(case.kernel for case in cases)
    plain = len(kernels) == 1 and cases[0].operation == PRODUCT
    return [
        Subject(label if plain else f"{label}, {elided(kernel)}", own)
        for source, label in labels.items()
        for kernel in kernels
        if (own := [case for case in cases if case.input == source and case.kernel == kernel])
    ]


def cut_note(matrices: int) -> list[str]:
    return [f"The first {MOST_MATRICES} of {matrices} matrices; the tables have them all"] * (matrices > MOST_MATRICES)


def sweep_figure(title: str, result: Result, height: float, notes: Sequence[str] = ()) -> Figure:
    """`height` is that of the panels. Room is added for the heading and the legend."""
    notes = [*notes, *cut_note(len({case.input for case in result.timed}))]
    return new_figure(title, result, height + 0.9 + 0.2 * len(notes), notes)


def by_variant(cases: Sequence[Measured]) -> dict[str, list[Measured]]:
    """In legend order."""
    groups = grouped(cases, lambda case: case.variant)
    return {variant: groups[variant] for variant in in_legend_order(groups)}
