"""Adds candidate markers: the built-in ones, an analyst's, and those found in posts."""

from calendar import monthrange
from collections.abc import Iterable
from datetime import date

from django.db.models import Max, Sum
from django.db.models.functions import TruncMonth

from surveillance.errors import Refusal
from surveillance.models import (
    DailyCount,
    Finding,
    Location,
    Marker,
    Post,
    Region,
    Source,
)
from surveillance.models.markers import MAX_STEM, MarkerSet
from surveillance.models.site import sole_writer
from surveillance.text.counting import marker_for
from surveillance.text.discovery import companions
from surveillance.text.language import built_in_stems
from surveillance.text.tokens import stem_texts

MAX_MARKERS = 50_000
NO_WORD = "There is no word here that is not a stop word or a name."
# Companions are looked for in about this many of a month's posts.
DISCOVERY_POSTS = 50_000
# A post's key is a signed number of 64 bits.
LOWEST_KEY = -(2**63)
ALL_KEYS = 2**64


def markers_in_use(language: str) -> MarkerSet:
    """A language's markers, starting with the built-in ones when it is first used."""
    if not Marker.objects.filter(language=language).exists():
        with sole_writer():
            Marker.objects.add_new(built_in_stems(language), language, Marker.Origin.BUILT_IN)
    return Marker.objects.current(language)


def stems_of(text: str, language: str) -> list[str]:
    stems = stem_texts(text.splitlines(), language).in_order()
    if not stems:
        raise Refusal(NO_WORD)
    return stems


def phrase_marker(phrase: str, language: str) -> str:
    """The marker that counts a typed word or phrase. It must be new."""
    if not (marker := marker_for(phrase, language)):
        raise Refusal(NO_WORD)
    if len(marker) > MAX_STEM:
        raise Refusal(f"A marker can have at most {MAX_STEM} characters.")
    if marker in markers_in_use(language).stems:
        raise Refusal(f"This is already a marker, as {marker!r}.")
    return marker


def check_language(language: str) -> None:
    if not Region.objects.filter(language=language).exists():
        raise Refusal(f"No region has the language {language!r}. Use an ISO 639 code, such as en or fr.")


def add_markers(stems: Iterable[str], *, language: str) -> list[str]:
    """Returns those that are new. Stored posts have them after the next recount."""
    wanted = set(stems)
    if len(wanted.union(markers_in_use(language).stems)) > MAX_MARKERS:
        raise Refusal(f"A language can have at most {MAX_MARKERS:,} markers.")
    with sole_writer():
        # Once an analyst asks for it, a marker no longer rests on the posts in which it was found.
        found = Marker.objects.filter(language=language, origin=Marker.Origin.FOUND)
        adopted = [pk for pk, stem in found.values_list("pk", "stem") if stem in wanted]
        found.filter(pk__in=adopted).update(origin=Marker.Origin.ADDED)
        return Marker.objects.add_new(wanted, language, Marker.Origin.ADDED)


def set_excluded(ids: Iterable[int], *, excluded: bool) -> None:
    with sole_writer():
        Marker.objects.filter(pk__in=list(ids)).update(excluded=excluded)
        _forget_unfounded_markers()


def discover_markers(source: Source, first_day: date, last_day: date) -> None:
    """Makes the findings of each calendar month in the period those of the posts that are stored now."""
    months = first_day.replace(day=1), _last_of_month(last_day)
    cells = DailyCount.objects.filter(source=source, day__range=months)
    findings = Finding.objects.filter(source=source, first_day__range=months)
    with_posts = cells.annotate(month=TruncMonth("day")).values_list("language", "month").distinct()
    with_findings = findings.values_list("marker__language", "first_day").distinct()
    for language, month in sorted({*with_posts, *with_findings}):
        _discover(source, language, month)
    with sole_writer():
        _forget_unfounded_markers()


def _last_of_month(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def _discover(source: Source, language: str, month: date) -> None:
    days = month, _last_of_month(month)
    cells = DailyCount.objects.filter(source=source, language=language, day__range=days)
    extent = cells.aggregate(
        counted=Sum("posts", default=0), readable=Sum("with_text", default=0), last_day=Max("day")
    )
    locations = Location.objects.filter(region__language=language)
    posts = Post.objects.filter(source=source, day__range=days, location__in=locations).exclude(text=None)
    if extent["readable"] > DISCOVERY_POSTS:
        # Keys are hashes, so a range of them is a random sample.
        posts = posts.filter(key__lt=LOWEST_KEY + ALL_KEYS * DISCOVERY_POSTS // extent["readable"])
    texts = list(filter(None, posts.values_list("text", flat=True)))
    # Of a firehose, only the posts about flu are stored.
    filtered = source.kind == Source.Kind.FILTERED or hasattr(source, "collector")
    stems = companions(texts, language, filtered=filtered) if texts else []
    with sole_writer():
        # What was found in text that is gone cannot be looked for again, and stays.
        if extent["readable"] == extent["counted"]:
            Finding.objects.filter(source=source, first_day=month, marker__language=language).delete()
        Marker.objects.add_new(stems, language, Marker.Origin.FOUND)
        found = Marker.objects.filter(language=language, origin=Marker.Origin.FOUND, stem__in=stems)
        Finding.objects.bulk_create(
            (
                Finding(marker=marker, source=source, first_day=month, last_day=extent["last_day"])
                for marker in found
            ),
            ignore_conflicts=True,
        )


def _forget_unfounded_markers() -> None:
    """Those that were found only in posts that are gone. An excluded one stays, and with it the exclusion."""
    unfounded = Marker.objects.filter(origin=Marker.Origin.FOUND, excluded=False, finding=None)
    languages = set(unfounded.values_list("language", flat=True))
    unfounded.delete()
    for language in languages:
        # A restored database gives out the ids above the highest again.
        last = Marker.objects.current(language).last
        DailyCount.objects.filter(language=language, last_marker__gt=last).update(last_marker=last)
