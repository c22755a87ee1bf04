import pytest

from drawn import flaws, line, points, texts
from sparsemark_report.figures import roofline
from sparsemark_report.figures.palette import COLOURS
from sparsemark_report.suites import ceilings
from studies import linked_ceilings
from synthetic import ON_GPU, failed, timed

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
    figure = ceilings.draw(run_of(timed("tuned"), failed("mkl", "crashed"), complete=False))
    assert figure.texts[0].get_text().endswith("(unfinished run) (1 failed, not shown)")


def test_the_link_is_a_roof_only_beside_a_gpu(run_of):
    links = linked_ceilings(threads=(2,))
    overview = roofline.draw(run_of(timed("tuned"), ceilings=links, **ON_GPU)).axes[0]
    for label, rate in (("link, pinned 50.0 GB/s", 50), ("link, pageable 10.0 GB/s", 10)):
        assert line(overview, label).get_xydata()[-1] == pytest.approx([100 / rate, 100])
    assert not any("link" in text for text in texts(roofline.draw(run_of(timed("tuned"), ceilings=links))))


@pytest.mark.parametrize(("matrices", "names"), [(35, 35), (45, 40), (1000, 16)])
def test_the_zoom_names_what_it_can_with_no_overlap(matrices, names, run_of):
    figure = roofline.draw(run_of(*(timed("tuned", f"matrix{i}", us=100 + i / 1000) for i in range(matrices))))
    zoom = figure.axes[1]
    assert len(line(zoom, "tuned").get_xydata()) == matrices
    assert len(zoom.texts) == names
    assert {"matrix0", f"matrix{matrices - 1}"} <= set(texts(zoom))
    assert flaws(figure) == []


def test_each_matrix_is_named_under_the_roof_of_the_level_that_holds_it(run_of):
    zoom = roofline.draw(run_of(timed("tuned", "small", 900, memory_level="L2"), timed("tuned", "large"))).axes[1]
    assert {"small (L2)", "large (memory)"} <= set(texts(zoom))
    assert all(line(zoom, roof) for roof in ("L2 80.0 GB/s", "memory 20.0 GB/s"))
    assert zoom.get_ylim()[1] > 0.2 * 80


def test_an_unknown_variant_keeps_its_colour(run_of):
    alone = roofline.draw(run_of(timed("new"))).axes[0]
    among_others = ceilings.draw(run_of(timed("another"), timed("tuned"), timed("new"))).axes[0]
    assert line(alone, "new").get_markerfacecolor() == line(among_others, "new").get_markerfacecolor()
    assert line(alone, "new").get_markerfacecolor() not in COLOURS.values()


def test_bandwidth_draws_the_curve_and_moved_bytes(run_of):
    (axes,) = ceilings.draw(run_of(timed("tuned"))).axes
    assert points(axes, "best streaming kernel") == [2**18, 80, 2**26, 20]
    assert points(axes, "tuned") == [4e6, 10]
