import math
import random

import numpy as np
import pytest

from drawn import flaws, line, points, texts
from sparsemark_report.figures import matrices
from sparsemark_report.figures.palette import colour
from sparsemark_report.page import RUN_PLOTS
from sparsemark_report.suites import cg, dense, mesh, solve, spmm, spmv, vector
from synthetic import changed, on_several, on_vectors, patterns, skipped, solved, solved_from_scratch, timed

pytestmark = pytest.mark.usefixtures("styled")


def test_a_profile_counts_the_matrices_within_each_factor(run_of):
    draw = random.Random(1).uniform
    times = [{name: draw(100, 500) for name in ("tuned", "mkl", "sliced")[: 2 + (i > 2)]} for i in range(20)]
    cases = [timed(name, f"m{i}", us) for i, own in enumerate(times) for name, us in own.items()]
    (axes,) = spmv.draw_profile(run_of(*cases, skipped("sliced", "no", "m0"))).axes
    for name in ("tuned", "mkl", "sliced"):
        for factor in (1, 1.3, 2, 5):
            drawn = max((y for x, y in line(axes, name).get_xydata() if x <= factor), default=0)
            assert drawn == 5 * sum(own.get(name, math.inf) <= factor * min(own.values()) for own in times)


def test_throughput_is_against_entries_or_elements(run_of):
    small, large = changed(timed("tuned", "small", us=10), entries=500), timed("tuned", "large")
    run = run_of(large, small, on_vectors("tuned", 64, us=20), on_vectors("tuned", 4096))
    assert points(spmv.draw_throughput(run).axes[0], "tuned") == [500, 120, 100000, 12]
    assert points(vector.draw(run).axes[0], "tuned") == [64, 60, 4096, 12]


def test_payback_sets_the_cost_beside_the_break_even(run_of):
    ready = [timed("csr-row", name, us=200, setup_seconds=0) for name in "ab"]
    cost, repaid = spmv.draw_payback(
        run_of(timed("tuned", "a", payback_calls=20), timed("tuned", "b", us=250), *ready)
    ).axes
    assert points(cost, "tuned") == [10, 0, 10, 1]
    assert points(repaid, "tuned") == [20, 0]
    assert {"tuned: after 20", "tuned: never"} <= set(texts(repaid))


def test_convergence_prefers_a_whole_solve_and_survives_a_zero_residual(run_of):
    brief = {"kernel": "cg", "residuals": {"iterations": [0, 1], "relative": [1, 0]}}
    whole, short = cg.draw_convergence(
        run_of(timed("tuned", **brief), solved("tuned"), timed("tuned", "b", **brief))
    ).axes
    assert points(whole, "tuned, cg") == [0, 1, 25, 1e-3, 50, 1e-6]
    assert short.get_ylim()[0] == pytest.approx(1e-17, abs=0)


def test_kernel_times_stack_to_the_whole_and_name_a_new_kernel(run_of):
    other = solved("mkl", kernel_seconds={"product": 50e-6, "new": 49e-6, "copy": 1e-6})
    figure = cg.draw_kernels(run_of(solved("tuned"), other))
    assert [text.get_text() for text in figure.legends[0].texts] == ["product", "dot", "new", "other"]
    ends = [[bar.get_x() + bar.get_width() for bar in bars] for bars in figure.axes[0].containers]
    assert ends == [pytest.approx([70, 100, 100, 100]), pytest.approx([50, 50, 99, 100])]


def test_time_to_solution(run_of):
    (axes,) = solve.draw(run_of(solved("tuned"), solved("mkl", us=4000, iterations=48))).axes
    assert line(axes, "tuned").get_xdata() == pytest.approx([0.005])
    assert "4.00 ms, 48 iterations" in texts(axes)


def test_a_card_shows_the_pattern_and_the_row_lengths(run_of):
    (sheet,) = matrices.sheets([run_of(timed("tuned"), timed("tuned", "unpictured"), matrices=patterns("a.mtx"))])
    (axes,) = matrices.draw(sheet).axes
    (image,) = axes.images
    assert np.sign(3 - image.get_array()[..., :3].sum(axis=2)).tolist() == [[1, 0, 1], [0, 1, 0]]
    heights = np.array([np.ptp(path.vertices[:, 1]) for path in axes.collections[0].get_paths()])
    assert heights / heights[0] == pytest.approx([1, 0, math.log(200) / math.log(1800)])
    assert {"a", "900", "≤64"} <= set(texts(axes))


def test_a_figure_with_nothing_to_show_is_left_out(run_of):
    run = run_of(timed("tuned"), timed("tuned", kernel="cg"), on_vectors("tuned", 64))
    assert [plot.name for plot in RUN_PLOTS if plot.draw(run)] == ["roofline", "bandwidth"]


def test_sixty_long_names_and_new_variants_stay_legible_and_keep_their_colours(run_of):
    draw = random.Random(2).uniform
    names = [f"tile:of=data/suitesparse/matrix_{i}.mtx.gz,entries=20e6,layout=interleaved" for i in range(60)]
    variants = {"tuned": {"payback_calls": 30}, "unheard-of": {}, "cusparse-graph": {"setup_seconds": 0}}
    cases = [
        timed(variant, name, draw(60, 400), tiled=True, entries=2000 * (i + 1) ** 2, **own)
        for i, name in enumerate(names)
        for variant, own in variants.items()
    ]
    cases += [solved(variant, name, draw(1e3, 1e6), tiled=True) for name in names[:3] for variant in variants]
    cases += [solved_from_scratch(variant, name, tiled=True) for name in names[:3] for variant in variants]
    cases += [on_several(variant, k, name, tiled=True) for name in names[:3] for variant in variants for k in (4, 32)]
    cases += [on_vectors(variant, size) for size in (4096, 2**27) for variant in variants]
    run = run_of(*cases, matrices=patterns(*names[:6]))
    plots = [plot for plot in RUN_PLOTS if plot not in (*dense.SUITE.run_plots, *mesh.SUITE.run_plots)]
    figures = {plot.name: plot.draw(run) for plot in plots} | {"matrices": matrices.draw(*matrices.sheets([run]))}
    assert {name: found for name, figure in figures.items() if (found := flaws(figure))} == {}
    curves = [curve for figure in figures.values() for axes in figure.axes for curve in axes.lines]
    for variant in variants:
        used = {curve.get_markerfacecolor() for curve in curves if curve.get_label() == variant}
        assert used == {colour(variant)}


def test_more_vectors_move_a_product_along_the_roofline(run_of):
    (axes,) = spmm.draw(run_of(on_several("tuned", 32, us=400), on_several("tuned", 4))).axes
    assert line(axes, "tuned").get_xydata() == pytest.approx(np.array([[0.8, 8], [6.4, 16]]))
    assert {"4", "32"} <= set(texts(axes))


def test_the_roof_above_several_vectors_is_named_in_the_legend(run_of):
    run = run_of(on_several("tuned", 4))
    figure = spmm.draw(run)
    name = figure.legends[0].get_texts()[-1].get_text()
    intensities, rates = line(figure.axes[0], name).get_data()
    assert np.divide(rates, intensities) == pytest.approx(run.ceilings.roofs[-1].bytes_per_second / 1e9)


def test_the_residual_is_drawn_against_the_time_since_the_set_up_began(run_of):
    (axes,) = solve.draw_history(run_of(solved_from_scratch("tuned", us=4000), solved("tuned"))).axes
    assert line(axes, "tuned").get_xydata() == pytest.approx(np.array([[2e-3, 1], [3e-3, 1e-3], [4e-3, 1e-6]]))


def test_any_number_of_preconditioners_is_told_apart_by_the_rows_own_field(run_of):
    names = ["none", "jacobi", "chebyshev", "ilu", "amg", "ssor"]
    cases = [changed(solved("tuned", kernel=f"k{i}"), preconditioner=name) for i, name in enumerate(names)]
    run = run_of(*cases, changed(solved("mkl", kernel="k0"), preconditioner="none"))
    figure = cg.draw_convergence(run)
    curves = [line(figure.axes[0], f"tuned, cg{'' if name == 'none' else f'-{name}'}") for name in names]
    assert len({str(curve._unscaled_dash_pattern) for curve in curves}) == len(names)
    others = cg.draw_kernels(run), solve.draw(run)
    assert [len(each.axes) for each in others] == [len(names)] * 2
    assert [flaws(each) for each in (figure, *others)] == [[]] * 3
