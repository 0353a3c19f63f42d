import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fludetector.settings")
application = get_wsgi_application()

from fludetector.warming import warm_up  # noqa: E402  It needs the apps to be loaded.

warm_up()
