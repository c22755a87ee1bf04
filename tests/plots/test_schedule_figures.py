import pytest

from drawn import line, points, texts
from sparsemark_report.suites.schedule import CACHE, RING, draw_imbalance, draw_scaling
from studies import SERIAL, schedule
from synthetic import timed

pytestmark = pytest.mark.usefixtures("styled")


def test_scaling_sets_policies_against_the_ideal_and_each_counts_roof(result_of):
    speedup, bandwidth, serial = draw_scaling(result_of(*schedule(), timed("tuned"))).axes
    assert points(speedup, "ideal") == [1, 1, 2, 2, 4, 4]
    assert points(speedup, "static") == [1, 1, 2, 2, 4, 2]
    assert line(speedup, "serial-unoptimised").get_ydata() == pytest.approx([0.25, 0.25])
    assert points(bandwidth, "dynamic") == [1, 2.5, 2, 5, 4, 7.5]
    assert points(bandwidth, "memory roof") == [1, 10, 2, 20, 4, 40]
    (ring,) = [line for line in bandwidth.lines if line.get_markersize() == RING["markersize"]]
    assert ring.get_xydata()[0] == pytest.approx([2, 5])
    assert [bar.get_width() for bar in serial.patches] == pytest.approx([0.625, 2.5, 3.125])
    assert "tuned" not in texts(speedup.figure)


def test_a_matrix_in_cache_gets_that_caches_roof(result_of):
    figure = draw_scaling(result_of(*schedule("small", memory_level="L2"), *schedule("large")))
    assert [axes.get_title("left") for axes in figure.axes[::3]] == ["small", "large"]
    assert points(figure.axes[1], CACHE["label"]) == [1, 80, 2, 80, 4, 80]
    assert CACHE["label"] not in [line.get_label() for line in figure.axes[4].lines]


def test_without_baselines_or_roofs_only_the_bandwidth_is_drawn(result_of):
    (axes,) = draw_scaling(result_of(*schedule()[len(SERIAL) :], roofs=False)).axes
    assert points(axes, "merge") == [1, 2.5, 2, 5, 4, 10]


def test_imbalance_in_entries_and_in_time(result_of):
    entries, time = draw_imbalance(result_of(*schedule())).axes
    assert points(entries, "static") == [1, 1, 2, 1, 4, 2]
    assert points(time, "static") == [1, 1.25, 2, 1.25, 4, 2.5]
    assert draw_imbalance(result_of(*schedule(threads=(1,)))) is None


def test_a_long_list_of_matrices_is_cut_and_says_so(result_of):
    figure = draw_imbalance(result_of(*(schedule(f"m{i}", threads=(2,))[-1] for i in range(9))))
    assert len(figure.axes) == 16
    assert "The first 8 of 9 matrices" in figure.texts[0].get_text()
