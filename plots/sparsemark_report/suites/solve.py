"""The solve suite: time to solution, and the residual against time."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePath

from ..figures.palette import variant_looks
from ..figures.panels import LEAST_RESIDUAL, residual_axis
from ..figures.points import LINE_HEIGHT, MOST_LINES, draw_dots, name_lines, remark
from ..figures.style import Figure, add_legend, fixed_ticks, key, new_figure, panel_grid
from ..groups import grouped
from ..model import Run
from ..text import counted, duration_text, duration_unit, elided, short_labels
from . import Plot, Suite

CAPTION = (
    "One whole solve, with its set-up under time-to-solution and otherwise without. Beside each line stand the time "
    "and the iterations of its fastest variant."
)
HISTORY_CAPTION = "Each curve begins where its set-up ends, and comes from one solve."
MOST_PANELS = 12
USUAL_TOLERANCE = 1e-6


def tick_text(seconds: float) -> str:
    unit, scale = duration_unit(seconds)
    return f"{seconds / scale:g} {unit}"


def draw(run: Run) -> Figure | None:
    run = run.only(SUITE)
    if not (tasks := grouped(run.contests(), lambda contest: contest[0].task)):
        return None
    labels = short_labels(case.input for case in run.measured)
    looks = variant_looks(case.variant for case in run.measured)
    notes = [f"The first {MOST_LINES} matrices; the table has them all"] if len(labels) > MOST_LINES else []
    heights = [0.2 + LINE_HEIGHT * len(own[:MOST_LINES]) for own in tasks.values()]
    figure = new_figure("Time to solution", run, 0.9 + sum(heights) + 0.8 * len(tasks), notes)
    panels = figure.subplots(len(tasks), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (task, own) in zip(panels, tasks.items(), strict=True):
        contests = own[:MOST_LINES]
        draw_dots(axes, [{case.variant: case.seconds for case in contest} for contest in contests], looks, tick_text)
        name_lines(axes, [labels[contest[0].input] for contest in contests])
        axes.set(title=elided(task), xlabel="Time to solution (one solve)")
        for y, contest in enumerate(contests):
            best = min(contest, key=lambda case: case.seconds)
            length = f", {counted(best.iterations, 'iteration')}" if best.iterations else ""
            remark(axes, y, duration_text(best.seconds) + length)
    add_legend(figure, [key(variant, **look) for variant, look in looks.items()])
    return figure


def draw_history(run: Run) -> Figure | None:
    cases = [case for case in run.only(SUITE).measured if {"elapsed_seconds", "residual"} <= case.series.keys()]
    if not (matrices := grouped(cases, lambda case: case.input)):
        return None
    labels = short_labels(list(matrices)[:MOST_PANELS])
    looks = variant_looks(case.variant for case in cases)
    notes = [f"The first {MOST_PANELS} of {len(matrices):,} matrices"] if len(matrices) > MOST_PANELS else []
    figure = new_figure("Residual against time", run, 2 + 2.6 * -(-len(labels) // 2), notes)
    for axes, (source, label) in zip(panel_grid(figure, len(labels), 2), labels.items(), strict=True):
        for case in matrices[source]:
            points = list(zip(case.series["elapsed_seconds"], case.series["residual"], strict=False))
            xs, ys = [seconds for seconds, _ in points], [max(residual, LEAST_RESIDUAL) for _, residual in points]
            look = {"linestyle": "--" if case.peer else "-", **looks[case.variant]}
            axes.plot(xs, ys, label=case.variant, linewidth=1.2, markevery=slice(-1, None), **look)
        residual_axis(axes)
        axes.set(xscale="log", xlabel="Time since the set-up began (s)")
        first, last = (math.log10(seconds) for seconds in axes.get_xlim())
        ticks = [10.0**power for power in range(math.floor(first), math.ceil(last) + 1)]
        fixed_ticks(axes.xaxis, ticks, "{:g}".format)
        axes.set_title(label, size=9)
    add_legend(figure, [key(variant, **look) for variant, look in looks.items()])
    return figure


def posed(options: Mapping[str, str]) -> Iterator[str]:
    with suppress(KeyError, ValueError):
        if (tolerance := float(options["tol"])) != USUAL_TOLERANCE:
            yield f"to {tolerance:g}"
    if "rhs" in options:
        yield f"b from {PurePath(options['rhs']).name}"


SUITE = Suite(
    name="solve",
    run_plots=(
        Plot("solve", "Time to solution", draw, CAPTION),
        Plot("residual-time", "Residual against time", draw_history, HISTORY_CAPTION),
    ),
    unit="solve",
    posed=posed,
    markers={"cg-solve": "P", "cg-jacobi-solve": "X"},
)
