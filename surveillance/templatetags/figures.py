from datetime import date

from django import template

register = template.Library()


@register.filter
def figure(value: float) -> str:
    """About three significant digits, which is more than any estimate deserves."""
    size = abs(value)
    return f"{value:,.{0 if size >= 100 or size == 0 else 1 if size >= 10 else 2}f}"


@register.filter
def day(value: date | str) -> str:
    parsed = date.fromisoformat(value) if isinstance(value, str) else value
    return f"{parsed.day} {parsed:%B %Y}"
