from datetime import date, timedelta

import pytest

from surveillance.views.charts.labels import CLEARANCE, LINE_HEIGHT, Labeller

FIRST = date(2024, 1, 1)
SPAN = FIRST, FIRST + timedelta(100)


def line(*points):
    return [(FIRST + timedelta(day), value) for day, value in points]


def test_a_label_stands_where_its_pointer_is_shortest():
    wave = line((0, 1), (20, 8), (40, 2), (70, 2), (100, 6))
    label = Labeller(SPAN, top=10, ceiling=0.9, drawn=[wave]).place("Rate", "blue", wave[2:4])
    # The line rises less steeply beside the later of its two lowest points.
    assert (label["x"], label["y"], label["xanchor"]) == ("2024-03-11", 2, "center")
    assert label["ay"] == pytest.approx(2 + 4 * 6 / 30 + 10 * CLEARANCE)


def test_a_second_label_keeps_clear_of_the_first():
    flat = line((0, 2), (3, 2), (8, 2), (15, 2))
    labeller = Labeller(SPAN, top=10, ceiling=0.9, drawn=[flat])
    first = labeller.place("Rate", "blue", flat[:1])
    assert first["xanchor"] == "left"
    assert labeller.place("Next", "ink", flat[:3]) is None
    assert labeller.place("Next", "ink", flat)["ay"] == pytest.approx(
        first["ay"] + 10 * (LINE_HEIGHT + CLEARANCE)
    )


def test_a_line_at_the_ceiling_gets_no_label():
    high = line((0, 8.5), (100, 8.5))
    assert Labeller(SPAN, top=10, ceiling=0.9, drawn=[high]).place("Rate", "blue", high) is None
