from xml.etree import ElementTree

import numpy as np
import pytest
from made_up import case, result, table, untimed

from sparsemark_report.regression.history import find_steps


def commits(random, levels, between=0.02):
    """The machine's mood moves all three processes of a commit together."""
    return dict(enumerate(level * random.lognormal(0, between) * random.lognormal(0, 0.005, 3) for level in levels))


@pytest.mark.parametrize(
    ("levels", "places"),
    [
        ([1] * 12 + [1.3] * 8, [12]),
        ([1] * 8 + [1.3] * 5 + [1] * 9, [8, 13]),
        ([1] * 7 + [0.7] * 7 + [0.5] * 7, [7, 14]),
        ([1] * 15 + [1.5], [15]),
        ([1] * 40 + [1.03] * 40, []),
        ([1] * 8 + [1.5] + [1] * 8 + [1.3] * 8, [17]),
        ([1], []),
        ([1, 2], []),
    ],
)
def test_steps_are_found_where_they_were_put(levels, places):
    for seed in range(10):
        assert list(find_steps(commits(np.random.default_rng(seed), levels), 0.05, 0.05)) == places


@pytest.mark.parametrize("length", [3, 6, 12, 40])
def test_noise_between_commits_is_seldom_marked(length):
    random = np.random.default_rng(length)
    assert sum(bool(find_steps(commits(random, [1] * length, 0.15), 0.05, 0.05)) for _ in range(100)) <= 8


NAME = "<b>$x_1$"


@pytest.fixture
def runs(saved, tmp_path):
    """Ten commits, in files whose names are in the opposite order. The sixth is wrong, and from the seventh slower."""
    for day in range(10):
        changing = untimed(NAME, "wrong") if day == 5 else case(NAME, 100 + 30 * (day > 5), plan=f"plan {day > 5}")
        resized = case("resized", 100 + 900 * (day > 3), fingerprint=str(day > 3))
        context = {"commit": f"c0ffee{day}", "date": f"2025-01-{10 + day}T00:00:00Z"}
        saved(f"runs/{9 - day}.json", result(changing, resized, **context))
    saved("runs/gpu.json", result(case(NAME, 1), gpu={"name": "H200"}, **context))
    return tmp_path / "runs"


def test_the_commit_is_named_and_marked(command, runs, tmp_path):
    printed = command("history", runs, "--out", tmp_path / "out", status=0)
    assert printed.startswith("1 change in 4 cases over 10 commits.")
    (row,) = table(printed)
    assert (row["Changed at"], row["After"], row["Change"]) == ("c0ffee6", "c0ffee4", "+30.0%")
    assert row["Note"] == "plan was 'plan False', is 'plan True'"
    words = "\n".join(ElementTree.parse(tmp_path / "out/case-1.svg").getroot().itertext())
    assert all(text in words for text in (NAME, "c0ffee6 +30.0%", "time (µs)", "wrong or failed"))
    page = (tmp_path / "out/index.html").read_text()
    assert (page.count("<img"), page.count("<b>"), page.count("&lt;b&gt;$x_1$")) == (4, 0, 3)


def test_a_list_of_commits_gives_the_order(command, runs, tmp_path):
    order = tmp_path / "order.txt"
    order.write_text("\ufeff" + "".join(f"C0FFEE{day}ABCDEF a subject\r\n\r\n" for day in reversed(range(10))))
    (row,) = table(command("history", runs, "--out", tmp_path / "out", "--order", order, status=0))
    assert (row["Changed at"], row["Change"]) == ("c0ffee4", "-23.1%")
    order.write_text("c0ffee1\n")
    assert "does not list c0ffee9" in command("history", runs, "--out", tmp_path, "--order", order, status=2)


def test_bad_folders_are_named(command, runs, tmp_path):
    assert "none: is not a folder" in command("history", tmp_path / "none", "--out", tmp_path, status=2)
    assert "0.json: cannot write" in command("history", runs, "--out", runs / "0.json", status=2)


def test_a_label_names_a_point_and_stays_text(command, saved, tmp_path):
    """All runs are of one commit, as they are if the user gives labels and no commits."""
    for day in range(10):
        context = {"commit": "release-2025-01-rc1", "label": f"<i>$v_{day}$", "date": f"2025-01-{10 + day}T00:00:00Z"}
        saved(f"runs/{9 - day}.json", result(case("a", 100 + 30 * (day > 5)), **context))
    (order := tmp_path / "order.txt").write_text("release-2025-01-rc1")
    for options in ((), ("--order", order)):
        (row,) = table(command("history", tmp_path / "runs", "--out", tmp_path / "out", *options, status=0))
        assert (row["Changed at"], row["Change"]) == ("release-2025-01-rc1 (<i>$v_6$)", "+30.0%")
    assert "release-2025-01-rc1 (<i>$v_0$)" in ElementTree.parse(tmp_path / "out/case-1.svg").getroot().itertext()
    page = (tmp_path / "out/index.html").read_text()
    assert (page.count("<i>"), page.count("(&lt;i&gt;$v_6$)")) == (0, 1)
