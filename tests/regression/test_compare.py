import gzip
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from made_up import case, result, table, untimed, verdicts

NOISY = (0.7, 1.0, 1.4)
REFERENCE = Path(__file__).parents[2] / "results"


def test_each_verdict(compare):
    base = result(case("a"), case("b"), case("c"), case("d", processes=NOISY))
    new = result(case("a", 80), case("b", 102), case("c", 115), case("d", 115, NOISY), case("e"))
    printed = compare(base, new, status=1)
    assert verdicts(printed) == {"a": "faster", "b": "same", "c": "FAIL: slower", "d": "inconclusive", "e": "added"}
    first = table(printed)[0]
    assert (first["Base"], first["New"], first["Change"], first["Processes"]) == ("100 µs", "115 µs", "+15.0%", "4 + 4")
    assert f"{next(row for row in table(printed) if row['Case'][0] == 'd')['Could see']} in the noisiest" in printed


@pytest.mark.parametrize("us", [10, 90, 94.9, 95, 96, 100])
def test_no_speed_up_fails_even_the_strict_gate(compare, us):
    printed = compare(result(case("a")), result(case("a", us)), "--fail-on", "inconclusive", status=0)
    assert verdicts(printed)["a"] in ("faster", "same")


def test_options_move_the_line(compare):
    noisy = result(case("a", processes=NOISY))
    compare(noisy, noisy, status=0)
    compare(noisy, noisy, "--fail-on", "Inconclusive", status=1)
    compare(result(case("a")), result(case("a", 115)), "--threshold", "20%", status=0)
    compare(result(case("a")), result(case("a", 103)), "--threshold", "1", status=1)
    compare(result(case("a")), result(case("a", 200)), "--clock", "cpu", status=0)


def test_repetitions_in_one_process_are_no_evidence(compare):
    base = result(case("a", processes=[1]) * 50)
    printed = compare(base, result(case("a", 120, [1]) * 50), status=0)
    assert verdicts(printed) == {"a": "inconclusive"}
    assert "10% is assumed" in printed
    compare(base, result(case("a", 120, [1])), "--noise", "1", status=1)
    compare(base, result(case("a", 200, [1])), status=1)


def test_a_folder_pools_its_runs_and_its_shards(saved, command, tmp_path):
    for run, luck in enumerate((0.99, 1, 1.01)):
        saved(f"base/{run}.json", result(case("a", 100, [luck]), case("b", 100, [luck])))
        saved(f"new/{run}/1.json", result(case("a", 120, [luck])))
        saved(f"new/{run}/2.JSON", result(case("b", 100, [luck])))
    printed = command("compare", tmp_path / "base", tmp_path / "new", status=1)
    assert verdicts(printed) == {"a": "FAIL: slower", "b": "same"}
    saved("new/other.json", result(case("a"), backend="cuda"))
    assert "cannot be pooled" in command("compare", tmp_path / "base", tmp_path / "new", status=2)


@pytest.mark.parametrize(
    ("new", "verdict", "note"),
    [
        (untimed("a", "wrong", error_message="row 3 is off"), "wrong", "row 3 is off"),
        (untimed("a", "failed"), "wrong", "failed"),
        (untimed("a", "skipped", skip_message="too large"), "vanished", "too large"),
        ([], "vanished", "not among"),
        (case("a", fingerprint="1234"), "vanished", "another matrix"),
        (case("a", 50, counters={"iterations": 106}), "faster, more iterations", "100 iterations became 106"),
    ],
)
def test_faults_other_than_time(compare, new, verdict, note):
    (row,) = table(compare(result(case("a", counters={"iterations": 100})), result(new), status=1))
    assert row["Verdict"] == f"FAIL: {verdict}"
    assert note in row["Note"]


def test_what_is_no_fault(compare):
    base = [case("a", counters={"iterations": 100}), untimed("b", "wrong"), untimed("c", "skipped"), case("d")]
    new = [case("a", counters={"iterations": 105}), case("b"), untimed("c", "skipped"), case("d", matrix="x/a.mtx")]
    printed = compare(result(*base, case("probe", suite="ceilings")), result(*new, compiler="Clang"), status=0)
    assert verdicts(printed) == {"a": "same", "b": "added", "c": "untimed", "d": "same"}
    assert "compiler Clang against none" in printed


@pytest.mark.parametrize("other", [{"cpu": "Other"}, {"num_cpus": 4}, {"gpu": {"name": "H200"}}])
def test_other_hardware_is_refused_unless_allowed(compare, other):
    sides = result(case("a")), result(case("a"), **other)
    assert "other hardware" in compare(*sides, status=2)
    assert "hardware differs" in compare(*sides, "--allow-different-hardware", status=0)
    compare(result(case("a"), host_name="one"), result(case("a"), host_name="two"), status=0)


def test_files_hold_the_outcome_and_names_stay_text(compare, tmp_path):
    name = "<b>$x_1$|&\x01"
    sides = (result(case(name, us), case("fine"), case("unsure", processes=NOISY)) for us in (100, 200))
    printed = compare(*sides, "--junit", tmp_path / "a/j.xml", "--markdown", tmp_path / "m.md", status=1)
    assert (tmp_path / "m.md").read_text() == printed
    assert r"| \<b\>\$x\_1\$\|\&\\x01/a.mtx" in printed
    suite = ElementTree.parse(tmp_path / "a/j.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    assert suite.find("testcase[failure]").get("name") == r"<b>$x_1$|&\x01/a.mtx/host_threads:1"


def test_a_real_result_with_one_variant_slowed(compare):
    base = json.loads(gzip.decompress((REFERENCE / "h200-cuda.json.gz").read_bytes()))
    slowed = [row for row in base["benchmarks"] if row["variant"] == "csr-merge" and row["status"] == "ok"]
    # The time of a launch differs so much between the file's two processes that they prove nothing.
    small = {row["run_name"] for row in slowed if row["entries"] < 1e6}
    rows = [row | {"real_time": 3 * row["real_time"]} if row in slowed else row for row in base["benchmarks"]]
    printed = compare(base, base | {"benchmarks": rows}, status=1)
    shown, _, folded = printed.partition("<details>")
    assert {row["Case"] for row in table(shown)} == {row["run_name"] for row in slowed} - small
    assert [row["Verdict"] for row in table(folded) if row["Case"] in small] == ["inconclusive"] * 3
    assert not any("FAIL" in row["Verdict"] for row in table(folded))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(result(case("a")))[:-9], "truncated or not JSON"),
        ("[1, 2]", "not Google Benchmark JSON"),
        (json.dumps(result(case("a"), sparsemark_format=2)), "format 2 is newer"),
        (json.dumps(result(case("a", 0))), "'real_time' is 0"),
        (json.dumps(result(case("a", time_unit="days"))), "'days'"),
        (json.dumps(result([{"suite": "spmv"}])), "'name' is missing"),
        (json.dumps(result([7])), "damaged"),
        (json.dumps(result()), "nothing to compare with"),
    ],
)
def test_a_bad_file_is_named(command, tmp_path, content, cause):
    (bad := tmp_path / "bad.json").write_text(content)
    message = command("compare", bad, bad, status=2)
    assert message.startswith(f"sparsemark-report: {bad}: ")
    assert cause in message


def test_doubt_about_a_speed_up_passes_the_strict_gate(compare):
    unsure = (0.94, 1, 1.06, 1)
    sides = result(case("a", 100, unsure)), result(case("a", 94, unsure))
    assert verdicts(compare(*sides, "--fail-on", "inconclusive", status=0)) == {"a": "inconclusive"}
