import gzip
import json

import pytest

from sparsemark_report.findings import topics
from sparsemark_report.page import RESULT_PLOTS, RUN_PLOTS, illustrated
from sparsemark_report.reading import read_results
from studies import linked_ceilings, residency, schedule
from synthetic import ON_GPU, RESULTS, SCHEMA, failed, on_vectors, patterns, result, sampled, skipped, solved, timed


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


def test_the_synthetic_results_are_valid():
    cases = [solved("tuned"), on_vectors("tuned", 8), sampled("mkl", [[1], [2]]), failed("a", "b"), skipped("c", "d")]
    cases += [*schedule(threads=(1,)), *residency(threads=(1,))]
    assert list(SCHEMA.iter_errors(result(*cases, matrices=patterns("a"), ceilings=linked_ceilings(), **ON_GPU))) == []


@pytest.mark.usefixtures("styled")
@pytest.mark.parametrize("path", sorted(RESULTS.rglob("*.json.gz")), ids=lambda path: path.name)
def test_a_reference_result_validates_and_has_findings_and_no_empty_panel(path):
    content = json.loads(gzip.decompress(path.read_bytes()))
    # A case's samples differ only in their numbers, and checking them all would take most of the suite's time.
    SCHEMA.validate(content | {"benchmarks": [row for row in content["benchmarks"] if not row.get("repetition_index")]})
    (reference,) = read_results([path])
    for verdict in (verdict for topic in topics(reference) for verdict in topic.verdicts):
        assert f"per {verdict.best.unit}" in verdict.text
        assert "The limit is" in verdict.text or verdict.best.roof_share is None
    figures = [plot.draw(reference) for plot in RESULT_PLOTS]
    figures += [plot.draw(run) for plot in RUN_PLOTS for run in illustrated(reference)]
    panels = [axes for figure in figures if figure for axes in figure.axes]
    assert bool(panels) != ("4-ranks" in path.name)  # One variant on one number of ranks leaves nothing to compare.
    assert all(axes.has_data() for axes in panels)
