from django.http import HttpRequest

from surveillance.models import Site


def site(request: HttpRequest) -> dict[str, object]:
    return {"simulated": Site.is_simulated}
