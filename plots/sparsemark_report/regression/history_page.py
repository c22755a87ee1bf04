"""The history as a page with a figure for each case, and its changes as Markdown."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import geometric_mean

import jinja2
from matplotlib.figure import Figure

from ..figures.style import house_style, render
from ..report_folder import PAGE, ReportFolder
from ..tables import Table, as_markdown
from ..text import counted, duration_unit, elided, printable
from .history import Point, Trend
from .writing import percent

HEADINGS = ("Case", "Changed at", "After", "Change", "Interval", "Note", "Platform")
BLUE, RED, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#999999"
MOST_TICKS = 24

TEMPLATE = jinja2.Environment(autoescape=True).from_string("""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="generator" content="sparsemark-report">
<title>Performance history</title>
<style>
body { font-family: sans-serif; max-width: 75em; margin: 2em auto; padding: 0 1em }
td, th { text-align: left; padding: .2em .6em; border-bottom: 1px solid #ddd }
td:first-child { overflow-wrap: anywhere; width: 30% }
img { max-width: 100% }
</style>
<h1>Performance history</h1>
<p>{{ summary }}</p>
{% if rows %}<table><tr>{% for heading in headings %}<th>{{ heading }}</th>{% endfor %}</tr>
{% for row in rows %}<tr>{% for cell in row %}<td>{{ cell }}</td>{% endfor %}</tr>
{% endfor %}</table>{% endif %}
{% for file, name in figures %}<p><img src="{{ file }}" alt="{{ name }}" loading="lazy"></p>
{% endfor %}</html>
""")


def full_name(point: Point) -> str:
    return f"{point.commit} ({point.label})" if point.label else point.commit


def short_name(point: Point, digits: int) -> str:
    """A hash is known by its start, but other names may differ only at their end."""
    commit = printable(point.commit)
    commit = commit[:digits] if re.fullmatch("[0-9a-f]+(-dirty)?", commit) else elided(commit, 20)
    return f"{commit} ({elided(point.label, 24)})" if point.label else commit


def change_rows(trend: Trend) -> Iterator[list[str]]:
    """A step lies after the last commit with a time, and at or before the one named."""
    for before, place in pairwise(trend.timed()):
        if change := trend.steps.get(place):
            old, new = trend.points[before], trend.points[place]
            plans = old.samples.plan, new.samples.plan
            note = f"plan was '{plans[0]}', is '{plans[1]}'" if plans[0] != plans[1] else ""
            interval = f"{percent(change.low)} to {percent(change.high)}"
            row = [trend.name, full_name(new), full_name(old), percent(change.estimate), interval, note, trend.platform]
            yield [printable(cell) for cell in row]


def draw(trend: Trend) -> Figure:
    figure = Figure(figsize=(12, 3.8), layout="constrained")
    axes = figure.add_subplot()
    seconds = trend.timed()
    unit, scale = duration_unit(max(map(max, seconds.values())))
    means = {place: geometric_mean(each) / scale for place, each in seconds.items()}

    places, times = zip(*((place, time / scale) for place, each in seconds.items() for time in each), strict=True)
    axes.plot(places, times, ".", color=GREY, label="process")
    axes.plot(list(means), list(means.values()), "o", color=BLUE, markersize=5, label="commit")
    for start, end in pairwise([0, *trend.steps, len(trend.points)]):
        level = geometric_mean(mean for place, mean in means.items() if start <= place < end)
        axes.hlines(level, start - 0.4, end - 0.6, color=BLUE, linewidth=1, label="" if start else "level")
    if wrong := [place for place in range(len(trend.points)) if place not in seconds]:
        axes.plot(wrong, [0] * len(wrong), "X", color=RED, clip_on=False, label="wrong or failed")
    for place, change in trend.steps.items():
        colour = RED if change.estimate > 0 else GREEN
        axes.axvline(place, color=colour, linestyle="--", linewidth=1)
        label = f" {short_name(trend.points[place], 8)} {percent(change.estimate)}"
        axes.text(place, 0.02, label, transform=axes.get_xaxis_transform(), rotation=90, ha="right", color=colour)

    ticks = range(0, len(trend.points), math.ceil(len(trend.points) / MOST_TICKS))
    axes.set_xticks(ticks, [short_name(trend.points[place], 12) for place in ticks], rotation=35, ha="right")
    axes.set(xlabel="commit", ylabel=f"time ({unit})", xlim=(-0.6, len(trend.points) - 0.4), ylim=(0, 1.1 * max(times)))
    axes.set_title("\n".join(textwrap.fill(printable(line), 130) for line in (trend.name, trend.platform)))
    figure.legend(loc="outside right center")
    return figure


def write_history(trends: Sequence[Trend], folder: ReportFolder) -> str:
    figures = []
    with house_style():
        for number, trend in enumerate(sorted(trends, key=lambda trend: not trend.steps), 1):
            figures.append((f"case-{number}.svg", printable(trend.name)))
            folder.add(figures[-1][0], render(draw(trend), ["svg"])["svg"])
    rows = [row for trend in trends for row in change_rows(trend)]
    commits = len({point.commit for trend in trends for point in trend.points})
    summary = f"{counted(len(rows), 'change')} in {counted(len(trends), 'case')} over {counted(commits, 'commit')}."
    page = TEMPLATE.render(summary=summary, headings=HEADINGS, rows=rows, figures=figures)
    folder.add(PAGE, page.encode())
    return f"{summary}\n" + (f"\n{as_markdown(Table(HEADINGS, rows))}\n" if rows else "")
