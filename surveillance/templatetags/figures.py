from datetime import date

from django import template

register = template.Library()


@register.filter
def figure(value: float | str | None) -> str:
    """About three significant digits, which is more than any estimate deserves."""
    if not isinstance(value, float | int):
        return "–"
    size = abs(value)
    return f"{value:,.{0 if size >= 100 or size == 0 else 1 if size >= 10 else 2}f}"


@register.filter
def day(value: date | str) -> str:
    parsed = date.fromisoformat(value) if isinstance(value, str) else value
    return f"{parsed.day} {parsed:%B %Y}"


@register.filter
def percent(share: float | str | None) -> str:
    return f"{share:.0%}" if isinstance(share, float | int) else "–"


@register.filter
def chance(probability: float) -> str:
    """Never certainty."""
    return (
        "over 95%" if probability > 0.95 else "under 5%" if probability < 0.05 else f"about {probability:.0%}"
    )
