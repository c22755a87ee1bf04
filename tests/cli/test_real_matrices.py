import pytest


def as_options(paths):
    return [word for path in paths for word in ("--matrix", path)]


def test_entries_and_norm_match_scipy(sparsemark, real_matrices):
    for path, expected in real_matrices.items():
        found = sparsemark.json("inspect", path)
        assert [found[key] for key in ("rows", "cols", "entries")] == [
            int(expected[key]) for key in ("rows", "cols", "stored_entries")
        ]
        bound = 1e-13 * float(expected["abs_y_norm2"])
        assert found["norm_ax"] == pytest.approx(float(expected["y_norm2"]), abs=bound), path


@pytest.mark.parametrize(
    ("preconditioner", "column"), [("none", "cg_iters_range"), ("jacobi", "jacobi_cg_iters_range")]
)
def test_cg_takes_as_many_iterations_as_scipy(sparsemark, real_matrices, preconditioner, column):
    for path, expected in real_matrices.items():
        if expected["spd"] != "yes":
            continue
        fewest, most = map(int, expected[column].split("-"))
        found = sparsemark.json("solve", path, "--preconditioner", preconditioner, "--criterion", "textbook")
        assert found["converged"]
        assert found["relative_residual"] <= 1e-6
        assert 0.85 * fewest <= found["iterations"] <= 1.15 * most, path


def test_the_safe_criterion_finds_the_entries_that_the_textbooks_leaves_wrong(sparsemark, data):
    path = data / "suitesparse/bcsstk14.mtx.gz"
    assert sparsemark.json("solve", path, "--criterion", "textbook", "--preconditioner", "none")["error"] > 0.9
    assert sparsemark.json("solve", path)["error"] < 1e-4


def test_every_variant_verifies(sparsemark, real_matrices):
    cases = sparsemark.cases("spmv", "cg", *as_options(real_matrices))
    products, solvers = sparsemark.variants("spmv"), sparsemark.variants("cg")
    assert len(cases) == len(real_matrices) * (len(products) + 2 * len(solvers))
    for case in cases:
        applies = case["suite"] == "spmv" or real_matrices[case["matrix"]]["spd"] == "yes"
        excused = not applies or "mostly padding" in case.get("skip_message", "")
        assert case["verified"] or (excused and case["status"] == "skipped"), case


def test_a_complex_matrix_is_a_skipped_row(sparsemark, data):
    (case,) = sparsemark.cases("spmv", "--variant", "tuned", "--matrix", data / "suitesparse/mhd1280b.mtx.gz", status=2)
    assert "complex" in case["skip_message"]
