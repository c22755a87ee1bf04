"""The cg suite: convergence and time by kernel, of every row that has them, whole solves included."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any

from ..figures.palette import INK, Looks, variant_looks
from ..figures.panels import LEAST_RESIDUAL, by_variant, residual_axis
from ..figures.points import name_lines
from ..figures.style import (
    Axes,
    Figure,
    add_legend,
    canvas,
    integer_ticks,
    key,
    line_axis,
    new_figure,
    panel_grid,
    swatch,
)
from ..groups import grouped
from ..model import SOLUTION, TUNED, Measured, Run
from ..text import count_text, duration_unit, elided, short_labels
from . import Plot, Suite


def by_matrix(cases: Iterable[Measured], most: int) -> tuple[dict[str, list[Measured]], list[str]]:
    """The cases of the first matrices, by label, and a note if there are more. A whole solve beats a few iterations."""
    matrices = grouped(cases, lambda case: case.input)
    labels = short_labels(list(matrices)[:most])
    shown = {
        label: [case for case in matrices[source] if case.operation == SOLUTION] or matrices[source]
        for source, label in labels.items()
    }
    return shown, [f"The first {most} of {len(matrices):,} matrices"] if len(matrices) > most else []


def method(case: Measured) -> str:
    """The same for an iteration and a whole solve."""
    name = "cg" if case.preconditioner in ("", "none") else f"cg-{case.preconditioner}"
    return name + case.task.removeprefix(case.kernel)


# CG's residual over its iterations: a panel a matrix.

CONVERGENCE_CAPTION = (
    "The variants do the same mathematics, so their curves coincide until rounding parts them. A matrix that the solve "
    "suite did not run shows only the few iterations that the cg suite timed."
)
MOST_PANELS = 30
COLUMNS = 3


def dashes_at(place: int) -> Any:
    """Each method has its own. After the usual four, a dash is followed by ever more dots."""
    return ("-", "--", ":", "-.")[place] if place < 4 else (0, (5, 1.5, *(1, 1.5) * (place - 2)))


def draw_convergence(run: Run) -> Figure | None:
    matrices, notes = by_matrix((case for case in run.measured if len(case.residuals) > 1), MOST_PANELS)
    if not matrices:
        return None
    cases = [case for own in matrices.values() for case in own]
    methods = sorted(set(map(method, cases)))
    dashes = {name: dashes_at(place) for place, name in enumerate(methods)}
    columns = 2 if len(matrices) == 4 else COLUMNS
    # In print a marker tells the variant, since the dashes are taken.
    looks = variant_looks(case.variant for case in cases)
    looks = looks if canvas().print_width else {name: look | {"marker": ""} for name, look in looks.items()}
    figure = new_figure("CG convergence", run, 1.4 + 2.2 * math.ceil(len(matrices) / columns), notes)
    for axes, (label, own) in zip(panel_grid(figure, len(matrices), columns), matrices.items(), strict=True):
        axes.set_title(label, size=9)
        draw_residuals(axes, own, looks, dashes)
    keys = [key(variant, linestyle="-", linewidth=2, **look) for variant, look in looks.items()]
    add_legend(figure, [*keys, *(key(name, color=INK, linestyle=style) for name, style in dashes.items())])
    return figure


def draw_residuals(axes: Axes, cases: Sequence[Measured], looks: Looks, dashes: Mapping[str, Any]) -> None:
    for case in cases:
        xs, ys = zip(
            *((iteration, max(residual, LEAST_RESIDUAL)) for iteration, residual in case.residuals), strict=True
        )
        look = {**looks[case.variant], "linewidth": 1.8 if case.variant == TUNED else 1, "markersize": 5}
        every = (0.05 * list(looks).index(case.variant), 0.05 * (len(looks) + 4))
        label = f"{case.variant}, {method(case)}"
        axes.plot(xs, ys, linestyle=dashes[method(case)], markevery=every, label=label, **look)
    residual_axis(axes)
    axes.set(xlabel="Progress (iterations)", xlim=(0, None))
    integer_ticks(axes.xaxis, 5, steps=[1, 2, 5, 10])
    axes.xaxis.set_major_formatter(lambda iterations, _: count_text(iterations))


# Where a CG iteration's time goes: a stacked bar for each variant.

KERNELS_CAPTION = (
    "From a run of its own, with a wait after each kernel. On a GPU or a small system the parts therefore add up to "
    "more than the timed iteration. Every SpMV kernel counts as the product. Colours here are kernels, not variants."
)
MOST_MATRICES = 10
OTHER = "other"
# One name for the kernels that do the same job in different variants.
SYNONYMS = {
    "product with dot": r"\w+_dot|sum_groups",
    "product": r"(csr_\w+|sliced|mirrored|packed|swept|long_rows|carry_runs|join_carries)(::\w+)?",
    "axpy": r"axpby|xpby",
    "jacobi": r"multiply",
}
# Paul Tol's muted colours.
PART_COLOURS = {
    "product": "#332288",
    "product with dot": "#88CCEE",
    "dot": "#DDCC77",
    "axpy": "#117733",
    "cg::residual": "#44AA99",
    "cg::direction": "#CC6677",
    "jacobi": "#882255",
}
SPARE_PART_COLOURS = ("#999933", "#AA4499")
NOTABLE = 0.03  # A kernel with no colour above gets a spare one if it takes this share of some iteration.


def parts(case: Measured) -> dict[str, float]:
    seconds: dict[str, float] = defaultdict(float)
    for label, own in case.kernel_seconds.items():
        name = label.removeprefix("sparsemark::")
        seconds[next((job for job, pattern in SYNONYMS.items() if re.fullmatch(pattern, name)), name)] += own
    return seconds


def part_colours(cases: Sequence[Measured]) -> dict[str, str]:
    shares: dict[str, float] = defaultdict(float)
    for own in map(parts, cases):
        for name, seconds in own.items():
            shares[name] = max(shares[name], seconds / sum(own.values()))
    unknown = [name for name in shares if name not in (*PART_COLOURS, OTHER) and shares[name] >= NOTABLE]
    colours = {name: colour for name, colour in PART_COLOURS.items() if name in shares}
    colours |= zip(sorted(unknown, key=lambda name: -shares[name]), SPARE_PART_COLOURS, strict=False)
    return colours | ({OTHER: "#CCCCCC"} if shares.keys() - colours.keys() else {})


def draw_kernels(run: Run) -> Figure | None:
    matrices, notes = by_matrix((case for case in run.measured if any(case.kernel_seconds.values())), MOST_MATRICES)
    panels = [(label, name, own) for label, cases in matrices.items() for name, own in grouped(cases, method).items()]
    if not panels:
        return None
    colours = part_colours([case for _, _, own in panels for case in own])
    height = 1 + 0.2 * max(len(own) for _, _, own in panels)
    figure = new_figure("CG time by kernel", run, 1 + height * -(-len(panels) // 2), notes)
    for axes, (label, name, own) in zip(panel_grid(figure, len(panels), 2), panels, strict=True):
        axes.set_title(f"{label}, {elided(name, 24)}", size=9)
        draw_bars(axes, [case for same in by_variant(own).values() for case in same], colours)
    add_legend(figure, [swatch(elided(name), colour) for name, colour in colours.items()])
    return figure


def draw_bars(axes: Axes, cases: Sequence[Measured], colours: Mapping[str, str]) -> None:
    stacks = list(map(parts, cases))
    unit, scale = duration_unit(max(sum(stack.values()) for stack in stacks))
    for y, stack in enumerate(stacks):
        widths = dict.fromkeys(colours, 0.0)
        for name, seconds in stack.items():
            widths[name if name in colours else OTHER] += seconds / scale
        starts = list(accumulate(widths.values(), initial=0.0))[:-1]
        axes.barh(y, list(widths.values()), 0.72, starts, color=list(colours.values()), label=cases[y].variant)
    name_lines(axes, [elided(case.variant, 24) for case in cases])
    axes.set(xlabel=f"Time of one iteration ({unit})", xlim=(0, None))
    axes.locator_params(axis="x", nbins=6)
    line_axis(axes, len(cases))


SUITE = Suite(
    name="cg",
    run_plots=(
        Plot("convergence", "CG convergence", draw_convergence, CONVERGENCE_CAPTION),
        Plot("cg-kernels", "CG time by kernel", draw_kernels, KERNELS_CAPTION),
    ),
    markers={"cg": "s", "cg-jacobi": "D"},
)
