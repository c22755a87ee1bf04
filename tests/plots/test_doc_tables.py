import gzip
import json
import math
import re
from pathlib import Path

import pytest
from manual import pages
from reference import summary
from tables import measurements, rewritten

from sparsemark_report.errors import InputError

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def measured():
    return measurements(ROOT / "results")


def test_the_docs_hold_the_figures_of_the_reference_results(measured):
    for page in pages(ROOT):
        text = page.read_text(encoding="utf-8")
        assert text == rewritten(text, *measured), "run: cmake --workflow --preset figures"


def test_the_report_ships_the_summary_of_the_reference_results():
    shipped = (ROOT / "plots/sparsemark_report/reference.json").read_text(encoding="utf-8")
    assert shipped == summary(ROOT / "results"), "run: cmake --workflow --preset figures"


def test_the_results_are_whole_runs_of_one_clean_commit():
    files = ROOT.glob("results/**/*.gz")
    contexts = [json.loads(gzip.decompress(file.read_bytes()))["context"] for file in files]
    (commit,) = {context["commit"] for context in contexts}
    assert re.fullmatch("[0-9a-f]{12}", commit)
    assert all(context["complete"] for context in contexts)


def test_a_stale_table_is_replaced_by_the_mean_of_the_files_own_times(measured):
    rows = json.loads(gzip.decompress((ROOT / "results/xeon-16-cores-openmp.json.gz").read_bytes()))["benchmarks"]
    medians = [row for row in rows if row["run_type"] == "aggregate" and row["kernel"] == "spmv"]
    mkl, tuned = (math.prod(row["real_time"] for row in medians if row["variant"] == one) for one in ("mkl", "tuned"))
    text = rewritten("<!-- table: generated -->\n| stale |\n\n| kept |\n", *measured)
    assert f"| 16 Xeon cores | {(mkl / tuned) ** (1 / 5):.2f}× (" in text
    assert "stale" not in text
    assert text.endswith("|\n\n| kept |\n")


def test_the_residency_table_pays_off_when_the_run_itself_said_so(measured):
    stored = gzip.decompress((ROOT / "results/studies/h200-cuda-study-residency.json.gz").read_bytes()).decode()
    said = re.findall(r"overtakes the host at iteration (\d+)", stored)
    shown = re.findall(r"\| (\d+) \|$", rewritten("<!-- table: residency -->\n", *measured), re.M)
    assert len(shown) == 3
    assert sorted(shown) == sorted(said)


def test_a_mistyped_table_gets_the_valid_names(measured):
    with pytest.raises(InputError, match="no table named 'headlines'; the tables are .*headline, real, "):
        rewritten("<!-- table: headlines -->\n", *measured)


def test_a_row_that_lacks_a_column_is_refused():
    with pytest.raises(InputError, match="every column of the table 'short'"):
        rewritten("<!-- table: short -->\n", {"short": lambda: [["a", "b"], ["1", "2"], ["1"]]}, {})


@pytest.mark.parametrize("stale", ["", "7", "1,202 µs", "0.91×", "3% to 10%", "1.5 s to 20 ms"])
def test_a_value_replaces_just_the_number_before_it(stale):
    assert rewritten(f"On 16, {stale}<!--=a--> GB/s.", {}, {"a": "2 to 3"}) == "On 16, 2 to 3<!--=a--> GB/s."


def test_a_mistyped_value_gets_the_valid_names():
    with pytest.raises(InputError, match="no value named 'c'; the values are a, b"):
        rewritten("1<!--=c-->", {}, {"a": "1", "b": "2"})


def test_every_table_and_value_is_on_some_page(measured):
    text = "".join(page.read_text(encoding="utf-8") for page in pages(ROOT))
    marks = [*(f"<!-- table: {name} -->" for name in measured[0]), *(f"<!--={name}-->" for name in measured[1])]
    assert [mark for mark in marks if mark not in text] == []
