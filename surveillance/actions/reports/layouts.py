"""A report's or count table's layout: remembering what was said of it, and recalling that next week."""

from collections.abc import Callable

from surveillance.actions.reports.parsing import first_rows
from surveillance.errors import Refusal
from surveillance.models import Report
from surveillance.queries.layouts import explained_before
from surveillance.readers.glimpses import glimpse_for

# What the chosen rows and columns were of. They are recalled together.
SUBJECT = ("region_code", "indicator", "age", "unit")


def settle_layout(report: Report, read: Callable[[Report], object]) -> None:
    """Notes the header that its mapping is for. Without one, it takes that of the last file like it."""
    if report.mapping:
        if found := first_rows(report):
            report.explain(report.mapping, glimpse_for(report.mapping, found).key)
        return
    alike = Report.objects.filter(status=Report.Status.STORED, source_name__iexact=report.source_name.strip())
    explained = alike.exclude(header="").defer("content")
    if not explained.exists():
        return
    headers = [glimpse.key for glimpse in first_rows(report)]
    earlier = explained_before(explained, headers, **{field: getattr(report, field) for field in SUBJECT})
    # Choosing some rows of a layout that we know is for that once.
    if earlier and (earlier.mapping.columns or earlier.mapping.ignored or not _is_readable(report, read)):
        report.explain(earlier.mapping, earlier.header)
        report.indicator = earlier.indicator
        report.age = earlier.age
        report.unit = earlier.unit
        # Other regions' files may look the same, and only a preview would show the mistake.
        if report.uploaded_by_id is not None:
            report.region_code = earlier.region_code


def _is_readable(report: Report, read: Callable[[Report], object]) -> bool:
    try:
        read(report)
    except Refusal:
        return False
    return True
