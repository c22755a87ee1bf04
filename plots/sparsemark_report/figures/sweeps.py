"""What the figures that span a file's thread counts share: a row of panels for each matrix."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..labels import elided, short_labels
from ..model import Measured, Result
from ..text import printable
from .style import SPARE_MARKERS, by_name, colour, in_legend_order, new_figure

MOST_MATRICES = 8
HOST_COPY = "No GPU: the link is a copy between host buffers"
POLICY_MARKERS = {"static": "s", "dynamic": "^", "guided": "v", "nnz-balanced": "o", "merge": "x"}


@dataclass(frozen=True)
class Subject:
    """One kernel on one matrix, at every thread count."""

    title: str
    cases: list[Measured]  # the fewest threads first


def subjects(cases: Sequence[Measured]) -> list[Subject]:
    """Those of the first MOST_MATRICES matrices. A title names the kernel unless all are SpMV."""
    labels = short_labels(list(dict.fromkeys(case.input for case in cases))[:MOST_MATRICES])
    kernels = dict.fromkeys(case.kernel for case in cases)
    return [
        Subject(label if list(kernels) == ["spmv"] else f"{label}, {elided(printable(kernel))}", own)
        for source, label in labels.items()
        for kernel in kernels
        if (own := [case for case in cases if case.input == source and case.kernel == kernel])
    ]


def sweep_figure(title: str, result: Result, height: float) -> Figure:
    """`height` is that of the panels. Room is added for the heading and the legend."""
    notes = [HOST_COPY] if any(case.parameters.get("link") == "host-copy" for case in result.timed) else []
    if (matrices := len({case.input for case in result.timed})) > MOST_MATRICES:
        notes.append(f"The first {MOST_MATRICES} of {matrices} matrices; the tables have them all")
    return new_figure(title, result, height + 0.9 + 0.2 * len(notes), notes)


def by_variant(cases: Sequence[Measured]) -> dict[str, list[Measured]]:
    variants = in_legend_order(case.variant for case in cases)
    return {variant: [case for case in cases if case.variant == variant] for variant in variants}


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
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 4, 8, 10]))
    axes.grid()
