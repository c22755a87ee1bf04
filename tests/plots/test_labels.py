import pytest

from sparsemark_report.labels import short_labels
from sparsemark_report.model import Input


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
        (["tile:of=/data/a.mtx,copies=8"], ["a,copies=8 (tiled)"]),
    ],
)
def test_labels_are_as_short_as_stays_distinct(specs, expected):
    assert labels(*specs) == expected


def test_long_names_that_differ_in_the_middle_stay_distinct_and_tiled():
    first, second = labels(*(f"tile:of={'x' * 60}{middle}{'y' * 60},copies=2" for middle in "ab"))
    assert first != second
    assert all("(tiled)" in label and len(label) < 55 for label in (first, second))
