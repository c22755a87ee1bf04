import pytest

from drawn import flaws, line, texts
from sparsemark_report.findings import topics
from sparsemark_report.suites import coschedule
from studies import in_suite
from synthetic import timed, without_matrix

pytestmark = pytest.mark.usefixtures("styled")


def alone(name, kind, seconds, beside):
    series = {"launch_seconds": seconds, "slowdown_beside": beside}
    rows = without_matrix(timed(name, "each job", kernel="alone", series=series))
    return in_suite("coschedule", rows, counters={"kind": kind})


def pool(policy, ms, spans, jobs=2, **fields):
    """A span is a kind, a stream, a launch size, a start and an end."""
    series = dict(zip(coschedule.SPAN, map(list, zip(*spans, strict=True)), strict=True))
    series |= {"memory_use": [0.5, 1], "compute_use": [0.25, 0]}
    counters = {"low_seconds": 0.9e-3 * ms, "high_seconds": 1.1e-3 * ms, "lower_bound_seconds": 0.02}
    counters |= {} if policy == "sequential" else {"over_sequential": 50 / ms}
    rows = timed(policy, f"{jobs} jobs", 1000 * ms, kernel="pool", series=series, **fields)
    return in_suite("coschedule", rows, counters=counters)


# Two launch sizes each. The first job is best when wide, and the second when narrow.
JOBS = (alone("flow", 0, [1, 2], [2, 2, 3, 1.25, 4, 4, 4, 2]), alone("$dense$", 1, [2, 1], [4, 2, 2, 2, 8, 1, 2, 2]))
POOLS = (
    pool("sequential", 50, [(0, 0, 1, 0, 0.03), (1, 0, 1, 0.03, 0.05)]),
    pool("pair-aware", 40, [(0, 0, 0.5, 0, 0.025), (0, 0, 1, 0.025, 0.04), (1, 1, 1, 0, 0.025)]),
    pool("sequential", 100, [(0, 0, 1, 0, 0.1)], jobs=4),
)


def test_makespans_have_their_intervals_ratios_and_lower_bound(result_of):
    small, large = coschedule.draw_makespan(result_of(*JOBS, *POOLS)).axes
    assert [bar.get_width() for bar in small.patches] == pytest.approx([50, 40])
    assert line(small, "pair-aware").get_xdata() == pytest.approx([36, 44])
    assert line(small, "lower bound").get_xdata() == pytest.approx([20, 20])
    assert "1.25× sequential" in texts(small)
    assert large.get_title("left") == "4 jobs"


def test_the_timeline_puts_each_span_on_its_stream_and_thins_narrow_ones(result_of):
    figure = coschedule.draw_streams(result_of(*JOBS, *POOLS))
    bars = figure.axes[1].patches
    boxes = [value for bar in bars for value in (bar.get_x(), bar.get_width(), bar.get_center()[1])]
    assert boxes == pytest.approx([0, 25, 0, 25, 15, 0, 0, 25, 1])
    assert bars[0].get_height() < bars[1].get_height()
    assert bars[0].get_facecolor() == bars[1].get_facecolor() != bars[2].get_facecolor()
    assert [text.get_text() for text in figure.legends[0].texts] == ["flow", "$dense$"]


def test_the_timeline_names_a_solve_by_its_matrix(result_of):
    solves = [
        in_suite("coschedule", timed("cg-jacobi", matrix, kernel="alone"), counters={"kind": kind})
        for kind, matrix in enumerate(("data/a.mtx", "b.npz"))
    ]
    figure = coschedule.draw_streams(result_of(*solves, *POOLS))
    assert [text.get_text() for text in figure.legends[0].texts] == ["a.mtx", "b.npz"]


def test_use_is_spread_over_each_policys_own_makespan(result_of):
    memory, compute = coschedule.draw_use(result_of(*POOLS)).axes[1].patches
    assert list(memory.get_data().edges) == pytest.approx([0, 20, 40])
    assert (list(memory.get_data().values), list(compute.get_data().values)) == ([50, 100], [25, 0])


def test_pairs_are_shown_at_their_own_best_sizes_and_at_the_best_two(result_of):
    at_best, throughput = (
        axes.images[0].get_array().tolist() for axes in coschedule.draw_slowdown(result_of(*JOBS)).axes
    )
    assert at_best == [[2, 1.25], [8, 2]]
    assert throughput == [[1, 1.5], [1.5, 1]]


def test_a_damaged_matrix_is_left_out(result_of):
    assert coschedule.draw_slowdown(result_of(JOBS[0], alone("short", 1, [2, 1], [4, 2, 2]))) is None


@pytest.mark.parametrize("plot", coschedule.SUITE.result_plots, ids=lambda plot: plot.name)
def test_a_figure_has_no_flaw_and_is_absent_without_the_suite(result_of, plot):
    assert flaws(plot.draw(result_of(*JOBS, *POOLS))) == []
    assert plot.draw(result_of(timed("tuned"))) is None


def test_jobs_that_ran_in_turn_say_so_and_are_no_rival_kernels(result_of):
    result = result_of(*JOBS, pool("fifo", 50, [(0, 0, 1, 0, 0.05)], plan="in turn, because there is one stream"))
    assert "The jobs ran in turn, because there is one stream." in coschedule.draw_makespan(result).get_suptitle()
    assert (topics(result), result.runs[0].measured) == ([], [])
