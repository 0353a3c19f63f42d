from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView, TemplateView

from surveillance.api import docs, routes
from surveillance.views import (
    assets,
    briefing,
    choices,
    compare,
    feed,
    health,
    metrics,
    preview,
    region,
    search,
)
from surveillance.views.home.page import home

admin.autodiscover()

handler400 = choices.bad_request
handler500 = health.server_error
region_patterns = [
    path("", region.page, name="region"),
    path("embed/", region.embed, name="embed"),
    path("feed.atom", feed.level_changes, name="feed"),
    path("preview.png", preview.picture, name="preview"),
    path("<slug:name>.csv", region.chart_csv, name="chart-csv"),
]
urlpatterns = [
    path("", home, name="home"),
    path("regions/<slug:code>/", include(region_patterns)),
    path("briefing/", briefing.briefing, name="briefing"),
    path("briefing.csv", briefing.briefing_csv, name="briefing-csv"),
    path("briefing/<slug:day>/", briefing.briefing, name="briefing"),
    path("briefing/<slug:day>.csv", briefing.briefing_csv, name="briefing-csv"),
    path("find/", search.find, name="find"),
    path("compare/", compare.compare, name="compare"),
    path("compare/<slug:unit>.csv", compare.compare_csv, name="compare-csv"),
    path("method/", TemplateView.as_view(template_name="method.html"), name="method"),
    path("feed.atom", feed.level_changes, name="feed"),
    path("api/v1/", RedirectView.as_view(pattern_name="api-docs")),
    path("api/v1/docs", docs.docs, name="api-docs"),
    path("api/v1/", routes.api.urls),
    path("assets/plotly-<str:version>.js", assets.plotly_js, name="plotly"),
    path("healthz", health.healthz),
    path("status/", health.status, name="status"),
    path("metrics", metrics.metrics),
    path("admin/", admin.site.urls),
]
