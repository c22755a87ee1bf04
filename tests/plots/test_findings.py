import csv

import pytest

from sparsemark_report.findings import topics
from studies import in_suite, mode
from synthetic import ON_GPU, on_vectors, patterns, solved, timed


def only_verdict(result):
    (topic,) = topics(result)
    (verdict,) = topic.verdicts
    return verdict


def test_a_finding_names_the_best_its_share_its_lead_and_its_limit(result_of):
    result = result_of(timed("csr-row", us=130), timed("tuned"), timed("mkl", us=150), timed("kokkos-kernels", us=400))
    assert only_verdict(result).text == (
        "tuned is fastest: 100 µs per product, 50% of the memory roof. That is 1.50× as fast as the best peer, mkl. "
        "The limit is memory bandwidth."
    )


def test_a_loss_is_called_so(result_of):
    text = only_verdict(result_of(timed("tuned"), timed("mkl", us=50))).text
    assert text.startswith("mkl, a peer, is fastest: 50.0 µs")
    assert "Our best, tuned, is 0.50× as fast." in text


def test_a_difference_inside_the_noise_names_no_winner(result_of, report, result_file):
    cases = timed("tuned"), timed("mkl", us=95), timed("csr-row", us=300)
    text = only_verdict(result_of(*cases)).text
    assert text.startswith("tuned and mkl tie: 100 µs")
    assert "fast" not in text
    assert "| tie: tuned, mkl |" in report("table", result_file(*cases), "--show", "findings").out


def test_tuned_does_not_tie_with_the_variant_that_it_runs(result_of):
    result = result_of(timed("tuned", plan="sliced, 16-bit"), timed("sliced", us=99), timed("mkl", us=200))
    assert only_verdict(result).text.startswith("tuned is fastest")


def test_energy_says_what_it_includes(result_of, report, result_file):
    case = timed("tuned", energy={"joules": 0.0123, "watts": {"gpu": 100, "cpu": 23}})
    assert "That takes 12.3 mJ (GPU board and CPU packages)." in only_verdict(result_of(case)).text
    rows = csv.DictReader(report("table", result_file(case, timed("mkl")), "--format", "csv").out.splitlines())
    assert [(row["joules"], row["energy_parts"]) for row in rows] == [("0.0123", "gpu cpu"), ("", "")]


def test_a_kernels_summary_counts_its_matrices(result_of):
    times = {"a": (100, 400), "b": (100, 200), "c": (1600, 200), "d": (100, 100)}
    cases = [timed("tuned", name, ours) + timed("mkl", name, theirs) for name, (ours, theirs) in times.items()]
    (topic,) = topics(result_of(*cases))
    assert topic.text == (
        "Against the best peer on each of 4 matrices, tuned wins on 2, ties on 1 and loses on 1. It averages 1.00× "
        "(geometric mean; from 0.12× to 4.00×). The limit is memory bandwidth on 3 and memory latency on 1."
    )


def test_a_sweep_is_judged_at_its_most_threads(result_of):
    result = result_of(timed("tuned", us=10, threads=1), timed("tuned", threads=2), timed("mkl", us=60, threads=2))
    assert only_verdict(result).best.variant == "mkl"


HUB = {"matrices": patterns("a.mtx", lengths=[(1, 2, 999), (4097, 8192, 1)]), **ON_GPU}
# A launch takes 2 µs, the memory gives 20 GB/s, the last cache holds 1 MiB, and a case moves 1 MB.
LIMITS = [
    ("memory bandwidth", timed("tuned"), {}),
    ("memory latency", timed("tuned", us=500), {}),
    ("L2 cache bandwidth", timed("tuned", us=20, memory_level="L2", roof_share=0.6), {}),
    ("L2 cache latency", timed("tuned", memory_level="L2", roof_share=0.1, working_set_bytes=1e5), {}),
    ("memory bandwidth", timed("tuned", memory_level="L2", roof_share=0.1, working_set_bytes=1e6), {}),
    ("launch latency", on_vectors("tuned", 64, 3, "axpy", roof_share=0.01, flops=128), {}),
    ("launch latency", solved("tuned", us=400, iterations=50), {}),
    ("memory bandwidth", timed("tuned", us=4, roof_share=0.9), {}),
    ("imbalance", in_suite("schedule", timed("static"), counters={"imbalance_time": 1.9}), {}),
    ("memory bandwidth", in_suite("schedule", timed("static"), counters={"imbalance_time": 1.1}), {}),
    ("imbalance", timed("csr-row", us=500), HUB),
    ("memory latency", timed("csr-merge", us=500), HUB),
    ("arithmetic", timed("tuned", kernel="gemm", flops=8e6, compute_share=0.8), {}),
    ("arithmetic", timed("tuned", kernel="gemm", flops=8e6, roof_share=None), {}),
    ("unknown", timed("tuned", roof_share=None), {"roofs": False}),
]


@pytest.mark.parametrize(("expected", "case", "options"), LIMITS, ids=[name for name, _, _ in LIMITS])
def test_the_limit(expected, case, options, result_of):
    assert only_verdict(result_of(case, **options)).limit.name == expected


def test_an_offloaded_mode_is_limited_by_the_link(result_of):
    offload = mode("offload-all", 400, link_bytes=1e6)
    for row in offload:
        row["counters"] = row["counters"] | {"kernel_seconds": 0}
    assert only_verdict(result_of(offload)).limit.name == "the link"
    text = only_verdict(result_of(offload, mode("resident", 100))).text
    assert text.endswith("For offload-all it is the link (transfers take 67% of the time).")


def test_findings_as_a_table(report, result_file):
    path = result_file(timed("tuned", "=1+1"), timed("mkl", "=1+1", us=150))
    (row,) = csv.DictReader(report("table", path, "--show", "findings", "--format", "csv").out.splitlines())
    assert (row["Input"], row["Fastest"], row["Limit"]) == ("'=1+1", "tuned", "memory bandwidth")
    assert [float(row[name]) for name in ("Time", "Of roof", "Our best over it")] == pytest.approx([1e-4, 0.5, 1.5])
    assert "| =1+1 | tuned | 100 µs | 50% | mkl | 1.50× |" in report("table", path, "--show", "findings").out
