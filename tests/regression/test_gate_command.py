"""The gate on a real Google Benchmark program, whose times are scripted."""

import os
import shlex
from pathlib import Path

import pytest
from made_up import table, verdicts

from sparsemark_report.regression.gate import Command

PROGRAM = Path(os.environ["SPARSEMARK_BIN"], "scripted_benchmark")


def program(options="", **cases):
    words = [str(word) for name, figures in cases.items() for word in (name, *figures)]
    return f"{shlex.quote(str(PROGRAM))} {options} {shlex.join(words)}"


@pytest.fixture
def gate(command):
    return lambda base, new, status: command("gate", "--base", base, "--new", new, "--pairs", "3", status=status)


@pytest.mark.parametrize(
    "options", ["", "--benchmark_out={out}", "--benchmark_repetitions=3 --benchmark_report_aggregates_only=true"]
)
def test_it_gates_a_users_program(gate, options):
    base = program(options, a=(1, 9), b=(1, 9), c=(1, 9), d=(1, 9), e=(1, 9))
    printed = gate(base, program(options, a=(1.15, 9), b=(0.5, 9), c=(1, 10), d=(0, 9)), status=1)
    expected = {"a": "FAIL: slower", "b": "faster", "c": "FAIL: same, more iterations"}
    # With aggregates only, the library still writes a row for an error.
    assert verdicts(printed) == expected | {"d": "FAIL: wrong", "e": "FAIL: vanished"}
    assert table(printed)[0]["New"] == "1.15 s"
    gate(base, base, status=0)


def test_the_library_takes_the_filter_for_any_name():
    odd = r"BM<a[1]>(x.y)*+?{2}|^$\-"
    command = Command("--new", program(**{odd: (1, 1), odd.replace(".", "_"): (1, 1), "plain": (1, 1)}), "real")
    first, _, _ = command.run().cases
    assert list(command.run([first]).cases) == [first]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("echo no licence >&2; exit 3", "ended with exit status 3: no licence"),
        ("kill -TERM $$", "ended with signal 15"),
        (program(a=(1, 1)) + "; exit 1", "ended with exit status 1"),
        ("true {out}", "gave no results"),
        ("echo hello", "truncated or not JSON"),
    ],
)
def test_a_command_that_goes_wrong_is_named(gate, line, cause):
    assert f"--new {shlex.quote(line)}: {cause}" in gate(program(a=(1, 1)), line, status=2)


def test_a_wrong_result_explains_an_exit_status(gate):
    assert "it diverged" in gate(program(a=(1, 1)), program(a=(0, 1)) + "; exit 1", status=1)
