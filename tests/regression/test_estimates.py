"""The statistics, against SciPy's own tests and against the rates that they promise."""

import numpy as np
import pytest
from scipy import stats

from sparsemark_report.regression.estimates import Noise, paired, typical_noise, unpaired
from sparsemark_report.regression.outcome import decide
from sparsemark_report.regression.samples import ResultSet, Samples
from sparsemark_report.regression.verdicts import Policy, compare


@pytest.mark.parametrize("seed", range(10))
def test_a_case_alone_gets_students_test(seed):
    random = np.random.default_rng(seed)
    base, new = (random.lognormal(0, 0.2, random.integers(2, 9)) for _ in range(2))
    expected = stats.ttest_ind(np.log(new), np.log(base), alternative="greater")
    estimate = unpaired(base, new, Noise(0, 0), 0.1)
    assert estimate.centre / estimate.error == pytest.approx(expected.statistic)
    assert estimate.change(expected.pvalue, 0.05).low == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("pairs", [3, 4, 5, 10, 23])
def test_pairs_get_the_trimmed_test(pairs):
    base, new = np.random.default_rng(pairs).lognormal(0, 0.2, (2, pairs))
    ratios = np.log(new / base)
    # Yuen's test against a constant is the one-sample test.
    expected = stats.ttest_ind(ratios, np.zeros(pairs), trim=0.2, equal_var=False, alternative="greater")
    estimate = paired(base, new)
    assert estimate.centre / estimate.error == pytest.approx(expected.statistic)
    assert estimate.change(expected.pvalue, 0.05).low == pytest.approx(0, abs=1e-8)


def test_typical_noise_recovers_the_distribution_that_the_variances_came_from():
    random = np.random.default_rng(1)
    true_variances = 0.01 * 6 / random.chisquare(6, 5000)
    typical = typical_noise(Noise(variance * random.chisquare(4) / 4, 4) for variance in true_variances)
    assert (typical.variance, typical.freedom) == pytest.approx((0.01, 6), rel=0.15)


def simulate(random, deviations, slowdown):
    """Three processes a side."""

    def side(factor):
        times = factor * random.lognormal(0, deviations[:, None], (len(deviations), 3))
        return ResultSet("", {}, {}, "", "", {str(i): Samples("ok", "", tuple(row)) for i, row in enumerate(times)})

    return compare(side(1), side(1 + slowdown), Policy(0.05, 0.05, False), 0.1).judgements


@pytest.mark.parametrize("unlikeness", [0, 1])
def test_one_comparison_in_twenty_fails_if_every_case_is_at_the_threshold(unlikeness):
    random = np.random.default_rng(2)
    runs = [simulate(random, 0.1 * random.lognormal(0, unlikeness, 12), 0.05) for _ in range(250)]
    # Uncorrected, 115 would. More than 22 has a chance of 0.4% at the promised rate.
    assert 1 <= sum(any(one.verdict == "slower" for one in run) for run in runs) <= 22


def test_the_slowdown_that_it_could_see_is_seen_nine_times_in_ten():
    random, deviations = np.random.default_rng(3), np.full(20, 0.04)
    visible = np.median([one.change.visible for _ in range(10) for one in simulate(random, deviations, 0)])
    seen = np.mean([one.verdict == "slower" for _ in range(30) for one in simulate(random, deviations, visible)])
    assert 0.82 < seen < 0.97


def slower_together(random, processes, shared, slowdown):
    """Twelve cases with a deviation of 10%, of whose variance `shared` is their process's."""

    def side(factor):
        luck = random.lognormal(0, 0.095 * shared**0.5, processes)
        times = factor * luck * random.lognormal(0, 0.095 * (1 - shared) ** 0.5, (12, processes))
        return ResultSet("", {}, {}, "", "", {str(i): Samples("ok", "", tuple(row)) for i, row in enumerate(times)})

    together = decide(compare(side(1), side(1 + slowdown), Policy(0.05, 0.05, False), 0.1), [], 0.05, False).pooled
    return bool(together and together.slower)


@pytest.mark.parametrize(("processes", "shared"), [(1, 0.25), (3, 0), (3, 0.9)])
def test_cases_at_the_threshold_are_seldom_slower_together(processes, shared):
    random = np.random.default_rng(4)
    # More than 9 has a chance of 0.5% at the promised rate.
    assert sum(slower_together(random, processes, shared, 0.05) for _ in range(150)) <= 9


def test_together_the_cases_show_what_few_of_them_show_alone():
    random = np.random.default_rng(5)
    assert sum(slower_together(random, 3, 0, 0.16) for _ in range(40)) >= 32
