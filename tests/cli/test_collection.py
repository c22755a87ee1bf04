import functools
import hashlib
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

ONLINE = {"env": {"SPARSEMARK_OFFLINE": "0", "no_proxy": "127.0.0.1"}}


@pytest.fixture
def mirror(data):
    """The options that name a loopback copy of the collection and an empty cache."""
    handler = functools.partial(SimpleHTTPRequestHandler, directory=data / "collection")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield ["--collection-url", f"http://127.0.0.1:{server.server_port}", "--matrix-cache", "cache"]
        server.shutdown()


def test_a_fetched_matrix_runs_offline_and_carries_its_checksum(sparsemark, mirror, data):
    assert "offline" in sparsemark.error("inspect", "HB/1138_bus", *mirror, "--offline", **ONLINE).lower()
    checksum = hashlib.sha256((data / "collection/MM/HB/1138_bus.tar.gz").read_bytes()).hexdigest()
    assert sparsemark("fetch", "hb/1138_BUS", *mirror, **ONLINE).stdout.split()[:2] == ["HB/1138_bus", checksum]
    (case,) = sparsemark.cases("spmv", "--matrix", "HB/1138_bus", "--variant", "tuned", *mirror, "--offline")
    assert (case["entries"], case["sha256"]) == (4054, checksum)


def test_a_sweep_goes_on_past_a_matrix_that_the_server_lacks(sparsemark, mirror):
    matrices = ["--matrix", "HB/bcsstk14", "--matrix", "Bai/dwg961b", "--matrix", "Pajek/Journals"]
    cases = sparsemark.cases("spmv", *matrices, "--variant", "tuned", *mirror, status=2, **ONLINE)
    assert [case["status"] for case in cases] == ["bad-input", "skipped", "ok"]


def test_list_filters_the_index(sparsemark, mirror):
    lines = sparsemark("list", "matrices", "group=Bates", "spd=yes", *mirror, **ONLINE).stdout.splitlines()
    assert [line.split()[:4] for line in lines[1:]] == [["Bates/Chem97ZtZ", "2541", "2541", "7361"]]


def test_solve_says_when_an_archive_has_no_right_hand_side(sparsemark, mirror):
    assert "no right-hand side" in sparsemark.error("solve", "HB/1138_bus", "--rhs", "archive", *mirror, **ONLINE)
