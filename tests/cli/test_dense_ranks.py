"""The split product under the launcher. Rank 0 checks the gathered C against the same reference as one rank does."""

import pytest
from jsonschema import validate

from test_ranks import cases

SPLITS = ("--variant", "one-device|even|weighted|given")


@pytest.mark.parametrize(
    ("ranks", "shares", "even", "given"),
    [(1, "2", None, [67]), (2, "0,1", [34, 33], [0, 67]), (3, "3,0,1", [22, 23, 22], [50, 0, 17])],
)
def test_uneven_weighted_and_empty_shares_all_verify(mpirun, schema, ranks, shares, even, given):
    result = mpirun.result(ranks, "dense", "--gemm", "67x130x45,1x9x9", "--shares", shares, *SPLITS)
    validate(result, schema)
    rows = {(row["matrix"], row["variant"]): row["series"]["rows_by_rank"] for row in cases(result)}
    assert len(rows) == (4 if ranks == 1 else 8)
    assert all(len(own) == ranks and sum(own) == int(size.split("x")[0]) for (size, _), own in rows.items())
    assert rows["67x130x45", "one-device"][0] == 67
    assert rows.get(("67x130x45", "even")) == even
    assert rows["67x130x45", "given"] == given
    # A gain is called measured only if the ranks have devices of their own.
    measured = any(finding["text"].startswith("Measured") for finding in result["context"]["findings"])
    assert measured == (ranks > 1 and not result["context"]["placement"]["shared_devices"])


def test_shares_stream_under_a_cap_and_each_rank_runs_the_other_cases(mpirun):
    options = "--gemm", "67x130x45", "--batch", "2x9x9", "--device-memory", "16K", "--variant", "tuned|overlapped|even"
    rows = {row["kernel"]: row for row in cases(mpirun.result(2, "dense", *options))}
    assert rows.keys() == {"gemm-stream", "gemm-split", "add", "scale", "normalise", "transpose"}
    assert rows["gemm-stream"]["flops"] == 2 * rows["gemm-split"]["flops"]
    assert rows["gemm-split"]["counters"]["link_bytes"] > 8 * (67 * 45 + 2 * 45 * 130 + 67 * 130)
    assert rows["gemm-split"]["counters"]["gather_seconds"] > 0
