"""Reads an upload's file once. Call it outside any transaction: a large file takes a minute."""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from django.utils import timezone

from surveillance.models import ParsedFile, Region, Report, Series
from surveillance.readers import parsed
from surveillance.readers.glimpses import Glimpse, glimpses_of
from surveillance.readers.isolation import isolated
from surveillance.readers.reports.entries import Context, Options
from surveillance.readers.signals import CountTable

# A text file of this size is read sooner than a process can be started for it.
SMALL_BYTES = 200_000

Given = TypeVar("Given")


def site_context(options: Options, file_name: str) -> Context:
    """All that a reader may know of the site."""
    return Context(
        options=options,
        catalogue=Region.objects.catalogue(),
        today=timezone.localdate(),
        stored=Series.objects.terms(),
        file_name=file_name,
    )


def parsed_report(report: Report) -> parsed.ParsedReport:
    """It is read again if the site's regions or units have changed, since it was checked against them."""
    context = site_context(report.options, report.name)
    if report.uploaded_by_id is None:  # A command or a feed stores it at once.
        return parsed.parse_report(bytes(report.content), context)
    regions = Region.objects.order_by("pk").values_list(
        "code", "name", "aliases", "country", "weeks", "season_week", "population"
    )
    depends_on = (report.options, list(regions), sorted(context.stored.items()))
    return parsed.unpack_report(_packed(report, depends_on, parsed.packed_report, context))


def parsed_table(report: Report, region: Region) -> CountTable:
    today = report.stored_at.date() if report.stored_at else region.today()
    pack = partial(parsed.packed_table, mapping=report.mapping, weeks=region.week_system)
    return parsed.unpack_table(_packed(report, report.options, pack, today))


def first_rows(report: Report) -> list[Glimpse]:
    """Of each table in its file. A file that cannot be opened is refused."""
    content = bytes(report.content)
    return isolated(glimpses_of, content) if _needs_a_process(report) else glimpses_of(content)


def keep_parsed(report: Report) -> None:
    """For a report that has only now been saved."""
    if hasattr(report, "parsed"):
        report.parsed.report = report
        report.parsed.save()


def _packed(report: Report, depends_on: object, pack: Callable[[bytes, Given], bytes], given: Given) -> bytes:
    """The file is read again only if something that it `depends_on` has changed."""
    key = hashlib.sha256(repr((parsed.FORMAT, depends_on)).encode()).hexdigest()
    if not (hasattr(report, "parsed") and report.parsed.key == key):
        content = bytes(report.content)
        packed = isolated(pack, content, given) if _needs_a_process(report) else pack(content, given)
        report.parsed = ParsedFile(key=key, packed=packed)
        if report.pk:
            report.parsed.save()
    return bytes(report.parsed.packed)


def _needs_a_process(report: Report) -> bool:
    """The web server handles what people upload and undo, and must not be kept from its visitors."""
    in_web_server = report.uploaded_by_id is not None or report.pk is not None
    is_small_text = len(report.content) <= SMALL_BYTES and b"\0" not in bytes(report.content)
    return in_web_server and not is_small_text
