"""Rows of the schedule and residency suites, with round numbers."""

from synthetic import ceilings_at, changed, timed

SERIAL = {"serial-unoptimised": 1600, "serial-scalar": 400, "serial-vectorised": 320}
# The most threads that each policy can keep busy.
POLICIES = {"static": 2, "dynamic": 3, "guided": 4, "nnz-balanced": 6, "merge": 8}
LINK = {"upload": {"pinned": 50e9, "pageable": 5e9}, "download": {"pinned": 40e9, "pageable": 10e9}}


def in_suite(suite, rows, parameters=None, counters=None):
    extra = {"suite": suite, "parameters": parameters or {}, "counters": counters or {}}
    for row in rows:
        name = "/".join([row["run_name"], *extra["parameters"].values()])
        row |= extra | {"name": row["name"].replace(row["run_name"], name), "run_name": name}
    return rows


def schedule(matrix="a.mtx", threads=(1, 2, 4), **derived):
    cases = [
        changed(timed(name, matrix, us, threads[0]), suite="schedule", baseline=True) for name, us in SERIAL.items()
    ]
    for count in threads:
        for policy, most in POLICIES.items():
            busy = min(count, most)
            fields = {"parallel_speedup": busy, "parallel_efficiency": busy / count, **derived}
            fields |= {"saturation_threads": most} if most < threads[-1] else {}
            counters = {"imbalance_entries": count / busy, "imbalance_time": 1.25 * count / busy}
            cases.append(in_suite("schedule", timed(policy, matrix, 400 / busy, count, **fields), counters=counters))
    return cases


def mode(variant, us, matrix="a.mtx", kernel="cg", threads=2, link_bytes=0, payback=None, **parameters):
    """A job of 10 iterations after 50 ms of reading and 2 of allocation. Transfers take half of an offloaded one."""
    seconds = 10 * us * 1e-6
    parts = {"read": 0.05, "allocation": 0.002, "upload": 0 if variant == "host" else 0.001}
    shares = {"kernel": 0.25, "to_device": 0.3, "to_host": 0.2, "host_vector": 0.25} if link_bytes else {"kernel": 1}
    parts |= {part: share * seconds for part, share in shares.items()}
    counters = {f"{part}_seconds": value for part, value in parts.items()}
    counters |= {"iterations": 10, "total_seconds": sum(parts.values()), "link_bytes": link_bytes}
    rows = timed(variant, matrix, us, threads, kernel, **({"payback_iterations": payback} if payback else {}))
    return in_suite("residency", rows, parameters, counters)


def residency(matrix="a.mtx", kernel="cg", threads=(1, 2), **parameters):
    """Every mode is fastest at the most threads and at team size 256."""
    cases = []
    for count in threads:
        common = {"matrix": matrix, "kernel": kernel, "threads": count, **parameters}
        slower = threads[-1] / count
        cases.append(mode("host", 200 * slower, **common))
        for team, factor in {"tuned": 1.1, "128": 1.5, "256": 1, "512": 1.25}.items():
            cases.append(mode("resident", 100 * factor * slower, payback=11, team_size=team, **common))
            for buffers, us in {"pinned": 150 * factor * slower, "pageable": 400 * factor * slower}.items():
                offload = {"team_size": team, "buffers": buffers, **common}
                cases.append(mode("offload-spmv", us, link_bytes=1e5, **offload))
                cases.append(mode("offload-all", 4 * us, link_bytes=2e6, **offload))
    return cases


def linked_ceilings(threads=(1, 2), gpu=True):
    host = [{"host_bytes_per_second": 4e9 * count} if gpu else {} for count in threads]
    return [ceilings_at(n) | {"link_bytes_per_second": LINK} | own for n, own in zip(threads, host, strict=True)]
