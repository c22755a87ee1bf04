"""Rewrites the summary of results/ that the report ships, so that a user with one machine has something to compare.

usage: PYTHONPATH=plots python docs/tools/reference.py ROOT
"""

from dataclasses import replace
from pathlib import Path

from manual import run_tool

from sparsemark_report.machines import ONE_ITERATION, REFERENCE, as_reference, machines_of
from sparsemark_report.output import write_file
from sparsemark_report.reading import read_results

MACHINES = {"Reference H200": "h200-cuda", "Reference Xeon (16 cores)": "xeon-16-cores-openmp"}


def summary(folder: Path) -> str:
    """Without the tiled matrices, which few users will run."""
    runs = [
        replace(run, label=name, machine=name, cases=tuple(case for case in run.cases if not case.input.tiled))
        for name, stem in MACHINES.items()
        for result in read_results(sorted(folder.glob(f"{stem}*.json.gz")))
        for run in result.runs
    ]
    machines = machines_of(runs)
    return as_reference(
        [replace(own, timings=[each for each in own.timings if each.kind <= ONE_ITERATION]) for own in machines]
    )


def main(root: Path) -> None:
    write_file(root / "plots" / "sparsemark_report" / REFERENCE, summary(root / "results").encode())


if __name__ == "__main__":
    run_tool(main)
