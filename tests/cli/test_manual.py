"""The manual against the programs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import QUIET, ROOT

DOCS = ROOT / "docs"
RUNNER = ROOT / "ci/checks/walkthrough.py"
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
PAGES = {
    "sparsemark": ("commands", "dense", "mesh", "distributed", "coschedule"),
    "sparsemark-report": ("report", "regressions"),
}
OF_OTHER_PROGRAMS = {"--bind-to", "--benchmark", "--reverse", "--partition"}


def walk(page, number, folder):
    path = {"PATH": f"{os.environ['SPARSEMARK_BIN']}:{os.environ['PATH']}"}
    command = [sys.executable, RUNNER, page, str(number)]
    return subprocess.run(command, cwd=folder, env=os.environ | QUIET | path, capture_output=True, text=True)


def helps(sparsemark, program):
    top = sparsemark("--help", program=program).stdout
    listed = re.split("(?:Subcommands|COMMAND)\n|Subcommands:\n", top)[-1].split("\n\n")[0]
    commands = re.findall(r"^ {2,4}(\w+)", listed, re.MULTILINE)
    assert len(commands) >= 5
    return {command: sparsemark(command, "--help", program=program).stdout for command in commands}


def reference(program):
    return "".join((DOCS / f"{page}.md").read_text(encoding="utf-8") for page in PAGES[program])


@pytest.mark.parametrize("number", [1, 2, 3])
def test_the_commands_of_a_walkthrough_run(number, tmp_path):
    (tmp_path / "results").symlink_to(ROOT / "results")
    for build in ("old", "new"):
        (tmp_path / build).symlink_to(Path(os.environ["SPARSEMARK_BIN"]))
    done = walk(DOCS / "walkthroughs.md", number, tmp_path)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ("$ true\n$ sparsemark lost\n", "`sparsemark lost` exited with 2"),
        ("$ echo a \\\n  b\na b\n$ echo new words\nold words\n", "printed no line like `old words`"),
        ("", "has no commands"),
    ],
)
def test_a_stale_walkthrough_fails(block, cause, tmp_path):
    (tmp_path / "page.md").write_text(f"## 1. Task\n\n```console\n{block}```\n")
    done = walk("page.md", 1, tmp_path)
    assert done.returncode == 1
    assert cause in done.stderr


@pytest.mark.parametrize("program", PAGES)
def test_the_reference_has_every_command_option_and_choice(sparsemark, program):
    text = reference(program)
    words = set(re.findall(r"[\w-]+", text))
    for command, usage in helps(sparsemark, program).items():
        choices = {choice for group in re.findall(r"\{([\w,-]+,[\w,-]+)\}", usage) for choice in group.split(",")}
        assert {command, *OPTION.findall(usage), *choices} - {"--help"} - words == set(), command


def test_the_reference_has_no_option_that_the_programs_lack(sparsemark):
    known = {option for name in PAGES for usage in helps(sparsemark, name).values() for option in OPTION.findall(usage)}
    shown = {option for name in PAGES for option in OPTION.findall(reference(name))}
    assert shown - known == OF_OTHER_PROGRAMS
