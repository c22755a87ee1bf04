import json
import os

import jsonschema
import pytest

SMALL = "banded:n=1000,width=3"


def test_the_default_suites_give_a_valid_result_a_table_and_plots(sparsemark, tmp_path, schema):
    table = sparsemark("run", "--matrix", SMALL, "--repetitions", 2, "--out", "new/result.json").stdout
    result = json.loads((tmp_path / "new/result.json").read_text(), parse_constant=pytest.fail)
    jsonschema.validate(result, schema)
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["result.json"]
    assert {row["suite"] for row in result["benchmarks"]} == {"ceilings", "spmv", "vector", "cg"}
    assert all(row["verified"] for row in result["benchmarks"] if not row["variant"].endswith("-bsr"))
    assert result["context"]["ceilings"][0]["roofs"][-1]["level"] == "memory"
    probes = [row for row in result["benchmarks"] if row["kernel"] == "bandwidth"]
    assert {row["repetitions"] for row in probes} == {4}, "two at the start of the run, and two at its end"
    assert all(word in table for word in ["Roofs", f"spmv: {SMALL}", *sparsemark.variants("spmv")])

    sparsemark("html", "new/result.json", "--out", "report", program="sparsemark-report")
    assert (tmp_path / "report/roofline.png").read_bytes().startswith(b"\x89PNG")


def test_a_default_run_has_the_core_that_every_backend_shares(sparsemark):
    rows = [row for row in sparsemark.cases("--kernel", "time-to-solution") if row["operation"] != "probe"]
    expected = [(variant, n**3) for variant in ("cg-jacobi", "tuned") for n in (10, 20, 40, 80)]
    assert sorted((row["variant"], row["rows"]) for row in rows) == expected
    for suite in ("spmv", "cg"):
        assert {row["rows"] for row in sparsemark.cases(suite, "--variant", "tuned", "--shard", "2/99")} == {20**3}
    assert "name the solve suite" in sparsemark.error("run", "--rhs", "b.txt")


@pytest.mark.parametrize("samples", [1, 2])
def test_the_tables_give_a_spread_only_for_several_samples(sparsemark, samples):
    options = ["--variant", "csr-row", "--no-ceilings", "--repetitions", samples, "--out", "result.json"]
    printed = sparsemark("run", "spmv", "--matrix", SMALL, *options).stdout
    reported = sparsemark("table", "result.json", program="sparsemark-report").stdout
    for table in (printed, reported):
        (line,) = (line for line in table.splitlines() if "csr-row" in line)
        assert ("%" in line) == (samples > 1)


def test_rows_count_the_work_as_documented(sparsemark):
    rows = 1_000_000  # So many that `tuned` converts the matrix on a GPU too.
    matrix, entries = f"banded:n={rows},width=3", 7 * rows - 12
    csr = 12 * entries + 4 * (rows + 1) + 16 * rows
    cases = {(row["kernel"], row["variant"]): row for row in sparsemark.cases("spmv", "cg", "--matrix", matrix)}
    assert {case["effective_bytes"] for case in cases.values() if case["suite"] == "spmv"} == {csr}
    assert cases["spmv", "csr-row"]["moved_bytes"] == csr
    assert cases["spmv", "tuned"]["flops"] == 2 * entries
    product = cases["spmv", "tuned"]["moved_bytes"]
    assert product == (4 * 8 + 16) * rows  # One triangle's four diagonals, x and y.
    assert cases["cg", "tuned"]["moved_bytes"] == product + 64 * rows
    assert cases["cg", "textbook"]["moved_bytes"] == product + 96 * rows
    assert {case["fingerprint"] for case in cases.values()} == {sparsemark.json("inspect", matrix)["fingerprint"]}


@pytest.mark.parametrize(
    ("size", "entries"),
    [("0 0", []), ("3 4", []), ("1 1", ["1 1 2"]), ("2 50", ["1 50 1", "1 3 2"]), ("50 2", ["49 2 1"])],
)
def test_no_variant_fails_on_a_degenerate_matrix(sparsemark, size, entries):
    cases = sparsemark.cases("spmv", "cg", "--matrix", sparsemark.matrix("a.mtx", size, *entries), "--cache", "cold")
    assert {case["status"] for case in cases} <= {"ok", "skipped"}
    assert all(case["verified"] for case in cases if case["suite"] == "spmv" and not case["peer"])


def test_each_process_and_thread_count_is_recorded(sparsemark, backend):
    counts = [1] if backend == "serial" else [1, 2]
    threads = ",".join(map(str, counts))
    result = sparsemark.result("spmv", "--matrix", SMALL, "--variant", "tuned", "--threads", threads, "--processes", 2)
    samples = [(row["host_threads"], row["process"]) for row in result["benchmarks"] if "process" in row]
    assert samples == [(count, process) for count in counts for process in (0, 1)]
    assert [len(worker["affinity"]) for worker in result["context"]["workers"]] == counts


@pytest.mark.parametrize("env", [{}, {"OMP_PROC_BIND": "close", "OMP_PLACES": "threads"}])
def test_threads_are_bound_apart_even_if_the_supervisor_was_bound(sparsemark, backend, env):
    if backend == "serial" or len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two threads")
    result = sparsemark.result("spmv", "--matrix", SMALL, "--variant", "tuned", "--threads", 2, env=env)
    (worker,) = result["context"]["workers"]
    assert len(set(worker["affinity"])) == 2
    assert worker["omp_proc_bind"] == env.get("OMP_PROC_BIND", "spread")


def test_the_context_pictures_each_matrix_once(sparsemark):
    path = sparsemark.matrix("a.mtx", "3 4", "1 1 1", "1 4 1", "3 2 1")
    result = sparsemark.result("spmv", "--matrix", path, "--processes", 2)
    bins = [{"from": length, "to": length, "rows": 1} for length in (0, 1, 2)]
    portrait = {"thumbnail": ["9009", "0000", "0900"], "row_lengths": bins}
    assert result["context"]["matrices"] == {sparsemark.json("inspect", path)["fingerprint"]: portrait}
    assert not any("portrait" in row for row in result["benchmarks"])


def test_a_tiled_matrix_is_called_tiled(sparsemark):
    spec = f"tile:of={sparsemark.matrix('a.mtx', '2 2', '1 1 1', '2 1 1')},copies=50"
    (case,) = sparsemark.cases("spmv", "--matrix", spec, "--variant", "tuned")
    assert (case["tiled"], case["entries"]) == (True, 100)


def test_a_study_file_sets_options_and_the_command_line_overrides_it(sparsemark, tmp_path):
    study = f'# A study\r\nsuites = ["spmv"]\r\nmatrix = [\r\n  "{SMALL}",\r\n  "banded:n=9,width=1",\r\n]\r\n'
    (tmp_path / "study.toml").write_text(study + 'variant = "csr-row"\r\n', newline="")
    cases = sparsemark.cases("--config", "study.toml", "--variant", "tuned")
    assert [(case["matrix"], case["variant"]) for case in cases] == [(SMALL, "tuned"), ("banded:n=9,width=1", "tuned")]
    (tmp_path / "study.toml").write_text("repetition = 3\n")
    assert "study.toml:1: `repetition` is not an option" in sparsemark.error("run", "--config", "study.toml")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "smpv"], "spmv"),
        (["run", "--matrix", "missing.mtx"], "missing.mtx"),
        (["run", "--matrix", "set:regualr"], "set:regular"),
        (["run", "spmv", "--variant", "fastest"], "csr-merge"),
        (["run", "--variant", "("], "regular expression"),
        (["run", "--threads", "0"], "--threads"),
        (["run", "spmv", "--matrx", SMALL], "--matrx: no such option"),
        (["solve", "--tolerance", "1e-3", SMALL], "--tolerance: no such option"),
        (["run", "--resume"], "--out"),
        (["list", "everything"], "variants"),
    ],
)
def test_bad_usage_gets_one_line(sparsemark, arguments, cause):
    assert cause in sparsemark.error(*arguments)


def test_a_suites_own_options_take_lists_and_fractions_from_a_study_file(sparsemark, tmp_path):
    (tmp_path / "study.toml").write_text('gemm = [8, "4x5x6"]\nshares = [0.5]\ndevice-memory = 1e6\n')
    cases = sparsemark.cases("dense", "--config", "study.toml", "--variant", "given")
    assert [(case["matrix"], case["status"]) for case in cases] == [("8x8x8", "ok"), ("4x5x6", "ok")]


@pytest.mark.parametrize(
    ("suite", "line"),
    [
        ("coschedule", "alpha = 1.5"),
        ("coschedule", "pools = []"),
        ("dense", "gemm = [64, 0]"),
        ("dense", "shares = [1, 2]"),
        ("distributed", 'scaling = "weak"'),
        ("mesh", "scratch = 2.5"),
        ("spmv", "scratch = 64"),
    ],
)
def test_a_bad_option_of_a_suite_names_its_line_in_the_study_file(sparsemark, tmp_path, suite, line):
    (tmp_path / "study.toml").write_text(f"# A study\n{line}\n")
    assert sparsemark.error("run", suite, "--config", "study.toml").startswith("sparsemark: study.toml:2: --")


@pytest.mark.parametrize(
    "line", ["threads = [1, 0]", "repetitions = 2.5", "profile = fast", 'profile = "fast"', "[run]"]
)
def test_a_bad_study_file_names_its_line(sparsemark, tmp_path, line):
    (tmp_path / "study.toml").write_text(f"# A study\n{line}\n")
    assert sparsemark.error("run", "--config", "study.toml").startswith("sparsemark: study.toml:2: ")
