"""The picture that a link to a region shows in chats and on social sites."""

import io
import textwrap
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

WIDTH = 1200
HEIGHT = 630
MARGIN = 60
# From the top, where each part stands.
TITLE_Y = 100
SENTENCE_Y = 128
PLOT_TOP = 350
PLOT_BOTTOM = 520
FOOT_TOP = 570

TITLE_SIZES = (68, 56, 46, 36, 26)
LETTERS_A_LINE = 76
MOST_LINES = 5
MONTHS_NAMED = (1, 4, 7, 10)

# As in the style sheet. Each level has its fill, and the colour of the text on that.
INK = "#17222c"
QUIET = "#4f5d69"
BLUE = "#0072b2"
WASH = "#d6e8f3"
ACCENT = "#005a8f"
LEVEL_COLOURS = {
    "baseline": ("#d3e9f0", INK),
    "low": ("#fbdd86", INK),
    "elevated": ("#fbdd86", INK),
    "medium": ("#f49a4a", INK),
    "high": ("#c53349", "white"),
    "very high": ("#6a1b6d", "white"),
}
BADGE_WIDTH = 190


@dataclass(frozen=True, kw_only=True)
class Card:
    title: str
    level: str  # May be empty.
    sentence: str
    credit: str
    line: dict[date, float]  # Oldest first.

    def png(self) -> bytes:
        image = Image.new("RGB", (WIDTH, HEIGHT), "white")
        draw = ImageDraw.Draw(image)
        self._draw_title(draw)
        wrapped = textwrap.fill(self.sentence, LETTERS_A_LINE, max_lines=MOST_LINES)
        draw.multiline_text((MARGIN, SENTENCE_Y), wrapped, INK, _font(32), spacing=10)
        if len(self.line) > 1:
            self._draw_line(draw)
        draw.rectangle((0, FOOT_TOP, WIDTH, HEIGHT), ACCENT)
        draw.text((MARGIN, (FOOT_TOP + HEIGHT) / 2), self.credit, "white", _font(28), anchor="lm")
        file = io.BytesIO()
        image.save(file, "PNG", compress_level=1)  # It is mostly white, so more effort saves little.
        return file.getvalue()

    def _draw_title(self, draw: ImageDraw.ImageDraw) -> None:
        right = WIDTH - MARGIN
        room = right - BADGE_WIDTH - MARGIN
        fonts = [_font(size, "Semibold") for size in TITLE_SIZES]
        font = next((font for font in fonts if font.getlength(self.title) <= room), fonts[-1])
        draw.text((MARGIN, TITLE_Y), self.title, INK, font, anchor="ls")
        if self.level:
            fill, text_colour = LEVEL_COLOURS[self.level]
            draw.rounded_rectangle(
                (right - BADGE_WIDTH, TITLE_Y - 52, right, TITLE_Y + 4), radius=28, fill=fill
            )
            middle = right - BADGE_WIDTH / 2, TITLE_Y - 24
            draw.text(middle, self.level.capitalize(), text_colour, _font(34, "Semibold"), anchor="mm")

    def _draw_line(self, draw: ImageDraw.ImageDraw) -> None:
        first, *_, last = self.line
        highest = max(self.line.values()) or 1

        def x(day: date) -> float:
            return MARGIN + (WIDTH - 2 * MARGIN) * (day - first) / (last - first)

        points = [
            (x(day), PLOT_BOTTOM - (PLOT_BOTTOM - PLOT_TOP) * value / highest)
            for day, value in self.line.items()
        ]
        draw.polygon([(x(first), PLOT_BOTTOM), *points, (x(last), PLOT_BOTTOM)], WASH)
        draw.line(points, BLUE, width=4, joint="curve")
        draw.circle(points[-1], radius=8, fill=BLUE)
        for year in range(first.year, last.year + 1):
            for month in MONTHS_NAMED:
                if first <= (day := date(year, month, 1)) <= last:
                    draw.text((x(day), PLOT_BOTTOM + 8), f"{day:%b %Y}", QUIET, _font(22), anchor="ma")


@cache
def _font(size: int, weight: str = "Regular") -> ImageFont.FreeTypeFont:
    """Pillow's own has no accented letters."""
    path = files("font_source_sans_pro") / "files" / f"SourceSansPro-{weight}.ttf"
    return ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)
