from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from drawn import line, points, texts
from sparsemark_report.figures import bandwidth, roofline, speedup
from sparsemark_report.figures.style import COLOURS
from sparsemark_report.speedups import mean, speedups
from synthetic import failed, timed

pytestmark = pytest.mark.usefixtures("styled")


def test_roofline_places_points_and_roofs(run_of):
    overview, zoom = roofline.draw(run_of(timed("tuned"), timed("mkl", us=200), timed("csr-row", us=150))).axes
    assert points(overview, "tuned") == [0.2, 2]
    assert points(zoom, "mkl") == [0.2, 1]
    assert line(overview, "memory 20.0 GB/s").get_xydata()[-1] == pytest.approx([5, 100])
    assert line(overview, "L2 80.0 GB/s").get_xydata()[-1] == pytest.approx([1.25, 100])
    assert "compute 100 GFLOP/s" in texts(overview)


def test_cached_and_above_roof_points_are_marked(run_of):
    figure = roofline.draw(run_of(timed("tuned", memory_level="L2"), timed("mkl", us=40, roof_note="in cache")))
    overview = figure.axes[0]
    assert line(overview, "tuned").get_markerfacecolor() == "white"
    assert line(overview, "mkl").get_markerfacecolor() == COLOURS["mkl"]
    (ring,) = [line for line in overview.lines if line.get_fillstyle() == "none"]
    assert ring.get_xydata()[0] == pytest.approx([0.2, 5])
    assert {"hollow: fits in cache", "ringed: above its roof"} <= set(texts(figure))


def test_roofline_leaves_out_what_it_cannot_place(run_of):
    assert roofline.draw(run_of(timed("tuned", flops=0), roofs=False)) is None
    assert len(roofline.draw(run_of(timed("tuned", flops=0))).axes) == 1
    assert "All kernels (no roofs were measured)" in texts(roofline.draw(run_of(timed("tuned"), roofs=False)))


def test_a_figure_says_what_it_lacks(run_of):
    figure = bandwidth.draw(run_of(timed("tuned"), failed("mkl", "crashed"), complete=False))
    assert figure.texts[0].get_text().endswith("(unfinished run) (1 failed, not shown)")


def test_names_of_coinciding_points_do_not_overlap(run_of):
    figure = roofline.draw(run_of(*(timed("tuned", f"matrix{i}") for i in range(35))))
    FigureCanvasAgg(figure).draw()
    boxes = [Text.get_window_extent(name) for name in figure.axes[1].texts]
    assert len(boxes) == 30
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_an_unknown_variant_keeps_its_colour(run_of):
    alone = roofline.draw(run_of(timed("new"))).axes[0]
    among_others = bandwidth.draw(run_of(timed("another"), timed("tuned"), timed("new"))).axes[0]
    assert line(alone, "new").get_markerfacecolor() == line(among_others, "new").get_markerfacecolor()
    assert line(alone, "new").get_markerfacecolor() not in COLOURS.values()


def test_bandwidth_draws_the_curve_and_moved_bytes(run_of):
    (axes,) = bandwidth.draw(run_of(timed("tuned"))).axes
    assert points(axes, "best streaming kernel") == [2**18, 80, 2**26, 20]
    assert points(axes, "tuned") == [4e6, 10]


def test_speedups_and_their_mean(run_of):
    run = run_of(
        *(timed("tuned", "win"), timed("mkl", "win", us=800), timed("kokkos-kernels", "win", us=900)),
        *(timed("tuned", "loss"), timed("mkl", "loss", us=50), failed("kokkos-kernels", "crashed", "loss")),
        timed("tuned", "unopposed"),
    )
    win, loss = speedups(run)["spmv", "tuned"]
    assert win.spread == pytest.approx((720 / 110, 880 / 90))
    assert mean([win, loss]).over_each == pytest.approx({"mkl": 2, "kokkos-kernels": 9})
    (axes,) = speedup.draw(run).axes
    assert [bar.get_x() + bar.get_width() for bars in axes.containers for bar in bars] == pytest.approx([8, 0.5, 2])
    assert [text.get_text() for text in axes.get_yticklabels()] == ["spmv, tuned", "win", "loss", "geometric mean of 2"]


def test_without_tuned_our_other_variants_are_compared(run_of):
    assert list(speedups(run_of(timed("csr-row"), timed("mkl")))) == [("spmv", "csr-row")]
    assert speedup.draw(run_of(timed("csr-row"), timed("tuned"))) is None


def test_a_long_list_keeps_its_extremes_and_its_whole_mean(run_of):
    cases = [timed(variant, f"m{i}", us=us) for i in range(45) for variant, us in (("tuned", 100), ("mkl", 80 + i))]
    ((_, *lines, last),) = speedup.sections(run_of(*cases))
    assert [label for label, _, _ in lines] == [f"m{i}" for i in reversed(range(45)) if not 20 <= i < 25]
    assert last[0] == "geometric mean of 45"
