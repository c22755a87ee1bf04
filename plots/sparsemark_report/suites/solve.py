"""The solve suite: time to solution. Its residuals and kernel times are drawn with those of any other suite."""

from ..figures.palette import variant_looks
from ..figures.points import LINE_HEIGHT, MOST_LINES, draw_dots, name_lines, remark
from ..figures.style import Figure, add_legend, key, new_figure
from ..groups import grouped
from ..model import Run
from ..text import counted, duration_text, duration_unit, elided, short_labels
from . import Plot, Suite

CAPTION = (
    "One whole solve to a relative residual of 1e-6, without the set-up. Beside each line stand the time and the "
    "iterations of its fastest variant."
)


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


SUITE = Suite(
    name="solve",
    run_plots=(Plot("solve", "Time to solution", draw, CAPTION),),
    unit="solve",
    markers={"cg-solve": "P", "cg-jacobi-solve": "X"},
)
