"""What `html` may replace or remove in its folder, and what a full disk does."""

import hashlib
import os
import random
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from sparsemark_report.errors import InputError
from sparsemark_report.report_folder import MANIFEST, report_folder
from synthetic import timed


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def with_peer(result_file):
    """Its only figure is `speedup`."""
    cases = (timed(variant, kernel="other") for variant in ("tuned", "mkl"))
    return result_file(*cases, name="peer.json", roofs=False)


@pytest.fixture
def no_figures(result_file):
    return result_file(roofs=False)


def test_a_users_figures_stay_beside_the_report(report, no_figures, tmp_path):
    for name in ("convergence.pdf", "solve.png", "matrices.svg"):
        (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    for _ in range(2):
        report("html", no_figures, "--out", tmp_path)
        assert contents(tmp_path).items() >= before.items()
        assert contents(tmp_path).keys() - before.keys() == {"index.html", MANIFEST}


@pytest.mark.parametrize("spelling", [".", "missing/.."])
@pytest.mark.parametrize("name", ["index.html", "speedup.pdf", MANIFEST])
def test_a_users_file_in_the_way_stops_the_report(name, spelling, report, with_peer, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / name).write_text("mine")
    assert f"{name}: cannot write: it is not as" in report("html", with_peer, "--out", out / spelling, status=2).err
    assert {path.name: path.read_text() for path in out.iterdir() if path.is_file()} == {name: "mine"}


def test_an_input_in_the_way_stops_the_report(report, no_figures, tmp_path):
    (tmp_path / "index.html").write_text("40 GB/s")
    err = report("html", no_figures, "--ceilings", tmp_path / "index.html", "--out", tmp_path, status=2).err
    assert "index.html: cannot write: it is the input" in err
    assert (tmp_path / "index.html").read_text() == "40 GB/s"


def forget_manifest(folder):
    """Leaves the folder as 0.1.0 drew it."""
    (folder / MANIFEST).unlink()
    page = folder / "index.html"
    page.write_bytes(page.read_bytes().replace(b'<meta name="generator" content="sparsemark-report">\n', b""))


@pytest.mark.parametrize("has_manifest", [True, False])
def test_a_report_is_redrawn_but_not_a_figure_that_the_user_replaced(
    has_manifest, report, with_peer, no_figures, tmp_path
):
    report("html", with_peer, "--out", first := tmp_path / "first")
    drawn = contents(first)
    if not has_manifest:
        forget_manifest(first)
    for name in ("same", "fewer", "svg", "pdf", "png"):
        shutil.copytree(first, tmp_path / name)

    report("html", with_peer, "--out", tmp_path / "same")
    assert contents(tmp_path / "same") == drawn
    report("html", no_figures, "--out", tmp_path / "fewer")
    assert contents(tmp_path / "fewer").keys() == {"index.html", MANIFEST}
    for kind in ("svg", "pdf", "png"):
        Figure().savefig(mine := tmp_path / kind / f"speedup.{kind}")
        saved = mine.read_bytes()
        report("html", no_figures, "--out", mine.parent)
        assert contents(mine.parent).keys() == {"index.html", MANIFEST, mine.name}
        assert mine.read_bytes() == saved


def test_a_page_that_the_user_edited_is_theirs(report, no_figures, tmp_path):
    report("html", no_figures, "--out", tmp_path)
    page = tmp_path / "index.html"
    page.write_bytes(edited := page.read_bytes().replace(b"<h1>", b"<h1>My "))
    report("html", no_figures, "--out", tmp_path, status=2)
    assert page.read_bytes() == edited


def test_a_link_is_written_through(report, no_figures, tmp_path):
    (tmp_path / "folder").symlink_to("real")
    report("html", no_figures, "--out", tmp_path / "folder")
    page = tmp_path / "real/index.html"
    page.rename(published := tmp_path / "published.html")
    page.symlink_to(published)
    report("html", no_figures.rename(tmp_path / "renamed.json"), "--out", tmp_path / "folder")
    assert page.is_symlink()
    assert b"renamed.json" in published.read_bytes()


def test_a_folder_has_one_writer_and_one_kind_of_report(report, no_figures, tmp_path):
    with report_folder(tmp_path, "history", []) as folder:
        folder.add("index.html", b"a history")
        assert "another process is writing it" in report("html", no_figures, "--out", tmp_path, status=2).err
    assert "not as an earlier `html` report" in report("html", no_figures, "--out", tmp_path, status=2).err
    assert (tmp_path / "index.html").read_text() == "a history"


def publish(path, files):
    with report_folder(path, "html", []) as folder:
        for name, content in files.items():
            folder.add(name, content)


@pytest.mark.parametrize("seed", range(20))
def test_any_sequence_of_reports_and_edits_keeps_the_users_files(seed, tmp_path):
    """The oracle remembers who wrote each file last."""
    draw, names = random.Random(seed), ["index.html", *(f"{letter}.svg" for letter in "abcdef")]
    users, reports = {}, {}
    for _ in range(20):
        name, action = draw.choice(names), draw.choice(["report", "report", "save", "delete", "delete"])
        if action == "report":
            files = {name: draw.randbytes(8) for name in ["index.html", *draw.sample(names, 2)]}
            if files.keys() & users.keys():
                with pytest.raises(InputError, match="not as an earlier"):
                    publish(tmp_path, files)
            else:
                publish(tmp_path, reports := files)
        else:
            for owner in (users, reports):
                owner.pop(name, None)
            (tmp_path / name).unlink(missing_ok=True)
            if action == "save":
                (tmp_path / name).write_bytes(users.setdefault(name, draw.randbytes(8)))
        assert {name: content for name, content in contents(tmp_path).items() if name != MANIFEST} == users | reports


@pytest.mark.parametrize("renames", range(4))
def test_a_report_that_was_stopped_between_renames_is_redrawn(renames, tmp_path, monkeypatch):
    publish(tmp_path, {"old.svg": b"1", "index.html": b"1"})
    allowed, replace = iter(range(renames)), Path.replace

    def rename_or_stop(path, target):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", rename_or_stop)
        publish(tmp_path, {"new.svg": b"2", "index.html": b"2"})
    publish(tmp_path, {"index.html": b"3"})
    manifest = f"# The files of sparsemark-report html\n{hashlib.sha256(b'3').hexdigest()}  index.html\n"
    assert contents(tmp_path) == {"index.html": b"3", MANIFEST: manifest.encode()}


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("words", [["--version"], ["table", "--help"], ["table", "RESULT"]], ids=" ".join)
def test_standard_output_on_a_disk_that_fills_is_an_error(words, unbuffered, with_peer, tmp_path):
    with (tmp_path / "printed").open("wb") as file:
        done = subprocess.run(
            [sys.executable, "-m", "sparsemark_report", *(with_peer if word == "RESULT" else word for word in words)],
            stdout=file,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)),
        )
    assert (done.returncode, done.stderr) == (2, "sparsemark-report: standard output: cannot write: File too large\n")
