"""Runs a user's command once, and reads the Google Benchmark JSON that it writes."""

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .benchmarks import registered_name
from .samples import ERRORS, Sheet, parse_sheet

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

    def run(self, wanted: Collection[str] = ()) -> Sheet:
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

    def read(self, content: bytes, done: "subprocess.CompletedProcess[bytes]") -> Sheet:
        last_words = done.stderr.decode(errors="replace").strip().splitlines()[-1:]
        ending = f"exit status {done.returncode}" if done.returncode > 0 else f"signal {-done.returncode}"
        failure = InputError(": ".join([f"{self}: ended with {ending}", *last_words]))
        try:
            if not content.strip():
                raise InputError(f"{self}: gave no results; it must print JSON, or write it to {OUT}")
            sheet = parse_sheet(content, str(self), self.clock)
        except InputError:
            if done.returncode:
                raise failure from None
            raise
        if done.returncode and all(samples.status not in ERRORS for samples in sheet.cases.values()):
            raise failure
        return sheet.finished()
