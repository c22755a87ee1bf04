import runpy
from pathlib import Path

import pytest

faults = runpy.run_path(str(Path(__file__).parents[2] / "ci/checks/structure.py"))["faults"]


@pytest.mark.parametrize(
    ("folder", "header", "allowed"),
    [
        ("suites", '"peers/peers.hpp"', True),
        ("kernels", "<Kokkos_Core.hpp>", True),
        ("kernels", '"matrices/spec.hpp"', False),
        ("harness", '"suites/suites.hpp"', False),
        ("harness", '"../suites/suites.hpp"', False),
        ("matrices", "<Kokkos_Core.hpp>", False),
    ],
)
def test_an_include_against_the_direction_is_named_with_its_line(folder, header, allowed):
    found = list(faults(Path(folder, "a.hpp"), f"#pragma once\n#include {header}\n"))
    assert found == ([] if allowed else [f"{folder}/a.hpp:2: {folder}/ may not include {header[1:-1]}"])
