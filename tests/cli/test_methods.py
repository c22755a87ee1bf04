"""The methods and preconditioners of `solve`, and its choice among them."""

import json

import numpy as np
import pyamg
import pytest
import scipy.io
import scipy.sparse
import scipy.sparse.linalg

from test_solve_verdicts import distance, graph_laplacian, solve

TEXTBOOK = ("--criterion", "textbook")
CONVECTION = "poisson:dim=2,n=30,convection=2"


def matrix(sparsemark, spec):
    sparsemark("convert", spec, "made.mtx", "--overwrite")
    return scipy.io.mmread(sparsemark.folder / "made.mtx").tocsr()


def incomplete_factors(a):
    """ILU(0) by its definition, on a dense copy."""
    lu, pattern = a.toarray(), a.toarray() != 0
    for k in range(len(lu)):
        for i in k + 1 + np.flatnonzero(pattern[k + 1 :, k]):
            lu[i, k] /= lu[k, k]
            lu[i, k + 1 :] -= lu[i, k] * lu[k, k + 1 :] * pattern[i, k + 1 :]
    return (np.tril(lu, -1) + np.eye(len(lu))) @ np.triu(lu)


@pytest.mark.parametrize("preconditioner", ["none", "ilu"])
@pytest.mark.parametrize("method", ["cg", "bicgstab", "gmres"])
def test_a_method_takes_about_scipys_iterations(sparsemark, method, preconditioner):
    a = matrix(sparsemark, "poisson:dim=2,n=30" if method == "cg" else CONVECTION)
    b = np.random.default_rng(1).normal(size=a.shape[0])
    inverse = np.linalg.inv(incomplete_factors(a)) if preconditioner == "ilu" else np.eye(len(b))
    steps = []
    more = {"restart": 40, "callback_type": "pr_norm"} if method == "gmres" else {}
    system = {"A": a, "M": inverse} if method == "cg" else {"A": a @ inverse}
    getattr(scipy.sparse.linalg, method)(**system, b=b, rtol=1e-6, callback=steps.append, **more)
    status, found, _ = solve(sparsemark, a, b, "--method", method, "--preconditioner", preconditioner, *TEXTBOOK)
    assert (status, found["method"], found["preconditioner"]) == (0, method, preconditioner)
    assert found["iterations"] == pytest.approx(len(steps), rel=0.3 if method == "bicgstab" else 0.03, abs=1)


@pytest.mark.parametrize(
    "spec",
    [
        "poisson:dim=2,n=150",
        "poisson:dim=3,n=33,jump=1000",
        "poisson:dim=3,n=28,anisotropy=100",
        "mesh:cells=10000,boundary=dirichlet",
        "elasticity:n=10",
    ],
)
def test_multigrid_takes_about_pyamgs_iterations(sparsemark, spec):
    a = matrix(sparsemark, spec)
    b, residuals = np.ones(a.shape[0]), []
    blocks = a.tobsr((3, 3)) if spec.startswith("elasticity") else a
    strength = ("symmetric", {"theta": 0.05 if "anisotropy" in spec else 0})
    pyamg.smoothed_aggregation_solver(blocks, strength=strength).solve(b, tol=1e-6, accel="cg", residuals=residuals)
    np.savetxt(sparsemark.folder / "b.txt", b)
    found = sparsemark.json("solve", spec, "--rhs", "b.txt", "--preconditioner", "amg", *TEXTBOOK)
    assert found["iterations"] < 2.2 * len(residuals)
    assert ("3 to a node" in found["plan"]) == spec.startswith("elasticity")


def awkward_system(random, kind):
    n = int(random.integers(30, 150))
    a = graph_laplacian(random, n) + 10 ** random.uniform(-1.5, 0) * np.eye(n)
    if kind == "negative":
        return -a
    if kind == "rounded":
        return a * (1 + 5e-12 * random.normal(size=a.shape))
    if kind == "identity rows":
        a[:6] = np.eye(n)[:6]
        return a
    if kind == "convection":
        return a + 10 ** random.uniform(-1, 1) * (np.eye(n, k=1) - np.eye(n, k=-1))
    if kind == "scaled rows":
        return a * 10 ** random.uniform(-6, 6, (n, 1))
    constraints = np.eye(n)[::9] - np.eye(n, k=1)[::9] * random.uniform(0.5, 2)
    saddle = np.block([[a, constraints.T], [constraints, np.zeros((len(constraints),) * 2)]])
    return saddle if kind == "saddle" else saddle[::-1, ::-1]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "kind", ["negative", "rounded", "identity rows", "convection", "scaled rows", "saddle", "constraints first"]
)
def test_with_no_option_an_awkward_system_is_solved_to_four_digits(sparsemark, kind, seed):
    random = np.random.default_rng(seed)
    a = awkward_system(random, kind) * 10.0 ** random.integers(-100, 100)
    expected = random.normal(size=len(a))
    status, found, x = solve(sparsemark, a, a @ expected)
    assert status == 0, found
    assert distance(x, expected) < 1e-4
    assert (found["method"] == "cg") == (kind in ("negative", "rounded"))


@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("options", [(), ("--preconditioner", "amg"), ("--preconditioner", "ilu")])
def test_a_singular_system_is_solved_only_if_it_has_a_solution(sparsemark, symmetric, options):
    random = np.random.default_rng(1)
    a = graph_laplacian(random, 300) * (1 if symmetric else random.uniform(1, 2, (300, 1)))
    b = a @ random.normal(size=300)
    status, found, x = solve(sparsemark, a, b, *options)
    assert status == 0, found
    assert distance(a @ x, b) < 1e-6
    status, found, x = solve(sparsemark, a, b + 1, *options)
    assert (status, x) == (1, None)
    assert "singular" in found["status"]
    assert found["iterations"] < 10000


def test_the_choice_is_explained_and_a_named_method_is_kept(sparsemark):
    lines = sparsemark("solve", CONVECTION).stdout.splitlines()
    assert lines[0] == "BiCGStab converged"
    assert "not symmetric" in lines[2]
    assert "symmetric" in sparsemark.error("solve", CONVECTION, "--method", "CG")
    indefinite = sparsemark.matrix("a.mtx", "2 2", "1 1 1", "1 2 -3", "2 1 -3", "2 2 1")
    assert "CG with jacobi was given up" in sparsemark("solve", indefinite).stderr
    assert sparsemark.json("solve", indefinite, "--method", "cg", status=1)["method"] == "cg"


def test_a_large_elliptic_system_gets_multigrid_and_an_easy_one_does_not(sparsemark, backend):
    n = 500 if backend in ("cuda", "hip") else 150
    assert sparsemark.json("solve", f"poisson:dim=2,n={n}")["preconditioner"] == "amg"
    assert sparsemark.json("solve", f"stencil:points=5,n={n},shift=1")["preconditioner"] == "jacobi"


@pytest.mark.parametrize(
    ("options", "chosen"),
    [("n=60", "jacobi"), ("n=60,jump=1000", "amg"), ("n=100", "amg"), ("n=60,convection=1", "amg")],
)
def test_a_cube_that_jacobi_soon_crosses_is_spared_the_set_up_of_multigrid(sparsemark, options, chosen):
    assert sparsemark.json("solve", f"poisson:{options}")["preconditioner"] == chosen


@pytest.mark.parametrize(
    ("spec", "options"),
    [
        ("poisson:dim=3,n=20,jump=1000", ("--preconditioner", "amg")),
        (CONVECTION, ("--method", "gmres", "--preconditioner", "ilu")),
        (CONVECTION, ("--method", "bicgstab", "--preconditioner", "amg")),
        ("negative.mtx", ("--preconditioner", "ilu")),
    ],
)
def test_any_number_of_ranks_gives_the_direct_solution(mpirun, sparsemark, tmp_path, spec, options):
    scipy.io.mmwrite(tmp_path / "negative.mtx", -matrix(sparsemark, "poisson:dim=2,n=20"))
    a = matrix(sparsemark, spec)
    b = np.random.default_rng(1).normal(size=a.shape[0])
    np.savetxt(tmp_path / "b.txt", b)
    expected = scipy.sparse.linalg.spsolve(a.tocsc(), b)
    arguments = (
        "solve",
        spec,
        *options,
        "--rhs",
        "b.txt",
        "--tol",
        1e-9,
        "--solution",
        "x.mtx",
        "--overwrite",
        "--json",
    )
    for ranks in (1, 2, 3):
        assert (
            json.loads((mpirun(ranks, *arguments) if ranks > 1 else sparsemark(*arguments)).stdout)["iterations"] < 120
        )
        assert distance(scipy.io.mmread(tmp_path / "x.mtx").ravel(), expected) < 1e-8


def test_a_row_that_one_rank_cannot_take_is_named_by_all(mpirun, sparsemark):
    path = sparsemark.matrix("a.mtx", "4 4", "1 1 2", "2 2 2", "3 4 1", "4 3 1")
    assert "row 3 " in mpirun.message(2, "solve", path, "--preconditioner", "jacobi", status=2)
    assert json.loads(mpirun(3, "solve", path, "--json").stdout)["error"] < 1e-6
