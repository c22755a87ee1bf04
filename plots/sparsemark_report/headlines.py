"""The few findings with which the page opens, in the order in which they matter to a reader."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .cases import INCOMPLETE
from .findings import Topic
from .groups import grouped
from .machines import (
    ONE_ITERATION,
    ONE_PRODUCT,
    SOLVE_ALONE,
    TIME_TO_SOLUTION,
    Machine,
    Matchup,
    kind_of,
    machine_names,
    matchups,
    rivals,
)
from .model import Result
from .text import count_text, counted, duration_text, energy_text, ratio_text

MOST = 10
# What cannot be trusted comes before any answer, and a comparison that the user set up before one with the references.
FAULT, COMPARISON, WARNING, STUDY, MAIN_KERNEL, REFERENCE, OTHER_KERNEL, MORE_OF_A_STUDY = range(8)
SUBJECTS = {
    TIME_TO_SOLUTION: ("Set-up and solve", "solves"),
    ONE_PRODUCT: ("One product", "multiplies"),
    ONE_ITERATION: ("One iteration", "iterates"),
    SOLVE_ALONE: ("A solve without its set-up", "solves"),
}
EXPLAINED = 1.1  # A speed-up within this factor of the ratio of the bandwidths is put down to them.


@dataclass(frozen=True)
class Headline:
    rank: int
    subject: str
    text: str


def bandwidth_sentence(ratio: float, speedup: float) -> str:
    memory = f"Its memory is {ratio_text(ratio)} as fast"
    if ratio <= 1:
        return f"{memory}, so bandwidth explains none of that."
    if speedup > EXPLAINED * ratio:
        return f"{memory}, which leaves {ratio_text(speedup / ratio)} to other causes."
    return f"{memory}, which explains that" + ("." if speedup > ratio / EXPLAINED else " and would allow more.")


def matchup_sentences(matchup: Matchup) -> Iterator[str]:
    """On the largest input, from the side of the machine that is faster there."""
    matchup = matchup if matchup.pairs[-1].speedup >= 1 else matchup.reversed()
    pair, name, other = matchup.pairs[-1], matchup.machine.name, matchup.against.name
    times = f"{duration_text(pair.own.seconds)} against {duration_text(pair.other.seconds)}"
    if pair.tie:
        yield f"{name} and {other} tie on {pair.own.label}: {times} is within the noise."
    else:
        deed = SUBJECTS[matchup.kind][1]
        yield f"On {pair.own.label}, {name} {deed} {ratio_text(pair.speedup)} as fast as {other}: {times}."
        if ratio := matchup.bandwidth_ratio:
            yield bandwidth_sentence(ratio, pair.speedup)
    if pair.own.joules and pair.other.joules:
        own, others = (energy_text(side.joules or 0, side.energy_parts) for side in (pair.own, pair.other))
        yield f"That takes {own} against {others}."
    if len(matchup.pairs) > 1:
        others = counted(len(matchup.pairs) - 1, "matrix")
        yield f"Over this and {others} with fewer entries, the mean is {ratio_text(matchup.speedup)}."
        if crossover := matchup.crossover():
            entries = f"{count_text(crossover.entries)} entries"
            yield {
                "about": f"The GPU overtakes the CPU at about {entries}.",
                "below": f"The GPU is ahead on all of them, down to {entries}.",
                "above": f"The GPU has not overtaken the CPU at {entries}.",
            }[crossover.relation]


def matchup_headlines(machine: Machine, against: Machine, rank: int) -> Iterator[Headline]:
    """The plainest task of each kind. Beside a reference machine, just the first of those."""
    kinds = {kind: own[0] for kind, own in grouped(matchups(machine, against), lambda each: each.kind).items()}
    if TIME_TO_SOLUTION in kinds:
        kinds.pop(SOLVE_ALONE, None)
    shown = [matchup for kind, matchup in kinds.items() if kind in SUBJECTS][: 1 if rank == REFERENCE else None]
    for matchup in shown:
        yield Headline(rank, f"{SUBJECTS[matchup.kind][0]} ({matchup.task})", " ".join(matchup_sentences(matchup)))
    if not shown and machine.bandwidth and against.bandwidth:
        ratio = ratio_text(machine.bandwidth / against.bandwidth)
        text = f"{machine.name} has {ratio} the memory bandwidth of {against.name}. They ran no matrix in common."
        yield Headline(rank, "Bandwidth", text)


def result_headlines(result: Result, topics: Sequence[Topic], whose: str) -> Iterator[Headline]:
    if result.failures:
        text = (
            f"{counted(result.failures, 'case')} went wrong, and no finding counts them. The table of cases says why."
        )
        yield Headline(FAULT, f"Failures{whose}", text)
    if not result.complete:
        yield Headline(FAULT, f"Unfinished{whose}", INCOMPLETE)
    if warnings := dict(result.runs[0].facts).get("Warnings"):
        yield Headline(WARNING, f"Warnings{whose}", f"The times may be spoiled: {warnings}.")
    for findings in grouped(result.findings, lambda finding: finding.suite).values():
        for place, finding in enumerate(findings):
            subject = ", ".join(filter(None, (finding.suite, finding.matrix)))
            yield Headline(MORE_OF_A_STUDY if place else STUDY, subject + whose, finding.text)
    kinds = grouped(topics, lambda topic: kind_of(topic.verdicts[0].best))
    for kind in sorted(kinds):
        for place, topic in enumerate(kinds[kind]):
            is_main = kind <= ONE_ITERATION and not place
            text = f"On {topic.verdicts[0].label}, {topic.verdicts[0].text}" if len(topic.verdicts) == 1 else topic.text
            yield Headline(MAIN_KERNEL if is_main else OTHER_KERNEL, topic.title + whose, text)


def headlines(results: Sequence[Result], topics: Sequence[Sequence[Topic]]) -> list[Headline]:
    """`topics` has those of each result."""
    runs = [run for result in results for run in result.runs]
    names = machine_names(runs)
    found: list[Headline] = []
    for machine, against in rivals(runs):
        found += matchup_headlines(machine, against, COMPARISON if against.name in names.values() else REFERENCE)
    for result, own in zip(results, topics, strict=True):
        whose = f", on {names[result.runs[0].platform]}" if len(names) > 1 else ""
        found += result_headlines(result, own, f"{whose} ({result.path.name})" if len(results) > len(names) else whose)
    return sorted(found, key=lambda headline: headline.rank)[:MOST]
