import math
from functools import cache

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import capfirst

from surveillance import figures
from surveillance.drawing.scales import level_class
from surveillance.indicators import Unit
from surveillance.models import Region, Series
from surveillance.post_classes import MIN_POSTS
from surveillance.situation import words
from surveillance.situation.facts import Direction, Situation, in_unit

# From these correlations on, a curve follows the official rate closely, or loosely.
CLOSE = 0.8
LOOSE = 0.5
# Errors that differ by less than this share are about the same.
SAME_WITHIN = 0.03
# Below this, the fraction of an average count still tells something.
WHOLE_FROM = 10
ARROWS = {Direction.RISING: "▲", Direction.FALLING: "▼"}

register = template.Library()
for name in ("figure", "rate", "day", "percent"):
    register.filter(name, getattr(figures, name))
for name in ("background", "caution", "outlook"):
    register.filter(name, getattr(words, name))
register.filter(in_unit)


@register.filter
def headline(situation: Situation) -> SafeString:
    parts = words.headline(situation)
    state = format_html("<strong>{}</strong>", parts.state) if parts.state else ""
    return format_html(
        "{}{}{}<strong>{}</strong>{}", parts.opening, state, parts.joint, parts.number, parts.closing
    )


@register.filter
@cache
def level_badge(level: str) -> SafeString:
    if not level:
        return _badge("unrated", "No level")
    return _badge(level_class(level), level.capitalize())


@register.filter
def badge(situation: Situation) -> SafeString:
    """An old level must not pass for today's."""
    return _badge("none", "Not current") if situation.is_stale else level_badge(situation.level)


def _badge(shade: str, text: str) -> SafeString:
    return format_html('<span class="level {}">{}</span>', shade, text)


@register.filter
def trend(situation: Situation) -> str:
    text = capfirst(words.trend(situation)) or "Trend not known"
    if situation.direction not in ARROWS:
        return text
    return format_html('<i aria-hidden="true">{}</i> {}', ARROWS[situation.direction], text)


@register.filter
def average(value: float | str | None, unit: str) -> float | str | None:
    """A mean of counts, in whole numbers like the counts themselves."""
    return in_unit(value, unit) if isinstance(value, float) and value >= WHOLE_FROM else value


@register.filter
def limit(threshold: float, unit: str) -> str:
    """A count is above a threshold just when it is above the whole number below that."""
    return figures.figure(math.floor(threshold) if unit == Unit.COUNT else threshold)


@register.filter
def volume(posts: int) -> str:
    return f"{posts:,}" if posts >= MIN_POSTS else f"under {MIN_POSTS}"


@register.filter
def closeness(correlation: float | None) -> str:
    if correlation is None:
        return "Too little to say"
    if correlation >= CLOSE:
        return "Closely"
    return "Loosely" if correlation >= LOOSE else "Hardly or not at all"


@register.filter
def compared(ratio: float) -> str:
    """One error beside another, in words that the other's name can follow."""
    if abs(ratio - 1) < SAME_WITHIN:
        return "about the same as"
    return f"{abs(ratio - 1):.0%} {'less' if ratio < 1 else 'more'} than"


@register.filter
def is_no_gain(ratio: float | str | None) -> bool:
    return isinstance(ratio, float) and ratio > 1 - SAME_WITHIN


@register.filter
def linked(places: list[Region | Series]) -> SafeString:
    """The names of regions, each a link to its page."""
    links = [(place.get_absolute_url(), getattr(place, "region", place)) for place in places]
    return format_html_join("; ", '<a href="{}">{}</a>', links)
