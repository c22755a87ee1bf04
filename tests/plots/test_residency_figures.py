import pytest

from drawn import line, points, texts
from sparsemark_report.figures import roofline
from sparsemark_report.suites import ceilings
from sparsemark_report.suites.residency import draw_breakdown, draw_roofline, draw_team_grid
from studies import linked_ceilings, mode, residency

pytestmark = pytest.mark.usefixtures("styled")


def stack(axes, row):
    return {bars.get_label(): (bars[row].get_x(), bars[row].get_width()) for bars in axes.containers}


def test_the_breakdown_stacks_each_modes_fastest_setting(result_of):
    whole, working = draw_breakdown(result_of(*residency())).axes
    labels = [label.get_text() for label in whole.get_yticklabels()]
    assert labels[:2] == ["host", "offload-all, pageable (team 256)"]
    assert stack(whole, 1)["reading"] == pytest.approx((0, 50))
    assert stack(whole, 1)["host vector work"] == pytest.approx((65, 4))
    assert stack(working, 1)["transfers to the device"] == pytest.approx((3, 4.8))
    assert {"69.0 ms, 72% reading", "Whole job (ms)"} <= set(texts(whole))
    assert {"19.0 ms, never pays off", "4.00 ms, pays off after 11", "4.00 ms"} <= set(texts(working))


def test_payback_is_against_the_host_at_its_best(result_of):
    hosts = mode("host", 800, threads=1), mode("host", 400)
    residents = mode("resident", 99, threads=1, payback=2), mode("resident", 100, payback=4)
    whole, working = draw_breakdown(result_of(*hosts, *residents)).axes
    assert whole.get_title("left") == "a, cg, 2 threads"
    assert "4.00 ms, pays off after 4" in texts(working)


def test_a_mode_with_no_host_to_beat_is_not_judged(result_of):
    assert "never pays off" not in "".join(texts(draw_breakdown(result_of(mode("resident", 100)))))


def test_the_grid_has_a_cell_for_each_thread_count_and_team_size(result_of):
    axes = draw_team_grid(result_of(*residency())).axes[0]
    assert axes.get_title("left") == "a, cg: time of one iteration (µs)"
    assert [label.get_text() for label in axes.get_xticklabels()][:5] == ["none", "128", "256", "512", "tuned"]
    assert list(axes.collections[-1].get_array().flat) == pytest.approx([3, 2, 2.5, 2.2, 1.5, 1, 1.25, 1.1])
    fastest = [cell.get_text() for cell in axes.texts if cell.get_weight() == "bold"]
    assert fastest == ["200", "1600", "600", "400", "150", "100"]


def slope(axes, label):
    x, y = line(axes, label).get_xydata()[0]
    return pytest.approx(y / x)


def test_offload_modes_are_placed_by_the_bytes_on_the_link(result_of):
    (axes,) = draw_roofline(result_of(*residency(), ceilings=linked_ceilings())).axes
    assert points(axes, "offload-spmv, pageable") == [2, 0.5]
    assert points(axes, "offload-all, pageable") == [0.1, 0.125]
    assert points(axes, "resident") == [0.2, 2]
    assert slope(axes, "link, pinned 50.0 GB/s") == 50
    assert slope(axes, "link, pageable 10.0 GB/s") == 10
    assert slope(axes, "host memory 8.00 GB/s") == 8
    assert slope(axes, "device memory 20.0 GB/s") == 20


def test_with_no_device_no_roof_is_called_the_devices(result_of):
    figure = draw_roofline(result_of(*residency(link="host-copy"), ceilings=linked_ceilings(gpu=False)))
    roofs = {text for text in texts(figure) if text.endswith("GB/s")}
    assert roofs == {"memory 20.0 GB/s", "host copy, pinned 50.0 GB/s", "host copy, pageable 10.0 GB/s"}


def test_the_general_figures_leave_residency_out(run_of):
    run = run_of(*residency(threads=(2,)), roofs=False)
    assert roofline.draw(run) is None
    assert ceilings.draw(run) is None


def test_demoted_buffers_are_held_against_the_pinned_link(result_of):
    demoted = mode("offload-spmv", 100, link_bytes=1e5, buffers="pinned-demoted")
    (axes,) = draw_roofline(result_of(demoted, ceilings=linked_ceilings(threads=(2,)))).axes
    assert slope(axes, "link, pinned 50.0 GB/s") == 50
