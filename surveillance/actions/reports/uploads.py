"""The life of an upload: previewed, confirmed, and perhaps undone."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db.models import Count
from django.utils import timezone

from surveillance.actions.refresh.recording import with_their_wholes, withdraw_since
from surveillance.actions.reports.count_tables import TableRemoval, TableUpload
from surveillance.actions.reports.layouts import settle_layout
from surveillance.actions.reports.parsing import first_rows, keep_parsed
from surveillance.actions.reports.preview import Preview
from surveillance.actions.reports.rates import RatesUpload, remove_rates
from surveillance.errors import Refusal, printable
from surveillance.models import Feed, ParsedFile, Report, Run, Series
from surveillance.models.site import sole_writer
from surveillance.readers.reports.entries import Options

PREVIEW_LIFETIME = timedelta(days=1)
UNDONE = "It rested on an upload that was undone."
DEALT_WITH = "This upload has been dealt with already."

Plan = TypeVar("Plan")


def _report(
    name: str, content: bytes, options: Options, *, source_name: str = "", user: User | None = None
) -> Report:
    return Report(
        name=printable(name)[-255:],
        content=content,
        checksum=hashlib.sha256(content).hexdigest(),
        source_name=source_name,
        uploaded_by=user,
        **Report.fields_for(options),
    )


def _read(report: Report) -> RatesUpload | TableUpload:
    return TableUpload(report) if report.source_name else RatesUpload(report)


@contextmanager
def _prepared(prepare: Callable[[], Plan]) -> Iterator[Plan]:
    """As the sole writer, with a plan that still holds but was made without keeping other writers waiting."""
    while True:
        latest = _latest_change()
        plan = prepare()
        with sole_writer():
            if _latest_change() == latest:
                yield plan
                return


def _latest_change() -> dict[str, Any]:
    """Rates and tables change only as uploads are stored and undone."""
    return Report.objects.aggregate(Count("stored_at"), Count("undone_at"))


def _check_status(report: Report, status: Report.Status, otherwise: str) -> None:
    if report.pk and not Report.objects.filter(pk=report.pk, status=status).exists():
        raise Refusal(otherwise)


def preview_of(report: Report) -> Preview:
    return _read(report).preview


def begin_upload(
    *, name: str, content: bytes, options: Options, source_name: str = "", user: User, may_ask: bool = False
) -> Report:
    """Keeps the file for its preview, unless it is refused. With a source's name, it is a count table.

    If we `may_ask`, any table is kept, since a region, a unit or a mapping may yet make it readable.
    """
    report = _report(name, content, options, source_name=source_name, user=user)
    settle_layout(report, _read)
    try:
        preview_of(report)
    except Refusal:
        if not (may_ask and first_rows(report)):
            raise
    expire_previews()
    report.save()
    keep_parsed(report)
    return report


def expire_previews() -> None:
    expired = timezone.now() - PREVIEW_LIFETIME
    Report.objects.filter(status=Report.Status.PREVIEW, uploaded_at__lt=expired).delete()


def revise(report: Report, options: Options, *, source_name: str, header: str) -> None:
    """Gives a file that is not yet confirmed other answers. `header` is the key of the table they are for."""
    Report.objects.filter(pk=report.pk, status=Report.Status.PREVIEW).update(
        source_name=source_name, header=header if options.mapping else "", **Report.fields_for(options)
    )


def import_file(*, name: str, content: bytes, options: Options, source_name: str = "") -> Preview:
    report = _report(name, content, options, source_name=source_name)
    settle_layout(report, _read)
    preview = confirm(report)
    if report.mapping != options.mapping:
        preview.warnings.append(f"It was read as an earlier file with this header was: {report.mapping}.")
    return preview


def import_fetched(*, name: str, content: bytes, feed: Feed) -> Preview:
    report = _report(name, content, Options())
    report.feed = feed.name
    return confirm(report)


def confirm(report: Report, *, overrule: bool = False, left_out: Sequence[str] = ()) -> Preview:
    """Stores all but the series that are `left_out`, or raises a Refusal and stores nothing.

    A repeat is dropped.
    """
    report.left_out = list(left_out)
    started = timezone.now()

    def prepare() -> RatesUpload | TableUpload:
        _check_status(report, Report.Status.PREVIEW, DEALT_WITH)
        return _read(report)

    with _prepared(prepare) as upload:
        _check_status(report, Report.Status.PREVIEW, DEALT_WITH)
        if upload.preview.repeated and not (overrule and upload.preview.kept):
            Report.objects.filter(pk=report.pk or 0).delete()
            return upload.preview
        report.status = Report.Status.STORED
        report.stored_at = timezone.now()
        if report.pk:
            report.save(update_fields=["status", "stored_at", "left_out", "digest"])
        else:
            report.save()
            keep_parsed(report)
        upload.store(overrule=overrule)
        report.outcome = str(upload.preview)
        report.save(update_fields=["outcome"])
        kind = Run.Kind.SIGNALS if report.source_name else Run.Kind.REPORT
        Run.objects.create(
            kind=kind,
            subject=report.name,
            started_at=started,
            finished_at=timezone.now(),
            counts=upload.preview.counts,
        )
    return upload.preview


def cancel(report: Report) -> None:
    Report.objects.filter(pk=report.pk, status=Report.Status.PREVIEW).delete()


def undo(report: Report, *, user: User) -> None:
    """The data is then as if it had never been stored. The file stays on record.

    What was published from it is withdrawn.
    """

    def prepare() -> Callable[[], list[Series]]:
        _check_status(report, Report.Status.STORED, "This upload is not in use.")
        return TableRemoval(report).carry_out if report.source_name else partial(remove_rates, report)

    with _prepared(prepare) as remove:
        Report.objects.filter(pk=report.pk).update(
            status=Report.Status.UNDONE, undone_by=user, undone_at=timezone.now()
        )
        ParsedFile.objects.filter(report=report).delete()
        affected = remove()
        withdraw_since(report.stored_at or report.uploaded_at, with_their_wholes(affected), UNDONE)
