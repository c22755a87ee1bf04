from xml.etree import ElementTree

import pytest
from figures import redraw

from sparsemark_report.errors import InputError
from synthetic import ON_GPU, timed


@pytest.fixture
def root(tmp_path, result_file):
    (tmp_path / "results" / "studies").mkdir(parents=True)
    (tmp_path / "docs").mkdir()
    (tmp_path / "results" / "schema.json").write_text("{}")
    result_file(timed("tuned"), name="results/any-name.json.gz")
    result_file(timed("tuned"), name="results/other.json.gz", **ON_GPU)
    result_file(timed("tuned"), timed("mkl"), name="results/studies/extra.json.gz", machine="Study CPU")
    return tmp_path


def test_each_linked_figure_is_drawn_from_the_result_that_its_name_picks(root):
    expected = {"bandwidth": "Test GPU", "cpu-bandwidth": "Test CPU", "extra-bandwidth": "Study", "speedup": "Study"}
    (root / "README.md").write_text("![](docs/figures/bandwidth.svg), but not the example `figures/none.png`")
    (root / "docs" / "page.md").write_text("\n".join(f"![](figures/{name}.svg)" for name in list(expected)[1:]))
    redraw(root)
    drawn = {path.stem: "".join(ElementTree.parse(path).getroot().itertext()) for path in root.glob("docs/figures/*")}
    assert drawn.keys() == expected.keys()
    assert all(machine in drawn[name] for name, machine in expected.items())


def test_a_figure_that_no_result_gives_is_an_error_at_its_link(root):
    (root / "docs" / "page.md").write_text("\n![](figures/scaling.png)")
    with pytest.raises(InputError, match=r"page\.md:2: no file in results/ gives the figure 'scaling'"):
        redraw(root)
