"""The check that no test skipped itself without an excuse, on reports in each runner's form."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "ci/checks/skips.py"
PASSED = dict.fromkeys(("ctest.xml", "gtest/a.xml", "pytest/a.xml"), '<testcase classname="A" name="b" status="run"/>')


@pytest.fixture
def check(tmp_path):
    def run(reports, excuses=""):
        for name, case in reports.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(f"<testsuites><testsuite>{case}</testsuite></testsuites>")
        (tmp_path / "list").write_text(f"# A comment\n\n{excuses}\n")
        command = [sys.executable, SCRIPT, tmp_path / "list", tmp_path]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == (1 if done.stderr else 0)
        return done.stderr

    return run


@pytest.mark.parametrize(
    ("report", "case", "said"),
    [
        ("ctest.xml", 'classname="Cg.Big" name="Cg.Big" status="notrun"><skipped message="SKIP"/>', "SKIP"),
        ("ctest.xml", 'classname="Cg.Big" name="Cg.Big" status="disabled">', "disabled"),
        ("gtest/b.xml", 'classname="Cg" name="Big" status="run"><skipped message="a:2&#x0A;no GPU"/>', "a:2 no GPU"),
        ("gtest/b.xml", 'classname="Cg" name="Big" status="notrun" result="suppressed">', "disabled"),
        ("pytest/b.xml", 'classname="Cg" name="Big"><skipped type="pytest.skip" message="no GPU"/>', "no GPU"),
        ("pytest/b.xml", 'classname="" name="Cg.Big"><skipped message="collection skipped"/>', "collection skipped"),
    ],
)
def test_a_skip_fails_unless_it_is_listed(check, report, case, said):
    reports = PASSED | {report: f"<testcase {case}</testcase>"}
    fault = check(reports, "Cg.Small needs a GPU")
    assert fault.startswith("Cg.Big did not run") and fault.endswith(f": {said}\n")
    assert check(reports, "Cg.B* needs a GPU") == ""


@pytest.mark.parametrize("missing", PASSED)
def test_a_runner_that_left_no_report_fails(check, missing):
    assert f"has no {missing[:5]}" in check({name: case for name, case in PASSED.items() if name != missing})


def test_an_excuse_needs_its_reason(check):
    assert check(PASSED, "Cg.Big") == "the list gives no reason for Cg.Big\n"


@pytest.mark.parametrize(("strict", "status", "said"), [("", 0, "SKIPPED a"), ("1", 2, "could not check a")])
def test_a_script_may_leave_out_a_check_only_when_run_alone(monkeypatch, strict, status, said):
    monkeypatch.setenv("SPARSEMARK_NO_SKIPS", strict)
    command = ["bash", "-c", "source ci/common.sh; skip a"]
    done = subprocess.run(command, cwd=SCRIPT.parents[2], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (status, f"sparsemark: {said}\n")
