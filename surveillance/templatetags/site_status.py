from django import template

from surveillance.models import Feed
from surveillance.models.status import freshness

register = template.Library()


@register.inclusion_tag("admin/status.html")
def site_status() -> dict[str, object]:
    return {"regions": freshness(), "feeds": [feed for feed in Feed.objects.all() if feed.problem]}
