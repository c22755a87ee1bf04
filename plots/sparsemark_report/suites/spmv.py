"""The spmv suite: throughput against size, the performance profile, and what a set-up costs."""

from collections.abc import Sequence

from ..figures.palette import variant_looks
from ..figures.panels import size_figure
from ..figures.points import LINE_HEIGHT, MOST_LINES, draw_dots, name_lines, remark
from ..figures.style import Axes, Figure, add_legend, canvas, fixed_ticks, key, new_figure, panel_grid
from ..groups import extremes, grouped
from ..model import TUNED, Measured, Run
from ..text import count_text, counted, elided, short_labels
from . import Plot, Suite

THROUGHPUT_CAPTION = (
    "A point is one variant on one matrix. Effective bandwidth counts the same CSR bytes for every variant, so one "
    "that stores less than CSR can pass the roof."
)


def draw_throughput(run: Run) -> Figure | None:
    products = run.only(SUITE)
    return size_figure("SpMV throughput", products, lambda case: case.entries, "Matrix size (entries)", joined=False)


# Dolan and Moré's performance profile: on what share of the matrices a variant is within a factor of the fastest.

PROFILE_CAPTION = (
    "Higher and further left is better. A curve starts at the share of matrices on which its variant is the fastest. "
    "It ends below 100% if the variant failed, was skipped or lies past the end of the axis on some."
)
WIDEST = 10.0
TICKS = (1, 1.1, 1.25, 1.5, 2, 3, 4, 5, 7, 10)

Ratios = list[dict[str, float]]  # for each matrix, each variant's time over the fastest


def ratios_by_task(run: Run) -> dict[str, Ratios]:
    contests = grouped(run.only(SUITE).contests(), lambda contest: contest[0].task)
    return {
        task: [
            {case.variant: case.seconds / min(each.seconds for each in contest) for case in contest} for contest in own
        ]
        for task, own in contests.items()
        if len(own) > 1 and any(len(contest) > 1 for contest in own)
    }


def draw_profile(run: Run) -> Figure | None:
    if not (tasks := ratios_by_task(run)):
        return None
    looks = variant_looks(variant for ratios in tasks.values() for own in ratios for variant in own)
    figure = new_figure("Performance profile", run, 1 + 4 * len(tasks))
    for axes, (task, ratios) in zip(panel_grid(figure, len(tasks), 1), tasks.items(), strict=True):
        right = min(WIDEST, 1.05 * max(1.2, *(max(own.values()) for own in ratios)))
        for variant, look in looks.items():
            if steps := sorted(own[variant] for own in ratios if variant in own):
                shares = [100 * place / len(ratios) for place in range(len(steps) + 1)]
                xs, ys = [steps[0], *steps, max(right, steps[-1])], [*shares, shares[-1]]
                # Markers go by distance along the curve, from a start that differs for each, so that few coincide.
                every = (0.012 * list(looks).index(variant), 0.16)
                width = 2.4 if variant == TUNED else 1.4
                axes.step(xs, ys, where="post", linewidth=width, markevery=every, ms=5.5, label=variant, **look)
        axes.set_title(f"{elided(task)} on {counted(len(ratios), 'matrix')}")
        profile_axes(axes, right)
    add_legend(figure, [key(variant, linestyle="-", **look) for variant, look in looks.items()])
    return figure


def profile_axes(axes: Axes, right: float) -> None:
    axes.set(xscale="log", xlim=(right**-0.01, right), ylim=(0, 103))
    axes.set(xlabel="Time over that of the fastest variant on the matrix (×)", ylabel="Matrices within that factor (%)")
    fixed_ticks(axes.xaxis, [tick for tick in TICKS if tick <= right], "{:g}×".format)
    axes.yaxis.set_major_formatter("{x:.0f}%")
    axes.grid()


# What each variant's set-up costs, and after how many products it has repaid that.

PAYBACK_CAPTION = (
    "Both panels are against the fastest variant that needs no set-up, which means less than one of its own products. "
    "A variant with a mark on the left and none on the right is no faster than that one, and never repays its set-up. "
    "The conversions for cusparse-sell and -bsr are ours, on the host, and say nothing of the library."
)


def needs_setup(case: Measured) -> bool:
    return case.setup_seconds >= case.seconds


def setup_in_products(contest: Sequence[Measured]) -> dict[str, float]:
    """Empty if every variant needs set-up, or none does."""
    ready = [case.seconds for case in contest if not needs_setup(case)]
    return {case.variant: case.setup_seconds / min(ready) for case in contest if ready and needs_setup(case)}


def paybacks(contest: Sequence[Measured]) -> dict[str, float]:
    return {case.variant: case.payback_calls for case in contest if needs_setup(case) and case.payback_calls}


def verdict(contest: Sequence[Measured]) -> str:
    """On `tuned`, or else on the fastest variant that needs set-up."""
    case = min(contest, key=lambda case: (case.variant != TUNED, not needs_setup(case), case.seconds))
    outcome = f"after {case.payback_calls:,.0f}" if case.payback_calls else "never"
    return f"{elided(case.variant, 20)}: {outcome if needs_setup(case) else 'no set-up'}"


def draw_payback(run: Run) -> Figure | None:
    run = run.only(SUITE)
    if not (contests := [contest for contest in run.contests() if setup_in_products(contest)]):
        return None
    notes = []
    if len(contests) > MOST_LINES:
        notes = [f"The {MOST_LINES // 2} cheapest and dearest set-ups of {len(contests):,} matrices"]
        contests = extremes(sorted(contests, key=lambda own: min(setup_in_products(own).values())), MOST_LINES)
    costs, repaid = list(map(setup_in_products, contests)), list(map(paybacks, contests))
    looks = variant_looks(variant for cost in costs for variant in cost)
    figure = new_figure("Set-up and its pay-back", run, 1.9 + LINE_HEIGHT * len(contests), notes)
    panels = panel_grid(figure, 2 if any(repaid) else 1, 2)
    draw_dots(panels[0], costs, looks, count_text)
    panels[0].set(title="What it costs", xlabel="Set-up time (products)")
    labels = short_labels(contest[0].input for contest in contests)
    if any(repaid):
        draw_dots(panels[1], repaid, looks, count_text)
        panels[1].set(title="When it is repaid", xlabel="Break-even (products)")
    for axes in panels if canvas().stacked else panels[:1]:
        name_lines(axes, [labels[contest[0].input] for contest in contests])
    for y, contest in enumerate(contests):
        remark(panels[-1], y, verdict(contest))
    add_legend(figure, [key(variant, **look) for variant, look in looks.items()])
    return figure


SUITE = Suite(
    name="spmv",
    run_plots=(
        Plot("profile", "Performance profile", draw_profile, PROFILE_CAPTION),
        Plot("throughput", "SpMV throughput against size", draw_throughput, THROUGHPUT_CAPTION),
        Plot("payback", "Set-up and its pay-back", draw_payback, PAYBACK_CAPTION),
    ),
    enlarged=True,
    markers={"spmv": "o"},
)
