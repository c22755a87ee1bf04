"""The table of figures. A new figure is one module and one line here."""

from collections.abc import Callable
from dataclasses import dataclass

from matplotlib.figure import Figure

from ..model import Run
from . import bandwidth, roofline, speedup


@dataclass(frozen=True)
class Plot:
    name: str  # the stem of its files
    title: str
    draw: Callable[[Run], Figure | None]  # None if the run has nothing to show
    caption: str
    absent: str = ""  # what the page says then; if empty, the page leaves the heading out too


PLOTS = (
    Plot("roofline", "Roofline", roofline.draw, roofline.CAPTION, "No roofs and no arithmetic were measured."),
    Plot("speedup", "Speed-up over peers", speedup.draw, speedup.CAPTION, "No kernel was timed beside a peer."),
    Plot("bandwidth", "Bandwidth", bandwidth.draw, bandwidth.CAPTION, "No bandwidth was measured."),
)
