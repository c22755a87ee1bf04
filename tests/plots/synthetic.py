"""Small results with round numbers, laid out as the harness writes them."""

import json
import statistics
import zlib
from pathlib import Path

from jsonschema import Draft202012Validator

RESULTS = Path(__file__).parents[2] / "results"
GPU = {"name": "Test GPU", "driver": "12.4", "memory_bytes": 2**36, "cache_bytes": 2**25, "multiprocessors": 99}
ON_GPU = {"gpu": GPU, "machine": "Test GPU", "backend": "cuda"}
SCHEMA = Draft202012Validator(json.loads((RESULTS / "schema.json").read_text()))
MEANINGS = {
    "spmv": {"operation": "product"},
    "cg": {"operation": "iteration", "preconditioner": "none"},
    "gemm": {"operation": "gemm"},
}


def fingerprint(matrix):
    return f"{zlib.crc32(matrix.encode()):08x}" * 2


def identity(variant, matrix, status, threads=2, kernel="spmv"):
    name = f"{kernel}/{variant}/{matrix}/host_threads:{threads}"
    return {
        "name": name,
        "run_name": name,
        "family_index": 0,
        "per_family_instance_index": 0,
        "run_type": "iteration",
        "repetitions": 3 if status == "ok" else 0,
        "threads": 1,
        "backend": "openmp",
        "host_threads": threads,
        "suite": kernel,
        "kernel": kernel,
        **MEANINGS.get(kernel, {"operation": "call"}),
        "variant": variant,
        "peer": variant.startswith(("mkl", "kokkos-kernels", "cusparse")),
        "matrix": matrix,
        "status": status,
        "verified": status == "ok",
    }


def timed(variant, matrix="a.mtx", us=100.0, threads=2, kernel="spmv", flops=2e5, tiled=False, **derived):
    """Samples at 0.8, 1 and 1.2 times `us`, so the quartiles are at 0.9 and 1.1, and then their median."""
    row = identity(variant, matrix, "ok", threads, kernel)
    row |= {"rows": 1000, "cols": 1000, "entries": 100000, "fingerprint": fingerprint(matrix), "tiled": tiled}
    row |= {"flops": flops, "effective_bytes": 1.2e6, "moved_bytes": 1e6, "working_set_bytes": 4e6, "error": 0.1}
    row |= {"setup_seconds": 0.002, "iterations": 3, "real_time": us, "cpu_time": us, "time_unit": "us"}
    samples = [row | {"real_time": us * k, "repetition_index": i, "process": 0} for i, k in enumerate((0.8, 1, 1.2))]
    median = row | {"name": row["name"] + "_median", "run_type": "aggregate", "aggregate_name": "median"}
    median |= {"aggregate_unit": "time", "spread": 0.2, "flops_per_second": flops * 1e6 / us}
    median |= {"bytes_per_second": 1.2e12 / us, "moved_bytes_per_second": 1e12 / us}
    return [*samples, median | {"memory_level": "memory", "roof_share": 50 / us} | derived]


def changed(rows, **fields):
    return [row | fields for row in rows]


def sampled(variant, processes, matrix="a.mtx"):
    """With the given microseconds: a list for each process."""
    first, *_, last = timed(variant, matrix, statistics.median(us for own in processes for us in own))
    return [*(first | {"real_time": us, "process": i} for i, own in enumerate(processes) for us in own), last]


def solved(variant, matrix="a.mtx", us=5000.0, iterations=50, kernel="cg-solve", **derived):
    """The residual falls evenly to 1e-6."""
    residuals = {"iterations": [0, iterations // 2, iterations], "relative": [1, 1e-3, 1e-6]}
    parts = {"sparsemark::sliced": 60e-6, "sparsemark::long_rows::join": 10e-6, "sparsemark::dot": 30e-6}
    rows = timed(variant, matrix, us, kernel=kernel, **{"residuals": residuals, "kernel_seconds": parts, **derived})
    return changed(
        rows, suite="solve", operation="solution", preconditioner="none", counters={"iterations": iterations}
    )


def solved_from_scratch(variant, matrix="a.mtx", us=5000.0, **derived):
    """The set-up takes half of the time."""
    series = {"elapsed_seconds": [us * share * 1e-6 for share in (0.5, 0.75, 1)], "residual": [1, 1e-3, 1e-6]}
    rows = timed(variant, matrix, us, kernel="time-to-solution", series=series, **derived)
    return changed(rows, suite="solve", operation="solution", counters={"iterations": 20, "setup_seconds": us / 2e6})


def on_several(variant, vectors, matrix="a.mtx", us=100.0, **derived):
    return changed(timed(variant, matrix, us, kernel=f"spmm-{vectors}", flops=2e5 * vectors, **derived), suite="spmm")


def without_matrix(rows):
    return [{name: row[name] for name in row.keys() - {"rows", "cols", "entries", "fingerprint"}} for row in rows]


def on_vectors(variant, size, us=100.0, kernel="dot", **derived):
    rows = timed(variant, str(size), us, kernel=kernel, **derived)
    return without_matrix(changed(rows, suite="vector", matrix="", size=size))


def patterns(*matrices, lengths=((1, 1, 900), (2, 2, 0), (3, 64, 100))):
    bins = [{"from": low, "to": high, "rows": rows} for low, high, rows in lengths]
    return {fingerprint(name): {"thumbnail": ["901", "090"], "row_lengths": bins} for name in matrices}


def failed(variant, message, matrix="a.mtx"):
    return [identity(variant, matrix, "wrong") | {"error_occurred": True, "error_message": message}]


def skipped(variant, message, matrix="a.mtx"):
    return [identity(variant, matrix, "skipped") | {"skipped": True, "skip_message": message}]


def ceilings_at(threads):
    return {
        "host_threads": threads,
        "roofs": [
            {"level": "L2", "capacity_bytes": 2**20, "bytes_per_second": 80e9, "kernel": "read"},
            {"level": "memory", "capacity_bytes": None, "bytes_per_second": 10e9 * threads, "kernel": "update"},
        ],
        "flops_per_second": 100e9,
        "launch_seconds": {"queued": 2e-6},
        "curve": [
            {"working_set_bytes": 2**18, "bytes_per_second": 80e9},
            {"working_set_bytes": 2**26, "bytes_per_second": 10e9 * threads},
        ],
    }


def add_speedups(rows):
    """Among the variants of each problem, unless a test has stated one there."""
    problems = {}
    for row in rows:
        if row.get("aggregate_name") == "median":
            problem = [row.get(name) for name in ("suite", "kernel", "matrix", "size", "host_threads", "parameters")]
            problems.setdefault(str(problem), []).append(row)
    for rivals in problems.values():
        peers = {row["variant"]: row["real_time"] for row in rivals if row["peer"]}
        if peers and not any("speedup" in row for row in rivals):
            best = min(peers, key=peers.get)
            for row in rivals:
                speedups = {peer: us / row["real_time"] for peer, us in peers.items()}
                row |= {"best_peer": best, "speedup": speedups[best], "speedups": speedups}


def result(*cases, roofs=True, **changes):
    rows = [dict(row) for case in cases for row in case]
    add_speedups(rows)
    threads = sorted({row["host_threads"] for row in rows}) or [2]
    settings = {"suites": ["spmv"], "matrices": [], "variant": "", "threads": threads, "profile": "quick"}
    settings |= {"cache": "warm", "repetitions": 3, "processes": 1, "ceilings": roofs}
    binding = {"omp_proc_bind": "spread", "omp_places": "cores", "usable_caches": [{"level": "L2", "bytes": 2**20}]}
    context = {
        "sparsemark_format": 1,
        "sparsemark_version": "0.1.0",
        "commit": "0123456789ab",
        "date": "2025-01-01T00:00:00+00:00",
        "executable": "sparsemark",
        "command": ["sparsemark", "run", "--matrix", "my matrix.mtx"],
        "settings": settings,
        "complete": True,
        "backend": "openmp",
        "build_type": "Release",
        "compiler": "GNU 12.2.0",
        "flags": "-O3",
        "kokkos": "3.4.1",
        "peers": {"mkl": "2025.3"},
        "machine": "Test CPU, 4 cores",
        "load_avg": [0.5, 0.25, 0],
        "cpu": "Test CPU",
        "num_cpus": 8,
        "cores": 4,
        "sockets": 1,
        "core_types": [{"cpus": "0-7", "performance_rank": 0}],
        "caches": [{"type": "Unified", "level": 2, "size": 2**19, "num_sharing": 2}],
        "numa_nodes": [{"cpus": "0-7", "memory_bytes": 2**34}],
        "governor": "performance",
        "huge_pages": "unknown",
        "gpu": None,
        "workers": [{"host_threads": n, "affinity": [str(cpu) for cpu in range(n)], **binding} for n in threads],
        "ceilings": [ceilings_at(n) for n in threads if roofs],
    }
    return {"context": context | changes, "benchmarks": rows}
