import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from surveillance.classify.model import shipped

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fludetector.settings")
application = get_wsgi_application()

# Now, rather than on a visitor's time, and once for all the processes that gunicorn forks.
reverse("home")
shipped()
gc.freeze()
