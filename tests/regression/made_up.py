"""Results with given times, and a reader for the printed table."""

import re

STEADY = (0.995, 1.0, 1.005, 1.0)


def case(name, us=100.0, processes=STEADY, matrix="a.mtx", **fields):
    """Three repetitions in each process, which agree closely however much the processes differ."""
    row = {"run_name": f"{name}/{matrix}/host_threads:1", "run_type": "iteration", "suite": "spmv", "status": "ok"}
    row |= {"matrix": matrix, "fingerprint": "00ff", "time_unit": "us", "cpu_time": 50.0} | fields
    return [
        row | {"real_time": us * luck * jitter, "process": process}
        for process, luck in enumerate(processes)
        for jitter in (0.999, 1, 1.001)
    ]


def untimed(name, status, **fields):
    return case(name, 0, [1], status=status, **fields)[:1]


def result(*cases, **context):
    usual = {"sparsemark_format": 1, "cpu": "Test CPU", "num_cpus": 8, "gpu": None, "settings": {"cache": "warm"}}
    return {"context": usual | context, "benchmarks": [row for rows in cases for row in rows]}


def table(markdown):
    lines = [line for line in markdown.splitlines() if line.startswith("| ")]
    headings, _, *rows = ([re.sub(r"\\(.)", r"\1", cell) for cell in line[2:-2].split(" | ")] for line in lines)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def verdicts(markdown):
    return {row["Case"].split("/")[0]: row["Verdict"] for row in table(markdown)}


def row(name, ns, family=None, **fields):
    """As Google Benchmark writes it; with no `family`, as it did before version 1.5."""
    written = {"name": name, "iterations": 1000, "real_time": ns, "cpu_time": ns, "time_unit": "ns"}
    if family is not None:
        written |= {"run_name": name, "run_type": "iteration", "repetitions": 1, "repetition_index": 0}
        written |= {"family_index": family, "per_family_instance_index": 0}
    return written | fields


def foreign(*rows, **context):
    return {"context": {"date": "2025-01-01T00:00:00Z", "num_cpus": 4} | context, "benchmarks": list(rows)}


def headline(markdown):
    return markdown.splitlines()[0].removeprefix("## Performance: ")
