"""Names written beside their lines, clear of the data and of each other."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from surveillance.arrays import Floats, Ints
from surveillance.views.charts.chart import colour

# As shares of a phone's plot. What does not collide there does not collide on a wider screen.
LETTER_WIDTH = 0.028
LINE_HEIGHT = 0.075
CLEARANCE = 0.03
# The plot's width is judged in this many steps.
COLUMNS = 100

Line = Sequence[tuple[date, float]]


class Labeller:
    def __init__(self, span: tuple[date, date], top: float, ceiling: float, drawn: Iterable[Line]) -> None:
        """`top` is the end of the axis, and labels stay below the share `ceiling` of it."""
        self._span = span
        self._top = top
        self._ceiling = ceiling
        self._skyline = np.zeros(COLUMNS + 1)  # The height of what is drawn, as a share of the axis.
        self._labelled = np.zeros(COLUMNS + 1, bool)  # A pointer from these would cross a label.
        for line in filter(None, drawn):
            columns, heights = self._places(line)
            between = np.interp(np.arange(COLUMNS + 1), columns, heights, left=0, right=0)
            self._skyline = np.maximum(self._skyline, between)
            np.maximum.at(self._skyline, columns, heights)

    def _places(self, line: Line) -> tuple[Ints, Floats]:
        """The column and the height of each point."""
        first, last = self._span
        days = np.array([(day - first).days for day, _ in line])
        columns = np.rint(days / max((last - first).days, 1) * COLUMNS).astype(np.int64)
        return columns, np.array([value for _, value in line]) / self._top

    def place(self, text: str, shade: str, line: Line) -> dict[str, Any] | None:
        """Above the point from which its pointer is shortest, or None where there is no room."""
        half = int(np.ceil(len(text) * LETTER_WIDTH * COLUMNS / 2))
        columns, heights = self._places(line)
        centres = columns.clip(half, COLUMNS - half)
        highest_under = sliding_window_view(self._skyline, 2 * half + 1).max(axis=1)
        bases = highest_under[centres - half] + CLEARANCE
        has_room = (bases + LINE_HEIGHT <= self._ceiling) & ~self._labelled[columns]
        if not has_room.any():
            return None
        best = int(np.where(has_room, bases - heights, np.inf).argmin())
        day, value = line[best]
        base, centre = bases[best], int(centres[best])
        self._skyline[centre - half : centre + half + 1] = base + LINE_HEIGHT
        self._labelled[centre - half : centre + half + 1] = True
        # Near an edge it is set flush with it, and its pointer slants.
        anchor = {half: "left", COLUMNS - half: "right"}.get(centre, "center")
        at = {"left": self._span[0], "right": self._span[1], "center": day}[anchor]
        return {
            "text": text,
            "font": {"color": colour(shade), "weight": 600},
            "x": day.isoformat(),
            "y": value,
            "axref": "x",
            "ayref": "y",
            "ax": at.isoformat(),
            "ay": float(base * self._top),
            "xanchor": anchor,
            "yanchor": "bottom",
            "arrowhead": 0,
            "arrowwidth": 0.75,
            "arrowcolor": colour(shade),
            "borderpad": 0,
        }
