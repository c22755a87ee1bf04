"""The files that compare, gate and history write."""

import os
import resource
import shlex
import signal
import stat
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from made_up import case, result

PROGRAM = [sys.executable, "-m", "sparsemark_report"]


@pytest.fixture
def here(saved, tmp_path, monkeypatch):
    """The working folder, with a result and waivers."""
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(os.path.abspath, sys.path)))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # A limit on file size would cut it short.
    monkeypatch.chdir(tmp_path)
    saved("runs/r.json", result(case("a"), date="2025-01-01T00:00:00Z"))
    (tmp_path / "waivers.txt").write_text("vanished *\n")
    return tmp_path


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("option", ["--markdown", "--junit"])
@pytest.mark.parametrize(
    "spelling",
    ["runs/r.json", "./runs/../runs/r.json", "missing/../runs/r.json", "soft", "hard", "alias/r.json", "waivers.txt"],
)
@pytest.mark.parametrize(
    "words",
    [
        ("compare", "runs/r.json", "runs/r.json"),
        ("compare", "runs", "runs"),
        ("gate", "--base", "cat 'runs/r.json'", "--new", "touch ran; cat <runs/r.json"),
    ],
    ids=["files", "folders", "gate"],
)
def test_an_input_is_never_an_output(command, here, words, option, spelling):
    (here / "soft").symlink_to("runs/r.json")
    (here / "hard").hardlink_to("runs/r.json")
    (here / "alias").symlink_to("runs")
    before = contents(here)
    assert "it is the input" in command(*words, "--waivers", "waivers.txt", option, spelling, status=2)
    assert contents(here) == before


def test_printing_onto_an_input_is_refused(here):
    before = contents(here)
    with (here / "runs/r.json").open("ab") as file:
        done = subprocess.run([*PROGRAM, "compare", "runs", "runs"], stdout=file, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, contents(here)) == (2, before)
    assert "standard output: cannot write: it is the input runs/r.json" in done.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--markdown", "runs"), "runs: cannot write: it is a folder"),
        (("--junit", "waivers.txt/j.xml"), "j.xml: cannot write: Not a directory"),
        (("--junit", "loop"), "loop: cannot write: Too many levels"),
        (("--markdown", "x", "--junit", "runs/../x"), "x: cannot write: it is given for two outputs"),
    ],
)
def test_the_gate_refuses_a_bad_output_before_it_runs_anything(command, here, options, cause):
    (here / "loop").symlink_to("loop")
    line = "touch ran; cat runs/r.json"
    assert cause in command("gate", "--base", line, "--new", line, *options, status=2)
    assert not (here / "ran").exists()


def test_an_output_is_renamed_into_place_through_its_link(command, here):
    (target := here / "kept.md").write_text("earlier")
    target.chmod(0o640)
    (here / "link.md").symlink_to("kept.md")
    (here / "dangling.xml").symlink_to("new/j.xml")
    with target.open() as reader:
        printed = command("compare", "runs", "runs", "--markdown", "link.md", "--junit", "dangling.xml", status=0)
        assert reader.read() == "earlier"
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == (printed, 0o640)
    assert ElementTree.parse(here / "new/j.xml").find("testsuite").get("tests") == "1"
    assert {path.name for path in here.iterdir() if path.is_symlink()} == {"link.md", "dangling.xml"}
    assert not list(here.rglob(".*"))


def test_a_pipe_and_a_standard_stream_are_written_in_place(here):
    (here / "log").write_text("earlier\n")
    with (here / "log").open("ab") as log:
        options = ["--markdown", "/dev/stderr", "--junit", "/dev/stdout"]
        done = subprocess.run([*PROGRAM, "compare", "runs", "runs", *options], stdout=subprocess.PIPE, stderr=log)
    xml, ending, markdown = done.stdout.partition(b"</testsuites>\n")
    assert ElementTree.fromstring(xml + ending).find("testsuite").get("tests") == "1"
    assert (here / "log").read_bytes() == b"earlier\n" + markdown


def test_a_full_disk_leaves_every_earlier_output_whole(here):
    (here / "m.md").write_text("earlier")
    before = contents(here)
    done = subprocess.run(
        [*PROGRAM, "compare", "runs", "runs", "--markdown", "m.md", "--junit", "j.xml"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (done.returncode, done.stderr) == (2, "sparsemark-report: m.md: cannot write: File too large\n")
    assert contents(here) == before


def test_a_second_writer_is_refused_until_the_first_is_killed(command, here):
    """The first one's command outlives it, and must not keep its lock."""
    for name in ("started", "finish"):
        os.mkfifo(here / name)
    line = f"echo > started; read word < {shlex.quote(str(here / 'finish'))}"
    second = ("compare", "runs", "runs", "--markdown", "runs/../m.md")
    with subprocess.Popen([*PROGRAM, "gate", "--base", line, "--new", line, "--markdown", "m.md"]) as first:
        try:
            (here / "started").read_text()
            assert "m.md: cannot write: another process is writing it" in command(*second, status=2)
            first.kill()
            assert first.wait() == -signal.SIGKILL
            assert command(*second, status=0) == (here / "m.md").read_text()
        finally:
            first.kill()
            (here / "finish").write_text("\n")
    assert not list(here.glob(".*"))


@pytest.mark.parametrize("name", ["index.html", "case-1.svg"])
def test_history_leaves_a_users_file_alone(command, here, name):
    (here / name).write_text("mine")
    before = contents(here)
    assert f"{name}: cannot write: it is not as an earlier" in command("history", "runs", "--out", ".", status=2)
    assert contents(here) == before


@pytest.mark.parametrize("has_manifest", [True, False])
def test_history_redraws_its_folder_and_removes_only_its_own_figures(command, saved, here, has_manifest):
    more = saved("runs/more.json", result(case("b"), case("c"), date="2025-01-02T00:00:00Z"))
    command("history", "runs", "--out", "runs", status=0)
    if not has_manifest:  # as 0.1.0 drew it
        (here / "runs/sparsemark-report.sha256").unlink()
        page = here / "runs/index.html"
        page.write_text(page.read_text().replace('<meta name="generator" content="sparsemark-report">\n', ""))
    more.unlink()
    for name in ("case-3.svg", "case-4.svg"):
        (here / "runs" / name).write_text("mine")
    assert command("history", "runs", "--out", "runs", status=0) == "0 changes in 1 case over 1 commit.\n"
    found = contents(here / "runs")
    assert {name for name in found if name.endswith(".svg")} == {"case-1.svg", "case-3.svg", "case-4.svg"}
    assert found["case-3.svg"] == found["case-4.svg"] == b"mine"
