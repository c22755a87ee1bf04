"""What the headline and the exit status say of all cases at once."""

import shlex
from xml.etree import ElementTree

import numpy as np
import pytest
from made_up import case, foreign, headline, result, row, untimed, verdicts
from scipy import stats

NOISY = (0.7, 1.0, 1.4)


def test_only_a_case_with_an_answer_has_passed(compare):
    base, new = foreign(row("add", 90, 0), row("mul", 140, 1)), foreign(row("add", 112.5, 0), row("mul", 182, 1))
    printed = compare(base, new, status=0)
    assert headline(printed) == "undecided in 2 cases"
    assert "passed" not in printed
    mixed = result(case("a"), case("b", processes=NOISY), untimed("c", "skipped"))
    assert headline(compare(mixed, mixed, status=0)) == "passed in 1 of 3 cases, undecided in 1"
    assert headline(compare(result(case("a")), result(case("a")), status=0)) == "passed in 1 case"


def single_run(factor):
    return foreign(*(row(f"BM_{i}", factor * (100 + i), i) for i in range(30)))


def test_cases_that_are_slower_together_fail(compare, tmp_path):
    printed = compare(single_run(1), single_run(1.25), "--junit", tmp_path / "j.xml", status=1)
    assert headline(printed) == "failed, as 30 cases are slower together"
    assert "30 inconclusive." in printed
    assert "Taken together, 30 cases changed by +25.0%" in printed
    suite = ElementTree.parse(tmp_path / "j.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["31", "1", "30"]
    for factor in (0.8, 1, 1.1):
        assert headline(compare(single_run(1), single_run(factor), status=0)) == "undecided in 30 cases"


def test_a_waived_case_does_not_fail_among_the_others(compare, tmp_path):
    (waivers := tmp_path / "waivers.txt").write_text("slower 30% BM_*")
    assert "covered nothing" not in compare(single_run(1), single_run(1.25), "--waivers", waivers, status=0)
    waivers.write_text("slower BM_1*")
    printed = compare(single_run(1), single_run(1.25), "--waivers", waivers, status=1)
    assert headline(printed) == "failed, as 19 cases are slower together"


def measured(times):
    return result(*(case(f"c{i}", 100, own) for i, own in enumerate(times)))


@pytest.mark.parametrize("seed", range(5))
def test_the_pooled_interval_is_students_on_each_process_mean(compare, seed):
    base, new = np.random.default_rng(seed).lognormal(0, 0.3, (2, 16, 4)) * [[[1]], [[1.3]]]
    means = [np.log(side).mean(axis=0) for side in (new, base)]
    centre = means[0].mean() - means[1].mean()
    low, high = np.expm1(stats.t.interval(0.95, 6, centre, centre / stats.ttest_ind(*means).statistic))
    printed = compare(measured(base), measured(new), "--threshold", "25", status=int(low > 0.25))
    assert set(verdicts(printed).values()) <= {"same", "inconclusive"}
    assert f"({low:+.1%} to {high:+.1%}) in the geometric mean" in printed


def test_luck_that_the_cases_of_a_process_share_is_no_evidence(compare):
    base, new = (measured([[factor * luck for luck in NOISY]] * 20) for factor in (1, 1.3))
    assert headline(compare(base, new, status=0)) == "undecided in 20 cases"


@pytest.mark.parametrize("side", ["base", "new"])
def test_an_unfinished_run_is_refused(saved, command, tmp_path, side):
    for name in ("base", "new"):
        saved(f"{name}/1.json", result(case("a"), complete=True))
        saved(f"{name}/2.json", result(case("a"), complete=name != side))
    files = [tmp_path / name / "2.json" for name in ("base", "new")]
    for sides in (files, [file.parent for file in files]):
        assert f"{side}/2.json: the run did not finish" in command("compare", *sides, status=2)
    base, new = (f"cat {shlex.quote(str(file))}" for file in files)
    assert "the run did not finish" in command("gate", "--base", base, "--new", new, status=2)


def test_a_results_warnings_follow_the_headline(saved, command, tmp_path):
    saved("base/1.json", result(case("a"), warnings=["a Debug build"]))
    saved("new/1.json", result(case("a"), warnings=["a Debug build"]))
    for run in (2, 3):
        saved(f"new/{run}.json", result(case("a"), warnings=[f"<b> keeps 1.{run} of 2 busy"]))
    printed = command("compare", tmp_path / "base", tmp_path / "new", "--junit", tmp_path / "j.xml", status=0)
    assert printed.split("\n\n")[1:3] == [
        "> Warning from both sides: a Debug build",
        r"> Warning from the new side: \<b\> keeps 1.2 of 2 busy",
    ]
    assert printed.count("Warning") == 2
    assert "<b> keeps 1.2 of 2 busy" in ElementTree.parse(tmp_path / "j.xml").findtext("testsuite/system-err")


def test_the_gate_shows_a_warning_from_any_of_its_runs(saved, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved("calm.json", foreign(row("a", 100, 0)))
    saved("scaling.json", foreign(row("a", 100, 0), cpu_scaling_enabled=True))
    later = "if [ -e ran ]; then cat scaling.json; else touch ran; cat calm.json; fi"
    printed = command("gate", "--base", later, "--new", "cat calm.json", "--pairs", "3", status=0)
    assert printed.split("\n\n")[1] == "> Warning from the base: CPU frequency scaling is enabled"
