import numpy as np
import pytest
from scipy import stats

from drawn import line, texts
from sparsemark_report.figures import speedup
from sparsemark_report.speedups import mean, speedups
from studies import in_suite
from synthetic import failed, sampled, timed

pytestmark = pytest.mark.usefixtures("styled")


def test_speedups_and_their_mean(run_of):
    run = run_of(
        *(timed("tuned", "win"), timed("mkl", "win", us=800), timed("kokkos-kernels", "win", us=900)),
        *(timed("tuned", "loss"), timed("mkl", "loss", us=50), failed("kokkos-kernels", "crashed", "loss")),
        timed("tuned", "unopposed"),
    )
    win, loss = speedups(run)["spmv", "tuned"]
    assert (win.interval.low, win.interval.high) == pytest.approx((720 / 110, 880 / 90))
    assert mean([win, loss]).over_each == pytest.approx({"mkl": 2, "kokkos-kernels": 9})
    (axes,) = speedup.draw(run).axes
    assert [bar.get_x() + bar.get_width() for bars in axes.containers for bar in bars] == pytest.approx([8, 0.5, 2])
    assert [text.get_text() for text in axes.get_yticklabels()] == ["spmv, tuned", "win", "loss", "geometric mean of 2"]
    assert "quartiles of one process" in texts(axes.figure)


def test_without_tuned_our_other_variants_are_compared(run_of):
    assert list(speedups(run_of(timed("csr-row"), timed("mkl")))) == [("spmv", "csr-row")]
    assert speedup.draw(run_of(timed("csr-row"), timed("tuned"))) is None


def test_a_long_list_keeps_its_extremes_and_its_whole_mean(run_of):
    cases = [timed(variant, f"m{i}", us=us) for i in range(45) for variant, us in (("tuned", 100), ("mkl", 80 + i))]
    ((_, *lines, last),) = speedup.sections(run_of(*cases))
    assert [label for label, _, _ in lines] == [f"m{i}" for i in reversed(range(45)) if not 20 <= i < 25]
    assert last[0] == "geometric mean of 45"


def test_the_interval_is_students_over_processes(run_of):
    ours, theirs = [100, 130, 90, 120], [150, 170, 160, 168]
    run = run_of(*(sampled(name, [[us] * 3 for us in own]) for name, own in (("tuned", ours), ("mkl", theirs))))
    (row,) = speedups(run)["spmv", "tuned"]
    expected = np.exp(stats.ttest_rel(np.log(theirs), np.log(ours)).confidence_interval())
    assert [row.interval.low, row.interval.high] == pytest.approx(expected)
    (axes,) = speedup.draw(run).axes
    assert line(axes, "95% interval over processes").get_xdata() == pytest.approx(expected)


def test_intervals_cover_the_truth_though_each_process_has_its_own_luck(run_of):
    random = np.random.default_rng(1)

    def noisy(us):
        return (us * random.lognormal(0, 0.15, (3, 1)) * random.lognormal(0, 0.01, (3, 5))).tolist()

    cases = [sampled(name, noisy(us), f"m{i}") for i in range(300) for name, us in (("tuned", 100), ("mkl", 130))]
    rows = speedups(run_of(*cases))["spmv", "tuned"]
    assert all(row.interval.low <= row.over_best <= row.interval.high for row in rows)
    assert 0.92 < np.mean([row.interval.low <= 1.3 <= row.interval.high for row in rows]) < 0.99


def test_a_far_slower_peer_stands_at_the_edge_with_its_value(run_of):
    (axes,) = speedup.draw(run_of(timed("tuned"), timed("mkl", us=120), timed("kokkos-kernels", us=79500))).axes
    assert axes.get_xlim()[1] < 3
    assert line(axes, "kokkos-kernels").get_xdata()[1] == axes.get_xlim()[1]
    assert "795×" in texts(axes)


def test_no_marker_stands_under_the_value_at_the_edge(run_of):
    peers = timed("mkl", us=120), timed("mkl-bsr", us=350), timed("mkl-symmetric", us=450), timed("cusparse", us=79500)
    (axes,) = speedup.draw(run_of(timed("tuned"), *peers)).axes
    assert line(axes, "mkl-bsr").get_xdata()[1] == pytest.approx(3.5)
    assert line(axes, "mkl-symmetric").get_xdata()[1] == axes.get_xlim()[1] > 4.5
    assert "≥4.50×" in texts(axes)


@pytest.mark.parametrize("parameters", [{"precision": "float"}, {"reorder": "rcm"}])
def test_nothing_is_compared_across_precisions_or_orderings(parameters, run_of):
    other = in_suite("spmv", timed("tuned", us=50) + timed("mkl", us=60), parameters)
    found = speedups(run_of(timed("tuned"), timed("mkl", us=200), other))
    leads = {task: row.over_best for (task, _), (row,) in found.items()}
    assert leads == pytest.approx({"spmv": 2, f"spmv ({''.join(parameters.values())})": 1.2})


def test_a_speedup_is_the_rows_own_and_is_not_worked_out_again(run_of):
    stated = timed("tuned", best_peer="mkl", speedup=3, speedups={"mkl": 3, "kokkos-kernels": 7})
    (row,) = speedups(run_of(stated, timed("mkl", us=200), timed("kokkos-kernels", us=150)))["spmv", "tuned"]
    assert (row.over_best, row.over_each) == (3, {"mkl": 3, "kokkos-kernels": 7})
