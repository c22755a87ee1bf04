import jsonschema
import pytest

POLICIES = ["sequential", "random", "fifo", "resource-aware", "pair-aware"]
TINY = ("coschedule", "--job-sizes", "tiny", "--threads", 1)


def test_every_job_and_policy_verifies_and_is_set_against_the_baselines(sparsemark, backend, schema):
    result = sparsemark.result(*TINY, "--pools", "16, 9", "--shuffles", 4)
    jsonschema.validate(result, schema)
    assert all(row["verified"] for row in result["benchmarks"])
    medians = [row for row in result["benchmarks"] if row["run_type"] == "aggregate"]
    jobs, pools = medians[:9], medians[9:]
    assert {job["kernel"] for job in jobs} == {"alone"}
    assert [(row["matrix"], row["variant"]) for row in pools] == [(f"{n} jobs", p) for n in (9, 16) for p in POLICIES]
    assert [row["repetitions"] for row in pools[:5]] == [3, 4, 4, 4, 4]

    on_gpu = backend in ("cuda", "hip")
    for row in pools:
        counters, series = row["counters"], row["series"]
        kinds = dict(zip(series["span_job"], series["span_kind"], strict=True))
        assert sorted(kinds.values()) == sorted(job % 8 for job in range(int(counters["jobs"])))
        assert row["flops"] == pytest.approx(sum(jobs[int(kind)]["flops"] for kind in kinds.values()))
        assert counters["low_seconds"] <= row["real_time"] / 1e6 <= counters["high_seconds"]
        assert counters["streams"] == (3 if on_gpu and row["variant"] != "sequential" else 1)
        assert max(series["span_stream"]) < counters["streams"]
    sequential, random, *_, last = pools[:5]
    assert last["counters"]["over_sequential"] == pytest.approx(sequential["real_time"] / last["real_time"])
    assert last["counters"]["over_random"] == pytest.approx(random["real_time"] / last["real_time"])
    assert (
        last["counters"]["over_random_low"] <= last["counters"]["over_random"] <= last["counters"]["over_random_high"]
    )

    findings = result["context"]["findings"]
    assert [finding["matrix"] for finding in findings] == ["9 jobs", "16 jobs"]
    assert all(("The lower bound is" if on_gpu else "ran in turn, because") in finding["text"] for finding in findings)
    assert all(len(job["series"].get("slowdown_beside", [])) == (72 if on_gpu else 0) for job in jobs[:8])


def test_the_split_gather_can_take_the_whole_ones_place(sparsemark):
    cases = sparsemark.cases(*TINY, "--pools", 1, "--shuffles", 1, "--gather", "Split", "--variant", "finite|fifo")
    split, whole, pool = cases
    assert (split["variant"], whole["variant"]) == ("finite-volume-split", "finite-volume")
    assert pool["moved_bytes"] == split["moved_bytes"] > whole["moved_bytes"]


SYSTEMS = ("poisson:dim=2,n=90", "elasticity:n=3", "fem:nodes=300,shift=0.01")


def test_a_pool_of_solves_takes_the_matrices_in_turn_and_verifies_each(sparsemark, schema):
    matrices = [word for spec in SYSTEMS for word in ("--matrix", spec)]
    result = sparsemark.result(*TINY, *matrices, "--pools", 7, "--shuffles", 2)
    jsonschema.validate(result, schema)
    assert all(row["verified"] for row in result["benchmarks"])
    medians = [row for row in result["benchmarks"] if row["run_type"] == "aggregate"]
    jobs, pools = medians[:3], medians[3:]
    assert [(job["matrix"], job["variant"]) for job in jobs] == [(spec, "cg-jacobi") for spec in SYSTEMS]
    assert len({job["fingerprint"] for job in jobs}) == 3
    assert [row["variant"] for row in pools] == POLICIES
    for row in pools:
        kinds = dict(zip(row["series"]["span_job"], row["series"]["span_kind"], strict=True))
        assert sorted(kinds.values()) == [0, 0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        (("1 1 2", "1 2 1", "2 2 2"), "symmetric"),
        (("1 1 1", "1 2 -1", "2 1 -1", "2 2 1"), "singular"),
        (("1 1 1", "1 2 -3", "2 1 -3", "2 2 2"), "positive definite"),
    ],
)
def test_a_pool_goes_without_a_matrix_that_cg_cannot_solve_and_says_why(sparsemark, entries, cause):
    unfit = ("--matrix", sparsemark.matrix("unfit.mtx", "2 2", *entries), "--pools", 3, "--variant", "cg|fifo")
    skipped, job, pool = sparsemark.cases(*TINY, *unfit, "--matrix", SYSTEMS[1])
    assert (skipped["matrix"], skipped["status"]) == ("unfit.mtx", "skipped")
    assert cause in skipped["skip_message"]
    assert pool["flops"] == pytest.approx(3 * job["flops"])
    sparsemark("run", *TINY, *unfit, "--no-ceilings", status=2)


@pytest.mark.parametrize(
    ("option", "value", "wanted"),
    [
        ("pools", "16,,32", "a whole number from 1 to 256"),
        ("pools", "1e9", "a whole number from 1 to 256"),
        ("shuffles", "0", "a whole number from 1 to 1000"),
        ("streams", "9", "a whole number from 1 to 8"),
        ("alpha", "nan", "a number from 0 to 1"),
        ("gamma", "1.5", "a number from 0 to 1"),
        ("priorities", "yes", "one of off, on"),
        ("job-sizes", "huge", "one of gpu, cpu, tiny"),
        ("cache", "cold", "does not take it"),
        ("precision", "float", "does not take it"),
    ],
)
def test_a_bad_option_is_refused_at_once(sparsemark, option, value, wanted):
    message = sparsemark.error("run", "coschedule", f"--{option}", value)
    assert f"--{option}" in message
    assert message.endswith(wanted)
