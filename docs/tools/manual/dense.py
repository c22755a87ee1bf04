"""The measurements in docs/dense.md, from results/studies/."""

from sparsemark_report.model import TUNED, Measured
from sparsemark_report.tables import percent
from sparsemark_report.text import ratio_text, three_digits

from . import Contest, Results, Rows, Tables, Values, giga, mean, ratios

STUDY = "h200-cuda-study-dense"


def milliseconds(case: Measured, counter: str) -> str:
    return three_digits(1e3 * case.counters[counter])


def side_of(product: Measured) -> int:
    return int(product.counters["m"])


def products(results: Results) -> Rows:
    contests = sorted(results.of(STUDY, "gemm"), key=lambda contest: side_of(contest[TUNED]))
    rows = [["Size", *(f"`{name}`" for name in contests[0]), "`tuned` over cuBLAS"]]
    for contest in contests:
        rates = (f"{case.flops_per_second / 1e12:.1f}" for case in contest.values())
        rows.append([f"{side_of(contest[TUNED])}²", *rates, mean(ratios([contest], "cublas"))])
    return rows


def largest(results: Results, kernel: str) -> Contest:
    return max(results.of(STUDY, kernel), key=lambda contest: max(map(side_of, contest.values())))


def streamed(results: Results) -> Rows:
    steps = largest(results, "gemm-stream")
    rows = [["Host memory", "Staging", "Upload", "Compute", "Download", "Serial", "Overlapped", "Hidden share"]]
    for label, suffix in {"pinned": "-pinned", "ordinary": ""}.items():
        serial, overlapped = steps[f"serial{suffix}"], steps[f"overlapped{suffix}"]
        parts = (milliseconds(serial, f"{part}_seconds") for part in ("staging", "to_device", "kernel", "to_host"))
        wholes = (three_digits(1e3 * case.seconds) for case in (serial, overlapped))
        rows.append([label, *parts, *wholes, percent(overlapped.counters["hidden_share"])])
    return rows


def split(results: Results) -> Rows:
    published = {1024: "a loss expected", 4096: "1.45×", 8192: "1.80×"}
    models = ["Two, modelled, with the gather", "Two, modelled, C left in place"]
    rows = [["Size", "One device: upload, compute, download, ms", *models, "Published, on two mid-range GPUs"]]
    pairs = [(one["one-device"], one["half-share"]) for one in results.of(STUDY, "gemm-split", "gemm-half")]
    for whole, half in sorted(pairs, key=lambda pair: pair[0].flops):
        parts = ", ".join(milliseconds(whole, f"{part}_seconds") for part in ("to_device", "kernel", "to_host"))
        gains = (ratio_text(half.counters[name]) for name in ("modelled_gain", "modelled_gain_in_place"))
        rows.append([f"{side_of(whole)}²", parts, *gains, published.get(side_of(whole), "")])
    return rows


def arrays(results: Results) -> Rows:
    kernels = ("add", "scale", "normalise", "transpose")
    (batch,) = zip(*(results.of(STUDY, kernel) for kernel in kernels), strict=True)
    shares = (percent(contest[TUNED].roof_share) for contest in batch)
    heading = ["On the H200", *(f"`{kernel}`" for kernel in kernels)]
    return [heading, [f"Of the memory roof, on {batch[0][TUNED].input.matrix}", *shares]]


def values(results: Results) -> Values:
    staged, half = largest(results, "gemm-stream")["serial"].counters, largest(results, "gemm-half")["half-share"]
    return {
        "dense-over-cublas": mean(ratios([largest(results, "gemm")], "cublas")),
        "float-peak": three_digits((results.ceilings(STUDY).flops_per_second or 0) / 1e12),
        "staging-rate": giga(staged["link_bytes"] / staged["staging_seconds"]),
        "gather-rate": giga(4 * side_of(half) ** 2 / 2 / half.counters["copy_seconds"]),  # Half of C, in floats.
    }


TABLES: Tables = {
    "dense-products": products,
    "dense-arrays": arrays,
    "dense-streamed": streamed,
    "dense-split": split,
}
