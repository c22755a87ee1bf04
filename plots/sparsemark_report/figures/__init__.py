"""The tables of figures. A new figure is one module and one line here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from matplotlib.figure import Figure

from ..model import Result, Run
from . import bandwidth, breakdown, imbalance, residency_roofline, roofline, scaling, speedup, team_grid

Source = TypeVar("Source", Run, Result)


@dataclass(frozen=True)
class Plot(Generic[Source]):
    name: str  # the stem of its files
    title: str
    draw: Callable[[Source], Figure | None]  # None if there is nothing to show
    caption: str
    absent: str = ""  # what the page says then; if empty, the page leaves the heading out too


# Drawn for one thread count.
RUN_PLOTS: tuple[Plot[Run], ...] = (
    Plot("roofline", "Roofline", roofline.draw, roofline.CAPTION, "No roofs and no arithmetic were measured."),
    Plot("speedup", "Speed-up over peers", speedup.draw, speedup.CAPTION, "No kernel was timed beside a peer."),
    Plot("bandwidth", "Bandwidth", bandwidth.draw, bandwidth.CAPTION, "No bandwidth was measured."),
)

# Drawn once a file, across its thread counts.
RESULT_PLOTS: tuple[Plot[Result], ...] = (
    Plot("scaling", "Scaling", scaling.draw, scaling.CAPTION),
    Plot("imbalance", "Load imbalance", imbalance.draw, imbalance.CAPTION),
    Plot("breakdown", "Where the time goes", breakdown.draw, breakdown.CAPTION),
    Plot("team-grid", "Host threads and team size", team_grid.draw, team_grid.CAPTION),
    Plot("residency-roofline", "Residency roofline", residency_roofline.draw, residency_roofline.CAPTION),
)
