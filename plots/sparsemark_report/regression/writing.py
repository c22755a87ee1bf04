"""An outcome as Markdown for a pull request, and as JUnit XML."""

from collections import Counter
from statistics import median
from xml.etree import ElementTree

from ..tables import Table, as_markdown, markdown_text
from ..text import counted, duration_text, printable
from .outcome import Outcome, Pooled, Ruling
from .samples import NOT_COMPARABLE, Samples
from .verdicts import ADDED, FASTER, INCONCLUSIVE, ITERATIONS, SAME, SLOWER, UNTIMED

HEADINGS = ("Case", "Verdict", "Base", "New", "Change", "Interval", "Could see", "Processes", "Note")
# More unremarkable rows than this are folded away.
OPEN_ROWS = 20


def percent(share: float) -> str:
    return f"{share:+.1%}" if share < 100 else "over +10,000%"


def verdict_text(ruling: Ruling) -> str:
    judgement = ruling.judgement
    return judgement.verdict + (f", more {ITERATIONS}" if judgement.iteration_rise is not None else "")


def note_text(ruling: Ruling) -> str:
    waived = [f"waived: {waiver.reason or waiver.place}" for waiver in ruling.waivers]
    return "; ".join(filter(None, [ruling.judgement.note, *waived]))


def time_text(samples: Samples | None) -> str:
    return duration_text(median(samples.seconds)) if samples and samples.seconds else ""


def cells(ruling: Ruling) -> list[str]:
    """One for each of HEADINGS."""
    one = ruling.judgement
    figures = [""] * 4
    if (change := one.change) and one.base and one.new:
        interval = f"{percent(change.low)} to {percent(change.high)}"
        processes = f"{len(one.base.seconds)} + {len(one.new.seconds)}"
        figures = [percent(change.estimate), interval, percent(change.visible), processes]
    verdict = ("FAIL: " if ruling.faults else "") + verdict_text(ruling)
    return [one.name, verdict, time_text(one.base), time_text(one.new), *figures, note_text(ruling)]


def summary(outcome: Outcome) -> str:
    counts = Counter(ruling.judgement.verdict for ruling in outcome.rulings)
    text = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    text += f". The threshold is {100 * outcome.threshold:g}%."
    if visible := [change.visible for ruling in outcome.rulings if (change := ruling.judgement.change)]:
        text += (
            f" The smallest slowdown that this could have seen is {percent(median(visible))} in the median case,"
            f" and {percent(max(visible))} in the noisiest."
        )
    return text


def headline(outcome: Outcome) -> str:
    """A case has passed only if its times were compared and gave an answer."""
    cases = counted(len(outcome.rulings), "case")
    if outcome.failures:
        return f"failed in {outcome.failures:,} of {cases}"
    if outcome.pooled and outcome.pooled.slower:
        return f"failed, as {counted(outcome.pooled.cases, 'case')} are slower together"
    counts = Counter(ruling.judgement.verdict for ruling in outcome.rulings)
    passed = counts[SAME] + counts[FASTER] + counts[SLOWER]  # The slower ones are waived.
    if passed == len(outcome.rulings):
        return f"passed in {cases}"
    if not passed:
        return f"undecided in {cases}"
    doubtful = counts[INCONCLUSIVE] + counts[NOT_COMPARABLE]
    return f"passed in {passed:,} of {cases}" + (f", undecided in {doubtful:,}" if doubtful else "")


def pooled_text(pooled: Pooled) -> str:
    change = pooled.change
    return (
        f"Taken together, {counted(pooled.cases, 'case')} changed by {percent(change.estimate)} "
        f"({percent(change.low)} to {percent(change.high)}) in the geometric mean."
    )


def markdown(outcome: Outcome) -> str:
    blocks = [f"## Performance: {headline(outcome)}"]
    blocks += [f"> {markdown_text(warning)}" for warning in outcome.warnings]
    blocks += [summary(outcome), *([pooled_text(outcome.pooled)] if outcome.pooled else [])]
    blocks += map(markdown_text, outcome.notes)

    def is_plain(ruling: Ruling) -> bool:
        return ruling.judgement.verdict in (SAME, INCONCLUSIVE, ADDED, UNTIMED) and not ruling.faults + ruling.waivers

    rulings = sorted(outcome.rulings, key=lambda ruling: (not ruling.faults, is_plain(ruling)))
    folded = [ruling for ruling in rulings if is_plain(ruling)]
    if len(folded) <= OPEN_ROWS:
        folded = []
    if shown := rulings[: len(rulings) - len(folded)]:
        blocks.append(as_markdown(Table(HEADINGS, [*map(cells, shown)])))
    if folded:
        opening = f"<details><summary>{len(folded)} cases with no change shown</summary>"
        blocks += [opening, as_markdown(Table(HEADINGS, [*map(cells, folded)])), "</details>"]
    return "\n\n".join(blocks) + "\n"


def junit(outcome: Outcome) -> str:
    """A test for each case. One that gave no answer, or is waived, counts as skipped."""
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="performance", errors="0")
    for ruling in outcome.rulings:
        name, *rest = map(printable, cells(ruling))  # XML cannot hold control characters, even escaped.
        details = "; ".join(f"{heading}: {cell}" for heading, cell in zip(HEADINGS[1:], rest, strict=True) if cell)
        case = ElementTree.SubElement(suite, "testcase", classname="performance", name=name)
        if ruling.faults:
            ElementTree.SubElement(case, "failure", type=" ".join(ruling.faults), message=details)
        elif ruling.waivers or ruling.judgement.verdict in (INCONCLUSIVE, NOT_COMPARABLE, ADDED, UNTIMED):
            ElementTree.SubElement(case, "skipped", message=details)
        ElementTree.SubElement(case, "system-out").text = details
    if outcome.pooled and outcome.pooled.slower:
        case = ElementTree.SubElement(suite, "testcase", classname="performance", name="the cases together")
        ElementTree.SubElement(case, "failure", type=SLOWER, message=pooled_text(outcome.pooled))
    if outcome.warnings:
        ElementTree.SubElement(suite, "system-err").text = "\n".join(map(printable, outcome.warnings))
    for count, path in (("tests", "testcase"), ("failures", "testcase/failure"), ("skipped", "testcase/skipped")):
        suite.set(count, str(len(suite.findall(path))))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'
