import csv

import pytest

from sparsemark_report.text import duration_text, three_digits
from studies import mode, schedule
from synthetic import failed, skipped, timed


def test_markdown_has_a_row_for_every_case(report, result_file):
    path = result_file(
        timed("tuned", tiled=True, speedup=1.5, best_peer="mkl", plan="sliced"),
        timed("mkl", us=40, roof_note="in cache"),
        failed("csr-row", "row 3\nis off"),
        skipped("csr-merge", "too large"),
        complete=False,
    )
    lines = report("table", path).out.splitlines()
    assert lines[0] == "## Test CPU, 4 cores; openmp, 2 host threads (result.json)"
    assert "did not finish" in lines[2]
    assert lines[6:] == [
        "| spmv | a.mtx (tiled) | tuned | 100 µs | 20% | 12.0 | 2.00 | 50% memory | 1.50× | 2.00 ms | sliced |",
        "| spmv | a.mtx | mkl | 40.0 µs | 20% | 30.0 | 5.00 | 125% memory |  | 2.00 ms | above the roof: in cache |",
        r"| spmv | a.mtx | csr-row |  |  |  |  |  |  |  | wrong: row 3\\nis off |",
        "| spmv | a.mtx | csr-merge |  |  |  |  |  |  |  | skipped: too large |",
    ]


def test_csv_has_unrounded_figures_from_every_file_and_thread_count(report, result_file):
    first = result_file(timed("tuned", us=123.456, threads=1), timed("tuned", threads=2))
    second = result_file(failed("mkl", "no, not so"), name="second.json")
    one, two, bad = csv.DictReader(report("table", first, second, "--format", "csv").out.splitlines())
    assert (one["host_threads"], one["tiled"], float(one["seconds"])) == ("1", "false", pytest.approx(123.456e-6))
    rates = [float(two[f"{name}_per_second"]) for name in ("bytes", "moved_bytes", "flops")]
    assert rates == pytest.approx([12e9, 10e9, 2e9])
    assert (bad["file"], bad["status"], bad["message"], bad["seconds"]) == (str(second), "wrong", "no, not so", "")


@pytest.mark.parametrize(
    ("name", "in_markdown", "in_csv"),
    [("<b>$x_1$", r"\<b\>\$x\_1\$", "<b>$x_1$"), ("a|b", r"a\|b", "a|b"), ("=1+1", "=1+1", "'=1+1")],
)
def test_names_stay_text(name, in_markdown, in_csv, report, result_file):
    path = result_file(timed("tuned", name))
    assert f"| spmv | {in_markdown} | tuned |" in report("table", path).out
    (row,) = csv.DictReader(report("table", path, "--format", "csv").out.splitlines())
    assert row["matrix"] == in_csv


@pytest.mark.parametrize(
    ("name", "spelled"),
    [
        (r"\input{x}$a_1&#%", r"\textbackslash{}input\{x\}\$a\_1\&\#\%"),
        ("[1]*^~<|>", r"{[}1{]}{*}\textasciicircum{}\textasciitilde{}\textless{}\textbar{}\textgreater{}"),
        ("a--b\n", r"a-\kern0pt-b\textbackslash{}n"),
        ("Gro\u00dfe Bru\u0308cke 行", r"Gro\ss{}e Br\"{u}cke \textbackslash{}u884c"),
    ],
)
def test_names_stay_text_in_latex(name, spelled, report, result_file):
    comment, *lines = report(
        "table", result_file(timed("tuned", name), label=name), "--format", "latex"
    ).out.splitlines()
    assert comment.startswith("% ")
    assert (lines[0], lines[-1]) == (r"\begin{tabular}{lllrrrrrrrl}", r"\end{tabular}")
    assert lines[4].startswith(rf"spmv & {spelled} & tuned & 100 $\mu$s & 20\% & ")
    assert all(line.isascii() for line in lines)


def test_a_compressed_result_reads_the_same_and_a_cut_one_is_named(report, result_file):
    plain, packed = (result_file(timed("tuned"), name=name) for name in ("a.json", "a.json.gz"))
    assert report("table", packed).out.replace(".gz", "") == report("table", plain).out
    assert "undecided" in report("compare", plain, packed).out
    packed.write_bytes(packed.read_bytes()[:-9])
    assert f"{packed}: truncated or not gzip" in report("table", packed, status=2).err


def test_parameters_and_the_studies_figures_are_in_both_tables(report, result_file):
    path = result_file(*schedule(), mode("offload-all", 80, link_bytes=5, payback=7, team_size="128", buffers="pinned"))
    markdown = report("table", path).out
    assert r"| cg | a.mtx | offload-all (buffers=pinned, team\_size=128) | 80.0 µs |" in markdown
    assert "| pays off after 7 iterations |" in markdown
    assert "| 2.00× serial, efficiency 50%; imbalance 2.00 in entries, 2.50 in time; saturates at 2 threads" in markdown
    lines = report("table", path, "--format", "csv").out.splitlines()
    rows = {(row["variant"], row["host_threads"]): row for row in csv.DictReader(lines)}
    columns = ("parameters", "payback_iterations", "counters.link_bytes", "counters.imbalance_time", "parallel_speedup")
    assert [rows["offload-all", "2"][name] for name in columns] == ["buffers=pinned, team_size=128", "7", "5.0", "", ""]
    assert [rows["static", "4"][name] for name in columns] == ["", "", "", "2.5", "2.0"]


def test_rounding():
    assert [three_digits(value) for value in (0, 0.01234, 9.996, 3456.7)] == ["0", "0.0123", "10.0", "3457"]
    assert [duration_text(value) for value in (2, 0.99996e-3, 4.2e-8)] == ["2.00 s", "1.00 ms", "42.0 ns"]
