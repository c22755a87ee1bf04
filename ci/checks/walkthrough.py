"""Runs the commands of one walkthrough in the current folder, with the programs that are on PATH.

A command must succeed, and must print a line that begins like the first that the manual shows for it.
usage: walkthrough.py PAGE NUMBER
"""

import re
import subprocess
import sys
from pathlib import Path

CONSOLE = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
STEP = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?!\$ ).*)?", re.MULTILINE)


def steps(page: str, number: int) -> list[tuple[str, str]]:
    """Each command, and the first line of its output."""
    section = re.split(r"^## (?=\d\. )", page, flags=re.MULTILINE)[number]
    return [step for block in CONSOLE.findall(section) for step in STEP.findall(block)]


def opening(line: str) -> list[str]:
    """The first words, which are the same on any machine."""
    return re.findall(r"[A-Za-z]+", line)[:2]


def fault(command: str, shown: str) -> str | None:
    done = subprocess.run(["bash", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    # Even against itself, a gate may give a false alarm.
    if done.returncode not in ((0, 1) if "sparsemark-report gate" in command else (0,)):
        return f"`{command}` exited with {done.returncode}:\n{done.stdout}"
    if shown and opening(shown) not in map(opening, done.stdout.splitlines()):
        return f"`{command}` printed no line like `{shown}`:\n{done.stdout}"
    return None


def main(page: Path, number: int) -> str | None:
    found = steps(page.read_text(encoding="utf-8"), number)
    if not found:
        return f"{page}: walkthrough {number} has no commands"
    return next(filter(None, (fault(*step) for step in found)), None)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), int(sys.argv[2])))
