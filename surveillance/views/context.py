from django.http import HttpRequest

from surveillance.queries.public import is_simulated
from surveillance.views.assets import PLOTLY_VERSION

# By the names of their addresses.
MENU = {
    "home": "Regions",
    "compare": "Compare",
    "briefing": "Briefing",
    "method": "Method",
    "api-docs": "Data",
}


def site(request: HttpRequest) -> dict[str, object]:
    return {"simulated": is_simulated, "plotly_version": PLOTLY_VERSION, "menu": MENU}
