"""A run's rows are of the inputs that they name."""

import json
import os
import signal
import threading

import jsonschema
import pytest

FAULTY = {"program": "sparsemark_faulty"}
ROW = ("spmv", "--variant", "csr-row")


def test_a_matrix_that_changed_before_a_resume_is_not_pooled(sparsemark, tmp_path):
    sparsemark.matrix("a.mtx", "1 1", "1 1 2")
    inputs = ("--matrix", "a.mtx", "--matrix", "banded:n=13,width=2", "--processes", 2, "--no-ceilings")
    run = ("run", "spmv", *inputs, "--variant", "kills-the-run", "--out", "r.json", "--resume")
    spared = {"env": {"FAULTY_SPARES_THE_RUN": "1"}, **FAULTY}
    sparsemark(*run, status=-signal.SIGKILL, **FAULTY)
    sparsemark.matrix("a.mtx", "1 1", "1 1 3")
    assert "a.mtx: the matrix has changed" in sparsemark(*run, status=2, **spared).stderr
    assert not json.loads((tmp_path / "r.json").read_text())["context"]["complete"]
    sparsemark.matrix("a.mtx", "1 1", "1 1 2")
    sparsemark(*run, **spared)


def test_a_run_that_measured_nothing_does_not_pass(sparsemark):
    unsymmetric = sparsemark.matrix("a.mtx", "2 2", "1 1 2", "1 2 1", "2 2 2")
    done = sparsemark("run", "cg", "--matrix", unsymmetric, "--no-ceilings", status=2)
    assert "every case was skipped" in done.stderr


def test_names_that_differ_only_in_a_latin_1_letter_are_two_cases(sparsemark):
    names = [os.fsdecode(name) for name in (b"caf\xe9.mtx", b"caf\xe8.mtx")]
    for value, name in enumerate(names, 1):
        sparsemark.matrix(name, "1 1", f"1 1 {value}")
    cases = sparsemark.cases(*ROW, "--matrix", ".")
    assert len({case["matrix"] for case in cases}) == len({case["fingerprint"] for case in cases}) == 2


def test_a_named_pipe_serves_every_process(sparsemark, tmp_path):
    text = (tmp_path / sparsemark.matrix("a.mtx", "2 2", "1 1 2", "2 1 5")).read_text()
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_text, args=[text], daemon=True).start()
    (case,) = sparsemark.cases(*ROW, "--matrix", "pipe", "--processes", 2)
    assert (case["repetitions"], case["fingerprint"]) == (2, sparsemark.json("inspect", "a.mtx")["fingerprint"])


def test_duplicates_that_sum_to_infinity_are_refused(sparsemark):
    message = sparsemark.error("inspect", sparsemark.matrix("a.mtx", "3 3", "3 2 1e308", "1 1 1", "3 2 1e308"))
    assert "a.mtx: the duplicate entries in row 3, column 2 sum to infinity" in message


def test_counts_may_be_written_as_generators_take_them(sparsemark, tmp_path):
    assert sparsemark.json("solve", "stencil:n=20", "--max-iterations", "0.3e1", status=1)["iterations"] == 3
    counts = ("--repetitions", "1e1", "--processes", "1.0", "--threads", "1e0")
    sparsemark("run", *ROW, "--matrix", "banded:n=9", "--no-ceilings", *counts, "--out", "r.json")
    settings = json.loads((tmp_path / "r.json").read_text())["context"]["settings"]
    assert (settings["repetitions"], settings["processes"], settings["threads"]) == (10, 1, [1])
    assert "whole number" in sparsemark.error("run", "--repetitions", "1.5")


def test_a_run_records_the_users_commit_and_label(sparsemark, schema):
    label = '<b>node "7"</b>'
    result = sparsemark.result(*ROW, "--matrix", "banded:n=9", "--commit", "abc123", "--label", label)
    jsonschema.validate(result, schema)
    context = result["context"]
    assert (context["commit"], context["label"]) == ("abc123", label)
    assert f"({context['sparsemark_commit']})" in sparsemark("--version").stdout


@pytest.mark.parametrize(("listed", "status"), [("0", 0), ("99", 2)])
def test_the_devices_that_kokkos_is_shown_are_honoured(sparsemark, backend, listed, status):
    if backend in ("serial", "openmp"):
        pytest.skip("needs a GPU")
    done = sparsemark("solve", "banded:n=9", env={"KOKKOS_VISIBLE_DEVICES": listed}, status=status)
    assert ("KOKKOS_VISIBLE_DEVICES: the index '99'" in done.stderr) == (status == 2)
