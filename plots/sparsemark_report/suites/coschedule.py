"""The coschedule suite. Its rows are of jobs alone and of pools, and are drawn at the most threads on which it ran."""

from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..figures.palette import GREY, INK
from ..figures.points import remark
from ..figures.style import Axes, Figure, add_legend, key, new_figure, panel_grid, swatch
from ..groups import grouped
from ..model import Measured, Result
from ..text import duration_text, duration_unit, elided, ratio_text
from . import Plot, Suite


def cases_of(result: Result, kernel: str) -> list[Measured]:
    cases = [case for case in result.only(SUITE).timed if case.kernel == kernel]
    most = max((case.threads for case in cases), default=0)
    return [case for case in cases if case.threads == most]


def jobs(result: Result) -> dict[int, Measured]:
    """Each job alone, by the number that the series give its kind."""
    return {int(case.counters["kind"]): case for case in cases_of(result, "alone") if "kind" in case.counters}


def pools(result: Result) -> list[list[Measured]]:
    """The policies on each pool, the smallest pool first."""
    return list(grouped(cases_of(result, "pool"), lambda case: case.input).values())


def name(case: Measured) -> str:
    return elided(case.variant, 24)


def job_name(case: Measured) -> str:
    """A solve goes by its matrix."""
    return elided(PurePath(case.input.matrix).name, 24) if case.fingerprint else name(case)


def pool_name(case: Measured) -> str:
    return elided(case.input.matrix, 24)


def pool_figure(title: str, result: Result, height: float) -> Figure:
    """It says so if the jobs could not overlap."""
    notes = {f"The jobs ran {elided(case.plan, 140)}." for case in cases_of(result, "pool") if case.plan}
    return new_figure(title, result.only(SUITE), height, sorted(notes)[:1])


# The time to the end of each pool under each policy.

MAKESPAN_CAPTION = (
    "A bar is the median over the shuffles, and its whisker the median's 95% interval, or the range of fewer than six. "
    "The ratios are speed-ups over sequential and over random. No schedule can pass the lower bound: the longest job, "
    "all bytes at the memory roof, or all flops at the peak."
)
MOST_POOLS = 6
BOUND: dict[str, Any] = {"color": "#D55E00", "linestyle": "--", "linewidth": 1.3}


def draw_makespan(result: Result) -> Figure | None:
    if not (shown := pools(result)[:MOST_POOLS]):
        return None
    figure = pool_figure("Makespan", result, 0.9 + 1.9 * len(shown))
    for axes, cases in zip(panel_grid(figure, len(shown), 1), shown, strict=True):
        draw_pool(axes, cases)
    shuffle = key("a shuffle", marker="|", color=GREY)
    interval = key("interval of the median", color=INK, linestyle="-", linewidth=2)
    add_legend(figure, [shuffle, interval, key("lower bound", **BOUND)])
    return figure


def ratios(case: Measured) -> str:
    baselines = [baseline for baseline in ("sequential", "random") if f"over_{baseline}" in case.counters]
    return ", ".join(f"{ratio_text(case.counters[f'over_{baseline}'])} {baseline}" for baseline in baselines)


def draw_pool(axes: Axes, cases: Sequence[Measured]) -> None:
    longest = max(max(case.samples) for case in cases)
    unit, scale = duration_unit(longest)
    axes.barh(range(len(cases)), [case.seconds / scale for case in cases], height=0.7, color="#BBD7EA")
    for row, case in enumerate(cases):
        axes.plot([sample / scale for sample in case.samples], [row] * len(case.samples), "|", color=GREY, markersize=9)
        ends = [case.counters.get(end, case.seconds) / scale for end in ("low_seconds", "high_seconds")]
        axes.plot(ends, [row, row], color=INK, linewidth=2, label=name(case))
        remark(axes, row, ratios(case))
    if "lower_bound_seconds" in cases[0].counters:
        axes.axvline(cases[0].counters["lower_bound_seconds"] / scale, label="lower bound", **BOUND)
    axes.set(title=pool_name(cases[0]), xlabel=f"Makespan ({unit})", xlim=(0, 1.02 * longest / scale))
    axes.set_yticks(range(len(cases)), [name(case) for case in cases])
    axes.invert_yaxis()


# The course of the smallest pool under each policy: what ran on each stream, and what it used.

STREAMS_CAPTION = (
    "The shuffle with the median makespan. A bar runs from the queueing of a job's first kernel to the end of its "
    "last, and is thinner while its launches are narrow. Bars side by side may be taking turns: only a shorter whole "
    "is a gain."
)
USE_CAPTION = (
    "The declared flops and bytes of the steps that ran in each stretch of that shuffle, over the measured ceilings. "
    "Bytes that a cache serves count too."
)
SPAN = ("span_kind", "span_stream", "span_size", "span_start", "span_end")
# By kind: blues for the jobs that stream memory on a GPU, reds for those that compute, and yellows for the rest.
KIND_COLOURS = ("#004488", "#6699CC", "#44AA99", "#CC3311", "#BBD7EA", "#997700", "#EE99AA", "#EECC66")
MORE_COLOURS = ("#117733", "#882255", "#AA4499", "#EE7733", "#999933", "#555555", "#BBBBBB", "#33BBEE")
USES = {"memory_use": ("memory", "#0072B2", "-"), "compute_use": ("compute", "#D55E00", "--")}


def policy_panels(title: str, result: Result, panel: Callable[[Axes, Measured, float], None]) -> Figure | None:
    """`panel` draws one policy, and gets the seconds in a unit of the time axis, which all share."""
    cases = [case for pool in pools(result)[:1] for case in pool if {*SPAN, *USES} <= case.series.keys()]
    longest = max((end for case in cases for end in case.series["span_end"]), default=0)
    if longest == 0:
        return None
    unit, scale = duration_unit(longest)
    figure = pool_figure(f"{title}, {pool_name(cases[0])}", result, 1.2 + 1.3 * len(cases))
    for axes, case in zip(panel_grid(figure, len(cases), 1), cases, strict=True):
        panel(axes, case, scale)
        axes.set(title=f"{name(case)}: {duration_text(end_of(case))}", xlim=(0, 1.01 * longest / scale))
        axes.tick_params(labelbottom=case is cases[-1])
    figure.axes[-1].set_xlabel(f"Time ({unit})")
    return figure


def end_of(case: Measured) -> float:
    return max(case.series["span_end"], default=0)


def kind_colour(kind: float) -> str:
    colours = KIND_COLOURS + MORE_COLOURS
    return colours[int(kind) % len(colours)]


def streams_panel(axes: Axes, case: Measured, scale: float) -> None:
    for kind, stream, size, start, end in zip(*(case.series[field] for field in SPAN), strict=False):
        height = 0.85 if size == 1 else 0.5
        axes.barh(stream, (end - start) / scale, height, start / scale, color=kind_colour(kind), ec="white", lw=0.5)
    streams = sorted(set(case.series["span_stream"]))
    axes.set_yticks(streams, [f"stream {stream + 1:g}" for stream in streams])
    axes.set_ylim(max([2, *streams]) + 0.5, -0.5)


def draw_streams(result: Result) -> Figure | None:
    figure = policy_panels("Streams", result, streams_panel)
    if figure is not None:
        names = {kind: job_name(case) for kind, case in jobs(result).items()}
        kinds = sorted({int(kind) for case in pools(result)[0] for kind in case.series.get("span_kind", ())})
        add_legend(figure, [swatch(names.get(kind, f"job {kind + 1}"), kind_colour(kind)) for kind in kinds])
    return figure


def use_panel(axes: Axes, case: Measured, scale: float) -> None:
    for field, (label, colour, dashes) in USES.items():
        if shares := [100 * share for share in case.series[field]]:
            edges = [end_of(case) / scale * place / len(shares) for place in range(len(shares) + 1)]
            axes.stairs(shares, edges, color=colour, linestyle=dashes, linewidth=1.1, label=label)
    axes.axhline(100, color=GREY, linestyle=":", linewidth=1)
    axes.set(ylabel="Use (%)", ylim=(0, None))


def draw_use(result: Result) -> Figure | None:
    figure = policy_panels("Resource use", result, use_panel)
    if figure is not None:
        keys = [key(label, color=colour, linestyle=dashes) for label, colour, dashes in USES.values()]
        add_legend(figure, [*keys, key("ceiling", color=GREY, linestyle=":")])
    return figure


# How each job fares beside each other job.

SLOWDOWN_CAPTION = (
    "A slowdown is a job's time beside another over its best time alone, so two jobs that merely take turns have 2 "
    "each. Throughput is the sum of the two speeds: at 1 sharing gains nothing, and at 2 neither job notices the other."
)


def draw_slowdown(result: Result) -> Figure | None:
    cases = {kind: case for kind, case in jobs(result).items() if "slowdown_beside" in case.series}
    if not cases:
        return None
    # A job's series is by its own launch size, and then by the other's kind and launch size.
    try:
        best = [int(np.argmin(case.series["launch_seconds"])) for case in cases.values()]
        sizes = len(next(iter(cases.values())).series["launch_seconds"])
        beside = np.array([np.reshape(case.series["slowdown_beside"], (sizes, -1, sizes)) for case in cases.values()])
        beside = np.maximum(beside[:, :, list(cases), :], 1e-3)
        at_best = beside[range(len(best)), best][:, range(len(best)), best]
    except (KeyError, ValueError, IndexError):
        return None
    throughput = (1 / beside + 1 / beside.transpose(2, 3, 0, 1)).max(axis=(1, 3))

    figure = pool_figure("Pairs of jobs", result, 5.6)
    left, right = panel_grid(figure, 2, 2)
    names = [job_name(case) for case in cases.values()]
    draw_matrix(left, at_best, names, "Oranges", "log", 16)
    left.set(title="Slowdown of the row beside the column, each at its own best launch size (×)")
    draw_matrix(right, throughput, names, "Blues", "linear", 2)
    right.set(title="Throughput of the pair at its best two launch sizes (×)")
    return figure


def draw_matrix(axes: Axes, values: NDArray[np.float64], names: list[str], shades: str, scale: str, top: float) -> None:
    depths = np.asarray(axes.imshow(values, cmap=shades, norm=scale, vmin=1, vmax=top, aspect="auto").norm(values))
    for (row, column), value in np.ndenumerate(values):
        shade = "white" if depths[row, column] > 0.6 else INK
        digits = 0 if value >= 10 else 2 if len(names) <= 10 else 1
        axes.text(column, row, f"{value:.{digits}f}", ha="center", va="center", color=shade, size=9)
    axes.set_xticks(range(len(names)), names, rotation=90)
    axes.set_yticks(range(len(names)), names)
    axes.spines[:].set_visible(False)


SUITE = Suite(
    name="coschedule",
    result_plots=(
        Plot("makespan", "Makespan", draw_makespan, MAKESPAN_CAPTION),
        Plot("timeline", "Timeline of each stream", draw_streams, STREAMS_CAPTION),
        Plot("resource-use", "Resource use", draw_use, USE_CAPTION),
        Plot("slowdown", "Slowdown of each pair", draw_slowdown, SLOWDOWN_CAPTION),
    ),
    shared_figures=False,
    one_machine=True,
    verdicts=False,
)
