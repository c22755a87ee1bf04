"""The check of includes, suites' names and JSON, on a small made-up checkout."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "ci/checks/structure.py"
REPORT = "plots/sparsemark_report"
faults = runpy.run_path(str(SCRIPT))["faults"]


@pytest.fixture
def check(tmp_path):
    def write(name, text=""):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    def run(name, text):
        write(name, f"\n{text}\n")
        return list(faults(tmp_path))

    for name in ("suites/mesh", "suites/cg", "suites/ceilings", "operations/cg"):
        write(f"{name}/empty.cpp")
    for name in ("__init__.py", "mesh.py", "dense/__init__.py"):
        write(f"{REPORT}/suites/{name}")
    write("suites/inputs.hpp")
    return run


@pytest.mark.parametrize(
    ("folder", "header", "allowed"),
    [
        ("suites", '"peers/peers.hpp"', True),
        ("peers", '"operations/cg/cg.hpp"', True),
        ("operations", '"harness/measure.hpp"', True),
        ("operations", '"operations/cg/cg.hpp"', True),
        ("kernels", "<Kokkos_Core.hpp>", True),
        ("operations", '"peers/peers.hpp"', False),
        ("harness", '"operations/cg/cg.hpp"', False),
        ("kernels", '"matrices/spec.hpp"', False),
        ("harness", '"suites/suites.hpp"', False),
        ("harness", '"../suites/suites.hpp"', False),
        ("cli", '"tests/helpers.hpp"', False),
        ("matrices", "<Kokkos_Core.hpp>", False),
    ],
)
def test_an_include_against_the_direction_is_named_with_its_line(check, folder, header, allowed):
    found = check(f"{folder}/a.hpp", f"#include {header}")
    assert found == ([] if allowed else [f"{folder}/a.hpp:2: {folder}/ may not include {header[1:-1]}"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("cli/a.cpp", '#include "suites/mesh/cases.hpp"'),
        ("suites/cg/a.cpp", '#include "suites/mesh/cases.hpp"'),
        ("suites/a.cpp", '#include "mesh/cases.hpp"'),
        ("cli/CMakeLists.txt", "add_library(a ../suites/mesh/cases.cpp)"),
        (f"{REPORT}/a.py", "from .suites import mesh"),
        (f"{REPORT}/a.py", "from sparsemark_report.suites import (\n    mesh as grid,\n)"),
        (f"{REPORT}/a.py", "import sparsemark_report.suites.mesh"),
        (f"{REPORT}/figures/a.py", "from ..suites.mesh import draw"),
        (f"{REPORT}/suites/dense/a.py", "from .. import mesh"),
        (f"{REPORT}/suites/cg.py", "from .mesh import draw"),
    ],
)
def test_a_suites_files_are_its_own(check, name, text):
    assert check(name, text) == [f"{name}:2: only the mesh suite may use its own files"]


@pytest.mark.parametrize(
    ("name", "text", "suite"),
    [
        ("harness/a.cpp", 'f("http://a", \'"\', 1\'000, "mesh");', "mesh"),
        ("operations/cg/a.cpp", 'f("dense");', "dense"),
        ("peers/a.cpp", 'if (group.suite != "cg") return;', "cg"),
        ("cli/a.cpp", 'if (suite.name == "cg") return;', "cg"),
        ("cli/a.cpp", 'if ("cg" == row->suite) return;', "cg"),
        ("suites/mesh/a.cpp", 'settings.runs("cg");', "cg"),
        ("harness/a.cpp", 'row.at("suite") == "ceilings";', "ceilings"),
        ("harness/a.cpp", 'settings.runs("ceilings");', "ceilings"),
        (f"{REPORT}/a.py", 'COLOUR, NAME = "#fff", "mesh"', "mesh"),
        (f"{REPORT}/a.py", "f\"{counts['mesh']}\"", "mesh"),
        (f"{REPORT}/a.py", 'case.suite not in ("other", OTHER, "cg")', "cg"),
        (f"{REPORT}/a.py", 'row["suite"] == "cg"', "cg"),
        (f"{REPORT}/a.py", '"cg" in run.suites', "cg"),
        (f"{REPORT}/a.py", 'run.only("cg")', "cg"),
        (f"{REPORT}/a.py", 'rows(suite="cg")', "cg"),
        (f"{REPORT}/a.py", 'APART = ("ceilings", "other")', "ceilings"),
        (f"{REPORT}/templates/a.html", '{% if name == "mesh" %}', "mesh"),
    ],
)
def test_a_suites_name_is_its_own(check, name, text, suite):
    assert check(name, text) == [f"{name}:2: only the {suite} suite may hold its name"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("suites/mesh/a.cpp", '#include "suites/mesh/cases.hpp"\nf("mesh");'),
        ("suites/CMakeLists.txt", 'add_suite("mesh")'),
        ("suites/a.cpp", "#include <mesh>"),
        ("matrices/a.cpp", 'generator("mesh");'),
        ("tests/a.cpp", 'Json row = f("mesh");'),
        ("cli/a.cpp", '#include "suites/inputs.hpp"\nf("inputs", "mesh:cells=9");  // Json, "mesh", suites/mesh'),
        ("cli/a.cpp", 'if (suite == name && kernel == "cg") add_subcommand("cg");'),
        ("harness/format/a.cpp", 'Json a{{"ceilings", b.at("ceilings")}}; field("ceilings", c["ceilings"]);'),
        (f"{REPORT}/a.py", '"""Such as "mesh"."""\na = {"ceilings": b["ceilings"]}  # "mesh"\n"ceilings" in a'),
        (f"{REPORT}/migration.py", 'suite == "mesh"'),
        (f"{REPORT}/suites/__init__.py", "from . import dense, mesh"),
        (f"{REPORT}/suites/mesh.py", 'run.only("mesh")'),
        (f"{REPORT}/suites/dense/a.py", 'from . import rates\nrun.only("dense")'),
    ],
)
def test_what_is_allowed(check, name, text):
    assert check(name, text) == []


@pytest.mark.parametrize("text", ["#include <nlohmann/json.hpp>", "Json row;", "nlohmann::json row;"])
@pytest.mark.parametrize("name", ["harness/a.hpp", "suites/mesh/a.cpp", "matrices/a.cpp"])
def test_json_stays_with_the_file_formats(check, name, text):
    assert check(name, f"/* One,\n two. */\n{text}") == [f"{name}:4: JSON belongs in harness/format/"]


@pytest.mark.parametrize(("text", "status"), [("int a;", 0), ("Json a;", 1)])
def test_a_fault_sets_the_exit_status(check, tmp_path, text, status):
    check("cli/a.cpp", text)
    assert subprocess.run([sys.executable, SCRIPT], cwd=tmp_path, check=False).returncode == status
