"""What the report knows of each suite. A module here describes one as its `SUITE`, and no other code names it.

The tables read the descriptors too, so a module leaves importing matplotlib to `figures.style`, or does it as it draws.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Generic, TypeVar

from ..fields import Json
from ..figures.style import Figure
from ..model import Measured, Result, Run

# In the order of their figures on the page.
NAMES = (
    "ceilings",
    "spmv",
    "spmm",
    "vector",
    "cg",
    "solve",
    "dense",
    "schedule",
    "residency",
    "mesh",
    "distributed",
    "coschedule",
)

Source = TypeVar("Source")


@dataclass(frozen=True)
class Plot(Generic[Source]):
    name: str  # the stem of its files
    title: str
    draw: Callable[[Source], Figure | None]  # None if there is nothing to show
    caption: str
    absent: str = ""  # what the page says then; if empty, the page leaves the heading out too


@dataclass(frozen=True, kw_only=True, eq=False)
class Suite:
    """The defaults are those of a suite that has no module."""

    name: str
    run_plots: tuple[Plot[Run], ...] = ()  # drawn for one thread count
    result_plots: tuple[Plot[Result], ...] = ()  # drawn once a file, across its thread counts
    shared_figures: bool = True  # its rows go on the roofline and among the speed-ups
    enlarged: bool = False  # and on the roofline's second panel
    one_machine: bool = False  # its variants are ways to use one machine, with no counterparts on another
    verdicts: bool = True  # its variants are rivals, of which the findings name the best
    thread_sweep: bool = False  # that best is over every thread count and setting
    unit: str = ""  # its own word for what a row times, in place of the operation
    colours: Mapping[str, str] = field(default_factory=dict)  # of its own variants, in legend order
    markers: Mapping[str, str] = field(default_factory=dict)  # of its kernels
    # The fields that only its rows have, each with its reader. They go in `Measured.own` and in the CSV.
    fields: Mapping[str, Callable[[Json, str], float | None]] = field(default_factory=dict)
    notes: Callable[[Measured], Iterable[str]] = lambda case: ()  # for the table of cases
    # Words for those of a run's options that change its problems, which then join only with problems posed alike.
    posed: Callable[[Mapping[str, str]], Iterable[str]] = lambda options: ()
    # The measured launch that a case pays for: queued, awaited, or "" for neither.
    launch: Callable[[Measured, Run], str] = lambda case, run: "queued"


SUITES: dict[str, Suite] = {name: import_module(f".{name}", __name__).SUITE for name in NAMES}


@cache
def suite_named(name: str) -> Suite:
    return SUITES.get(name) or Suite(name=name)
