from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse

from surveillance.models import Site


def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Site.objects.exists()
    except DatabaseError:
        return HttpResponse("The database cannot be read.\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")
