"""Changes of level, as Atom."""

from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.views.decorators.http import require_safe

from surveillance.models import Region
from surveillance.models.site import SIMULATED_LABEL
from surveillance.queries.public import is_simulated
from surveillance.queries.record import public_level_changes

ENTRIES = 100


@require_safe
def level_changes(request: HttpRequest, code: str = "") -> HttpResponse:
    region = get_object_or_404(Region, code=code) if code else None
    changes = public_level_changes().filter(series__region=region) if region else public_level_changes()
    label = f" ({SIMULATED_LABEL})" if is_simulated() else ""
    title = f"Flu Detector: changes of level in {region}" if region else "Flu Detector: changes of level"
    address = request.build_absolute_uri
    feed = Atom1Feed(
        title=f"{title}{label}",
        link=address(region.get_absolute_url() if region else "/"),
        description="",
        feed_url=address(request.path),
        author_name="Flu Detector",
    )
    for change in changes.order_by(Coalesce("withdrawn_at", "made_at").desc(), "-pk")[:ENTRIES]:
        # A correction takes the entry's place under an id of its own, so that readers show it as new.
        anchor = f"correction-{change.pk}" if change.withdrawn_at else f"level-{change.pk}"
        page = address(change.series.get_absolute_url())
        feed.add_item(
            title=f"{change}{label}",
            link=page,
            description=escape(change.account),  # It is HTML, while a title is plain text.
            unique_id=f"{page}#{anchor}",
            updateddate=change.withdrawn_at or change.made_at,
        )
    return HttpResponse(feed.writeString("utf-8"), content_type=feed.content_type)
