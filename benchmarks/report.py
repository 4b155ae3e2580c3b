"""The results as Markdown tables, and as a chart."""

import random
import re
import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path

from results import Results, Row, Unit

_FEATURED = ("UseCase/particle-life", "radix-sort", "path-tracer", "material", "network")


def tables(results: Results) -> dict[str, str]:
    """The tables that have any rows, by name."""
    speed = [row for row in results.speed if row.samples]
    quality = [row for row in results.quality if row.samples]
    made = {
        "speed": _speed(speed),
        "shaders": _featured([*speed, results.hlsl_split, *quality]),
        "code": _quality(quality),
        "growth": _growth(results),
    }
    return {name: _markdown(lines) for name, lines in made.items() if len(lines) > 1}


def _markdown(lines: Sequence[Sequence[str]]) -> str:
    head, *body = lines
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (head, ["---"] * len(head), *body))


def _times(ratio: float) -> str:
    return f"{ratio:.2f}x" if ratio < 3 else f"{ratio:.1f}x"


def _pair(unit: Unit, ours: float, other: float) -> str:
    return f"{unit.show(ours)} / {unit.show(other)}"


def _speed(rows: Iterable[Row]) -> list[list[str]]:
    lines = [["Work", "Peer", "Shaders", "Gain", "Goal", "Median, dxilc / peer", "Least gain"]]
    for row in rows:
        ours = statistics.median(sample.ours for sample in row.samples)
        other = statistics.median(sample.other for sample in row.samples)
        goal = f"{row.goal:g}x{'' if row.mean_gain >= row.goal else ', missed'}" if row.goal else ""
        worst = f"{_times(row.worst.gain)} (`{row.worst.name}`)"
        gain, count = f"**{_times(row.mean_gain)}**", str(len(row.samples))
        lines.append([row.work, row.peer, count, gain, goal, _pair(row.unit, ours, other), worst])
    return lines


def _featured(rows: Iterable[Row]) -> list[list[str]]:
    lines = [["Work", "Peer", *(name.rpartition("/")[2] for name in _FEATURED)]]
    for row in rows:
        found = {s.name: _pair(row.unit, s.ours, s.other) for s in row.samples}
        if not found.keys().isdisjoint(_FEATURED):
            lines.append([row.work, row.peer, *(found.get(name, "") for name in _FEATURED)])
    return lines


def _quality(rows: Iterable[Row]) -> list[list[str]]:
    lines = [["Source", "Count", "Total, dxilc / DXC", "Mean ratio", "Fewer, same, more", "Worst"]]
    for row in rows:
        total = _pair(row.unit, sum(s.ours for s in row.samples), sum(s.other for s in row.samples))
        ratios = [s.ours / s.other for s in row.samples if s.ours and s.other]
        mean = f"**{statistics.geometric_mean(ratios):.2f}**" if ratios else ""
        signs = [(s.ours > s.other) - (s.ours < s.other) for s in row.samples]
        split = ", ".join(str(signs.count(sign)) for sign in (-1, 0, 1))
        worst = max(row.samples, key=lambda s: (s.ours + 1) / (s.other + 1))
        shown = f"{_pair(row.unit, worst.ours, worst.other)} (`{worst.name}`)" if 1 in signs else ""
        lines.append([row.peer, row.work, total, mean, split, shown])
    return lines


def _growth(results: Results) -> list[list[str]]:
    lines = [["Shape", "Text", "Time", "Over a tenth's time", "Memory", "Over a tenth's memory"]]
    for growth in results.growth:
        line = [growth.shape, Unit.BYTES.show(growth.text_bytes)]
        for unit, (small, large) in (Unit.SECONDS, growth.seconds), (Unit.BYTES, growth.memory):
            line += [unit.show(large), _times(large / small)]
        lines.append(line)
    return lines


def update_page(page: Path, made: dict[str, str]) -> None:
    """Replace the table that follows each `<!-- table: NAME -->`."""
    text = re.sub(
        r"(<!-- table: (\w+) -->\n)(?:\|.*\n)*",
        lambda found: found[1] + made[found[2]] if found[2] in made else found[0],
        page.read_text(encoding="utf-8"),
    )
    page.write_text(text, encoding="utf-8")


def draw_chart(results: Results, path: Path) -> None:
    """A dot for each shader's gain, with each row's mean and goal."""
    from matplotlib import figure, rc_context

    rows = [row for row in results.speed if len(row.samples) > 1][::-1]
    chart = figure.Figure(figsize=(9, 0.55 * len(rows) + 1), layout="constrained")
    axes = chart.subplots()
    jitter = random.Random(0)
    for y, row in enumerate(rows):
        heights = [y + jitter.uniform(-0.2, 0.2) for _ in row.samples]
        axes.scatter([s.gain for s in row.samples], heights, s=9, alpha=0.35, lw=0, c="tab:blue")
        axes.vlines(row.mean_gain, y - 0.28, y + 0.28, colors="black", lw=2)
        axes.text(row.mean_gain, y + 0.3, _times(row.mean_gain), ha="center", weight="bold")
        if row.goal:
            axes.vlines(row.goal, y - 0.28, y + 0.28, colors="tab:red", lw=1.2, linestyles="dotted")
    axes.set_yticks(range(len(rows)), [f"{row.work}\nagainst {row.peer}" for row in rows], size=9)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.axvline(1, color="gray", lw=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel(
        "The peer's cost over dxilc's. Dots: shaders. Black: geometric mean. Red: goal."
    )
    with rc_context({"font.size": 10}):
        chart.savefig(path, dpi=110)
