"""What a result file holds. Times are in seconds, sizes in bytes, and rates are per second."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from .groups import grouped
from .text import counted

if TYPE_CHECKING:
    from .suites import Suite

TUNED = "tuned"
MEMORY = "memory"
# What one timed unit is. A probe measures a roof.
PRODUCT, ITERATION, SOLUTION, GEMM, PROBE, CALL = "product", "iteration", "solution", "gemm", "probe", "call"
# Settings that change the problem, with their defaults.
FORMS = {"precision": "double", "reorder": "none"}


@dataclass(frozen=True)
class Input:
    """A matrix's SPEC, or else a size."""

    matrix: str
    size: int | None
    tiled: bool


@dataclass(frozen=True)
class Case:
    suite: "Suite"
    kernel: str
    variant: str
    peer: bool
    input: Input
    threads: int
    parameters: Mapping[str, str]
    status: str
    message: str
    entries: int | None
    fingerprint: str
    plan: str
    gains_from: str  # symmetry or repeated values, if its layout gains from either
    shape: tuple[int, int] | None  # rows and columns
    operation: str
    preconditioner: str  # of an iteration or a solution
    transfers: bool  # its time includes copies between host and device
    baseline: bool  # the serial code that its suite's other variants are held against

    @property
    def unit(self) -> str:
        """What its time is that of, for a sentence."""
        return self.suite.unit or (self.operation if self.operation in (PRODUCT, ITERATION, SOLUTION) else CALL)

    @property
    def task(self) -> str:
        """The kernel, and whatever else must be equal before two variants' times may be compared."""
        words = [value if name in FORMS else f"{name}={value}" for name, value in sorted(self.parameters.items())]
        return f"{self.kernel} ({', '.join(words)})" if words else self.kernel


@dataclass(frozen=True)
class Measured(Case):
    """A case that was verified and timed. `seconds` is the median of `samples`, and the program derived the rest."""

    seconds: float
    samples: tuple[float, ...]
    spread: float
    flops: float
    effective_bytes: float
    moved_bytes: float
    flops_per_second: float
    bytes_per_second: float
    moved_bytes_per_second: float
    working_set_bytes: float
    setup_seconds: float
    memory_level: str
    roof_share: float | None
    compute_share: float | None  # only if it is above `roof_share`
    roof_note: str
    best_peer: str
    speedup: float | None  # over the best peer
    speedups: Mapping[str, float]  # over each peer
    payback_calls: float | None
    counters: Mapping[str, float]
    own: Mapping[str, float]  # those of `Suite.fields` that its row has
    processes: tuple[int, ...]  # the one that took each sample
    residuals: tuple[tuple[float, float], ...]  # CG's iteration and relative residual
    kernel_seconds: Mapping[str, float]  # the parts of one CG iteration
    series: Mapping[str, tuple[float, ...]]
    joules: float | None
    energy_parts: tuple[str, ...]  # what the joules include: gpu, cpu or dram

    @property
    def includes_setup(self) -> bool:
        return "setup_seconds" in self.counters

    @property
    def iterations(self) -> int | None:
        """Of a whole solve."""
        iterations = self.counters.get("iterations") if self.operation == SOLUTION else None
        return None if iterations is None else int(iterations)

    @property
    def share(self) -> float | None:
        """Of the roof that it comes nearest."""
        return self.compute_share or self.roof_share

    @property
    def roof(self) -> str:
        return "compute" if self.compute_share else self.memory_level

    @property
    def in_cache(self) -> bool:
        return self.memory_level not in ("", MEMORY)


@dataclass(frozen=True)
class Roof:
    level: str
    capacity_bytes: float | None
    bytes_per_second: float


@dataclass(frozen=True)
class Ceilings:
    roofs: tuple[Roof, ...]  # nearest first
    flops_per_second: float | None  # in float, if the run has dense products in float
    curve: tuple[tuple[float, float], ...]  # working set and best bandwidth
    host_bytes_per_second: float | None  # only beside a GPU, whose roofs the others are
    link: Mapping[str, float]  # by kind of host buffer, in the faster direction
    launch_seconds: Mapping[str, float] = field(default_factory=dict)  # queued and awaited
    given: frozenset[str] = frozenset()  # the names of those that --ceilings gave


@dataclass(frozen=True)
class Pattern:
    """Where a matrix's entries lie."""

    thumbnail: tuple[str, ...]  # a digit a cell: 0 is empty, and 1 to 9 a logarithmic scale of its entries
    row_lengths: tuple[tuple[int, int, int], ...]  # the shortest length of a bin, its longest, and its rows


@dataclass(frozen=True)
class Run:
    """One result file at one thread count."""

    path: Path
    label: str
    machine: str
    device: str  # the GPU, or the processor and its cores
    backend: str
    threads: int
    complete: bool
    command: str
    facts: tuple[tuple[str, str], ...]
    ceilings: Ceilings | None
    cases: tuple[Case, ...]
    date: str
    form: tuple[str, ...]  # such as float, rcm or 4 ranks
    cold: bool
    filtered: bool  # by --variant, or by the report's own options
    suite_options: Mapping[str, str]
    multiprocessors: int | None  # of the GPU, if the kernels ran on one
    caches: Mapping[str, float]  # the bytes that the kernels can use at each level, nearest first
    patterns: Mapping[str, Pattern]  # by fingerprint

    @property
    def hardware(self) -> str:
        return f"{self.machine}; {self.backend}"

    @property
    def platform(self) -> str:
        return f"{self.label}: {self.hardware}" if self.label else self.hardware

    @property
    def title(self) -> str:
        return ", ".join((self.platform, counted(self.threads, "host thread"), *self.form))

    @property
    def short_title(self) -> str:
        threads = () if self.multiprocessors else (counted(self.threads, "thread"),)
        return ", ".join((self.label or self.device, *threads, *self.form))

    @property
    def failures(self) -> int:
        return sum(case.status not in ("ok", "skipped") for case in self.cases)

    @property
    def measured(self) -> list[Measured]:
        """The timed kernels, without the probes that measure the roofs and the modes that these roofs do not bound."""
        timed = (case for case in self.cases if isinstance(case, Measured))
        return [case for case in timed if case.operation != PROBE and case.suite.shared_figures]

    def contests(self) -> list[list[Measured]]:
        """The timed kernels, grouped so that the cases of a group differ in their variant alone."""
        return list(grouped(self.measured, lambda case: (case.suite, case.task, case.input)).values())

    def only(self, suite: "Suite") -> "Run":
        return replace(self, cases=tuple(case for case in self.cases if case.suite is suite))


@dataclass(frozen=True)
class Finding:
    """A suite's answer for one matrix, in words."""

    suite: str
    matrix: str
    text: str


@dataclass(frozen=True)
class Result:
    """One result file. It has at least one run, and the fewest threads come first."""

    path: Path
    runs: tuple[Run, ...]
    findings: tuple[Finding, ...]

    @property
    def title(self) -> str:
        return ", ".join((self.runs[0].platform, *self.runs[0].form))

    @property
    def short_title(self) -> str:
        return ", ".join((self.runs[0].label or self.runs[0].device, *self.runs[0].form))

    @property
    def complete(self) -> bool:
        return self.runs[0].complete

    @property
    def failures(self) -> int:
        return sum(run.failures for run in self.runs)

    @property
    def timed(self) -> list[Measured]:
        return [case for run in self.runs for case in run.cases if isinstance(case, Measured)]

    @property
    def ceilings(self) -> dict[int, Ceilings]:
        return {run.threads: run.ceilings for run in self.runs if run.ceilings}

    def only(self, suite: "Suite") -> "Result":
        return replace(self, runs=tuple(run.only(suite) for run in self.runs))
