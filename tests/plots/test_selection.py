import csv

import pytest

from synthetic import timed


@pytest.fixture
def path(result_file):
    times = {"tuned": 100, "mkl": 120, "kokkos-kernels": 300}
    cases = [timed(variant, matrix, us) for matrix in ("Alpha.mtx", "beta.mtx") for variant, us in times.items()]
    return result_file(*cases, timed("tuned", "beta.mtx", kernel="cg"))


def test_each_option_keeps_the_names_that_contain_a_match(report, path):
    def rows(*options):
        found = csv.DictReader(report("table", path, "--format", "csv", *options).out.splitlines())
        return [(row["kernel"], row["matrix"], row["variant"]) for row in found]

    assert rows("--matrix", "ALPHA", "--variant", "^t|mkl") == [("spmv", "Alpha.mtx", own) for own in ("tuned", "mkl")]
    assert rows("--kernel", "cg") == [("cg", "beta.mtx", "tuned")]


@pytest.mark.parametrize(
    ("variants", "peer", "speedup"), [("tuned|kokkos", "kokkos-kernels", "3.0"), ("tuned", "", "")]
)
def test_the_best_peer_is_the_best_of_those_shown(variants, peer, speedup, report, path):
    row, *_ = csv.DictReader(report("table", path, "--format", "csv", "--variant", variants).out.splitlines())
    assert (row["best_peer"], row["speedup"]) == (peer, speedup)


@pytest.mark.usefixtures("only_svg")
def test_the_page_and_its_figures_show_only_what_was_chosen(report, path, tmp_path):
    report("html", path, "--out", tmp_path / "out", "--matrix", "beta", "--variant", "tuned|kokkos")
    for name in ("index.html", "speedup.svg", "roofline.svg"):
        text = (tmp_path / "out" / name).read_text(encoding="utf-8")
        assert ("beta" in text, "Alpha" in text, ">mkl<" in text) == (True, False, False)
    assert "only --variant tuned|kokkos" in (tmp_path / "out/index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("pattern", "cause"), [("gamma", "none of Alpha.mtx, beta.mtx"), ("(", "not a regular")])
def test_a_pattern_that_chooses_nothing_is_refused(pattern, cause, report, path, tmp_path):
    assert cause in report("html", path, "--out", tmp_path / "out", "--matrix", pattern, status=2).err
    assert not (tmp_path / "out").exists()
