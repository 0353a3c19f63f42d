"""Loads what pages need before a visitor waits for it, and once for all the processes that gunicorn forks."""

import gc

from django.conf import settings
from django.template.loader import get_template
from django.urls import reverse

from surveillance.api.docs import openapi_schema
from surveillance.classify.model import shipped
from surveillance.models.situation_json import situation_json
from surveillance.places.gazetteer import known_names
from surveillance.places.outlines import outlines_in
from surveillance.views.assets import plotly_script


def warm_up() -> None:
    """It reads no table, as the database may not be up yet."""
    reverse("home")
    templates = settings.ASSETS / "templates"
    for path in templates.rglob("*.html"):
        get_template(path.relative_to(templates).as_posix())
    plotly_script(compressed=True)
    openapi_schema()
    situation_json()
    outlines_in("us")  # No other map has as many shapes.
    known_names()
    shipped()
    gc.freeze()
