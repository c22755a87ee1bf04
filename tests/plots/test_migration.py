"""The files release-0.1.0* are as that release wrote them. The `command` in each says how."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from sparsemark_report.migration import migrate
from sparsemark_report.reading import read_results
from synthetic import SCHEMA, result, timed

OLD = Path(__file__).with_name("release-0.1.0.json")


def medians():
    return [row for row in json.loads(OLD.read_bytes())["benchmarks"] if row.get("aggregate_name") == "median"]


def test_old_rows_get_their_meaning():
    (old,) = read_results([OLD])
    assert {(case.suite.name, case.kernel, case.operation, case.preconditioner) for case in old.timed} == {
        *((suite, "spmv", "product", "") for suite in ("spmv", "schedule")),
        ("cg", "cg", "iteration", "none"),
        ("cg", "cg-jacobi", "iteration", "jacobi"),
        ("solve", "cg-solve", "solution", "none"),
        ("solve", "cg-jacobi-solve", "solution", "jacobi"),
        *(("dense", kernel, "gemm", "") for kernel in ("gemm", "gemm-stream")),
        *(("dense", kernel, "call", "") for kernel in ("add", "scale", "normalise", "transpose")),
    }
    assert [case.kernel for case in old.timed if case.transfers] == ["gemm-stream"]
    assert [case.variant for case in old.timed if case.baseline] == ["serial-scalar"]


@pytest.mark.parametrize("path", [OLD, OLD.with_name("release-0.1.0-ranks.json.gz")], ids=lambda path: path.name)
def test_old_rows_get_speedups_that_agree_with_the_programs_own(path):
    (old,) = read_results([path])
    for case in old.timed:
        assert min(case.speedups.values(), default=None) == pytest.approx(case.speedup)
        assert case.speedups.get(case.best_peer) == pytest.approx(case.speedup)
    assert any(len(case.speedups) > 1 for case in old.timed)


def test_the_file_is_valid_before_and_after():
    content = json.loads(OLD.read_bytes())
    assert not any("operation" in row for row in content["benchmarks"])
    SCHEMA.validate(content)
    migrate(content["benchmarks"])
    SCHEMA.validate(content)


def test_a_row_that_says_what_it_is_stays_as_it_is():
    rows = result(timed("tuned", kernel="cg-jacobi"), timed("mkl", kernel="cg-jacobi"))["benchmarks"]
    before = json.dumps(rows)
    migrate(rows)
    assert json.dumps(rows) == before


def test_table_has_every_case(report):
    rows = csv.DictReader(report("table", OLD, "--format", "csv").out.splitlines())
    found = [(row["suite"], row["kernel"], row["variant"]) for row in rows if row["status"] == "ok"]
    assert found == [(row["suite"], row["kernel"], row["variant"]) for row in medians()]
    assert "| one solve |" in report("table", OLD, "--show", "times").out


@pytest.mark.usefixtures("only_svg")
def test_html_draws_each_suite(report, tmp_path):
    report("html", OLD, "--out", tmp_path)
    figures = {"roofline", "speedup", "convergence", "cg-kernels", "solve", "dense", "dense-transfers", "scaling"}
    assert {file.stem for file in tmp_path.glob("*.svg")} >= figures


def test_compare_and_history_have_every_case(report, tmp_path):
    printed = report("compare", OLD, OLD).out
    assert all(row["run_name"].replace("_", r"\_") in printed for row in medians())
    shutil.copy(OLD, tmp_path)
    printed = report("history", tmp_path, "--out", tmp_path / "out").out
    assert printed == f"0 changes in {len(medians())} cases over 1 commit.\n"
