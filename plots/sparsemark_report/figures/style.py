"""What all figures share: colours, markers, axes and file types."""

import io
import itertools
import math
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from ..labels import elided
from ..model import TUNED, Ceilings, Result, Roof, Run
from ..text import printable, three_digits

INK = "#222222"
GREY = "#666666"
LINK_COLOUR = "#8C564B"
WIDTH = 12.0  # inches

# From the colour-blind-safe palettes of Okabe and Ito, Paul Tol and IBM. Variants of different suites or of different
# makers' GPUs may share a colour.
COLOURS = {
    TUNED: "#D55E00",
    "csr-row": "#BBBBBB",
    "csr-vector": "#DDCC77",
    "csr-merge": "#777777",
    "sliced": "#FFB000",
    "naive": "#BBBBBB",
    "tiled-8": "#DDCC77",
    "tiled-16": "#FFB000",
    "tiled-32": "#777777",
    "textbook": "#CC79A7",
    "kokkos-kernels": "#009E73",
    "kokkos-kernels-merge": "#225522",
    "mkl": "#648FFF",
    "cusparse-csr-alg1": "#0072B2",
    "cusparse-csr-alg2": "#56B4E9",
    "cusparse-sell": "#882255",
    "cusparse-graph": "#785EF0",
    "cusparse-graph-sell": "#7F3C8D",
    "cublas": "#332288",
    "hipsparse": "#332288",
    "hipsparse-csr-alg1": "#0072B2",
    "hipsparse-csr-alg2": "#56B4E9",
    "hipsparse-csr-alg3": "#785EF0",
    "single-reduction": "#FFB000",
    "petsc-aij": "#0072B2",
    "petsc-sell": "#56B4E9",
    "petsc-single-reduction": "#009E73",
    "static": "#332288",
    "dynamic": "#E69F00",
    "guided": "#44AA99",
    "nnz-balanced": "#882255",
    "merge": "#56B4E9",
    "serial-unoptimised": "#C4A484",
    "serial-scalar": "#8C564B",
    "serial-vectorised": "#808000",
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
    "host": "#0072B2",
    "offload-all": "#CC79A7",
    "offload-spmv": "#E69F00",
    "resident": "#009E73",
}
SPARE_COLOURS = ("#000000", "#999933", "#004488", "#117733", "#EE8866", "#994455", "#222255")
KERNEL_MARKERS = {
    "spmv": "o",
    "dot": "^",
    "axpy": "v",
    "cg": "s",
    "cg-jacobi": "D",
    "cg-solve": "P",
    "cg-jacobi-solve": "X",
    "gemm": "h",
    "add": "<",
    "scale": ">",
    "normalise": "d",
}
SPARE_MARKERS = ("*", "d", "p", "h", "<", ">")
VARIANT_MARKERS = "osD^vPX<>ph*d"

# Leaving the date out makes the same result give the same files.
FILE_TYPES: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}

SETTINGS = {
    "text.parse_math": False,
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "grid.color": "#EAEAEA",
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    "savefig.dpi": 150,
    "svg.fonttype": "none",
    "svg.hashsalt": "sparsemark",
    "pdf.fonttype": 42,
}


@contextmanager
def house_style() -> Iterator[None]:
    """Figures are drawn and saved inside this, so that users' text is never mathtext and no matplotlibrc applies."""
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The SVG keeps the text, for the browser's fonts.
        yield


def by_name(name: str, known: Mapping[str, str], spare: Sequence[str]) -> str:
    """Depends on the name alone, so it is the same in every figure and every report."""
    return known.get(name) or spare[zlib.crc32(printable(name).encode()) % len(spare)]


def colour(variant: str) -> str:
    return by_name(variant, COLOURS, SPARE_COLOURS)


def kernel_marker(kernel: str) -> str:
    return by_name(kernel, KERNEL_MARKERS, SPARE_MARKERS)


def origin(ceilings: Ceilings, name: str) -> str:
    return " (given)" if name in ceilings.given else ""


def roof_look(ceilings: Ceilings, roof: Roof) -> dict[str, Any]:
    """Memory is a solid line, and each cache has its own dashes."""
    label = f"{printable(roof.level)} {three_digits(roof.bytes_per_second / 1e9)} GB/s"
    label += origin(ceilings, roof.level)
    if roof.capacity_bytes is None:
        return {"color": INK, "linewidth": 1.5, "label": label}
    dashes = ("--", ":", "-.")[ceilings.roofs.index(roof) % 3]
    return {"color": GREY, "linewidth": 1.2, "linestyle": dashes, "label": label}


def in_legend_order(variants: Iterable[str]) -> list[str]:
    present = set(variants)
    return [variant for variant in COLOURS if variant in present] + sorted(present - COLOURS.keys())


def variant_looks(variants: Iterable[str]) -> dict[str, dict[str, Any]]:
    """In legend order. Shapes differ within a figure, so that no variant is known by its colour alone."""
    shapes = zip(in_legend_order(variants), itertools.cycle(VARIANT_MARKERS))
    return {
        name: {"color": colour(name), "marker": marker, "zorder": 5 if name == TUNED else 4} for name, marker in shapes
    }


def key(label: str, **look: Any) -> Line2D:
    """A legend entry."""
    return Line2D([], [], **{"linestyle": "none", "markersize": 7, **look}, label=elided(printable(label)))


def titled_figure(lines: Sequence[str], height: float) -> Figure:
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    figure.suptitle("\n".join(lines), x=0.008, ha="left", weight="bold", size=min(12, 1250 / max(map(len, lines))))
    return figure


def new_figure(title: str, run: Run | Result, height: float, notes: Sequence[str] = ()) -> Figure:
    heading = f"{title}: {elided(printable(run.title), 96)}"
    # A figure travels without its page, so it says itself what it lacks.
    heading += "" if run.complete else " (unfinished run)"
    heading += f" ({run.failures} failed, not shown)" if run.failures else ""
    return titled_figure([heading, *notes], height)


def panel_grid(figure: Figure, count: int, most_columns: int) -> list[Axes]:
    """Exactly so many panels, row by row."""
    columns = min(count, most_columns)
    grid = figure.add_gridspec(math.ceil(count / columns), columns)
    return [figure.add_subplot(grid[divmod(place, columns)]) for place in range(count)]


def add_legend(figure: Figure, keys: Sequence[Artist]) -> None:
    longest = max(len(str(entry.get_label())) for entry in keys)
    rows = -(-len(keys) // (175 // (longest + 6)))
    columns = -(-len(keys) // rows)
    figure.legend(handles=keys, loc="outside lower center", ncols=columns, handletextpad=0.4, columnspacing=1.4)


def plain_log_ticks(axis: Axis, spelled: Callable[[float], str] = "{:,g}".format, dense_below: float = 2000) -> None:
    """Ordinary numbers on a logarithmic axis whose limits are set. A short range has ticks at 2 and 5 too."""
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < dense_below else (1,)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: spelled(value)))
    axis.set_minor_locator(NullLocator())


def render(figure: Figure, kinds: Iterable[str]) -> dict[str, bytes]:
    """The content of its file of each type."""
    # Laying out takes longer than drawing, so it is done once for all file types.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    files = {kind: io.BytesIO() for kind in kinds}
    for kind, file in files.items():
        figure.savefig(file, format=kind, metadata=FILE_TYPES[kind])
    return {kind: file.getvalue() for kind, file in files.items()}
