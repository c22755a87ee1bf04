"""The residency suite. A mode is a variant with one kind of host buffer."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..fields import count
from ..figures.palette import GREY, INK, LINK_COLOUR, colour
from ..figures.panels import by_variant, subjects, sweep_figure
from ..figures.points import name_lines, remark
from ..figures.style import (
    Axes,
    Figure,
    add_legend,
    canvas,
    key,
    line_axis,
    panel_grid,
    panel_places,
    plain_log_ticks,
    swatch,
)
from ..model import TUNED, Ceilings, Measured, Result
from ..text import counted, duration_text, duration_unit, elided, three_digits
from . import Plot, Suite


def by_mode(cases: Sequence[Measured]) -> dict[str, list[Measured]]:
    """By a name for people, from `host` to `resident`."""
    modes: dict[str, list[Measured]] = {}
    for variant, own in by_variant(cases).items():
        for case in sorted(own, key=buffers):
            modes.setdefault(elided(", ".join(filter(None, (variant, buffers(case))))), []).append(case)
    return modes


def fastest_of_each_mode(cases: Sequence[Measured]) -> dict[str, Measured]:
    """At its best thread count and team size."""
    return {mode: min(own, key=lambda case: case.seconds) for mode, own in by_mode(cases).items()}


def is_host_copy(cases: Iterable[Measured]) -> bool:
    return any(case.parameters.get("link") == "host-copy" for case in cases)


def mode_figure(title: str, result: Result, height: float) -> Figure:
    notes = ["No GPU: the link is a copy between host buffers"] if is_host_copy(result.timed) else []
    return sweep_figure(title, result, height, notes)


def buffers(case: Measured) -> str:
    return case.parameters.get("buffers", "")


def team_size(case: Measured) -> str:
    return elided(case.parameters.get("team_size", ""), 8)


# Where a whole job's time goes in each residency mode: with reading the matrix, and without.

BREAKDOWN_CAPTION = (
    "All modes are at the thread count that suits the host best, and each is at its best team size. The parts add up "
    "to the whole job. A mode pays off after the iterations or products that it needs to overtake the host."
)
READ = "read_seconds"
# In the order of the job, with Paul Tol's muted colours.
PARTS = {
    READ: ("reading", "#CCCCCC"),
    "allocation_seconds": ("allocation", "#DDCC77"),
    "upload_seconds": ("first upload", "#882255"),
    "to_device_seconds": ("transfers to the device", "#88CCEE"),
    "kernel_seconds": ("kernel", "#117733"),
    "to_host_seconds": ("transfers to the host", "#332288"),
    "host_vector_seconds": ("host vector work", "#CC6677"),
}


def total(case: Measured, parts: Sequence[str]) -> float:
    return sum(case.counters.get(part, 0) for part in parts)


def contenders(cases: Sequence[Measured]) -> dict[str, Measured]:
    """A mode's payback is against the host at its own thread count, so all are taken at the host's best."""
    threads = min(cases, key=lambda case: (case.variant != "host", case.seconds)).threads
    return fastest_of_each_mode([case for case in cases if case.threads == threads])


def draw_breakdown(result: Result) -> Figure | None:
    result = result.only(SUITE)
    whole, working = list(PARTS), [part for part in PARTS if part != READ]
    if not (rows := subjects([case for case in result.timed if total(case, working) > 0])):
        return None
    bests = [contenders(row.cases) for row in rows]
    heights = [0.27 * len(best) + 0.2 for best in bests]
    figure = mode_figure("Where the time goes", result, sum(heights) + 0.75 * len(rows))
    panels = [figure.add_subplot(place) for place in panel_places(figure, heights, (4, 5))]
    for row, best, left, right in zip(rows, bests, panels[::2], panels[1::2], strict=True):
        cases = list(best.values())
        shares = [f"{case.counters.get(READ, 0) / total(case, whole):.0%} reading" for case in cases]
        draw_bars(left, cases, whole, shares)
        draw_bars(right, cases, working, [payback(case, against_host="host" in best) for case in cases])
        for axes in (left, right) if canvas().stacked else (left,):
            name_lines(axes, [mode + team_text(case) for mode, case in best.items()])
        left.set_title(f"{row.title}, {counted(cases[0].threads, 'thread')}")
        right.set_title(f"Without reading{job_length(cases)}")
    add_legend(figure, [swatch(label, colour) for label, colour in PARTS.values()])
    return figure


def team_text(case: Measured) -> str:
    team = team_size(case)
    return f" ({TUNED if team == TUNED else f'team {team}'})" if team else ""


def job_length(cases: Sequence[Measured]) -> str:
    if not (counts := sorted({int(case.counters["iterations"]) for case in cases if "iterations" in case.counters})):
        return ""
    longest = counted(counts[-1], cases[0].unit)
    return f" ({longest})" if len(counts) == 1 else f" ({counts[0]:,} to {longest})"


def payback(case: Measured, against_host: bool) -> str:
    if "payback_iterations" in case.own:
        return f"pays off after {case.own['payback_iterations']:,}"
    return "never pays off" if against_host and case.variant != "host" else ""


def draw_bars(axes: Axes, cases: Sequence[Measured], parts: Sequence[str], remarks: Sequence[str]) -> None:
    totals = [total(case, parts) for case in cases]
    unit, scale = duration_unit(max(totals))
    for index, part in enumerate(parts):
        label, colour = PARTS[part]
        widths = [total(case, [part]) / scale for case in cases]
        starts = [total(case, parts[:index]) / scale for case in cases]
        axes.barh(range(len(cases)), widths, left=starts, height=0.72, color=colour, label=label)
    for y, (seconds, words) in enumerate(zip(totals, remarks, strict=True)):
        remark(axes, y, ", ".join(filter(None, (duration_text(seconds), words))))
    xlabel = f"Whole job ({unit})" if READ in parts else f"Job without reading ({unit})"
    axes.set(xlabel=xlabel, xlim=(0, max(totals) / scale), yticks=[])
    axes.locator_params(axis="x", nbins=5)
    line_axis(axes, len(cases))


# The time of an iteration at each count of host threads and each team size, a block for each residency mode.

TEAM_GRID_CAPTION = (
    "A cell is the median time of one product or one CG iteration. Shades compare the cells of one block, whose "
    "fastest is bold. A team size is that of the kernel with a thread for each row, and tuned is the automatic plan."
)
GAP = 0.35  # between blocks, in cells
SLOWEST = 2.0
SHADES = ["#EFF6FC", "#D6E6F4", "#B7D4EA", "#89BEDC", "#5BA3D0", "#2F7FBC", "#135FA7", "#08306B"]
DARK = 1.625  # from here the shade needs white text


def lines_of_blocks(cases: Sequence[Measured]) -> list[list[Measured]]:
    """The modes that stand side by side. In print, a mode's block takes two inches before scaling."""
    modes = list(by_mode(cases).values())
    across = int(canvas().width / 2) if canvas().print_width else len(modes)
    return [[case for own in modes[first : first + across] for case in own] for first in range(0, len(modes), across)]


def draw_team_grid(result: Result) -> Figure | None:
    result = result.only(SUITE)
    if not (rows := [row for row in subjects(result.timed) if any(map(team_size, row.cases))]):
        return None
    lines = [(row, cases) for row in rows for cases in lines_of_blocks(row.cases)]
    heights = [0.25 * len({case.threads for case in cases}) for _, cases in lines]
    figure = mode_figure("Host threads and team size", result, sum(heights) + 1.05 * len(lines) + 0.2)
    panels = figure.subplots(len(lines), squeeze=False, height_ratios=heights)[:, 0]
    for (row, cases), axes in zip(lines, panels, strict=True):
        times = [case.seconds for case in row.cases]
        unit, scale = duration_unit(math.sqrt(min(times) * max(times)))  # Keeps both extremes to a few digits.
        axes.set_title(f"{row.title}: time of one {row.cases[0].unit} ({unit})", pad=19)
        draw_blocks(axes, cases, scale)
    thickness = 0.12 / figure.get_figheight()
    shades = panels[0].collections[0]  # Every block has the same.
    bar = figure.colorbar(shades, ax=panels, location="bottom", fraction=2 * thickness, pad=thickness, aspect=40)
    bar.set_ticks([1, 1.25, 1.5, 1.75, SLOWEST], labels=["1×", "1.25×", "1.5×", "1.75×", "2× or more"], size=9)
    bar.set_label("Time over the fastest of its block", size=9.5)
    return figure


def draw_blocks(axes: Axes, cases: Sequence[Measured], scale: float) -> None:
    threads = sorted({case.threads for case in cases})
    ticks: dict[float, str] = {}
    left = 0.0
    for mode, own in by_mode(cases).items():
        teams = sorted(set(map(team_size, own)), key=lambda team: (not team.isdigit(), len(team), team))
        draw_block(axes, own, teams, threads, left, scale)
        axes.annotate(mode, (left + len(teams) / 2, 0), (0, 4), textcoords="offset points", ha="center", size=9)
        ticks |= {left + column + 0.5: team or "none" for column, team in enumerate(teams)}
        left += len(teams) + GAP
    axes.set(xlabel="Team size (threads)", ylabel="Host\nthreads", xlim=(0, left - GAP), ylim=(len(threads), 0))
    axes.set_xticks(list(ticks), list(ticks.values()), size=8.5)
    axes.set_yticks(np.arange(len(threads)) + 0.5, [str(count) for count in threads], size=9)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def draw_block(
    axes: Axes, cases: Sequence[Measured], teams: Sequence[str], threads: Sequence[int], left: float, scale: float
) -> None:
    from matplotlib.colors import ListedColormap

    fastest = min(case.seconds for case in cases)
    ratios = np.full((len(threads), len(teams)), np.nan)
    for case in cases:
        row, column = threads.index(case.threads), teams.index(team_size(case))
        ratios[row, column] = ratio = case.seconds / fastest
        cell = axes.text(left + column + 0.5, row + 0.5, three_digits(case.seconds / scale), size=7.5, in_layout=False)
        cell.set(ha="center", va="center_baseline", weight="bold" if ratio == 1 else "normal")
        cell.set_color("white" if ratio >= DARK else INK)
    edges = left + np.arange(len(teams) + 1), np.arange(len(threads) + 1)
    axes.pcolormesh(*edges, ratios, cmap=ListedColormap(SHADES), vmin=1, vmax=SLOWEST, edgecolor="white", linewidth=0.8)


# Each residency mode under the roof that bounds it: the host's memory, the link or the device's memory.

ROOFLINE_CAPTION = (
    "Each mode is at its best thread count and team size, and a thin line joins it to its own roof. An offload mode "
    "is placed by the bytes that cross the link, and the others by the bytes that they move in memory. A roof is the "
    "best over all thread counts, and for the link that of the faster direction. The host and link roofs are for "
    "data in memory, so a matrix that fits in the CPU's caches can lie above them."
)
MARKERS = {"host": "s", "resident": "o", "pageable": "v", "pinned": "^"}


def place(case: Measured) -> tuple[float, float]:
    return case.flops / (case.counters.get("link_bytes") or case.moved_bytes), case.flops_per_second / 1e9


def named_roofs(ceilings: Ceilings, link: str) -> dict[str, float]:
    roofs = {roof.level: roof.bytes_per_second for roof in ceilings.roofs}
    roofs |= {f"{link}, {kind}": rate for kind, rate in ceilings.link.items()}
    return roofs | ({"host memory": ceilings.host_bytes_per_second} if ceilings.host_bytes_per_second else {})


def own_roof(case: Measured, link: str) -> str:
    if case.counters.get("link_bytes"):
        return f"{link}, {buffers(case).partition('-')[0]}"  # pinned-demoted buffers cross as pinned ones do.
    return "host memory" if case.variant == "host" and link == "link" else case.memory_level or "memory"


def named_roof_look(name: str, rate: float, link: str) -> dict[str, Any]:
    if name.startswith(link):
        look = {"color": LINK_COLOUR, "linestyle": "-" if name.endswith("pinned") else "--"}
    elif name == "host memory":
        look = {"color": colour("host"), "linestyle": "-."}
    else:
        look = {"color": INK, "linestyle": "-"} if name == "memory" else {"color": GREY, "linestyle": ":"}
        name = f"device {name}" if link == "link" else name
    return {**look, "linewidth": 1.3, "label": f"{elided(name)} {three_digits(rate / 1e9)} GB/s"}


def point_look(case: Measured) -> dict[str, Any]:
    marker = MARKERS.get(buffers(case) or case.variant, "P")
    return {"color": colour(case.variant), "marker": marker, "markersize": 9, "markeredgewidth": 0}


def draw_roofline(result: Result) -> Figure | None:
    result = result.only(SUITE)
    cases = [case for case in result.timed if case.flops > 0 and case.moved_bytes > 0]
    if not (panels := subjects(cases)):
        return None
    link = "host copy" if is_host_copy(cases) else "link"
    roofs: dict[str, float] = {}
    for ceilings in result.ceilings.values():
        roofs |= {name: max(rate, roofs.get(name, 0)) for name, rate in named_roofs(ceilings, link).items()}
    figure = mode_figure("Residency roofline", result, 1 + 3.4 * math.ceil(len(panels) / 2))
    for axes, panel in zip(panel_grid(figure, len(panels), 2), panels, strict=True):
        axes.set_title(panel.title + ("" if roofs else " (no roofs were measured)"))
        roofline_panel(axes, fastest_of_each_mode(panel.cases), roofs, link)
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.lines}
    modes = fastest_of_each_mode([case for panel in panels for case in panel.cases])
    keys = [key(mode, **point_look(case)) for mode, case in modes.items()]
    add_legend(figure, [*keys, *(line for label, line in lines.items() if label.endswith(" GB/s"))])
    return figure


def roofline_panel(axes: Axes, best: Mapping[str, Measured], roofs: Mapping[str, float], link: str) -> None:
    xs, ys = map(list, zip(*map(place, best.values()), strict=True))
    for mode, case in best.items():
        x, y = place(case)
        axes.plot(x, y, linestyle="none", zorder=5, label=mode, **point_look(case))
        if rate := roofs.get(own_roof(case, link)):
            ys.append(x * rate / 1e9)
            axes.plot([x, x], [y, ys[-1]], color=colour(case.variant), linewidth=0.8, zorder=4)
    ends = (min(xs) / 2, max(xs) * 2)
    used = {own_roof(case, link) for case in best.values()}
    for name, rate in sorted(roofs.items(), key=lambda roof: -roof[1]):
        if name in used or name == "memory":
            axes.plot(ends, [end * rate / 1e9 for end in ends], **named_roof_look(name, rate, link))
    axes.set(xscale="log", yscale="log", xlim=ends, ylim=(min(ys) / 2, max(ys) * 2), ylabel="Performance (GFLOP/s)")
    axes.set_xlabel(f"Intensity (flop per byte of the {link} if offloaded, else of memory)")
    plain_log_ticks(axes.xaxis)
    plain_log_ticks(axes.yaxis)
    axes.grid()


def notes(case: Measured) -> Iterator[str]:
    if "payback_iterations" in case.own:
        yield f"pays off after {counted(int(case.own['payback_iterations']), 'iteration')}"


SUITE = Suite(
    name="residency",
    result_plots=(
        Plot("breakdown", "Where the time goes", draw_breakdown, BREAKDOWN_CAPTION),
        Plot("team-grid", "Host threads and team size", draw_team_grid, TEAM_GRID_CAPTION),
        Plot("residency-roofline", "Residency roofline", draw_roofline, ROOFLINE_CAPTION),
    ),
    shared_figures=False,  # The device's roofs bound only one of its modes.
    one_machine=True,
    thread_sweep=True,
    colours={"host": "#0072B2", "offload-all": "#CC79A7", "offload-spmv": "#E69F00", "resident": "#009E73"},
    fields={"payback_iterations": count},
    notes=notes,
    launch=lambda case, run: "" if run.multiprocessors and case.variant == "host" else "queued",
)
