import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fludetector.settings")
application = get_wsgi_application()
reverse("home")  # Loads every view now, rather than on the first visitor's time.
