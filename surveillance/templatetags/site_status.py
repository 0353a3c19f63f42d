from django import template

from surveillance.models import Collector, Feed
from surveillance.models.status import freshness

register = template.Library()


@register.inclusion_tag("admin/status.html")
def site_status() -> dict[str, object]:
    live: list[Feed | Collector] = [*Feed.objects.all(), *Collector.objects.select_related("region")]
    return {"regions": freshness(), "feeds": [source for source in live if source.problem]}
