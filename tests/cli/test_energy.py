"""The counter here is a file in RAPL's layout, which a thread keeps rising at a known power."""

import threading
import time

import jsonschema
import pytest

WATTS = 80
SMALL = ("--matrix", "stencil:points=5,n=30,shift=0.1")


@pytest.fixture
def counting(tmp_path):
    zone = tmp_path / "powercap" / "intel-rapl:0"
    zone.mkdir(parents=True)
    (zone / "name").write_text("package-0\n")
    (zone / "max_energy_range_uj").write_text("262143328850\n")
    start, done = time.monotonic(), threading.Event()

    def update():
        (zone / "next").write_text(f"{WATTS * 1e6 * (time.monotonic() - start):.0f}\n")
        (zone / "next").replace(zone / "energy_uj")

    def count():
        while not done.wait(0.005):
            update()

    update()
    thread = threading.Thread(target=count)
    thread.start()
    yield {"SPARSEMARK_POWERCAP": str(zone.parent), "SPARSEMARK_ENERGY": ""}
    done.set()
    thread.join()


def medians(result):
    return [row for row in result["benchmarks"] if row["run_type"] == "aggregate"]


def test_tuned_our_fastest_and_the_fastest_peer_get_their_energy(sparsemark, counting, schema):
    result = sparsemark.result("spmv", *SMALL, "--threads", 1, env=counting)
    jsonschema.validate(result, schema)
    rows = sorted(medians(result), key=lambda row: row["real_time"])
    best = {row["peer"]: row["variant"] for row in reversed(rows)}
    assert {row["variant"] for row in rows if "energy" in row} == {"tuned", *best.values()}
    for energy in (row["energy"] for row in rows if "energy" in row):
        assert energy["watts"]["cpu"] == pytest.approx(WATTS, rel=0.5)


def test_a_solve_has_its_energy_in_the_table_and_a_dot_has_none(sparsemark, counting):
    options = ("--kernel", "time-to-solution|dot", "--variant", "^tuned$", "--processes", 2, "--no-ceilings")
    table = sparsemark("run", "solve", "vector", *SMALL, *options, "--repetitions", 1, env=counting).stdout
    (line,) = [line for line in table.splitlines() if line.endswith("J")]
    assert line in table.partition("time-to-solution")[2]
    assert "cpu." in table.partition("Energy is all that these parts drew")[2]


@pytest.mark.parametrize(("options", "count"), [("--energy all", 3), ("--energy none", 0), ("--cache cold", 0)])
def test_the_cases_that_get_energy_can_be_chosen(options, count, sparsemark, counting):
    result = sparsemark.result("spmv", *SMALL, "--variant", "^csr-", *options.split(), env=counting)
    assert sum("energy" in row for row in medians(result)) == count


def test_nothing_is_estimated_for_a_processor_with_no_counter(sparsemark, tmp_path):
    none = {"SPARSEMARK_POWERCAP": str(tmp_path)}
    result = sparsemark.result("spmv", *SMALL, "--variant", "tuned", "--energy", "all", env=none)
    (row,) = medians(result)
    assert row.get("energy", {}).get("watts", {}).keys() <= ({"gpu"} if result["context"]["gpu"] else set())
