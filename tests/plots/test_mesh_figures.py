import numpy as np
import pytest

from drawn import flaws, line, texts
from sparsemark_report.suites import mesh as suite
from synthetic import changed, timed

pytestmark = pytest.mark.usefixtures("styled")

TIMES = {"serial": 800, "atomic": 400, "diagonal-colour": 100, "diagonal-fixed-block": 200, "diagonal-first-100": 125}
PICTURE = {
    "block_row": [4, 4, 5, 4],
    "block_column": [4, 5, 6, 7],
    "block_faces": [400, 100, 100, 1],
    "block_phase": [1, 2, 3, 0],
}


def mesh(name="duct", times=TIMES, **fields):
    def rows(kernel, variant, us):
        return changed(timed(variant, name, us, kernel=kernel, series=PICTURE), suite="mesh", **fields)

    return [rows(kernel, *timing) for kernel in ("ldu-spmv", "flux") for timing in times.items()]


def test_each_numbering_is_held_against_its_own_serial_loop(run_of):
    renumbered = mesh(times={"serial": 200, "atomic": 400}, parameters={"reorder": "rcm"})
    figure = suite.draw_strategies(run_of(*mesh(), *renumbered, timed("tuned")))
    assert [axes.get_title("left") for axes in figure.axes] == ["ldu-spmv", "flux"]
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["duct", "duct, RCM"]
    assert line(figure.axes[0], "atomic").get_xdata() == pytest.approx([2, 0.5])
    assert line(figure.axes[1], "diagonal-colour").get_xdata() == pytest.approx([8])
    assert "diagonal-first-100" not in texts(figure)
    assert flaws(figure) == []


def test_ablations_are_held_against_the_whole_method(run_of):
    figure = suite.draw_ablations(run_of(*mesh()))
    assert line(figure.axes[0], "diagonal-fixed-block").get_xdata() == pytest.approx([0.5])
    assert line(figure.axes[0], "diagonal-first-100").get_xdata() == pytest.approx([0.8])
    assert flaws(figure) == []


def test_blocks_are_placed_sized_and_coloured(run_of):
    figure = suite.draw_blocks(
        run_of(*mesh("$a^$", counters={"block_size": 1024, "order": 2, "remainder_share": 0.002}))
    )
    (axes,) = figure.axes
    corners = {patch.get_label(): np.nanmin(patch.get_xy(), axis=0).tolist() for patch in axes.patches}
    assert corners == dict(
        zip(suite.PHASE_COLOURS, ([3.5, 3.5], [4.75, 3.75], [5.75, 4.75], [6.82, 3.82]), strict=True)
    )
    assert axes.get_title("left") == "$a^$\n1,024 cells a range, order 2, remainder 0.2%"
    assert flaws(figure) == []


def test_without_a_baseline_there_is_nothing_to_draw(run_of):
    run = run_of(*mesh(times={"atomic": 400, "gather": 100}))
    assert [draw(run) for draw in (suite.draw_strategies, suite.draw_ablations, suite.draw_blocks)] == [None] * 3
