import pytest

from drawn import flaws, line, points, texts
from sparsemark_report.figures import roofline
from sparsemark_report.findings import topics
from sparsemark_report.suites import dense
from synthetic import ceilings_at, changed, timed

pytestmark = pytest.mark.usefixtures("styled")

PARTS = {"to_device_seconds": 0.002, "kernel_seconds": 0.005, "to_host_seconds": 0.001}


def product(variant, side, us, kernel="gemm", counters=(), **derived):
    rows = timed(variant, f"{side}x{side}x{side}", us, kernel=kernel, flops=2 * side**3, **derived)
    meaning = {"operation": "gemm"} | ({} if kernel == "gemm" else {"transfers": True})
    return changed(rows, suite="dense", **meaning, counters={"m": side, "n": side, "k": side, **dict(counters)})


def test_products_are_drawn_against_size_under_the_roof_of_their_precision(run_of):
    cases = product("tuned", 1000, 20000), product("tuned", 100, 40), product("mkl", 100, 20)
    add = changed(timed("tuned", "4 of 8x8", kernel="add"), suite="dense")
    figure = dense.draw_rates(run_of(*cases, add, ceilings=[ceilings_at(2) | {"float_flops_per_second": 200e9}]))
    products, operations = figure.axes
    assert points(products, "tuned") == [100, 50, 1000, 100]
    assert set(line(products, "compute").get_ydata()) == {200}
    assert [bar.get_width() for bar in operations.containers[0]] == pytest.approx([10])
    assert flaws(figure) == []


def test_a_compute_bound_product_is_held_against_the_compute_roof(result_of):
    (topic,) = topics(result_of(product("tuned", 1000, 25000, compute_share=0.8)))
    assert "80% of the compute roof. The limit is arithmetic" in topic.verdicts[0].text


def test_parts_are_stacked_and_a_model_is_called_one(run_of):
    modelled = {"modelled_gain": 1.4, "modelled_gain_in_place": 1.6}
    run = run_of(
        product("tuned", 1000, 5000),
        product("overlapped", 1000, 6000, "gemm-stream"),
        product("one-device", 1000, 8000, "gemm-split", PARTS),
        product("half-share", 1000, 8000, "gemm-half", PARTS | modelled),
        product("even", 100, 8000, "gemm-split", PARTS | {"gain": 0.9, "devices": 1, "ranks": 2}),
    )
    figure = dense.draw_transfers(run)
    parts, gains = figure.axes
    assert {bars.get_label(): (bars[1].get_x(), bars[1].get_width()) for bars in parts.containers}["compute"] == (2, 5)
    assert parts.containers[-1][0].get_width() == pytest.approx(6)
    assert points(gains, "model: two devices") == [1000, 1.4]
    assert points(gains, "even shares, on a shared device") == [100, 0.9]
    assert flaws(figure) == []
    assert "one-device" not in texts(roofline.draw(run))


def test_other_suites_have_no_dense_figures(run_of):
    assert dense.draw_rates(run_of(timed("tuned"))) is None
    assert dense.draw_transfers(run_of(timed("tuned"))) is None
