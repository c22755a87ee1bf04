"""A suite is its module and its line in the list, and the report does without it. ci/lint.sh checks the names."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import sparsemark_report
from sparsemark_report.suites import NAMES, SUITES
from synthetic import RESULTS, changed, timed

PACKAGE = Path(sparsemark_report.__file__).parent


def test_each_module_is_listed_under_its_suites_name():
    assert {path.stem for path in (PACKAGE / "suites").glob("[a-z]*.py")} == set(NAMES)
    assert tuple(suite.name for suite in SUITES.values()) == NAMES


def python(*words, **options):
    return subprocess.run([sys.executable, *words], check=True, capture_output=True, text=True, **options).stdout


def test_without_its_module_and_line_a_suites_results_are_still_tabled_and_drawn(tmp_path):
    suites = shutil.copytree(PACKAGE, tmp_path / PACKAGE.name) / "suites"
    (suites / "mesh.py").unlink()
    (suites / "__init__.py").write_text((suites / "__init__.py").read_text().replace('    "mesh",\n', ""))
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    mesh = RESULTS / "studies/xeon-16-cores-openmp-study-mesh.json.gz"
    python("-m", PACKAGE.name, "html", mesh, "--out", "out", **options)
    assert {file.stem for file in tmp_path.glob("out/*.svg")} == {"roofline", "bandwidth", "matrices"}
    assert ">diagonal-colour (reorder=rcm)</td>" in (tmp_path / "out/index.html").read_text(encoding="utf-8")


def test_an_unknown_suite_has_findings_and_speedups(report, result_file):
    path = result_file(changed(timed("tuned") + timed("mkl", us=200), suite="new", operation="unheard-of"))
    rows = csv.DictReader(report("table", path, "--format", "csv").out.splitlines())
    assert [row["suite"] for row in rows] == ["new", "new"]
    assert "| tuned | 100 µs | 50% | mkl | 2.00× |" in report("table", path, "--show", "findings").out


def test_a_table_needs_no_matplotlib(result_file):
    code = "import sys; from sparsemark_report.cli import main; main(sys.argv[1:]); print('matplotlib' in sys.modules)"
    assert python("-c", code, "table", result_file(timed("tuned")), "--show", "findings").endswith("\nFalse\n")
