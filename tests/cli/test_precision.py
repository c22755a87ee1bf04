import jsonschema
import pytest

FLOAT = ("--precision", "float")
BAND = "banded:n=1000,width=3,shift=10"


def test_every_variant_runs_in_float_on_half_the_value_bytes(sparsemark, schema):
    rows, entries = 1000, 7 * 1000 - 12
    csr = 8 * entries + 4 * (rows + 1) + 8 * rows
    result = sparsemark.result("spmv", "cg", "solve", "--matrix", BAND, *FLOAT)
    jsonschema.validate(result, schema)
    assert result["context"]["settings"]["precision"] == "float"
    assert all(row["verified"] and row["parameters"] == {"precision": "float"} for row in result["benchmarks"])
    cases = {(row["kernel"], row["variant"]): row for row in result["benchmarks"]}
    for suite, kernel, effective in [("spmv", "spmv", csr), ("cg", "cg", csr + 48 * rows)]:
        assert {cases[kernel, name]["effective_bytes"] for name in sparsemark.variants(suite)} == {effective}
    assert cases["spmv", "csr-row"]["moved_bytes"] == csr
    assert all(row["moved_bytes"] <= 1.2 * row["effective_bytes"] for row in cases.values())


def test_the_vector_suite_runs_in_float(sparsemark):
    cases = sparsemark.cases("vector", *FLOAT)
    assert {case["variant"] for case in cases} == set(sparsemark.variants("vector"))
    assert {(case["kernel"], case["moved_bytes"] / case["size"]) for case in cases} == {("dot", 8), ("axpy", 12)}


def test_the_default_solves_converge_in_float(sparsemark):
    assert {case["status"] for case in sparsemark.cases("solve", *FLOAT)} == {"ok"}


def test_the_bound_is_still_a_few_roundings(sparsemark):
    arguments = ("spmv", "--matrix", BAND, "--variant", "slightly-off", *FLOAT)
    (case,) = sparsemark.cases(*arguments, status=1, program="sparsemark_faulty")
    assert case["status"] == "wrong"


@pytest.mark.parametrize(
    ("suite", "entries", "cause"),
    [
        ("spmv", ["1 1 1", "2 1 -1e39"], "-1e+39 in row 2, column 1 overflows float"),
        ("spmv", ["2 1 3.4e38", "2 2 3.4e38"], "row 2 can overflow float"),
        ("cg", ["1 1 1e25", "2 2 3e25"], "range of float"),
        ("cg", ["1 1 1e-25", "2 2 3e-25"], "range of float"),
        ("solve", ["1 1 1e25", "2 2 3e25"], "range of float"),
        ("solve", ["1 1 1e-25", "2 2 3e-25"], "range of float"),
    ],
)
def test_what_float_cannot_hold_is_skipped(sparsemark, suite, entries, cause):
    path = sparsemark.matrix("a.mtx", "2 2", *entries)
    assert {cause in case["skip_message"] for case in sparsemark.cases(suite, "--matrix", path, *FLOAT, status=2)} == {
        True
    }
    assert {case["status"] for case in sparsemark.cases(suite, "--kernel", "spmv|^cg", "--matrix", path)} == {"ok"}


def test_a_tolerance_out_of_reach_is_skipped(sparsemark):
    cases = sparsemark.cases("solve", "--matrix", "stencil:points=5,n=20,shift=0.001", *FLOAT, status=2)
    assert {"rounding in float" in case["skip_message"] for case in cases} == {True}


def test_wide_offsets_are_skipped(sparsemark):
    cases = sparsemark.cases("spmv", "cg", "--matrix", BAND, *FLOAT, status=2, env={"SPARSEMARK_WIDE_OFFSETS": "1"})
    assert {"32-bit offsets" in case["skip_message"] for case in cases} == {True}


@pytest.mark.parametrize("suite", ["schedule", "residency"])
def test_the_studies_refuse_float(sparsemark, backend, suite):
    if suite == "schedule" and backend not in ("serial", "openmp"):
        pytest.skip("needs a CPU backend")
    assert f"--precision float: the {suite} suite" in sparsemark.error("run", suite, *FLOAT)


def test_real_matrices_verify_in_float(sparsemark, real_matrices):
    options = [word for path in real_matrices for word in ("--matrix", path)]
    cases = sparsemark.cases("spmv", "cg", *options, *FLOAT)
    assert all(case["verified"] for case in cases if case["suite"] == "spmv" and not case["peer"])
    assert {case["status"] for case in cases if "bcsstk14" in case["matrix"] and not case["peer"]} == {"ok"}
