"""Which machine is faster, on the problems that both ran: by how much, why, from what size, and at what energy."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from importlib.resources import files
from statistics import geometric_mean

from .groups import grouped
from .model import ITERATION, PRODUCT, SOLUTION, Measured, Run
from .portability import join, platform_letters
from .speedups import is_tie, leaders
from .text import short_labels

# The kinds of task, with those that most readers came for first.
TIME_TO_SOLUTION, ONE_PRODUCT, ONE_ITERATION, SOLVE_ALONE, OTHER = range(5)
REFERENCE = "reference.json"


@dataclass(frozen=True)
class Timing:
    """A machine's best on one problem."""

    task: str
    kind: int
    fingerprint: str
    label: str
    entries: int
    variant: str
    seconds: float
    samples: Sequence[float]
    processes: Sequence[int]
    joules: float | None
    energy_parts: Sequence[str]


@dataclass(frozen=True)
class Machine:
    name: str
    has_gpu: bool
    bandwidth: float | None  # its memory roof
    timings: Sequence[Timing]


def kind_of(case: Measured) -> int:
    if case.operation == SOLUTION:
        return TIME_TO_SOLUTION if case.includes_setup else SOLVE_ALONE
    if case.operation == ITERATION:
        return ONE_ITERATION
    return ONE_PRODUCT if case.suite.enlarged else OTHER


def machine_names(runs: Sequence[Run]) -> dict[str, str]:
    """By platform: the label, or else the hardware, with as much more as it takes to tell them apart."""
    first = {run.platform: run for run in runs}
    choices = {
        platform: (run.label or run.device, f"{run.label or run.device} ({run.backend})", platform)
        for platform, run in first.items()
    }
    return {
        platform: next(
            name for name in own if sum(name in other for other in choices.values()) == 1 or name == platform
        )
        for platform, own in choices.items()
    }


def machines_of(runs: Sequence[Run]) -> list[Machine]:
    problems = [
        each for each in join(runs) if each.fingerprint and each.example.operation in (SOLUTION, ITERATION, PRODUCT)
    ]
    labels = short_labels(problem.example.input for problem in problems)

    def timings(platform: str) -> Iterator[Timing]:
        for problem in problems:
            if timed := problem.timed(platform):
                best = leaders(timed)[0]
                yield Timing(
                    task=problem.task,
                    kind=kind_of(best),
                    fingerprint=problem.fingerprint,
                    label=labels[problem.example.input],
                    entries=best.entries or 0,
                    variant=best.variant,
                    seconds=best.seconds,
                    samples=best.samples,
                    processes=best.processes,
                    joules=best.joules,
                    energy_parts=best.energy_parts,
                )

    names, found = machine_names(runs), []
    for platform in platform_letters(runs):
        own = [run for run in runs if run.platform == platform]
        # The times are those of the most threads, and of the latest run with so many.
        roofs = sorted((run.threads, run.date, run.ceilings.roofs[-1].bytes_per_second) for run in own if run.ceilings)
        bandwidth = roofs[-1][-1] if roofs else None
        found.append(Machine(names[platform], own[0].multiprocessors is not None, bandwidth, list(timings(platform))))
    return found


def reference_machines() -> list[Machine]:
    """The summary of the project's own results that comes with this package."""
    stored = json.loads(files(__package__).joinpath(REFERENCE).read_bytes())
    return [Machine(**own | {"timings": [Timing(**timing) for timing in own["timings"]]}) for own in stored]


def as_reference(machines: Sequence[Machine]) -> str:
    rounded = json.loads(json.dumps(list(map(asdict, machines))), parse_float=lambda text: float(f"{float(text):.4g}"))
    return json.dumps(rounded).replace('{"task"', '\n{"task"') + "\n"


@dataclass(frozen=True)
class Pair:
    """One problem on two machines."""

    own: Timing
    other: Timing

    @property
    def speedup(self) -> float:
        return self.other.seconds / self.own.seconds

    @property
    def tie(self) -> bool:
        return is_tie(self.own, self.other)


@dataclass(frozen=True)
class Crossover:
    """The entries from which a GPU is the faster on every input: `about` so many, `below` or `above`."""

    relation: str
    entries: float


@dataclass(frozen=True)
class Matchup:
    """One task on two machines. Its ratios are `machine`'s speed over that of `against`."""

    machine: Machine
    against: Machine
    pairs: Sequence[Pair]  # the fewest entries first

    @property
    def task(self) -> str:
        return self.pairs[0].own.task

    @property
    def kind(self) -> int:
        return self.pairs[0].own.kind

    @property
    def speedup(self) -> float:
        return geometric_mean(pair.speedup for pair in self.pairs)

    @property
    def bandwidth_ratio(self) -> float | None:
        own, other = self.machine.bandwidth, self.against.bandwidth
        return own / other if own and other else None

    def reversed(self) -> "Matchup":
        return Matchup(self.against, self.machine, [Pair(pair.other, pair.own) for pair in self.pairs])

    def winner(self, pair: Pair) -> str | None:
        return None if pair.tie else (self.machine if pair.speedup > 1 else self.against).name

    def crossover(self) -> Crossover | None:
        """Between a GPU and a CPU. It is interpolated on logarithmic scales, from the GPU's last loss."""
        if self.machine.has_gpu == self.against.has_gpu:
            return None
        pairs = self.pairs if self.machine.has_gpu else self.reversed().pairs
        behind = [place for place, pair in enumerate(pairs) if pair.speedup < 1]
        if pairs[-1].tie or pairs[-1].speedup < 1:
            return Crossover("above", pairs[-1].own.entries)
        if not behind:
            return Crossover("below", pairs[0].own.entries)
        last, first = pairs[behind[-1]], pairs[behind[-1] + 1]
        share = math.log(last.speedup) / math.log(last.speedup / first.speedup)
        return Crossover("about", float(f"{last.own.entries ** (1 - share) * first.own.entries**share:.2g}"))


def matchups(machine: Machine, against: Machine) -> list[Matchup]:
    others = {(timing.task, timing.fingerprint): timing for timing in against.timings}
    shared = ((own, others.get((own.task, own.fingerprint))) for own in machine.timings)
    pairs = [Pair(own, replace(other, label=own.label)) for own, other in shared if other]
    pairs.sort(key=lambda pair: pair.own.entries)
    found = [Matchup(machine, against, own) for own in grouped(pairs, lambda pair: pair.own.task).values()]
    return sorted(found, key=lambda matchup: (matchup.kind, len(matchup.task), matchup.task))


def rivals(runs: Sequence[Run]) -> list[tuple[Machine, Machine]]:
    """Each later machine and the first. A machine on its own meets the reference machines."""
    machines = machines_of(runs)
    if len(machines) == 1:
        return [(machines[0], reference) for reference in reference_machines()]
    return [(machine, machines[0]) for machine in machines[1:]]
