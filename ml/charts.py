"""A line chart as SVG, for pages and for files. It needs no style sheet, though pages recolour it by its classes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

WIDTH, PLOT_HEIGHT, LEFT, RIGHT, TOP, BELOW, LEGEND_ROW = 480, 220, 58, 20, 14, 50, 20
_LINES = [("#835700", "none"), ("#1f5aa6", "7 4"), ("#1a6b3c", "2 4"), ("#a8271d", "10 4 2 4")]
_MOST_DOTS, _MOST_ROWS = 25, 40


class Point(NamedTuple):
    x: float
    y: float
    low: float | None = None  # with `high`, the band around it
    high: float | None = None


class Series(NamedTuple):
    name: str
    points: Sequence[Point]  # by rising x


class _Axis:
    """Round ticks that cover the values, and where a value falls between two pixels."""

    def __init__(self, values: Sequence[float], start: float, end: float, least_step: float) -> None:
        low, high = min(values, default=0), max(values, default=1)
        rough = max((high - low) / 5, least_step)
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        if first == last:
            first, last = (first - 1, last) if last > 0 else (first, last + 1)
        self.ticks, self.start, self.end = [step * index for index in range(first, last + 1)], start, end

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


@dataclass(frozen=True)
class Chart:
    """Counts run along x, and shares from 0 to 1 up y."""

    title: str
    x_title: str
    y_title: str
    series: Sequence[Series]
    goal: tuple[str, float] | None = None  # a named level, drawn across the chart

    def svg(self, standalone: bool = False) -> str:
        """`standalone` gives a file with its own size and white ground."""
        points = [point for series in self.series for point in series.points]
        levels = [value for point in points for value in point[1:] if value is not None]
        x = _Axis([0, *(point.x for point in points)], LEFT, WIDTH - RIGHT, 1)
        y = _Axis(levels + ([self.goal[1]] if self.goal else []), TOP + PLOT_HEIGHT, TOP, 0.01)
        legend = self.series if len(self.series) > 1 else ()
        height = TOP + PLOT_HEIGHT + BELOW + LEGEND_ROW * len(legend)
        size = f' xmlns="http://www.w3.org/2000/svg" width="{WIDTH * 1.5:g}"' if standalone else ""
        parts = [
            f'<svg{size} viewBox="0 0 {WIDTH} {height}" role="img" font-family="sans-serif" font-size="13">',
            f"<title>{escape(self.title)}</title>",
            '<rect width="100%" height="100%" fill="#fff"/>' * standalone,
            *self._frame(x, y),
        ]
        for index, series in enumerate(self.series):
            colour, dashes = _LINES[index % len(_LINES)]
            parts += [f'<g class="series-{index % len(_LINES)}" color="{colour}">', *_marks(series, x, y, dashes)]
            if legend:
                row = TOP + PLOT_HEIGHT + BELOW + LEGEND_ROW * index + 8
                parts += [_line(f"{LEFT},{row} {LEFT + 32},{row}", dashes), _text(LEFT + 40, row + 4, series.name)]
            parts.append("</g>")
        return "".join([*parts, "</svg>"])

    def _frame(self, x: _Axis, y: _Axis) -> Iterator[str]:
        for tick in y.ticks:
            yield f'<path class="grid" d="M{x.start} {y(tick)}H{x.end}" stroke="#dedbd2"/>'
            yield _text(LEFT - 6, y(tick) + 4, f"{tick:.0%}", "end")
        for tick in x.ticks:
            yield _text(x(tick), y.start + 18, f"{tick:,.0f}", "middle")
        yield _text((x.start + x.end) / 2, y.start + 38, self.x_title, "middle")
        yield f'<g transform="rotate(-90)">{_text(-(y.start + y.end) / 2, 13, self.y_title, "middle")}</g>'
        if self.goal:
            name, level = self.goal
            yield f'<path class="goal" d="M{x.start} {y(level)}H{x.end}" stroke="#5d6068" stroke-dasharray="3 3"/>'
            yield _text(x.start + 4, y(level) - 4, name)

    def table(self) -> tuple[list[str], list[list[str]]]:
        """The header and rows that say the same in words. A long chart gives evenly spaced rows and its last."""
        by_x = [{point.x: point for point in series.points} for series in self.series]
        places = sorted({place for points in by_x for place in points})
        shown = places[::-1][:: math.ceil(len(places) / _MOST_ROWS) or 1][::-1]
        rows = [[f"{place:,.0f}", *(_figure(points.get(place)) for points in by_x)] for place in shown]
        return [self.x_title, *(series.name for series in self.series)], rows


def _marks(series: Series, x: _Axis, y: _Axis, dashes: str) -> Iterator[str]:
    upper = [f"{x(point.x)},{y(point.high)}" for point in series.points if point.high is not None]
    lower = [f"{x(point.x)},{y(point.low)}" for point in reversed(series.points) if point.low is not None]
    if upper:
        edge = 'stroke="currentColor" stroke-width="6"' * (len(upper) == 1)
        yield f'<polygon points="{" ".join(upper + lower)}" fill="currentColor" opacity=".16" {edge}/>'
    yield _line(" ".join(f"{x(point.x)},{y(point.y)}" for point in series.points), dashes)
    if len(series.points) <= _MOST_DOTS:
        yield from (f'<circle cx="{x(p.x)}" cy="{y(p.y)}" r="3" fill="currentColor"/>' for p in series.points)


def _line(points: str, dashes: str) -> str:
    return (
        f'<polyline points="{points}" fill="none" stroke="currentColor" stroke-width="2" stroke-dasharray="{dashes}"/>'
    )


def _text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="#1f2126">{escape(words)}</text>'


def _figure(point: Point | None) -> str:
    if point is None:
        return ""
    return f"{point.y:.1%}" + ("" if point.low is None else f" ({point.low:.1%} to {point.high:.1%})")
