from django.http import HttpRequest

from surveillance.models import Site
from surveillance.views.assets import PLOTLY_VERSION


def site(request: HttpRequest) -> dict[str, object]:
    return {"simulated": Site.is_simulated, "plotly_version": PLOTLY_VERSION}
