"""The dense suite: rates on the device, and products from host to host."""

from collections.abc import Sequence

from ..figures.palette import GREY, INK, colour, compute_label, roof_look, variant_looks
from ..figures.style import Axes, Figure, add_legend, fixed_ticks, key, new_figure, panel_grid
from ..groups import grouped
from ..model import GEMM, Ceilings, Measured, Run
from ..text import duration_text, duration_unit, elided, three_digits
from . import Plot, Suite


def side(case: Measured) -> float:
    """Of the square product that does as much arithmetic."""
    return float((case.counters["m"] * case.counters["n"] * case.counters["k"]) ** (1 / 3))


def sized(cases: Sequence[Measured]) -> list[Measured]:
    """The products, smallest first."""
    return sorted((case for case in cases if all(case.counters.get(name, 0) > 0 for name in "mnk")), key=side)


def draw_side_axis(axes: Axes, cases: Sequence[Measured]) -> None:
    low, high = side(cases[0]) / 1.5, side(cases[-1]) * 1.5
    ticks = [2**power for power in range(32) if low <= 2**power <= high]
    axes.set(xscale="log", xlim=(low, high), xlabel="Size (cube root of M·N·K)")
    fixed_ticks(axes.xaxis, ticks[:: 1 + len(ticks) // 9], "{:,}".format)
    axes.grid()


# The rates of the dense kernels on data that stays on the device.

RATES_CAPTION = (
    "Matrices and arrays stay on the device. The compute roof is that of plain multiply-adds in the run's precision, "
    "which a library passes if it uses matrix units. An array operation is counted by the bytes that it must move."
)
MOST_BARS = 16


def draw_rates(run: Run) -> Figure | None:
    cases = run.only(SUITE).measured
    products = sized([case for case in cases if case.operation == GEMM and not case.transfers])
    operations = [case for case in cases if case.operation != GEMM][:MOST_BARS]
    if not products and not operations:
        return None
    figure = new_figure("Dense kernels", run, 5)
    panels = panel_grid(figure, bool(products) + bool(operations), 2)
    if products:
        draw_products(panels[0], products, run.ceilings, "float" in run.form)
        looks = variant_looks(case.variant for case in products)
        add_legend(figure, [key(variant, **look) for variant, look in looks.items()])
    if operations:
        draw_operations(panels[-1], operations, run.ceilings)
    return figure


def draw_products(axes: Axes, cases: Sequence[Measured], ceilings: Ceilings | None, in_float: bool) -> None:
    looks = variant_looks(case.variant for case in cases)
    for variant, own in grouped(cases, lambda case: case.variant).items():
        rates = [case.flops_per_second / 1e9 for case in own]
        axes.plot([side(case) for case in own], rates, linewidth=1.2, label=variant, **looks[variant])
    draw_side_axis(axes, cases)
    if ceilings and ceilings.flops_per_second:
        peak = ceilings.flops_per_second / 1e9
        axes.plot(axes.get_xlim(), [peak, peak], color=INK, label="compute")
        axes.annotate(
            compute_label(ceilings), (axes.get_xlim()[0], peak), xytext=(4, 4), textcoords="offset points", size=9.5
        )
    axes.set(title=f"C = AB in {'float' if in_float else 'double'}", ylabel="Performance (GFLOP/s)")
    axes.set_ylim(0, 1.1 * axes.dataLim.ymax)


def draw_operations(axes: Axes, cases: Sequence[Measured], ceilings: Ceilings | None) -> None:
    rates = [case.moved_bytes_per_second / 1e9 for case in cases]
    bars = axes.barh(range(len(cases)), rates, height=0.6, color=[colour(case.variant) for case in cases])
    behind = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    axes.bar_label(bars, [three_digits(rate) for rate in rates], padding=3, size=9, bbox=behind)
    axes.set_yticks(range(len(cases)), [elided(f"{case.kernel}, {case.input.matrix}") for case in cases])
    levels = {case.memory_level for case in cases}
    roofs = [
        axes.axvline(roof.bytes_per_second / 1e9, **roof_look(ceilings, roof))
        for roof in (ceilings.roofs if ceilings else ())
        if ceilings and roof.level in levels
    ]
    if roofs:
        axes.legend(handles=roofs, loc="lower left", ncols=len(roofs), borderpad=0)
    axes.set(title="Batched array operations", xlabel="Bandwidth (GB/s)", ylim=(len(cases) * 1.1 - 0.4, -0.6))
    axes.set_xlim(0, 1.12 * axes.dataLim.xmax)
    axes.grid(axis="x")


# Products that start and end in the host's memory: where the time goes, and what more devices gain.

TRANSFERS_CAPTION = (
    "Left: the largest product, by its parts, each awaited in turn; an overlapped run has no parts. Right: one "
    "device's time over that of the split. A dashed line is a model, from one device's time on half the rows."
)
PARTS = (
    ("staging_seconds", "staging on the host", "#DDCC77"),
    ("to_device_seconds", "upload", "#0072B2"),
    ("kernel_seconds", "compute", "#D55E00"),
    ("to_host_seconds", "download", "#56B4E9"),
    ("gather_seconds", "gather", "#009E73"),
)
MODELS = (("modelled_gain", "model: two devices", "o"), ("modelled_gain_in_place", "model: without the gather", "s"))


def draw_transfers(run: Run) -> Figure | None:
    cases = sized([case for case in run.only(SUITE).measured if case.transfers])
    if not cases:
        return None
    gains = [case for case in cases if case.counters.keys() & {"gain", "modelled_gain"}]
    figure = new_figure("Dense products from host to host", run, 4.6)
    panels = panel_grid(figure, 2 if gains else 1, 2)
    draw_parts(panels[0], [case for case in cases if case.input == cases[-1].input])
    if gains:
        draw_gains(panels[1], gains)
    add_legend(figure, panels[0].get_legend_handles_labels()[0])
    return figure


def draw_parts(axes: Axes, cases: Sequence[Measured]) -> None:
    unit, scale = duration_unit(max(case.seconds for case in cases))
    ends = [0.0] * len(cases)
    wholes = [0 if "kernel_seconds" in case.counters else case.seconds for case in cases]
    stacks = [([case.counters.get(name, 0) for case in cases], label, shade) for name, label, shade in PARTS]
    for seconds, label, shade in (*stacks, (wholes, "all at once", GREY)):
        if any(seconds):
            widths = [part / scale for part in seconds]
            axes.barh(range(len(cases)), widths, left=ends, height=0.6, color=shade, label=label)
            ends = [end + width for end, width in zip(ends, widths, strict=True)]
    for y, (case, end) in enumerate(zip(cases, ends, strict=True)):
        axes.annotate(duration_text(case.seconds), (end, y), (4, 0), textcoords="offset points", va="center", size=9)
    names = [f"streamed, {case.variant}" if case.kernel == "gemm-stream" else case.variant for case in cases]
    axes.set_yticks(range(len(cases)), [elided(name) for name in names])
    axes.set(xlabel=f"Time ({unit})", xlim=(0, 1.18 * max(ends)), ylim=(len(cases) - 0.4, -0.6))
    axes.set_title(elided(cases[0].input.matrix))
    axes.grid(axis="x")


def draw_gains(axes: Axes, cases: Sequence[Measured]) -> None:
    def line(own: Sequence[Measured], name: str, label: str, marker: str, dashes: str) -> None:
        if own := [case for case in own if name in case.counters]:
            gains = [case.counters[name] for case in own]
            axes.plot([side(case) for case in own], gains, linestyle=dashes, marker=marker, label=label)

    for name, label, marker in MODELS:
        line(cases, name, label, marker, "--")
    for variant, own in grouped(cases, lambda case: case.variant).items():
        shared = own[0].counters.get("devices", 0) < own[0].counters.get("ranks", 0)
        line(own, "gain", f"{elided(variant)} shares{', on a shared device' if shared else ''}", "D", "-")
    axes.legend(loc="lower right")
    axes.axhline(1, color=INK, linewidth=1.1)
    draw_side_axis(axes, cases)
    axes.set(title="Gain over one device", ylabel="Speed-up (×)", ylim=(0, 1.1 * max(2, axes.dataLim.ymax)))


SUITE = Suite(
    name="dense",
    run_plots=(
        Plot("dense", "Dense products and array operations", draw_rates, RATES_CAPTION),
        Plot("dense-transfers", "Dense products from host to host", draw_transfers, TRANSFERS_CAPTION),
    ),
    markers={"gemm": "h", "add": "<", "scale": ">", "normalise": "d"},
)
