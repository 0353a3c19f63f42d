import gc
import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.template.loader import get_template
from django.urls import reverse

from surveillance.classify.model import shipped
from surveillance.places.gazetteer import known_names
from surveillance.views.assets import plotly_script

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fludetector.settings")
application = get_wsgi_application()


def warm_up() -> None:
    """Now, rather than on a visitor's time, and once for all the processes that gunicorn forks."""
    reverse("home")
    templates = settings.ASSETS / "templates"
    for path in templates.rglob("*.html"):
        get_template(path.relative_to(templates).as_posix())
    plotly_script(compressed=True)
    known_names()
    shipped()
    gc.freeze()


warm_up()
