"""Changes of level, as Atom."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.views.decorators.http import require_safe

from surveillance.models import LevelChange, Region, Site
from surveillance.models.site import SIMULATED_LABEL
from surveillance.templatetags.figures import day

ENTRIES = 100


@require_safe
def level_changes(request: HttpRequest, code: str = "") -> HttpResponse:
    region = get_object_or_404(Region, code=code) if code else None
    changes = (region.level_changes.all() if region else LevelChange.objects.all()).filter(region__hold=None)
    label, address = f" ({SIMULATED_LABEL})" * Site.is_simulated(), request.build_absolute_uri
    feed = Atom1Feed(
        title=f"Levels of flu-like illness{f': {region}' if region else ''}{label}",
        link=address(region.get_absolute_url() if region else "/"),
        description="",
        feed_url=address(request.path),
        author_name="Flu Detector",
    )
    for change in changes.select_related("region")[:ENTRIES]:
        page = address(change.region.get_absolute_url())
        feed.add_item(
            title=f"{change}{label}",
            link=page,
            # A summary is HTML, while a title is plain text.
            description=escape(
                f"{change}, for the week to {day(change.week_end)}. It may rest on an estimate."
            ),
            unique_id=f"{page}#level-{change.pk}",
            updateddate=change.made_at,
        )
    return HttpResponse(feed.writeString("utf-8"), content_type=feed.content_type)
