"""The measurements in docs/coschedule.md, from results/studies/."""

from itertools import combinations_with_replacement, product

from sparsemark_report.model import Measured
from sparsemark_report.tables import percent
from sparsemark_report.text import duration_text, ratio_text, three_digits

from . import Results, Rows, Tables, Values, giga, span

REFERENCE = "h200-cuda-study-coschedule"


def gain_over(baseline: str, pool: Measured) -> str:
    gain, low, high = (pool.counters.get(f"over_{baseline}{end}") for end in ("", "_low", "_high"))
    return f"{gain:.2f}× ({low:.2f}–{high:.2f})" if gain else ""


def makespans(results: Results) -> Rows:
    published = {16: "1.89×", 24: "1.78×", 32: "1.24×"}
    policies = ("random", "fifo", "resource-aware", "pair-aware")
    over_random = ("`resource-aware` over `random`", "The same, as published")
    rows = [["Jobs", "`sequential`", *(f"`{name}`" for name in policies), "The bound", *over_random]]
    for pool in results.of(REFERENCE, "pool"):
        jobs, bound = int(pool["random"].counters["jobs"]), pool["random"].counters["lower_bound_seconds"]
        gains, in_turn = (gain_over("sequential", pool[name]) for name in policies), pool["sequential"].seconds
        beside = gain_over("random", pool["resource-aware"]), published[jobs]
        rows.append([str(jobs), duration_text(in_turn), *gains, ratio_text(in_turn / bound), *beside])
    return rows


def pair_throughput(one: Measured, other: Measured) -> float:
    """The sum of the two jobs' shares of their own speeds, at the best launch sizes."""
    count = len(one.series["launch_size"])

    def speed(job: Measured, size: int, beside: Measured, its_size: int) -> float:
        slowdowns = job.series["slowdown_beside"]
        return 1 / slowdowns[size * len(slowdowns) // count + count * int(beside.counters["kind"]) + its_size]

    return max(speed(one, a, other, b) + speed(other, b, one, a) for a, b in product(range(count), repeat=2))


def jobs(results: Results) -> Rows:
    (alone,) = results.of(REFERENCE, "alone")
    rows = [["Job alone", "Time", "Compute", "Memory", "Occupancy", "Class", "Throughput beside `finite-volume`"]]
    for name, job in alone.items():
        uses = (percent(job.counters[resource]) for resource in ("compute", "memory", "occupancy"))
        beside = ratio_text(pair_throughput(alone["finite-volume"], job)) if "slowdown_beside" in job.series else ""
        rows.append([f"`{name}`", duration_text(job.seconds), *uses, job.plan, beside])
    return rows


def options(results: Results) -> Rows:
    policies = ("random", "resource-aware", "pair-aware")
    rows = [["16 jobs, over `sequential`", *(f"`{name}`" for name in policies)]]
    for label, suffix in {
        "the defaults": "",
        "`--streams 6`": "-6-streams",
        "`--priorities off`": "-no-priorities",
    }.items():
        smallest = results.of(REFERENCE + suffix, "pool")[0]
        rows.append([label, *(gain_over("sequential", smallest[name]) for name in policies)])
    return rows


def values(results: Results) -> Values:
    (alone,), pools = results.of(REFERENCE, "alone"), results.of(REFERENCE, "pool")
    pooled = [job for job in alone.values() if "slowdown_beside" in job.series]
    streaming = [job for job in pooled if job.plan == "memory-bound"]
    share = sum(job.seconds for job in streaming) / sum(job.seconds for job in pooled)
    ceilings = pools[0]["sequential"].counters
    (solves,) = results.of("h200-cuda-study-pool", "pool")
    return {
        "solves-in-turn": duration_text(solves["sequential"].seconds),
        "solves-at-once": duration_text(solves["pair-aware"].seconds),
        "solves-gain": ratio_text(solves["pair-aware"].counters["over_sequential"]),
        "longest-solve": duration_text(solves["pair-aware"].counters["lower_bound_seconds"]),
        "pool-gain": span((pool["pair-aware"].counters["over_sequential"] for pool in pools), ratio_text),
        "pool-roof": giga(ceilings["roof_bytes_per_second"]),
        "pool-peak": three_digits(ceilings["peak_flops_per_second"] / 1e12),
        "streaming-share": percent(share),
        "streaming-bound": ratio_text(1 / share),
        "streaming-pairs": ratio_text(
            max(pair_throughput(*two) for two in combinations_with_replacement(streaming, 2))
        ),
    }


TABLES: Tables = {"makespans": makespans, "jobs-alone": jobs, "pool-options": options}
