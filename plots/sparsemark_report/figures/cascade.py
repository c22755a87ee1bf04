"""The cascade plot of Sewall and others: how each variant's efficiency falls as platforms are added, its best first."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..model import Run
from ..portability import Comparison, comparisons, pennycook, platform_letters
from ..suites import Plot
from ..text import counted, elided
from .palette import INK, Looks, variant_looks
from .style import add_legend, key, panel_places, titled_figure

CAPTION = (
    "Each variant takes the platforms from its best to its worst; beside the panel stand that order and its Pennycook "
    "metric over them all. A solid line is its efficiency on each platform, and a dashed one the metric over the "
    "platforms so far. Both fall to 0 at a platform that it does not support."
)
KINDS = {"application": "Of the fastest variant (%)", "architectural": "Of the roof (%)"}

Efficiencies = dict[str, dict[str, float]]  # by variant, then platform


def known(comparison: Comparison, kind: str) -> Efficiencies:
    """Nothing if a platform has no roofs, since the only known figures would then be zeros."""
    found = {score.variant: getattr(score, kind) for score in comparison.scores()}
    return {} if any(None in own.values() for own in found.values()) else found


def draw(runs: Sequence[Run]) -> Figure | None:
    if not (rows := comparisons(runs)):
        return None
    letters = platform_letters(runs)
    used = [name for name in letters if any(name in row.platforms for row in rows)]
    panels = [{kind: own for kind in KINDS if (own := known(row, kind))} for row in rows]
    looks = variant_looks(variant for panel in panels for variant in panel["application"])
    heights = [max(1.8, 0.2 * len(panel["application"]) + 0.3) for panel in panels]
    lines = ["Performance portability", *(f"{letters[name]}: {elided(name, 96)}" for name in used)]
    figure = titled_figure(lines, 0.3 + 0.22 * len(lines) + sum(heights) + 0.85 * len(rows))
    columns = max(map(len, panels))
    places = panel_places(figure, heights, [1] * columns)
    for y, (row, panel) in enumerate(zip(rows, panels, strict=True)):
        inputs = counted(len(row.problems), "matrix" if row.problems[0].fingerprint else "length")
        for x, (kind, efficiencies) in enumerate(panel.items()):
            axes = figure.add_subplot(places[y * columns + x])
            axes.set_title(f"{elided(row.task, 32)}, {inputs}: {kind}", size=10)
            axes.set_ylabel(KINDS[kind])
            draw_panel(axes, efficiencies, letters, looks)
    styles = {"efficiency on that platform": "-", "Pennycook's metric up to there": "--"}
    add_legend(figure, [key(label, color=INK, linestyle=style) for label, style in styles.items()])
    return figure


def draw_panel(axes: Axes, efficiencies: Efficiencies, letters: Mapping[str, str], looks: Looks) -> None:
    handles, labels = [], []
    for variant, own in efficiencies.items():
        order = sorted(own, key=lambda platform: -own[platform])
        counts = range(1, len(order) + 1)
        metric = [100 * (pennycook(own[platform] for platform in order[:count]) or 0) for count in counts]
        look = {**looks[variant], "clip_on": False, "markersize": 5.5}
        handles += axes.plot(counts, [100 * own[platform] for platform in order], lw=1.4, label=variant, **look)
        axes.plot(counts, metric, "--", linewidth=0.9, color=look["color"], label=f"{variant}, metric")
        supported = " ".join(letters[platform] for platform in order if own[platform]) or "none"
        labels.append(f"{elided(variant, 22)}: {supported}; {metric[-1]:.0f}%")
    axes.set(xlim=(0.9, len(order) + 0.1), ylim=(0, 104), xticks=counts, xlabel="Platforms, best first (count)")
    axes.grid()
    title = "Variant: order; metric"
    axes.legend(
        handles,
        labels,
        loc="upper left",
        bbox_to_anchor=(1.01, 1.04),
        fontsize=8.5,
        labelspacing=0.3,
        title=title,
        title_fontsize=8.5,
        alignment="left",
    )


PLOT: Plot[Sequence[Run]] = Plot("cascade", "Cascade plot", draw, CAPTION)
