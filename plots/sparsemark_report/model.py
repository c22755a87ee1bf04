"""What a result file holds. Times are in seconds, sizes in bytes, and rates are per second."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from .text import counted

TUNED = "tuned"
SCHEDULE = "schedule"
RESIDENCY = "residency"


@dataclass(frozen=True)
class Input:
    """A matrix's SPEC, or else a size."""

    matrix: str
    size: int | None
    tiled: bool


@dataclass(frozen=True)
class Case:
    suite: str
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


@dataclass(frozen=True)
class Measured(Case):
    """A case that was verified and timed. `seconds` is the median of `samples`, and the rates follow from it."""

    seconds: float
    samples: tuple[float, ...]
    spread: float
    flops: float
    effective_bytes: float
    moved_bytes: float
    working_set_bytes: float
    setup_seconds: float
    memory_level: str
    roof_share: float | None
    roof_note: str
    best_peer: str
    speedup: float | None
    payback_calls: float | None
    counters: Mapping[str, float]
    parallel_speedup: float | None
    parallel_efficiency: float | None
    saturation_threads: int | None
    payback_iterations: int | None

    @property
    def in_cache(self) -> bool:
        return self.memory_level not in ("", "memory")


@dataclass(frozen=True)
class Roof:
    level: str
    capacity_bytes: float | None
    bytes_per_second: float


@dataclass(frozen=True)
class Ceilings:
    roofs: tuple[Roof, ...]  # nearest first
    flops_per_second: float | None
    curve: tuple[tuple[float, float], ...]  # working set and best bandwidth
    host_bytes_per_second: float | None  # only beside a GPU, whose roofs the others are
    link: Mapping[str, float]  # by kind of host buffer, in the faster direction


@dataclass(frozen=True)
class Run:
    """One result file at one thread count."""

    path: Path
    machine: str
    backend: str
    threads: int
    complete: bool
    command: str
    facts: tuple[tuple[str, str], ...]
    ceilings: Ceilings | None
    cases: tuple[Case, ...]

    @property
    def title(self) -> str:
        return f"{self.machine}; {self.backend}, {counted(self.threads, 'host thread')}"

    @property
    def failures(self) -> int:
        return sum(case.status not in ("ok", "skipped") for case in self.cases)

    @property
    def measured(self) -> list[Measured]:
        """The timed kernels, without the probes that measure the roofs and the modes that these roofs do not bound."""
        return [case for case in self.cases if isinstance(case, Measured) and case.suite not in ("ceilings", RESIDENCY)]

    def contests(self) -> list[list[Measured]]:
        """The timed kernels, grouped so that the cases of a group differ in their variant alone."""
        groups: dict[tuple[object, ...], list[Measured]] = {}
        for case in self.measured:
            groups.setdefault((case.suite, case.kernel, case.input, *sorted(case.parameters.items())), []).append(case)
        return list(groups.values())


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
        return f"{self.runs[0].machine}; {self.runs[0].backend}"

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

    def only(self, suite: str) -> "Result":
        runs = (replace(run, cases=tuple(case for case in run.cases if case.suite == suite)) for run in self.runs)
        return replace(self, runs=tuple(runs))
