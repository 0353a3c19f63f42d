"""The admin's tables of facts about an upload."""

from django import template
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def fact(name: str, value: object) -> str:
    """A row, unless there is nothing to put in it."""
    return format_html('<tr><th scope="row">{}</th><td>{}</td></tr>', name, value) if value else ""
