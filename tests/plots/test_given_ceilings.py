import csv

import pytest

from drawn import texts
from sparsemark_report.figures import roofline
from sparsemark_report.given import read_given, with_given
from sparsemark_report.suites import ceilings
from synthetic import ON_GPU, timed

PLAIN = """BabelStream
Version: 5.0
Implementation: OpenMP
Init: 0.01 s (=90000.0 MBytes/sec)
Read: 0.01 s (=90000.0 MBytes/sec)
Function    MBytes/sec  Min (sec)   Max         Average
Copy        30000.500   0.01790     0.01900     0.01800
Triad       40000.000   0.02013     0.02200     0.02100
Dot         35000.000   0.01534     0.01600     0.01550
"""
CSV = """phase,n_elements,sizeof,max_mbytes_per_sec,runtime
Read,33554432,8,90000,0.01
function,num_times,n_elements,sizeof,max_mbytes_per_sec,min_runtime,max_runtime,avg_runtime
Copy,100,33554432,8,30000.5,0.0179,0.019,0.018
Triad,100,33554432,8,4.0e+04,0.02013,0.022,0.021
"""
FILES = {
    "plain": (PLAIN, 40e9),
    "mebibytes": (PLAIN.replace("MBytes", "MiBytes"), 40000 * 2**20),
    "short-unit": (PLAIN.replace("MBytes/sec", "MB/s"), 40e9),
    "windows": ("\ufeff" + PLAIN.upper().replace("\n", " \r\n\r\n"), 40e9),
    "two-runs": (PLAIN + PLAIN.replace("35000", "45000"), 45e9),
    "csv": (CSV, 40e9),
    "csv-mebibytes": (CSV.replace("mbytes", "mibytes"), 40000 * 2**20),
    "tabs": (CSV.replace(",", "\t"), 40e9),
    "other-columns": (",Max MBytes per sec,Function\n1,30000,Copy\n2,40000,Triad\n", 40e9),
    "decimal-comma": (CSV.replace(",", ";").replace(".", ","), 40e9),
    "quoted": ("\n".join('"' + line.replace(",", '","') + '"' for line in CSV.splitlines()), 40e9),
    "triad-only": ("BabelStream\nRuntime (seconds): 2.01\nBandwidth (GB/s):  40.000\n", 40e9),
    "triad-only-csv": ("function,num_times,n_elements,sizeof,gibytes_per_sec,runtime\nTriad,9,9,8,40,2\n", 40 * 2**30),
    "stream": ("Function    Best Rate MB/s  Avg time\nCopy:  30000.1  0.03\nTriad:  40000.0  0.02\n", 40e9),
    "typed": ("# from BabelStream\n\nMemory = 40 GB/s\n", 40e9),
}


@pytest.mark.parametrize(("content", "expected"), FILES.values(), ids=FILES)
def test_a_file_gives_its_best_kernel(content, expected, tmp_path):
    (tmp_path / "stream.txt").write_bytes(content.encode())
    assert read_given(str(tmp_path / "stream.txt"), []).rates == pytest.approx({"memory": expected})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("40", {"memory": 40e9}),
        (" 4e3 ", {"memory": 4e12}),
        ("3.9 tb/s", {"memory": 3.9e12}),
        ("40GiB/s", {"memory": 40 * 2**30}),
        (
            "memory=40000MB/s,l2=200; Compute: 2 TFLOP/s, link 25",
            {"memory": 4e10, "L2": 2e11, "compute": 2e12, "link": 25e9},
        ),
    ],
)
def test_typed_numbers(text, expected):
    assert read_given(text, []).rates == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4,161", "could mark decimals or thousands"),
        ("0", "not a positive number"),
        ("40e9", "a number with no unit is in GB/s"),
        ("40 Gb/s", "would be bits"),
        ("40 mph", "'mph' is not a unit like GB/s"),
        ("memory=fast", "'fast' is not a positive number"),
        ("dram=40", "'dram' is not one of memory"),
        ("memory=1,memory=2", "given twice"),
        ("L3=200", "its caches are L2"),
        ("link=25", "has no GPU"),
        ("missing.txt", "missing.txt: cannot read"),
    ],
)
def test_a_bad_argument_is_one_line(text, cause, report, result_file):
    (line,) = report("table", result_file(timed("tuned")), "--ceilings", text, status=2).err.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN.replace("40000.000", "inf"), ":8: 'inf' is not a positive number"),
        (PLAIN[: PLAIN.index("35000") + 3], ":9: this row is cut short"),
        (PLAIN.replace("Init", "Validation failed on a[]"), ":4: BabelStream's own check failed"),
        (PLAIN.replace("Init", "FAILED validation of a[7]"), ":4: BabelStream's own check failed"),
        (CSV + "FAILED validation of sum: 1 (is) != 2 (should)\n", ":6: BabelStream's own check failed"),
        ("FAILED validation of c[0]: 1 (is) != 2 (should), diff=1\n", ":1: BabelStream's own check failed"),
        (PLAIN.replace("MBytes/sec", "Speed"), ":6: this heading has no column of bandwidth"),
        (PLAIN.partition("Function")[0], ": there is no bandwidth in it"),
        ("\nDear reader,\n", ":2: neither BabelStream's output nor a ceiling"),
    ],
    ids=[
        "infinite",
        "truncated",
        "invalid",
        "invalid-newer",
        "invalid-csv",
        "invalid-alone",
        "no-unit",
        "no-table",
        "prose",
    ],
)
def test_a_bad_file_is_named_with_its_line(content, message, report, result_file, tmp_path):
    (path := tmp_path / "stream.txt").write_text(content)
    (line,) = report("table", result_file(timed("tuned")), "--ceilings", path, status=2).err.splitlines()
    assert line.startswith(f"sparsemark-report: {path}{message}")


def shares(report, *arguments):
    rows = csv.DictReader(report("table", *arguments, "--format", "csv").out.splitlines())
    return [(row["memory_level"], row["roof_share"] and round(float(row["roof_share"]), 6)) for row in rows]


def test_shares_follow_the_given_roof_alone(report, result_file):
    path = result_file(timed("tuned"), timed("mkl", memory_level="L2", roof_share=0.125, working_set_bytes=1e6))
    assert shares(report, path, "--ceilings", "40") == [("memory", 0.25), ("L2", 0.125)]
    assert shares(report, path, "--ceilings", "40", "--ceilings", "L2=100") == [("memory", 0.25), ("L2", 0.1)]
    printed = report("table", path, "--ceilings", "5").out
    assert "200% memory | 1.00× | 2.00 ms | above the roof: the given" in printed


def test_a_result_with_no_roofs_gets_them_but_not_for_what_fits_in_cache(report, result_file):
    bare = {"memory_level": "", "roof_share": None}
    path = result_file(timed("tuned", **bare), timed("mkl", working_set_bytes=1e6, **bare), roofs=False)
    assert shares(report, path, "--ceilings", "40") == [("memory", 0.25), ("L2", "")]


def test_among_several_platforms_the_result_must_be_named(report, result_file):
    paths = result_file(timed("tuned")), result_file(timed("tuned"), name="gpu.json", **ON_GPU)
    assert "several platforms" in report("table", *paths, "--ceilings", "40", status=2).err
    for name in ("gpu.json", paths[1]):
        assert shares(report, *paths, "--ceilings", f"{name}:40") == [("memory", 0.5), ("memory", 0.25)]


@pytest.mark.usefixtures("styled")
def test_figures_mark_a_given_roof(result_of):
    bare = result_of(timed("tuned", memory_level="", roof_share=None), roofs=False, **ON_GPU)
    (run,) = with_given([bare], [read_given("40,link=5,compute=90", [])])[0].runs
    labels = {"memory 40.0 GB/s (given)", "link, pinned 5.00 GB/s (given)", "compute 90.0 GFLOP/s (given)"}
    assert labels <= set(texts(roofline.draw(run)))
    assert ceilings.draw(run).axes[0].get_ylim()[1] > 40


def test_a_given_compute_roof_takes_over_where_it_is_the_nearer_and_gives_way_where_not(result_of):
    def placed(rows, text):
        (case,) = with_given([result_of(rows)], [read_given(text, [])])[0].timed
        return case.roof, pytest.approx(case.share)

    assert placed(timed("tuned"), "compute=2.5") == ("compute", 0.8)
    assert placed(timed("tuned", flops=8e6, compute_share=0.8), "compute=800") == ("memory", 0.5)
    assert placed(timed("tuned", flops=4e6), "memory=40") == ("compute", 0.4)
