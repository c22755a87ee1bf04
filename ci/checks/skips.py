"""Fails if a test was skipped that the list does not excuse.

usage: skips.py LIST REPORTS      REPORTS is the folder in which ci/test.sh leaves its XML
"""

import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from xml.etree import ElementTree

# CTest sees a folder of pytest tests, or a whole GoogleTest program, as one test, so each runner has its own report.
REPORTS = ("ctest.xml", "gtest/*.xml", "pytest/*.xml")


def skipped(report: Path) -> Iterator[tuple[str, str]]:
    """The name of each test that did not run, and what it said."""
    for case in ElementTree.parse(report).iter("testcase"):
        group, name, skip = case.get("classname", ""), case.attrib["name"], case.find("skipped")
        if skip is not None or case.get("status") in ("notrun", "disabled"):
            said = "disabled" if skip is None else " ".join(skip.get("message", "").split())
            yield name if group in ("", name) else f"{group}.{name}", said


def faults(excuses: str, folder: Path) -> Iterator[str]:
    entries = [line.split(maxsplit=1) for line in excuses.splitlines() if line.strip() and not line.startswith("#")]
    yield from (f"the list gives no reason for {entry[0]}" for entry in entries if len(entry) == 1)
    yield from (f"{folder} has no {kind}" for kind in REPORTS if not any(folder.glob(kind)))
    skips = dict(skip for kind in REPORTS for report in folder.glob(kind) for skip in skipped(report))
    for name, said in sorted(skips.items()):
        if not any(fnmatchcase(name, entry[0]) for entry in entries):
            yield f"{name} did not run, and is not on the list of those that cannot: {said}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]).read_text(), Path(sys.argv[2]))) or 0)
