"""Figures at the width of a journal's column."""

import re

import pytest
from matplotlib.legend import Legend
from matplotlib.patches import Patch
from matplotlib.text import Text

from drawn import flaws
from sparsemark_report.figures import cascade, matrices
from sparsemark_report.figures.style import finish, house_style
from sparsemark_report.page import RESULT_PLOTS, RUN_PLOTS
from sparsemark_report.reading import read_results
from sparsemark_report.selection import selected
from synthetic import ON_GPU, RESULTS, on_several, timed

# For each figure, a reference result that has it, and a few of its matrices.
SOURCES = {
    ("h200-cuda-real", ""): ["roofline", "speedup", "profile", "throughput"],
    ("h200-cuda", "points=27|n = "): ["roofline", "bandwidth", "payback", "vector", "convergence", "cg-kernels"],
    ("h200-cuda-time-to-solution", "jump|elasticity"): ["solve", "residual-time"],
    ("h200-cuda-vectors", "points=27"): ["spmm"],
    ("studies/h200-cuda-study-dense", ""): ["dense", "dense-transfers"],
    ("studies/h200-cuda-study-mdual", ""): ["mesh-speedup", "mesh-ablation", "mesh-blocks"],
    ("studies/xeon-16-cores-openmp-study-schedule", "rmat"): ["scaling", "imbalance"],
    ("studies/h200-cuda-study-residency", "banded"): ["breakdown", "team-grid", "residency-roofline"],
    ("studies/epyc-2-cores-openmp-study-scaling", ""): ["rank-scaling", "rank-model"],
    ("studies/h200-cuda-study-coschedule", ""): ["makespan", "timeline", "resource-use", "slowdown"],
}


def in_grey(key):
    if isinstance(key, Patch):
        return key.get_hatch() or round(sum(key.get_facecolor()[:3]), 1)
    return key.get_marker(), key.get_fillstyle(), key.get_markersize(), str(key._unscaled_dash_pattern)


def print_flaws(figure):
    finish(figure)
    found = flaws(figure)
    found += [f"{text.get_text()!r} is tiny" for text in figure.findobj(Text) if text.get_fontsize() < 6]
    for legend in figure.findobj(Legend):
        if len(set(map(in_grey, legend.legend_handles))) < len(legend.legend_handles):
            found.append(f"only colour tells apart some of {[text.get_text() for text in legend.get_texts()]}")
    return found


def test_every_figure_is_checked():
    checked = {name for names in SOURCES.values() for name in names}
    assert checked == {plot.name for plot in (*RUN_PLOTS, *RESULT_PLOTS)}


@pytest.mark.parametrize(("stem", "matrix"), SOURCES)
def test_a_reference_figure_is_legible_in_a_column(stem, matrix):
    (result,) = selected(read_results([RESULTS / f"{stem}.json.gz"]), "matrix", matrix)
    plots = {plot.name: (plot, result) for plot in RESULT_PLOTS} | {
        plot.name: (plot, result.runs[-1]) for plot in RUN_PLOTS
    }
    with house_style(3.3):
        for plot, source in map(plots.get, SOURCES[stem, matrix]):
            figure = plot.draw(source)
            assert print_flaws(figure) == [], plot.name
            assert figure.get_figwidth() == pytest.approx(3.3)


@pytest.mark.parametrize("width", [3, 7])
def test_the_other_figures_are_legible_at_other_widths(width, run_of):
    (real,) = selected(read_results([RESULTS / "h200-cuda-real.json.gz"]), "matrix", "bcsstk1")
    several = run_of(
        *(on_several(name, count, us=us) for name, us in (("tuned", 90), ("mkl", 200)) for count in (4, 32))
    )
    with house_style(width):
        figures = [cascade.draw([run_of(timed("tuned"), timed("mkl")), run_of(timed("tuned"), **ON_GPU)])]
        figures += [matrices.draw(matrices.sheets(real.runs)[0])]
        figures += filter(None, (plot.draw(run) for plot in RUN_PLOTS for run in (several, real.runs[0])))
        assert [flaw for figure in figures for flaw in print_flaws(figure)] == []


@pytest.mark.parametrize("length", ["3.3in", "3.3", "8.382 CM", "83.82mm", "238.49pt"])
def test_the_files_have_the_width_that_was_asked_for(length, report, result_file, tmp_path):
    report("html", result_file(timed("tuned", flops=0), roofs=False), "--out", tmp_path, "--figure-width", length)
    box = re.search(rb"/MediaBox\s*\[\s*0\s+0\s+([\d.]+)", (tmp_path / "bandwidth.pdf").read_bytes())
    assert float(box[1]) == pytest.approx(3.3 * 72, abs=0.01)


@pytest.mark.parametrize("length", ["wide", "", "1in", "85", "-4in", "3,3in"])
def test_another_width_is_refused(length, report, result_file, tmp_path):
    refusal = report("html", result_file(), "--out", tmp_path / "out", f"--figure-width={length}", status=2)
    assert "such as 3.3in" in refusal.err
