import pytest

from drawn import flaws, points, texts
from sparsemark_report.suites import distributed
from studies import in_suite
from synthetic import changed, timed

pytestmark = pytest.mark.usefixtures("styled")

PLACEMENT = {
    "mpi": "Test MPI",
    "nodes": 1,
    "devices": 2,
    "shared_devices": True,
    "buffers": "host",
    "ranks": [{"node": 0, "local_rank": rank, "device": 0, "affinity": ["0-1"]} for rank in range(4)],
}
MODEL = {"model_ranks": [4, 1024], "model_seconds": [3e-4, 2e-5]}


def iteration(ranks, us, variant="tuned", matrix="big", entries=4000, weak_of=None, **derived):
    parameters = {"ranks": str(ranks)} | ({"weak_of": weak_of} if weak_of else {})
    counters = {"compute_seconds": 6e-4, "halo_seconds": (ranks - 1) * 1e-4, "reduction_seconds": 1e-4}
    rows = changed(timed(variant, matrix, us, kernel="cg", **derived), entries=entries)
    return in_suite("distributed", rows, parameters, counters)


@pytest.fixture
def sweep(result_of):
    strong = [iteration(1, 800), iteration(4, 250, series=MODEL), iteration(4, 500, "petsc-aij")]
    weak = iteration(1, 125, matrix="small", entries=1000, weak_of="big")
    return result_of(*strong, weak, ranks=4, placement=PLACEMENT)


def test_strong_and_weak_scaling_and_the_shares(sweep):
    figure = distributed.draw_scaling(sweep)
    strong, weak, shares = figure.axes
    assert points(strong, "tuned") == [1, 800, 4, 250]
    assert points(strong, "ideal") == [1, 800, 4, 200]
    assert points(weak, "tuned") == [1, 100, 4, 50]
    assert [bar.get_height() for bar in shares.patches[1::2]] == pytest.approx([60, 30, 10])
    assert "4 ranks on 1 node; ranks share cores" in figure.texts[0].get_text()
    assert flaws(figure) == []


def test_the_model_is_called_one_and_kept_apart_from_the_measurements(sweep):
    figure = distributed.draw_model(sweep)
    (axes,) = figure.axes
    assert points(axes, "tuned") == [1, 800, 4, 250]
    assert points(axes, "tuned, model") == [4, 300, 1024, 20]
    assert figure.texts[0].get_text().startswith("A model, not a measurement")
    assert "petsc-aij" not in " ".join(texts(figure))
    assert flaws(figure) == []


def test_one_rank_gives_neither(result_of):
    alone = result_of(iteration(1, 800))
    assert (distributed.draw_scaling(alone), distributed.draw_model(alone)) == (None, None)
