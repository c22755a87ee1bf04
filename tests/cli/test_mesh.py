import gzip
import re

import jsonschema
import numpy as np
import pytest
import scipy.io

STRATEGIES = {"serial", "atomic", "scatter-view", "edge-colour", "gather"}
STRATEGIES |= {"diagonal-colour", "diagonal-fixed-block", "diagonal-first-100"}
KERNELS = ("ldu-spmv", "integrate", "flux")
MESHES = ("4elt.graph.gz", "airFoil2D", "copter2.graph.gz", "mdual.graph.gz", "tank3D")
SCATTERED = "mesh:cells=20000,numbering=scattered"


def numbering(row):
    return row.get("parameters", {}).get("reorder", "none")


def edges_in(path):
    """By a reader that knows only the plainest form of each format."""
    if path.is_file():
        lines = gzip.decompress(path.read_bytes()).decode().splitlines()[1:]
        return {(row, int(word) - 1) for row, line in enumerate(lines) for word in line.split() if int(word) - 1 > row}
    texts = [gzip.decompress((path / f"polyMesh/{name}.gz").read_bytes()).decode() for name in ("owner", "neighbour")]
    owner, neighbour = (map(int, re.search(r"\(([-\d\s]+)\)", text)[1].split()) for text in texts)
    return {(min(pair), max(pair)) for pair in zip(owner, neighbour, strict=False) if pair[1] >= 0}


@pytest.mark.parametrize("name", MESHES)
def test_a_real_mesh_is_the_matrix_of_its_faces(sparsemark, data, tmp_path, name):
    sparsemark("convert", data / "meshes" / name, "a.mtx")
    a = scipy.io.mmread(tmp_path / "a.mtx")
    above = a.row < a.col
    assert set(zip(a.row[above].tolist(), a.col[above].tolist(), strict=True)) == edges_in(data / "meshes" / name)
    assert (a != a.T).nnz == 0
    assert np.all(a.sum(axis=1) > 0)


def test_every_strategy_matches_the_serial_loop_on_the_real_meshes(sparsemark, data):
    strategies = set(sparsemark.variants("mesh"))
    assert strategies >= STRATEGIES
    cases = {(kernel, name) for kernel in KERNELS for name in strategies} | {("ldu-spmv", "csr")}
    rows = sparsemark.cases("mesh", "--matrix", data / "meshes")
    assert all(row["verified"] for row in rows)
    found = {(row["matrix"], numbering(row), row["kernel"], row["variant"]) for row in rows}
    paths = [str(data / "meshes" / name) for name in MESHES]
    assert found == {(path, order, *case) for path in paths for order in ("none", "rcm") for case in cases}


def test_renumbering_empties_the_remainder_of_a_scattered_mesh(sparsemark, schema):
    result = sparsemark.result("mesh", "--matrix", SCATTERED, "--variant", "diagonal", "--scratch", 4)
    jsonschema.validate(result, schema)
    medians = [row for row in result["benchmarks"] if row["run_type"] == "aggregate" and row["kernel"] == "ldu-spmv"]
    rows = {(row["variant"], numbering(row)): row for row in medians}
    before, after = (rows["diagonal-colour", order]["counters"] for order in ("none", "rcm"))
    assert after["block_size"] == 128
    assert before["remainder_share"] > 0.9 > 0.05 > after["remainder_share"]
    assert rows["diagonal-fixed-block", "rcm"]["counters"]["block_size"] == 256
    assert rows["diagonal-first-100", "rcm"]["counters"]["order"] == 100
    assert [finding["text"].split(",")[0] for finding in result["context"]["findings"]] == ["As numbered", "Renumbered"]


def test_bytes_and_the_picture_of_a_chain(sparsemark):
    rows = sparsemark.cases("mesh", "--matrix", "banded:n=192,width=1", "--reorder", "rcm", "--scratch", 2)
    assert {numbering(row) for row in rows} == {"rcm"}
    spmv = {row["variant"]: row for row in rows if row["kernel"] == "ldu-spmv"}
    assert {row["effective_bytes"] for row in spmv.values()} == {24 * 191 + 24 * 192}
    assert spmv["atomic"]["moved_bytes"] == 24 * 191 + 24 * 192
    assert spmv["gather"]["moved_bytes"] == 28 * 191 + 24 * 192 + 8 * 193
    assert spmv["diagonal-colour"]["series"] == {
        "block_row": [0, 0, 1, 1, 2],
        "block_column": [0, 1, 1, 2, 2],
        "block_faces": [63, 1, 63, 1, 63],
        "block_phase": [1, 0, 1, 0, 1],
    }


def test_what_is_no_mesh_is_skipped_and_bad_options_are_refused(sparsemark):
    rows = sparsemark.cases(
        "mesh", "--matrix", sparsemark.matrix("a.mtx", "2 2", "1 2 1"), "--variant", "gather", status=2
    )
    assert len(rows) == 6
    assert all("symmetric pattern" in row["skip_message"] for row in rows)
    assert "--scratch '1e9': give a whole number from 2" in sparsemark.error("run", "mesh", "--scratch", "1e9")
    assert "mesh suite" in sparsemark.error("run", "mesh", "--precision", "float")
