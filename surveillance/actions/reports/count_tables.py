"""A count table, or a filtered source's totals: what storing it would change, storing it, and undoing it."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

import numpy as np

from surveillance.actions.reports.parsing import parsed_table
from surveillance.actions.reports.preview import Preview, ValuesByDay
from surveillance.actions.reports.signal_rows import RowChanges, Rows, save_rows
from surveillance.arrays import Floats
from surveillance.errors import Refusal
from surveillance.models import Region, Report, Series, SignalRow, Source

TERMS_DRAWN = 8


class TableUpload:
    def __init__(self, report: Report) -> None:
        self.report = report
        region = Region.objects.named(report.region_code)
        table = parsed_table(report, region)
        self.rows = RowChanges.to_stored(table, region, report.source_name)
        if hasattr(self.rows.source, "collector"):
            raise Refusal(f"The source {self.rows.source.name!r} is a live one. Use another source name.")
        weekly = self.rows.source.weekly
        terms = table.terms if len(table.terms) <= TERMS_DRAWN else [*table.terms[:TERMS_DRAWN], "…"]
        self.preview = Preview(
            "Google Trends download" if table.relative else "Count table",
            sheet="",
            column=", ".join(terms) or "total",
            units=["weekly" if weekly else "daily"],
            regions=[region.code],
            first_day=table.days[0],
            last_day=table.days[-1] + timedelta(6 if weekly else 0),
            counts=self.rows.counts,
            series=self._series(),
            warnings=[
                *_check_places(table.places, region),
                *self._check_source_name(),
                *self.rows.notes,
                *table.notes,
            ],
            repeated=not self.rows.changed and self._is_stored_already(),
        )

    def _check_source_name(self) -> Iterator[str]:
        """A mistyped name would start a new series, and leave the old one to run dry."""
        source = self.rows.source
        if self.rows.stored or not source.terms:
            return
        in_region = SignalRow.objects.filter(region=self.rows.region).values("source")
        for other in Source.objects.filter(pk__in=in_region):
            if set(source.terms) == set(other.terms):
                yield (
                    f"This starts a new source, {source.name!r}, though {other.name!r} has the same columns. "
                    "To carry that one on, use its name."
                )

    def _is_stored_already(self) -> bool:
        """Another file with the same values is kept, as they must outlast an undo of the first."""
        same = Report.objects.filter(checksum=self.report.checksum, status=Report.Status.STORED)
        return same.filter(regions=self.rows.region, source_name__iexact=self.rows.source.name).exists()

    def _series(self) -> dict[str, tuple[ValuesByDay, ValuesByDay]]:
        def series(days: list[date], values: Floats) -> ValuesByDay:
            return {
                day: value for day, value in zip(days, values.tolist(), strict=True) if not np.isnan(value)
            }

        days = list(self.rows.stored)
        table = self.rows.table
        stored = np.array([self.rows.stored_values(day)[self.rows.columns[:TERMS_DRAWN]] for day in days])
        found = {
            term: (series(days, stored[:, n]) if days else {}, series(table.days, table.values[:, n]))
            for n, term in enumerate(table.terms[:TERMS_DRAWN])
        }
        if table.totals is not None:
            totals = np.array([row.total for row in self.rows.stored.values()], float)
            found["total"] = series(days, totals), series(table.days, table.totals)
        return found

    def store(self, *, overrule: bool = False) -> None:
        self.rows.store()
        self.report.regions.set([self.rows.region])


def _check_places(places: list[str], region: Region) -> Iterator[str]:
    """A whole may stand in for its part, or a part for its whole. A place that we do not know passes."""
    for place in places:
        catalogue = Region.objects.catalogue()
        # Of a code such as GB-ENG we may know only the country.
        country = re.sub(r"^([A-Z]{2})-\w+$", r"\1", place)
        codes = [known.code for known in catalogue.matches(place) or catalogue.matches(country)]
        if codes and region.code not in codes:
            related = Region.objects.around([region.pk]) | Region.objects.within([region.pk])
            if not Region.objects.filter(pk__in=related, code__in=codes).exists():
                raise Refusal(f"The region {region.code} was given, but the file is of {place}.")
            yield f"The file is of {place}, and is taken for {region}."


class TableRemoval:
    """The source's rows for the region, as its other uploads make them in their order."""

    def __init__(self, report: Report) -> None:
        self.region = Region.objects.named(report.region_code)
        self.source = Source.objects.get(name__iexact=report.source_name.strip())
        self.rows: Rows = {}
        stored = Report.objects.filter(status=Report.Status.STORED, regions=self.region).defer("content")
        for other in stored.exclude(pk=report.pk).order_by("stored_at", "pk"):
            if other.source_name.strip().casefold() == self.source.name.casefold():
                table = parsed_table(other, self.region)
                try:
                    changes = RowChanges(table, self.region, self.source, self.rows)
                except Refusal:
                    raise Refusal(f"The later upload {other} rests on this one. Undo that first.") from None
                self.rows |= {row.day: row for row in changes.changed}

    def carry_out(self) -> list[Series]:
        """Returns the series that could learn from it."""
        SignalRow.objects.filter(source=self.source, region=self.region).delete()
        save_rows(list(self.rows.values()), self.source)
        self.source.delete_if_empty()
        return list(Series.objects.modelled().filter(region=self.region))
