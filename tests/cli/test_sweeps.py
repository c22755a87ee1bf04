import contextlib
import json
import random
import subprocess
import time

import scipy.io

SMALL = "banded:n=1000,width=3"


def outcomes(result):
    return sorted((row["name"], row["status"], row.get("fingerprint")) for row in result["benchmarks"])


def test_a_sweep_killed_at_random_points_ends_with_the_same_cases(sparsemark, tmp_path, data):
    sweep = ["spmv", "--matrix", data / "suitesparse", "--variant", "tuned|csr-merge"]
    run = ["run", *sweep, "--no-ceilings", "--repetitions", "1", "--out", "killed.json", "--resume"]
    chance = random.Random(1)
    for _ in range(6):
        with sparsemark.start(*run, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            for _ in range(chance.randrange(5)):
                process.stderr.readline()
            time.sleep(chance.random() * 0.03)
            process.kill()
        with contextlib.suppress(FileNotFoundError):
            assert not json.loads((tmp_path / "killed.json").read_text())["context"]["complete"]
    sparsemark(*run)
    assert outcomes(json.loads((tmp_path / "killed.json").read_text())) == outcomes(sparsemark.result(*sweep))


def test_shards_split_a_sweep_and_the_report_joins_them(sparsemark, tmp_path):
    sweep = [
        "spmv",
        "--variant",
        "tuned",
        *(word for n in range(20, 25) for word in ("--matrix", f"banded:n={n},width=1")),
    ]
    shards = [sparsemark.result(*sweep, "--shard", f"{k}/3") for k in (1, 2, 3)]
    assert sorted(row for shard in shards for row in outcomes(shard)) == outcomes(sparsemark.result(*sweep))
    sparsemark("html", *(f"result-{k}.json" for k in (1, 2, 3)), "--out", "report", program="sparsemark-report")
    assert [path.name for path in (tmp_path / "report").glob("*bandwidth.png")] == ["bandwidth.png"]
    assert all(f"banded:n={n},width=1" in (tmp_path / "report/index.html").read_text() for n in range(20, 25))
    assert "K from 1 to N" in sparsemark.error("run", "--shard", "0/3")


def test_our_variants_verify_on_64_bit_offsets(sparsemark):
    cases = sparsemark.cases("spmv", "cg", "--matrix", SMALL, env={"SPARSEMARK_WIDE_OFFSETS": "1"})
    assert all(case["status"] == ("skipped" if case["peer"] else "ok") for case in cases)
    assert cases[0]["effective_bytes"] == cases[0]["moved_bytes"] == 12 * 6988 + 8 * 1001 + 16 * 1000


def test_inspect_foretells_what_tuned_picks(sparsemark):
    for spec in [SMALL, "banded:n=5,width=1", "banded:n=600,width=200", "rmat:scale=12,degree=20"]:
        (case,) = sparsemark.cases("spmv", "--matrix", spec, "--variant", "tuned")
        assert case["plan"].split(",")[0] == sparsemark.json("inspect", spec)["tuned"]


def test_convert_writes_what_scipy_reads(sparsemark, tmp_path, data):
    sparsemark("convert", data / "rutherford-boeing/west0479.rb", "west.mtx")
    difference = scipy.io.mmread(tmp_path / "west.mtx") - scipy.io.mmread(data / "suitesparse/west0479.mtx.gz")
    assert abs(difference).max() == 0
    assert "--overwrite" in sparsemark.error("convert", SMALL, "west.mtx")
