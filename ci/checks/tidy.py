"""Runs clang-tidy on every tracked source, passing over those that it has already found clean.

usage: tidy.py CACHE BUILD...

A source takes its flags from the first build that compiles it, or else takes those of matrices/. An example takes
those of a file that includes Kokkos.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path.cwd()
AMGX_ADAPTER = ROOT / "peers/amgx.cpp"  # No package registry has the header that it needs.
FOLDERS = "cli|examples|harness|kernels|matrices|operations|peers|suites|tests"
TIDY = ["clang-tidy-14", "--quiet", f"--header-filter=^{ROOT}/({FOLDERS})/"]
# Templates are checked where they are used. Checking the libraries' unused ones would take as long as all the rest.
TIDY += ["--extra-arg=-fdelayed-template-parsing"]


def read_flags(builds: list[str]) -> dict[Path, list[str]]:
    """Each source's compiler and flags, without its input and output."""
    flags: dict[Path, list[str]] = {}
    for build in builds:
        for entry in json.loads(Path(build, "compile_commands.json").read_text()):
            words = shlex.split(entry["command"])
            flags.setdefault(Path(entry["file"]), words[: words.index("-o")])
    return flags


def check(source: Path, command: list[str], cache: Path) -> bool:
    text = subprocess.run([*command, "-E", "-C", source], capture_output=True, check=True).stdout
    inputs = text + " ".join(command).encode() + (ROOT / ".clang-tidy").read_bytes()
    stamp = cache / hashlib.sha256(inputs.replace(bytes(ROOT), b"")).hexdigest()
    if stamp.exists():
        return True
    done = subprocess.run([*TIDY, source, "--", *command[1:]], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    cache = Path(sys.argv[1])
    cache.mkdir(parents=True, exist_ok=True)
    flags = read_flags(sys.argv[2:])
    fallback = flags[ROOT / "matrices/spec.cpp"]
    sources = [ROOT / name for name in subprocess.check_output(["git", "ls-files", "*.cpp"], text=True).splitlines()]
    if AMGX_ADAPTER not in flags:
        print("clang-tidy: peers/amgx.cpp is left out, since no build has found AmgX")
        sources.remove(AMGX_ADAPTER)
    flags |= dict.fromkeys(ROOT.glob("examples/*/*.cpp"), flags[ROOT / "harness/device/probes.cpp"])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = list(pool.map(lambda source: check(source, flags.get(source, fallback), cache), sources))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} sources are clean")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
