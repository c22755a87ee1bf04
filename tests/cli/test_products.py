"""The products with several vectors and with the transpose."""

import jsonschema
import pytest

OBLONG = "random:n=300,cols=500,degree=6"


def test_several_vectors_share_one_read_of_the_matrix(sparsemark, schema):
    entries = sparsemark.json("inspect", OBLONG)["entries"]
    result = sparsemark.result("spmm", "--matrix", OBLONG, "--vectors", "5, 12")
    jsonschema.validate(result, schema)
    cases = {(row["kernel"], row["variant"]): row for row in result["benchmarks"] if row["verified"]}
    for count in (5, 12):
        for variant in ("tuned", "csr-right", "sliced-left"):
            case = cases[f"spmm-{count}", variant]
            assert (case["flops"], case["effective_bytes"]) == (2 * count * entries, 12 * entries + 1204 + 6400 * count)
    assert "from 1 to 1024" in sparsemark.error("run", "spmm", "--vectors", "0")


def test_the_transpose_counts_its_copy(sparsemark):
    entries = sparsemark.json("inspect", OBLONG)["entries"]
    cases = [case for case in sparsemark.cases("spmv", "--transpose", "--matrix", OBLONG) if case["verified"]]
    assert {(case["kernel"], case["rows"], case["cols"]) for case in cases} == {("spmv-transpose", 300, 500)}
    assert cases[0]["variant"] == "tuned"
    for case in cases:
        if not case["peer"] or case["variant"].endswith("-explicit"):
            assert case["counters"]["copy_bytes"] >= 12 * entries + 4 * 501


@pytest.mark.parametrize(("spec", "source"), [("poisson", "repeated values"), ("stencil:points=7", "symmetry")])
def test_a_gain_from_the_values_is_labelled(sparsemark, spec, source):
    spec += ("," if ":" in spec else ":") + "n=90"
    arguments = ("spmv", "--matrix", spec, "--variant", "tuned|csr-row", "--threads", "1")
    assert [case.get("gains_from") for case in sparsemark.cases(*arguments)] == [None, source]
    assert f"by {source}" in sparsemark("run", *arguments, "--no-ceilings").stdout


@pytest.mark.parametrize(
    ("suite", "kernel", "variant"),
    [
        ("cg", "^cg$", "^tuned$"),
        ("solve", "time-to-solution", "^cg-jacobi$"),
        ("distributed", "spmv|cg", "^(tuned|single-reduction)$"),
        ("residency", "spmv|cg", "^resident$"),
    ],
)
def test_every_suite_labels_a_gain_from_the_values(sparsemark, suite, kernel, variant):
    chosen = ("--kernel", kernel, "--variant", variant, "--threads", "1")
    cases = sparsemark.cases(suite, "--matrix", "poisson:n=60", *chosen)
    assert cases
    for case in cases:
        untuned = case.get("parameters", {}).get("team_size", "tuned") != "tuned"
        assert case.get("gains_from") == (None if untuned else "repeated values"), case["name"]


@pytest.mark.parametrize(("spec", "applies"), [("elasticity:n=3", True), ("circuit:n=999,values=unsymmetric", False)])
def test_mkl_gets_its_symmetric_and_block_formats_where_they_apply(sparsemark, spec, applies):
    if "mkl" not in sparsemark.variants("spmv"):
        pytest.skip("this build has no MKL")
    cases = sparsemark.cases("spmv", "--matrix", spec, "--variant", "mkl")
    assert [case["verified"] for case in cases] == [True, applies, applies]
