"""Google Benchmark's own compare.py reads our result files."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

COMPARE = Path("/usr/share/benchmark/compare.py")
RESULTS = Path(__file__).parents[2] / "results"
MATRIX = "banded:n=500,width=2"

pytestmark = pytest.mark.skipif(not COMPARE.exists(), reason="libbenchmark-tools is not installed")


@pytest.fixture
def compare(tmp_path):
    def run(*arguments):
        """The measurements that compare.py pairs, by name."""
        command = [sys.executable, "-B", COMPARE, "--dump_to_json", "diff.json", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return {entry["name"]: entry["measurements"] for entry in json.loads((tmp_path / "diff.json").read_text())}

    return run


@pytest.fixture
def mixed(sparsemark, tmp_path):
    """Writes mixed.json, with rows of every status, and returns the median of each variant that has one."""
    inputs = [MATRIX, sparsemark.matrix("wide.mtx", "1 2", "1 2 1"), sparsemark.matrix("bad.mtx", "1 1", "1 1 one")]
    options = [word for spec in inputs for word in ("--matrix", spec)]
    options += ["--variant", "tuned|csr-row|ignores-beta|throws", "--repetitions", 2, "--no-ceilings"]
    sparsemark("run", "spmv", "cg", *options, "--out", "mixed.json", status=1, program="sparsemark_faulty")
    rows = json.loads((tmp_path / "mixed.json").read_text())["benchmarks"]
    assert {row["status"] for row in rows} == {"ok", "wrong", "failed", "skipped", "bad-input"}
    medians = [row for row in rows if (row["run_type"], row["suite"], row["matrix"]) == ("aggregate", "spmv", MATRIX)]
    return {row["variant"]: row for row in medians}


def test_it_compares_two_files(compare, mixed):
    (pair,) = compare("benchmarks", "mixed.json", "mixed.json")[mixed["tuned"]["name"]]
    assert (pair["real_time"], pair["time"]) == (mixed["tuned"]["real_time"], 0)


def test_it_compares_two_variants(compare, mixed):
    name = mixed["tuned"]["name"].replace("tuned", "[csr-row vs. tuned]")
    (pair,) = compare("filters", "mixed.json", "csr-row", "tuned")[name]
    assert pair["time"] == pytest.approx(mixed["tuned"]["real_time"] / mixed["csr-row"]["real_time"] - 1)


@pytest.mark.parametrize("sides", [("tuned", "ignores-beta"), ("ignores-beta", "tuned")])
def test_it_never_takes_a_wrong_result_for_a_change_of_speed(compare, mixed, sides):
    assert "ignores-beta" not in mixed
    assert compare("filters", "mixed.json", *(f"spmv/{side}/banded" for side in sides)) == {}


@pytest.mark.parametrize("path", sorted(RESULTS.glob("*.json.gz")), ids=lambda p: p.name)
def test_it_reads_a_reference_result(compare, path, tmp_path):
    (plain := tmp_path / "reference.json").write_bytes(gzip.decompress(path.read_bytes()))
    rows = json.loads(plain.read_text())["benchmarks"]
    tuned = {row["name"] for row in rows if row["variant"] == "tuned" and row["verified"]}
    rivals = {
        row["variant"]
        for row in rows
        if row["name"].replace(f"/{row['variant']}/", "/tuned/") in tuned and row["verified"]
    }
    # One that also has a row without a time, if there is any.
    rival = min((row for row in rows if row["variant"] in rivals - {"tuned"}), key=lambda row: row["verified"])[
        "variant"
    ]
    pairs = compare("--no-utest", "filters", plain, f"/{rival}/", "/tuned/")
    assert any(name.endswith("_median") for name in pairs)
