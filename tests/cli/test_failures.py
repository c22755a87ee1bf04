import json
import signal

import pytest

FAULTY = {"program": "sparsemark_faulty"}
THREE_MATRICES = [word for n in (12, 13, 14) for word in ("--matrix", f"banded:n={n},width=2")]


@pytest.mark.parametrize(
    ("variant", "status"),
    [
        ("slightly-off", "wrong"),
        ("ignores-beta", "wrong"),
        ("reads-old-y", "wrong"),
        ("does-nothing", "wrong"),
        ("throws", "failed"),
    ],
)
def test_a_faulty_variant_has_no_time_and_fails_the_run(sparsemark, variant, status):
    right, faulty = sparsemark.cases(
        "spmv", "--matrix", "banded:n=500,width=2", "--variant", f"tuned|{variant}", status=1, **FAULTY
    )
    assert right["verified"]
    assert (faulty["variant"], faulty["status"], faulty["error_occurred"]) == (variant, status, True)
    assert (faulty["iterations"], faulty["real_time"], faulty["cpu_time"]) == (0, 0, 0)


def test_a_crash_is_a_failed_row_and_the_run_goes_on(sparsemark):
    cases = sparsemark.cases("spmv", *THREE_MATRICES, "--variant", "crashes", status=1, **FAULTY)
    assert [case["status"] for case in cases] == ["ok", "failed", "ok"]
    assert "signal 9" in cases[1]["error_message"]


def test_a_bad_file_is_a_failed_row_and_the_run_goes_on(sparsemark):
    bad = sparsemark.matrix("bad.mtx", "2 2", "1 1 one")
    cases = sparsemark.cases("spmv", "--matrix", bad, *THREE_MATRICES, "--variant", "tuned", status=2)
    assert [case["status"] for case in cases] == ["bad-input", "ok", "ok", "ok"]
    assert cases[0]["error_message"].startswith("bad.mtx:3: ")


def test_each_bad_file_is_named_once_however_many_suites_meet_it(sparsemark):
    inputs = [word for name in ("a.mtx", "b.mtx") for word in ("--matrix", sparsemark.matrix(name, "2 2", "1 1 one"))]
    said = sparsemark("run", "spmv", "cg", *inputs, "--no-ceilings", status=2).stderr
    assert (said.count("sparsemark: a.mtx:3: "), said.count("sparsemark: b.mtx:3: ")) == (1, 1)


def test_a_killed_run_keeps_its_cases_and_resumes(sparsemark, tmp_path):
    def medians():
        result = json.loads((tmp_path / "r.json").read_text())
        return result["context"]["complete"], [row for row in result["benchmarks"] if row["run_type"] == "aggregate"]

    run = ["run", "spmv", *THREE_MATRICES, "--variant", "kills-the-run", "--no-ceilings", "--out", "r.json"]
    sparsemark(*run, status=-signal.SIGKILL, **FAULTY)
    complete, before = medians()
    assert (complete, len(before)) == (False, 1)
    with (tmp_path / "r.json.journal").open("a") as journal:
        journal.write('{"task": [0, ')

    assert "--resume" in sparsemark.error(*run, **FAULTY)
    assert "`settings.repetitions` was 5 and is now 2" in sparsemark.error(
        *run, "--resume", "--repetitions", 2, **FAULTY
    )
    sparsemark(*run, "--resume", env={"FAULTY_SPARES_THE_RUN": "1"}, **FAULTY)
    complete, after = medians()
    assert (complete, len(after), after[0]) == (True, 3, before[0])
    portraits = json.loads((tmp_path / "r.json").read_text())["context"]["matrices"]
    assert [len(portraits[row["fingerprint"]]["thumbnail"]) for row in after] == [12, 13, 14]
    assert sparsemark(*run, "--resume", **FAULTY).stderr == ""


def test_an_existing_file_is_replaced_only_on_request(sparsemark, tmp_path):
    (tmp_path / "r.json").write_text("precious")
    run = ["run", "spmv", "--matrix", "banded:n=9,width=1", "--no-ceilings", "--out", "r.json"]
    assert "--overwrite" in sparsemark.error(*run)
    assert "not a sparsemark result" in sparsemark.error(*run, "--resume")
    assert (tmp_path / "r.json").read_text() == "precious"
    sparsemark(*run, "--overwrite")
    assert json.loads((tmp_path / "r.json").read_text())["context"]["complete"]
