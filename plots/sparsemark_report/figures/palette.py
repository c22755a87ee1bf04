"""The colour and the marker of each variant, kernel and roof, which are the same in every figure."""

import itertools
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from ..model import TUNED, Ceilings, Roof
from ..text import printable, three_digits

Looks = Mapping[str, Mapping[str, Any]]  # by variant, the keywords that draw it

INK = "#222222"
GREY = "#666666"
LINK_COLOUR = "#8C564B"

# From the colour-blind-safe palettes of Okabe and Ito, Paul Tol and IBM. Variants of different suites or of different
# makers' GPUs may share a colour. These meet the peers in several suites' figures, and a study names its own.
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
    "cusparse-bsr": "#44AA99",
    "cusparse-graph": "#785EF0",
    "cusparse-graph-sell": "#7F3C8D",
    "cublas": "#332288",
    "hipsparse": "#332288",
    "hipsparse-csr-alg1": "#0072B2",
    "hipsparse-csr-alg2": "#56B4E9",
    "hipsparse-csr-alg3": "#785EF0",
}
SPARE_COLOURS = ("#000000", "#999933", "#004488", "#117733", "#EE8866", "#994455", "#222255")
SPARE_MARKERS = ("*", "d", "p", "h", "<", ">")
VARIANT_MARKERS: tuple[Any, ...] = (
    *"osD^vPX<>ph*d",
    (4, 1, 0),
    (3, 1, 0),
    (6, 1, 0),
    (4, 1, 45),
    (3, 1, 180),
)  # stars last


@cache
def known_looks() -> tuple[dict[str, str], dict[str, str]]:
    """The variants' colours and the kernels' markers, with those of every suite."""
    from ..suites import SUITES  # They import this module.

    colours = COLOURS | {name: own for suite in SUITES.values() for name, own in suite.colours.items()}
    return colours, {name: own for suite in SUITES.values() for name, own in suite.markers.items()}


def by_name(name: str, known: Mapping[str, str], spare: Sequence[str]) -> str:
    """Depends on the name alone, so it is the same in every figure and every report."""
    return known.get(name) or spare[zlib.crc32(printable(name).encode()) % len(spare)]


def colour(variant: str) -> str:
    return by_name(variant, known_looks()[0], SPARE_COLOURS)


def kernel_marker(kernel: str) -> str:
    return by_name(kernel, known_looks()[1], SPARE_MARKERS)


def origin(ceilings: Ceilings, name: str) -> str:
    return " (given)" if name in ceilings.given else ""


def compute_label(ceilings: Ceilings) -> str:
    return f"compute {three_digits((ceilings.flops_per_second or 0) / 1e9)} GFLOP/s{origin(ceilings, 'compute')}"


def roof_look(ceilings: Ceilings, roof: Roof) -> dict[str, Any]:
    """Memory is a solid line, and each cache has its own dashes."""
    label = f"{printable(roof.level)} {three_digits(roof.bytes_per_second / 1e9)} GB/s"
    label += origin(ceilings, roof.level)
    if roof.capacity_bytes is None:
        return {"color": INK, "linewidth": 1.5, "label": label}
    dashes = ("--", ":", "-.")[ceilings.roofs.index(roof) % 3]
    return {"color": GREY, "linewidth": 1.2, "linestyle": dashes, "label": label}


def in_legend_order(variants: Iterable[str]) -> list[str]:
    present, known = set(variants), known_looks()[0]
    return [variant for variant in known if variant in present] + sorted(present - known.keys())


def variant_looks(variants: Iterable[str]) -> dict[str, dict[str, Any]]:
    """In legend order. Shapes differ within a figure, so that no variant is known by its colour alone."""
    shapes = zip(in_legend_order(variants), itertools.cycle(VARIANT_MARKERS))
    return {
        name: {"color": colour(name), "marker": marker, "zorder": 5 if name == TUNED else 4} for name, marker in shapes
    }
