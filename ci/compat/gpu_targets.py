"""Compiles every kernel of a configured CUDA build for each common NVIDIA architecture, with ptxas warnings as errors.

Only the device's code is compiled, so one Kokkos serves all architectures.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ARCHITECTURES = ["sm_70", "sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "sm_120"]
NVCC = ["nvcc", "-x", "cu", "-cubin", "-O3", "-extended-lambda", "-Xcompiler=-fopenmp"]


def kernel_sources(build: Path) -> dict[str, list[str]]:
    """Each of the program's sources that has kernels, with its include paths, definitions and standard."""
    sources = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        command = entry["command"].replace("-isystem ", "-I").replace("-isystem=", "-I")
        if "-DKOKKOS_DEPENDENCE" in command and "/tests/" not in entry["directory"] + "/" + entry["file"]:
            sources[entry["file"]] = [word for word in shlex.split(command) if re.match("-I|-D|-std=", word)]
    return sources


def compile_for(architecture: str, source: str, options: list[str]) -> bool:
    command = [*NVCC, "-Xptxas=--warning-as-error", f"-arch={architecture}", *options, source, "-o", os.devnull]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    print(f"{architecture} {source}: {'FAILED' if done.returncode else 'ok'}\n{done.stderr}", end="", flush=True)
    return done.returncode == 0


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("architectures", nargs="*", default=ARCHITECTURES)
    arguments = parser.parse_args(argv)
    known = subprocess.run(["nvcc", "--list-gpu-code"], capture_output=True, text=True, check=True).stdout.split()
    for architecture in sorted(set(arguments.architectures) - set(known)):
        print(f"{architecture}: left out, since this toolkit does not have it")
    sources = kernel_sources(arguments.build)
    jobs = [(one, *source) for source in sources.items() for one in arguments.architectures if one in known]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda job: compile_for(*job), jobs))
    print(f"{sum(passed)} passed, {len(passed) - sum(passed)} failed")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
