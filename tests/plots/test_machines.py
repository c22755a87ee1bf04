import csv
import html
import math
import random
import re

import pytest
from scipy import stats

from sparsemark_report.machines import ONE_PRODUCT, reference_machines
from synthetic import ON_GPU, ceilings_at, changed, sampled, solved_from_scratch, timed

# The CPU's memory gives 20 GB/s.
FAST_MEMORY = ceilings_at(2) | {
    "roofs": [{"level": "memory", "capacity_bytes": None, "bytes_per_second": 200e9, "kernel": "read"}]
}
GPU = {**ON_GPU, "label": "big", "ceilings": [FAST_MEMORY]}


def of_size(entries, us, make=timed, **derived):
    return changed(make("tuned", f"m{entries}", us, **derived), entries=entries)


@pytest.fixture
def files(result_file):
    return lambda cpu, gpu: (result_file(*cpu, label="small"), result_file(*gpu, name="gpu.json", **GPU))


@pytest.fixture
def table(report):
    def rows(*paths):
        return list(csv.DictReader(report("table", *paths, "--show", "machines", "--format", "csv").out.splitlines()))

    return rows


@pytest.fixture
def opening(report, tmp_path, only_svg):
    """The findings with which the page opens."""

    def findings(*paths):
        report("html", *paths, "--out", tmp_path / "out")
        first = (tmp_path / "out/index.html").read_text(encoding="utf-8").partition("</section>")[0]
        return [html.unescape(re.sub("<.*?>", "", item)) for item in re.findall("<li[ >].*", first)]

    return findings


def test_the_speedup_is_split_into_bandwidth_and_the_rest(files, table):
    cpu = [timed("tuned", "a", 9000), timed("mkl", "a", 4000), timed("tuned", "b", 1000), timed("tuned", "only here")]
    mean, a, b = table(*files(cpu, [timed("tuned", "a"), timed("tuned", "b")]))
    assert [mean[name] for name in ("Input", "Machine", "Against", "Faster")] == ["mean of 2", "big", "small", "big"]
    for row, speedup in ((mean, 20), (a, 40), (b, 10)):
        figures = [float(row[name]) for name in ("Speed-up", "Bandwidth ratio", "Beyond bandwidth")]
        assert figures == pytest.approx([speedup, 10, speedup / 10])


def test_random_machines_against_scipy_and_in_either_order(files, table):
    draw = random.Random(2).uniform
    for _ in range(5):
        times = [[draw(10, 5000) for _ in range(6)] for _ in range(2)]
        cpu, gpu = files(*([of_size(10**place, us) for place, us in enumerate(own)] for own in times))
        forward, backward = table(cpu, gpu)[0], table(gpu, cpu)[0]
        assert float(forward["Speed-up"]) == pytest.approx(stats.gmean(times[0]) / stats.gmean(times[1]))
        assert float(backward["Speed-up"]) == pytest.approx(1 / float(forward["Speed-up"]))
        assert all(forward[name] == backward[name] for name in ("Faster", "GPU overtakes at"))


@pytest.mark.parametrize(
    ("speedups", "expected"),
    [
        ((0.1, 0.25, 4), "about 32k entries"),
        ((3, 0.5, 8), "about 18k entries"),
        ((0.2, 0.5, 1.05), "not up to 100k entries"),
        ((2, 3, 4), "1k entries or fewer"),
        ((0.1, 4, 0.5), "not up to 100k entries"),
    ],
)
def test_the_gpu_overtakes_where_it_is_ahead_for_good(speedups, expected, files, table):
    sizes = (1000, 10_000, 100_000)
    cpu = [of_size(size, 100 * speedup) for size, speedup in zip(sizes, speedups, strict=True)]
    assert table(*files(cpu, [of_size(size, 100) for size in sizes]))[0]["GPU overtakes at"] == expected


def test_two_processors_have_no_crossover_and_go_by_their_labels(result_file, table):
    paths = [result_file(timed("tuned", us=us), name=f"{us}.json", label=f"={us}") for us in (100, 300)]
    mean, _ = table(*paths)
    assert [mean[name] for name in ("Machine", "Faster", "GPU overtakes at")] == ["'=300", "'=100", ""]


def test_one_label_on_two_backends_makes_two_machines(result_file, table):
    gpu = result_file(timed("tuned"), name="gpu.json", label="node", **ON_GPU)
    mean, _ = table(result_file(timed("tuned"), label="node"), gpu)
    assert (mean["Machine"], mean["Against"]) == ("node (cuda)", "node (openmp)")


@pytest.mark.parametrize(
    ("cpu", "gpu", "faster"),
    [
        ([[100], [150], [120]], [[90], [140], [130]], "tie"),
        ([[100], [101], [102]], [[95], [96], [97]], "big"),
        ([[100], [190]], [[50], [60]], "big"),
        ([[100]], [[95]], "tie"),
        ([[100]], [[130]], "small"),
    ],
)
def test_a_difference_inside_the_noise_is_a_tie(cpu, gpu, faster, files, table):
    assert {row["Faster"] for row in table(*files([sampled("tuned", cpu)], [sampled("tuned", gpu)]))} == {faster}


@pytest.mark.parametrize(
    ("options", "joins"), [({"tol": "1e-10"}, False), ({"rhs": "b"}, False), ({"tol": "1E-06"}, True)]
)
def test_solves_join_only_if_they_were_posed_alike(options, joins, files, report):
    cpu, gpu = files([solved_from_scratch("tuned")], [solved_from_scratch("tuned")])
    extra = ", ".join(f'"{name}": "{value}"' for name, value in options.items())
    gpu.write_text(gpu.read_text().replace('"settings": {', f'"settings": {{"suite_options": {{{extra}}}, '))
    printed = report("table", cpu, gpu, "--show", "machines", status=0 if joins else 2)
    assert ("give each the same --matrix" in printed.err) != joins


def test_one_machine_stands_beside_the_reference_machines(result_file, table, opening):
    h200, xeon = reference_machines()
    on_xeon = {own.fingerprint for own in xeon.timings if own.kind == ONE_PRODUCT}
    shared = next(own for own in h200.timings if own.kind == ONE_PRODUCT and own.fingerprint in on_xeon)
    path = result_file(changed(timed("tuned", us=5e6 * shared.seconds), fingerprint=shared.fingerprint), label="mine")
    first, second, *_ = table(path)
    assert (first["Against"], second["Against"]) == (h200.name, xeon.name)
    assert float(first["Speed-up"]) == pytest.approx(0.2)
    assert any(f"On a, {h200.name} multiplies 5.00× as fast as mine" in text for text in opening(path))


def test_the_page_opens_with_which_machine_solves_sooner_and_at_what_energy(files, opening):
    def solves(times, **watts):
        energies = [{"joules": sum(watts.values()) * us * 1e-6, "watts": watts} for us in times]
        sizes = zip((1000, 100_000), times, energies, strict=True)
        return [timed("tuned"), *(of_size(size, us, solved_from_scratch, energy=energy) for size, us, energy in sizes)]

    cpu, gpu = files(solves((500, 4e5), cpu=80, dram=20), solves((2000, 1e4), gpu=500))
    first, second, *_ = opening(cpu, gpu)
    crossing = 1000 * 100 ** (math.log(4) / math.log(160))
    assert first == (
        "Set-up and solve (time-to-solution). On m100000, big solves 40.0× as fast as small: 10.0 ms against 400 ms. "
        "Its memory is 10.0× as fast, which leaves 4.00× to other causes. "
        "That takes 5.00 J (GPU board) against 40.0 J (CPU packages and host memory). "
        "Over this and 1 matrix with fewer entries, the mean is 3.16×. "
        f"The GPU overtakes the CPU at about {crossing / 1000:.1f}k entries."
    )
    assert second == "One product (spmv). big and small tie on a: 100 µs against 100 µs is within the noise."


def test_no_energy_is_compared_unless_both_have_it(files, opening):
    counted = timed("tuned", energy={"joules": 0.05, "watts": {"gpu": 500}})
    assert "J" not in opening(*files([timed("tuned", us=900)], [counted]))[0]


def test_the_page_opens_with_ten_findings_and_a_fault_comes_first(result_file, opening):
    cases = [timed("tuned", kernel=f"kernel{place}") for place in range(12)]
    found = opening(result_file(*cases, timed("tuned"), complete=False, warnings=["the GPU is busy"]))
    assert len(found) == 10
    assert [text.partition(".")[0] for text in found[:3]] == ["Unfinished", "Warnings", "spmv"]
