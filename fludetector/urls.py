from django.contrib import admin
from django.urls import path

from surveillance.api import endpoints
from surveillance.views import assets, health, pages

admin.autodiscover()

urlpatterns = [
    path("", pages.home, name="home"),
    path("regions/<slug:code>/", pages.region, name="region"),
    path("api/v1/regions", endpoints.regions),
    path("api/v1/regions/<slug:code>/estimates", endpoints.estimates, name="estimates"),
    path("api/v1/regions/<slug:code>/estimates.csv", endpoints.estimates_csv, name="estimates-csv"),
    path("assets/plotly-<str:version>.js", assets.plotly_js, name="plotly"),
    path("healthz", health.healthz),
    path("admin/", admin.site.urls),
]
