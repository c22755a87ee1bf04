"""These tests run the built programs, in the folder that SPARSEMARK_BIN names."""

import csv
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PATIENCE = 1800  # seconds; only so that a hung program cannot hang the tests
FOR_ANY_MATRIX = "^(?!mkl-symmetric|mkl-bsr|cusparse-bsr)"  # A test that wants those formats names its own variants.
QUIET = {"SPARSEMARK_OFFLINE": "1", "SPARSEMARK_ENERGY": "none"}  # Energy takes a second a case on a GPU.
LOCAL = "--allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader"


class Programs:
    def __init__(self, folder):
        self.folder = folder
        self.results = 0

    def start(self, *arguments, program="sparsemark", env=None, **options):
        plain = {name: value for name, value in os.environ.items() if not name.startswith(("OMP_", "GOMP_"))}
        return subprocess.Popen(
            [Path(os.environ["SPARSEMARK_BIN"]) / program, *map(str, arguments)],
            cwd=self.folder,
            env={**plain, **QUIET, **(env or {})},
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
        usual = () if "--variant" in arguments or "--config" in arguments else ("--variant", FOR_ANY_MATRIX)
        self("run", *arguments, *usual, "--no-ceilings", "--repetitions", 1, "--out", path, **options)
        return json.loads(path.read_text())

    def cases(self, *arguments, **options):
        """One row for each case of a short `run`."""
        rows = self.result(*arguments, **options)["benchmarks"]
        return [row for row in rows if row["run_type"] == "aggregate" or not row["verified"]]

    def variants(self, suite):
        lines = [line.split() for line in self("list", "variants").stdout.splitlines()]
        return [words[1] for words in lines if words[0] == suite and re.search(FOR_ANY_MATRIX, words[1])]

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


class Launcher:
    """Open MPI's launcher, on this machine alone."""

    def __init__(self, folder, version):
        self.folder = folder
        # Version 5 refuses to be confined to the loopback interface, and on one machine needs no other.
        self.options = [*LOCAL.split(), *(["--mca", "oob_tcp_if_include", "lo"] if version < 5 else [])]

    def __call__(self, ranks, *arguments, status=0, program="sparsemark", env=None, through=()):
        plain = {name: value for name, value in os.environ.items() if not name.startswith(("OMP_", "GOMP_"))}
        # Open MPI leaks at exit.
        plain |= {**QUIET, "ASAN_OPTIONS": "detect_leaks=0"}
        program = Path(os.environ["SPARSEMARK_BIN"]) / program
        command = [
            "mpirun",
            *self.options,
            "--mca",
            "odls_base_sigkill_timeout",
            0,
            "--timeout",
            200,
            "-n",
            ranks,
            *through,
            program,
            *arguments,
        ]
        done = subprocess.run(
            list(map(str, command)), cwd=self.folder, env=plain | (env or {}), capture_output=True, text=True
        )
        assert done.returncode == status, done.stderr + done.stdout
        return done

    def message(self, *arguments, **options):
        """Ours, of which there must be one beside any warnings. The launcher adds its own."""
        _, message = re.split("sparsemark: (?!warning: )", self(*arguments, **options).stderr)
        return message.splitlines()[0]

    def written(self):
        return json.loads((self.folder / "out.json").read_text())

    def result(self, ranks, *arguments, **options):
        self(
            ranks, "run", *arguments, "--no-ceilings", "--repetitions", 1, "--out", "out.json", "--overwrite", **options
        )
        return self.written()


@pytest.fixture
def mpirun(sparsemark, tmp_path):
    found = re.search(r"Open MPI v(\d+)", sparsemark("list", "devices").stdout)
    if not found or not shutil.which("mpirun"):
        pytest.skip("this build has no Open MPI")
    return Launcher(tmp_path, int(found[1]))
