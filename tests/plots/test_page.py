import base64
import re
from html import escape
from xml.etree import ElementTree

import pytest

from sparsemark_report.figures import matrices
from sparsemark_report.page import illustrated, prefixes, write_matrices
from sparsemark_report.reading import read_results
from sparsemark_report.report_folder import MANIFEST, report_folder
from studies import linked_ceilings, mode, residency, schedule
from synthetic import GPU, failed, patterns, skipped, solved, timed

AWKWARD = ["<b>$x_1$", "a|b", "=1+1", r"$\nosuch{$", "行列"]


def test_a_full_report(report, result_file, tmp_path):
    variants = {"tuned": {"payback_calls": 40}, "mkl": {"us": 150, "setup_seconds": 0}}
    cases = [timed(variant, name, **own) for name in AWKWARD for variant, own in variants.items()]
    path = result_file(*cases, solved("tuned", AWKWARD[0]), gpu=GPU, matrices=patterns(*AWKWARD))
    out = tmp_path / "new" / "report"
    assert report("html", path, "--out", out) == (f"{out / 'index.html'}\n", "")

    page = (out / "index.html").read_text(encoding="utf-8")
    assert "sparsemark run --matrix &#39;my matrix.mtx&#39;" in page
    assert "Test GPU; 99 multiprocessors, 64 GiB memory, 32 MiB cache, driver 12.4" in page
    assert "L2 80.0 GB/s, memory 20.0 GB/s, 100 GFLOP/s, queued launch 2.00 µs" in page
    assert all(f"<td>{escape(name)}</td>" in page for name in AWKWARD)
    assert all(f"{escape(name)}:</strong> tuned is fastest" in page.partition("<img")[0] for name in AWKWARD)
    assert "<b>" not in page

    names = ["roofline", "speedup", "bandwidth", "profile", "payback", "convergence", "cg-kernels", "solve", "matrices"]
    assert re.findall('href="([^#].*?)"', page) == [
        f"{name}.{kind}" for name in names for kind in ("svg", "pdf", "png")
    ]
    for name, source in zip(names, re.findall('src="(.*?)"', page), strict=True):
        assert base64.b64decode(source.removeprefix("data:image/svg+xml;base64,")) == (out / f"{name}.svg").read_bytes()
        assert (out / f"{name}.pdf").read_bytes().startswith(b"%PDF")
        assert (out / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    for name in ("roofline", "speedup", "payback", "matrices"):
        assert set(AWKWARD) <= set(ElementTree.parse(out / f"{name}.svg").getroot().itertext())
    for name in ("convergence", "cg-kernels", "solve"):
        assert AWKWARD[0] in "".join(ElementTree.parse(out / f"{name}.svg").getroot().itertext())


@pytest.mark.usefixtures("only_svg")
def test_sheets_of_matrices_are_numbered_and_stale_ones_removed(run_of, tmp_path, monkeypatch):
    monkeypatch.setattr(matrices, "SHEET", 2)
    for count, expected in ((5, {"matrices", "matrices-2", "matrices-3"}), (2, {"matrices"}), (0, set())):
        names = [f"m{i}" for i in range(count)]
        run = run_of(*(timed("tuned", name) for name in names), matrices=patterns(*names))
        with report_folder(tmp_path, "html", []) as folder:
            assert {sheet.name for sheet in write_matrices([run, run], folder)} == expected
        assert {file.stem for file in tmp_path.glob("*.svg")} == expected


def test_a_run_with_nothing_timed_says_why_and_leaves_no_stale_figure(report, result_file, tmp_path):
    path = result_file(failed("tuned", "row 3 is off"), skipped("mkl", "too large"), roofs=False, complete=False)
    with report_folder(tmp_path, "html", []) as earlier:
        earlier.add("speedup.png", b"from an earlier report")
    report("html", path, "--out", tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == {"index.html", MANIFEST, "result.json"}
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    for text in ("wrong: row 3 is off", "skipped: too large", "1 of 2 cases failed", "did not finish", "beside a peer"):
        assert text in page


def test_a_run_stopped_before_its_first_case_describes_its_machine(report, result_file, tmp_path):
    report("html", result_file(roofs=False, complete=False, workers=[]), "--out", tmp_path)
    assert "Test CPU; sockets 1, cores 4" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_each_result_and_thread_count_has_its_own_roofs_and_files(result_file):
    path = result_file(timed("tuned", threads=1), timed("tuned", threads=4), name="my cpu.json")
    runs = [run for result in read_results([path, path]) for run in result.runs]
    assert [run.ceilings.roofs[-1].bytes_per_second for run in runs[:2]] == [10e9, 40e9]
    assert prefixes(runs) == ["my_cpu-1t-", "my_cpu-4t-", "my_cpu-2-1t-", "my_cpu-2-4t-"]
    assert prefixes(read_results([path, path])) == ["my_cpu-", "my_cpu-2-"]


@pytest.mark.parametrize(
    ("cases", "expected"),
    [
        ([timed("tuned", threads=n) for n in (1, 2, 4)], [1, 2, 4]),
        ([timed("tuned", threads=n) for n in range(1, 11)], [1, 10]),
        (schedule(), [4]),
        (residency(), []),
    ],
    ids=["short", "long", "schedule", "residency"],
)
def test_a_sweep_has_general_figures_at_few_thread_counts(cases, expected, result_of):
    assert [run.threads for run in illustrated(result_of(*cases))] == expected


@pytest.mark.usefixtures("only_svg")
def test_all_threads_draws_what_a_sweep_leaves_out(report, result_file, tmp_path):
    path = result_file(mode("host", 100, threads=1), mode("host", 50))
    report("html", path, "--out", tmp_path, "--all-threads")
    assert len(list(tmp_path.glob("result-?t-roofline.svg"))) == 2
    report("html", path, "--out", tmp_path)
    assert sorted(file.name for file in tmp_path.glob("*.svg")) == ["breakdown.svg", "residency-roofline.svg"]


@pytest.mark.usefixtures("only_svg")
def test_a_report_of_both_studies_opens_with_their_findings(report, result_file, tmp_path):
    name = "<b>$x_1$"
    findings = [{"suite": "schedule", "matrix": name, "text": "<i>merge</i> is best."}]
    cases = [*schedule(name, threads=(1, 2)), *residency(name, link="host-copy")]
    report("html", result_file(*cases, findings=findings, ceilings=linked_ceilings(gpu=False)), "--out", tmp_path)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert f"schedule, {escape(name)}:</strong> &lt;i&gt;merge&lt;/i&gt; is best." in page.partition("<img")[0]
    assert "pinned upload 50.0 GB/s (a copy between host buffers)" in page
    assert page.count("<td>static</td>") == 2
    studies = ["scaling", "imbalance", "breakdown", "team-grid", "residency-roofline"]
    assert re.findall(r'href="([\w-]*)\.svg"', page) == [*studies, "result-2t-roofline", "result-2t-bandwidth"]
    for study in studies:
        text = "".join(ElementTree.parse(tmp_path / f"{study}.svg").getroot().itertext())
        assert name in text
        assert ("the link is a copy between host buffers" in text) == (study not in ("scaling", "imbalance"))
