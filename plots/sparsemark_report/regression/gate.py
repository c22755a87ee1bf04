"""Runs base and new commands in turn, until each case has a verdict or the samples are spent."""

import os
import re
import shlex
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median

from ..errors import InputError
from ..text import counted
from .benchmarks import registered_name
from .estimates import Change, paired, pooled_paired
from .samples import ERRORS, NOT_COMPARABLE, OK, ResultSet, Samples, parse_result_set
from .sides import check_comparable, match_cases, warning_lines
from .verdicts import INCONCLUSIVE, POOLED_RISK, RISK, Comparison, Judgement, Policy, comparable, judge

OUT = "{out}"
LONGEST_FILTER = 100_000  # Linux takes no variable of over 128 KiB.


def benchmark_filter(names: Collection[str]) -> str:
    """In POSIX's extended syntax, which does not allow all of `re.escape`'s backslashes."""
    names = {*names, *map(registered_name, names)}
    return "^(" + "|".join(re.sub(r"[.\[\\()*+?{|^$]", r"\\\g<0>", name) for name in sorted(names)) + ")$"


def named_files(line: str) -> list[Path]:
    """Each word of a shell command, and each option's value, as a path. Those that exist are among its inputs."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    words: list[str] = []
    with suppress(ValueError):  # The shell has the last word on an open quote.
        words.extend(lexer)
    parts = (part for word in words for part in (word, word.partition("=")[2]) if part)
    return [Path(os.path.expandvars(os.path.expanduser(part))) for part in parts]  # noqa: PTH111


@dataclass(frozen=True)
class Command:
    """A line for the shell. It writes its results to the file {out}, or else prints them."""

    option: str
    line: str
    clock: str

    def __str__(self) -> str:
        return f"{self.option} {shlex.quote(self.line)}"

    def run(self, wanted: Collection[str] = ()) -> ResultSet:
        """A Google Benchmark program runs only the `wanted` cases, if any are named. Others may run them all."""
        environment = dict(os.environ)
        if OUT not in self.line:
            environment["BENCHMARK_FORMAT"] = "json"
        if wanted and len(os.fsencode(pattern := benchmark_filter(wanted))) <= LONGEST_FILTER:
            environment["BENCHMARK_FILTER"] = pattern
        with tempfile.TemporaryDirectory(prefix="sparsemark-gate-") as folder:
            out = Path(folder, "result.json")
            done = subprocess.run(
                self.line.replace(OUT, shlex.quote(str(out))),
                shell=True,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=False,
            )
            content = done.stdout if OUT not in self.line else out.read_bytes() if out.is_file() else b""
        return self.read(content, done)

    def read(self, content: bytes, done: "subprocess.CompletedProcess[bytes]") -> ResultSet:
        last_words = done.stderr.decode(errors="replace").strip().splitlines()[-1:]
        ending = f"exit status {done.returncode}" if done.returncode > 0 else f"signal {-done.returncode}"
        failure = InputError(": ".join([f"{self}: ended with {ending}", *last_words]))
        try:
            if not content.strip():
                raise InputError(f"{self}: gave no results; it must print JSON, or write it to {OUT}")
            results = parse_result_set(content, str(self), self.clock)
        except InputError:
            if done.returncode:
                raise failure from None
            raise
        if done.returncode and all(samples.status not in ERRORS for samples in results.cases.values()):
            raise failure
        return results.finished()


Sides = tuple[Samples | None, Samples | None]


def looks(first: int, most: int) -> list[int]:
    """The numbers of pairs at which verdicts are given. They are fixed beforehand, so the risk can be shared out."""
    return [first, *looks(2 * first, most)] if first < most else [most]


def as_one_run(samples: Samples | None) -> Samples | None:
    """A command may start several processes, yet only whole runs of it are paired."""
    return samples and replace(samples, seconds=(median(samples.seconds),) if samples.seconds else ())


@dataclass
class CommandPair:
    """A base command and its new one, with the samples of the cases that are still in doubt."""

    base: Command
    new: Command
    policy: Policy
    pairs: int = 0
    doubtful: dict[str, Sides] = field(default_factory=dict)
    base_warnings: list[str] = field(default_factory=list)
    new_warnings: list[str] = field(default_factory=list)

    def run_pair(self, wanted: Collection[str] = ()) -> tuple[ResultSet, ResultSet]:
        """The sides take turns to go first, so that neither a drift nor a warm cache favours one."""
        if self.pairs % 2:
            new, base = self.new.run(wanted), self.base.run(wanted)
        else:
            base, new = self.base.run(wanted), self.new.run(wanted)
        self.pairs += 1
        self.base_warnings += base.warnings
        self.new_warnings += new.warnings
        return base, new

    def begin(self) -> list[str]:
        """The first pair names the cases. Returns what a reader should know of how the sides differ."""
        base, new = self.run_pair()
        notes = check_comparable(base, new, self.policy.any_hardware)
        self.doubtful = {name: (as_one_run(a), as_one_run(b)) for name, (a, b) in match_cases(base, new).items()}
        return notes

    def timed(self) -> list[str]:
        return [name for name, (base, new) in self.doubtful.items() if base and new and comparable(base, new)]

    def add_pair(self) -> None:
        wanted = self.timed()
        base, new = self.run_pair(wanted)
        matched = match_cases(base, new)
        for name in wanted:
            more_base, more_new = map(as_one_run, matched.get(name, (None, None)))
            old_base, old_new = self.doubtful[name]
            if not more_base or more_base.status not in (OK, NOT_COMPARABLE):
                raise InputError(f"{base.source}: {name} had a time in the first run, but none in run {self.pairs}")
            if not more_new or more_new.status != OK:
                self.doubtful[name] = (old_base, more_new)
            elif more_base.status != OK:
                self.doubtful[name] = (more_base, old_new)
            elif old_base and old_new:
                self.doubtful[name] = (old_base + more_base, old_new + more_new)


def gate(commands: Sequence[CommandPair], schedule: Sequence[int], say: Callable[[str], None]) -> Comparison:
    """Bonferroni's correction shares the risk among the timed cases and the looks."""
    notes = list(dict.fromkeys(note for command in commands for note in command.begin()))
    names = [name for command in commands for name in command.doubtful]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{repeated[0]}: more than one pair of commands runs this case")
    risk = RISK / len(schedule) / max(1, sum(len(command.timed()) for command in commands))
    policy = commands[0].policy

    def change_of(base: Samples, new: Samples) -> Change:
        return paired(base.seconds, new.seconds).change(risk, policy.threshold)

    judgements: dict[str, Judgement] = {}
    for pairs in schedule:
        if doubtful := sum(len(command.timed()) for command in commands):
            say(f"sampling {counted(doubtful, 'case')} up to {pairs} pairs")
        # Commands take turns too, which spreads each one's pairs over the machine's moods.
        while waiting := [command for command in commands if command.timed() and command.pairs < pairs]:
            for command in waiting:
                command.add_pair()
        for command in commands:
            judgements |= {name: judge(name, *sides, policy, change_of) for name, sides in command.doubtful.items()}
            command.doubtful = {
                n: sides for n, sides in command.doubtful.items() if judgements[n].verdict == INCONCLUSIVE
            }
    warnings = warning_lines(
        [each for command in commands for each in command.base_warnings],
        [each for command in commands for each in command.new_warnings],
    )
    return Comparison(
        [judgements[name] for name in names],
        notes,
        warnings,
        lambda cases: pooled_paired(cases).change(POOLED_RISK / len(schedule), policy.threshold),
    )
