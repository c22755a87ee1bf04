"""What configuring says of a site's own Kokkos and PETSc."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def configure(source, build, *options, env=None):
    command = ["cmake", "-S", source, "-B", build, "-G", "Ninja", *options]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), check=False)
    return done.returncode, " ".join((done.stdout + done.stderr).split())


@pytest.mark.parametrize(
    ("devices", "cause"),
    [
        ("OPENMP;SYCL", "was built with SYCL, and sparsemark runs only on"),
        ("THREADS;SERIAL", "was built with THREADS, and sparsemark runs only on"),
        ("SERIAL", "lacks the openmp backend"),
    ],
)
def test_a_kokkos_that_will_not_do_is_named_with_the_cause(tmp_path, devices, cause):
    (tmp_path / "KokkosConfig.cmake").write_text(f"set(Kokkos_DEVICES {devices})\n")
    status, said = configure(ROOT, tmp_path / "build", f"-DKokkos_ROOT={tmp_path}", env={"Kokkos_ROOT": ""})
    assert status == 1
    assert cause in said


@pytest.mark.parametrize(
    ("macros", "taken"), [(["REAL_DOUBLE"], True), (["REAL_DOUBLE", "COMPLEX"], False), (["REAL_SINGLE"], False)]
)
def test_only_a_petsc_of_real_doubles_is_taken(tmp_path, macros, taken):
    (tmp_path / "petscconf.h").write_text("".join(f"#define PETSC_USE_{macro} 1\n" for macro in macros))
    (tmp_path / "PETSc.pc").write_text(f"Name: PETSc\nDescription:\nVersion: 3.20\nCflags: -I{tmp_path}\nLibs: -lm\n")
    (tmp_path / "CMakeLists.txt").write_text(
        f'cmake_minimum_required(VERSION 3.25)\nproject(site CXX)\nset(CMAKE_MODULE_PATH "{ROOT}/cmake")\n'
        'find_package(PETSc)\nif(PETSc_FOUND)\nmessage("PETSc is a peer")\nendif()\n'
    )
    status, said = configure(tmp_path, tmp_path / "build", env={"PKG_CONFIG_PATH": str(tmp_path)})
    assert (status, "PETSc is a peer" in said, "not real doubles" in said) == (0, taken, not taken)
