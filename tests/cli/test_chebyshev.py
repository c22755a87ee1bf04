import json

import numpy as np
import pytest
import scipy.io
import scipy.sparse.linalg

MATRIX = "stencil:points=5,n=40,shift=0.001"
SOLVE = ("solve", MATRIX, "--preconditioner", "chebyshev", "--criterion", "textbook")


def scipy_iterations(a):
    """Of CG under the polynomial whose residual is T₃ on [λ/28, λ], for λ a tenth above the spectrum of D⁻¹A."""
    scaled = scipy.sparse.diags(1 / a.diagonal()) @ a
    largest = 1.1 * np.abs(np.linalg.eigvals(scaled.toarray())).max()
    residual = np.polynomial.Chebyshev.basis(3, domain=[largest / 28, largest]).convert(kind=np.polynomial.Polynomial)
    c = -(residual / residual(0)).coef[1:]
    m = (c[0] * scipy.sparse.eye(a.shape[0]) + c[1] * scaled + c[2] * scaled @ scaled) / a.diagonal()
    steps = []
    scipy.sparse.linalg.cg(a, a @ np.ones(a.shape[0]), rtol=1e-6, M=m, callback=steps.append)
    return len(steps)


def test_it_takes_scipys_iterations_in_the_command_and_in_the_suite(sparsemark, tmp_path):
    sparsemark("convert", MATRIX, "a.mtx")
    iterations = sparsemark.json(*SOLVE)["iterations"]
    assert iterations == pytest.approx(scipy_iterations(scipy.io.mmread(tmp_path / "a.mtx").tocsr()), rel=0.1)
    (case,) = (
        case
        for case in sparsemark.cases("solve", "--kernel", "cheb", "--matrix", MATRIX)
        if case["kernel"] == "cg-chebyshev-solve"
    )
    assert (case["variant"], case["counters"]["iterations"]) == ("tuned", iterations)


@pytest.mark.parametrize("ranks", [2, 3])
def test_it_is_the_same_on_any_number_of_ranks(mpirun, sparsemark, tmp_path, ranks):
    alone = sparsemark.json(*SOLVE, "--solution", "alone.mtx")
    found = json.loads(mpirun(ranks, *SOLVE, "--solution", "x.mtx", "--json").stdout)
    assert found["iterations"] == alone["iterations"]
    assert scipy.io.mmread(tmp_path / "x.mtx") == pytest.approx(scipy.io.mmread(tmp_path / "alone.mtx"), abs=1e-10)
