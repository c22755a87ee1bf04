import json

import pytest
from jsonschema import validate

SIZE = "67x130x45"


def by_variant(rows, kernel):
    return {row["variant"]: row for row in rows if row["kernel"] == kernel}


def medians(result):
    return [row for row in result["benchmarks"] if row["run_type"] == "aggregate" or not row["verified"]]


@pytest.mark.parametrize(("precision", "width"), [("double", 8), ("float", 4)])
def test_every_case_verifies_on_odd_sizes(sparsemark, schema, precision, width):
    result = sparsemark.result("dense", "--gemm", SIZE, "--batch", "5x33x70", "--precision", precision)
    validate(result, schema)
    rows = medians(result)
    assert all(row["verified"] for row in rows)
    products = by_variant(rows, "gemm")
    assert list(products) == sparsemark.variants("dense")
    assert {"naive", "tiled-8", "tiled-16", "tiled-32", "tuned"} <= products.keys()
    assert products["tuned"]["flops"] == 2 * 67 * 130 * 45
    assert products["tuned"]["moved_bytes"] == width * (67 * 45 + 45 * 130 + 67 * 130)
    moved = {row["kernel"]: row["moved_bytes"] / (width * 5 * 33 * 70) for row in rows if row["matrix"] == "5 of 33x70"}
    assert moved == {"add": 3, "scale": 2, "normalise": 3, "transpose": 2}

    serial = by_variant(rows, "gemm-stream")["serial"]["counters"]
    assert 0 < serial["device_bytes"] <= products["tuned"]["moved_bytes"] / 4
    assert all(serial[f"{part}_seconds"] > 0 for part in ("staging", "to_device", "kernel", "to_host"))
    assert result["context"]["findings"][-1]["text"].startswith("A model")


@pytest.mark.parametrize(("cap", "allowed"), [("20KiB", 20480), (" 20 kb", 20000), ("0.02M", 20971), ("2e4", 20000)])
def test_a_cap_on_device_memory_skips_what_cannot_stream_and_cuts_the_rest(sparsemark, cap, allowed):
    options = "--gemm", SIZE, "--batch", "9x99x9", "--variant", "tuned|overlapped|one-device"
    rows = sparsemark.cases("dense", *options, "--device-memory", cap)
    assert all("--device-memory allows" in row["skip_message"] for row in rows if row["variant"] == "tuned")
    streamed = by_variant(rows, "gemm-stream")["overlapped"]
    assert streamed["counters"]["device_bytes"] <= streamed["counters"]["allowed_bytes"] == allowed
    assert streamed["plan"].endswith("with B cut")
    assert by_variant(rows, "gemm-split")["one-device"]["counters"]["link_bytes"] == streamed["counters"]["link_bytes"]
    assert by_variant(rows, "gemm-stream")["overlapped-pinned"]["verified"]


def test_a_product_past_the_hosts_memory_is_skipped_at_once(sparsemark):
    rows = sparsemark.cases("dense", "--gemm", "2147483647", "--batch", "2147483647x2147483647x2147483647", status=2)
    assert all("of the host's memory" in row["skip_message"] for row in rows)


def test_a_wrong_product_has_no_time_and_fails_the_run(sparsemark):
    rows = sparsemark.cases("dense", "--gemm", SIZE, "--variant", "tuned|drops", program="sparsemark_faulty", status=1)
    assert {row["variant"]: row["status"] for row in rows} == {"tuned": "ok", "drops-a-term": "wrong"}


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--gemm", "64x64", "give N or MxNxK"),
        ("--gemm", "64,,3", "size '' is not a whole number from 1 to 2147483647"),
        ("--gemm", "8x0x8", "size '0' is not"),
        ("--gemm", "3000000000", "size '3000000000' is not"),
        ("--batch", "64", "give COUNTxROWSxCOLS"),
        ("--device-memory", "lots", "give a size such as"),
        ("--device-memory", "2 GBit", "give a size such as"),
        ("--device-memory", "512", "a bare number is in bytes"),
        ("--shares", "0", "some weight must be above 0"),
        ("--shares", "1,nan", "give a weight from 0"),
        ("--shares", "1,2", "one weight for each rank, here 1, not 2"),
    ],
)
def test_bad_options_are_refused(sparsemark, option, value, cause):
    message = sparsemark.error("run", "dense", option, value)
    assert option in message
    assert cause in message


def test_a_product_is_held_against_the_compute_roof_of_its_precision(sparsemark, tmp_path):
    options = "--gemm", "384", "--variant", "tuned", "--precision", "float", "--repetitions", 1
    table = sparsemark("run", "dense", *options, "--out", "result.json").stdout
    result = json.loads((tmp_path / "result.json").read_text())
    (tuned,) = medians(result)
    roof = result["context"]["ceilings"][0]["float_flops_per_second"]
    assert tuned["compute_share"] == pytest.approx(tuned["flops_per_second"] / roof)
    assert "GFLOP/s in float" in table
