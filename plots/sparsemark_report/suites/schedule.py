"""The schedule suite: how each policy scales (against the ideal line and each count's roof), and its load imbalance."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..fields import count, optional
from ..figures.palette import GREY, INK, SPARE_MARKERS, by_name, colour
from ..figures.panels import by_variant, subjects, sweep_figure
from ..figures.style import Axes, Figure, Line2D, add_legend, integer_ticks, key, panel_grid, panel_places
from ..model import Ceilings, Measured, Result
from ..text import counted, elided, three_digits
from . import Plot, Suite

SCALING_CAPTION = (
    "The speed-up is over optimised scalar code on one thread. The roofs were measured at each thread count, and a "
    "matrix that fits in the threads' caches is held against that cache's roof. A ring marks the fewest threads that "
    "reach 90% of a policy's best bandwidth."
)
REFERENCE = "serial-scalar"
POLICY_MARKERS = {"static": "s", "dynamic": "^", "guided": "v", "nnz-balanced": "o", "merge": "x"}
BASELINE_DASHES = {"serial-unoptimised": (1, 1.5), "serial-vectorised": (7, 2)}
IDEAL: dict[str, Any] = {"label": "ideal", "color": GREY, "linewidth": 1, "linestyle": "-."}
MEMORY: dict[str, Any] = {"label": "memory roof", "color": INK, "linewidth": 1.5, "marker": "."}
CACHE: dict[str, Any] = {"label": "roof of the cache it fits in", "color": GREY, "linestyle": "--", "marker": "."}
RING: dict[str, Any] = {"marker": "o", "markersize": 13, "fillstyle": "none", "linestyle": "none", "mew": 0.9}


def policy_look(policy: str) -> dict[str, Any]:
    """Open markers of different shapes, so that policies with equal figures do not hide each other."""
    marker = by_name(policy, POLICY_MARKERS, SPARE_MARKERS)
    return {"color": colour(policy), "marker": marker, "markersize": 6, "fillstyle": "none", "linestyle": "-"}


def draw_curves(axes: Axes, cases: Sequence[Measured], value: Callable[[Measured], float | None]) -> None:
    """A curve over the thread count for each variant that has a value."""
    for variant, own in by_variant(cases).items():
        if points := [(case.threads, y) for case in own if (y := value(case)) is not None]:
            axes.plot(*zip(*points, strict=True), label=variant, zorder=4, clip_on=False, **policy_look(variant))


def thread_axis(axes: Axes, thread_counts: Iterable[int]) -> None:
    counts = sorted(set(thread_counts))
    margin = 0.04 * (counts[-1] - counts[0]) or 0.5
    axes.set(xlabel="Host threads", xlim=(counts[0] - margin, counts[-1] + margin))
    if counts[-1] - counts[0] < 24:
        axes.set_xticks(counts)
    else:
        (integer_ticks(axes.xaxis, 10, steps=[1, 2, 4, 8, 10]))
    axes.grid()


def saturates(case: Measured) -> bool:
    return case.own.get("saturation_threads") == case.threads


def parallel_speedup(case: Measured) -> float | None:
    return case.own.get("parallel_speedup")


def gigabytes_per_second(case: Measured) -> float:
    return case.moved_bytes_per_second / 1e9


def draw_scaling(result: Result) -> Figure | None:
    result = result.only(SUITE)
    if not (rows := subjects(result.timed)):
        return None
    figure = sweep_figure("Scaling", result, 0.6 + 2.9 * len(rows))
    baselines = {case.variant for case in result.timed if case.baseline}
    widths = [3] * (REFERENCE in baselines) + [3] + [1.5] * bool(baselines)
    grid = panel_places(figure, [1] * len(rows), widths)
    for row, first in zip(rows, range(0, len(grid), len(widths)), strict=True):
        serial = [own[0] for own in by_variant(row.cases).values() if own[0].baseline]
        reference = next((case for case in serial if case.variant == REFERENCE), None)
        if reference:
            draw_speedup(figure.add_subplot(grid[first]), row.cases, reference)
        draw_bandwidth(figure.add_subplot(grid[first + (REFERENCE in baselines)]), row.cases, result.ceilings)
        figure.axes[-2 if reference else -1].set_title(row.title)
        if serial:
            draw_serial(figure.add_subplot(grid[first + len(widths) - 1]), serial)
    add_legend(figure, legend_keys(figure, [case for row in rows for case in row.cases]))
    return figure


def legend_keys(figure: Figure, cases: Sequence[Measured]) -> list[Line2D]:
    keys = [
        key(name, **(baseline_look(name) if own[0].baseline else policy_look(name)))
        for name, own in by_variant(cases).items()
    ]
    drawn = {line.get_label(): line for axes in figure.axes for line in axes.lines}
    keys += [drawn[look["label"]] for look in (IDEAL, MEMORY, CACHE) if look["label"] in drawn]
    if any(saturates(case) for case in cases):
        keys.append(key("bandwidth saturates", color=INK, **RING))
    return keys


def baseline_look(variant: str) -> dict[str, Any]:
    return {"color": colour(variant), "dashes": BASELINE_DASHES.get(variant, (3, 2)), "linewidth": 1.2}


def draw_baseline(axes: Axes, case: Measured, height: float) -> None:
    axes.axhline(height, label=case.variant, **baseline_look(case.variant))


def draw_speedup(axes: Axes, cases: Sequence[Measured], reference: Measured) -> None:
    counts = sorted({case.threads for case in cases})
    axes.plot(counts, counts, **IDEAL)
    draw_curves(axes, cases, parallel_speedup)
    for case in cases:
        if case.baseline:  # Only a policy's row has a speed-up.
            draw_baseline(axes, case, reference.seconds / case.seconds)
    thread_axis(axes, counts)
    axes.set(ylabel="Speed-up over serial-scalar (×)", ylim=(0, 1.06 * axes.dataLim.ymax))
    axes.locator_params(axis="y", steps=[1, 2, 4, 5, 10])


def draw_bandwidth(axes: Axes, cases: Sequence[Measured], ceilings: Mapping[int, Ceilings]) -> None:
    policies = [case for case in cases if not case.baseline]
    memory = draw_roofs(axes, policies or cases, ceilings)
    draw_curves(axes, policies, gigabytes_per_second)
    for case in cases:
        if case.baseline:
            draw_baseline(axes, case, gigabytes_per_second(case))
        elif saturates(case):
            axes.plot(case.threads, gigabytes_per_second(case), color=colour(case.variant), clip_on=False, **RING)
    thread_axis(axes, (case.threads for case in cases))
    # A cache's roof far overhead would press the curves together, so it may leave the panel.
    top = min(axes.dataLim.ymax, max(memory, 3 * max(map(gigabytes_per_second, cases))))
    axes.set(ylabel="Bandwidth (GB/s moved)", ylim=(0, 1.08 * top or 1))


def draw_roofs(axes: Axes, cases: Sequence[Measured], ceilings: Mapping[int, Ceilings]) -> float:
    """Returns the highest memory roof in GB/s, or 0 if none was measured."""
    if not (counts := sorted({case.threads for case in cases} & ceilings.keys())):
        return 0
    memory = [ceilings[n].roofs[-1].bytes_per_second for n in counts]
    axes.plot(counts, [rate / 1e9 for rate in memory], **MEMORY)
    # Each thread brings its own cache, so the level that holds the matrix can change along the curve.
    if held := {(case.threads, case.memory_level) for case in cases if case.in_cache}:
        rates = [[roof.bytes_per_second for roof in ceilings[n].roofs if (n, roof.level) in held] for n in counts]
        axes.plot(counts, [max(own, default=math.nan) / 1e9 for own in rates], **CACHE)
    return max(memory) / 1e9


def draw_serial(axes: Axes, cases: Sequence[Measured]) -> None:
    """The baselines on a scale of their own, since beside many threads they lie too close to tell apart."""
    rates = [gigabytes_per_second(case) for case in cases]
    bars = axes.barh(range(len(cases)), rates, height=0.42, color=[colour(case.variant) for case in cases])
    axes.bar_label(bars, [three_digits(rate) for rate in rates], padding=3, size=9)
    for y, case in enumerate(cases):
        axes.annotate(elided(case.variant, 22), (0, y - 0.3), (3, 0), textcoords="offset points", size=9)
    axes.set(title="Serial code", xlabel="GB/s moved", xlim=(0, 1.3 * max(rates) or 1), yticks=[])
    axes.set_ylim(len(cases) - 0.55, -0.7)


# Load imbalance: the slowest thread over the mean, in entries and in time.

IMBALANCE_CAPTION = (
    "At 1 every thread does the same, and at 2 the product waits for a thread that does twice the mean. Equal entries "
    "need not take equal time: rows differ in how well they reuse x, and cores can differ in speed."
)
MEASURES = {"imbalance_entries": "entries", "imbalance_time": "time"}


def draw_imbalance(result: Result) -> Figure | None:
    result = result.only(SUITE)
    cases = [case for case in result.timed if MEASURES.keys() <= case.counters.keys()]
    if all(case.threads == 1 for case in cases):
        return None
    rows = subjects(cases)
    figure = sweep_figure("Load imbalance", result, 0.6 + 2.3 * len(rows))
    grid = panel_grid(figure, 2 * len(rows), 2)
    for row, *panels in zip(rows, grid[::2], grid[1::2], strict=True):
        # A floor on the range keeps a balanced matrix's noise from looking like imbalance.
        span = max(0.25, *(case.counters[counter] - 1 for case in row.cases for counter in MEASURES))
        for axes, (counter, measure) in zip(panels, MEASURES.items(), strict=True):
            axes.set(title=f"{row.title}: in {measure}", ylim=(1 - 0.06 * span, 1 + 1.08 * span))
            imbalance_panel(axes, row.cases, counter)
    keys = [key(policy, **policy_look(policy)) for policy in by_variant(cases)]
    add_legend(figure, [*keys, key("perfect balance", color=GREY, linestyle="-.", linewidth=1)])
    return figure


def imbalance_panel(axes: Axes, cases: Sequence[Measured], counter: str) -> None:
    axes.set_ylabel("Slowest thread / mean (×)")
    axes.axhline(1, color=GREY, linestyle="-.", linewidth=1)
    draw_curves(axes, cases, lambda case: case.counters[counter])
    thread_axis(axes, (case.threads for case in cases))


def notes(case: Measured) -> Iterator[str]:
    if (speedup := parallel_speedup(case)) is not None:
        efficiency = case.own.get("parallel_efficiency")
        yield f"{speedup:.2f}× serial" + ("" if efficiency is None else f", efficiency {efficiency:.0%}")
    if found := [f"{case.counters[name]:.2f} in {word}" for name, word in MEASURES.items() if name in case.counters]:
        yield f"imbalance {', '.join(found)}"
    if "saturation_threads" in case.own:
        yield f"saturates at {counted(int(case.own['saturation_threads']), 'thread')}"


SUITE = Suite(
    name="schedule",
    result_plots=(
        Plot("scaling", "Scaling", draw_scaling, SCALING_CAPTION),
        Plot("imbalance", "Load imbalance", draw_imbalance, IMBALANCE_CAPTION),
    ),
    one_machine=True,
    thread_sweep=True,
    colours={
        "static": "#332288",
        "dynamic": "#E69F00",
        "guided": "#44AA99",
        "nnz-balanced": "#882255",
        "merge": "#56B4E9",
        "serial-unoptimised": "#C4A484",
        "serial-scalar": "#8C564B",
        "serial-vectorised": "#808000",
    },
    fields={"parallel_speedup": optional, "parallel_efficiency": optional, "saturation_threads": count},
    notes=notes,
)
