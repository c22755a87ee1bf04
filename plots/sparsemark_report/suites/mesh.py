"""The mesh suite: its strategies, their ablations and the coloured blocks. Each numbering of a mesh stands apart."""

import math
from collections.abc import Callable, Sequence

from ..figures.palette import GREY, variant_looks
from ..figures.points import MOST_LINES, draw_dots, name_lines
from ..figures.style import Axes, Figure, add_legend, canvas, integer_ticks, key, new_figure, panel_grid, swatch
from ..groups import grouped
from ..model import Measured, Run
from ..text import elided, short_labels
from . import Plot, Suite

METHOD = "diagonal-colour"


def by_mesh(run: Run) -> dict[str, list[Measured]]:
    cases = run.only(SUITE).measured
    labels = short_labels(case.input for case in cases)
    return grouped(cases, lambda case: labels[case.input] + (", RCM" if "reorder" in case.parameters else ""))


# Each strategy's speed-up over the serial loop, and what each ablation leaves of diagonal colouring's speed.

STRATEGIES_CAPTION = (
    "The serial loop runs on one host core, in a GPU build too, on the same numbering as the strategy. csr is the "
    "tuned product on a copy in CSR form, for reference."
)
ABLATIONS_CAPTION = (
    "Left of the line, the method gains from the choice that the ablation drops: the size of its blocks, or the "
    "diagonals that it keeps."
)
ABLATIONS = ("diagonal-fixed-block", "diagonal-first-100")
MESH_HEIGHT = 0.42  # inches


def ratios(cases: Sequence[Measured], baseline: str, shown: Callable[[str], bool]) -> dict[str, float]:
    times = {case.variant: case.seconds for case in cases}
    if baseline not in times:
        return {}
    return {name: times[baseline] / time for name, time in times.items() if name != baseline and shown(name)}


def draw_ratios(run: Run, title: str, baseline: str, shown: Callable[[str], bool]) -> Figure | None:
    found = {
        (kernel, mesh): line
        for mesh, cases in by_mesh(run).items()
        for kernel, own in grouped(cases, lambda case: case.kernel).items()
        if (line := ratios(own, baseline, shown))
    }
    if not found:
        return None
    kernels, meshes = (list(dict.fromkeys(names)) for names in zip(*found, strict=True))
    notes = [f"The first {MOST_LINES} meshes; the table has them all"] if len(meshes) > MOST_LINES else []
    meshes = meshes[:MOST_LINES]
    looks = variant_looks(name for line in found.values() for name in line)
    figure = new_figure(title, run, 1.7 + MESH_HEIGHT * len(meshes), notes)
    for axes, kernel in zip(panel_grid(figure, len(kernels), len(kernels)), kernels, strict=True):
        # The baseline is not drawn as a point, but keeps its line within the axis.
        draw_dots(axes, [{**found.get((kernel, mesh), {}), baseline: 1} for mesh in meshes], looks, "{:g}".format)
        axes.axvline(1, color=GREY, linewidth=1)
        axes.set(title=elided(kernel), xlabel=f"Speed over {baseline} (×)")
    for axes in figure.axes if canvas().stacked else figure.axes[:1]:
        name_lines(axes, meshes)
    add_legend(figure, [key(variant, **look) for variant, look in looks.items()])
    return figure


def draw_strategies(run: Run) -> Figure | None:
    return draw_ratios(run, "Mesh strategies", "serial", lambda name: name not in ABLATIONS)


def draw_ablations(run: Run) -> Figure | None:
    return draw_ratios(run, "Ablations", METHOD, lambda name: name in ABLATIONS)


# The blocks of diagonal colouring, coloured by the phase in which they run.

BLOCKS_CAPTION = (
    "Up to 64 ranges from the middle of each mesh. Blocks of one diagonal and one colour run together, and share no "
    "cell. A square's area goes with its faces, down to a least size."
)
MOST_MESHES = 12
COLUMNS = 3
ROW_HEIGHT = 4.3  # inches
SERIES = ("block_row", "block_column", "block_faces", "block_phase")
# Each is lighter than the one before, since the blocks are too small to hatch.
PHASE_COLOURS = {
    "main diagonal": "#332288",
    "a diagonal's first phase": "#D55E00",
    "its second phase": "#56B4E9",
    "remainder": "#D0D0D0",
}

Block = tuple[float, float, float, float]  # as SERIES


def blocks_of(case: Measured) -> list[Block]:
    rows, columns, faces, phases = (case.series.get(name, ()) for name in SERIES)
    return [block for block in zip(rows, columns, faces, phases, strict=False) if block[2] > 0]


def kind(block: Block) -> str:
    row, column, _, phase = block
    main, first, second, remainder = PHASE_COLOURS
    if phase == 0:
        return remainder
    return main if row == column else second if row // (column - row) % 2 else first


def blocks_panel(axes: Axes, mesh: str, case: Measured) -> None:
    blocks = blocks_of(case)
    most = max(block[2] for block in blocks)
    for name, colour in PHASE_COLOURS.items():
        xs: list[float] = []
        ys: list[float] = []
        for row, column, faces, _ in (block for block in blocks if kind(block) == name):
            half = max(0.18, 0.5 * math.sqrt(faces / most))
            xs += [column - half, column + half, column + half, column - half, math.nan]
            ys += [row - half, row - half, row + half, row + half, math.nan]
        axes.fill(xs, ys, color=colour, linewidth=0, label=name)
    low, high = min(block[0] for block in blocks) - 0.5, max(block[1] for block in blocks) + 0.5
    axes.set(xlim=(low, high), ylim=(high, low), aspect="equal", xlabel="Neighbour (range)", ylabel="Owner (range)")
    for axis in (axes.xaxis, axes.yaxis):
        integer_ticks(axis, 5, min_n_ticks=1)
    size, order, rest = (case.counters.get(name, 0) for name in ("block_size", "order", "remainder_share"))
    axes.set_title(f"{mesh}\n{size:,.0f} cells a range, order {order:.0f}, remainder {rest:.1%}", size=9.5)


def draw_blocks(run: Run) -> Figure | None:
    plans = {
        mesh: case for mesh, own in by_mesh(run).items() for case in own if case.variant == METHOD and blocks_of(case)
    }
    if not plans:
        return None
    notes = [f"The first {MOST_MESHES} of {len(plans)} meshes"] if len(plans) > MOST_MESHES else []
    count = min(len(plans), MOST_MESHES)
    figure = new_figure("Coloured blocks", run, 0.9 + ROW_HEIGHT * math.ceil(count / COLUMNS), notes)
    for axes, (mesh, case) in zip(panel_grid(figure, count, COLUMNS), plans.items(), strict=False):
        blocks_panel(axes, mesh, case)
    add_legend(figure, [swatch(name, colour) for name, colour in PHASE_COLOURS.items()])
    return figure


SUITE = Suite(
    name="mesh",
    run_plots=(
        Plot("mesh-speedup", "Mesh strategies", draw_strategies, STRATEGIES_CAPTION),
        Plot("mesh-ablation", "Ablations of diagonal colouring", draw_ablations, ABLATIONS_CAPTION),
        Plot("mesh-blocks", "Coloured blocks", draw_blocks, BLOCKS_CAPTION),
    ),
    colours={
        "serial": "#8C564B",
        "atomic": "#332288",
        "scatter-view": "#56B4E9",
        "edge-colour": "#DDCC77",
        "gather": "#009E73",
        "diagonal-colour": "#D55E00",
        "diagonal-fixed-block": "#FFB000",
        "diagonal-first-100": "#882255",
        "partition": "#CC79A7",
        "csr": "#222222",
    },
)
