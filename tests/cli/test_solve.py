import tarfile

import numpy as np
import pytest
import scipy.io
import scipy.sparse


def test_the_solution_is_numpys(sparsemark, tmp_path):
    random = np.random.default_rng(1)
    factor = random.normal(size=(40, 40))
    a, b = factor @ factor.T + np.eye(40), random.normal(size=40)
    scipy.io.mmwrite(tmp_path / "a.mtx", scipy.sparse.coo_matrix(a), precision=17)
    np.savetxt(tmp_path / "b.txt", b)
    found = sparsemark.json("solve", "a.mtx", "--rhs", "b.txt", "--tol", "1e-11", "--solution", "x.mtx")
    x = scipy.io.mmread(tmp_path / "x.mtx").ravel()
    assert x == pytest.approx(np.linalg.solve(a, b), abs=1e-9)
    assert found["relative_residual"] == pytest.approx(np.linalg.norm(b - a @ x) / np.linalg.norm(b), abs=1e-14)


def test_a_zero_right_hand_side_needs_no_iteration(sparsemark):
    found = sparsemark.json("solve", sparsemark.matrix("a.mtx", "2 2", "1 1 3", "1 2 -3", "2 1 -3", "2 2 3"))
    assert (found["converged"], found["iterations"], found["relative_residual"]) == (True, 0, 0)


def test_no_convergence_is_a_failed_check(sparsemark):
    found = sparsemark.json("solve", "stencil:points=5,n=40,shift=0.001", "--max-iterations", 3, status=1)
    assert (found["converged"], found["iterations"]) == (False, 3)


def test_an_indefinite_matrix_is_called_so(sparsemark):
    path = sparsemark.matrix("a.mtx", "2 2", "1 1 1", "1 2 -3", "2 1 -3", "2 2 1")
    assert "not positive definite" in sparsemark("solve", path, "--method", "cg", status=1).stderr


def test_a_system_whose_squares_underflow_is_solved(sparsemark):
    found = sparsemark.json("solve", sparsemark.matrix("a.mtx", "1 1", "1 1 1e-200"))
    assert (found["iterations"], found["error"]) == (1, pytest.approx(0, abs=1e-15))


@pytest.mark.parametrize(
    ("size", "entries", "cause"),
    [
        ("2 3", ["1 1 1", "2 2 1"], "square"),
        ("2 2", ["1 1 2", "1 2 1", "2 1 1"], "row 2"),
        ("2 2", ["1 1 2", "1 2 1", "2 2 2"], "symmetric"),
    ],
)
def test_a_matrix_unfit_for_cg_is_refused(sparsemark, size, entries, cause):
    message = sparsemark.error("solve", sparsemark.matrix("a.mtx", size, *entries), "--method", "cg")
    assert message.startswith("sparsemark: a.mtx: ")
    assert cause in message.split(", but ")[1]


def test_inputs_are_checked_and_kept(sparsemark, tmp_path):
    path = sparsemark.matrix("a.mtx", "1 1", "1 1 2")
    (tmp_path / "b.txt").write_text("1\n2\n")
    assert "b.txt: has 2 numbers" in sparsemark.error("solve", path, "--rhs", "b.txt")
    assert "overwrite" in sparsemark.error("solve", path, "--solution", "./a.mtx")
    assert "folder" in sparsemark.error("solve", path, "--solution", "nowhere/x.mtx")
    assert "--tol" in sparsemark.error("solve", path, "--tol", "nan")
    assert sparsemark.json("inspect", path)["norm_ax"] == 2


def test_an_archives_right_hand_side_can_be_used(sparsemark, tmp_path):
    (tmp_path / "m").mkdir()
    sparsemark.matrix("m/m.mtx", "2 2", "1 1 2", "2 2 4")
    (tmp_path / "m/m_b.mtx").write_text("%%MatrixMarket matrix array real general\n2 1\n6\n2\n")
    with tarfile.open(tmp_path / "m.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "m", "m")
    sparsemark("solve", "m.tar.gz", "--rhs", "archive", "--solution", "x.mtx")
    assert scipy.io.mmread(tmp_path / "x.mtx").ravel() == pytest.approx([3, 0.5])
