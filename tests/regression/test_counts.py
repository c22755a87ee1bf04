"""The count gate's judge, on dumps in callgrind's format."""

import io
import runpy
from pathlib import Path

import pytest

main = runpy.run_path(str(Path(__file__).parents[2] / "ci/checks/counts.py"))["main"]


def dump(folder, names=("spmv/a:b",), instructions=10**6, l1=50000, last=1000, moved=4096):
    folder.mkdir()
    for number, name in enumerate(names):
        (folder / f"callgrind.out.{number}").write_text(
            f"desc: D1 cache: 32768 B\ndesc: Trigger: Client Request: {name}\n"
            f"events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw\ntotals: {instructions} 1 2 3 {l1 - 7} 7 4 {last}\n"
        )
    (folder / "moved.tsv").write_text("".join(f"{name}\t{moved}\n" for name in names))
    return str(folder)


@pytest.fixture
def judge(tmp_path, capsys, monkeypatch):
    def run(declared="", **change):
        monkeypatch.setattr("sys.stdin", io.StringIO(declared))
        return main([dump(tmp_path / "base"), dump(tmp_path / "new", **change)]), "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("change", "status", "text"),
    [
        ({"instructions": 1020000, "l1": 51500, "last": 1200}, 0, "passed"),
        ({"instructions": 1020001}, 1, "FAIL     spmv/a:b: instructions 1,000,000 -> 1,020,001 (+2.0%)"),
        ({"l1": 51501}, 1, "l1_misses"),
        ({"last": 1201}, 1, "last_misses"),
        ({"moved": 4097}, 1, "moved_bytes"),
        ({"instructions": 500000}, 0, "better   spmv/a:b: instructions"),
        ({"names": ["other"]}, 1, "spmv/a:b: vanished"),
        ({"names": ["spmv/a:b", "other"]}, 0, "new      other"),
        ({"names": []}, 2, "no case"),
        ({"instructions": 0}, 2, "counted no instruction"),
    ],
)
def test_a_change_is_judged(judge, change, status, text):
    found, printed = judge(**change)
    assert found == status
    assert text in printed


@pytest.mark.parametrize(
    ("declared", "status", "text"),
    [
        ("\n\nspmv/* prefetches pay for themselves\r\n", 0, "(+100.0%): prefetches pay for themselves"),
        ("cg/* another kernel\n", 1, "FAIL"),
        ("spmv/*\n", 2, "gives no reason"),
    ],
)
def test_a_rise_passes_only_where_a_commit_declares_it_with_a_reason(judge, declared, status, text):
    found, printed = judge(declared, instructions=2 * 10**6)
    assert found == status
    assert text in printed
