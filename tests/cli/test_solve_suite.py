import jsonschema
import numpy as np
import pytest
import scipy.io

MATRIX = "stencil:points=5,n=40,shift=0.001"
BY_CG = ("--kernel", "^cg")
FAULTY = {"program": "sparsemark_faulty"}


def textbook_residuals(a, jacobi):
    """The relative residual after each iteration of CG on b = A·1, down to 1e-6."""
    scale = 1 / a.diagonal() if jacobi else 1
    r = b = a @ np.ones(a.shape[0])
    p = scale * r
    residuals = [1.0]
    while residuals[-1] > 1e-6:
        rz = r @ (scale * r)
        r = r - rz / (p @ (a @ p)) * (a @ p)
        p = scale * r + r @ (scale * r) / rz * p
        residuals.append(np.linalg.norm(r) / np.linalg.norm(b))
    return np.array(residuals)


def test_every_variant_converges_as_numpy_does(sparsemark, tmp_path, schema):
    sparsemark("convert", MATRIX, "a.mtx")
    a = scipy.io.mmread(tmp_path / "a.mtx").tocsr()
    result = sparsemark.result("solve", *BY_CG, "--matrix", MATRIX)
    jsonschema.validate(result, schema)
    medians = [row for row in result["benchmarks"] if row["run_type"] == "aggregate"]
    cases = [(kernel, variant) for kernel in ("cg-solve", "cg-jacobi-solve") for variant in sparsemark.variants("cg")]
    medians = [row for row in medians if row["preconditioner"] in ("none", "jacobi")]
    assert [(row["kernel"], row["variant"]) for row in medians] == cases
    for row in medians:
        jacobi = "jacobi" in row["kernel"]
        assert (row["operation"], row["preconditioner"]) == ("solution", "jacobi" if jacobi else "none")
        expected = textbook_residuals(a, jacobi)
        count = row["counters"]["iterations"]
        assert count == pytest.approx(len(expected) - 1, abs=2)
        assert row["flops"] == count * (2 * a.nnz + (13 if jacobi else 10) * a.shape[0])
        steps, relative = row["residuals"]["iterations"], row["residuals"]["relative"]
        assert 30 < len(steps) == len(relative) <= 64
        assert steps == sorted(set(steps))
        assert (steps[0], steps[-1]) == (0, pytest.approx(count, abs=2))
        # Later, as the directions lose their conjugacy, any two roundings part ways.
        assert relative[:12] == pytest.approx(expected[steps[:12]], rel=1e-9)
        assert relative[-1] <= 1e-6


def test_median_rows_alone_give_the_time_by_kernel(sparsemark):
    rows = sparsemark.result("cg", "solve", *BY_CG, "--matrix", MATRIX)["benchmarks"]
    assert {row["suite"] for row in rows} == {"cg", "solve"}
    for row in rows:
        assert ("kernel_seconds" in row) == ("residuals" in row) == (row["run_type"] == "aggregate")
        if row["run_type"] != "aggregate":
            continue
        parts = row["kernel_seconds"]
        assert min(parts.values()) > 0
        by_call = row["variant"] != "tuned"
        if by_call:
            assert {"product", "dot", "axpy"} <= parts.keys()
            assert ("jacobi" in parts) == ("jacobi" in row["kernel"])
        assert all(label.startswith(("sparsemark::", "Kokkos::")) != by_call for label in parts)
        if row["suite"] == "cg":
            assert row["residuals"]["iterations"] == list(range(row["operations_per_call"] + 1))


def test_the_default_inputs_converge(sparsemark):
    cases = sparsemark.cases("solve", *BY_CG, "--variant", "tuned")
    iterations = [case["counters"]["iterations"] for case in cases if case["preconditioner"] in ("none", "jacobi")]
    assert len(iterations) == 4
    assert min(iterations) > 50


@pytest.mark.parametrize(
    ("variant", "status", "cause"),
    [
        ("stops-early", "wrong", "reports convergence"),
        ("never-arrives", "failed", "at most 100000 iterations"),
        ("blames-the-matrix", "failed", "no convergence"),
    ],
)
def test_a_solver_that_misses_the_tolerance_has_no_time(sparsemark, variant, status, cause):
    cases = sparsemark.cases("solve", "--matrix", MATRIX, "--variant", variant, status=1, **FAULTY)
    assert [(case["status"], case["real_time"]) for case in cases] == [(status, 0)] * 2
    assert all(cause in case["error_message"] for case in cases)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        (["1 1 1", "1 2 -3", "2 1 -3", "2 2 2"], "positive definite"),
        (["1 1 1", "1 2 -1", "2 1 -1", "2 2 1"], "singular"),
        (["1 1 1", "1 2 3", "2 2 1"], "symmetric"),
    ],
)
def test_a_system_that_cg_cannot_solve_is_skipped(sparsemark, entries, cause):
    cases = sparsemark.cases("solve", *BY_CG, "--matrix", sparsemark.matrix("a.mtx", "2 2", *entries), status=2)
    assert {cause in case["skip_message"] for case in cases} == {True}


def test_a_tolerance_that_rounding_bars_is_skipped(sparsemark):
    cases = sparsemark.cases(
        "solve", *BY_CG, "--matrix", "stencil:points=5,n=12,shift=1e-12", "--variant", "tuned|textbook", status=2
    )
    assert {"rounding" in case["skip_message"] for case in cases} == {True}


def test_a_stiffness_matrix_takes_as_many_iterations_as_the_command(sparsemark, data):
    path = data / "suitesparse/bcsstk14.mtx.gz"
    command = sparsemark.json("solve", path, "--preconditioner", "jacobi", "--criterion", "textbook")
    _, jacobi, *_ = sparsemark.cases("solve", "--matrix", path, "--variant", "tuned")
    assert jacobi["counters"]["iterations"] == command["iterations"]
