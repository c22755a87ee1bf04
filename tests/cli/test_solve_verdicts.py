"""What `solve` says of a system must be true of it."""

import json

import numpy as np
import pytest
import scipy.io
import scipy.sparse

PRECONDITIONERS = ["none", "jacobi"]


def solve(sparsemark, a, b, *options):
    """The exit status, the printed outcome, and the solution if one was written."""
    scipy.io.mmwrite(sparsemark.folder / "a.mtx", scipy.sparse.coo_matrix(a), precision=17, symmetry="general")
    np.savetxt(sparsemark.folder / "b.txt", b)
    solution = sparsemark.folder / "x.mtx"
    solution.unlink(missing_ok=True)
    done = sparsemark("solve", "a.mtx", "--rhs", "b.txt", "--solution", solution, "--json", *options, status=None)
    x = scipy.io.mmread(solution).ravel() if solution.exists() else None
    return done.returncode, json.loads(done.stdout or "{}"), x


def distance(x, expected):
    scale = np.abs(expected).max()
    return np.linalg.norm((x - expected) / scale) / np.linalg.norm(expected / scale)


def graph_laplacian(random, n):
    weights = np.triu(random.uniform(0.5, 2, (n, n)) * (random.random((n, n)) < 2 / n), 2)
    weights += np.diag(random.uniform(0.5, 2, n - 1), 1)
    weights += weights.T
    return np.diag(weights.sum(axis=1)) - weights


def unit_diagonal_matrix(random):
    """Positive definite, with a condition number of up to nearly 1e4."""
    n = int(random.integers(20, 120))
    while True:
        if random.random() < 0.5:
            basis = np.linalg.qr(random.normal(size=(n, n)))[0]
            a = basis * np.geomspace(1, 10 ** random.uniform(1, 4), n) @ basis.T
        else:
            a = graph_laplacian(random, n) + 10 ** random.uniform(-3.2, 0) * np.eye(n)
        a = (a + a.T) / np.sqrt(np.outer(a.diagonal(), a.diagonal())) / 2
        if np.linalg.cond(a) < 1e4:
            return a


@pytest.mark.parametrize("seed", range(24))
def test_a_scaled_system_is_solved_to_four_digits(sparsemark, seed):
    random = np.random.default_rng(seed)
    core = unit_diagonal_matrix(random)
    n = len(core)
    rows = [np.ones(n), 10 ** random.uniform(-3, 3, n), np.where(random.random(n) < 0.2, 1e6, 1)][seed % 3]
    a = core * np.outer(rows, rows)
    b = a @ random.normal(size=n) if seed % 4 < 2 else random.normal(size=n)
    expected = np.linalg.solve(core, b / rows) / rows
    of_a, of_b = 10.0 ** random.integers(-140, 140, 2)
    status, found, x = solve(sparsemark, of_a * a, of_b * b, "--preconditioner", PRECONDITIONERS[seed // 12])
    assert status == 0, found
    assert distance(x, expected * (of_b / of_a)) < 1e-4


@pytest.mark.parametrize("seed", range(12))
def test_a_singular_system_is_solved_if_it_can_be_and_else_called_singular(sparsemark, seed):
    random = np.random.default_rng(seed)
    a = graph_laplacian(random, int(random.integers(20, 120)))
    consistent = a @ random.normal(size=len(a))
    outside = [0, 1e-3, 1][seed % 3]
    scale = 10.0 ** random.integers(-200, 200)
    status, found, x = solve(
        sparsemark, scale * a, scale * (consistent + outside), "--preconditioner", PRECONDITIONERS[seed // 6]
    )
    if outside:
        assert (status, x) == (1, None)
        assert "singular" in found["status"]
        assert found["iterations"] < 500
        assert found["relative_residual"] <= 1
    else:
        assert status == 0, found
        assert distance(x - x.mean(), np.linalg.pinv(a, rcond=1e-10) @ consistent) < 1e-4


@pytest.mark.parametrize(("of_a", "of_b"), [(1e300, 1e300), (1e-300, 1e-300), (1e-300, 1), (1, 1e-300), (1, 1e300)])
def test_scaling_reaches_the_ends_of_double(sparsemark, of_a, of_b):
    a, b = np.array([[2.0, -1], [-1, 3]]), np.array([1.0, 7])
    status, _, x = solve(sparsemark, of_a * a, of_b * b)
    assert status == 0
    assert x * of_a / of_b == pytest.approx([2, 3])


@pytest.mark.parametrize("of_a", [1e-300, 1e300])
def test_a_solution_that_no_double_holds_is_not_convergence(sparsemark, of_a):
    status, found, x = solve(sparsemark, np.array([[of_a]]), [1 / of_a])
    assert (status, x) == (1, None)
    assert "range of double" in found["notes"][0]


@pytest.mark.parametrize("preconditioner", [*PRECONDITIONERS, "chebyshev", "ilu", "amg"])
@pytest.mark.parametrize(("penalty", "value"), [(1e8, 1), (1e20, 0), (1e30, 0.3)])
def test_rows_with_a_penalty_do_not_hide_the_others(sparsemark, preconditioner, penalty, value):
    random = np.random.default_rng(1)
    a, b = graph_laplacian(random, 60), random.normal(size=60)
    a[range(5), range(5)] *= penalty
    b[:5] = a.diagonal()[:5] * value
    status, _, x = solve(sparsemark, a, b, "--preconditioner", preconditioner)
    assert status == 0
    assert distance(x, np.linalg.solve(a / a.diagonal()[:, None], b / a.diagonal())) < 1e-4


def test_the_textbook_criterion_is_the_plain_residual_alone(sparsemark):
    a = np.array([[1e30, -1, 0], [-1, 2, -1], [0, -1, 2]])
    status, found, _ = solve(sparsemark, a, [1e30, 1, 1], "--criterion", "textbook")
    assert (status, found["iterations"], found["criterion"]) == (0, 1, "textbook")
    assert found["equilibrated_residual"] > 0.5


def test_the_error_is_given_where_the_answer_is_known(sparsemark, tmp_path):
    arguments = ("solve", "stencil:points=5,n=30,shift=0.001", "--tol", "1e-2", "--criterion", "textbook")
    found = sparsemark.json(*arguments, "--solution", "x.mtx")
    assert found["error"] == np.abs(scipy.io.mmread(tmp_path / "x.mtx") - 1).max() > 1e-5
    assert f"error              {found['error']:.3e}" in sparsemark(*arguments).stdout


@pytest.mark.parametrize("preconditioner", [*PRECONDITIONERS, "auto"])
def test_systems_that_users_of_other_solvers_reported(sparsemark, data, tmp_path, preconditioner):
    def run(name, status):
        files = (data / f"reports/{name}.mtx", "--rhs", data / f"reports/{name}-b.mtx")
        return sparsemark(
            "solve", *files, "--preconditioner", preconditioner, "--solution", "x.mtx", "--overwrite", status=status
        )

    definite = ("penalty-rows", "unit-rows-small-coefficients", "tiny-rhs", "tiny-matrix")
    others = ("negative-definite", "identity-rows", "nearly-symmetric", "convection-diffusion", "saddle-point")
    for name in definite + (others if preconditioner == "auto" else ()):
        run(name, 0)
        found, expected = (scipy.io.mmread(path) for path in (tmp_path / "x.mtx", data / f"reports/{name}-x.mtx"))
        assert distance(found, expected) < 1e-4, name
    for name in ("neumann-rounded", "neumann-inconsistent"):
        assert "singular" in run(name, 1).stderr
    assert "singular and b = A·1 is zero" in sparsemark("solve", data / "reports/neumann-default.mtx").stderr
