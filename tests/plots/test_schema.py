import json

import pytest

from synthetic import RESULTS, SCHEMA, failed, result, timed


def test_the_schema_is_a_schema_and_allows_additions():
    SCHEMA.check_schema(SCHEMA.schema)
    assert SCHEMA.is_valid(result(timed("new-variant", kernel="new-kernel", imbalance=1.2), ranks=4))


@pytest.mark.parametrize(
    "content",
    [
        result(timed("tuned"), sparsemark_format=2),
        result(timed("tuned"), cores="4"),
        result(timed("tuned", real_time="fast")),
        result(timed("tuned", verified=False)),
        result(timed("tuned", speedup=2)),
        result([failed("tuned", "wrong")[0] | {"real_time": 1}]),
        result([failed("tuned", "wrong")[0] | {"status": "skipped"}]),
    ],
    ids=["newer", "text-count", "text-time", "unverified-time", "speedup-over-nobody", "timed-failure", "no-reason"],
)
def test_the_schema_refuses(content):
    assert not SCHEMA.is_valid(content)


@pytest.mark.parametrize(
    "name", sorted({str(path.relative_to(RESULTS)) for path in RESULTS.rglob("*.json")} - {"schema.json"})
)
def test_a_reference_result_validates_and_renders(name, report, tmp_path):
    SCHEMA.validate(json.loads((RESULTS / name).read_bytes()))
    report("html", RESULTS / name, "--out", tmp_path)
    assert "<img" in (tmp_path / "index.html").read_text(encoding="utf-8")
