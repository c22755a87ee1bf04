"""What a result file holds. Times are in seconds, sizes in bytes, and rates are per second."""

from dataclasses import dataclass
from pathlib import Path

TUNED = "tuned"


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
        return f"{self.machine}; {self.backend}, {self.threads} host thread{'' if self.threads == 1 else 's'}"

    @property
    def failures(self) -> int:
        return sum(case.status not in ("ok", "skipped") for case in self.cases)

    @property
    def measured(self) -> list[Measured]:
        """The timed kernels, without the probes that measure the roofs."""
        return [case for case in self.cases if isinstance(case, Measured) and case.suite != "ceilings"]

    def contests(self) -> list[list[Measured]]:
        """The timed kernels, grouped so that the cases of a group differ in their variant alone."""
        groups: dict[tuple[str, str, Input], list[Measured]] = {}
        for case in self.measured:
            groups.setdefault((case.suite, case.kernel, case.input), []).append(case)
        return list(groups.values())
