"""The least that Django can do: no middleware, and views that return bytes which are ready in memory."""

import os
from pathlib import Path

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse
from django.urls import path

PAGES = {file.name: file.read_bytes() for file in Path(os.environ["PAGES"]).iterdir()}
settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"], SECRET_KEY="unused")
urlpatterns = [
    path("<name>", lambda request, name: HttpResponse(PAGES[name], headers={"Content-Encoding": "gzip"}))
]
application = get_wsgi_application()
