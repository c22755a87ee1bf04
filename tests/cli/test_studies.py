import os
import platform
import re
import subprocess
from pathlib import Path

import jsonschema
import pytest

POLICIES = {"static", "dynamic", "guided", "nnz-balanced", "merge"}
BASELINES = {"serial-unoptimised", "serial-scalar", "serial-vectorised"}
PARTS = ["read", "allocation", "upload", "kernel", "to_device", "to_host", "host_vector"]
STUDIES = Path(__file__).parents[2] / "studies"


def medians(result):
    assert all(row["verified"] for row in result["benchmarks"])
    return [row for row in result["benchmarks"] if row["run_type"] == "aggregate"]


def test_the_schedule_suite_verifies_and_counts_imbalance(sparsemark, backend, schema):
    if backend != "openmp":
        pytest.skip("needs the openmp backend")
    one_long_row = sparsemark.matrix("a.mtx", "4 90", *(f"1 {j} {j}" for j in range(1, 91)), "4 1 1", "4 2 1")
    result = sparsemark.result("schedule", "--matrix", one_long_row, "--threads", "1,2", "--bind", "close")
    jsonschema.validate(result, schema)
    rows = {(row["host_threads"], row["variant"]): row for row in medians(result)}
    assert rows.keys() == {(1, name) for name in BASELINES} | {(n, name) for n in (1, 2) for name in POLICIES}
    assert rows[2, "static"]["counters"]["imbalance_entries"] == pytest.approx(90 / 46)
    assert rows[2, "merge"]["counters"]["imbalance_entries"] == pytest.approx(48 / 46)
    speedup = rows[1, "serial-scalar"]["real_time"] / rows[2, "merge"]["real_time"]
    assert rows[2, "merge"]["parallel_efficiency"] == pytest.approx(speedup / 2)
    assert result["context"]["workers"][1]["omp_proc_bind"] == "close"
    (finding,) = result["context"]["findings"]
    best = min(POLICIES, key=lambda name: rows[2, name]["real_time"])
    tied = [name for name in POLICIES if rows[2, name]["real_time"] <= 1.1 * rows[2, best]["real_time"]]
    named, verb = re.match("On 2 threads, (.*?) (is fastest|tie) at", finding["text"]).groups()
    assert (named.split()[0], set(named.split(" and ")), verb == "tie") == (best, set(tied), len(tied) > 1)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86 assembly")
def test_the_serial_baselines_are_what_they_claim(backend):
    if backend not in ("serial", "openmp"):
        pytest.skip("needs a CPU backend")
    program = Path(os.environ["SPARSEMARK_BIN"]) / "sparsemark"
    listing = subprocess.check_output(["objdump", "-dC", "--no-show-raw-insn", program], text=True)
    baseline = r"^\w+ <sparsemark::detail::serial_(unoptimised|scalar|vectorised)\(.*\n((?:.+\n)+)"
    code = dict(re.findall(baseline, listing, re.MULTILINE))
    packed = {name: bool(re.search(r"\sv?(mul|fmadd\d+)pd\s", text)) for name, text in code.items()}
    assert packed == {"unoptimised": False, "scalar": False, "vectorised": True}
    sum_on_stack = {name: bool(re.search(r"movsd\s+%xmm\d+,-0x\w+\(%rbp\)", text)) for name, text in code.items()}
    assert (sum_on_stack["unoptimised"], sum_on_stack["scalar"]) == (True, False)


def test_every_residency_mode_verifies_and_its_parts_add_up(sparsemark, backend, schema):
    rows, entries = 3000, 7 * 3000 - 12
    result = sparsemark.result("residency", "--matrix", f"banded:n={rows},width=3", "--threads", 1, "--processes", 2)
    jsonschema.validate(result, schema)
    link_bytes = {"host": 0, "resident": 0, "offload-spmv": 16 * rows}
    link_bytes["offload-all"] = 16 * rows + 12 * entries + 4 * (rows + 1)
    cases = medians(result)
    assert {(row["kernel"], row["variant"]) for row in cases} == {(k, v) for k in ("spmv", "cg") for v in link_bytes}
    assert len({row["counters"]["iterations"] for row in cases if row["kernel"] == "cg"}) == 1
    for row in cases:
        counters, mode = row["counters"], row["variant"]
        assert sum(counters[f"{part}_seconds"] for part in PARTS) == pytest.approx(counters["total_seconds"])
        assert counters["link_bytes"] == link_bytes[mode]
        assert (counters["to_device_seconds"] > 0) == mode.startswith("offload")
        demoted = row.get("parameters", {}).get("buffers") == "pinned-demoted"
        assert (counters["host_vector_seconds"] > 0) == (demoted or (row["kernel"] == "cg" and mode != "resident"))
        assert ("link" in row.get("parameters", {})) == (mode != "host" and backend in ("serial", "openmp"))


def test_residency_measures_the_products_of_a_matrix_that_cg_cannot_take(sparsemark):
    cases = sparsemark.cases(
        "residency", "--matrix", sparsemark.matrix("a.mtx", "2 5", "1 5 1", "2 1 3"), "--threads", 1
    )
    assert {(case["kernel"], case["status"]) for case in cases} == {("spmv", "ok"), ("cg", "skipped")}


@pytest.mark.parametrize("suite", ["schedule", "residency"])
def test_a_study_file_runs_its_suite(sparsemark, backend, suite):
    if suite == "schedule" and backend not in ("serial", "openmp"):
        pytest.skip("needs a CPU backend")
    cases = sparsemark.cases("--config", STUDIES / f"{suite}.toml", "--matrix", "banded:n=99,width=1", "--threads", 1)
    assert {(case["suite"], case["status"]) for case in cases} == {(suite, "ok")}
