from functools import partial
from unittest import mock

import jsonschema
import numpy as np
import scipy.io
from scipy.sparse.csgraph import reverse_cuthill_mckee

MESH = "fem:nodes=400,numbering=scattered,shift=0.01"
RCM = ("--reorder", "rcm")


def scipy_bandwidth(path):
    a = scipy.io.mmread(path).tocoo()
    a.data = np.ones(a.nnz)
    # SciPy starts from a row of least degree, and how NumPy's default sort breaks that tie depends on the processor.
    with mock.patch("numpy.argsort", partial(np.argsort, kind="stable")):
        place = np.argsort(reverse_cuthill_mckee((a + a.T).tocsr(), symmetric_mode=True))
    return np.abs(place[a.row] - place[a.col]).max()


def test_the_bandwidth_of_a_scattered_mesh_is_near_scipys(sparsemark, tmp_path):
    sparsemark("convert", MESH, "a.mtx")
    after = sparsemark.json("inspect", MESH, *RCM)["bandwidth"]
    assert after <= 1.2 * scipy_bandwidth(tmp_path / "a.mtx") < sparsemark.json("inspect", MESH)["bandwidth"] / 2


def test_the_bandwidths_of_real_matrices_are_near_scipys(sparsemark, real_matrices):
    square = [path for path, row in real_matrices.items() if row["rows"] == row["cols"]]
    ratios = [
        (1 + sparsemark.json("inspect", path, *RCM)["bandwidth"]) / (1 + scipy_bandwidth(path)) for path in square
    ]
    # The two start from different rows, and either may have the better one.
    assert max(ratios) < 1.5
    assert np.mean(np.log(ratios)) < 0


def test_every_variant_gets_the_reordered_matrix(sparsemark, schema):
    result = sparsemark.result("spmv", "cg", "solve", "--matrix", MESH, *RCM)
    jsonschema.validate(result, schema)
    fingerprint = sparsemark.json("inspect", MESH, *RCM)["fingerprint"]
    assert fingerprint != sparsemark.json("inspect", MESH)["fingerprint"]
    assert result["context"]["settings"]["reorder"] == "rcm"
    assert list(result["context"]["matrices"]) == [fingerprint]
    for row in result["benchmarks"]:
        assert (row["verified"], row["fingerprint"], row["parameters"]) == (True, fingerprint, {"reorder": "rcm"})


def test_rows_are_unmarked_by_default(sparsemark):
    result = sparsemark.result("spmv", "--matrix", MESH, "--variant", "tuned")
    assert result["context"]["settings"]["reorder"] == "none"
    assert {"parameters" in row for row in result["benchmarks"]} == {False}


def test_what_cannot_be_reordered_says_so(sparsemark):
    wide = sparsemark.matrix("wide.mtx", "1 2", "1 2 1")
    (case,) = sparsemark.cases("spmv", "--matrix", wide, "--variant", "tuned", *RCM, status=2)
    assert "square" in case["skip_message"]
    assert "wide.mtx: reordering needs a square" in sparsemark.error("inspect", wide, *RCM)
    assert "residency" in sparsemark.error("run", "residency", *RCM)


def test_solve_answers_in_the_users_numbering(sparsemark, tmp_path):
    sparsemark("convert", MESH, "a.mtx")
    a = scipy.io.mmread(tmp_path / "a.mtx")
    x = np.random.default_rng(1).random(a.shape[0])
    np.savetxt(tmp_path / "b.txt", a @ x)
    sparsemark("solve", "a.mtx", "--rhs", "b.txt", "--tol", "1e-12", "--solution", "x.mtx", *RCM)
    np.testing.assert_allclose(scipy.io.mmread(tmp_path / "x.mtx").ravel(), x, atol=1e-7)
