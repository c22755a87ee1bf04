"""These tests run the built programs, in the folder that SPARSEMARK_BIN names."""

import csv
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PATIENCE = 1800  # seconds; only so that a hung program cannot hang the tests


class Programs:
    def __init__(self, folder):
        self.folder = folder
        self.results = 0

    def start(self, *arguments, program="sparsemark", env=None, **options):
        plain = {name: value for name, value in os.environ.items() if not name.startswith(("OMP_", "GOMP_"))}
        return subprocess.Popen(
            [Path(os.environ["SPARSEMARK_BIN"]) / program, *map(str, arguments)],
            cwd=self.folder,
            env={**plain, "SPARSEMARK_OFFLINE": "1", **(env or {})},
            **options,
        )

    def __call__(self, *arguments, status=0, **options):
        """With `status=None`, any exit status will do."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "errors": "replace"}
        with self.start(*arguments, **options, **pipes) as process:
            try:
                stdout, stderr = process.communicate(timeout=PATIENCE)
            finally:
                process.kill()
        assert status in (None, process.returncode), stderr + stdout
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def error(self, *arguments, **options):
        """The message of a command that is refused."""
        done = self(*arguments, status=2, **options)
        assert done.stdout == ""
        (line,) = done.stderr.splitlines()
        return line

    def result(self, *arguments, **options):
        """The result of a short `run`."""
        self.results += 1
        path = self.folder / f"result-{self.results}.json"
        self("run", *arguments, "--no-ceilings", "--repetitions", 1, "--out", path, **options)
        return json.loads(path.read_text())

    def cases(self, *arguments, **options):
        """One row for each case of a short `run`."""
        rows = self.result(*arguments, **options)["benchmarks"]
        return [row for row in rows if row["run_type"] == "aggregate" or not row["verified"]]

    def variants(self, suite):
        lines = [line.split() for line in self("list", "variants").stdout.splitlines()]
        return [words[1] for words in lines if words[0] == suite]

    def matrix(self, name, size, *entries):
        lines = ["%%MatrixMarket matrix coordinate real general", f"{size} {len(entries)}", *entries]
        (self.folder / name).write_text("\n".join(lines) + "\n")
        return name


@pytest.fixture
def sparsemark(tmp_path):
    return Programs(tmp_path)


@pytest.fixture
def backend(sparsemark):
    return sparsemark.json("solve", "banded:n=9,width=1")["backend"]


@pytest.fixture
def schema():
    return json.loads((ROOT / "results/schema.json").read_text())


@pytest.fixture
def data():
    if "SPARSEMARK_TEST_DATA" not in os.environ:
        pytest.skip("SPARSEMARK_TEST_DATA is not set")
    return Path(os.environ["SPARSEMARK_TEST_DATA"]).resolve()


@pytest.fixture
def real_matrices(data):
    """Each real matrix's path and its row of expected.tsv."""
    with (data / "suitesparse/expected.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["field"] != "complex"]
    assert rows
    return {str(data / f"suitesparse/{row['name']}.mtx.gz"): row for row in rows}
