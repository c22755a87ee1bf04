"""Runs under Open MPI's launcher, on this machine alone."""

import json

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from jsonschema import validate

SHORT = ("--no-ceilings", "--repetitions", 1)
FAULTY = {"program": "sparsemark_faulty"}


def cases(result):
    return [row for row in result["benchmarks"] if row["matrix"] and row["run_type"] == "aggregate"]


def named(specs):
    return [word for spec in specs for word in ("--matrix", spec)]


def write_arrow(folder):
    """Positive definite, with scattered entries and one full row, so that equal entries are far from equal rows."""
    random = np.random.default_rng(8)
    a = random.normal(size=(60, 60)) * (random.random((60, 60)) < 0.02)
    a[0] = 0.05  # A heavy row would stand out of the spectrum, and make CG's course depend on rounding.
    a += a.T
    a += np.diag(np.abs(a).sum(axis=1) * random.uniform(1.01, 2, 60))
    scipy.io.mmwrite(folder / "arrow.mtx", scipy.sparse.coo_matrix(a), precision=17)
    return a


@pytest.mark.parametrize("buffers", ["as found", "staged"])
def test_one_two_and_three_ranks_give_the_answer_of_one_process(mpirun, sparsemark, tmp_path, schema, buffers):
    write_arrow(tmp_path)
    two_rows = sparsemark.matrix("two.mtx", "2 2", "1 1 4", "1 2 1", "2 1 1", "2 2 3")
    circuit = "circuit:n=3000,hubs=0"  # Hubs are heavy rows.
    specs = ["arrow.mtx", two_rows, "banded:n=2", "stencil:points=27,n=13", circuit, "rmat:scale=9"]
    staged = buffers == "staged"
    options = ("--variant", "tuned|^single") if staged else ()
    env = {"SPARSEMARK_DEVICE_BUFFERS": "0"} if staged else {}
    result = mpirun.result(3, "distributed", *named(specs), "--scaling", "strong", *options, env=env)
    validate(result["context"], {"$defs": schema["$defs"], "$ref": "#/$defs/context"})
    placement = result["context"]["placement"]
    assert [(rank["node"], rank["local_rank"]) for rank in placement["ranks"]] == [(0, 0), (0, 1), (0, 2)]
    assert placement["shared_devices"] == (placement["devices"] < 3)
    assert placement["buffers"] == "staged" or not staged

    alone = sparsemark.result("distributed", *named(specs))
    assert "placement" not in alone["context"]
    answers = {(row["matrix"], row["kernel"]): row["counters"]["answer"] for row in cases(alone)}
    prints = {spec: sparsemark.json("inspect", spec)["fingerprint"] for spec in specs}
    seen = {}
    for row in cases(result):
        assert row["counters"]["answer"] == pytest.approx(answers[row["matrix"], row["kernel"]], rel=1e-7, abs=1e-13)
        assert row["fingerprint"] == prints[row["matrix"]]
        seen[row["matrix"], row["kernel"], row["variant"], int(row["parameters"]["ranks"])] = row
    ours = [("spmv", "tuned"), ("cg", "tuned"), ("cg", "single-reduction")]
    assert seen.keys() >= {(spec, *case, ranks) for spec in specs[:-1] for case in ours for ranks in (1, 2, 3)}
    if "petsc" in result["context"]["peers"] and result["context"]["settings"]["threads"] == [1] and not staged:
        assert seen["arrow.mtx", "cg", "tuned", 3]["best_peer"].startswith("petsc")

    split = {spec: seen[spec, "spmv", "tuned", 3] for spec in specs}
    assert split[two_rows]["counters"]["fewest_rows"] == split["banded:n=2"]["counters"]["fewest_rows"] == 0
    graph = split["rmat:scale=9"]
    assert graph["counters"]["most_entries"] < 0.36 * graph["entries"] and graph["counters"]["fewest_rows"] < 512 / 6
    assert split["stencil:points=27,n=13"]["counters"]["halo_values"] == pytest.approx(2 * 13**2, abs=30)
    refusals = {row.get("skip_message") for row in result["benchmarks"] if row["matrix"] == "rmat:scale=9"}
    assert "CG needs a symmetric positive definite matrix, but it is not symmetric" in refusals


def test_memory_falls_with_the_ranks_and_weak_scaling_keeps_a_ranks_part(mpirun):
    result = mpirun.result(3, "distributed", "--matrix", "banded:n=6e5", "--ranks", "1,all", "--variant", "^single")
    one, three, weak = cases(result)
    assert (weak["matrix"], weak["parameters"]) == ("banded:n=200000", {"ranks": "1", "weak_of": "banded:n=6e5"})
    if "peak_host_bytes" not in one["counters"] or result["context"]["gpu"]:
        pytest.skip("the host's peak memory is not known here, or is mostly the GPU driver's")
    assert three["counters"]["peak_host_bytes"] < 0.42 * one["counters"]["peak_host_bytes"]


def test_the_model_follows_its_formula_unless_ranks_share_a_device(mpirun):
    result = mpirun.result(2, "distributed", "--matrix", "banded:n=2e4", "--ranks", 2, "--variant", "tuned|ring|sum")
    _, cg = cases(result)
    series = cg["series"]
    assert [series[f"model_{name}"][-1] for name in ("ranks", "halo_values", "neighbours")] == [1024, 6, 2]
    if result["context"]["placement"]["shared_devices"]:
        assert "model_seconds" not in series
        return
    probes = {(row["kernel"], row["size"]): row["real_time"] / 1e6 for row in result["benchmarks"] if "size" in row}
    messages = 2 * probes["exchange", 1] + 6 * probes["exchange", 65536] / 65536 + 2 * 10 * probes["reduction", 1]
    assert series["model_seconds"][-1] == pytest.approx(cg["counters"]["compute_seconds"] * 2 / 1024 + messages)
    assert "A model, not a measurement" in result["context"]["findings"][0]["text"]


@pytest.mark.parametrize(
    ("ranks", "options"), [(1, ()), (2, ("--preconditioner", "jacobi")), (3, ("--reorder", "rcm"))]
)
def test_a_solve_is_numpys(mpirun, sparsemark, tmp_path, ranks, options):
    a, b = write_arrow(tmp_path), np.random.default_rng(2).normal(size=60)
    np.savetxt(tmp_path / "b.txt", b)
    arguments = ("solve", "arrow.mtx", "--rhs", "b.txt", "--tol", "1e-11", *options)
    found = json.loads(mpirun(ranks, *arguments, "--solution", "x.mtx", "--json").stdout)
    x = scipy.io.mmread(tmp_path / "x.mtx").ravel()
    assert x == pytest.approx(np.linalg.solve(a, b), abs=1e-9)
    assert found["relative_residual"] == pytest.approx(np.linalg.norm(b - a @ x) / np.linalg.norm(b), abs=1e-14)
    assert found["iterations"] == pytest.approx(sparsemark.json(*arguments)["iterations"], abs=2)
    assert found.get("ranks", 1) == ranks


def test_the_safe_criterion_holds_across_ranks(mpirun, sparsemark, tmp_path):
    sparsemark.matrix("a.mtx", "3 3", "1 1 1e30", "1 2 -1", "2 1 -1", "2 2 2", "2 3 -1", "3 2 -1", "3 3 2")
    (tmp_path / "b.txt").write_text("1e30\n0\n4\n")
    mpirun(3, "solve", "a.mtx", "--rhs", "b.txt", "--solution", "x.mtx")
    assert scipy.io.mmread(tmp_path / "x.mtx").ravel() == pytest.approx([1, 2, 3])


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_launcher_that_states_only_the_rank_is_recognised(mpirun, ranks):
    as_pals = ("sh", "-c", 'PALS_RANKID=$OMPI_COMM_WORLD_RANK exec env -u OMPI_COMM_WORLD_SIZE "$@"', "sh")
    assert json.loads(mpirun(ranks, "solve", "banded:n=99", "--json", through=as_pals).stdout).get("ranks", 1) == ranks
    result = mpirun.result(ranks, "spmv" if ranks == 1 else "distributed", "--matrix", "banded:n=99", through=as_pals)
    assert result["context"].get("ranks", 1) == ranks


def test_a_solve_with_an_empty_rank_and_one_that_does_not_converge(mpirun, tmp_path):
    mpirun(3, "solve", "banded:n=2", "--preconditioner", "jacobi", "--solution", "x.mtx")
    assert scipy.io.mmread(tmp_path / "x.mtx").ravel() == pytest.approx([1, 1], rel=1e-5)
    assert "iteration limit" in mpirun.message(2, "solve", "stencil:n=9", "--max-iterations", 2, status=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run spmv", "the spmv suite runs on one rank"),
        ("run distributed --ranks 1,3", "counts from 1 to the 2 that the job has"),
        ("run distributed --out bad.mtx", "bad.mtx: the file exists"),
        ("solve bad.mtx", "bad.mtx:3:"),
    ],
)
def test_bad_input_gets_one_message(mpirun, sparsemark, arguments, cause):
    sparsemark.matrix("bad.mtx", "2 2", "1 1 x")
    assert cause in mpirun.message(2, *arguments.split(), status=2)


def test_what_goes_wrong_on_one_rank_fails_its_case_alone(mpirun):
    variants = ("--variant", "wrong-on-one|throws-on-one|^single")
    rows = mpirun.result(3, "distributed", "--matrix", "banded:n=99", "--ranks", 2, *variants, status=1, **FAULTY)
    outcomes = {row["variant"]: row.get("error_message", "") for row in rows["benchmarks"]}
    assert outcomes["wrong-on-one"].startswith("wrong result: on rank 1, element 1 is 0")
    assert (outcomes["throws-on-one"], outcomes["single-reduction"]) == ("rank 1: out of luck", "")


def test_ranks_that_leave_another_waiting_end_the_job_with_one_message(mpirun):
    arguments = ("run", "distributed", "--matrix", "banded:n=99", "--ranks", "all", "--variant", "deserts", *SHORT)
    assert mpirun.message(3, *arguments, status=1, **FAULTY) in ("rank 1: out of luck", "rank 2: out of luck")


def test_a_job_that_lost_a_rank_resumes_on_as_many(mpirun):
    specs = ["banded:n=12", "banded:n=13"]
    arguments = ("run", "distributed", *named(specs), "--ranks", 2, "--variant", "dies", *SHORT, "--threads", 1)
    arguments += ("--out", "out.json", "--resume")
    mpirun(2, *arguments, status=128 + 9, **FAULTY)
    assert "`ranks` was 2 and is now 3" in mpirun.message(3, *arguments, status=2, **FAULTY)
    done = mpirun(2, *arguments, env={"FAULTY_SPARES_THE_RUN": "1"}, **FAULTY)
    assert "n=12" not in done.stderr
    assert [row["matrix"] for row in cases(mpirun.written())] == specs


def test_the_roofs_are_those_of_all_ranks_at_once(mpirun):
    result = mpirun.result(2, "ceilings")
    reads = [row for row in result["benchmarks"] if row["variant"] == "read"]
    assert all(row["moved_bytes"] == pytest.approx(row["size"], abs=16) for row in reads)
    assert reads[0]["size"] == 2 * (2**21 if result["context"]["gpu"] else 2**17)
    assert result["context"]["ceilings"][0]["roofs"][-1]["level"] == "memory"
