"""No command loses a file, or says that it wrote one that it did not."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

RUN = ("run", "spmv", "--variant", "csr-row", "--no-ceilings", "--repetitions", "1")
SMALL = ("--matrix", "banded:n=9,width=1")


@pytest.fixture
def matrix(sparsemark):
    return sparsemark.folder / sparsemark.matrix("a.mtx", "2 2", "1 1 2", "2 2 4")


def test_a_solution_replaces_a_file_only_on_request_and_only_if_it_converged(sparsemark, tmp_path):
    old = tmp_path / "x.mtx"
    old.write_text("precious")
    old.chmod(0o600)
    solve = ("solve", "stencil:n=9", "--solution", "x.mtx")
    assert "--overwrite" in sparsemark.error(*solve)
    sparsemark(*solve, "--overwrite", "--max-iterations", 1, status=1)
    assert old.read_text() == "precious"
    sparsemark(*solve, "--overwrite")
    assert old.read_text().startswith("%%MatrixMarket")
    assert (old.stat().st_mode & 0o777, [path.name for path in tmp_path.iterdir()]) == (0o600, ["x.mtx"])


def test_a_solution_may_go_down_a_pipe(sparsemark, matrix):
    assert sparsemark("solve", matrix, "--solution", "/dev/stdout").stdout.endswith("2 1\n1\n1\n")


@pytest.mark.parametrize("spelling", ["a.mtx", "sub/../a.mtx", "soft", "hard"])
@pytest.mark.parametrize(
    "command",
    [
        "run spmv --matrix a.mtx --out",
        "run spmv --matrix . --out",
        "run spmv --matrix tile:of=a.mtx,copies=2 --out",
        "solve a.mtx --solution",
        "solve banded:n=2 --rhs a.mtx --solution",
        "convert a.mtx",
    ],
)
def test_an_output_is_never_an_input(sparsemark, tmp_path, matrix, command, spelling):
    before = matrix.read_text()
    (tmp_path / "sub").mkdir()
    (tmp_path / "soft").symlink_to("a.mtx")
    (tmp_path / "hard").hardlink_to(matrix)
    assert "would overwrite the input" in sparsemark.error(*command.split(), spelling, "--overwrite")
    assert matrix.read_text() == before


def test_a_study_file_is_an_input_too(sparsemark, tmp_path):
    (tmp_path / "study.toml").write_text("repetitions = 1\n")
    assert "study.toml: " in sparsemark.error(*RUN, "--config", "study.toml", "--out", "study.toml", "--overwrite")
    assert (tmp_path / "study.toml").read_text() == "repetitions = 1\n"


def test_a_file_beside_the_result_is_not_taken_for_a_draft(sparsemark, tmp_path):
    (tmp_path / "r.json.part").write_text("precious")
    sparsemark(*RUN, *SMALL, "--out", "r.json")
    assert (tmp_path / "r.json.part").read_text() == "precious"


def test_a_result_is_written_through_a_link(sparsemark, tmp_path):
    (tmp_path / "far").mkdir()
    (tmp_path / "r.json").symlink_to("far/target.json")
    for more in ((), ("--overwrite",)):
        sparsemark(*RUN, *SMALL, "--out", "r.json", *more)
        assert (tmp_path / "r.json").is_symlink()
        assert json.loads((tmp_path / "far/target.json").read_text())["context"]["complete"]


def test_a_second_run_on_one_file_is_refused_until_the_first_is_killed(sparsemark, tmp_path, matrix):
    # The first waits for a matrix that never comes.
    os.mkfifo(tmp_path / "pipe")
    first = sparsemark.start(*RUN, "--matrix", "pipe", "--out", "r.json", "--resume")
    try:
        while not (tmp_path / "r.json.journal").exists():
            assert first.poll() is None
            time.sleep(0.01)
        assert "another process is writing it" in sparsemark.error(*RUN, *SMALL, "--out", "./r.json", "--overwrite")
    finally:
        first.send_signal(signal.SIGKILL)
        first.communicate()
    sparsemark(*RUN, *SMALL, "--out", "r.json", "--overwrite")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.mtx", "pipe", "r.json"]


@pytest.mark.parametrize(
    "command", [["--help"], ["list", "sets"], ["inspect", SMALL[1]], ["solve", SMALL[1]], RUN + SMALL]
)
def test_standard_output_on_a_full_disk_is_an_error(sparsemark, command):
    with Path("/dev/full").open("w") as full:
        process = sparsemark.start(*command, stdout=full, stderr=subprocess.PIPE)
    assert b"standard output cannot be written" in process.communicate()[1]
    assert process.returncode == 2


def test_convert_does_not_give_plain_text_a_compressed_name(sparsemark, matrix):
    assert "would be plain text" in sparsemark.error("convert", matrix, "b.mtx.gz")
