"""The vector suite: throughput against length."""

from ..figures.panels import size_figure
from ..figures.style import Figure
from ..model import Run
from . import Plot, Suite

CAPTION = "Short vectors measure the launch, middling ones a cache, and long ones the memory."


def draw(run: Run) -> Figure | None:
    vectors = run.only(SUITE)
    return size_figure("Vector throughput", vectors, lambda case: case.input.size, "Length (elements)", joined=True)


SUITE = Suite(
    name="vector",
    run_plots=(Plot("vector", "Vector throughput against size", draw, CAPTION),),
    markers={"dot": "^", "axpy": "v"},
    launch=lambda case, run: "awaited" if case.kernel == "dot" else "queued",  # The host waits for a sum.
)
