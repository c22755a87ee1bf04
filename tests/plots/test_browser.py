import shutil

import pytest

from browser import PROGRAM, Browser
from synthetic import ON_GPU, failed, timed

pytestmark = pytest.mark.skipif(PROGRAM is None, reason="Chromium is not installed; ci/setup.sh installs it")

MARKUP, FORMULA, SCRIPT = "<b>$x_1$", "=1+1", '"><script>window.ran = 1</script>'
TABLE = "document.querySelector('#result-1 table')"


@pytest.fixture
def browser(tmp_path):
    browser = Browser(tmp_path / "profile")
    yield browser
    browser.close()


def sorted_by(browser, heading, shown):
    """Clicks on one heading, and reads the column under another."""
    headings = browser.evaluate(f"Array.from({TABLE}.tHead.rows[0].cells, cell => cell.textContent)")
    browser.click(f"{TABLE}.querySelectorAll('button')[{headings.index(heading)}]")
    return browser.evaluate(f"Array.from({TABLE}.tBodies[0].rows, row => row.cells[{headings.index(shown)}].innerText)")


@pytest.mark.usefixtures("only_svg")
def test_the_page_loads_alone_and_offline_and_sorts_a_table(browser, report, result_file, tmp_path):
    # As text, these times would sort the other way round.
    cases = [timed("tuned", MARKUP, 2000), failed("mkl", "no", "m10"), timed("tuned", FORMULA, 900)]
    cases += [timed("tuned", SCRIPT, 1.5e6), timed("tuned", "m9", 95)]
    gpu = result_file(timed("tuned", MARKUP), name="gpu.json", **ON_GPU)
    report("html", result_file(*cases), gpu, "--out", tmp_path / "report")
    alone = shutil.copy(tmp_path / "report" / "index.html", tmp_path / "alone.html")
    browser.open(alone)

    requests = [event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")]
    assert [url for url in requests if not url.startswith("data:")] == [alone.as_uri()]
    drawn = browser.evaluate("Array.from(document.images, image => image.naturalWidth > 0)")
    assert drawn == [True] * len(list(tmp_path.glob("report/*.svg")))
    headings = browser.evaluate("Array.from(document.querySelectorAll('h2'), heading => heading.innerText)")
    assert headings[:5] == ["Findings", "Machines", "Contents", "All findings", "Across platforms"]
    assert browser.evaluate("document.querySelector('#findings li:nth-child(2)').innerText").startswith("One product")

    assert sorted_by(browser, "Time", "Time") == ["95.0 µs", "900 µs", "2.00 ms", "1.50 s", ""]
    assert sorted_by(browser, "Time", "Input") == [SCRIPT, MARKUP, FORMULA, "m9", "m10"]
    assert sorted_by(browser, "Input", "Input")[-2:] == ["m9", "m10"]
    assert browser.evaluate("[document.querySelectorAll('b').length, typeof window.ran]") == [0, "undefined"]
    assert browser.seen("Runtime.exceptionThrown") == []
