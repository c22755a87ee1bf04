"""Checks that includes point one way, and that matrices/ stays free of Kokkos.

usage: structure.py FILE...      paths from the root of the checkout
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

MAY_INCLUDE = {
    "kernels": set[str](),
    "matrices": set[str](),
    "harness": {"kernels", "matrices"},
    "peers": {"harness", "kernels", "matrices"},
    "suites": {"peers", "harness", "kernels", "matrices"},
    "cli": {"suites", "peers", "harness", "kernels", "matrices"},
}
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^">]+)')


def faults(path: Path, text: str) -> Iterator[str]:
    folder = path.parts[0]
    if folder not in MAY_INCLUDE:
        return
    for number, line in enumerate(text.splitlines(), 1):
        if match := INCLUDE.match(line):
            first = match[1].split("/")[0]
            ours = first in {*MAY_INCLUDE, "tests", "examples", ".."}
            against = ours and first not in {folder, *MAY_INCLUDE[folder]}
            if against or (folder == "matrices" and first.startswith("Kokkos")):
                yield f"{path}:{number}: {folder}/ may not include {match[1]}"


def main() -> int:
    found = [fault for name in sys.argv[1:] for fault in faults(Path(name), Path(name).read_text())]
    print("\n".join(found) or "includes point one way")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
