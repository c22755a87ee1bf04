import json
import os
import signal
import subprocess

import jsonschema
import numpy as np
import pytest
import scipy.io
import scipy.sparse

SUITE = ("solve", "--kernel", "time-to")
GRID = "poisson:dim=2,n=30"


def cases_of(sparsemark, *arguments, variants):
    """On a busy machine a variant may be skipped for falling behind another, which it cannot when run alone."""
    cases = sparsemark.cases(*arguments, "--variant", variants)
    return [
        sparsemark.cases(*arguments, "--variant", f"^{case['variant']}$")[0]
        if "far behind" in case.get("skip_message", "")
        else case
        for case in cases
    ]


def test_every_variant_is_timed_with_its_set_up(sparsemark, schema, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    cases = cases_of(sparsemark, *SUITE, "--matrix", GRID, variants=".")
    jsonschema.validate(json.loads((tmp_path / "result-1.json").read_text()), schema)
    assert [case["variant"] for case in cases] == sparsemark.variants("solve")
    for case in cases:
        counters, series = case["counters"], case["series"]
        assert min(counters["setup_seconds"], counters["solve_seconds"], counters["iterations"]) > 0
        assert series["elapsed_seconds"] == sorted(series["elapsed_seconds"])
        assert (series["residual"][0], series["residual"][-1]) == (1, pytest.approx(0, abs=1e-6))
    assert not list(tmp_path.glob("sparsemark-*"))
    sparsemark("html", "result-1.json", "--out", "report", program="sparsemark-report")
    assert (tmp_path / "report/residual-time.svg").exists()


def test_petscs_rank_outlives_the_late_signal_of_an_order(sparsemark, tmp_path):
    if "petsc-gamg" not in sparsemark.variants("solve"):
        pytest.skip("this build has no PETSc")
    two_x_is_6 = {
        "offsets": np.int64([0, 1]),
        "columns": np.int32([0]),
        "values": np.float64([2]),
        "b": np.float64([6]),
    }
    for name, values in two_x_is_6.items():
        values.tofile(tmp_path / name)
    (tmp_path / "x").touch()
    os.mkfifo(tmp_path / "orders-0")
    alone = {"OMPI_MCA_ess_singleton_isolated": "1", "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self"}
    arguments = (tmp_path, 1, 1, "true", 1e-6, min(os.sched_getaffinity(0)))
    with (
        sparsemark.start(*arguments, program="sparsemark-petsc", env=alone, stdout=subprocess.PIPE, text=True) as rank,
        (tmp_path / "orders-0").open("r+b", buffering=0) as orders,
    ):
        assert rank.stdout.readline() == "sparsemark: ready\n"
        rank.send_signal(signal.SIGIO)
        orders.write(b"-ksp_type cg")
        assert rank.stdout.readline().startswith("sparsemark: 1 1 ")
    assert (rank.returncode, list(np.fromfile(tmp_path / "x"))) == (0, [pytest.approx(3)])


def test_the_users_b_and_tolerance_reach_every_side(sparsemark, tmp_path):
    wave = np.sin(np.pi * np.arange(1, 31) / 31)
    np.savetxt(tmp_path / "Mode.txt", np.outer(wave, wave).ravel())
    given = ("solve", "--matrix", GRID, "--rhs", "Mode.txt")
    cases = cases_of(sparsemark, *given, "--tol", "1e-10", variants="cg-jacobi|gamg$|hypre$")
    assert cases[0]["counters"]["iterations"] == 1  # It is an eigenvector.
    assert max(case["series"]["residual"][-1] for case in cases) <= 1e-10
    assert "Mode.txt" in sparsemark.error("run", *given, "--out", "Mode.txt", "--overwrite")
    assert "between 0 and 1" in sparsemark.error("run", *given, "--tol", "2")
    assert "matches none of time-to-solution" in sparsemark.error("run", *given, "--kernel", "spmv")


def test_an_unsymmetric_system_leaves_out_cg(sparsemark):
    cases = cases_of(sparsemark, *SUITE, "--matrix", GRID + ",convection=1", variants="tuned|ilu|hypre$")
    assert {case["variant"] for case in cases if not case["verified"]} == {"cg-ilu"}


def test_an_answer_that_misses_the_safe_criterion_has_no_time(sparsemark, tmp_path):
    a = scipy.sparse.diags([-1.0, 2, -1], [-1, 0, 1], shape=(50, 50)).tolil()
    a[0, 0] = 1e30
    scipy.io.mmwrite(tmp_path / "a.mtx", a)
    np.savetxt(tmp_path / "b.txt", [1e30, *np.ones(49)])
    jacobi, ilu = sparsemark.cases("solve", "--matrix", "a.mtx", "--rhs", "b.txt", "--variant", "^cg-(jacobi|ilu)")
    assert "safe criterion" in jacobi["skip_message"]
    assert ilu["verified"]
