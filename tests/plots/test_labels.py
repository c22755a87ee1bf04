import random

import pytest

from sparsemark_report.model import Input
from sparsemark_report.text import short_labels


def labels(*specs):
    return list(short_labels(Input(spec, None, spec.startswith("tile:")) for spec in specs).values())


@pytest.mark.parametrize(
    ("specs", "expected"),
    [
        (["/data/bcsstk14.mtx.gz", "rmat:scale=20"], ["bcsstk14", "rmat:scale=20"]),
        (["/data/old/a.mtx", "/data/new/a.mtx"], ["old/a", "new/a"]),
        (["a.mtx", "a.mtx.gz"], ["a.mtx", "a.mtx.gz"]),
        (["a", "in/a.mtx"], ["a", "in/a"]),
        (["fem:nodes=9,values=unsymmetric"], ["fem:nodes=9"]),
        (["fem:nodes=9,values=unsymmetric", "fem:nodes=9"], ["fem:nodes=9,values=unsymmetric", "fem:nodes=9"]),
        (["tile:of=/data/a.mtx,copies=8"], ["a (tiled)"]),
        (["tile:of=a.mtx,copies=8", "tile:of=a.mtx,copies=9"], ["a,copies=8 (tiled)", "a,copies=9 (tiled)"]),
        (
            ["d/a.mtx.gz", "tile:of=d/a.mtx.gz,entries=20e6", "tile:of=d/a.mtx.gz,entries=20e6,layout=interleaved"],
            ["a", "a (tiled)", "a,interleaved (tiled)"],
        ),
    ],
)
def test_labels_are_as_short_as_stays_distinct(specs, expected):
    assert labels(*specs) == expected


def test_long_names_that_differ_in_the_middle_stay_distinct_and_tiled():
    first, second = labels(*(f"tile:of={'x' * 60}{middle}{'y' * 60},copies=2" for middle in "ab"))
    assert first != second
    assert all("(tiled)" in label and len(label) < 55 for label in (first, second))


def test_different_inputs_never_share_a_label():
    choose = random.Random(1).choice
    parts = (["", "d/", "e/d/"], ["a", "a.mtx", "b" * 50], ["", ",copies=2", ",shift=1"], ["", ",layout=diagonal"])
    for _ in range(200):
        specs = {choose(["", "tile:of="]) + "".join(map(choose, parts)) for _ in range(12)}
        assert len(set(labels(*sorted(specs)))) == len(specs)
